"""The best question for each of many nodes at once, by the Gini impurity.

A split leaves lₖ rows of class k on its left and rₖ on its right, L and R in all. Its impurity is
(L + R) − Σₖ lₖ²/L − Σₖ rₖ²/R, so the best split has the highest

    purity = Σₖ lₖ²/L + Σₖ rₖ²/R

Sort a node's rows by a feature, and move them to the left one by one. A row of weight w changes
only its own class's count, so it adds lₖ² − (lₖ − w)² to the first sum. A running sum of those
changes then rates every threshold, at a cost that does not depend on the number of classes.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Array, pieces

ROWS_AT_A_TIME = 1500  # Small nodes are gathered into runs of about this many rows.
CELLS_AT_A_TIME = 2**16  # Rows × features, which stay in the processor's cache.


class Members(NamedTuple):
    """The training rows in some nodes, listed node by node."""

    sizes: Array  # How many each node has.
    rows: Array
    y: Array
    weights: Array  # As a `Weighing` codes them.

    @property
    def node(self) -> Array:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def of_nodes(self, chosen: Array) -> "Members":
        if chosen.all():
            return self
        kept = np.repeat(chosen, self.sizes)
        return Members(self.sizes[chosen], *(each[kept] for each in self[1:]))


class Weighing:
    """Rows' weights as small whole numbers: themselves if they are, or else places in a table."""

    def __init__(self, weights: Array) -> None:
        self.table = None if weights.dtype.kind == "i" else np.unique(weights)
        self.codes = weights if self.table is None else np.searchsorted(self.table, weights)
        self.bits = int(self.codes.max()).bit_length()
        self.all_one = bool((weights == 1).all())

    def of(self, codes: Array) -> Array:
        return codes if self.table is None else self.table.take(codes)


class Limits(NamedTuple):
    """The least that each side of a split must hold."""

    rows: int
    weight: float


class SplitFinder:
    """Only the order of a feature's values matters, so it works on their ranks."""

    def __init__(self, X: Array, K: int, check_stop: Callable[[], object]) -> None:
        self.K, self.check_stop = K, check_stop
        self.ranks = np.empty(X.shape[::-1], np.uint16 if len(X) <= 2**16 else np.int32)
        for features in pieces(X.shape[1], max(8, CELLS_AT_A_TIME // len(X))):
            check_stop()
            columns = np.ascontiguousarray(X[:, features].T)
            order = columns.argsort() + len(X) * np.arange(len(columns))[:, None]
            rises = np.zeros(columns.shape, self.ranks.dtype)
            rises[:, 1:] = np.diff(columns.take(order)) > 0
            self.ranks[features].ravel()[order] = rises.cumsum(axis=1, dtype=rises.dtype)
        self.rank_bits, self.class_bits = int(self.ranks.max()).bit_length(), (K - 1).bit_length()

    def best(
        self, members: Members, weighing: Weighing, features: Array, least: Limits
    ) -> tuple[Array, Array]:
        """Each node's best feature, or −1 if none can split it, and the last rank that goes left.

        `features` has a column of candidates for each node, or one column for them all.
        """
        ends = np.cumsum(members.sizes)
        best = np.repeat([[0.0], [-1], [0]], len(ends), axis=1)  # Purity, feature and rank.
        firsts = np.flatnonzero(np.diff(ends // ROWS_AT_A_TIME, prepend=-1)).tolist()
        for nodes in map(slice, firsts, [*firsts[1:], len(ends)]):
            rows = slice(ends[nodes.start] - members.sizes[nodes.start], ends[nodes.stop - 1])
            some = Members(members.sizes[nodes], *(each[rows] for each in members[1:]))
            run = _Run(self, some, weighing, least)
            candidates = features if features.shape[1] == 1 else features[:, nodes]
            for few in pieces(len(candidates), CELLS_AT_A_TIME // len(some.rows)):
                self.check_stop()
                found = run.best(candidates[few])
                np.copyto(best[:, nodes], found, where=found[0] > best[0, nodes])
        return best[1].astype(int), best[2].astype(int)


class _Run:
    """Neighbouring nodes whose rows are sorted together. Arrays are features × rows here."""

    def __init__(
        self, finder: SplitFinder, members: Members, weighing: Weighing, least: Limits
    ) -> None:
        self.finder, self.members, self.weighing, self.least = finder, members, weighing, least
        sizes, node, count = members.sizes, members.node, len(members.sizes)
        self.starts = sizes.cumsum() - sizes

        # NumPy sorts whole numbers far faster than it orders rows. So a row's node, rank, class
        # and weight are packed into one number, from the highest bits to the lowest.
        self.rank_shift = finder.class_bits + weighing.bits
        self.place_bits = max(len(node), CELLS_AT_A_TIME).bit_length()
        bits = self.rank_shift + max(finder.rank_bits + count.bit_length(), self.place_bits)
        packed = node << self.rank_shift + finder.rank_bits | members.y << weighing.bits
        self.packed = (packed | members.weights).astype(np.int32 if bits < 32 else np.int64)

        # Listed by class, and then by node, the rows of one class in one node form a block.
        block = members.y * count + node
        in_block = np.bincount(block, weighing.of(members.weights), finder.K * count)
        by_node = in_block.reshape(finder.K, count)
        total, squares = by_node.sum(axis=0), np.vecdot(by_node.T, by_node.T)
        whole = np.int32 if squares.sum() < 2**30 else np.int64
        self.dtype = whole if weighing.table is None else np.float64
        # Seven digits are enough to compare the splits of a tree that chance has shaped anyway.
        self.rough = weighing.table is None and not weighing.all_one
        # Running sums go on through all nodes and blocks, so each must know where its own began.
        ends, lengths = in_block.cumsum(), np.bincount(block, minlength=len(in_block))
        block_figures = np.array([ends - in_block, 2 * in_block], self.dtype)
        self.before_block, self.twice_block = block_figures.repeat(lengths, axis=1)
        ends, square_ends = total.cumsum(), squares.cumsum()
        figures = np.array([ends - total, ends, square_ends - squares, square_ends], self.dtype)
        self.before, self.end, self.squares_before, self.squares_end = figures.repeat(sizes, axis=1)
        on_left = np.arange(1, len(node) + 1) - self.starts.repeat(sizes)
        self.allowed = np.minimum(on_left, sizes.repeat(sizes) - on_left) >= least.rows

    @np.errstate(all="ignore")  # After a node's last row R is 0, but no split is allowed there.
    def best(self, features: Array) -> Array:
        """Each node's highest purity, 0 if it has no split, with its feature and its rank."""
        ranks, sizes, rows = self.finder.ranks, self.members.sizes, self.members.rows
        shared, cells = features.shape[1] == 1, features * ranks.shape[1]
        keys = ranks.take((cells if shared else cells.repeat(sizes, axis=1)) + rows)
        keys = keys.astype(self.packed.dtype)
        keys <<= self.rank_shift
        keys |= self.packed
        keys.sort()
        purity = self._purity(keys, np.float32 if self.rough else np.float64)
        keys >>= self.rank_shift
        purity.ravel()[:-1] *= keys.ravel()[:-1] != keys.ravel()[1:]  # Equal values stay together.

        by_place = np.where(self.allowed, purity.max(axis=0), 0)
        highest = np.maximum.reduceat(by_place, self.starts)
        # A tie goes to the earliest candidate, and then to its lowest threshold.
        places = np.flatnonzero(by_place == highest.repeat(sizes))
        cells = purity[:, places].argmax(axis=0) * len(rows) + places
        cell = np.minimum.reduceat(cells, places.searchsorted(self.starts))
        feature = features[cell // len(rows), 0 if shared else np.arange(len(cell))]
        return np.array([highest, feature, keys.take(cell) & 2**self.finder.rank_bits - 1])

    def _purity(self, keys: Array, precision: type) -> Array:
        """The purity of a split just after each of these sorted rows."""
        weighing, dtype, weight_mask = self.weighing, self.dtype, 2**self.weighing.bits - 1
        some = slice(1 if weighing.all_one else None)  # Then one feature's weights serve for all.
        codes = keys[some] & weight_mask
        # A second sort, by class and then by place, brings each block's rows together in order.
        by_class = keys & 2**self.rank_shift - 1 - weight_mask
        by_class <<= self.place_bits
        by_class |= codes
        by_class |= np.arange(
            0, keys.size << weighing.bits, 1 << weighing.bits, dtype=keys.dtype
        ).reshape(keys.shape)
        by_class.sort()
        w = weighing.of(by_class[some] & weight_mask)
        by_class >>= weighing.bits
        place = np.bitwise_and(by_class, 2**self.place_bits - 1, dtype=np.intp)

        # lₖ² − (lₖ − w)² = w·(2lₖ − w), and (rₖ + w)² − rₖ² = w·(2(lₖ + rₖ) − (2lₖ − w)).
        middle = 2 * (w.cumsum(axis=1, dtype=dtype) - self.before_block) - w
        gained, lost = np.empty((2, *keys.shape), dtype)
        gained.ravel()[place] = w * middle
        lost.ravel()[place] = w * (self.twice_block - middle)
        left_squares = gained.cumsum(axis=1, dtype=dtype) - self.squares_before
        right_squares = self.squares_end - lost.cumsum(axis=1, dtype=dtype)
        moved = weighing.of(codes).cumsum(axis=1, dtype=dtype)
        L, R = (moved - self.before).astype(precision), (self.end - moved).astype(precision)
        purity = left_squares.astype(precision) / L + right_squares.astype(precision) / R
        return purity * (np.minimum(L, R) >= self.least.weight) if self.least.weight else purity
