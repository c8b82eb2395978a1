"""Work in the background that has one result, and a progress bar until then."""

from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

import streamlit as st

from classlab.evaluate import remote
from classlab.runtime import pool
from classlab.runtime.jobs import Job
from classlab.ui.common import session, show
from mlcore.refusal import Refusal

T = TypeVar("T")
R = TypeVar("R")
REPAINT = 0.2  # Seconds.


class Task(Generic[T]):
    """A job with one result, and the share of it that is done."""

    def __init__(self, work: Callable[["Task[T]"], T]) -> None:
        self.share = 0.0
        self.job: Job[T] = Job(
            lambda job: self._run(job, work), session.Presence(), session.visitor()
        )

    def _run(self, job: Job[T], work: Callable[["Task[T]"], T]) -> Iterator[T]:
        self.job = job  # The work may begin before `__init__` has ended.
        yield work(self)

    def compute(self, function: Callable[..., R], *arguments: Any) -> R:
        """`function(*arguments, progress)`, in the pool."""
        return remote.compute(self.job, self._note, function, *arguments)

    def unless_alone(self, function: Callable[..., R], *arguments: Any) -> R:
        """The same for someone's own files, or in the job's thread if nobody else is served."""
        if pool.shared().serves_many():
            return remote.compute(self.job, self._note, function, *arguments, private=True)
        return function(*arguments, self._progress)

    def _progress(self, share: float) -> None:
        if self.job.cancelled:
            raise Refusal("The work was stopped.")
        self._note(share)

    def result(self, doing: str) -> T:
        """Wait for it under a bar. A click elsewhere cancels it."""
        bar = st.progress(0.0, doing)
        try:
            while self.job.running:
                self.job.wait(REPAINT)
                bar.progress(self.share, self.job.waiting or doing)
        finally:
            self.job.cancel()
        return self.job.result()

    def show_progress(self, doing: str, was_running: bool) -> None:
        """A bar that says `doing`, or its place in the queue. The page reruns when it ends."""
        show.live(
            lambda: st.progress(self.share, self.job.waiting or doing),
            lambda: self.job.running,
            was_running,
            REPAINT,
        )

    def _note(self, share: float) -> None:
        self.share = min(share, 1.0)
