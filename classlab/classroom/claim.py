"""Which dashboard has a workspace's class, when several are open on one folder."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from classlab.classroom.refusals import saving
from classlab.workspace.store import FolderStore, Store
from mlcore.refusal import Refusal

PATIENCE = 0.3  # Seconds, in which another dashboard can finish one small change.


class Elsewhere(Refusal):
    """Another dashboard has the class."""

    def __init__(self) -> None:
        super().__init__(
            "This class is running in another Classifier Lab dashboard on the same workspace. "
            "Use that one, or end the class there."
        )


class Claim:
    """A lock that the operating system lets go of when its process dies. Takes can be nested."""

    def __init__(self, store: Store) -> None:
        self._lock = None  # No other dashboard can reach a store in memory.
        if isinstance(store, FolderStore):
            path = store.folder / "class/running.lock"
            self._lock = FileLock(path, PATIENCE, thread_local=False, poll_interval=0.01)

    @contextmanager
    def held(self) -> Iterator[None]:
        if self._lock is None:
            yield
            return
        with saving():
            try:
                self._lock.acquire()
            except Timeout:
                raise Elsewhere from None
        try:
            yield
        finally:
            self._lock.release()
