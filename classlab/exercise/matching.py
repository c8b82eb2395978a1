"""Name a mistake by finding the wrong version that gives the same answers."""

import re
from collections.abc import Sequence, Sized
from itertools import combinations
from typing import Any

import numpy as np

from classlab.exercise.answers import expected, same
from classlab.exercise.conventions import Attempt, Outcome
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Status, Verdict
from classlab.exercise.tasks import Task, Values
from classlab.exercise.work import is_empty
from mlcore.arrays import Array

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
        return _without_answer(task, attempt.cases[0], first)
    verdict = task.judge(attempt) if task.judge else _compare(attempt, most)
    if verdict.status == Status.RIGHT or (most and not task.judge):
        pairs = zip(attempt.cases, attempt.outcomes(), strict=True)
        if failed := next((pair for pair in pairs if pair[1].answer is None), None):
            unanswered = _without_answer(task, *failed)
            return Verdict(
                Status.WRONG, verdict.mistakes or unanswered.mistakes, unanswered.details
            )
        task.review(attempt, verdict)
    for variation in task.variations:
        if verdict.status == Status.RIGHT:
            variation.try_on(attempt, verdict)
    if verdict.status == Status.RIGHT and _spoils_the_next_call(attempt):
        verdict.refute(Mistake.CHANGES_LABELS)
    changed = [role for role in first.changed if task.references or role in ("X", "y")]
    if verdict.status == Status.RIGHT and changed:
        verdict.details.append(
            f"It changes the {changed[0]} that it is given, which can spoil what the script does "
            "with it next. Work on a copy."
        )
    if verdict.status == Status.RIGHT and attempt.candidate.as_in_starter:
        verdict.details += _other_count(task, first.result)
    return verdict


def _spoils_the_next_call(attempt: Attempt) -> bool:
    """An optimiser calls a cost or a gradient again and again, with the very same y."""
    task, first = attempt.candidate.task, attempt.first
    is_repeated = "lam" in task.parameters and not task.judge and not attempt.habits
    if not (is_repeated and "y" in first.changed):
        return False
    return not same(task, attempt.call(attempt.cases[0] | first.changed).answer, first.answer)


def _other_count(task: Task, result: Any) -> list[str]:
    """A remark, if the starter's script could not unpack the result."""
    is_unpacked = isinstance(result, Sized if task.results > 1 else tuple)
    if not is_unpacked or len(result) == task.results:
        return []
    return [f"It returns {len(result)} values, where the starter's script expects {task.results}."]


def _without_answer(task: Task, case: Values, outcome: Outcome) -> Verdict:
    if not outcome.crash:
        result = outcome.result
        lacks = isinstance(result, tuple) and any(part is None for part in result)
        what = "None" if outcome.is_nothing or lacks else f"a {type(result).__name__}"
        detail = f"With {_inputs(task, case)}\n  yours gives {what}, where numbers are expected."
        return Verdict(Status.WRONG, (), [detail])
    sizes = SIZES.search(str(outcome.crash.error))
    one_apart = sizes and np.ptp([int(n) for n in sizes.groups() if n]) == 1
    mistake = task.misfit(str(outcome.crash.error))
    return Verdict(Status.WRONG, (mistake,) if one_apart and mistake else (), [str(outcome.crash)])


def _compare(attempt: Attempt, most: int) -> Verdict:
    task, cases = attempt.candidate.task, attempt.cases
    if not most and not same(task, attempt.first.answer, expected(task, cases[0])):
        return Verdict(Status.WRONG)  # No reason is asked for, so the other cases need no call.
    theirs = [outcome.answer for outcome in attempt.outcomes()]
    made = _explain(task, cases, theirs, min(most, 1) if attempt.course_sized else most)
    if made == ():
        return Verdict(Status.RIGHT)
    candidate = attempt.candidate
    if candidate.unread == set(candidate.parameters) and is_empty(candidate.function):
        return Verdict(Status.WRONG, (), ["It gives the same answer, whatever it is given."])
    agree = [same(task, a, expected(task, case)) for a, case in zip(theirs, cases, strict=True)]
    i = agree.index(False)
    details = [] if (answer := theirs[i]) is None else [contrast(task, cases[i], answer)]
    right = [case for ok, case in zip(agree, cases, strict=True) if ok]
    details += filter(None, [task.hint(right)] if made is None else [])
    details += [f"It never uses {name}." for name in attempt.binding if name in candidate.unread]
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


def contrast(task: Task, case: Values, theirs: Array) -> str:
    """The inputs, their answer and the right one."""
    ours, inputs = expected(task, case), _inputs(task, case)
    if theirs.shape != ours.shape:
        return f"With {inputs}\n  yours has shape {theirs.shape}\n  it should have {ours.shape}"
    if ours.size > 10:
        first = next(i for i in range(len(ours)) if not same(task, theirs[i], ours[i]))
        rows = slice(first, first + 8) if ours.ndim == 1 else first
        place = "from position" if ours.ndim == 1 else "at row"
        inputs, theirs, ours = f"{inputs}, {place} {first}", theirs[rows], ours[rows]
    return f"With {inputs}\n  yours gives  {brief(theirs)}\n  it should be {brief(ours)}"


def _inputs(task: Task, case: Values) -> str:
    """Large ones are given by their shapes."""
    return ", ".join(
        f"{name} = {brief(value)}" if np.size(value) <= 10 else f"{name} of shape {value.shape}"
        for name, value in case.items()
        if name in task.parameters
    )


def brief(values: Any) -> str:
    if np.ndim(values):
        return f"[{', '.join(map(brief, values))}]"
    return f"{values:.5g}"
