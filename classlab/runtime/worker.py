"""A worker process. It runs the tasks that come down its pipe, each in a thread, in turns."""

import logging
import os
import shutil
import signal
import struct
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import IntEnum
from functools import partial
from pathlib import Path
from threading import Lock, Thread
from time import sleep, thread_time
from typing import IO, Any

import psutil

from classlab.runtime import headroom, imports, memory, priority
from classlab.runtime.post import Post
from classlab.runtime.turns import Turn, Turns

OUT_OF_MEMORY = 75  # The exit code of a worker that took more than its share.
LONG = 2  # Seconds of work, beside which handing its memory back at once costs little.
_HEADER = struct.Struct("<QBQ")  # The task's number, the kind of message, and its length.


class Kind(IntEnum):
    """What a message is. The first three go to a worker, and the others come back."""

    START, ORDERS, CANCEL, NEWS, RESULT, ERROR = range(6)


class Pipe:
    """Messages about numbered tasks, in both directions."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing, self._lock = incoming, outgoing, Lock()

    def send(self, number: int, kind: Kind, parcel: bytes) -> None:
        with self._lock:
            self._outgoing.write(_HEADER.pack(number, kind, len(parcel)))
            self._outgoing.write(parcel)
            self._outgoing.flush()

    def __iter__(self) -> Iterator[tuple[int, Kind, bytes]]:
        """The messages that come, until the other end has gone."""
        with self._incoming as incoming:
            while len(header := incoming.read(_HEADER.size)) == _HEADER.size:
                number, kind, size = _HEADER.unpack(header)
                if len(parcel := incoming.read(size)) == size:
                    yield number, Kind(kind), parcel

    def close(self) -> None:
        self._outgoing.close()


def serve(pipe: Pipe, folder: Path) -> None:
    """Do what the dashboard asks, for as long as it is there."""
    post, turns = Post(folder, lends=False), Turns()
    tasks: dict[int, Turn] = {}

    def say(number: int, news: object) -> int:
        pipe.send(number, Kind.NEWS, parcel := post.pack(news))
        return len(parcel)

    def result_of(turn: Turn, function: Callable[..., object], arguments: Any) -> object:
        with turn:
            return function(turn, *arguments)

    def run(number: int, turn: Turn, call: bytes, gives_way: bool) -> None:
        began = thread_time()
        try:
            if gives_way:
                priority.give_way()
            pipe.send(number, Kind.RESULT, post.hand_over(result_of(turn, *post.unpack(call))))
        except BaseException as error:
            with suppress(OSError, ValueError):  # The pipe has closed.
                pipe.send(number, Kind.ERROR, post.pack(_portable(error, post)))
        del tasks[number]
        (memory.tidy_now if thread_time() - began > LONG else memory.tidy_soon)()

    for number, kind, parcel in pipe:
        if kind == Kind.START:
            owner, orders, call, gives_way = post.unpack(parcel)
            tasks[number] = new = Turn(turns, owner, partial(say, number))
            new.orders = orders
            Thread(target=run, args=(number, new, call, gives_way), daemon=True).start()
        elif (turn := tasks.get(number)) and kind == Kind.ORDERS:
            turn.orders = post.unpack(parcel)
        elif turn:
            turn.cancelled = True


def _portable(error: BaseException, post: Post) -> Exception:
    """The error in a form that survives the pipe, with its traceback as a note."""
    try:
        copy = post.unpack(post.pack(error))
    except Exception:
        copy = None
    portable = copy if isinstance(copy, Exception) else RuntimeError(repr(error))
    portable.add_note("In the worker:\n" + "".join(traceback.format_exception(error)))
    return portable


def _watch_memory() -> None:
    process = psutil.Process()
    while True:
        used, computer = process.memory_info().rss, psutil.virtual_memory()
        if headroom.takes_too_much(used, computer.available, computer.total):
            os._exit(OUT_OF_MEMORY)
        sleep(0.2)


def _log_only_deprecations() -> None:
    """Each once. Other warnings are about somebody's rows, whom the console would never reach."""
    seen = set()

    def log(message: object, category: type[Warning], file: str, line: int, *_: Any) -> None:
        if (category, file, line) not in seen:
            seen.add((category, file, line))
            logging.getLogger("classlab").warning("%s in %s: %s", category.__name__, file, message)

    warnings.showwarning = log  # type: ignore[assignment]
    if not sys.warnoptions:  # PYTHONWARNINGS may ask for something else.
        warnings.simplefilter("ignore")
        for category in (DeprecationWarning, FutureWarning):
            warnings.simplefilter("default", category)


def main(folder: Path) -> None:
    pipe = Pipe(sys.stdin.buffer, os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # Whatever a library prints must stay out of the pipe.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the dashboard.
    priority.lower_process()
    memory.share_one_heap()
    imports.take_turns()
    imports.without_pandas()
    _log_only_deprecations()
    Thread(target=_watch_memory, daemon=True).start()
    serve(pipe, folder)
    shutil.rmtree(folder, ignore_errors=True)  # The dashboard has gone, and may have been killed.
    os._exit(0)
