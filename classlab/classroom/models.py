"""The models that a class can use. Each is found by its id, as the workspace has it now."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

import mlcore
from classlab import catalog
from classlab.classroom.submission import Submission, arrays
from classlab.draw import digit_models
from classlab.runs import record
from classlab.workspace.items import Workspace
from mlcore.refusal import Refusal

BATCH = 1000


class Reader:
    """Any model with `predict`, `predict_proba` and `classes_`. It reads each drawing once."""

    def __init__(self, model: Any) -> None:
        self.model = model
        self._said: WeakKeyDictionary[Submission, int] = WeakKeyDictionary()

    def read(self, drawings: Sequence[Submission]) -> list[int]:
        """The label that the model gives each drawing."""
        new = [one for one in drawings if one not in self._said]
        for start in range(0, len(new), BATCH):
            batch = new[start : start + BATCH]
            labels = map(int, self.model.predict(arrays(batch)[0]))
            self._said.update(zip(batch, labels, strict=True))
        return [self._said[one] for one in drawings]

    @cached_property
    def mnist_accuracy(self) -> float:
        test = catalog.mnist_parts()[1]
        return mlcore.accuracy(test.y, self.model.predict(test.X))


class Models:
    """The one source for the phones' answers, the wall, the league and Learn."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._lock = Lock()
        self._cards: dict[str, int] | None = None
        self._titles: dict[str, str] = {}
        self._readers: dict[str, Reader] = {}
        self._runs: dict[str, float] = {}

    def _refresh(self) -> None:
        """Forget whatever came from a card that any dashboard has since changed or deleted."""
        names = self.workspace.store.names
        cards = names("runs", ".json") | names("models", ".json") | names("data", ".json")
        if cards != self._cards:
            known = self._cards or {}
            self.workspace.model.cache_clear()  # It knows nothing of other dashboards' saves.
            self._titles, self._cards = digit_models.titles(self.workspace), cards
            self._runs = {run.id: run.created for run in record.saved(self.workspace)}
            self._readers = {
                id: reader
                for id, reader in self._readers.items()
                if cards.get(f"{id}.json") == known.get(f"{id}.json")
            }

    def titles(self) -> dict[str, str]:
        with self._lock:
            self._refresh()
            return self._titles

    def run_created(self) -> dict[str, float]:
        """When each run was created, which it keeps when Continue gives it a new id."""
        with self._lock:
            self._refresh()
            return self._runs

    def name(self, id: str) -> str:
        """A model's title at its shortest."""
        return catalog.PRETRAINED_TITLES.get(id) or self.titles().get(id, "A deleted model")

    def get(self, id: str) -> Reader | None:
        """The same object for as long as the model is unchanged. None if it is gone or damaged."""
        with self._lock:
            self._refresh()
            if id in self._titles and id not in self._readers:
                with suppress(Refusal):
                    self._readers[id] = Reader(digit_models.model(id, self.workspace))
            return self._readers.get(id)

    def readers(self) -> dict[str, Reader]:
        return {id: reader for id in self.titles() if (reader := self.get(id))}
