"""Drawings whose label is probably wrong, as when a student draws a 7 whatever is asked."""

from collections.abc import Sequence
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from classlab import catalog
from classlab.classroom.room import Room
from classlab.classroom.submission import Submission, arrays
from classlab.classroom.wall import Backlog
from classlab.runtime.jobs import Job
from mlcore.arrays import Array, pieces

# A label is suspect when the referee gives another at least LIKELY, and this one under UNLIKELY.
LIKELY, UNLIKELY = 0.7, 0.02
BATCH = 200
MOMENT = 0.05  # Seconds that a page waits, which is enough for a few new drawings.


def doubted(P: Array, y: Array) -> list[int | None]:
    """From each label's probability: what a drawing looks like if its own label y is suspect."""
    suspect = (P.max(axis=1) >= LIKELY) & (P[np.arange(len(y)), y] < UNLIKELY)
    return [int(k) if doubt else None for k, doubt in zip(P.argmax(axis=1), suspect, strict=True)]


def likelier_labels(referee: Any, drawings: Sequence[Submission]) -> list[int | None]:
    """The same, by a model that knows all ten digits."""
    X, y = arrays(drawings)
    return doubted(referee.predict_proba(X), y)


class Suspects:
    """The best bundled model referees each drawing once, in the background."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.job: Job[None] | None = None
        self._likelier: WeakKeyDictionary[Submission, int | None] = WeakKeyDictionary()
        self._backlog: Backlog | None = None
        self._found: dict[str, int] = {}
        self._lock = Lock()

    def found(self) -> dict[str, int]:
        """The likelier label of each suspect so far, by its id. The teacher's word is final."""
        with self._lock:
            if not (self._backlog and self._backlog.wall is self.room.wall):
                self._backlog = Backlog(self.room.wall, lambda one: one.id not in self.room.checked)
                self._found = {}
            self._collect(self._backlog)
            if (new := list(self._backlog.waiting)) and not (self.job and self.job.running):
                self.job = Job(lambda job: self._referee(new))
                self.job.wait(MOMENT)
                self._collect(self._backlog)
            return dict(self._found)

    def _collect(self, backlog: Backlog) -> None:
        for one in backlog.take(self._likelier):
            if (label := self._likelier[one]) is not None:
                self._found[one.id] = label

    def _referee(self, drawings: list[Submission]) -> None:
        for rows in pieces(len(drawings), BATCH):
            batch = drawings[rows]
            labels = likelier_labels(catalog.pretrained("reader"), batch)
            self._likelier.update(zip(batch, labels, strict=True))
