"""Check each submission in a process and folder of its own, within limits on time and memory.

When a call ends its process, or has to be stopped, the check starts again in a new one. There that
call fails at once, so it costs the student one function.
"""

import re
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from classlab.exercise.conventions import SECONDS
from classlab.exercise.running import PATIENCE
from classlab.marking.entries import Submission
from classlab.marking.files import free_path, safe_name
from classlab.marking.processes import Family
from classlab.marking.unpacking import DISGUISED
from classlab.marking.worker import Order, Result, Running

LOOK = 0.03  # Seconds between looks at the workers.
GRACE = 1.2  # A worker gets this long, beside its limit, to stop a call itself and show the line.
IDLE = 0.01  # Code that gets less than this share of a core is waiting, not short of a turn.
LEAST_IDLE_SECONDS = 2
WHOLE = 20  # All of one student's work may take this many times the limit for one call.
LEAST_WHOLE_SECONDS, MOST_RESTARTS = 60, 20
WHILE_LOOP = re.compile(rb"while\b.*:")
ENDS = "It ends the program, or crashes Python."


@dataclass(frozen=True)
class Limits:
    """What one student's code may use."""

    seconds: float = SECONDS  # Of processor time, for a call that trains.
    megabytes: int = 1000


def results(
    submissions: Sequence[Submission], limits: Limits, exercise: int | None = None
) -> Iterator[tuple[Submission, Result]]:
    """Each result as it comes. One more runs than there are cores, if there is memory for it."""
    room = psutil.virtual_memory().available // (limits.megabytes * 10**6)
    most = max(1, min((psutil.cpu_count() or 1) + 1, room))
    waiting = deque(sorted(submissions, key=_may_never_end, reverse=True))
    running: dict[Submission, Generator[Result | None, None, None]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < most:
                submission = waiting.popleft()
                running[submission] = _check(submission, limits, exercise)
            ended = {s: result for s, steps in running.items() if (result := next(steps))}
            for submission, result in ended.items():
                running.pop(submission).close()
                yield submission, result
            time.sleep(0 if ended else LOOK)
    finally:
        for steps in running.values():
            steps.close()


def _may_never_end(submission: Submission) -> bool:
    """Such work starts first, so that the rest of the class is marked while it runs."""
    return any(WHILE_LOOP.search(file.content) for file in submission.code)


def _check(
    submission: Submission, limits: Limits, exercise: int | None
) -> Generator[Result | None, None, None]:
    """None after each look at its worker, and then the result."""
    fatal: dict[str, str] = {}
    left = max(LEAST_WHOLE_SECONDS, WHOLE * limits.seconds)
    while len(fatal) < MOST_RESTARTS:
        with TemporaryDirectory(prefix="classlab-", ignore_cleanup_errors=True) as scratch:
            _copy(submission, Path(scratch))
            order = Order(scratch, exercise, limits.seconds / SECONDS, fatal)
            with closing(_Watch(Family(order), limits, left)) as watch:
                while not (outcome := watch.look()):
                    yield None
        if isinstance(outcome, Result):
            outcome.failure = outcome.failure.replace(scratch, "The folder")
            yield outcome
        fatal[watch.current.call], left = str(outcome), left - watch.seconds
    yield Result(failure=f"Its code had to be stopped {MOST_RESTARTS} times.")


def _copy(submission: Submission, scratch: Path) -> None:
    for file in submission.code:
        *folders, name = (safe_name(part) for part in file.path)
        name = DISGUISED.sub(r"\1", name)
        name += file.suffix * (not name.lower().endswith(file.suffix))
        path = free_path(scratch.joinpath(*folders, name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.content)


class _Watch:
    """Times are the processor's, so that a busy computer costs nobody a mark."""

    def __init__(self, family: Family, limits: Limits, allowed: float) -> None:
        self.family, self.limits, self.allowed = family, limits, allowed
        self.current, self.seconds = Running(), 0.0
        self._began: float | None = None  # The processor seconds at the call's first look.
        self._looks = 0  # During this call. Unlike the clock, they stop while a laptop sleeps.

    def look(self) -> Result | str | None:
        """The result, or what the current call did that ends this process, or None as yet."""
        ended = self.family.has_ended
        for message in self.family.messages():
            if isinstance(message, Result):
                return message
            self.current, self._began, self._looks = message, None, 0
        fault = ENDS if ended else self._excess()
        if self.seconds > self.allowed:
            return Result(failure="It takes too long to check.")
        return Result(failure=fault) if fault and not self.current.call else fault

    def _excess(self) -> str | None:
        self.seconds, memory = self.family.usage()
        self._began = self.seconds if self._began is None else self._began
        self._looks += 1
        if memory > self.limits.megabytes * 10**6:
            return f"It uses more than {self.limits.megabytes:,} MB of memory."
        limit = self.current.seconds or self.allowed
        used, waited = self.seconds - self._began, self._looks * LOOK
        if used > GRACE * limit or waited > PATIENCE * max(limit, LEAST_IDLE_SECONDS):
            return f"It was still running after {limit:.3g} seconds."
        idle = waited > max(limit, LEAST_IDLE_SECONDS) and used < IDLE * waited
        if idle and not self.family.is_held_up():
            return f"It was still waiting for something after {waited:.0f} seconds."
        return None

    def close(self) -> None:
        self.family.end()
