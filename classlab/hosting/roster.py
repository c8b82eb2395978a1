"""The people who have a workspace here. Each has a folder, named by their id, with a seat in it."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock
from time import time
from typing import Annotated, Literal, NamedTuple
from weakref import WeakValueDictionary

import msgspec

from classlab.hosting import names, records
from classlab.workspace.items import Workspace
from classlab.workspace.store import MEGABYTE, FolderStore
from mlcore.refusal import Refusal

DAY = 24 * 3600
HERE = 15  # Seconds since their page last called, within which someone counts as being here.
IDLE = 3600  # Seconds of absence after which an empty workspace gives way in a full lab.
MOST = {"megabytes": 2000, "days": 1000, "people": 500}


class Limits(msgspec.Struct, frozen=True):
    """Each workspace's quota, how long it is kept after its last use, and how many there may be."""

    megabytes: Annotated[int, msgspec.Meta(ge=1, le=MOST["megabytes"])] = 100
    days: Annotated[int, msgspec.Meta(ge=1, le=MOST["days"])] = 60
    people: Annotated[int, msgspec.Meta(ge=1, le=MOST["people"])] = 200
    shortened: float = 0.0  # When `days` was last lowered. Absence before then does not count.


class Seat(msgspec.Struct, frozen=True):
    """A person's file. The time at which it was last touched is when they were last here."""

    version: Literal[1]
    name: str
    started: float = 0.0  # When the last starting point that they opened was sent.


class Member(NamedTuple):
    """One line of the roster."""

    id: str
    name: str
    seen: float

    @property
    def here(self) -> bool:
        return time() - self.seen < HERE


class Roster:
    """Admits, finds and removes people. Several processes may share its folder."""

    def __init__(self, folder: Path, limits: Callable[[], Limits]) -> None:
        self.limits, self._store = limits, FolderStore(folder)
        self._open: WeakValueDictionary[str, Workspace] = WeakValueDictionary()  # While a tab is.
        self._lock = Lock()

    def seat(self, id: str) -> Seat | None:
        return records.read(self._store, f"{id}/seat.json", Seat)

    def attend(self, id: str) -> bool:
        """Note that they are here, and say whether they have a workspace that has not expired."""
        path = self._store.folder / id / "seat.json"
        try:
            if self._expired(path.stat().st_mtime):
                return False
        except FileNotFoundError:
            return False
        with suppress(OSError):
            os.utime(path)
        return True

    def members(self) -> list[Member]:
        found = []
        for id in self._store.groups():
            with suppress(OSError, Refusal):  # One damaged seat hides no other.
                seen = (self._store.folder / id / "seat.json").stat().st_mtime
                if seat := self.seat(id):
                    found.append(Member(id, seat.name, seen))
        return sorted(found, key=lambda member: member.name)

    def admit(self, id: str) -> None:
        with records.changing(self._store):
            if self.attend(id):
                return
            self._sweep()
            members = sorted(self.members(), key=lambda member: member.seen)
            if len(members) >= self.limits().people:
                idle = (one for one in members if time() - one.seen > IDLE)
                if not (empty := next((one for one in idle if not self.used(one.id)), None)):
                    raise Refusal("The lab has no room for another workspace: tell your teacher.")
                self._delete(empty.id)
            name = names.unused({member.name for member in members})
            records.write(self._store, f"{id}/seat.json", Seat(1, name))

    def note_start(self, id: str, sent: float) -> None:
        with records.changing(self._store):
            if seat := self.seat(id):
                started = msgspec.structs.replace(seat, started=sent)
                records.write(self._store, f"{id}/seat.json", started)

    def workspace(self, id: str) -> Workspace:
        """One object for all of a person's tabs, so that a reload finds what is still running."""
        with self._lock:
            if not (workspace := self._open.get(id)):
                store = FolderStore(self._store.folder / id, quota=0)
                workspace = self._open[id] = Workspace(store)
        workspace.store.quota = self.limits().megabytes * MEGABYTE
        return workspace

    def used(self, id: str) -> int:
        return sum(FolderStore(self._store.folder / id).sizes().values())

    def remove(self, *ids: str) -> None:
        with records.changing(self._store):
            for id in set(ids) & set(self._store.groups()):
                self._delete(id)

    def tidy(self) -> None:
        """Delete the workspaces whose time is up, and free the memory of those not in use."""
        with self._lock:
            opened = list(self._open.values())
        for workspace in opened:
            workspace.rest_if_idle()
        if self._store.folder.is_dir():
            with records.changing(self._store):
                self._sweep()

    def _expired(self, seen: float) -> bool:
        limits = self.limits()
        return time() - max(seen, limits.shortened) > limits.days * DAY

    def _sweep(self) -> None:
        for id in self._store.groups():
            seat = self._store.folder / id / "seat.json"
            if not seat.exists() or self._expired(seat.stat().st_mtime):
                self._delete(id)

    def _delete(self, id: str) -> None:
        """The seat goes first. Whatever a kill or a held file then leaves, a later sweep takes."""
        self._store.delete(f"{id}/seat.json")
        shutil.rmtree(self._store.folder / id, ignore_errors=True)
