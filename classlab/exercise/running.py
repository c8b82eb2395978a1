"""Run a student's code quietly, for a limited time, and point at their line if it crashes."""

import io
import linecache
import os
import signal
import sys
import threading
import time
import warnings
from _thread import interrupt_main, start_new_thread
from collections.abc import Callable, Iterator, Mapping
from contextlib import (
    AbstractContextManager,
    chdir,
    contextmanager,
    redirect_stderr,
    redirect_stdout,
)
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import walk_tb
from typing import Any

import numpy as np

LIBRARIES = {"classlab", "mlcore", "numpy", "scipy", "IPython", *sys.stdlib_module_names} - {
    "__main__"
}
PATIENCE = 40  # Limits are in processor time. By the clock, code may take this many times as long.
PAUSES = 100  # Times that Enter is pressed, for code that waits for it.
GLANCE = 0.1  # Seconds between looks at the time.

# From the name of some code and its limit in seconds, to a block like `guarded`'s.
Guard = Callable[[str, float], AbstractContextManager[list[warnings.WarningMessage]]]


class Crash(Exception):
    """The student's code raised `error`. The message shows their line."""

    def __init__(self, error: BaseException, what: str = "") -> None:
        frames = [
            (frame, n)
            for frame, n in walk_tb(error.__traceback__)
            if is_theirs(frame.f_globals, frame.f_code.co_filename)
        ]
        place = _line(frames[-1][0].f_code.co_filename, frames[-1][1]) if frames else ""
        if isinstance(error, SyntaxError) and error.lineno:
            place = _line(error.filename or "", error.lineno)
            what = f"{type(error).__name__}: {error.msg}"
        elif isinstance(error, SystemExit):
            what = "It exits the program here."
        super().__init__(place + (what or f"{type(error).__name__}: {str(error).strip()[:400]}"))
        self.error = error


class TooSlow(Exception):
    """Their code is still running, or had to be stopped, and is not worth trying again."""


class Remark(Warning):
    """Something to tell the student about a call that still gave its answer."""


def remark(sentence: str) -> None:
    warnings.warn(sentence, Remark, stacklevel=1)


def is_theirs(names: Mapping[str, Any], file: str) -> bool:
    """Whether code with these globals, from this file, is a student's and not a library's."""
    package = str(names.get("__name__")).partition(".")[0]
    installed = {"site-packages", "dist-packages"} & set(file.replace("\\", "/").split("/"))
    is_released = all(hasattr(sys.modules.get(package), n) for n in ("__path__", "__version__"))
    return not (installed or is_released or package in LIBRARIES)


def _line(file: str, number: int) -> str:
    source = linecache.getline(file, number).strip()[:200]
    return f"{Path(file).name}, line {number}:\n" + (source and f"    {source}\n")


class _Discard(io.TextIOWrapper):
    def __init__(self) -> None:
        super().__init__(io.BytesIO(), "utf-8")

    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def _silence() -> Iterator[None]:
    """Compiled optimisers, such as TNC, write their progress straight to descriptor 2."""
    screen, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        with redirect_stdout(_Discard()), redirect_stderr(_Discard()), np.errstate(all="ignore"):
            yield
    finally:
        os.dup2(screen, 2)
        os.close(screen)
        os.close(nowhere)


@contextmanager
def _elsewhere() -> Iterator[None]:
    """In an empty folder, so that code which saves its weights does not replace the real ones."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, chdir(folder):
        yield


def _hear_interrupts() -> None:
    """A program that a script starts in the background ignores interrupts, and so would ours."""
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@contextmanager
def guarded(seconds: float) -> Iterator[list[warnings.WarningMessage]]:
    """Run the block with no screen or keyboard, and collect its remarks.

    Its failure becomes a Crash, or TooSlow.
    """
    late, done = threading.Event(), threading.Event()
    started, keyboard = time.process_time(), sys.stdin

    def watch() -> None:
        for _ in range(int(PATIENCE * seconds / GLANCE)):
            if done.wait(GLANCE):
                return
            if time.process_time() - started > seconds:
                break
        late.set()
        interrupt_main()

    try:
        sys.stdin = io.StringIO("\n" * PAUSES)
        if threading.current_thread() is threading.main_thread():  # No other can be interrupted.
            _hear_interrupts()
            start_new_thread(watch, ())  # Unlike Thread.start, this does not wait for it.
        with (
            _elsewhere(),
            _silence(),
            warnings.catch_warnings(record=True, action="ignore") as remarks,
        ):
            warnings.simplefilter("default", Remark)
            yield remarks
    except KeyboardInterrupt as error:
        if not late.is_set():
            raise
        raise TooSlow(Crash(error, f"It was still running after {seconds:.3g} seconds.")) from None
    except (Exception, SystemExit) as error:
        raise Crash(error) from None
    finally:
        done.set()
        sys.stdin = keyboard


def unwatched(name: str, seconds: float) -> AbstractContextManager[list[warnings.WarningMessage]]:
    """The guard where no other process needs to know what is running."""
    return guarded(seconds)
