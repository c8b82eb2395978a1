"""How good every possible split is, by the Gini impurity.

A split leaves lₖ rows of class k on one side and rₖ on the other, L and R in all. Its impurity is
(L + R) − Σₖ lₖ²/L − Σₖ rₖ²/R, so the best split has the highest

    purity = Σₖ lₖ²/L + Σₖ rₖ²/R

Queue a node's rows by a feature, and move them across one by one. A row of weight w changes only
its own class's counts. With lₖ as it is after the move, and tₖ = lₖ + rₖ,

    Σₖ lₖ² gains w·(2lₖ − w)        Σₖ rₖ² gains the same, less 2w·tₖ

So running sums rate every threshold. They are whole numbers, and so free of rounding errors.
"""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Array
from mlcore.models.growing.members import Members
from mlcore.models.growing.queues import Queues, true_cells

WORD = 64  # Bits in the largest whole number that NumPy has.
WEIGHT_BITS = 31  # The most that a node's total weight can have, if its square is to fit a word.


class Limits(NamedTuple):
    """The least that each side of a split must hold."""

    rows: int
    weight: float


class Purity:
    """Rates the splits of some nodes. One that leaves too little on a side is rated 0."""

    def __init__(self, members: Members, K: int, least: Limits) -> None:
        self.members, doublings = _with_whole_weights(members)
        self.least, self.least_weight = least, np.ldexp(least.weight, doublings)
        self.t = self.members.counts(K).astype(np.int64)
        total = self.t.sum(axis=1)
        dtype = np.int32 if total.max() < 2**15 else np.int64  # The smaller is quicker.
        self.total, self.w = total.astype(dtype), self.members.weights.astype(dtype)

    def after_all(self, crossing: Array) -> Array:
        """candidates × nodes: the purity once a candidate's marked members have all crossed."""
        members, (nodes, K), count = self.members, self.t.shape, len(crossing)
        _, member, per_candidate = true_cells(crossing)
        cell = (members.y * count * nodes + members.node).take(member)
        cell += (nodes * np.arange(count)).repeat(per_candidate)
        left = np.bincount(cell, members.weights.take(member), K * count * nodes)
        left = left.reshape(K, count, nodes)
        right = np.ascontiguousarray(self.t.T, float)[:, None] - left
        L, R = left.sum(axis=0), right.sum(axis=0)
        allowed = np.minimum(L, R) >= np.maximum(self.least_weight, 1)
        if self.least.rows > 1:
            moved = np.add.reduceat(crossing, members.starts, axis=1)
            allowed &= np.minimum(moved, members.sizes - moved) >= self.least.rows
        return _purity((left**2).sum(axis=0), L, (right**2).sum(axis=0), R, allowed)

    def after_each(self, queues: Queues) -> Array:
        """For each place in the queues, the purity once its member has crossed."""
        w = self.w.take(queues.member)
        gain = w * (2 * self._own_class_so_far(queues, w) - w)
        left_squares = queues.running_sum(gain)
        gain -= self._twice_wt.take(queues.member)
        right_squares = queues.running_sum(gain, self._squares[queues.node])
        L = queues.running_sum(w)
        R = queues.spread(self.total) - L
        allowed = queues.last_of_value & (R > 0)
        if self.least.weight:
            allowed &= np.minimum(L, R) >= queues.spread(self.least_weight)
        if self.least.rows > 1:
            moved, sizes = queues.running_sum(np.ones_like(w)), queues.spread(self.members.sizes)
            allowed &= np.minimum(moved, sizes - moved) >= self.least.rows
        return _purity(left_squares, L, right_squares, R, allowed)

    def _own_class_so_far(self, queues: Queues, w: Array) -> Array:
        """lₖ for each member's own class k. One running sum advances all the counters in a word."""
        first_bit, bits, words = self._counters
        shift, wide = first_bit.take(queues.member), w.astype(np.uint64)
        counts = queues.running_sum(wide << shift) >> shift
        for _ in range(1, words):
            shift -= WORD  # Outside 0 to 63 a shift gives 0, so other words' classes sit this out.
            counts |= queues.running_sum(wide << shift) >> shift
        return counts.astype(w.dtype) & 2**bits - 1

    @cached_property
    def _counters(self) -> tuple[Array, int, int]:
        """A counter for each class in a node: each member's first bit, the width, the words."""
        bits, counter = int(self.t.max()).bit_length(), (self.t > 0).cumsum(axis=1) - 1
        word, place = np.divmod(np.arange(counter.max() + 1), WORD // bits)
        first_bits = (word * WORD + place * bits).astype(np.uint64)
        return first_bits.take(self._of_own_class(counter)), bits, word[-1] + 1

    @cached_property
    def _twice_wt(self) -> Array:
        return 2 * self.w * self._of_own_class(self.t.astype(self.w.dtype))

    @cached_property
    def _squares(self) -> Array:
        return np.vecdot(self.t, self.t).astype(self.w.dtype)

    def _of_own_class(self, table: Array) -> Array:
        """Each member's cell of a nodes × K table."""
        return table.take(self.members.node * table.shape[1] + self.members.y)


@np.errstate(invalid="ignore")  # An empty side gives 0/0, but is not allowed.
def _purity(left_squares: Array, L: Array, right_squares: Array, R: Array, allowed: Array) -> Array:
    purity = left_squares / L
    purity += right_squares / R
    purity.ravel()[np.flatnonzero(~allowed)] = 0
    return purity


def _with_whole_weights(members: Members) -> tuple[Members, Array]:
    """Each node's weights are doubled until they fill WEIGHT_BITS, and rounded. Also how often.

    That keeps them to a billionth of the node's total. No row is rounded away, and light rows
    regain their precision once the heavy ones have left.
    """
    if members.weights.dtype.kind == "i":
        return members, np.zeros(len(members.sizes), np.int32)
    doublings = WEIGHT_BITS - np.frexp(np.add.reduceat(members.weights, members.starts))[1]
    weights = np.rint(np.ldexp(members.weights, doublings[members.node])).clip(min=1)
    return replace(members, weights=weights), doublings
