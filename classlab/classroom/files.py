"""Read a class back from the workspace: a file for each drawing, and one for each join."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Literal

import msgspec

from classlab.classroom import submission
from classlab.classroom.submission import Submission
from classlab.workspace.store import Store


class JoinFile(msgspec.Struct):
    """When a phone joined."""

    version: Literal[1]
    time: float


def save_join(store: Store, device: str, time: float) -> None:
    store.write(f"devices/{device}.json", msgspec.json.encode(JoinFile(1, time)))


def drawings(store: Store) -> tuple[list[Submission], list[str]]:
    """The stored drawings, oldest first, and the names of the files that cannot be read."""
    found, damaged = [], []
    for name in store.names("drawings", ".json"):
        try:
            found.append(submission.unpack(PurePosixPath(name).stem, store.read(name)))
        except (OSError, ValueError):
            damaged.append(name)
    found.sort(key=lambda one: one.time)
    strays = {one for one in found if one.prompts != found[-1].prompts}  # Of another class.
    damaged += [submission.file_name(one.id) for one in strays]
    return [one for one in found if one not in strays], damaged


def joins(store: Store, oldest_first: Iterable[Submission]) -> dict[str, float]:
    """When each device joined, earliest first. Without a file, its first drawing stands in."""
    times = {}
    for name in store.names("devices", ".json"):
        with suppress(OSError, ValueError):
            file = msgspec.json.decode(store.read(name), type=JoinFile)
            times[PurePosixPath(name).stem] = file.time
    for one in oldest_first:
        times.setdefault(one.device, one.time)
    return dict(sorted(times.items(), key=lambda join: join[1]))


def sweep(store: Store) -> None:
    """Delete the writes that a kill cut short. Only the dashboard that has the class may."""
    with suppress(OSError):  # A folder that cannot be written can still be looked at.
        for group in ("class", "drawings", "devices"):
            for name in store.names(group, ".part"):
                store.delete(name)
