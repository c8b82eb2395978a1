"""Try one function under every convention, and keep the one that it was written for."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from classlab.exercise import answers, matching, older
from classlab.exercise.broadcasting import broadcasts
from classlab.exercise.conventions import Attempt, Candidate, Outcome
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Status, Verdict
from classlab.exercise.running import TooSlow
from classlab.exercise.tasks import Habit
from classlab.exercise.work import (
    ANYTHING,
    LEFT_OUT,
    TOP_LEVEL,
    UNFILLED,
    Absent,
    is_empty,
    is_stub,
)

Objections = Callable[[Attempt], list[Habit]]
FOR_THE_SIGMOID = ("utils", "sigmoid")  # Modules that are not missed, since `Absent` has one.
COURSE_SIZED = "It works only at the sizes of the course's data."
STILL_RAISES = "It reaches `raise NotImplementedError`. Remove that line once you have written it."


@dataclass
class Finding:
    """A function's verdict, and the convention under which it was reached."""

    attempt: Attempt
    verdict: Verdict
    stuck: bool = False  # It never returned.

    @property
    def candidate(self) -> Candidate:
        return self.attempt.candidate


def attempts(candidate: Candidate, course_sized: bool = False) -> Iterator[Attempt]:
    """Every convention, from the starter's own to the least like it."""
    groups = [
        [None, *(h for h in group if _may_have(candidate, h))] for group in candidate.task.habits
    ]
    choices = sorted((tuple(filter(None, choice)) for choice in product(*groups)), key=len)
    calls: dict[object, dict[int, Outcome]] = {}
    for habits in choices:
        for number, binding in enumerate(candidate.bindings):
            # Habits that only read the answer differently need no call of their own.
            key = (number, *(habit for habit in habits if not habit.take))
            yield Attempt(candidate, binding, habits, course_sized, calls.setdefault(key, {}))


def _may_have(candidate: Candidate, habit: Habit) -> bool:
    shown = not habit.shown_by or candidate.reach.mentions(habit.shown_by)
    if habit.parameter:
        shown &= any(re.fullmatch(habit.parameter, n) for n in candidate.parameters)
    if candidate.name == TOP_LEVEL:  # It gets the course's data as the file has it.
        shown &= bool(habit.take) or not candidate.task.judge
    return shown and (not habit.needs or candidate.takes(habit.needs))


def examine(candidate: Candidate, objections: Objections) -> Finding:
    plainest = Attempt(candidate, candidate.bindings[0] if candidate.bindings else {})
    task = candidate.task
    if not candidate.bindings:
        if is_empty(candidate.function):
            return Finding(plainest, Verdict(Status.SKIPPED))
        return Finding(plainest, Verdict(Status.WRONG, (Mistake.SIGNATURE,), [task.how_to_write]))
    try:
        tried = list(attempts(candidate))
        first = next((a for a in tried if not objections(a)), tried[0]).first
        unwritten = first.crash and isinstance(first.crash.error, NotImplementedError)
        if unwritten or (first.is_nothing and is_empty(candidate.function)):
            begun = bool(unwritten) and not is_stub(candidate.function)
            return Finding(plainest, Verdict(Status.SKIPPED, (), [STILL_RAISES] * begun))
        finding = _search(tried, objections)
        misfits = any(misfit(finding.attempt))
        if (
            finding.verdict.status == Status.WRONG
            and has_course_sizes(candidate)
            and (misfits or (task.references and not finding.verdict.mistakes))
        ):
            large = _search(list(attempts(candidate, course_sized=True)), objections)
            if large.verdict.status == Status.RIGHT or _rank(large) < _rank(finding):
                large.verdict.details.append(COURSE_SIZED)
                finding = large
    except TooSlow as slow:
        return Finding(plainest, Verdict(Status.WRONG, (), [str(slow)]), stuck=True)
    return _excused(finding)


def has_course_sizes(candidate: Candidate) -> bool:
    fixed = not candidate.exercise.course_sizes.isdisjoint(candidate.reach.numbers())
    return fixed and candidate.task.course_sized is not None


def _search(tried: list[Attempt], objections: Objections) -> Finding:
    against, takes_all_rows = {}, False
    for attempt in tried:
        if takes_all_rows and any(habit.each for habit in attempt.habits):
            continue
        against[attempt] = objections(attempt)
        if against[attempt]:
            continue
        verdict = matching.judge(attempt, 0)
        if verdict.status == Status.RIGHT:
            verdict.details += [habit.remark for habit in attempt.habits] + attempt.first.remarks
        if verdict.status == Status.RIGHT or verdict.nearly_right:
            return Finding(attempt, verdict)
        if not attempt.candidate.certain and _gives_no_labels(attempt):
            return Finding(attempt, verdict)
        takes_all_rows |= not any(misfit(attempt))
    tried = list(against)
    best = _diagnosis([attempt for attempt in tried if not against[attempt]] or tried)
    if best.verdict.mistakes and _rank(best)[0] == 0 and not best.candidate.task.judge:
        return best
    for attempt in tried:
        if against[attempt] and matching.judge(attempt, 0).status == Status.RIGHT:
            made = [
                habit.mistake if habit in attempt.habits else habit.lacking or habit.mistake
                for habit in against[attempt]
            ]
            verdict = Verdict(Status.WRONG, tuple(dict.fromkeys(made)), best.verdict.details)
            return Finding(best.attempt, verdict)
    if not best.verdict.mistakes and best.candidate.certain and broadcasts(best.attempt):
        best.verdict.mistakes = (Mistake.BROADCAST,)
    return best


def _gives_no_labels(attempt: Attempt) -> bool:
    """Whether it answers with fractions, which no other convention would turn into labels."""
    first = attempt.first
    if not attempt.candidate.task.labels or first.answer is None or not first.answer.ndim:
        return False
    return all(np.any(part % 1) for part in (first.answer, *answers.parts(first.result)))


def _diagnosis(allowed: list[Attempt]) -> Finding:
    """The simplest account of what is wrong."""
    distinct: dict[bytes, Attempt] = {}
    for attempt in sorted(allowed, key=misfit):
        answer = attempt.first.answer
        distinct.setdefault(b"" if answer is None else np.round(answer, 9).tobytes(), attempt)
    answered = [attempt for key, attempt in distinct.items() if key] or list(distinct.values())
    candidate = allowed[0].candidate
    task = candidate.task
    deep = candidate.certain and task.references
    searches = [(1, task.readings[0]), (task.most_at_once, task.readings[1])]
    for most, count in searches[: 2 if deep else 1]:
        findings = [Finding(a, matching.judge(a, most)) for a in answered[:count]]
        if (best := min(findings, key=_rank)).verdict.mistakes:
            break
    if Mistake.OFF_BY_ONE in best.verdict.mistakes and deep:  # Counting from 0 may be allowed.
        readings = [a for a in allowed if a.calls is best.attempt.calls and a is not best.attempt]
        best = min([best, *(Finding(a, matching.judge(a, most)) for a in readings)], key=_rank)
    return best


def misfit(attempt: Attempt) -> tuple[bool, bool]:
    """Sorts conventions that take all rows at once, and give the right shape, first."""
    task, case = attempt.candidate.task, attempt.cases[0]
    by_rows, answer = any(habit.each for habit in attempt.habits), attempt.first.answer
    if answer is None:
        return by_rows, True
    shape = task.shape(case) if task.shape else answers.expected(task, case).shape
    return by_rows, answer.shape != shape


def _rank(finding: Finding) -> tuple[int, int]:
    crashed = any(outcome.crash for outcome in finding.attempt.calls.values())
    return 2 * crashed + (not finding.verdict.mistakes), len(finding.verdict.mistakes)


def _excused(finding: Finding) -> Finding:
    """Code that fails for want of a library, or of the script's own data, is not called wrong."""
    if finding.verdict.status != Status.WRONG:
        return finding
    reach, outcome = finding.candidate.reach, finding.attempt.first
    function, error = finding.candidate.function, outcome.crash.error if outcome.crash else None
    absent = [v for names, name in reach.names if isinstance(v := names.get(name), Absent)]
    absent = [v for v in absent if v.__name__.rpartition(".")[2] not in FOR_THE_SIGMOID]
    unfilled = [name for names, name in reach.names if name in names.get(UNFILLED, ())]
    if isinstance(error, ImportError) or (absent and outcome.answer is None):
        reason = f"It needs {absent[0]}, which could not be imported." if absent else ""
        reason = f"An import failed: {error}" if isinstance(error, ImportError) else reason
    elif type(error).__name__ == "PicklingError" or (
        isinstance(error, NameError) and any(name in str(error) for name in older.BUILTINS)
    ):
        reason = "It hands its work to other processes, which the checker cannot follow."
    elif isinstance(error, NameError) and any(
        error.name in names.get(LEFT_OUT, ()) for names, _ in reach.names
    ):
        reason = f"It uses {error.name} from the code outside your functions. Make it a parameter."
        if unread := sorted(finding.candidate.unread & {*finding.attempt.binding}):
            reason = f"It ignores {', '.join(unread)}, and uses {error.name} from outside instead."
            return Finding(finding.attempt, Verdict(Status.WRONG, (), [reason]))
    elif isinstance(error, NameError) and any(
        ANYTHING in names.get(LEFT_OUT, ()) for names, _ in reach.names
    ):
        reason = f"It uses {error.name}, which may come from a file that could not be read."
    elif unfilled:
        reason = f"It needs what the code outside your functions puts into {min(unfilled)}."
    elif isinstance(error, FileNotFoundError):
        reason = "It needs a file or a folder. Make its data a parameter, and save nothing in it."
    elif isinstance(error, AttributeError) and type(error.obj) is getattr(function, "owner", None):
        reason = f"It uses self.{error.name}, which its constructor does not set."
    else:
        return finding
    return Finding(finding.attempt, Verdict(Status.SKIPPED, (), [reason], blocked=True))
