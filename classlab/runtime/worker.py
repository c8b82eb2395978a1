"""A second process for fitting. scikit-learn cannot be interrupted, but a process can be ended."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from importlib import import_module
from threading import Thread
from typing import Any, TypeVar

import psutil
from loky import ProcessPoolExecutor
from loky.process_executor import TerminatedWorkerError

from mlcore.refusal import Refusal

T = TypeVar("T")
IDLE_SECONDS = 180
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONWARNINGS": "ignore"}
_spare: deque[ProcessPoolExecutor] = deque()


class Cancelled(Refusal):
    """The caller no longer wants the result."""


def _follow(parent: int) -> None:
    with suppress(psutil.NoSuchProcess):
        psutil.Process(parent).wait()
    os._exit(0)


def _set_up(parent: int) -> None:
    """End with the dashboard, even if that is killed."""
    Thread(target=_follow, args=(parent,), daemon=True).start()


def _load() -> None:
    for name in ("ensemble", "linear_model", "multiclass", "naive_bayes", "neural_network"):
        import_module(f"sklearn.{name}")
    import_module("classlab.compare.scoring")


def _new() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(
        1, timeout=IDLE_SECONDS, initializer=_set_up, initargs=(os.getpid(),), env=_ENVIRONMENT
    )


def warm_up() -> None:
    """Have a process ready, with its imports done."""
    if not _spare:
        _spare.append(executor := _new())
        executor.submit(_load)


def _submit(executor: ProcessPoolExecutor, *work: Any) -> Future[Any]:
    try:
        return executor.submit(*work)
    except BrokenExecutor:
        raise
    except RuntimeError:  # Python is exiting, as after Ctrl+C, and starts no more work.
        raise Cancelled("The dashboard is stopping.") from None


def call(cancelled: Callable[[], bool], function: Callable[..., T], *arguments: Any) -> T:
    """The function's result, computed in another process that is killed on a cancel.

    What the function raises is raised here, with the other process's traceback as its cause.
    """
    try:
        executor = _spare.pop()
    except IndexError:
        executor = _new()
    sound = False
    try:
        future = _submit(executor, function, *arguments)
        while not wait([future], 0.02).done:
            if cancelled():
                raise Cancelled("Cancelled.")
        sound = not isinstance(future.exception(), BrokenExecutor)
        return future.result()
    except TerminatedWorkerError:
        raise Refusal("Its process was ended from outside, perhaps for lack of memory.") from None
    finally:
        if sound and not _spare:
            _spare.append(executor)
        else:
            executor.shutdown(wait=False, kill_workers=True)
