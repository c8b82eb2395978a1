"""What scikit-learn has to say of a fit, in a form that the page can pass on."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from traceback import walk_tb
from typing import TypeVar

from mlcore.refusal import Refusal

T = TypeVar("T")
CUT_SHORT = "scikit-learn stopped before it had converged, so more steps might change its score."


@contextmanager
def rows_may_be_refused() -> Iterator[None]:
    """scikit-learn refuses rows, such as numbers too large for it, with a plain ValueError.

    One that is raised anywhere else, or a subclass such as that for a wrong keyword, is our bug.
    """
    try:
        yield
    except ValueError as error:
        *_, (frame, _) = walk_tb(error.__traceback__)
        if type(error) is ValueError and frame.f_globals["__name__"].startswith("sklearn."):
            reason = str(error).strip().partition("\n")[0]
            raise Refusal(f"scikit-learn refuses these rows: {reason}") from error
        raise


def noting_convergence(fit: Callable[[], T]) -> tuple[T, bool]:
    """The result, and whether a solver warned that it had not converged. Other warnings pass."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        result = fit()
    # It is known by its name, since our own models must not wait for scikit-learn to load.
    others = [one for one in caught if one.category.__name__ != "ConvergenceWarning"]
    for one in others:
        warnings.warn_explicit(one.message, one.category, one.filename, one.lineno)
    return result, len(others) < len(caught)
