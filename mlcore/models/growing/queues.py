"""Nodes' rows, lined up in the order in which they cross a split as its threshold moves."""

from typing import Any, NamedTuple

import numpy as np

from mlcore.arrays import Array
from mlcore.models.growing.members import Members
from mlcore.models.growing.nodes import ranges


class Queues(NamedTuple):
    """Many queues, one after another: one for each candidate feature, node and side of `Ranks`."""

    # For each place in the queues:
    member: Array
    last_of_value: Array  # Members with equal values can only cross together.
    # For each queue:
    starts: Array
    lengths: Array
    candidate: Array
    node: Array
    side: Array

    def spread(self, by_node: Array) -> Array:
        """For each place, its node's value."""
        return by_node[self.node].repeat(self.lengths)

    def running_sum(self, values: Array, initial: Array | int = 0) -> Array:
        """It starts afresh in each queue. An overflow on the way cancels in the subtraction."""
        sums = values.cumsum(dtype=values.dtype)
        sums -= (sums[self.starts] - values[self.starts] - initial).repeat(self.lengths)
        return sums

    def peaks(self, ratings: Array, to_beat: Array) -> tuple[Array, Array]:
        """The queue and place of the best rating, for each node that beats its figure.

        A tie goes to the earliest candidate, and then to its lowest threshold.
        """
        # Floats that are not negative compare as their bits do, and whole numbers are quicker.
        by_queue = np.maximum.reduceat(ratings.view(np.int64), self.starts).view(float)
        by_node = to_beat.copy()
        np.maximum.at(by_node, self.node, by_queue)
        leading = np.flatnonzero(by_queue == by_node[self.node])
        first = np.full(len(by_node), len(by_queue))
        np.minimum.at(first, self.node[leading], leading)
        queue = np.sort(first[by_node > to_beat])
        starts, lengths = self.starts[queue], self.lengths[queue]
        places = ranges(starts, lengths)
        places = places[ratings[places] == by_queue[queue].repeat(lengths)]
        earliest, latest = places.searchsorted(starts), places.searchsorted(starts + lengths) - 1
        return queue, places[np.where(self.side[queue], latest, earliest)]


def line_up(ranks: Array, rank_bits: int, members: Members) -> Queues:
    """Queue every cell of `ranks`, which is candidates × members, unless it is 0.

    NumPy sorts whole numbers far faster than it orders rows. So one sort forms all the queues, on
    keys that hold, from the highest bits to the lowest:

        candidate | node | side | rest of the rank | the member's place in its node
    """
    place_bits = int(members.sizes.max() - 1).bit_length()
    node_bits = (len(members.sizes) - 1).bit_length()
    node_shift = place_bits + rank_bits
    dtype: Any = np.uint32 if len(ranks) << node_bits + node_shift < 2**32 else np.int64

    cell, member, per_candidate = true_cells(ranks != 0)
    keys: Array = ranks.take(cell).astype(dtype) << place_bits
    keys |= (np.arange(len(ranks)) << node_bits + node_shift).astype(dtype).repeat(per_candidate)
    keys |= (members.node << node_shift | members.place).astype(dtype).take(member)
    keys.sort()

    queue = keys >> node_shift - 1
    edges = np.flatnonzero(changes(queue))
    starts, lengths = edges[:-1], edges[1:] - edges[:-1]
    queue = queue[starts].astype(np.intp)
    candidate, node, side = queue >> 1 + node_bits, queue >> 1 & 2**node_bits - 1, queue & 1
    member = members.starts[node].repeat(lengths)
    member += keys & 2**place_bits - 1
    return Queues(member, changes(keys >> place_bits)[1:], starts, lengths, candidate, node, side)


def true_cells(table: Array) -> tuple[Array, Array, Array]:
    """Their numbers and columns, and how many each row has. `np.nonzero` is far slower."""
    cell, row_starts = np.flatnonzero(table), np.arange(0, table.size + 1, table.shape[1])
    edges = cell.searchsorted(row_starts)
    per_row = edges[1:] - edges[:-1]
    return cell, cell - row_starts[:-1].repeat(per_row), per_row


def changes(values: Array) -> Array:
    """For each gap between values, and the two ends, whether what follows it is different."""
    differs = np.ones(len(values) + 1, bool)
    np.not_equal(values[1:], values[:-1], out=differs[1:-1])
    return differs
