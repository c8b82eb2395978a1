"""Find the answer in whatever a function returns, and compare it with the right one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from classlab.exercise.mistakes import Mistake
from classlab.exercise.tasks import Task, Values
from mlcore.arrays import Array


def expected(
    task: Task, case: Values, made: Sequence[Mistake] = (), by: Callable[..., Any] | None = None
) -> Any:
    """The right answer, or the one with these mistakes made. None stands for a crash."""
    try:
        with np.errstate(all="ignore"):
            reference = by or task.references[0]
            return np.asarray(reference(*(case[role] for role in task.parameters), made), float)
    except ValueError:  # Some mistakes crash on some shapes.
        return None


def same(task: Task, theirs: Array | None, ours: Array | None) -> bool:
    """Equal, but for rounding or an epsilon inside a logarithm."""
    if theirs is None or ours is None:
        return theirs is ours
    if theirs.shape != ours.shape:
        return False
    if task.labels:
        theirs = np.where((theirs == 0) & (ours == task.labels), task.labels, theirs)
    with np.errstate(invalid="ignore"):
        close = np.abs(theirs - ours) <= 1e-3 * np.abs(ours) + task.leeway
    identical = (theirs == ours) | (np.isnan(theirs) & np.isnan(ours))
    return bool(np.all(np.where(np.isfinite(ours), close, identical)))


def numbers(result: Any) -> Array | None:
    """A list, column, matrix or 1 × 1 array as a plain array. None if it is not numbers."""
    if isinstance(result, Mapping):
        result = list(result.values())
    if isinstance(result, str):  # NumPy would read "0.5" as a number.
        return None
    try:
        if isinstance(result, list | tuple):
            result = [np.squeeze(np.asarray(item, float)) for item in result]
        return None if result is None else np.asarray(result, float).squeeze()
    except (TypeError, ValueError):
        return None


def parts(result: Any) -> Iterator[Array]:
    """Each array in a result such as `(cost, gradient)`, `(all_theta, history)` or every layer."""
    whole = numbers(result)
    if whole is not None:
        yield whole
    if isinstance(result, tuple) or (whole is None and isinstance(result, list | Mapping)):
        for item in result.values() if isinstance(result, Mapping) else result:
            yield from parts(item)


def among(task: Task, case: Values, result: Any) -> Array | None:
    return _choose(task, case, list(parts(result)))


def stacked(task: Task, case: Values, results: Sequence[Any]) -> Array | None:
    """The answer from a function that was called once for each row, or for each number."""
    columns = [numbers(column) for column in zip(*map(parts, results), strict=False)]
    shape = expected(task, case).shape
    found = [column for column in columns if column is not None]
    return _choose(task, case, [c.reshape(shape) if c.size == np.prod(shape) else c for c in found])


def _choose(task: Task, case: Values, found: list[Array]) -> Array | None:
    if len(found) < 2:
        return found[0] if found else None
    if task.shape:
        shape = sorted(task.shape(case))
        biases = [part for part in found if part.shape == task.shape(case)[:1]]
        weights = [w if len(w) == len(b) else w.T for b in biases[:1] for w in found if w.ndim == 2]
        joined = [np.c_[biases[0], w] for w in weights if len(w) == len(biases[0])]
        return next((part for part in found + joined if sorted(part.shape) == shape), found[0])
    ours = expected(task, case)
    fitting = [part for part in found if sorted(part.shape) == sorted(ours.shape)]
    fitting = fitting or [part for part in found if part.ndim >= ours.ndim] or found
    right = [part for part in fitting if same(task, part, ours) or same(task, part.T, ours)]
    return (right or fitting)[-1]
