"""Messages as bags of words: how often each word occurs, whatever their order."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from mlcore.arrays import Array
from mlcore.refusal import Refusal
from mlcore.text.words import words_of

MOST_CHARACTERS = 100_000  # Of one message.
MOST_BYTES = 64 * 2**20  # Of all the messages together, as UTF-8.
MOST_DIFFERENT = 3_000_000  # Words.


class Bags(NamedTuple):
    """`counts[i, j]` is how often `words[j]` occurs in message i. It is a SciPy sparse array."""

    words: list[str]
    counts: Any

    def messages_with(self) -> Array:
        """For each word, how many of the messages hold it."""
        return np.bincount(self.counts.indices, minlength=len(self.words))


class Messages(tuple[str, ...]):
    """The different texts of a column of free text, which a `Dataset` refers to by position.

    They are split into words once, however many splits and models then use them.
    """

    def bags(self, codes: Array) -> Bags:
        """The words of the messages at these positions. NaN stands for an empty message."""
        rows = np.where(np.isnan(codes), len(self), codes).astype(np.intp)
        if ((rows < 0) | (rows >= len(self)))[~np.isnan(codes)].any():
            raise Refusal(
                "The model reads text, so give it messages, columns by name or a whole Dataset."
            )
        return Bags(self._all.words, self._all.counts[rows])

    @cached_property
    def _all(self) -> Bags:
        """What stands between two spaces mostly comes again, so it is taken apart only once."""
        chunks = _tally(message.split() for message in (*self, ""))
        words = _tally(map(words_of, chunks.words))
        return Bags(words.words, chunks.counts @ words.counts)


def _tally(lists: Iterable[list[str]]) -> Bags:
    from scipy.sparse import csr_array  # Slow to import.

    column: defaultdict[str, int] = defaultdict(count().__next__)  # A new word gets the next one.
    found, ends, column_of = array("i"), array("i", [0]), column.__getitem__
    for words in lists:
        found.extend(map(column_of, words))
        ends.append(len(found))
        if len(column) > MOST_DIFFERENT:
            raise Refusal(
                f"The messages hold over the limit of {MOST_DIFFERENT:,} different words."
            )
    cells = np.ones(len(found), np.float32), np.asarray(found), np.asarray(ends)
    return Bags(list(column), csr_array(cells, shape=(len(ends) - 1, len(column))))


def text_at(texts: Sequence[str], code: float) -> str:
    return "" if np.isnan(code) else texts[int(code)]


def encode(texts: Iterable[Any]) -> tuple[Array, Messages]:
    """Each text's position among the different ones, or NaN where it is missing, and those."""
    place: dict[str, int] = {}
    written = [text if isinstance(text, str) else _spelt(text) for text in texts]
    check_size(sum(len(text.encode(errors="replace")) for text in written))
    codes = [place.setdefault(text, len(place)) if text.strip() else np.nan for text in written]
    if max(map(len, place), default=0) > MOST_CHARACTERS:
        raise Refusal(f"A message is longer than the limit of {MOST_CHARACTERS:,} characters.")
    return np.array(codes, float), Messages(place)


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise Refusal(f"The messages are larger than the limit of {MOST_BYTES // 2**20} MB.")


def _spelt(value: Any) -> str:
    return "" if value is None or str(value) in ("nan", "<NA>") else str(value)
