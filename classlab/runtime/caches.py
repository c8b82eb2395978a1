"""Results that everyone shares, kept for as long as they fit in a budget of memory."""

from collections.abc import Callable, Hashable
from math import inf
from threading import Lock
from time import monotonic
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from classlab.runtime.parcels import weight

T = TypeVar("T")
MOST_ENTRIES = 2000  # However small they are.
LARGE_BUDGETS = 4  # Several holders' large values may take this many times the budget.
MOST_IDLE = 300  # Seconds, for a value that is quick to make again.


class Cache(Generic[T]):
    """Values by key. Those used longest ago make room, as do any unused for `most_idle` seconds.

    A value of over half the budget is kept besides, so that it pushes no small ones out. It takes
    the place only of its own holder's last, so that two people do not push each other's out.
    """

    def __init__(self, most_bytes: int, most_idle: float = inf) -> None:
        self._most, self._most_idle, self._lock = most_bytes, most_idle, Lock()
        self._small: dict[Hashable, tuple[T, int, float]] = {}  # Bytes and last use, in its order.
        self._large: dict[Hashable, tuple[Hashable, T, int]] = {}  # Key, value, bytes, by holder.

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            if (found := self._small.pop(key, None)) is None:
                return next((value for its, value, _ in self._large.values() if its == key), None)
            self._small[key] = *found[:2], monotonic()
            return found[0]

    def put(self, key: Hashable, value: T, size: int, holder: Hashable = None) -> None:
        with self._lock:
            if size > self._most / 2:
                self._large.pop(holder, None)
                room = LARGE_BUDGETS * self._most - size
                while self._large and sum(size for *_, size in self._large.values()) > room:
                    del self._large[next(iter(self._large))]
                self._large[holder] = key, value, size
                return
            since = monotonic() - self._most_idle
            self._small = {its: kept for its, kept in self._small.items() if kept[2] > since}
            self._small[key] = value, size, monotonic()
            total = sum(size for _, size, _ in self._small.values())
            while total > self._most or len(self._small) > MOST_ENTRIES:
                total -= self._small.pop(next(iter(self._small)))[1]

    def pop(self, key: Hashable) -> T | None:
        with self._lock:
            if found := self._small.pop(key, None):
                return found[0]
            holders = [holder for holder, (its, *_) in self._large.items() if its == key]
            return self._large.pop(holders[0])[1] if holders else None

    def drop_large(self) -> None:
        self._large = {}


class Made(Generic[T]):
    """Values that are made when first asked for. Callers who come together share the making."""

    def __init__(self, most_bytes: int) -> None:
        self._cache: Cache[tuple[T]] = Cache(most_bytes, MOST_IDLE)
        self._making: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()  # Locks, by key.
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], T], holder: Hashable = None) -> T:
        """A value weighs as much as it holds, without the arrays that its key holds too."""
        with self._lock:
            only_one = self._making.setdefault(key, Lock())
        with only_one:
            if not (found := self._cache.get(key)):
                found = (make(),)
                self._cache.put(key, found, weight(found, without=key), holder)
        return found[0]
