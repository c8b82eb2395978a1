"""Find rows that are copies of each other, as opposed to rows that merely coincide.

A model that is judged on copies of its training rows gets credit for its memory. But two voters
can cast the same votes, and parting such rows would bias the split instead. The two cases differ
in their near misses: where whole rows agree by chance, far more rows agree in half of their
columns. So the near misses say how many repeats to expect, as in capture and recapture.

A stored run finds its split again through this module, so a change of verdict needs a migration.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import cast

import numpy as np

from mlcore.arrays import Array
from mlcore.data.datasets import Dataset
from mlcore.data.fingerprints import fingerprints
from mlcore.pictures.near_copies import near_copies
from mlcore.text.messages import Messages

# Related columns agree together, so allow this many times the estimated twins. The Titanic's
# passengers, whose fare follows their class and port, need about 3.
DEPENDENCE = 5
SIGNIFICANCE = 0.001  # Repeats that chance gives less often than this are copies.
BLOCKS = 4  # The columns are cut in two between any of this many blocks.
MANY = 30  # Different rows. Chance makes all of their counts even once in 2³⁰ times.
STOCK = 0.05  # A message that fills this share of a table's rows is a stock answer.
WIDE = 8  # Columns that must agree, where one more column tells the copies apart.


def group_copies(data: Dataset) -> Dataset:
    """The data with a group for each set of copies, unless it has none or is already grouped."""
    if data.groups is not None:
        return data
    if data.messages:
        groups = _copied_messages(data)
    else:
        groups = near_copies(data) if data.pictured else find_copies(data.X, data.y)
    return data if groups is None else replace(data, groups=groups)


def originals(data: Dataset) -> Array:
    """For each row, the first row of its class in its group. Copies are one piece of evidence."""
    if data.groups is None:
        return np.arange(len(data.y))
    pairs = np.unique(data.groups, return_inverse=True)[1] * len(data.class_names) + data.y
    _, first, kind = np.unique(pairs, return_index=True, return_inverse=True)
    return first[kind]


def _copied_messages(data: Dataset) -> Array | None:
    """Messages with the same words are copies, whatever their case, spacing or other columns.

    That leaves out an empty message and, beside other columns, a stock answer such as "no comment".
    With several columns of text, the one with most different messages counts.
    """
    name = max(data.messages, key=lambda name: len(data.categories[name]))
    texts = cast(Messages, data.categories[name])
    counts = texts.bags(data.X[:, data.feature_names.index(name)]).counts
    keys, m = fingerprints(counts), len(data.y)
    stock = (_how_many(keys) > max(MANY, STOCK * m)) & (data.X.shape[1] > 1)
    _, first, kind = np.unique(keys, return_index=True, return_inverse=True)
    groups = np.where(stock | (np.diff(counts.indptr) == 0), np.arange(m), first[kind])
    return groups if (groups != np.arange(m)).any() else None


def find_copies(X: Array, y: Array) -> Array | None:
    """For each row, the number of the first row like it. None if chance explains the repeats.

    Copies may differ in one column that is different in every row, such as a time stamp.
    """
    stamps = list(islice(_stamps(X), 2)) if X.shape[1] > WIDE else []
    return copies_but_for(stamps, X, y) if len(stamps) == 1 else _exact_copies(X, y)


def copies_but_for(stamps: list[int], X: Array, y: Array) -> Array | None:
    """As `find_copies`, for rows that may differ in the columns `stamps`, like resent forms."""
    if len(stamps) == X.shape[1]:
        return None
    groups = _exact_copies(np.delete(X, stamps, axis=1), y)
    # A few large groups are kinds of things, and the column that differs is a real measurement.
    return (
        groups if groups is not None and len(np.unique(groups)) >= max(MANY, len(X) / 10) else None
    )


def _stamps(X: Array) -> Iterator[int]:
    """The columns in which no value occurs twice. Their first rows rule most columns out."""
    for j, column in enumerate(X.T):
        if all(len(np.unique(part)) == len(part) for part in (column[:500], column)):
            yield j


def _exact_copies(X: Array, y: Array) -> Array | None:
    parts = np.array_split(X, min(BLOCKS, X.shape[1]), axis=1)
    # Each block has its own multiplier, so that rows with two blocks swapped still differ.
    blocks = np.array([(2 * i + 1) * fingerprints(part) for i, part in enumerate(parts)])
    _, first, kind, counts = np.unique(
        blocks.sum(axis=0), return_index=True, return_inverse=True, return_counts=True
    )
    if not (repeated := np.count_nonzero(counts > 1)):
        return None
    labels = np.unique(y, return_inverse=True)[1]
    if len(counts) >= MANY and np.gcd.reduce(_how_many(blocks.sum(axis=0) + labels)) > 1:
        return first[kind]  # The whole table was written out again, however few rows are possible.
    from scipy.special import pdtrc  # P(N > k) for a Poisson count N. It is slow to import.

    times = np.gcd.reduce(counts)  # A table written out three times has three times the twins.
    for twins in _twins_by_chance(X, labels, blocks):
        expected = np.sum(1 - np.exp(-DEPENDENCE * twins[first] / times))
        if pdtrc(repeated - 1, expected) > SIGNIFICANCE:
            return None
    return first[kind]


def _twins_by_chance(X: Array, labels: Array, blocks: Array) -> Iterator[Array]:
    """Several estimates of how many other rows would equal each row, if nothing were copied."""
    possible = 1.0
    for column in X.T:
        possible *= len(np.unique(column))
        if possible > len(X) ** 2 / SIGNIFICANCE:
            break  # There are so many possible rows that their number explains nothing.
    else:
        yield np.full(len(X), len(X) / possible)

    whole = blocks.sum(axis=0)
    for among in (labels, np.zeros_like(labels)):  # Within each class, then in the whole table.
        same, peers = _how_many(whole + among), _how_many(among)
        for left in np.cumsum(blocks[:-1], axis=0):
            only_left = _how_many(left + among) - same
            only_right = _how_many(whole - left + among) - same
            neither = peers - same - only_left - only_right
            yield only_left * only_right / np.maximum(neither, 1)


def _how_many(keys: Array) -> Array:
    """For each key, how often it occurs."""
    _, kind, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[kind]
