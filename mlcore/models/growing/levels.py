"""Growing trees from their roots: split every mixed node of a level, and go on to the next."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import isqrt

import numpy as np

from mlcore.arrays import Array
from mlcore.model import Model
from mlcore.models.growing.best_splits import SplitFinder
from mlcore.models.growing.members import Members
from mlcore.models.growing.nodes import LEAF, Nodes
from mlcore.models.growing.purity import Limits
from mlcore.refusal import Refusal, number, whole

# A threshold lies just above the middle of its gap. A new value exactly in the middle, as is common
# with rounded data, then goes left whatever the rounding errors.
MIDDLE = 0.5001
MOST_PACKS = 16  # Of features, that are shuffled for a level. Then its hands are dealt again.


@dataclass(kw_only=True, eq=False)
class TreeKeywords(Model):
    """What a tree and a forest can both be told."""

    max_depth: int | None = None
    min_samples_leaf: int = 1
    min_weight_fraction_leaf: float = 0.0
    max_features: int | float | str | None = None  # Tried at each node: a count, share or rule.
    seed: int | None = 0

    def check_keywords(self) -> None:
        if self.max_depth is not None:
            whole("max_depth", self.max_depth)
        if self.seed is not None:
            whole("seed", self.seed, least=0)
        whole("min_samples_leaf", self.min_samples_leaf)
        number("min_weight_fraction_leaf", self.min_weight_fraction_leaf)
        self.features_to_try(1)

    def features_to_try(self, n: int) -> int:
        rule, rules = self.max_features, {None: n, "sqrt": isqrt(n), "log2": n.bit_length() - 1}
        if isinstance(rule, float) and 0 < rule <= 1:
            return max(1, int(rule * n))
        if isinstance(rule, str) and rule not in rules:
            raise Refusal(f'max_features must be "sqrt", "log2" or a number, not {rule!r:.40}.')
        named = rule is None or isinstance(rule, str)
        return max(1, rules[rule]) if named else min(n, whole("max_features", rule))  # type: ignore[index]

    def probabilities(self, Z: Array) -> Array:
        return Z


class Grower:
    """Grows trees on the rows of X."""

    def __init__(self, model: TreeKeywords, X: Array, check_stop: Callable[[], object]) -> None:
        self.model, self.X, self.K = model, np.ascontiguousarray(X), len(model.classes_)
        self.rng = np.random.default_rng(model.seed)
        self.finder = SplitFinder(X, self.K, check_stop)

    def levels(self, members: Members, first: int = 0) -> Iterator[Nodes]:
        """Each level's nodes, numbered from `first`, for trees whose roots have these members."""
        model, depth = self.model, 0
        root_weight = members.weights.sum() / len(members.sizes)
        least = Limits(model.min_samples_leaf, model.min_weight_fraction_leaf * root_weight)
        while count := len(members.sizes):
            kinds, classes, weights = self._tally(members)
            may_split = (kinds > 1) & (members.sizes >= 2 * least.rows) & (depth != model.max_depth)
            nodes = np.flatnonzero(may_split)
            # By weight, so that a row of weight 3 and three copies of it are dealt the same hands.
            totals = np.add.reduceat(members.weights, members.starts)
            nodes = nodes[totals[nodes].argsort(kind="stable")]
            members = members.of_nodes(nodes)
            feature, threshold = np.full(count, LEAF, np.int32), np.zeros(count)
            feature[nodes], cut = self._best_splits(members, least)
            if len(found := np.flatnonzero(feature[nodes] != LEAF)) < len(nodes):
                members, nodes, cut = members.of_nodes(found), nodes[found], cut[found]
            members, threshold[nodes] = self._divide(members, feature[nodes], cut)
            first, depth = first + count, depth + 1
            children = np.zeros((count, 2), np.int32)
            children[nodes] = first + np.arange(2 * len(nodes)).reshape(2, -1).T
            yield Nodes(feature, threshold, children, kinds, classes, weights)

    def _tally(self, members: Members) -> tuple[Array, Array, Array]:
        """How many classes each node has, and each such class with its weight."""
        counts = members.counts(self.K).ravel()
        present = np.flatnonzero(counts > 0)
        node, classes = np.divmod(present, self.K)
        return np.bincount(node).astype(np.int32), classes.astype(np.int32), counts[present]

    def _best_splits(self, members: Members, least: Limits) -> tuple[Array, Array]:
        """A node that its random features cannot split is given more, until it has tried all."""
        n, nodes = self.X.shape[1], np.arange(len(members.sizes))
        feature, cut = np.full(len(nodes), LEAF), np.zeros(len(nodes))
        count = self.model.features_to_try(n)
        while len(nodes):
            hands = self._deal(count, len(nodes))
            feature[nodes], cut[nodes] = self.finder.best(members, hands, least)
            stuck = np.flatnonzero((feature[nodes] == LEAF) & (count < n))
            members, nodes, count = members.of_nodes(stuck), nodes[stuck], min(n, 2 * count)
        return feature, cut

    def _deal(self, count: int, nodes: int) -> Array:
        """count × nodes: a hand of different features for each node, from shuffled packs."""
        n = self.X.shape[1]
        if count == n:  # One hand serves all. Its order only settles ties.
            return self.rng.permutation(n)[:, None]
        hands = n // count  # In a pack.
        packs = np.tile(np.arange(n), (min(MOST_PACKS, -(-nodes // hands)), 1))
        dealt = self.rng.permuted(packs, axis=1)[:, : hands * count].reshape(-1, count)
        return dealt.T.take(np.arange(nodes) % len(dealt), axis=1)

    def _divide(self, members: Members, feature: Array, cut: Array) -> tuple[Members, Array]:
        """The members of all left children and then of all right ones, and the thresholds."""
        cells = members.rows * self.X.shape[1] + feature.repeat(members.sizes)
        values = self.X.take(cells)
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
