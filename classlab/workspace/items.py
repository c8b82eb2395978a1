"""One person's runs, models and data sets.

Each item is a small JSON card, `group/id.json`, beside its arrays, `group/id.part.npz`. The card is
written last and deleted first, so an item is either whole or not there.
"""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from itertools import count
from pathlib import Path
from secrets import token_hex
from time import time
from typing import Any

from platformdirs import user_data_path

import mlcore
from classlab import catalog, tables
from classlab.workspace.store import Store
from mlcore.data.datasets import DIGIT_NAMES
from mlcore.data.images import PIXELS
from mlcore.data.pipeline import core_of, features_of
from mlcore.refusal import Refusal

VERSION = 1
GROUPS = ("runs", "models", "data")


def home() -> Path:
    return Path(os.environ.get("CLASSLAB_HOME") or user_data_path("classlab", False)).expanduser()


@dataclass(frozen=True)
class Item:
    """A card. Its id is "group/token"."""

    id: str
    name: str
    created: float
    details: dict[str, Any] = field(compare=False)


def new_id(group: str) -> str:
    return f"{group}/{token_hex(6)}"


class Workspace:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.damaged: set[str] = set()  # Ids whose cards cannot be read.
        self._cards: dict[str, dict[Any, Any]] = {}
        self.model = lru_cache(16)(self._model)
        self.dataset = lru_cache(2)(self._dataset)

    def items(self, group: str, parse: Callable[[Item], Any] = lambda item: item) -> list[Any]:
        """The group's items, newest first, each passed through `parse` once."""
        known, found = self._cards.get(group, {}), {}
        for name, stamp in self.store.names(group, ".json").items():
            key = (name, stamp, parse)
            found[key] = known[key] if key in known else self._open(name[:-5], parse)
        self._cards[group] = found
        cards = sorted(filter(None, found.values()), key=lambda card: -card[0])
        return [parsed for _, parsed in cards]

    def _open(self, id: str, parse: Callable[[Item], Any]) -> tuple[float, Any] | None:
        try:
            item = self.card(id)
            return item.created, parse(item)
        except FileNotFoundError:
            return None
        except (OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError):
            self.damaged.add(id)
            return None

    def card(self, id: str) -> Item:
        card = json.loads(self.store.read(f"{id}.json"))
        if card["version"] > VERSION:
            raise Refusal("It was saved by a newer Classifier Lab.")
        name = str(card["name"]).encode(errors="replace").decode()
        return Item(id, name, float(card["created"]), dict(card["details"]))

    def put(self, item: Item, **parts: bytes) -> None:
        card = {"version": VERSION, "name": item.name, "created": item.created}
        try:
            for part, content in parts.items():
                self.store.write(f"{item.id}.{part}.npz", content)
            self.store.write(
                f"{item.id}.json", json.dumps(card | {"details": item.details}).encode()
            )
        except OSError as error:
            raise Refusal(f"This could not be saved: {error.strerror or error}.") from None
        if "model" in parts:
            self.model.cache_clear()

    def part(self, id: str, part: str) -> bytes:
        name, (group, _, token) = f"{id}.{part}.npz", id.partition("/")
        # An id may come from a link, so it must be one of the names that are really there.
        if group not in GROUPS or name not in self.store.names(group, f"{token}.{part}.npz"):
            raise Refusal(f"The {part} is not in this workspace: it may have been deleted.")
        return self.store.read(name)

    def rename(self, id: str, name: str) -> None:
        with suppress(FileNotFoundError):  # Another tab may have deleted it.
            item = self.card(id)
            self.put(Item(id, name.strip() or item.name, item.created, item.details))

    def delete(self, id: str) -> None:
        self.store.delete(f"{id}.json")
        for name in self.store.names(id.partition("/")[0]):
            if name.startswith(f"{id}."):
                self.store.delete(name)
        self.damaged.discard(id)
        self.model.cache_clear()
        self.dataset.cache_clear()

    def titles(self, group: str, taken: Iterable[str] = ()) -> dict[str, str]:
        """Each item's name by id, with a number after it where the name is already in use."""
        titles, used = {}, set(taken)
        for item in reversed(self.items(group)):
            numbered = (f"{item.name} ({copy})" if copy > 1 else item.name for copy in count(1))
            titles[item.id] = next(title for title in numbered if title not in used)
            used.add(titles[item.id])
        return titles

    def data_titles(self) -> dict[str, str]:
        """Every data set on offer, built in or kept here."""
        return catalog.DATA | self.titles("data", catalog.DATA.values())

    def add_dataset(self, name: str, data: mlcore.Dataset, **details: Any) -> str:
        """Keep a data set, which never changes afterwards. `details` are settings to start from."""
        item = Item(new_id("data"), name, time(), details)
        self.put(item, data=tables.pack(data))
        return item.id

    def add_model(self, name: str, model: mlcore.Pipeline | mlcore.Classifier) -> str:
        item = Item(new_id("models"), name, time(), {"digits": reads_digits(model)})
        self.put(item, model=model_bytes(model))
        return item.id

    def _model(self, id: str) -> Any:
        return mlcore.load(BytesIO(self.part(id, "model")))

    def _dataset(self, id: str) -> mlcore.Dataset:
        return tables.unpack(self.part(id, "data"))


def model_bytes(model: mlcore.Pipeline | mlcore.Classifier) -> bytes:
    file = BytesIO()
    mlcore.save(model, file)
    return file.getvalue()


def reads_digits(model: mlcore.Pipeline | mlcore.Classifier) -> bool:
    """Whether a model takes a plain 20 × 20 image and answers with a digit."""
    plain = features_of(model) is None and core_of(model).n_features_in_ == PIXELS
    return plain and {str(name) for name in model.classes_} <= set(DIGIT_NAMES)
