"""Every model's score on the class's drawings. Each drawing is scored once, in the background."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from threading import Lock
from time import monotonic, thread_time
from typing import NamedTuple
from weakref import WeakKeyDictionary

from classlab.classroom import datasets
from classlab.classroom.models import Models, Reader
from classlab.classroom.room import Room
from classlab.classroom.submission import Submission
from classlab.classroom.wall import Backlog, Wall
from classlab.draw import digit_models
from classlab.runs import record
from classlab.runtime.jobs import Job
from mlcore.refusal import Refusal

SLOW, REST = 0.2, 10  # A model that takes over SLOW seconds then rests REST times as long.
# In a rush every model rests far longer, and reads only so many drawings in a turn.
REST_IN_A_RUSH, MOST_IN_A_RUSH = 300, 300


class Standing(NamedTuple):
    """One model's row in the league."""

    right: int
    tried: int  # Drawings that the model was not trained on.
    mnist: float | None  # None until it has been measured.
    taught: bool  # Whether it was trained on any of this class's drawings.
    waiting: int = 0  # Drawings that it has yet to read.
    slow: bool = False  # Whether those will take a while.

    @property
    def accuracy(self) -> float | None:
        return self.right / self.tried if self.tried else None

    @property
    def place(self) -> tuple[bool, float, float]:
        """The best sort first. A taught model is tried on other drawings, so it is not ranked."""
        return self.taught, -(self.accuracy or 0), -(self.mnist or 0)


class Tally:
    """A model's running score on one wall, without the drawings that it has `learnt`.

    Where it has learnt from the class but nobody knows from which drawings, that is None.
    """

    def __init__(self, wall: Wall, learnt: list[str] | None) -> None:
        seen = set(learnt or ())
        self.learnt, self.right, self.tried = learnt, 0, 0
        self.backlog = Backlog(wall, lambda one: learnt is not None and one.id not in seen)

    def count(self, reader: Reader) -> None:
        read = self.backlog.take(reader.said)
        self.right += sum(one.label == reader.said[one] for one in read)
        self.tried += len(read)


@dataclass
class Progress:
    """How far the league has got with one model."""

    mnist: float | None = None
    finished: float = 0  # When its last turn at reading ended.
    seconds: float = 0  # The processor time of that turn.
    damaged: bool = False
    tally: Tally | None = None

    def may_read(self, unread: int, in_a_rush: bool) -> int:
        """How many of its unread drawings it may read now: none while it rests."""
        if in_a_rush:
            rest, most = REST_IN_A_RUSH, MOST_IN_A_RUSH
        else:
            rest, most = REST if self.seconds > SLOW else 0, unread
        return most if monotonic() >= self.finished + rest * self.seconds else 0

    def tally_of(self, wall: Wall, learnt: list[str] | None) -> Tally:
        if not (self.tally and self.tally.backlog.wall is wall and self.tally.learnt == learnt):
            self.tally = Tally(wall, learnt)
        return self.tally

    @contextmanager
    def unless_damaged(self) -> Iterator[None]:
        try:
            yield
        except Refusal:
            self.damaged = True


class Assignment(NamedTuple):
    """A model, and the drawings that it may read now."""

    reader: Reader
    progress: Progress
    drawings: list[Submission]


def taught(room: Room) -> dict[str, list[str] | None]:
    """The models that have learnt from this class, with the drawings' ids where known."""
    runs = record.saved(room.workspace)
    ours = {run.id: None for run in runs if datasets.is_ours(room, run.settings.data)}
    return {**room.state.learnt, **ours}


class League:
    """Our models and scikit-learn's, ranked on the wall. No model waits for a slower one.

    `job` reads the drawings, with one slow model a turn, and `testing` the MNIST test digits.
    """

    def __init__(self, room: Room, models: Models) -> None:
        self.room, self.models = room, models
        self.job: Job[None] | None = None
        self.testing: Job[None] | None = None
        self.peers: Job[digit_models.FittedPeer] | None = None  # Fitted once a class has begun.
        self._peers: dict[str, Reader] = {}
        self._progress: WeakKeyDictionary[Reader, Progress] = WeakKeyDictionary()
        self._lock = Lock()

    def standings(self) -> list[tuple[str, Standing]]:
        """The names and rows so far, best first. Whatever is still to be scored is started."""
        ours, wall, lessons = self.models.readers(), self.room.wall, taught(self.room)
        rows, assignments, rush = [], [], wall.in_a_rush
        with self._lock:
            for id, reader in (ours | self._fitted_peers(bool(wall.drawings))).items():
                if (progress := self._progress.setdefault(reader, Progress())).damaged:
                    continue
                tally = progress.tally_of(wall, lessons.get(id, []))
                tally.count(reader)
                unread = tally.backlog.waiting
                most = progress.may_read(len(unread), rush)
                assignments.append(Assignment(reader, progress, unread[:most]))
                slow = len(unread) > min(most, MOST_IN_A_RUSH) or progress.seconds > SLOW
                row = Standing(
                    tally.right, tally.tried, progress.mnist, id in lessons, len(unread), slow
                )
                rows.append((self.models.name(id) if id in ours else id, row))
            self._start_work(assignments)
        return sorted(rows, key=lambda row: row[1].place)

    def _fitted_peers(self, any_drawings: bool) -> dict[str, Reader]:
        if any_drawings or self.room.state.code:
            self.peers = digit_models.peers()
        for title, model, mnist in list(self.peers.results) if self.peers else ():
            if title not in self._peers:
                self._peers[title] = Reader(model)
                self._progress[self._peers[title]] = Progress(mnist)
        return self._peers

    def _start_work(self, assignments: list[Assignment]) -> None:
        behind = [one for one in assignments if one.drawings]
        if behind and _is_free(self.job):
            self.job = Job(partial(_read, sorted(behind, key=lambda one: one.progress.finished)))
        untested = [one for one in assignments if one.progress.mnist is None]
        if untested and _is_free(self.testing):
            self.testing = Job(partial(_test, untested))

    @property
    def error(self) -> str:
        return next((job.error for job in (self.job, self.testing) if job and job.error), "")


def _is_free(job: Job[None] | None) -> bool:
    """Whether more work may follow this job. After a bug none does, or it would recur for ever."""
    return not (job and (job.running or job.error))


def _read(assignments: list[Assignment], job: Job[None]) -> None:
    for reader, progress, unread in assignments:
        began = thread_time()
        with progress.unless_damaged():
            reader.read(unread)
        progress.finished, progress.seconds = monotonic(), thread_time() - began
        if progress.seconds > SLOW:
            return  # The quick ones get their next turn before another slow one does.


def _test(assignments: list[Assignment], job: Job[None]) -> None:
    for reader, progress, _ in assignments:
        with progress.unless_damaged():
            progress.mnist = reader.mnist_accuracy
