"""How the tasks in one worker share its processor: one at a time, and each person in turn."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Condition, Lock
from time import monotonic
from typing import Any

SLICE = 0.02  # Seconds that a turn lasts, if anyone is waiting.
OVERDUE = 0.2  # The next turn then begins beside a task that is in the middle of a long sum.


class Turns:
    """Whose turn it is in a worker, and who is waiting."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.holder: Turn | None = None
        self.since = 0.0
        self.waiting: list[Turn] = []
        self._served: dict[str, float] = {}  # When each person last had a turn.

    def pass_on(self) -> None:
        """To the person who has waited longest, so that more tasks bring nobody more time."""
        self.since = monotonic()
        self.holder = min(self.waiting, key=lambda t: self._served.get(t.owner, 0), default=None)
        if self.holder:
            self.waiting.remove(self.holder)
            self._served[self.holder.owner] = self.since
            self.holder.granted.notify_all()


class Turn:
    """A task's link with the pool. Its threads compute inside `with turn`, and often ask `stop`."""

    def __init__(self, turns: Turns, owner: str, say: Callable[[object], int]) -> None:
        self.owner, self.granted = owner, Condition(turns.lock)
        self.say = say  # Sends the dashboard some news, and returns its size in bytes.
        self.orders: Any = None  # The latest that the dashboard has sent.
        self.cancelled = False
        self._turns, self._threads = turns, 0

    def stop(self) -> bool:
        """Let others have their turn, and then say whether the work is no longer wanted."""
        turns = self._turns
        if turns.holder is not self or (turns.waiting and monotonic() > turns.since + SLICE):
            with turns.lock:
                if turns.holder is self:
                    turns.waiting.append(self)
                    turns.pass_on()
                self._wait()
        return self.cancelled

    def __enter__(self) -> None:
        with self._turns.lock:
            self._threads += 1
            self._wait()

    def __exit__(self, *_: object) -> None:
        with self._turns.lock:
            self._threads -= 1
            if not self._threads and self._turns.holder is self:
                self._turns.pass_on()

    @contextmanager
    def away(self) -> Iterator[None]:
        """While a thread sleeps, others may have the processor."""
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()

    def _wait(self) -> None:
        turns = self._turns
        while turns.holder is not self:
            if self not in turns.waiting:
                turns.waiting.append(self)
            if not turns.holder or monotonic() > turns.since + OVERDUE:
                turns.pass_on()
            else:
                self.granted.wait(OVERDUE / 2)
