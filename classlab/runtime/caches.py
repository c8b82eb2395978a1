"""Results that everyone shares, kept for as long as they fit in a budget of memory."""

from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Any, Generic, TypeVar, cast
from weakref import WeakValueDictionary

from classlab.runtime.parcels import weight

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
MOST_ENTRIES = 2000  # However small they are.


class Cache(Generic[T]):
    """Values by key. Those used longest ago make room.

    One value of over half the budget is kept besides, so that it pushes no small ones out.
    """

    def __init__(self, most_bytes: int) -> None:
        self._most, self._lock = most_bytes, Lock()
        self._small: dict[Hashable, tuple[T, int]] = {}  # With their bytes, the latest last.
        self._large: dict[Hashable, T] = {}

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            if (found := self._small.pop(key, None)) is None:
                return self._large.get(key)
            self._small[key] = found
            return found[0]

    def put(self, key: Hashable, value: T, size: int) -> None:
        with self._lock:
            if size > self._most / 2:
                self._large = {key: value}
                return
            self._small[key] = value, size
            total = sum(size for _, size in self._small.values())
            while total > self._most or len(self._small) > MOST_ENTRIES:
                total -= self._small.pop(next(iter(self._small)))[1]

    def pop(self, key: Hashable) -> T | None:
        with self._lock:
            found = self._small.pop(key, None)
            return found[0] if found else self._large.pop(key, None)

    def drop_large(self) -> None:
        self._large = {}


def kept_in(most_bytes: int) -> Callable[[F], F]:
    """Like `lru_cache`, but bounded in bytes, and callers who come together share one call.

    An entry weighs as much as its result, without the arrays that its arguments hold too.
    """

    def decorate(function: F) -> F:
        cache: Cache[tuple[Any]] = Cache(most_bytes)
        making: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        lock = Lock()

        @wraps(function)
        def recall(*arguments: Hashable) -> Any:
            if found := cache.get(arguments):
                return found[0]
            with lock:
                only_one = making.setdefault(arguments, Lock())
            with only_one:
                if not (found := cache.get(arguments)):
                    found = (function(*arguments),)
                    cache.put(arguments, found, weight(found, without=arguments))
            return found[0]

        return cast(F, recall)

    return decorate
