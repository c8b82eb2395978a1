"""Work that goes on in the background while a page watches it."""

from collections.abc import Callable, Iterable
from threading import Event, Thread
from time import monotonic
from typing import Any, Generic, TypeVar

from classlab.runtime import failures
from mlcore.refusal import Refusal
from mlcore.training import Stopped

T = TypeVar("T")
Work = Callable[["Job[T]"], Iterable[T] | None]
_running: "set[Job[Any]]" = set()


class Job(Generic[T]):
    """Runs `work(job)` until it ends, is cancelled, or nobody wants it any more.

    What it yields is kept in `results`. An exception ends it, and leaves a sentence in `error`:
    a Refusal's own, or else one that owns up to a bug, which is logged and sets `met_bug`.
    It is a thread of the dashboard, so it hands anything heavy to the pool, on its `owner`'s share.
    """

    def __init__(
        self, work: Work[T], wanted: Callable[[], bool] = lambda: True, owner: str = ""
    ) -> None:
        self.results: list[T] = []
        self.error = ""
        self.met_bug = False
        self.wanted, self.owner = wanted, owner
        self.place = 0  # In the pool's queue, while it waits there.
        self.remark = ""  # A sentence on why it was cancelled, if its owner did not ask for that.
        self._cancelled, self._woken = Event(), Event()
        self._thread = Thread(target=self._run, args=(work,), name="classlab job", daemon=True)
        _running.add(self)
        self._thread.start()

    def _run(self, work: Work[T]) -> None:
        try:
            for result in work(self) or ():
                self.results.append(result)
        except Stopped:  # It was cancelled, and had nothing to wind up.
            return
        except Exception as error:
            self.met_bug, self.error = failures.is_bug(error), failures.report(error)
        finally:
            _running.discard(self)

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def cancelled(self) -> bool:
        """The work looks at this often, and winds up when it is true."""
        if not (self._cancelled.is_set() or self.wanted()):
            self.cancel()
        return self._cancelled.is_set()

    @property
    def waiting(self) -> str:
        """A sentence on its place in the queue, or nothing if it is not waiting."""
        place = self.place
        return f"Waiting for a turn: you are number {place} in the queue." if place else ""

    def cancel(self) -> None:
        self._cancelled.set()
        self.wake()

    def wake(self) -> None:
        self._woken.set()

    def nap(self, seconds: float) -> None:
        """Pause the work until there is something new for it to look at."""
        if self._woken.wait(seconds):
            self._woken.clear()

    def sleep(self, seconds: float) -> None:
        """Pause the work, but wake at once on a cancel."""
        self._cancelled.wait(max(0, seconds))

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def result(self) -> T:
        """Wait for the last thing that it yields. However it has failed, that is a Refusal."""
        self.wait()
        if self.error or not self.results:
            raise Refusal(self.error or "The work was cut short: try it again.")
        return self.results[-1]


class Viewers:
    """The tabs that wait for one job. Each is a function that says if it is still there."""

    def __init__(self) -> None:
        self._present: set[Callable[[], bool]] = set()

    def join(self, viewer: Callable[[], bool]) -> None:
        """Add a viewer, and forget those who have gone."""
        self._present = {present for present in self._present.copy() if present()} | {viewer}

    def leave(self, viewer: Callable[[], bool]) -> None:
        self._present.discard(viewer)

    def wanted(self) -> bool:
        """Whether anyone is left to see the results. All are asked, which keeps each up to date."""
        return sum(present() for present in self._present.copy()) > 0


def wind_up(seconds: float = 5) -> None:
    """Cancel every job, and allow them this long to keep what they have."""
    jobs, end = _running.copy(), monotonic() + seconds
    for job in jobs:
        job.cancel()
    for job in jobs:
        job.wait(max(0, end - monotonic()))


def result_of(work: Callable[[Job[T]], T], owner: str) -> T:
    """Wait for work that needs a job, as the pool's does."""
    return Job[T](lambda job: [work(job)], owner=owner).result()
