"""Many tiny inputs, among which are the special cases that ordinary probes lack.

A perfect split, a constant column or a single positive row is where an `if` goes wrong. Only a
function with the starter's name and parameters is tried, since the starter says what is right.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress

import numpy as np

from classlab.exercise.conventions import Attempt
from classlab.exercise.matching import contrast
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Status, Verdict
from classlab.exercise.running import TooSlow
from classlab.exercise.tasks import Values
from mlcore.arrays import Array


def try_corners(
    attempt: Attempt,
    verdict: Verdict,
    cases: Iterable[Values],
    is_right: Callable[[Values, Array], bool],
) -> None:
    """Refute a right verdict with the first case that it fails.

    A fault with no name and a large example gets that case instead, which can be done by hand.
    """
    is_right_so_far = verdict.status == Status.RIGHT
    unnamed = not verdict.mistakes and any(" of shape " in detail for detail in verdict.details)
    if not ((is_right_so_far or unnamed) and attempt.candidate.as_in_starter):
        return
    with suppress(TooSlow):
        for case in cases:
            outcome = attempt.call(case)
            if outcome.answer is None:
                given = ", ".join(
                    f"{role} = {np.asarray(value).tolist()}" for role, value in case.items()
                )
                detail = f"With {given}\n{outcome.crash or 'It gives no answer.'}"
            elif not is_right(case, outcome.answer):
                detail = contrast(attempt.candidate.task, case, outcome.answer)
            else:
                continue
            if is_right_so_far:
                verdict.refute(Mistake.SPECIAL_CASE, detail)
            verdict.details = [detail]
            return
