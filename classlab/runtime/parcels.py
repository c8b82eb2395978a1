"""Values on their way between the dashboard and its own workers.

They are pickled, which no stored or uploaded data ever is. A large array does not go down the pipe:
it is written to a file once, and every worker maps that, so thirty runs share one copy of the rows.
Such an array must not change afterwards. A large result comes back in a file too, which the
dashboard maps, so that it spends no time on copying.
"""

import pickle
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from secrets import token_hex
from threading import RLock
from typing import Any, NamedTuple
from weakref import WeakValueDictionary, finalize

import numpy as np

from mlcore.arrays import Array

LARGE = 500_000  # Bytes.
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


class _Pickler(pickle.Pickler):
    stand_in: Callable[[Array], object]

    def persistent_id(self, part: Any) -> object:
        plain = type(part) is np.ndarray and not part.dtype.hasobject
        return self.stand_in(part) if plain else None

    def reducer_override(self, part: Any) -> Any:
        """Leave out what a `cached_property` has worked out, which can be larger than the rest."""
        if getattr(part, "has_canonical_format", None) is False:
            return part.copy().__reduce_ex__(pickle.HIGHEST_PROTOCOL)  # SciPy may sort it in place.
        kind: type = type(part)
        if not (cached := _cached_names(kind)):
            return NotImplemented
        make, arguments, state, *_ = part.__reduce_ex__(pickle.HIGHEST_PROTOCOL)
        return make, arguments, {k: v for k, v in dict(state or {}).items() if k not in cached}


@cache
def _cached_names(kind: type) -> set[str]:
    members = (item for base in kind.__mro__ for item in vars(base).items())
    return {name for name, member in members if isinstance(member, cached_property)}


class _Unpickler(pickle.Unpickler):
    borrow: Callable[[Loan], Array]

    def persistent_load(self, loan: Loan) -> Array:
        return self.borrow(loan)


def _pickled(
    value: object, stand_in: Callable[[Array], object], canonical: bool = False, **options: Any
) -> bytes:
    """`stand_in` gives what to write in place of an array of numbers, or None for the array."""
    pickler = _Pickler(file := BytesIO(), pickle.HIGHEST_PROTOCOL, **options)
    pickler.stand_in = stand_in
    pickler.fast = canonical  # It then takes no note of which equal parts are one object.
    pickler.dump(value)
    return file.getvalue()


def _whole(array: Array) -> Array:
    """The array that this one is a view of, or else itself."""
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


def weight(value: object, without: object = None) -> int:
    """About how many bytes a value keeps alive, apart from the arrays that `without` has too."""

    def measure(thing: object) -> tuple[int, dict[int, Array]]:
        arrays: dict[int, Array] = {}
        rest = _pickled(thing, lambda part: arrays.setdefault(id(_whole(part)), _whole(part)).size)
        return len(rest), arrays

    (rest, arrays), (_, others) = measure(value), measure(without)
    return rest + sum(array.nbytes for key, array in arrays.items() if key not in others)


_digests: dict[int, bytes] = {}  # Of the large arrays that are alive, by id.


def fingerprint(value: object) -> bytes:
    """Values with the same fingerprint have the same content."""

    def digest(array: Array) -> object:
        if not (found := _digests.get(id(array))):
            found = sha256(np.ravel(array).view(np.uint8).data).digest()
            if array.nbytes >= LARGE:
                _digests[id(array)] = found
                finalize(array, _digests.pop, id(array), None)
        return found, array.shape, array.dtype.str

    return sha256(_pickled(value, digest, canonical=True)).digest()


class Sealed:
    """A value that only passes through the dashboard, which is spared the imports that it needs."""

    def __init__(self, value: object) -> None:
        self._content = _pickled(value, lambda array: None)

    def open(self) -> Any:
        return pickle.loads(self._content)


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

        return _pickled(value, loan, **options)

    def hand_over(self, result: object) -> bytes:
        """Pack a result. If that takes a file, the file belongs to whoever unpacks it."""
        buffers: list[pickle.PickleBuffer] = []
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

        unpickler = _Unpickler(BytesIO(parcel), buffers=buffers)
        unpickler.borrow = borrow
        if not isinstance(value := unpickler.load(), _Bulk):
            return value
        finalize(whole := self._mapped(value.file), self._delete, self.folder / value.file)
        return self.unpack(value.rest, [np.asarray(whole)[place] for place in value.places])

    def _loan(self, array: Array) -> Loan | None:
        whole = _whole(array)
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
