"""Named bytes, kept in a folder or in memory. A write is whole or absent, even after a kill."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from threading import Lock

from mlcore.io.archive import write_bytes

MEMORY_LIMIT = 300_000_000


class FolderStore:
    """The owner's files, which several dashboards may use at once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def names(self, group: str, suffix: str = "") -> dict[str, int]:
        """Each "group/file" name, with a stamp that changes whenever the file is written."""
        if not (self.folder / group).is_dir():
            return {}
        stamps = {}
        for file in (f for f in os.scandir(self.folder / group) if f.name.endswith(suffix)):
            with suppress(FileNotFoundError):  # Another tab may be deleting it.
                stamps[f"{group}/{file.name}"] = hash((file.inode(), file.stat().st_mtime_ns))
        return stamps

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def write(self, name: str, content: bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, content)

    def delete(self, name: str) -> None:
        (self.folder / name).unlink(missing_ok=True)

    @contextmanager
    def locked(self, patience: float) -> Iterator[None]:
        """Keep other threads and dashboards out. The system frees a killed one's lock."""
        from filelock import FileLock, Timeout  # Only now, so that the first page comes sooner.

        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.folder / "items.lock", timeout=patience):
                yield
        except Timeout:
            raise OSError("another dashboard is still saving to this workspace") from None


class MemoryStore:
    """A visitor's files, which end with their visit."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self._lock = Lock()

    def names(self, group: str, suffix: str = "") -> dict[str, int]:
        files = (file for file in self.files.copy().items() if file[0].endswith(suffix))
        return {name: hash(content) for name, content in files if name.startswith(f"{group}/")}

    def read(self, name: str) -> bytes:
        if name not in self.files:
            raise FileNotFoundError(name)
        return self.files[name]

    def write(self, name: str, content: bytes) -> None:
        if len(content) + sum(map(len, self.files.copy().values())) > MEMORY_LIMIT:
            raise OSError(f"a visitor's workspace holds {MEMORY_LIMIT // 10**6} MB, and is full")
        self.files[name] = content

    def delete(self, name: str) -> None:
        self.files.pop(name, None)

    def locked(self, patience: float) -> AbstractContextManager[object]:
        return self._lock


Store = FolderStore | MemoryStore
