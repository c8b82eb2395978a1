"""A student's functions that count for no task, and the open tasks that they may still answer."""

import ast
from collections.abc import Iterator

from classlab.exercise.call_sites import calls_to
from classlab.exercise.examiner import Examiner
from classlab.exercise.finding import ACTS
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Status
from classlab.exercise.trials import Finding
from classlab.exercise.work import Function, Reach, home, is_stub, plain

REASON = "It may be done in {}, in a way that the checker cannot try. {}"


def unchecked(examiner: Examiner) -> dict[str, Function]:
    checked = {id(plain(found.candidate.function)) for found in examiner.findings}
    return {name: f for name, f in examiner.functions if home(f) and id(plain(f)) not in checked}


def strays(examiner: Examiner) -> dict[str, Function]:
    """Those of them that help no checked function or class, and do not just plot or load."""
    checked = [found.candidate for found in examiner.findings]
    owners = {getattr(candidate.function, "owner", None) for candidate in checked} - {None}
    return {
        name: function
        for name, function in unchecked(examiner).items()
        if not ACTS.search(name) and getattr(function, "owner", None) not in owners
        if not is_stub(function)
        and not any(candidate.reach.calls(function) for candidate in checked)
    }


def reasons(examiner: Examiner) -> dict[str, str]:
    """For each task that has no function, but seems to be done all the same, where."""
    tasks = {task.name: task for task in examiner.exercise.tasks if not task.part_of}
    return dict(_nested(examiner)) | {
        task: REASON.format(name, tasks[task].how_to_write)
        for task, name in [*_by_traces(examiner), *_by_parameters(examiner)]
        if task in tasks and not examiner.of(task)
    }


def _nested(examiner: Examiner) -> Iterator[tuple[str, str]]:
    """An open task whose function is indented, and so lies inside another or in its own stub."""
    tasks = {t.name for t in examiner.exercise.tasks if not t.part_of}
    tasks -= {f.candidate.task.name for f in examiner.findings if not _gives_nothing(f)}
    statements = (statement for script in examiner.work.scripts for statement in script.body)
    for outer in (node for node in statements if isinstance(node, ast.FunctionDef)):
        for inner in (node for node in outer.body if isinstance(node, ast.FunctionDef)):
            is_its_helper = inner.name == outer.name and calls_to(inner.name, outer)
            if inner.name in tasks and not is_its_helper:
                yield inner.name, f"It is defined inside {outer.name}, so it cannot be tried."


def _gives_nothing(found: Finding) -> bool:
    is_unwritten = found.verdict.status == Status.SKIPPED and not found.verdict.blocked
    return is_unwritten or found.verdict.mistakes == (Mistake.NO_RETURN,)


def _by_parameters(examiner: Examiner) -> Iterator[tuple[str, str]]:
    """Functions that take what a task takes, and crash or give answers that tell nothing."""
    left = strays(examiner)
    for found in examiner.passed_over:
        candidate, task = found.candidate, found.candidate.task
        # Many a helper takes an array or two, so there an answer shows that it has another job.
        telling = task.labels or task.paired_with or found.stuck or found.attempt.first.crash
        is_open = not task.part_of and not examiner.of(task.name)
        meant = telling and is_open and not examiner.exercise.is_unlikely(candidate)
        if meant and left.pop(candidate.name, None):
            yield task.name, candidate.name


def _by_traces(examiner: Examiner) -> Iterator[tuple[str, str]]:
    """Code that uses what only one task needs, as only a cost takes a logarithm."""
    for task in examiner.exercise.tasks:
        if task.trace and not examiner.of(task.name):
            is_due = not task.follows or examiner.of(task.follows)
            places = list(strays(examiner).items()) if is_due else []
            if task.paired_with:  # A cost may also lie within the training.
                trainers = [f.candidate for f in examiner.findings if f.candidate.task.judge]
                places += [(trainer.name, trainer.function) for trainer in trainers]
            for name, function in places:
                if _shows(task.trace, function, examiner):
                    yield from ((task.name, name), (task.paired_with, name))


def _shows(trace: str, function: Function, examiner: Examiner) -> bool:
    """Whether it has the trace, other than by calling a function that answers another task."""
    reach = Reach(function)
    others = [f.candidate for f in examiner.findings if f.candidate.function is not function]
    borrowed = any(reach.calls(c.function) and c.reach.mentions(trace) for c in others)
    return reach.mentions(trace) and not borrowed
