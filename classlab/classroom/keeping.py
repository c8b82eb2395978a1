"""The drawings as a data set for the other pages, and as downloads."""

import json
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from time import time

import mlcore
from classlab import tables
from classlab.classroom.drawing import Drawing, arrays
from classlab.classroom.room import Room, file_name
from classlab.workspace.items import Item
from mlcore.data.datasets import digit_set


def dataset(drawings: list[Drawing]) -> mlcore.Dataset:
    return digit_set(*arrays(drawings))


def is_ours(room: Room, id: str) -> bool:
    """Whether this is the id of one of the class's data sets, past or present."""
    return id.startswith(f"data/{room.state.token}")


def snapshots(room: Room) -> list[str]:
    names = room.store.names("data")
    return sorted({name.partition(".")[0] for name in names if is_ours(room, name)})


def publish(room: Room) -> str:
    """Make the drawings of this moment the class's only data set. Returns its id, if there are any.

    A data set never changes, so its id ends in a digest of the drawings that it holds.
    """
    drawings, id = room.drawings(), ""
    if drawings:
        digest = sha256(" ".join(one.id for one in drawings).encode()).hexdigest()
        id = f"data/{room.state.token}{digest[:6]}"
        if f"{id}.json" not in room.store.names("data"):
            room.decide()  # Saves the token, by which this data set is found after a restart.
            earlier = (item.name for item in room.workspace.items("data") if is_ours(room, item.id))
            began = datetime.fromtimestamp(drawings[0].time)
            name = next(earlier, f"Class of {began:%d %b, %H:%M}")
            room.workspace.put(Item(id, name, time(), {}), data=tables.pack(dataset(drawings)))
    withdraw(room, but=id)
    return id


def withdraw(room: Room, but: str = "") -> None:
    for id in snapshots(room):
        if id != but:
            room.workspace.delete(id)


def strokes_file(room: Room) -> bytes:
    """JSON Lines: each drawing's label, its writer's number, and its strokes."""
    writers: dict[str, int] = {}
    lines = []
    for one in room.drawings():
        with suppress(FileNotFoundError):  # It has just been removed.
            strokes = json.loads(room.store.read(file_name(one.id)))["strokes"]
            writer = writers.setdefault(one.device, len(writers) + 1)
            line = {"label": one.digit, "writer": writer, "strokes": strokes}
            lines.append(json.dumps(line, separators=(",", ":")) + "\n")
    return "".join(lines).encode()
