"""Decide whether each function is right, and whose fault it is if not."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from classlab.exercise import calling, matching, training
from classlab.exercise.calling import Function, call, numbers
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Status, Verdict
from classlab.exercise.running import Crash, TooSlow
from classlab.exercise.tasks import TASKS, Task

# The two sizes in NumPy's complaints about a product or an assignment that does not fit.
SIZES = re.compile(
    r"size (\d+) is different from (\d+)|(\d+) \(dim \d\) != (\d+)"
    r"|\((\d+),\) (?:into shape )?\((\d+),\)"
)


def judge_all(work: Mapping[str, Any]) -> dict[str, Verdict]:
    """Each function's verdict. One that fails is tried again with the faulty others put right."""
    written = {name: work[name] for name in TASKS if callable(work.get(name))}
    verdicts = {name: Verdict(Status.SKIPPED) for name in TASKS}
    faulty: list[str] = []
    for name, function in written.items():
        stuck = [other for other in faulty if verdicts[other].stuck and TASKS[other].versions]
        spared = _with_stand_ins(name, stuck, written)  # Their callers need not wait for them.
        verdicts[name] = spared or _judge(TASKS[name], function, written)
        if verdicts[name].status != Status.RIGHT:
            faulty.append(name)
    for name in (name for name in faulty if not verdicts[name].stuck):
        others = [other for other in faulty if other != name and TASKS[other].versions]
        verdicts[name] = _with_stand_ins(name, others, written) or verdicts[name]
    _match_row_order(verdicts, written)
    return verdicts


def _match_row_order(verdicts: dict[str, Verdict], written: dict[str, Function]) -> None:
    """Row k of all_theta may be for the digit k, so long as training and predicting agree."""
    training_works = verdicts["one_vs_all"].status == Status.RIGHT
    if training_works and "predict_one_vs_all" in written and _trains_zero_first(written):
        reader = verdicts["predict_one_vs_all"]
        if reader.mistakes == (Mistake.OFF_BY_ONE,):
            verdicts["predict_one_vs_all"] = Verdict(Status.RIGHT)
        elif reader.status == Status.RIGHT:
            detail = "Its first row is for label 10, which predict_one_vs_all takes for label 1."
            verdicts["one_vs_all"] = Verdict(Status.WRONG, (Mistake.OFF_BY_ONE,), [detail])


def _with_stand_ins(name: str, others: list[str], written: dict[str, Function]) -> Verdict | None:
    """The verdict when right versions stand in for the others. None if it calls none of them."""
    used: dict[str, None] = {}  # A set that keeps its order.

    def stand_in(other: str) -> Function:
        def right(*arguments: Any, **named: Any) -> Any:
            given = calling.as_in_starter(TASKS[other], written[other], *arguments, **named)
            used[other] = None
            return TASKS[other].versions[0](*given)

        return right

    if not others:
        return None
    with calling.swapped(written[name], {id(written[other]): stand_in(other) for other in others}):
        verdict = _judge(TASKS[name], written[name], written)
    if used and verdict.status == Status.RIGHT:
        return Verdict(Status.WAITING, (), [f"It needs only a right {' and '.join(used)}."])
    return verdict if used else None


def _judge(task: Task, theirs: Function, written: dict[str, Function]) -> Verdict:
    function = calling.in_order(task, theirs)
    if function is None:
        wanted = f"Write: def {task.name}({', '.join(task.parameters)})"
        return Verdict(Status.WRONG, (Mistake.SIGNATURE,), [wanted])
    try:
        verdict = _as_called(task, function)
        if verdict.mistakes == (Mistake.NO_RETURN,) and calling.is_empty(theirs):
            return Verdict(Status.SKIPPED)
        if verdict.status == Status.WRONG:
            return _second_look(task, function, verdict, written)
    except TooSlow as slow:
        return Verdict(Status.WRONG, (), [str(slow)], stuck=True)
    cheap = verdict.status == Status.RIGHT and task.versions
    if cheap and calling.changes_its_input(function, task.cases[0]):
        verdict.details.append("It changes an array that it is given. Working on a copy is safer.")
    return verdict


def _as_called(task: Task, function: Function) -> Verdict:
    results = [call(function, case) for case in task.cases]
    crash = next((result for result in results if isinstance(result, Crash)), None)
    if crash and isinstance(crash.error, NotImplementedError):
        return Verdict(Status.SKIPPED)
    if results[0] is None or results[0] is ...:
        return Verdict(Status.WRONG, (Mistake.NO_RETURN,))
    answers = [None if isinstance(r, Crash) else numbers(task, r) for r in results]
    verdict = (matching.judge if task.versions else training.judge)(task, answers)
    if crash:
        verdict.details = [str(crash)]
        sizes = SIZES.search(str(crash.error))
        if sizes and not verdict.mistakes and np.ptp([int(n) for n in sizes.groups() if n]) == 1:
            verdict.mistakes = (task.misfit,)
    elif answers[0] is None:
        verdict.details = [f"It returns a {type(results[0]).__name__}, not an array of numbers."]
    elif task.huge:
        _try_huge(task, function, verdict)
    return verdict


def _try_huge(task: Task, function: Function, verdict: Verdict) -> None:
    result = call(function, task.huge)
    theirs = None if isinstance(result, Crash) else numbers(task, result)
    if verdict.status == Status.RIGHT:
        if matching.same(task, theirs, matching.answer(task.versions[0], task.huge)):
            return
        detail = str(result) if theirs is None else matching.contrast(task, task.huge, theirs)
        verdict.status, verdict.details = Status.WRONG, [detail]
        verdict.mistakes = (Mistake.OVERFLOW,)
    elif verdict.mistakes and theirs is not None and np.isnan(theirs[..., 0]).all():
        verdict.mistakes += (Mistake.OVERFLOW,)


def _second_look(
    task: Task, function: Function, verdict: Verdict, written: dict[str, Function]
) -> Verdict:
    """A function that fails as the starter calls it may be right under another convention."""
    if verdict.mistakes and Mistake.BROADCAST not in verdict.mistakes:
        return verdict
    result = call(function, task.cases[0])
    crashed = isinstance(result, Crash)
    spread = task.name == "gradient" and len(getattr(numbers(task, result), "shape", ())) == 2
    mixes = spread or calling.broadcasts(task, function)
    for form, note in calling.other_forms(task, function):
        other = _as_called(task, form)
        if other.status != Status.RIGHT and (not other.mistakes or task.misfit in other.mistakes):
            continue
        # Wrong numbers from flat vectors are a fault, unless their own training never sends any.
        if (mixes or not crashed) and not _trains_on_columns(task, written):
            mistakes = (Mistake.BROADCAST, *other.mistakes)
            return Verdict(Status.WRONG, mistakes, verdict.details)
        other.details.append(note)
        return other
    if mixes and not verdict.mistakes:
        verdict.mistakes = (Mistake.BROADCAST,)
    return verdict


def _trains_zero_first(written: dict[str, Function]) -> bool:
    task = TASKS["one_vs_all"]
    function = calling.in_order(task, written[task.name])
    all_theta = numbers(task, call(function, task.cases[0])) if function else None
    return all_theta is not None and training.zero_first(task, all_theta)


def _trains_on_columns(task: Task, written: dict[str, Function]) -> bool:
    """Whether their one_vs_all hands this function its labels as a column."""
    if "one_vs_all" not in written or "theta" not in task.parameters:
        return False
    columns, function = [], written[task.name]

    def spy(*arguments: Any, **named: Any) -> Any:
        _theta, _X, y, _lam = calling.as_in_starter(task, function, *arguments, **named)
        columns.append(np.ndim(y) == 2)
        raise SystemExit  # One call tells all.

    with suppress(TooSlow), calling.swapped(written["one_vs_all"], {id(function): spy}):
        call(written["one_vs_all"], TASKS["one_vs_all"].cases[0])
    return any(columns)
