"""Every model's score on the class's drawings. Each drawing is scored once, in the background."""

from functools import partial
from threading import Lock
from typing import NamedTuple

from classlab.classroom import datasets
from classlab.classroom.models import Models, Reader
from classlab.classroom.room import Room
from classlab.classroom.submission import Submission
from classlab.draw import digit_models
from classlab.runs import record
from classlab.runtime.jobs import Job


class Standing(NamedTuple):
    """One model's row in the league."""

    right: int
    tried: int  # Drawings that the model was not trained on.
    mnist: float
    taught: bool  # Whether it was trained on any of this class's drawings.

    @property
    def accuracy(self) -> float | None:
        return self.right / self.tried if self.tried else None


def taught(room: Room) -> dict[str, list[str] | None]:
    """The models that have learnt from this class, with the drawings' ids where known."""
    runs = record.saved(room.workspace)
    ours = {run.id: None for run in runs if datasets.is_ours(room, run.settings.data)}
    return {**room.state.learnt, **ours}


class League:
    """Our models and scikit-learn's, ranked on the wall."""

    def __init__(self, room: Room, models: Models) -> None:
        self.room, self.models = room, models
        self.job: Job[None] | None = None
        self._peers: dict[str, Reader] = {}
        self._standings: dict[Reader, Standing] = {}
        self._scored: object = None
        self._lock = Lock()

    def standings(self) -> list[tuple[str, Standing]]:
        """The names and rows so far, best first. If anything has changed, scoring starts."""
        ours = self.models.readers()
        with self._lock:
            for title, model, mnist_accuracy in list(digit_models.peers().results):
                self._peers.setdefault(title, Reader(model)).mnist_accuracy = mnist_accuracy
            entrants = ours | self._peers
            now = (self.room.drawings(), entrants, taught(self.room))
            if now != self._scored and not (self.job and self.job.running):
                self._scored, self.job = now, Job(partial(self._score, *now))
        rows = [
            (self.models.name(id) if id in ours else id, row)
            for id, reader in entrants.items()
            if (row := self._standings.get(reader))
        ]
        return sorted(rows, key=lambda row: (-(row[1].accuracy or 0), -row[1].mnist))

    def _score(
        self,
        drawings: list[Submission],
        entrants: dict[str, Reader],
        lessons: dict[str, list[str] | None],
        job: Job[None],
    ) -> None:
        table = {}
        for id, reader in entrants.items():
            unseen = drawings
            if id in lessons:
                seen = set(lessons[id] or ())
                unseen = [one for one in drawings if seen and one.id not in seen]
            said = zip(unseen, reader.read(unseen), strict=True)
            right = sum(one.label == label for one, label in said)
            table[reader] = Standing(right, len(unseen), reader.mnist_accuracy, id in lessons)
            self._standings.setdefault(reader, table[reader])  # A newcomer need not wait.
        self._standings = table
