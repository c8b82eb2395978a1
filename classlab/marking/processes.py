"""A worker and all that it starts: what they have used, and how to end them."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec
import psutil

from classlab.exercise.work import assigned
from classlab.marking import worker
from classlab.runtime.threads import ONE_THREAD

# Linux can copy a process that has already loaded the libraries, which saves most of a second.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
LOOKS_BETWEEN_SEARCHES = 10  # Finding children means reading every process on the computer.
MESSAGE = msgspec.json.Decoder(worker.Running | worker.Result)


class Family:
    """One worker, with its children and theirs."""

    def __init__(self, order: worker.Order) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        if START_METHOD == "forkserver":
            context.set_forkserver_preload([worker.__name__, "scipy.optimize", "scipy.io"])
        self._pipe, theirs = context.Pipe(duplex=False)
        self._worker = context.Process(target=worker.main, args=(order, theirs))
        # A student's random.py in the current folder must not be taken for Python's.
        paths = {"PYTHONSAFEPATH": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
        # A progress bar in a worker that is killed leaves a lock, which Python clears up loudly.
        quiet = {"PYTHONWARNINGS": "ignore:resource_tracker"}
        settings = [(os.environ, *setting) for setting in (ONE_THREAD | paths | quiet).items()]
        with theirs, assigned(settings):  # multiprocessing takes no environment of its own.
            self._worker.start()
        self._seconds: dict[psutil.Process, float] = {}  # Each member that was ever seen.
        self._looks = 0
        with suppress(psutil.Error):
            self._seconds[psutil.Process(self._worker.pid)] = 0

    @property
    def has_ended(self) -> bool:
        return not self._worker.is_alive()

    def messages(self) -> Iterator[worker.Running | worker.Result]:
        with suppress(EOFError, OSError):
            while self._pipe.poll():
                yield MESSAGE.decode(self._pipe.recv_bytes())

    def usage(self) -> tuple[float, int]:
        """Their processor seconds so far, and their bytes of memory now."""
        self._looks += 1
        if self._looks % LOOKS_BETWEEN_SEARCHES == 0:
            self._find_children()
        memory = 0
        for member in self._seconds:
            with suppress(psutil.Error):
                if member.is_running():
                    self._seconds[member] = sum(member.cpu_times()[:2])
                    memory += member.memory_info().rss
        return sum(self._seconds.values()), memory

    def is_held_up(self) -> bool:
        """Whether the system, and not its own code, keeps the worker waiting."""
        waits = (psutil.STATUS_DISK_SLEEP, psutil.STATUS_STOPPED)
        with suppress(psutil.Error):
            return psutil.Process(self._worker.pid).status() in waits
        return False

    def end(self) -> None:
        self._find_children()
        if hasattr(os, "killpg"):  # Its group also holds children whose parents have gone.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._worker.pid, signal.SIGKILL)
        for member in self._seconds:
            with suppress(psutil.Error):
                member.kill()
        self._worker.join()
        self._pipe.close()

    def _find_children(self) -> None:
        found: set[psutil.Process] = set()
        for member in list(self._seconds):
            with suppress(psutil.Error):
                found.update([] if member in found else member.children(recursive=True))
        self._seconds = dict.fromkeys(found, 0.0) | self._seconds
