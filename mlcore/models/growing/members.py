"""Which training rows are in which nodes, while trees grow."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlcore.arrays import Array
from mlcore.models.growing.nodes import ranges


@dataclass(frozen=True, eq=False)
class Members:
    """The training rows in some nodes, listed node by node, with their classes and weights."""

    sizes: Array  # How many each node has.
    rows: Array
    y: Array
    weights: Array

    @cached_property
    def starts(self) -> Array:
        """Where each node's members begin."""
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def node(self) -> Array:
        """Each member's node."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    @cached_property
    def place(self) -> Array:
        """Each member's place in its node."""
        return np.arange(len(self.rows)) - self.starts.repeat(self.sizes)

    def counts(self, K: int) -> Array:
        """nodes × K: the weight of each class in each node."""
        return np.bincount(self.node * K + self.y, self.weights, len(self.sizes) * K).reshape(-1, K)

    def of_nodes(self, nodes: Array) -> "Members":
        """The members of these nodes, in this order."""
        sizes = self.sizes[nodes]
        return self.regrouped(sizes, ranges(self.starts[nodes], sizes))

    def of_range(self, nodes: slice) -> "Members":
        """The members of neighbouring nodes, without a copy."""
        sizes, start = self.sizes[nodes], self.starts[nodes.start]
        return self.regrouped(sizes, slice(start, start + sizes.sum()))

    def regrouped(self, sizes: Array, chosen: Array | slice) -> "Members":
        """The chosen members, as nodes of these sizes."""
        return Members(sizes, self.rows[chosen], self.y[chosen], self.weights[chosen])
