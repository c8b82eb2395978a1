"""Growing trees on a sparse table, such as word counts, without ever looking at a zero."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlcore.arrays import Array
from mlcore.models.growing.keywords import TreeKeywords
from mlcore.models.growing.members import Members
from mlcore.models.growing.nodes import LEAF, ranges
from mlcore.models.growing.purity import Limits, Purity
from mlcore.models.growing.queues import Queues, changes
from mlcore.models.growing.splitter import Splitter


class SparseSplitter(Splitter):
    """Any split parts a feature's lowest or highest values from its zeros and all the rest.

    So the negative values queue from below and the positive ones from above, as `Ranks` has it.
    """

    def __init__(self, model: TreeKeywords, X: Any, check_stop: Callable[[], object]) -> None:
        self.model, self.K, self.check_stop = model, len(model.classes_), check_stop
        self.rng = np.random.default_rng(model.seed)
        self.X = self.cells = X.copy()
        self.cells.sum_duplicates()
        self.cells.eliminate_zeros()
        self.above = self.cells.data > 0
        sizes, self.ranks = np.unique(-np.abs(self.cells.data), return_inverse=True)
        self.distinct = len(sizes)
        # The features are shuffled once. A node's hand is a run of them, from a random start.
        self.places = self.rng.permutation(X.shape[1]).astype(np.int32)[self.cells.indices]

    def best_of(self, count: int, members: Members, least: Limits) -> tuple[Array, Array]:
        self.check_stop()
        n, nodes = self.X.shape[1], len(members.sizes)
        feature, cut = np.full(nodes, LEAF), np.zeros(nodes)
        starts = self.cells.indptr[members.rows]
        lengths = self.cells.indptr[members.rows + 1] - starts
        cell, per_node = ranges(starts, lengths), np.add.reduceat(lengths, members.starts)
        place = self.places.take(cell)
        place -= self.rng.integers(n, size=nodes, dtype=np.int32).repeat(per_node)
        dealt = np.flatnonzero((place < count - n) | (place.view(np.uint32) < count))
        if not len(dealt):
            return feature, cut
        cell, member = cell[dealt], lengths.cumsum().searchsorted(dealt, "right")
        queue = 2 * (n * members.node[member] + place[dealt] % n) + self.above[cell]
        order = np.argsort(keys := queue * self.distinct + self.ranks[cell])
        cell, member, edges = cell[order], member[order], np.flatnonzero(changes(queue[order]))
        first = edges[:-1]
        queues = Queues(
            member,
            changes(keys[order])[1:],
            first,
            np.diff(edges),
            self.cells.indices[cell[first]],
            members.node[member[first]],
            self.above[cell[first]],
        )
        ratings = Purity(members, self.K, least).after_each(queues)
        best, last = queues.peaks(ratings, to_beat=np.zeros(nodes))
        values = self.cells.data[cell[last]]
        feature[queues.node[best]] = queues.candidate[best]
        cut[queues.node[best]] = np.where(values > 0, np.nextafter(values, -np.inf), values)
        return feature, cut

    def values(self, rows: Array, features: Array) -> Array:
        return self.cells[rows, features] if len(rows) else np.zeros(0)


def splitter_for(model: TreeKeywords, X: Array, check_stop: Callable[[], object]) -> Splitter:
    return (Splitter if isinstance(X, np.ndarray) else SparseSplitter)(model, X, check_stop)
