"""Check a student's exercise, and name each mistake. docs/checker.md describes it."""

import sys
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

from classlab.exercise import definitions, folders, older
from classlab.exercise.ex3 import EX3
from classlab.exercise.marking import mark
from classlab.exercise.mistakes import Mistake
from classlab.exercise.report import Report, Status, Verdict
from classlab.exercise.work import Work
from mlcore.refusal import Refusal

__all__ = ["Mistake", "Report", "Status", "Verdict", "check", "report_on"]


def check(work: str | PathLike[str] | ModuleType | Mapping[str, Any] | None = None) -> Report:
    """Print a report on a file, notebook, folder, module or dict, or on the caller's functions."""
    if work is None:
        caller = sys._getframe(1)
        work = {**caller.f_globals, **caller.f_locals}
    if isinstance(work, str | PathLike):
        report = report_on(Path(work))
    elif isinstance(work, ModuleType | Mapping):
        report = mark(EX3, Work([vars(work) if isinstance(work, ModuleType) else dict(work)]))
    else:
        raise Refusal("Give check a path, a module, a dict of functions, or nothing.")
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"  # On Windows, a pipe's has no θ.
    print(str(report).encode(encoding, "backslashreplace").decode(encoding))
    return report


def report_on(path: Path) -> Report:
    """Check a file, a notebook, or one student's folder or zip, and print nothing."""
    no_windows = patch.dict("os.environ", MPLBACKEND="Agg")
    with no_windows, older.libraries(), folders.opened(path) as unzipped:
        return mark(EX3, definitions.load(unzipped, EX3.number))
