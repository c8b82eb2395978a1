"""Check a student's exercise, and name each mistake. docs/reference/checker.md describes it."""

import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from classlab.exercise import definitions, folders, older, starters
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Report, Status, Verdict
from classlab.exercise.running import Guard, unwatched
from classlab.exercise.verdicts import mark
from classlab.exercise.work import Work, assigned, home
from mlcore.refusal import Refusal

__all__ = ["Mistake", "Report", "Status", "Verdict", "check", "report_on"]


def check(
    work: str | os.PathLike[str] | ModuleType | Mapping[str, Any] | None = None,
    exercise: int | None = None,
) -> Report:
    """Print a report on a file, notebook, folder, module or dict, or on the caller's functions.

    It finds out which starter the work answers, unless `exercise` is 3 or 4.
    """
    if work is None:
        caller = sys._getframe(1)
        work = {**caller.f_globals, **caller.f_locals}
    if exercise not in (None, *starters.EXERCISES):
        raise Refusal("The checker knows exercises 3 and 4.")
    if isinstance(work, str | os.PathLike):
        report = report_on(Path(work), exercise)
    elif isinstance(work, ModuleType | Mapping):
        running = Work([vars(work) if isinstance(work, ModuleType) else dict(work)])
        names = [name for name, function in running.functions() if home(function)]
        numbers = [exercise] if exercise else starters.for_names(names)
        report = _best_answered(numbers, lambda n: mark(starters.EXERCISES[n], running))
    else:
        raise Refusal("Give check a path, a module, a dict of functions, or nothing.")
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"  # On Windows, a pipe's has no θ.
    print(str(report).encode(encoding, "backslashreplace").decode(encoding))
    return report


def report_on(path: Path, exercise: int | None = None, guard: Guard = unwatched) -> Report:
    """Check a file, a notebook, or one student's folder or zip, and print nothing."""
    no_windows = assigned([(os.environ, "MPLBACKEND", "Agg")])
    with no_windows, older.libraries(), folders.opened(path) as unzipped:

        def against(number: int) -> Report:
            chosen = replace(starters.EXERCISES[number], guard=guard)
            return mark(chosen, definitions.load(unzipped, chosen))

        return _best_answered([exercise] if exercise else starters.for_path(unzipped), against)


def _best_answered(numbers: list[int], against: Callable[[int], Report]) -> Report:
    """The report for the first of these exercises that is half written, or else for the fullest."""
    reports = []
    for number in numbers:
        reports.append(report := against(number))
        report.alternatives = [other for other in numbers if other != number]
        if report.written >= len(report.verdicts) / 2:
            return report
    return max(reports, key=lambda report: report.written)
