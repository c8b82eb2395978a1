"""Check a student's exercise, and name each mistake. docs/checker.md describes it."""

import sys
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

from classlab.exercise import loading
from classlab.exercise.judge import judge_all
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Report, Status, Verdict
from mlcore.refusal import Refusal

__all__ = ["Mistake", "Report", "Status", "Verdict", "check"]


def check(work: str | PathLike[str] | ModuleType | Mapping[str, Any] | None = None) -> Report:
    """Print a report on the functions in a file, a module or a dict, or else the caller's own."""
    caller = sys._getframe(1)
    if caller.f_globals.get("__name__") == loading.MODULE:  # The file being checked checks itself.
        return Report({})
    if isinstance(work, str | PathLike):
        report = loading.check_file(Path(work))
    elif isinstance(work, ModuleType):
        report = Report(judge_all(vars(work)))
    elif isinstance(work, Mapping):
        report = Report(judge_all(work))
    elif work is None:
        report = Report(judge_all({**caller.f_globals, **caller.f_locals}))
    else:
        raise Refusal("Give check a file's path, a module, a dict of functions, or nothing.")
    print(report)
    return report
