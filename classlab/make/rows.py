"""The row of numbers for each of a project's pictures, which is worked out only once.

Learnt features are also kept beside the project's files, so that a restart need not look again.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from classlab.make.project import Project
from classlab.make.storage import Saved
from classlab.pictures import examples, network
from classlab.runtime import pool
from classlab.runtime.jobs import Job
from classlab.runtime.turns import Turn
from classlab.tables.limits import MOST_UNPACKED
from mlcore.arrays import Array, pieces
from mlcore.data.datasets import Holds
from mlcore.io import archive
from mlcore.pictures.rows import names
from mlcore.refusal import Refusal
from mlcore.schedule import Stopped

VERSION = 1  # Of the kept rows. It must go up whenever a picture would get another row.
FEW, BATCH = 4, 24  # Pictures that the dashboard looks at itself, and that go to a worker together.


class Rows:
    """By each picture's file. Only one thread at a time may change them."""

    def __init__(self, saved: Saved) -> None:
        self.of: dict[bytes, Array] = {}
        self.unseen = 0  # The pictures that have no row yet.
        self._saved, self._learnt = saved, False
        self._kept: dict[int, str] = {}  # The stamps of the files whose rows are on the disk.

    def look(
        self, job: Job[Any], project: Project, learnt: bool, hurry: bool, stop: Callable[[], bool]
    ) -> None:
        """Make the rows that are missing, and forget those of removed examples."""
        assert project.kind != "text"
        known = self.of if learnt == self._learnt else self._read(project.kind) if learnt else {}
        pictures = dict.fromkeys(example.content for example in project.examples.values())
        self.of, self._learnt = {p: known[p] for p in pictures if p in known}, learnt
        missing = [picture for picture in pictures if picture not in known]
        for rows in pieces(len(missing), BATCH):
            self.unseen, batch = len(missing) - rows.start, missing[rows]
            if stop():
                raise Stopped
            if hurry and len(missing) <= FEW:
                found = _looked_at(None, batch, project.kind, learnt)
            else:  # Private, so that the pool keeps no second copy of the result.
                call = _looked_at, batch, project.kind, learnt
                found = pool.shared().run(job, "shared", *call, private=True)
            self.of.update(zip(batch, found, strict=True))
        self.unseen = 0

    def keep(self, stop: Callable[[], bool]) -> None:
        """Save the learnt features that are not saved yet. Failing to costs only time."""
        with suppress(Refusal):
            for n, (stamp, pictures) in self._saved.files().items():
                if stop() or not self._learnt:
                    return
                if self._kept.get(n) != stamp and all(p in self.of for p in pictures):
                    header = {"version": VERSION, "of": [VERSION, network.SHA256, stamp]}
                    arrays = {"X": np.array([self.of[picture] for picture in pictures])}
                    self._saved.write_cache(n, stamp, archive.pack(header, arrays, compress=False))
                    self._kept[n] = stamp

    def _read(self, holds: Holds) -> dict[bytes, Array]:
        found: dict[bytes, Array] = {}
        for n, (stamp, pictures) in self._saved.files().items():
            with suppress(Refusal), archive.or_else("It is absent, damaged or out of date."):
                header, arrays = archive.unpack(self._saved.read_cache(n), MOST_UNPACKED, VERSION)
                archive.require(header["of"] == [VERSION, network.SHA256, stamp])
                archive.require(arrays["X"].shape == (len(pictures), len(names(holds))))
                found.update(zip(pictures, arrays["X"], strict=True))
                self._kept[n] = stamp
        return found


def _looked_at(
    turn: Turn | None, pictures: Sequence[bytes], holds: Holds, learnt: bool
) -> list[Array]:
    found, rows = network.require() if learnt else None, []
    for picture in pictures:
        if turn and turn.stop():
            raise Stopped
        rows.append(examples.view(picture, holds, found).row)
    return rows
