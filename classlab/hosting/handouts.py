"""Data sets that the teacher gives out. Each is a copy, so the teacher's own stays out of reach."""

from hashlib import sha256
from time import time
from typing import Any

import numpy as np

import mlcore
from classlab import tables
from classlab.hosting.lab import Lab
from classlab.workspace.cards import Item
from classlab.workspace.items import Workspace
from classlab.workspace.store import MEGABYTE
from mlcore.io.archive import or_else
from mlcore.refusal import Refusal


def id_for(data: mlcore.Dataset) -> str:
    """An id that follows from the rows, so that the same ones are known under any name."""
    digest = sha256(np.ascontiguousarray(data.X).data)
    digest.update(repr((data.y.tolist(), data.class_names, data.feature_names)).encode())
    digest.update(repr(dict(data.categories)).encode())
    return f"data/{digest.hexdigest()[:12]}"


def publish(lab: Lab, name: str, data: mlcore.Dataset, details: dict[str, Any]) -> str:
    content, quota = tables.pack(data), lab.terms().limits.megabytes
    if 2 * len(content) > quota * MEGABYTE:
        raise Refusal(
            f"This data set takes {len(content) / MEGABYTE:,.1f} MB, which is over half of a "
            f"student's {quota:,} MB: raise that limit first."
        )
    item = Item(id_for(data), name, time(), details)
    lab.handouts.put(item, data=content)
    return item.id


def gives_away(data: mlcore.Dataset, secret: mlcore.Dataset) -> bool:
    """Whether `data` has most of the secret rows, even with other rows or other columns."""
    names = sorted(set(data.feature_names) & set(secret.feature_names))
    if 2 * len(names) < len(secret.feature_names) and len(names) < len(data.feature_names):
        return False
    known = set(_signatures(data, names))
    return 2 * sum(row in known for row in _signatures(secret, names)) > len(secret.y)


def _signatures(data: mlcore.Dataset, names: list[str]) -> list[int]:
    """A hash of each row. Texts count by their letters, since files number them differently."""
    places = {name: place for place, name in enumerate(data.feature_names)}
    X = np.nan_to_num(data.X[:, [places[name] for name in names]].astype(np.float32))
    for column, name in enumerate(names):
        if name in data.categories:
            X[:, column] = list(map(hash, data.values(name)))
    return [hash(row.tobytes()) for row in X]


def deliver(lab: Lab, id: str, workspace: Workspace) -> None:
    """Put a handout into a workspace that does not have it yet."""
    if id not in workspace.titles("data"):
        content = lab.handouts.part(id, "data")
        with or_else("Your teacher's data set is damaged: ask for it to be sent again."):
            card = lab.handouts.card(id)
        workspace.put(card, data=content)
