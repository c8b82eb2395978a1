"""A class as tabs and dashboards share it: whose turn it is, and what follows each change."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import RLock
from typing import Any

import mlcore
from classlab.classroom import datasets, files
from classlab.classroom.claim import Claim
from classlab.classroom.live import BATCH, LiveModels
from classlab.classroom.refusals import Refused, saving
from classlab.classroom.room import Room
from classlab.runtime.jobs import Job
from classlab.workspace.items import Workspace


class SharedClass:
    """The room changes only during a turn, which one dashboard has at a time."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.room = workspace, Room(workspace)
        self.live: LiveModels | None = None  # Only a class with prompts has them.
        self.publishing: Job[None] | None = None
        self._lock, self._claim = RLock(), Claim(workspace.store)
        self._swept = False

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock, self._claim.held(), saving():
            if not self._swept:
                files.sweep(self.room.store)
                self._swept = True
            self.room.refresh()
            self._follow_prompts()
            try:
                yield
            finally:
                self._follow_prompts()

    def _follow_prompts(self) -> None:
        if not self.room.prompts:
            self.live = None
            return
        if not (self.live and self.live.is_current) or self.live.lacks_the_network:
            self.live = LiveModels(self.room)
        self.live.keep_up()

    def catch_up(self) -> None:
        """See what other dashboards have done. Raises `Elsewhere` while one runs the class."""
        with suppress(Refused), self._turn():  # A folder that cannot be written can be looked at.
            pass

    def decide(self, **changes: Any) -> None:
        with self._turn():
            self.room.decide(**changes)

    def publish(self) -> str:
        with self._turn():
            return datasets.publish(self.room, self.live.doodles if self.live else None)

    def _publish_soon(self) -> None:
        """Now, or else in the background if many doodles have yet to go through the network."""
        live = self.live
        if not live or sum(one not in live.doodles for one in self.room.drawings()) <= BATCH:
            self.publish()
            return

        def publish(job: Job[None]) -> None:
            for one in self.room.drawings():
                if job.cancelled:
                    return
                live.doodles.example(one)
            self.publish()

        if not (self.publishing and self.publishing.running):
            self.publishing = Job(publish, lambda: live.is_current)

    def dataset(self) -> mlcore.Dataset:
        return datasets.dataset(self.room.drawings(), self.live.doodles if self.live else None)
