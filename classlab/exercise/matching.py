"""Name a mistake by finding the wrong version that gives the same answers."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from classlab.exercise.answers import expected, same
from classlab.exercise.conventions import Attempt, Outcome
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Status, Verdict
from classlab.exercise.tasks import Task, Values
from mlcore.arrays import Array

MOST_AT_ONCE = 3
# The two sizes in NumPy's complaints about a product or an assignment that does not fit.
SIZES = re.compile(
    r"size (\d+) is different from (\d+)|(\d+) \(dim \d\) != (\d+)"
    r"|\((\d+),\) (?:into shape )?\((\d+),\)"
)


def judge(attempt: Attempt, most: int) -> Verdict:
    """The verdict under one convention, naming up to `most` mistakes made at once."""
    task, first = attempt.candidate.task, attempt.first
    if first.is_nothing:
        return Verdict(Status.WRONG, (Mistake.NO_RETURN,))
    if first.answer is None and not (most and first.crash and not task.judge):
        return _without_answer(task, first)
    verdict = task.judge(attempt) if task.judge else _compare(attempt, most)
    if verdict.status == Status.RIGHT or (most and not task.judge):
        failed = next((o for o in attempt.outcomes() if o.answer is None), None)
        if failed:
            unanswered = _without_answer(task, failed)
            return Verdict(
                Status.WRONG, verdict.mistakes or unanswered.mistakes, unanswered.details
            )
        if task.huge:
            _try_huge(attempt, verdict)
    if verdict.status == Status.RIGHT and "theta" in first.changed and task.references:
        return Verdict(Status.WRONG, (Mistake.CHANGES_THETA,), nearly_right=True)
    if verdict.status == Status.RIGHT and first.changed and task.references:
        verdict.details.append("It changes an array that it is given. Working on a copy is safer.")
    return verdict


def _without_answer(task: Task, outcome: Outcome) -> Verdict:
    if not outcome.crash:
        kind = type(outcome.result).__name__
        return Verdict(Status.WRONG, (), [f"It returns a {kind}, not an array of numbers."])
    sizes = SIZES.search(str(outcome.crash.error))
    one_apart = sizes and np.ptp([int(n) for n in sizes.groups() if n]) == 1
    added = "broadcast" in str(outcome.crash.error) and "lam" in task.parameters and task.references
    mistake = Mistake.PENALTY_MISALIGNED if added else task.misfit
    return Verdict(Status.WRONG, (mistake,) if one_apart else (), [str(outcome.crash)])


def _compare(attempt: Attempt, most: int) -> Verdict:
    task, cases = attempt.candidate.task, attempt.cases
    theirs = [outcome.answer for outcome in attempt.outcomes()]
    made = _explain(task, cases, theirs, min(most, 1) if attempt.course_sized else most)
    if made == ():
        return Verdict(Status.RIGHT)
    agree = [same(task, a, expected(task, case)) for a, case in zip(theirs, cases, strict=True)]
    i = agree.index(False)
    details = [] if (answer := theirs[i]) is None else [contrast(task, cases[i], answer)]
    if made is None and any(ok and c.get("lam") == 0 for ok, c in zip(agree, cases, strict=True)):
        details.append("It is right when lam is 0, so look at the penalty.")
    return Verdict(Status.WRONG, made or (), details)


def _explain(
    task: Task, cases: Sequence[Values], theirs: Sequence[Array | None], most: int
) -> tuple[Mistake, ...] | None:
    """The fewest mistakes that give these answers: () if they are right, None if none do."""
    if any(answer is not None for answer in theirs):
        for count in range(most + 1):
            for made in combinations(task.mistakes, count):
                for by in task.references:
                    pairs = zip(theirs, cases, strict=True)
                    if all(same(task, a, expected(task, case, made, by)) for a, case in pairs):
                        return made
    return None


def _try_huge(attempt: Attempt, verdict: Verdict) -> None:
    task = attempt.candidate.task
    outcome = attempt.call(task.huge)
    theirs = outcome.answer
    if verdict.status == Status.RIGHT and not same(task, theirs, expected(task, task.huge)):
        detail = str(outcome.crash) if theirs is None else contrast(task, task.huge, theirs)
        some_rows = theirs is not None and same(task, theirs[0], expected(task, task.huge)[0])
        shifted = some_rows and Mistake.SHIFT_AXIS in task.mistakes
        verdict.status, verdict.details, verdict.nearly_right = Status.WRONG, [detail], True
        verdict.mistakes = (Mistake.SHIFT_WHOLE if shifted else Mistake.OVERFLOW,)
    elif (
        verdict.mistakes and theirs is not None and theirs.ndim and np.isnan(theirs[:2].T[0]).all()
    ):
        verdict.mistakes += (Mistake.OVERFLOW,)


def contrast(task: Task, case: Values, theirs: Array) -> str:
    """The inputs, their answer and the right one. Large inputs are given by their shapes."""
    ours = expected(task, case)
    inputs = ", ".join(
        f"{name} = {brief(value)}" if np.size(value) <= 10 else f"{name} of shape {value.shape}"
        for name, value in case.items()
    )
    if theirs.shape != ours.shape:
        return f"With {inputs}\n  yours has shape {theirs.shape}\n  it should have {ours.shape}"
    if ours.size > 10:
        first = next(i for i in range(len(ours)) if not same(task, theirs[i], ours[i]))
        rows = slice(first, first + 8) if ours.ndim == 1 else first
        inputs, theirs, ours = f"{inputs}, at row {first}", theirs[rows], ours[rows]
    return f"With {inputs}\n  yours gives  {brief(theirs)}\n  it should be {brief(ours)}"


def brief(values: Any) -> str:
    if np.ndim(values):
        return f"[{', '.join(map(brief, values))}]"
    return f"{values:.5g}"
