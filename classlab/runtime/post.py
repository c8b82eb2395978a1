"""Large arrays do not go down the pipe between the dashboard and a worker, but through files.

One that is lent is written once, and every worker maps that, so thirty runs share one copy of the
rows. It must not change afterwards. A large result comes back in a file too, which the dashboard
maps, so that it spends no time on copying.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from threading import RLock
from typing import Any, NamedTuple
from weakref import WeakValueDictionary, finalize

import numpy as np

from classlab.runtime.parcels import LARGE, pickled, unpickled, whole_of
from mlcore.arrays import Array

BULKY = 4_000_000  # Bytes of a result. Each mapped file stays open, so smaller ones take the pipe.
ALIGNMENT = 64  # Bytes. Arrow asks for this, and it suits NumPy.


class Loan(NamedTuple):
    """Where an array lies in a file."""

    file: str
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: np.dtype[Any]


class _Bulk(NamedTuple):
    """A result whose numbers lie in a file."""

    rest: bytes
    file: str
    places: list[slice]


class Post:
    """One process's end of the exchange. Only the dashboard `lends` arrays, by writing files."""

    def __init__(self, folder: Path, lends: bool) -> None:
        self.folder, self._lends, self._lock = folder, lends, RLock()
        self._arrays: WeakValueDictionary[str, Array] = WeakValueDictionary()  # By file.
        self._files: dict[int, str] = {}  # By the array's id.
        self._unwanted: set[Path] = set()

    def pack(self, value: object, lent: list[Array] | None = None, **options: Any) -> bytes:
        """A file lasts only as long as its array, so hold on to those that are added to `lent`."""

        def loan(array: Array) -> Loan | None:
            if array.nbytes < LARGE:
                return None
            if lent is not None:
                lent.append(array)
            return self._loan(array)

        return pickled(value, loan, **options)

    def hand_over(self, result: object) -> bytes:
        """Pack a result. If that takes a file, the file belongs to whoever unpacks it."""
        buffers: list[Any] = []
        rest = self.pack(result, buffer_callback=buffers.append)
        parts = [buffer.raw() for buffer in buffers]
        if sum(map(len, parts)) >= BULKY:
            with suppress(OSError):  # With no room for a file, it takes the pipe.
                path, places = self._written(parts)
                return self.pack(_Bulk(rest, path.name, places))
        return self.pack(result) if parts else rest

    def unpack(self, parcel: bytes, buffers: Sequence[Array] = ()) -> Any:
        arrays: dict[Loan, Array] = {}  # What was one array stays one.

        def borrow(loan: Loan) -> Array:
            memory = self._mapped(loan.file).ravel("K")
            array = np.ndarray(loan.shape, loan.dtype, memory, loan.offset, loan.strides)
            return arrays.setdefault(loan, array)

        if not isinstance(value := unpickled(parcel, borrow, buffers), _Bulk):
            return value
        finalize(whole := self._mapped(value.file), self._delete, self.folder / value.file)
        return self.unpack(value.rest, [np.asarray(whole)[place] for place in value.places])

    def _loan(self, array: Array) -> Loan | None:
        whole = whole_of(array)
        if self._lends and whole.flags.forc:
            try:
                self._lend(whole)
            except OSError:  # With no room for a file, it takes the pipe.
                return None
        if not (file := self._files.get(id(whole))):
            return None
        offset = array.ctypes.data - whole.ctypes.data
        return Loan(file, offset, array.shape, array.strides, array.dtype)

    def _lend(self, whole: Array) -> None:
        with self._lock:
            file = self._files.get(id(whole))
            if not (file and (self.folder / file).exists()):  # Systems clear old temporary files.
                path, _ = self._written([whole.ravel("K").view(np.uint8).data])
                finalize(whole, self._delete, path)
                self._note(path.name, whole)

    def _written(self, parts: Sequence[memoryview]) -> tuple[Path, list[slice]]:
        """A new file, and where in it each part lies."""
        self._delete()
        self.folder.mkdir(0o700, exist_ok=True)
        path, places = self.folder / token_hex(8), []
        try:
            with path.open("wb") as file:
                for part in parts:
                    file.write(bytes(-file.tell() % ALIGNMENT))
                    places.append(slice(start := file.tell(), start + file.write(part)))
        except OSError:
            self._delete(path)
            raise
        return path, places

    def _mapped(self, file: str) -> Array:
        if (whole := self._arrays.get(file)) is None:
            whole = np.memmap(self.folder / file, mode="c")
            self._note(file, whole)
        return whole

    def _note(self, file: str, whole: Array) -> None:
        self._arrays[file], self._files[id(whole)] = whole, file
        finalize(whole, self._files.pop, id(whole), None)

    def _delete(self, *paths: Path) -> None:
        """Windows keeps a file while any process maps it, so those are tried again next time."""
        self._unwanted.update(paths)
        for path in self._unwanted.copy():
            with suppress(OSError):
                path.unlink(missing_ok=True)
                self._unwanted.discard(path)
