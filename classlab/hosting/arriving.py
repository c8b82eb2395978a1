"""The uploads that people hold in the server's memory, over all their tabs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from classlab.runtime import headroom
from mlcore.refusal import Refusal

QUOTAS = 3  # That one person's uploads may take. A tab that was reloaded keeps its own for a while.
SMALL_BYTES = 10_000_000  # A laptop that is always short of memory still takes such a file.
COPIES = 2  # Of a file, while it arrives.


class Uploads:
    """For one event loop. `held_by(tab)` gives the bytes that Streamlit keeps for a tab."""

    def __init__(self, held_by: Callable[[str], int]) -> None:
        self._held_by = held_by
        self._tabs: defaultdict[str, set[str]] = defaultdict(set)  # By person.
        self._arriving: Counter[tuple[str, str]] = Counter()  # Bytes, by person and tab.

    @contextmanager
    def arriving(self, person: str, tab: str, size: int, quota: int) -> Iterator[None]:
        """While a file arrives, unless this person or the server has no room for it."""
        taken = {t: self._held_by(t) + self._arriving[person, t] for t in self._tabs[person]}
        self._tabs[person] = {tab, *filter(taken.get, taken)}
        if sum(taken.values()) + size > QUOTAS * quota:
            raise Refusal("Your tabs hold too many uploads: remove some first.")
        if size > SMALL_BYTES:
            headroom.check(COPIES * (self._arriving.total() + size))
        self._arriving += {(person, tab): size}
        try:
            yield
        finally:
            self._arriving -= {(person, tab): size}
