"""Values on their way between the dashboard and its own workers: their bytes, weight and identity.

They are pickled, which no stored or uploaded data ever is.
"""

import pickle
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from hashlib import sha256
from io import BytesIO
from typing import Any
from weakref import finalize

import numpy as np

from mlcore.arrays import Array

LARGE = 500_000  # Bytes.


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
    real: Callable[[Any], Array]

    def persistent_load(self, stand_in: Any) -> Array:
        return self.real(stand_in)


def pickled(
    value: object, stand_in: Callable[[Array], object], canonical: bool = False, **options: Any
) -> bytes:
    """`stand_in` gives what to write in place of an array of numbers, or None for the array."""
    pickler = _Pickler(file := BytesIO(), pickle.HIGHEST_PROTOCOL, **options)
    pickler.stand_in = stand_in
    pickler.fast = canonical  # It then takes no note of which equal parts are one object.
    pickler.dump(value)
    return file.getvalue()


def unpickled(parcel: bytes, real: Callable[[Any], Array], buffers: Sequence[Array]) -> Any:
    """`real` gives the array for each stand-in."""
    unpickler = _Unpickler(BytesIO(parcel), buffers=buffers)
    unpickler.real = real
    return unpickler.load()


def whole_of(array: Array) -> Array:
    """The array that this one is a view of, or else itself."""
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


def weight(value: object, without: object = None) -> int:
    """About how many bytes a value keeps alive, apart from the arrays that `without` has too."""

    def measure(thing: object) -> tuple[int, dict[int, Array]]:
        arrays: dict[int, Array] = {}

        def note(part: Array) -> int:
            return arrays.setdefault(id(whole := whole_of(part)), whole).size

        rest = pickled(thing, note)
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

    return sha256(pickled(value, digest, canonical=True)).digest()


class Sealed:
    """A value that only passes through the dashboard, which is spared the imports that it needs."""

    def __init__(self, value: object) -> None:
        self._content = pickled(value, lambda array: None)

    def open(self) -> Any:
        return pickle.loads(self._content)
