"""Items in a store, each whole or absent, however many dashboards share it and whenever one dies.

An item is a card, `group/id.json`, beside its arrays, `group/id.part.npz`. The card is written last
and deleted first. Every change holds the store's lock, and a mark stands beside the item meanwhile.
So whoever holds the lock knows that a draft or a mark was left by a kill, and can sweep it away.
Other arrays without a card stay, since a backup or a synchronised folder may yet deliver it.
"""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from classlab.workspace import cards
from classlab.workspace.cards import Item
from classlab.workspace.store import Store
from mlcore.refusal import Refusal

GROUPS = ("runs", "models", "data", "projects")
CACHE = ".cache"  # Ends the name of an item's file that can be made again, and so never travels.
LAST_RUN_NUMBER = "runs/last-number"
PATIENCE = 60  # Seconds to wait for another save, which a large data set on a slow disk may need.
_DRAFT = re.compile(r"\w+/\.[0-9a-f]{16}\.part")  # As `mlcore.io.archive.write_bytes` names them.
_MARK = ".changing"
DAMAGE = (ValueError, KeyError, TypeError, OverflowError, RecursionError)


class Shelf:
    """Lists, saves, renames and deletes items, without knowing what their arrays mean."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.damaged: set[str] = set()  # Ids whose cards make no sense.
        self.held: set[str] = set()  # Ids whose cards the system would not open just now.
        self._cards: dict[str, dict[Any, Any]] = {}
        self._last_run_number = 0
        with suppress(OSError):  # It is read-only, or another dashboard is saving and will sweep.
            if self._leftovers():
                with store.locked(0):
                    self._sweep()

    def items(self, group: str, parse: Callable[[Item], Any] = lambda item: item) -> list[Any]:
        """The group's items, newest first, each passed through `parse` once."""
        known, found = self._cards.get(group, {}), {}
        for name, stamp in self.store.names(group, ".json").items():
            key = (name, stamp, parse)
            id = name.removesuffix(".json")
            try:
                found[key] = known[key] if key in known else self._open(id, parse)
                self.held.discard(id)
            except OSError:  # That says nothing of the card, so the next look tries again.
                self.held.add(id)
        self._cards[group] = found
        newest_first = sorted(filter(None, found.values()), key=lambda card: -card[0])
        return [parsed for _, parsed in newest_first]

    def titles(self, group: str, taken: Iterable[str] = ()) -> dict[str, str]:
        """Each item's name by id, with a number after it where the name is already in use."""
        titles, used = {}, set(taken)
        for item in reversed(self.items(group)):
            titles[item.id] = cards.unused(item.name, used)
            used.add(titles[item.id])
        return titles

    def own_name(self, id: str, name: str, arriving: Iterable[str] = ()) -> str:
        """A name that no other data set or model has, so that deleting one renames no other."""
        if (group := id.partition("/")[0]) not in ("data", "models"):
            return name
        others = (title for other, title in self.titles(group).items() if other != id)
        return cards.unused(name, {*others, *arriving})

    def _open(self, id: str, parse: Callable[[Item], Any]) -> tuple[float, Any] | None:
        try:
            item = self.card(id)
            parsed = parse(item)
        except FileNotFoundError:
            return None
        except DAMAGE as error:
            logging.getLogger("classlab").warning("%r is left out: %r", f"{id}.json", error)
            self.damaged.add(id)
            return None
        self.damaged.discard(id)
        return item.created, parsed

    def card(self, id: str) -> Item:
        return cards.decode(id, self.store.read(f"{id}.json"))

    def part(self, id: str, part: str) -> bytes:
        name, (group, _, token) = f"{id}.{part}.npz", id.partition("/")
        try:
            # An id may come from a link, so it must be one of the names that are really there.
            if group in GROUPS and name in self.store.names(group, f"{token}.{part}.npz"):
                return self.store.read(name)
        except OSError as error:
            raise Refusal(f"The {part} could not be read: {error.strerror or error}.") from None
        raise Refusal(f"The {part} is not in this workspace: it is someone else's, or was deleted.")

    def put(self, item: Item, **parts: bytes) -> None:
        with self.changing("saved"):
            files = {f"{item.id}.{part}.npz": content for part, content in parts.items()}
            card = {f"{item.id}.json": cards.encode(item)}
            self.store.write_all({item.id + _MARK: b""} | files | card)

    def write_all(self, files: Mapping[str, bytes]) -> None:
        """While `changing`: write these new files in their order, or else leave none of them."""
        ids = {name.partition(".")[0] for name in files if name.partition("/")[0] in GROUPS}
        try:
            self.store.write_all({id + _MARK: b"" for id in ids} | dict(files))
        except OSError:
            for name in reversed(list(files)):
                self.store.delete(name)
            raise

    def rename(self, id: str, name: str) -> None:
        # Another tab may have deleted it.
        with self.changing("renamed"), suppress(FileNotFoundError):
            item = self.card(id)
            renamed = replace(item, name=self.own_name(id, name.strip() or item.name))
            self.store.write(f"{id}.json", cards.encode(renamed))

    def delete(self, id: str) -> None:
        with self.changing("deleted"):
            with suppress(OSError):  # A full disk is the very time to delete.
                self.store.write(id + _MARK, b"")
            self.store.delete(f"{id}.json")
            for name in self.store.names(id.partition("/")[0]):
                if name.startswith(f"{id}.") and not name.endswith(_MARK):
                    with suppress(OSError):  # The item has gone, and a sweep takes what is held.
                        self.store.delete(name)
        self.damaged.discard(id)
        self.held.discard(id)

    def clear(self) -> None:
        """Delete everything, cards first."""
        with self.changing("deleted"):
            for name in sorted(self.store.sizes(), key=lambda name: not name.endswith(".json")):
                self.store.delete(name)
        self.damaged, self.held, self._last_run_number = set(), set(), 0

    def last_run_number(self) -> int:
        try:
            return int(self.store.read(LAST_RUN_NUMBER))
        except (FileNotFoundError, ValueError):  # The saved runs then decide alone.
            return 0

    def claim_run_number(self, above: int) -> int:
        """A number above this one, which no dashboard on this store has been given before."""
        number = max(above, self._last_run_number) + 1
        # Where nothing can be saved, a run still trains, and its number can clash with no other.
        with suppress(OSError), self.store.locked(PATIENCE):
            number = max(number, self.last_run_number() + 1)
            self.store.write(LAST_RUN_NUMBER, str(number).encode())
        self._last_run_number = number
        return number

    @contextmanager
    def changing(self, done: str) -> Iterator[None]:
        """Hold the lock, leave no leftovers, and say in a sentence what the system refuses."""
        try:
            with self.store.locked(PATIENCE):
                try:
                    yield
                finally:
                    self._sweep()
        except OSError as error:
            raise Refusal(f"This could not be {done}: {error.strerror or error}.") from None

    def _leftovers(self) -> list[str]:
        """Drafts, the files of marked items that have no card, and then the marks."""
        names = {name for group in GROUPS for name in self.store.names(group)}
        marks = {name for name in names if name.endswith(_MARK)}
        ids = (mark.removesuffix(_MARK) for mark in marks)
        cut_short = tuple(f"{id}." for id in ids if f"{id}.json" not in names)
        orphans = [name for name in names - marks if name.startswith(cut_short)]
        return [*filter(_DRAFT.fullmatch, names), *orphans, *marks]

    def _sweep(self) -> None:
        with suppress(OSError):  # What cannot go now goes with a later change.
            for name in self._leftovers():
                self.store.delete(name)
