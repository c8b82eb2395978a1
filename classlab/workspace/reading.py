"""Reading an uploaded file so that it neither holds up other people nor crowds them out."""

from collections.abc import Callable
from math import inf
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from classlab.runtime import aside, memory, pool
from classlab.runtime.parcels import weight
from classlab.workspace.items import Workspace
from classlab.workspace.store import MEGABYTE
from mlcore.arrays import Array
from mlcore.refusal import Refusal

T = TypeVar("T")
QUICK_BYTES = 500_000
GROWTH = 3  # A table holds its cells as text too, so it takes this much more than its data set.
ALWAYS_ALLOWED = 50 * MEGABYTE  # However small the quota is.
OTHER_TABS = (
    "You have large files open in other tabs, or had in the last two minutes. "
    "Remove them there, and then add this file again."
)


class _Opened(WeakKeyDictionary[Any, int]):
    """The bytes of each thing that was read for a workspace, for as long as any tab holds it."""


def read(workspace: Workspace, reader: Callable[..., T], content: bytes, *options: Any) -> T:
    """`reader(content, *options)`. With a quota, what that may take in memory is bounded too."""
    quota, opened = workspace.store.quota, workspace.in_memory(_Opened)
    if not (quota or pool.shared().serves_many()):
        return reader(content, *options)
    most = max(ALWAYS_ALLOWED, GROWTH * quota) if quota else inf
    if sum(opened.values()) > most:
        memory.tidy_now()  # Closed tabs wait in cycles.
    if sum(opened.values()) > most:
        raise Refusal(OTHER_TABS)
    file, quick = np.frombuffer(content, np.uint8), len(content) < QUICK_BYTES  # Arrays are lent.
    given: tuple[Any, ...] = most, reader, file, *options
    found, size = aside.in_worker(workspace.holder, _within, *given, quick=quick)
    opened[found] = size
    return found


def _within(most: float, reader: Callable[..., T], file: Array, *options: Any) -> tuple[T, int]:
    found = reader(file.tobytes(), *options)
    if (size := weight(found)) > most:
        raise Refusal(
            f"Once it is read, this file takes {size / MEGABYTE:,.0f} MB, and this lab has room "
            f"for {most / MEGABYTE:,.0f} MB of yours: use a smaller one."
        )
    return found, size
