"""One or more decision trees as a table with a row for each node."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from mlcore.arrays import Array, is_sparse, pieces, written_out

LEAF = -1  # A leaf's feature.
MOST_WALKERS = 2**16  # Rows × trees that go down together, which stay in the processor's cache.
MOST_CELLS = 2**21  # Of a sparse table, that are written out at a time.
STRIDE = 4  # Questions between two looks for the rows that have arrived, which cost as much as one.


def ranges(starts: Array, lengths: Array) -> Array:
    """Many `arange`s, one after another."""
    return np.arange(lengths.sum()) + (starts - (lengths.cumsum() - lengths)).repeat(lengths)


@dataclass(frozen=True, eq=False)
class Nodes:
    """Node i sends a row to `children[i, 1]` if x[feature[i]] > threshold[i], or else to the other.

    Children come after their parents. Most nodes hold few of the classes, so their training rows
    are tallied sparsely: node i has `kinds[i]` entries in `tallied_class` and `tallied_weight`.
    """

    feature: Array
    threshold: Array
    children: Array
    kinds: Array
    tallied_class: Array
    tallied_weight: Array

    def __len__(self) -> int:
        return len(self.feature)

    @classmethod
    def joined(cls, parts: Sequence["Nodes"]) -> Self:
        """Parts whose children are already numbered as in the whole."""
        names = cls.__dataclass_fields__
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))

    @classmethod
    def leaves(cls, counts: Array) -> Self:
        """Leaves whose training rows have these weights by class, as nodes × K."""
        present = np.flatnonzero(counts.ravel() > 0)
        node, classes = np.divmod(present, counts.shape[1])
        return cls(
            np.full(len(counts), LEAF, np.int32),
            np.zeros(len(counts)),
            np.zeros((len(counts), 2), np.int32),
            np.bincount(node).astype(np.int32),
            classes.astype(np.int32),
            counts.take(present),
        )

    def as_leaves(self) -> Self:
        return replace(self, feature=np.full_like(self.feature, LEAF))

    def depth(self, roots: Array | int) -> int:
        """The most questions that the trees at these nodes ask of a row."""
        level, depth = np.atleast_1d(roots), 0
        while len(level := np.unique(self.children[level[self.feature[level] != LEAF]])):
            depth += 1
        return depth

    def arrays(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.arrays().values())

    @classmethod
    def checked(cls, arrays: Mapping[str, Array], n: int, K: int) -> Self:
        """Nodes from a file, once it is certain that every row reaches a leaf with a tally."""
        nodes = cls(*(arrays[name] for name in cls.__dataclass_fields__))
        inner = np.flatnonzero(nodes.feature != LEAF)
        children, whole = nodes.children[inner], (nodes.feature, nodes.children, nodes.kinds)
        sound = (
            all(array.dtype.kind == "i" for array in (*whole, nodes.tallied_class))
            and nodes.children.shape == (len(nodes), 2)
            and nodes.feature.shape == nodes.threshold.shape == nodes.kinds.shape
            and nodes.tallied_class.shape == nodes.tallied_weight.shape == (nodes.kinds.sum(),)
            and LEAF <= nodes.feature.min() <= nodes.feature.max() < n
            and ((inner[:, None] < children) & (children < len(nodes))).all()
            and np.bincount(children.ravel(), minlength=1).max() <= 1
            and nodes.kinds.max() <= K
            and 0 <= nodes.tallied_class.min() <= nodes.tallied_class.max() < K
            and min(nodes.kinds.min(), nodes.tallied_weight.min()) > 0
        )
        if not sound:
            raise ValueError("The nodes do not form trees.")
        return nodes

    def walk(self, X: Array, roots: Array, most_steps: float = np.inf) -> Array:
        """m × trees: the node at which each row ends, after at most so many questions."""
        if is_sparse(X):
            parts = pieces(X.shape[0], MOST_CELLS // X.shape[1])
            return np.vstack([self.walk(written_out(X[rows]), roots, most_steps) for rows in parts])
        rows, starts = np.repeat(np.arange(len(X)), len(roots)), np.tile(roots, len(X))
        return self.descend(X, rows, starts, most_steps).reshape(len(X), len(roots))

    def descend(self, X: Array, rows: Array, starts: Array, most_steps: float = np.inf) -> Array:
        """The node at which each of these rows of X ends, from its own starting node."""
        (feature, onward), ends, steps = self.signposts, starts.astype(np.intp), 0
        walking, at, cells, row_start = np.arange(len(ends)), ends, X.ravel(), rows * X.shape[1]
        while len(walking) and steps < most_steps:
            for _ in range(int(min(STRIDE, most_steps - steps))):
                goes_right = cells.take(row_start + feature.take(at)) > self.threshold.take(at)
                at = onward.take(2 * at + goes_right)
            ends[walking], steps = at, steps + STRIDE
            still = np.flatnonzero(self.feature.take(at) != LEAF)
            walking, at, row_start = walking.take(still), at.take(still), row_start.take(still)
        return ends

    def vote(self, X: Array, roots: Array, K: int, most_steps: float = np.inf) -> Array:
        """m × K: each class's share of the training rows where a row ends, averaged over trees."""
        P = np.empty((X.shape[0], K))
        for rows in pieces(len(P), MOST_WALKERS // len(roots)):
            ends = self.walk(X[rows], roots, most_steps)
            P[rows] = self.shares(ends, K) / len(roots)
        return P

    def shares(self, nodes: Array, K: int) -> Array:
        """For each row of `nodes`, the total of each class's shares of their training rows."""
        return self._sum(nodes, self._shares, K)

    def counts(self, nodes: Any, K: int) -> Array:
        """For each of these nodes, how many training rows of each class reach it, by weight."""
        return self._sum(np.reshape(nodes, (-1, 1)), self.tallied_weight, K)

    def _sum(self, nodes: Array, values: Array, K: int) -> Array:
        """For each row of `nodes`, the total by class of a value for each tallied entry."""
        sizes = self.kinds[nodes.ravel()]
        entries = ranges(self._first[nodes.ravel()], sizes)
        row = np.repeat(np.arange(nodes.size) // nodes.shape[1], sizes)
        cells = row * K + self.tallied_class[entries]
        return np.bincount(cells, values[entries], len(nodes) * K).reshape(-1, K)

    @cached_property
    def signposts(self) -> tuple[Array, Array]:
        """Features and flat children, with each leaf leading to itself, so a row can wait there."""
        itself = np.arange(len(self))[:, None]
        onward = np.where(self.feature[:, None] == LEAF, itself, self.children)
        return np.maximum(self.feature, 0, dtype=np.intp), onward.ravel()

    @property
    def totals(self) -> Array:
        """The weight of each node's training rows."""
        return np.add.reduceat(self.tallied_weight, self._first)

    @property
    def pure_class(self) -> Array:
        """The class of each node that holds only one. For a mixed node, it is any of its own."""
        return self.tallied_class[self._first]

    @cached_property
    def _first(self) -> Array:
        return np.cumsum(self.kinds) - self.kinds

    @cached_property
    def _shares(self) -> Array:
        return self.tallied_weight / np.repeat(self.totals, self.kinds)
