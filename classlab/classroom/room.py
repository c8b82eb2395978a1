"""The class: its devices and their drawings, in memory and in the workspace."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from math import inf, nextafter
from random import sample
from threading import Lock, RLock
from time import time
from typing import Any

import msgspec

from classlab.classroom import files, state, submission
from classlab.classroom.prompts import Prompts, names
from classlab.classroom.refusals import Refused, saving
from classlab.classroom.submission import Strokes, Submission, file_name
from classlab.classroom.wall import Wall
from classlab.workspace.items import Workspace

CANVAS = "canvas"  # The device that stands for the dashboard's own canvas.
MOST_EACH = 200  # Drawings from one phone.
SEATS = 400  # The first devices to draw can use all of that, whatever any other does.
MOST_DRAWINGS = 30_000  # Beyond this, only seated devices can draw.
MOST_DEVICES = 30_000  # Each is a file.


@dataclass
class Device:
    """A phone that has joined, or the canvas."""

    asked: int | None = None
    drawings: list[Submission] = field(default_factory=list)  # Those on the wall.
    turn: Lock = field(default_factory=Lock)  # A resent drawing waits here for its first copy.


class Room:
    """All that was sent in, and the wall: what is left of it after the teacher's edits."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.store = workspace, workspace.store
        self._lock = RLock()  # Over what is in memory. Phones never wait in it for the disk.
        self._deciding = RLock()  # Over the state and its file.
        self._stamp: int | None = None  # Of the state's file, when it was last in step.
        self._load()
        if self.state.code:  # Another dashboard may be taking drawings, and saving no state.
            self._stamp = None

    def _load(self) -> None:
        with self._deciding, self._lock:
            stamp = state.stamp(self.store)
            self.state, self._stamp = state.load(self.store), stamp
            drawings, self.damaged = files.drawings(self.store)
            if drawings:  # They say what the class was asked, even if the state has been lost.
                self.state = msgspec.structs.replace(self.state, prompts=drawings[0].prompts)
            self._sent = {one.id: one for one in drawings}
            joins = files.joins(self.store, drawings)
            self._devices = {id: Device() for id in (CANVAS, *joins)}
            self._last_join = max(joins.values(), default=0.0)
            self._arrange()

    def refresh(self) -> None:
        """Catch up with whatever another dashboard has done to the class."""
        with self._deciding:
            if state.stamp(self.store) != self._stamp:
                self._load()

    def _arrange(self) -> None:
        """Make the wall again from what was sent and from the edits."""
        edits = self.state.edits
        self._removed = set(self.state.removed).union(*(e.devices + e.drawings for e in edits))
        self.checked = {id: label for edit in edits for id, label in edit.labels.items()}
        wall = Wall()
        self._seated: set[str] = set()
        # Of each label: how many are drawn, or being drawn.
        self._supply = Counter(self._devices[id].asked for id in [CANVAS, *self.phones()])
        for device in self._devices.values():
            device.drawings = []
        for one in self._sent.values():
            self._hang(one, wall)
        self.wall = wall  # Only now, since it is read without the lock.

    def _hang(self, one: Submission, wall: Wall) -> None:
        if one.id in self._removed or one.device in self._removed:
            return
        if (label := self.checked.get(one.id, one.label)) != one.label:
            one = replace(one, label=label)
        wall.hang(one)
        self._devices[one.device].drawings.append(one)
        self._supply[one.label] += 1
        if len(self._seated) < SEATS:
            self._seated.add(one.device)

    @property
    def prompts(self) -> Prompts:
        return self.state.prompts

    def drawings(self) -> list[Submission]:
        """Those on the wall, oldest first."""
        return list(self.wall.drawings)

    def drawings_of(self, device: str) -> list[Submission]:
        with self._lock:
            return list(self._devices[device].drawings)

    def phones(self) -> list[str]:
        """The phones that have not been removed, in the order in which they joined."""
        with self._lock:
            return [id for id in self._devices if id != CANVAS and id not in self._removed]

    @property
    def used(self) -> bool:
        """Whether any drawing is stored, even one that is removed or damaged."""
        return bool(self._sent or self.damaged)

    def has_joined(self, device: str) -> bool:
        return device in self._devices

    def has_seat(self, device: str) -> bool:
        return device in self._seated or len(self._seated) < SEATS

    def _device(self, id: str) -> Device:
        if id in self._removed:
            raise Refused(410, "removed")
        return self._devices.get(id) or self._join(id)

    def _join(self, id: str) -> Device:
        if self.state.locked:
            raise Refused(423, "locked")
        if len(self._devices) > MOST_DEVICES:
            raise Refused(409, "full_of_devices")
        with self._lock:  # A clock may stall, or be put back.
            joined = self._last_join = max(time(), nextafter(self._last_join, inf))
        with saving():
            files.save_join(self.store, id, joined)
        with self._lock:
            return self._devices.setdefault(id, Device())

    def ask(self, id: str) -> int:
        """The label that this device should draw: its own rarest, and of those the class's."""
        device = self._device(id)
        with self._lock:
            if device.asked is None:
                own = Counter(one.label for one in device.drawings)
                count = len(names(self.prompts))
                shuffled = sample(range(count), count)
                device.asked = min(shuffled, key=lambda k: (own[k], self._supply[k]))
                self._supply[device.asked] += 1
            return device.asked

    def add(self, id: str, token: str, label: int, strokes: Strokes) -> Submission:
        """Prepare and keep a device's drawing."""
        return self.keep(*submission.prepare(f"{id}-{token}", label, strokes, self.prompts))

    def keep(self, one: Submission, content: bytes) -> Submission:
        """Hang a drawing, whose file is stored by the time this returns. An id counts once."""
        device = self._device(one.device)
        with device.turn:
            if one.id in self._removed:
                raise Refused(400, "removed_drawing")
            if one.id not in self._sent:
                self._check_room_for(one.device, device)
                with saving():
                    self.store.write(file_name(one.id), content)
                with self._lock:
                    self._sent[one.id] = one
                    self._hang(one, self.wall)
                    self._supply[device.asked] -= 1
                    device.asked = None
            return self._sent[one.id]

    def _check_room_for(self, id: str, device: Device) -> None:
        if id == CANVAS:
            return
        if self.state.paused:
            raise Refused(423, "paused")
        if len(device.drawings) >= MOST_EACH:
            raise Refused(409, "enough", most=MOST_EACH)
        if len(self.wall.drawings) >= MOST_DRAWINGS and not self.has_seat(id):
            raise Refused(409, "full_of_drawings")

    def decide(self, **changes: Any) -> None:
        """Change the state, and save it."""
        with self._deciding, saving():
            new = msgspec.structs.replace(self.state, **changes)
            new.save(self.store)
            with self._lock:
                self.state, self._stamp = new, state.stamp(self.store)
                if "edits" in changes:
                    self._arrange()

    def empty(self) -> None:
        """Delete every drawing, and forget every device. No phone may be connected."""
        stored = [*self.store.names("drawings"), *self.store.names("devices")]
        with self._deciding, saving():
            with ThreadPoolExecutor(16) as pool:  # Some disks take milliseconds over each file.
                list(pool.map(self.store.delete, stored))
            lasting = {name: getattr(self.state, name) for name in state.LASTING}
            state.State(**lasting).save(self.store)
            self._load()
