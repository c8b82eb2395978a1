"""The drawings that count, and a way to keep up with them that never goes through them all."""

from collections import Counter
from collections.abc import Callable, Container
from itertools import takewhile
from time import time

from classlab.classroom.submission import Submission

RUSH, LATELY = 200, 4  # So many drawings in so many seconds take hundreds of phones.


class Wall:
    """What is left of the drawings after the teacher's edits. It only grows: an edit makes another.

    A page looks at it several times a second. Python runs one thread at a time, so a loop over
    thousands of drawings there would keep every phone waiting.
    """

    def __init__(self) -> None:
        self.drawings: list[Submission] = []  # Oldest first.
        self.by_id: dict[str, Submission] = {}
        self._counts: Counter[int] = Counter()

    def hang(self, one: Submission) -> None:
        self.by_id[one.id] = one
        self._counts[one.label] += 1
        self.drawings.append(one)

    @property
    def in_a_rush(self) -> bool:
        """Whether drawings arrive so fast that other work should give way to the answers."""
        return len(self.drawings) >= RUSH and 0 <= time() - self.drawings[-RUSH].time < LATELY

    @property
    def baseline(self) -> float | None:
        """The accuracy of always answering the commonest label."""
        counts = list(self._counts.values())
        return max(counts) / sum(counts) if counts else None


class Backlog:
    """The drawings of one wall that wait for a model's verdict. It judges the oldest first."""

    def __init__(self, wall: Wall, wanted: Callable[[Submission], bool]) -> None:
        self.wall, self._wanted = wall, wanted
        self.waiting: list[Submission] = []
        self._upto = 0

    def take(self, judged: Container[Submission]) -> list[Submission]:
        """Those that have been judged since the last call."""
        arrived = self.wall.drawings[self._upto :]
        self._upto += len(arrived)
        self.waiting += filter(self._wanted, arrived)
        done = list(takewhile(judged.__contains__, self.waiting))
        del self.waiting[: len(done)]
        return done
