"""Every model's score on the class's drawings. Each drawing is scored once, in the background."""

from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from threading import Lock
from typing import Any, NamedTuple

from classlab import catalog
from classlab.classroom import keeping
from classlab.classroom.drawing import Drawing, arrays
from classlab.classroom.room import Room
from classlab.draw import digit_models
from classlab.runs import record
from classlab.runtime.jobs import Job
from mlcore.refusal import Refusal

BATCH = 1000


class Standing(NamedTuple):
    title: str
    right: int
    tried: int  # Drawings that the model was not trained on.
    mnist: float
    taught: bool  # Whether it was trained on any of this class's drawings.

    @property
    def accuracy(self) -> float | None:
        return self.right / self.tried if self.tried else None


class Entrant:
    def __init__(self, model: Any, mnist: float | None = None) -> None:
        if mnist is None:
            test = catalog.mnist_parts()[1]
            mnist = float(model.score(test.X, test.y))
        self.model, self.mnist = model, mnist
        self._scored: set[Drawing] = set()
        self._right: set[Drawing] = set()

    def right(self, drawings: set[Drawing]) -> int:
        new = list(drawings - self._scored)
        for start in range(0, len(new), BATCH):
            batch = new[start : start + BATCH]
            X, y = arrays(batch)
            hits = self.model.predict(X) == y
            self._right.update(one for one, hit in zip(batch, hits, strict=True) if hit)
        self._scored = drawings
        self._right &= drawings
        return len(self._right)


def taught(room: Room) -> dict[str, list[str] | None]:
    """The models that have learnt from this class, with the drawings' ids where known."""
    runs = [run for run in record.saved(room.workspace) if keeping.is_ours(room, run.settings.data)]
    return {**room.state.learnt, **{run.id: None for run in runs}}


class League:
    def __init__(self, room: Room) -> None:
        self.room = room
        self.job: Job[None] | None = None
        self._entrants: dict[Hashable, Entrant] = {}
        self._standings: dict[str, Standing] = {}
        self._judged: object = None
        self._lock = Lock()

    def standings(self) -> list[Standing]:
        """The table so far, best first. If anything has changed, scoring starts."""
        workspace = self.room.workspace
        epochs = {run.id: run.history[-1].epoch for run in record.saved(workspace)}
        # A run that has trained on is another model, under the same id.
        ours = {(id, epochs.get(id)): title for id, title in digit_models.titles(workspace).items()}
        now = (self.room.drawings(), ours, list(digit_models.peers().results), taught(self.room))
        with self._lock:
            if now != self._judged and not (self.job and self.job.running):
                self._judged, self.job = now, Job(partial(self._score, *now))
        rows = self._standings.values()
        return sorted(rows, key=lambda row: (-(row.accuracy or 0), -row.mnist))

    def _score(
        self,
        drawings: list[Drawing],
        ours: dict[tuple[str, float | None], str],
        peers: list[digit_models.Judge],
        lessons: dict[str, list[str] | None],
        job: Job[None],
    ) -> None:
        everything, known, entrants, table = set(drawings), self._entrants, {}, {}

        def enter(key: Hashable, id: str, title: str, entrant: Entrant) -> None:
            unseen = everything
            if id in lessons:
                seen = set(lessons[id] or ())
                unseen = {one for one in drawings if seen and one.id not in seen}
            entrants[key] = entrant
            table[id] = Standing(
                title, entrant.right(unseen), len(unseen), entrant.mnist, id in lessons
            )
            if id not in self._standings:  # A newcomer need not wait for those after it.
                self._standings = self._standings | {id: table[id]}

        for key, title in ours.items():
            with suppress(Refusal):  # It has just been deleted, or its file is damaged.
                id, workspace = key[0], self.room.workspace
                enter(key, id, title, known.get(key) or Entrant(digit_models.model(id, workspace)))
        for title, model, mnist in peers:
            enter(title, title, title, known.get(title) or Entrant(model, mnist))
        self._entrants, self._standings = entrants, table
