"""What `tree.grow` does to a whole level of nodes: choose, question and divide them."""

from collections.abc import Callable

import numpy as np

from mlcore.arrays import Array
from mlcore.models.growing.best_splits import SplitFinder
from mlcore.models.growing.keywords import TreeKeywords
from mlcore.models.growing.members import Members
from mlcore.models.growing.nodes import LEAF
from mlcore.models.growing.purity import Limits

# A threshold lies just above the middle of its gap. A new value exactly in the middle, as is common
# with rounded data, then goes left whatever the rounding errors.
MIDDLE = 0.5001
MOST_PACKS = 16  # Of features, that are shuffled for a level. Then its hands are dealt again.


class Splitter:
    """Splits nodes that hold rows of X."""

    def __init__(self, model: TreeKeywords, X: Array, check_stop: Callable[[], object]) -> None:
        self.model, self.X, self.K = model, np.ascontiguousarray(X), len(model.classes_)
        self.rng = np.random.default_rng(model.seed)
        self.finder = SplitFinder(X, self.K, check_stop)

    def mixed_nodes(self, members: Members, counts: Array, depth: int) -> Array:
        """The nodes that hold several classes and may be split, the lightest first."""
        large_enough = members.sizes >= 2 * self.model.min_samples_leaf
        mixed = (counts > 0).sum(axis=1) > 1
        nodes = np.flatnonzero(mixed & large_enough & (depth != self.model.max_depth))
        # By weight, so that a row of weight 3 and three copies of it are dealt the same hands.
        return nodes[np.add.reduceat(members.weights, members.starts)[nodes].argsort(kind="stable")]

    def best_questions(self, members: Members, root_weight: float) -> tuple[Array, Array]:
        """Each node's feature, or LEAF if none can split it, and the most that a left row may be.

        A node that its random features cannot split is given more, until it has tried all.
        """
        model = self.model
        least = Limits(model.min_samples_leaf, model.min_weight_fraction_leaf * root_weight)
        n, nodes = self.X.shape[1], np.arange(len(members.sizes))
        feature, cut = np.full(len(nodes), LEAF), np.zeros(len(nodes))
        count = self.model.features_to_try(n)
        while len(nodes):
            feature[nodes], cut[nodes] = self.best_of(count, members, least)
            stuck = np.flatnonzero((feature[nodes] == LEAF) & (count < n))
            members, nodes, count = members.of_nodes(stuck), nodes[stuck], min(n, 2 * count)
        return feature, cut

    def best_of(self, count: int, members: Members, least: Limits) -> tuple[Array, Array]:
        """Each node's best question, among `count` random features."""
        return self.finder.best(members, self._deal(count, len(members.sizes)), least)

    def values(self, rows: Array, features: Array) -> Array:
        """One cell of each of these rows."""
        return self.X.take(rows * self.X.shape[1] + features)

    def _deal(self, count: int, nodes: int) -> Array:
        """count × nodes: a hand of different features for each node, from shuffled packs."""
        n = self.X.shape[1]
        if count == n:  # One hand serves all. Its order only settles ties.
            return self.rng.permutation(n)[:, None]
        hands = n // count  # In a pack.
        packs = np.tile(np.arange(n), (min(MOST_PACKS, -(-nodes // hands)), 1))
        dealt = self.rng.permuted(packs, axis=1)[:, : hands * count].reshape(-1, count)
        return dealt.T.take(np.arange(nodes) % len(dealt), axis=1)

    def divide(self, members: Members, feature: Array, cut: Array) -> tuple[Members, Array]:
        """The members of all left children and then of all right ones, and the thresholds."""
        values = self.values(members.rows, feature.repeat(members.sizes))
        right = values > cut.repeat(members.sizes)
        order = np.concatenate([np.flatnonzero(~right), np.flatnonzero(right)])
        on_right = np.add.reduceat(right, members.starts)
        children = members.regrouped(np.concatenate([members.sizes - on_right, on_right]), order)
        values = values[order]
        below = np.maximum.reduceat(values, children.starts)[: len(cut)]
        above = np.minimum.reduceat(values, children.starts[len(cut) :])
        below = below.astype(float)
        threshold = below + MIDDLE * (above - below)
        return children, np.where(threshold < above, threshold, below)
