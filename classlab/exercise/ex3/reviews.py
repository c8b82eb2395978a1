"""Faults that the answers to ordinary inputs do not show."""

from collections.abc import Sequence

import numpy as np

from classlab.exercise.answers import expected, numbers, same
from classlab.exercise.conventions import Attempt
from classlab.exercise.matching import contrast
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Status, Verdict
from classlab.exercise.tasks import Values

ANY_SHAPE = "for a number or for each element"  # From the starters.


def keeps_theta(attempt: Attempt, verdict: Verdict) -> None:
    if verdict.status == Status.RIGHT and "theta" in attempt.first.changed:
        verdict.refute(Mistake.CHANGES_THETA)


def penalty_hint(right: Sequence[Values]) -> str:
    """Where to look for an unknown mistake, given the cases on which it is right."""
    unpenalised = any(case["lam"] == 0 for case in right)
    return "It is right when lam is 0, so look at the penalty." * unpenalised


def penalty_misfit(message: str) -> Mistake:
    return Mistake.PENALTY_MISALIGNED if "broadcast" in message else Mistake.EXTRA_ONES


def try_shapes(huge: Values, attempt: Attempt, verdict: Verdict) -> None:
    """A sigmoid under the starter's docstring was told to take any shape. Then `try_huge`."""
    candidate = attempt.candidate
    if verdict.status == Status.RIGHT and ANY_SHAPE in (candidate.function.__doc__ or ""):
        for z in (0.5, np.array([0.5, -1.0]), np.array([[0.5, -1.0, 3.0], [2.0, 0.0, 1.0]])):
            outcome = Attempt(candidate, attempt.binding).call({"z": z})
            shape = None if numbers(outcome.result) is None else np.shape(outcome.result)
            if shape != np.shape(z):
                given = "no array" if shape is None else f"the shape {shape}"
                detail = outcome.crash or f"It returns {given} for the shape {np.shape(z)}."
                verdict.refute(Mistake.ANY_SHAPE, str(detail))
    try_huge(huge, attempt, verdict)


def try_huge(huge: Values, attempt: Attempt, verdict: Verdict) -> None:
    """Try scores that overflow a careless exponential."""
    task = attempt.candidate.task
    outcome = attempt.call(huge)
    theirs = outcome.answer
    if verdict.status == Status.RIGHT and not same(task, theirs, expected(task, huge)):
        detail = str(outcome.crash) if theirs is None else contrast(task, huge, theirs)
        some_rows = theirs is not None and same(task, theirs[:-1], expected(task, huge)[:-1])
        shifted = some_rows and Mistake.SHIFT_AXIS in task.mistakes
        if theirs is not None and np.isfinite(theirs).all():
            verdict.refute(Mistake.CUT_OFF, detail)
        else:
            verdict.refute(Mistake.SHIFT_WHOLE if shifted else Mistake.OVERFLOW, detail)
    elif (
        verdict.mistakes and theirs is not None and theirs.ndim and np.isnan(theirs[:2].T[0]).all()
    ):
        verdict.mistakes += (Mistake.OVERFLOW,)
