"""Work that goes on in the background while a page watches it."""

from collections.abc import Callable, Iterable
from threading import Event, Thread
from typing import Generic, TypeVar

from classlab.runtime import failures

T = TypeVar("T")
Work = Callable[["Job[T]"], Iterable[T] | None]


class Job(Generic[T]):
    """Runs `work(job)` until it ends, is cancelled, or nobody wants it any more.

    What it yields is kept in `results`. An exception ends it, and leaves a sentence in `error`:
    a Refusal's own, or else one that owns up to a bug, which is logged and sets `met_bug`.
    """

    def __init__(self, work: Work[T], wanted: Callable[[], bool] = lambda: True) -> None:
        self.results: list[T] = []
        self.error = ""
        self.met_bug = False
        self.wanted = wanted
        self._cancelled = Event()
        self._thread = Thread(target=self._run, args=(work,), name="classlab job", daemon=True)
        self._thread.start()

    def _run(self, work: Work[T]) -> None:
        try:
            for result in work(self) or ():
                self.results.append(result)
        except Exception as error:
            self.met_bug, self.error = failures.is_bug(error), failures.report(error)

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def cancelled(self) -> bool:
        """The work looks at this often, and winds up when it is true."""
        if not self.wanted():
            self.cancel()
        return self._cancelled.is_set()

    def cancel(self) -> None:
        self._cancelled.set()

    def sleep(self, seconds: float) -> None:
        """Pause the work, but wake at once on a cancel."""
        self._cancelled.wait(max(0, seconds))

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)
