"""The models that a workspace has opened, kept for as long as they fit in a budget of memory."""

from collections.abc import Callable
from threading import Lock
from typing import Any

from mlcore.arrays import bytes_of
from mlcore.data.pipeline import core_of

MOST_MODELS = 16
MOST_BYTES = 128_000_000  # Room for one nearest-neighbours model of all of MNIST, and small ones.
MOST_BYTES_IF_SHARED = 8_000_000  # Thirty students then keep about as much as two owners would.


class OpenModels:
    """Called with an id, it gives that model. The latest one is kept whatever its size.

    `shared` says that the server's memory is shared with other people's workspaces.
    """

    def __init__(self, read: Callable[[str], Any], shared: bool) -> None:
        self._read, self._shared, self._lock = read, shared, Lock()
        self._kept: dict[str, tuple[Any, int]] = {}  # With their bytes, the latest last.

    def __call__(self, id: str) -> Any:
        with self._lock:
            if id in self._kept:
                self._kept[id] = self._kept.pop(id)
                return self._kept[id][0]
        model = self._read(id)
        self.keep(id, model)
        return model

    def keep(self, id: str, model: Any) -> None:
        size = sum(map(bytes_of, core_of(model).state().values()))
        with self._lock:
            self._kept.pop(id, None)
            self._drop_oldest(size)
            self._kept[id] = model, size

    def make_room(self, size: int) -> None:
        """Let go of models before one of about this size is read, which briefly needs far more."""
        with self._lock:
            self._drop_oldest(size)

    def _drop_oldest(self, room: int) -> None:
        budget = MOST_BYTES_IF_SHARED if self._shared else MOST_BYTES
        while self._kept and (
            len(self._kept) >= MOST_MODELS
            or room + sum(size for _, size in self._kept.values()) > budget
        ):
            del self._kept[next(iter(self._kept))]

    def forget(self, id: str) -> None:
        with self._lock:
            self._kept.pop(id, None)

    def cache_clear(self) -> None:
        with self._lock:
            self._kept.clear()
