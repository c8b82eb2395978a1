"""The models that a class can use. Each is found by its id, as the workspace has it now."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from threading import Lock
from typing import Any, NamedTuple, Protocol
from weakref import WeakKeyDictionary, ref

import mlcore
from classlab import catalog
from classlab.classroom.refusals import Refused
from classlab.classroom.state import FIRST_READER
from classlab.classroom.submission import Submission, arrays
from classlab.draw import digit_models
from classlab.runs import record
from classlab.workspace.items import Workspace
from mlcore.arrays import pieces
from mlcore.refusal import Refusal

BATCH = 1000


@cache
def _mnist_test() -> mlcore.Dataset:
    return mlcore.load_mnist("test")


class Guess(NamedTuple):
    """A model's answer for one drawing."""

    label: int
    probability: float


class Guesser(Protocol):
    """What answers the phones and marks the wall. None means that it cannot guess yet."""

    def guess(self, drawings: Sequence[Submission]) -> Sequence[Guess | None]: ...

    def read(self, drawings: Sequence[Submission]) -> Sequence[int | None]: ...


class Reader:
    """Any model with `predict`, `predict_proba` and `classes_`. It reads each drawing once."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self.said: WeakKeyDictionary[Submission, int] = WeakKeyDictionary()

    @property
    def model(self) -> Any:
        return self._model

    def read(self, drawings: Sequence[Submission]) -> list[int]:
        """The label that the model gives each drawing."""
        new = [one for one in drawings if one not in self.said]
        for rows in pieces(len(new), BATCH):
            batch = new[rows]
            labels = map(int, self.model.predict(arrays(batch)[0]))
            self.said.update(zip(batch, labels, strict=True))
        return [self.said[one] for one in drawings]

    def guess(self, drawings: Sequence[Submission]) -> list[Guess]:
        """The same labels, with their probabilities."""
        model = self.model
        P = model.predict_proba(arrays(drawings)[0])
        return [
            Guess(self.said.setdefault(one, int(model.classes_[p.argmax()])), float(p.max()))
            for one, p in zip(drawings, P, strict=True)
        ]

    @cached_property
    def mnist_accuracy(self) -> float:
        test = _mnist_test()
        return mlcore.accuracy(test.y, self.model.predict(test.X))

    @cached_property
    def can_learn(self) -> bool:
        """Whether it learns by gradient, and knows every digit."""
        model = self.model
        return isinstance(model, mlcore.Classifier) and list(model.classes_) == list(range(10))


class SavedReader(Reader):
    """A model that is opened when it is needed. Its answers are kept, but not its arrays."""

    def __init__(self, open: Callable[[], Any]) -> None:
        super().__init__(lambda: None)  # A weak reference that has nothing yet.
        self._open = open

    @property
    def model(self) -> Any:
        if (model := self._model()) is None:
            self._model = ref(model := self._open())
        return model


@cache
def _pretrained(name: str) -> Reader:
    """One for every class, so that each visitor does not have it tested on MNIST again."""
    return SavedReader(partial(catalog.pretrained, name))


def _if_whole(reader: Reader | None) -> Reader | None:
    with suppress(Refusal):
        if reader and reader.model is not None:
            return reader
    return None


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
            unchanged = {
                id: reader
                for id, reader in self._readers.items()
                if cards.get(f"{id}.json") == known.get(f"{id}.json")
            }
            self._readers = {id: unchanged.get(id) or self._reader(id) for id in self._titles}

    def _reader(self, id: str) -> Reader:
        if id in catalog.PRETRAINED_TITLES:
            return _pretrained(id)
        return SavedReader(partial(digit_models.model, id, self.workspace))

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
        return _if_whole(self.readers().get(id))

    def answering(self, id: str, run_created: float) -> tuple[str, Reader]:
        """This model, or else the run that it was continued as, or else the first one."""
        readers = self.readers()
        continued = (run for run, created in self._runs.items() if created == run_created)
        for candidate in (id, *continued, FIRST_READER):
            if reader := _if_whole(readers.get(candidate)):
                return candidate, reader
        raise Refused(400, "no_model")

    def readers(self) -> dict[str, Reader]:
        """Every model, unopened. One that is damaged raises a Refusal when it is used."""
        with self._lock:
            self._refresh()
            return dict(self._readers)
