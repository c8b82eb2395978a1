"""Features as small whole numbers, since only the order of their values matters to a tree."""

from collections.abc import Callable

import numpy as np

from mlcore.arrays import CACHE_CELLS, Array, pieces
from mlcore.models.growing.members import Members

FEWEST_FEATURES = 8  # At a time: the processor fetches this many from a row in any case.
NOT_QUITE_ZERO = 1e-300  # A processor may be set to ignore the last bits of a true 0.
COPY_SPEED = 10  # Bytes of a feature that can be copied in the time it takes to address one cell.
MANY_YES_OR_NO = 0.25  # As a share of the features.


class Ranks:
    """`table` is n × m: each feature's values, ranked from both ends towards its commonest one.

    The commonest value has rank 0. A rank's highest bit tells its side: below that value (0) or
    above it (1). So with 3 bits,

        values   2   3   5   5   5   8   9
        ranks    1   2   0   0   0   6   5

    Any split parts the first few ranks of one side from all the rest. So the search never has to
    move the commonest value, which fills half of the digits' cells and most of a one-hot table.

    A `yes_or_no` feature has two values, so its one split needs no sorting. Its ranks are 0 and
    `rarer`. Treating them apart pays only where there are many, so otherwise none is marked.
    """

    def __init__(self, X: Array, check_stop: Callable[[], object]) -> None:
        m, n = X.shape
        self.table = np.empty((n, m), np.min_scalar_type(2 * m - 1))
        self.lowest, distinct = np.empty(n), np.empty(n, int)
        for features in pieces(n, max(FEWEST_FEATURES, CACHE_CELLS // m)):
            check_stop()
            order, values = _sorted(np.ascontiguousarray(X[:, features].T, float))
            ranks, distinct[features] = _ranks_with_side_last(values)
            self.table[features].ravel()[order] = ranks.astype(self.table.dtype)
            self.lowest[features] = values[:, 0]

        # Now that the highest rank is known, the side can move to the bit just above it.
        above = (self.table & 1).astype(bool)
        self.table >>= 1
        self.bits = 1 + int(self.table.max()).bit_length()
        self.table = self.table.astype(np.min_scalar_type(2**self.bits - 1), copy=False)
        self.table |= np.left_shift(above, self.bits - 1, dtype=self.table.dtype)

        self.rarer = 2 ** (self.bits - 1)  # No other value has this rank.
        self.yes_or_no = (distinct == 2) & (np.mean(distinct == 2) >= MANY_YES_OR_NO)
        self.table[self.yes_or_no] = self.table[self.yes_or_no].clip(max=1) * self.rarer

    def of(self, features: Array, members: Members) -> Array:
        """candidates × members, from a column of features for each node or one for them all."""
        m, shared = self.table.shape[1], features.shape[1] == 1
        if shared and COPY_SPEED * len(members.rows) > m * self.table.itemsize:
            return self.table[features[:, 0]].take(members.rows, axis=1)
        cells = (features * m).repeat(len(members.rows) if shared else members.sizes, axis=1)
        cells += members.rows
        return self.table.take(cells)


def _ranks_with_side_last(values: Array) -> tuple[Array, Array]:
    """Sorted columns' ranks, with the side as their lowest bit, and how many values each has."""
    n, m = values.shape
    rises = np.ones((n, m), np.int32)
    np.not_equal(values[:, 1:], values[:, :-1], out=rises[:, 1:])
    from_below = rises.cumsum(axis=1, dtype=np.int32)
    distinct = from_below[:, -1:]
    times_seen = np.bincount((from_below + (m * np.arange(n) - 1)[:, None]).ravel(), None, n * m)
    commonest = 1 + times_seen.reshape(n, m).argmax(axis=1, keepdims=True).astype(np.int32)
    below, above = 2 * from_below, 2 * (distinct + 1 - from_below) + 1
    return np.where(from_below > commonest, above, below * (from_below < commonest)), distinct[:, 0]


def _sorted(columns: Array) -> tuple[Array, Array]:
    """Each column's cells in order, as places in the flattened whole, and their values.

    `sort` is several times as quick as `argsort`, so the places ride in the values' last bits.
    Values that differ only in those bits are then put right.
    """
    last_bits = 2 ** columns.size.bit_length() - 1
    order = (columns + NOT_QUITE_ZERO).view(np.int64)
    order &= ~last_bits
    order |= np.arange(columns.size).reshape(columns.shape)
    order.view(float).sort()
    order &= last_bits
    values = columns.take(order)
    for j in np.flatnonzero((values[:, 1:] < values[:, :-1]).any(axis=1)):
        again = values[j].argsort(kind="stable")
        order[j], values[j] = order[j, again], values[j, again]
    return order, values
