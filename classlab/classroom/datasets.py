"""The drawings as a data set for the other pages, and as downloads."""

from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from time import time

import msgspec

import mlcore
from classlab import tables
from classlab.classroom.doodles import Doodles
from classlab.classroom.room import Room
from classlab.classroom.submission import DrawingFile, Submission, arrays, file_name
from classlab.runs import record
from classlab.workspace.items import Item
from mlcore.data.datasets import digit_set


def dataset(drawings: list[Submission], doodles: Doodles | None = None) -> mlcore.Dataset:
    return doodles.dataset(drawings) if doodles else digit_set(*arrays(drawings))


def is_ours(room: Room, id: str) -> bool:
    """Whether this is the id of one of the class's data sets, past or present."""
    return id.startswith(f"data/{room.state.token}")


def published(room: Room) -> list[Item]:
    """The class's data sets, newest first."""
    return [item for item in room.workspace.items("data") if is_ours(room, item.id)]


def under_runs(room: Room) -> list[Item]:
    """The class's data sets that a run depends on, whether it is saved or still training."""
    needed = record.data_in_use(room.workspace)
    return [item for item in published(room) if item.id in needed]


def class_name(room: Room) -> str:
    """A class is called what its data set is: by the time of its first drawing, until renamed."""
    began = datetime.fromtimestamp(next((one.time for one in room.drawings()), time()))
    return next((item.name for item in published(room)), f"Class of {began:%d %b, %H:%M}")


def publish(room: Room, doodles: Doodles | None) -> str:
    """Make the wall of this moment the class's data set. Returns its id, or "" for an empty wall.

    A data set never changes, so its id ends in a digest of what it holds.
    """
    drawings, id = room.drawings(), ""
    if drawings:
        held = " ".join(f"{one.id}{room.checked.get(one.id, '')}" for one in drawings)
        held += " with learnt features" if doodles and doodles.network else ""
        id = f"data/{room.state.token}{sha256(held.encode()).hexdigest()[:6]}"
        if id not in {item.id for item in published(room)}:
            room.decide()  # Saves the token, by which this data set is found after a restart.
            item = Item(id, class_name(room), time(), {})
            room.workspace.put(item, data=tables.pack(dataset(drawings, doodles)))
    withdraw(room, but=id)
    return id


def withdraw(room: Room, but: str = "") -> None:
    """Delete the class's data sets, except those that runs depend on."""
    staying = {but, *(item.id for item in under_runs(room))}
    for item in published(room):
        if item.id not in staying:
            room.workspace.delete(item.id)


def strokes_file(room: Room) -> bytes:
    """JSON Lines: each drawing's label, its writer's number, and its strokes."""
    writers: dict[str, int] = {}
    lines = []
    for one in room.drawings():
        with suppress(FileNotFoundError):  # Another tab has just cleared the wall.
            file = msgspec.json.decode(room.store.read(file_name(one.id)), type=DrawingFile)
            writer = writers.setdefault(one.device, len(writers) + 1)
            label = one.prompts[one.label] if one.prompts else one.label
            lines.append({"label": label, "writer": writer, "strokes": file.strokes})
    return msgspec.json.Encoder().encode_lines(lines)
