"""Name a mistake by finding the wrong version that gives the same answers."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Status, Verdict
from classlab.exercise.tasks import Arguments, K, Task
from mlcore.arrays import Array

MOST_AT_ONCE = 3


def same(task: Task, theirs: Array | None, ours: Array | None) -> bool:
    """Equal, but for rounding or an epsilon inside a logarithm. None stands for a crash."""
    if theirs is None or ours is None:
        return theirs is ours
    if theirs.shape != ours.shape:
        return False
    if task.labels:
        theirs = np.where((theirs == 0) & (ours == K), K, theirs)
    return bool(np.allclose(theirs, ours, rtol=1e-3, atol=1e-5, equal_nan=True))


def answer(version: Callable[..., Any], case: Arguments, made: Sequence[Mistake] = ()) -> Any:
    try:
        with np.errstate(all="ignore"):
            return np.asarray(version(*case, made), float)
    except ValueError:  # Some mistakes crash on some shapes.
        return None


def explain(task: Task, answers: Sequence[Array | None]) -> tuple[Mistake, ...] | None:
    """The fewest mistakes that give these answers: () if they are right, None if none do."""
    if any(a is not None for a in answers):
        for count in range(MOST_AT_ONCE + 1):
            for made in combinations(task.mistakes, count):
                for version in task.versions:
                    pairs = zip(answers, task.cases, strict=True)
                    if all(same(task, a, answer(version, case, made)) for a, case in pairs):
                        return made
    return None


def judge(task: Task, answers: Sequence[Array | None]) -> Verdict:
    made = explain(task, answers)
    if made == ():
        return Verdict(Status.RIGHT)
    right = [answer(task.versions[0], case) for case in task.cases]
    agree = [same(task, theirs, ours) for theirs, ours in zip(answers, right, strict=True)]
    i = agree.index(False)
    details = [] if (theirs := answers[i]) is None else [contrast(task, task.cases[i], theirs)]
    if made is None and "lam" in task.parameters and agree[1]:  # The second case has lam = 0.
        details.append("It is right when lam is 0, so look at the penalty.")
    return Verdict(Status.WRONG, made or (), details)


def contrast(task: Task, case: Arguments, theirs: Array) -> str:
    """The inputs, their answer and the right one. Large inputs are given by their shapes."""
    ours = answer(task.versions[0], case)
    inputs = ", ".join(
        f"{name} = {brief(value)}" if np.size(value) <= 10 else f"{name} of shape {value.shape}"
        for name, value in zip(task.parameters, case, strict=True)
    )
    if theirs.shape != ours.shape:
        return f"With {inputs}\n  yours has shape {theirs.shape}\n  it should have {ours.shape}"
    if ours.size > 10:
        first = int(np.argmin([same(task, a, b) for a, b in zip(theirs, ours, strict=True)]))
        rows = slice(first, first + 8) if ours.ndim == 1 else first
        inputs, theirs, ours = f"{inputs}, at row {first}", theirs[rows], ours[rows]
    return f"With {inputs}\n  yours gives  {brief(theirs)}\n  it should be {brief(ours)}"


def brief(values: Any) -> str:
    if np.ndim(values):
        return f"[{', '.join(map(brief, values))}]"
    return f"{values:.5g}"
