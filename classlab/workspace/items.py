"""One person's runs, models and data sets."""

import os
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from threading import RLock
from time import monotonic, time
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from platformdirs import user_data_path

import mlcore
from classlab import catalog, tables
from classlab.workspace.cards import Item, new_id
from classlab.workspace.open_models import OpenModels
from classlab.workspace.shelf import Shelf
from classlab.workspace.store import Store
from mlcore.data.pipeline import features_of, holds_of, threshold_of

T = TypeVar("T")
IDLE = 120  # Seconds without a click.
# A data set never changes, so a class's copies of one are one object, prepared once for them all.
_OPEN_DATA: WeakValueDictionary[bytes, mlcore.Dataset] = WeakValueDictionary()


def home() -> Path:
    return Path(os.environ.get("CLASSLAB_HOME") or user_data_path("classlab", False)).expanduser()


class Workspace(Shelf):
    """A shelf whose items are models and data sets, with the latest of them kept open."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.model = OpenModels(self._model, shared=store.quota is not None)
        self.dataset = lru_cache(2)(self._dataset)
        self.last_used = monotonic()
        self.holder = f"workspace {id(self)}"  # Its name in the caches and the pool.
        self.reading = RLock()  # Its tabs work on uploads one at a time.
        self._unsaved: dict[Callable[[], Any], Any] = {}

    def in_memory(self, kind: Callable[[], T]) -> T:
        """This workspace's one `kind()`: state that is never saved, but outlasts a reload."""
        return self._unsaved.setdefault(kind, kind())

    def put(self, item: Item, **parts: bytes) -> None:
        super().put(item, **parts)
        if "model" in parts:
            self.model.forget(item.id)

    def put_model(self, item: Item, model: mlcore.Pipeline, **parts: bytes) -> None:
        """Save a model and keep it open, since reading a large one back would double it."""
        self.put(item, model=model_bytes(model), **parts)
        self.model.keep(item.id, model)

    def delete(self, id: str) -> None:
        super().delete(id)
        self.model.forget(id)
        self.dataset.cache_clear()

    def clear(self) -> None:
        super().clear()
        self._unsaved.clear()
        self._let_go()

    def rest_if_idle(self) -> None:
        """Let go of the open models and data sets, which can be read again when they are needed."""
        if monotonic() - self.last_used > IDLE:
            self._let_go()

    def _let_go(self) -> None:
        self.model.cache_clear()
        self.dataset.cache_clear()

    def data_titles(self) -> dict[str, str]:
        """Every data set on offer, built in or kept here."""
        return catalog.DATA | self.titles("data", catalog.DATA.values())

    def add_dataset(self, name: str, data: mlcore.Dataset, **details: Any) -> str:
        """Keep a data set, which never changes afterwards. `details` are settings to start from."""
        item = Item(id := new_id("data"), self.own_name(id, name), time(), details)
        self.put(item, data=tables.pack(data))
        return item.id

    def add_model(self, name: str, model: mlcore.Pipeline | mlcore.Model, **details: Any) -> str:
        # Draw prepares nothing, and explains the most likely digit.
        digits = holds_of(model) == "digits" and not (features_of(model) or threshold_of(model))
        id = new_id("models")
        item = Item(id, self.own_name(id, name), time(), details | {"digits": digits})
        self.put(item, model=model_bytes(model))
        return item.id

    def _model(self, id: str) -> Any:
        self.model.make_room(len(content := self.part(id, "model")))
        return mlcore.load(content)

    def _dataset(self, id: str) -> mlcore.Dataset:
        digest = sha256(content := self.part(id, "data")).digest()
        return _OPEN_DATA.get(digest) or _OPEN_DATA.setdefault(digest, tables.unpack(content))


def model_bytes(model: mlcore.Pipeline | mlcore.Model) -> bytes:
    file = BytesIO()
    mlcore.save(model, file)
    return file.getvalue()
