"""The process in which one student's work is checked. It says what it is about to run."""

import gc
import os
import random
import signal
import sys
import tempfile
import threading
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import LazyLoader, find_spec, module_from_spec
from multiprocessing import parent_process
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from classlab.exercise import Report, report_on
from classlab.exercise.running import TooSlow, guarded
from classlab.runtime import failures

OBJECTS_BETWEEN_COLLECTIONS = 20_000  # At Python's own 700, they take a fifth of SciPy's import.
SELDOM_USED = ("f2py", "testing")  # Parts of NumPy that SciPy imports, which take another fifth.


class Order(msgspec.Struct):
    """What to check, and how."""

    folder: str
    exercise: int | None
    pace: float  # What the checker's own time limits are multiplied by.
    fatal: dict[str, str]  # Calls that ended an earlier process, and how.


class Running(msgspec.Struct, tag=True):
    """A piece of the student's code has started, or with no `call`, has ended."""

    call: str = ""  # The same in each process, since the checker is repeatable.
    seconds: float = 0


class Result(msgspec.Struct, tag=True):
    """The report, or why there is none."""

    report: Report | None = None
    failure: str = ""


def main(order: Order, pipe: Any) -> None:
    """The marker ends this process, so that it can still find what this one has started."""
    _speed_up_imports()
    if hasattr(os, "setsid"):
        os.setsid()
    threading.Thread(target=_end_with_marker, daemon=True).start()
    os.chdir(order.folder)
    tempfile.tempdir = order.folder  # The marker removes it, however this process ends.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    random.seed(0)  # The same work gets the same mark.
    np.random.seed(0)  # noqa: NPY002
    calls, own = Counter[str](), os.getpid()

    def say(message: Running | Result) -> None:
        if os.getpid() != own:  # The student's code has forked.
            os._exit(0)
        pipe.send_bytes(msgspec.json.encode(message, enc_hook=_plain))

    @contextmanager
    def guard(name: str, seconds: float) -> Iterator[list[warnings.WarningMessage]]:
        calls[name] += 1
        call = f"{name} #{calls[name]}"
        if call in order.fatal:
            raise TooSlow(order.fatal[call])
        say(Running(call, seconds * order.pace))
        try:
            with guarded(seconds * order.pace) as remarks:
                yield remarks
        except Exception:  # Anything else ends the process, and this call is to blame.
            say(Running())
            raise
        say(Running())

    try:
        say(Result(report_on(Path(order.folder), order.exercise, guard)))
    except Exception as error:
        said = f"The checker failed on it ({type(error).__name__}). `classlab check` shows where."
        say(Result(failure=said if failures.is_bug(error) else failures.sentence(error)))
    threading.Event().wait()


def _speed_up_imports() -> None:
    """Where each worker is a new Python, importing SciPy takes longer than the check itself."""
    gc.freeze()  # The libraries hold no garbage, and a search of them would copy their memory.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    for part in SELDOM_USED:
        name = f"numpy.{part}"
        if name not in sys.modules and (spec := find_spec(name)) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            module = sys.modules[name] = vars(np)[part] = module_from_spec(spec)
            spec.loader.exec_module(module)


def _plain(value: Any) -> Any:
    """NumPy's own booleans and numbers, as Python's."""
    return value.item()


def _end_with_marker() -> None:
    if marker := parent_process():
        marker.join()
        if hasattr(os, "killpg"):
            os.killpg(0, signal.SIGKILL)
        os._exit(1)
