"""Named bytes, kept in a folder or in memory. A write is whole or absent, even after a kill."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import TypeVar

from mlcore.io.archive import write_bytes
from mlcore.io.held import patiently

T = TypeVar("T")
MEGABYTE = 10**6


def _check_room(quota: int, sizes: Mapping[str, int], files: Mapping[str, bytes]) -> None:
    more = sum(len(content) - sizes.get(name, 0) for name, content in files.items())
    free = max(0, quota - sum(sizes.values()))
    takes, holds = f"it takes {more / MEGABYTE:,.2f} MB", f"{quota / MEGABYTE:,g} MB"
    if more > quota:
        raise OSError(f"{takes}, and your whole workspace may hold only {holds}")
    if more > free:
        raise OSError(
            f"{takes}, and your workspace is too full for it, with {free / MEGABYTE:,.2f} of its "
            f"{holds} free. Delete some runs, models or data sets first"
        )


class FolderStore:
    """One person's files, which several dashboards may use at once, up to `quota` bytes if set."""

    def __init__(self, folder: Path, quota: int | None = None) -> None:
        self.folder, self.quota = folder, quota
        self._denied: set[str] = set()  # Names for which waiting did not help last time.

    def groups(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("*") if path.is_dir())

    def _files(self, group: str, suffix: str = "") -> Iterator[tuple[str, int, os.stat_result]]:
        with (
            suppress(FileNotFoundError, NotADirectoryError),
            os.scandir(self.folder / group) as found,
        ):
            for file in found:
                with suppress(FileNotFoundError, PermissionError):  # Another tab is deleting it.
                    if file.name.endswith(suffix) and file.is_file():
                        yield f"{group}/{file.name}", file.inode(), file.stat()

    def names(self, group: str, suffix: str = "") -> dict[str, int]:
        """Each "group/file" name, with a stamp that changes whenever the file is written."""
        files = self._files(group, suffix)
        return {name: hash((inode, status.st_mtime_ns)) for name, inode, status in files}

    def sizes(self) -> dict[str, int]:
        groups = self.groups()
        return {name: status.st_size for group in groups for name, _, status in self._files(group)}

    def read(self, name: str) -> bytes:
        return self._when_free(name, (self.folder / name).read_bytes)

    def write(self, name: str, content: bytes) -> None:
        self.write_all({name: content})

    def write_all(self, files: Mapping[str, bytes]) -> None:
        """Write the files in their order, if there is room for them all."""
        if self.quota is not None and any(files.values()):
            _check_room(self.quota, self.sizes(), files)
        for name, content in files.items():
            (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_bytes(path, content)

    def delete(self, name: str) -> None:
        self._when_free(name, lambda: (self.folder / name).unlink(missing_ok=True))

    def _when_free(self, name: str, action: Callable[[], T]) -> T:
        """Wait for a held file, but only once, so that a forbidden one slows no later click."""
        try:
            result = action() if name in self._denied else patiently(action)
        except PermissionError:
            self._denied.add(name)
            raise
        self._denied.discard(name)
        return result

    @contextmanager
    def locked(self, patience: float) -> Iterator[None]:
        """Keep other threads and dashboards out. The system frees a killed one's lock."""
        from filelock import FileLock, Timeout  # Only now, so that the first page comes sooner.

        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.folder / "items.lock", timeout=patience, poll_interval=0.01):
                yield
        except Timeout:
            raise OSError("another dashboard is still saving to this workspace") from None


class MemoryStore:
    """Files that end with the visit, for a browser that cannot be known again."""

    def __init__(self, quota: int = 300 * MEGABYTE) -> None:
        self.files: dict[str, bytes] = {}
        self.quota = quota
        self._lock = Lock()

    def groups(self) -> list[str]:
        return sorted({name.partition("/")[0] for name in self.files.copy()})

    def names(self, group: str, suffix: str = "") -> dict[str, int]:
        files = (file for file in self.files.copy().items() if file[0].endswith(suffix))
        return {name: hash(content) for name, content in files if name.startswith(f"{group}/")}

    def sizes(self) -> dict[str, int]:
        return {name: len(content) for name, content in self.files.copy().items()}

    def read(self, name: str) -> bytes:
        if name not in self.files:
            raise FileNotFoundError(name)
        return self.files[name]

    def write(self, name: str, content: bytes) -> None:
        self.write_all({name: content})

    def write_all(self, files: Mapping[str, bytes]) -> None:
        _check_room(self.quota, self.sizes(), files)
        self.files.update(files)

    def delete(self, name: str) -> None:
        self.files.pop(name, None)

    def locked(self, patience: float) -> AbstractContextManager[object]:
        return self._lock


Store = FolderStore | MemoryStore
