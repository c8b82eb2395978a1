"""The class: its devices and their drawings, in memory and in the workspace."""

from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from random import sample
from threading import Lock, RLock
from typing import Any

from classlab import catalog
from classlab.classroom import drawing, state
from classlab.classroom.drawing import Drawing
from classlab.draw import digit_models
from classlab.workspace.items import Workspace
from mlcore import handwriting
from mlcore.refusal import Refusal

CANVAS = "canvas"  # The device that stands for the dashboard's own canvas.
MOST_EACH = 200  # Drawings from one phone.
SEATS = 400  # The first devices to draw can use all of that, whatever any other does.
MOST_DRAWINGS = 30_000  # Beyond this, only seated devices can draw.
REMOVED = "The teacher has removed this device from the class."


class Refused(ValueError):
    """A sentence for the phone, and the HTTP status that tells it what to do next."""

    def __init__(self, status: int, sentence: str) -> None:
        super().__init__(sentence)
        self.status = status


@dataclass
class Device:
    asked: int | None = None
    drawings: dict[str, Drawing] = field(default_factory=dict)
    turn: Lock = field(default_factory=Lock)  # A resent drawing waits here for its first copy.


class Room:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.store = workspace, workspace.store
        self.state = state.load(self.store)
        self.reader = catalog.pretrained(state.State.reader)
        self._lock = RLock()  # Over what is in memory. Only `empty` holds it while writing.
        self._deciding = RLock()  # Over the state and its file.
        self._load()
        try:
            self.reader = digit_models.model(self.state.reader, workspace)
        except ValueError:
            self.state = replace(self.state, reader=state.State.reader)

    def _load(self) -> None:
        self.devices: dict[str, Device] = {}
        self.damaged: list[str] = []
        self._drawings: dict[str, Drawing] = {}
        self._seated: set[str] = set()
        self._supply: Counter[int | None] = Counter()  # Of each digit: drawn, or being drawn.
        self._removed = set(self.state.removed)
        found = []
        for name in self.store.names("drawings"):
            id = name.removeprefix("drawings/").removesuffix(".json")
            if self._removed & {id, id.partition("-")[0]} or name.endswith(".part"):
                self.store.delete(name)  # A removal or a write that a kill cut short.
            elif name == file_name(id):
                try:
                    found.append(drawing.unpack(id, self.store.read(name)))
                except (OSError, ValueError, KeyError, TypeError, OverflowError):
                    self.damaged.append(name)
        for one in sorted(found, key=lambda one: one.time):
            self._enter(one)

    def _enter(self, one: Drawing) -> None:
        self._drawings[one.id] = one
        self.devices.setdefault(one.device, Device()).drawings[one.id] = one
        self._supply[one.digit] += 1
        if len(self._seated) < SEATS:
            self._seated.add(one.device)

    def drawings(self) -> list[Drawing]:
        """All of them, oldest first."""
        with self._lock:
            return list(self._drawings.values())

    def has_seat(self, device: str) -> bool:
        return device in self._seated or len(self._seated) < SEATS

    def _device(self, id: str) -> Device:
        if id in self._removed:
            raise Refused(410, REMOVED)
        if id not in self.devices and self.state.locked and id != CANVAS:
            raise Refused(423, "The teacher has locked the class, so no more phones can join.")
        return self.devices.setdefault(id, Device())

    def ask(self, id: str) -> int:
        """The digit that this device should draw: its own rarest, and of those the class's."""
        with self._lock:
            device = self._device(id)
            if device.asked is None:
                own = Counter(one.digit for one in device.drawings.values())
                device.asked = min(sample(range(10), 10), key=lambda k: (own[k], self._supply[k]))
                self._supply[device.asked] += 1
            return device.asked

    def add(self, id: str, token: str, digit: Any, strokes: Any) -> Drawing:
        """Keep a device's drawing, stored by the time this returns. A token counts once."""
        with self._lock:
            device, name = self._device(id), f"{id}-{token}"
        with device.turn:
            if known := device.drawings.get(name):
                return known
            self._check(id, device, name)
            one, content = drawing.prepare(name, digit, strokes)
            with saving():
                self.store.write(file_name(name), content)
            with self._lock:
                if self.devices.get(id) is device:
                    self._enter(one)
                    self._supply[device.asked] -= 1
                    device.asked = None
                    return one
            self.store.delete(file_name(name))
            raise Refused(410, REMOVED)

    def _check(self, id: str, device: Device, name: str) -> None:
        if name in self._removed:
            raise Refusal("The teacher has removed that drawing.")
        if id == CANVAS:
            return
        if self.state.paused:
            raise Refused(423, "The teacher has paused the class.")
        if len(device.drawings) >= MOST_EACH:
            raise Refused(409, f"Thank you: {MOST_EACH} drawings are the most from one phone.")
        if len(self._drawings) >= MOST_DRAWINGS and not self.has_seat(id):
            raise Refused(409, "This class has all the drawings that it can hold.")

    def read(self, one: Drawing) -> handwriting.Reading:
        return handwriting.read(self.reader, one.row)

    def decide(self, **changes: Any) -> None:
        """Change the state. A new `reader` is the id of a digit model."""
        with self._deciding, saving():
            new, reader = replace(self.state, **changes), self.reader
            if "reader" in changes:
                reader = digit_models.model(new.reader, self.workspace)
            new.save(self.store)
            self.state, self.reader = new, reader

    def remove(self, ids: Iterable[str]) -> None:
        """Remove drawings, or devices with all of theirs. None of them can be sent again."""
        ids = set(ids)
        with self._deciding, saving():
            self.decide(removed=sorted((self._removed | ids) - {CANVAS}))
            with self._lock:
                self._removed = set(self.state.removed)
                gone = [one for one in self._drawings.values() if ids & {one.id, one.device}]
                for one in gone:
                    del self._drawings[one.id], self.devices[one.device].drawings[one.id]
                    self._supply[one.digit] -= 1
                for id in ids & self.devices.keys():
                    self._supply[self.devices.pop(id).asked] -= 1
                self._seated -= ids
            self._delete(file_name(one.id) for one in gone)

    def empty(self) -> None:
        """Delete every drawing, and forget every device. No phone may be connected."""
        with self._deciding, self._lock, saving():
            self._delete(self.store.names("drawings"))
            self.state = state.State(reader=self.state.reader, host=self.state.host)
            self.state.save(self.store)
            self._load()

    def _delete(self, names: Iterable[str]) -> None:
        with ThreadPoolExecutor(16) as pool:  # Some disks take milliseconds over each file.
            list(pool.map(self.store.delete, names))


def file_name(id: str) -> str:
    return f"drawings/{id}.json"


@contextmanager
def saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused(503, f"This could not be saved: {error.strerror or error}.") from None
