"""A decision tree: ask whether one feature is above a threshold, and then another, and so on.

Each node asks the question that best parts its training rows by class, as measured by `gini`. A row
is given the classes of the training rows in its leaf. A step of training is one more level.
The folder `growing` rates all of a level's questions at once.
"""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.arrays import Array
from mlcore.data.examples import Examples
from mlcore.models.growing.keywords import TreeKeywords
from mlcore.models.growing.members import Members
from mlcore.models.growing.nodes import LEAF, Nodes
from mlcore.models.growing.sparse_splitter import splitter_for
from mlcore.models.growing.splitter import Splitter
from mlcore.schedule import Schedule


def gini(counts: Array) -> Array:
    """1 − Σₖ pₖ²: the chance that two rows drawn from a node are of different classes."""
    p = counts / counts.sum(axis=-1, keepdims=True)
    return 1 - (p**2).sum(axis=-1)


def grow(splitter: Splitter, members: Members, first: int = 0) -> Iterator[Nodes]:
    """Each level of the trees whose roots hold these rows. Nodes are numbered from `first`.

    Every mixed node asks the question that leaves the least impurity, L·gini(left) + R·gini(right)
    for sides of L and R rows. Its rows go to two children, and those are the next level.
    """
    depth, root_weight = 0, members.weights.sum() / len(members.sizes)
    while len(members.sizes):
        counts = members.counts(splitter.K)
        level, asking = Nodes.leaves(counts), splitter.mixed_nodes(members, counts, depth)
        members = members.of_nodes(asking)
        feature, cut = splitter.best_questions(members, root_weight)
        if len(found := np.flatnonzero(feature != LEAF)) < len(asking):  # Equal rows stay mixed.
            members, asking = members.of_nodes(found), asking[found]
        members, thresholds = splitter.divide(members, feature[found], cut[found])
        first, depth = first + len(level), depth + 1
        level.feature[asking], level.threshold[asking] = feature[found], thresholds
        level.children[asking] = first + np.arange(2 * len(asking)).reshape(2, -1).T
        yield level


@dataclass(eq=False)
class DecisionTree(TreeKeywords):
    """A tree of yes-or-no questions, `depth_` deep, that begins at node `root_` of `nodes_`."""

    max_depth: int | None = None

    step_name = "level"
    keeps_sparse = True

    def learn(self, examples: Examples, schedule: Schedule) -> Iterator[float]:
        X, y, weights = examples
        m, splitter = len(y), splitter_for(self, X, schedule.check_stop)
        weights = np.ones(m, int) if weights is None else weights
        levels: list[Nodes] = []
        for level in grow(splitter, Members(np.array([m]), np.arange(m), y, weights)):
            levels.append(level)
            if schedule.watched or (level.feature == LEAF).all():
                # The newest level ends in leaves for now.
                self.nodes_ = Nodes.joined([*levels[:-1], level.as_leaves()])
                self.root_, self.depth_ = 0, len(levels) - 1
                yield self.depth_

    def scores(self, X: Array) -> Array:
        """Each class's share of the training rows in a row's leaf."""
        return self.nodes_.vote(X, np.array([self.root_]), len(self.classes_), self.depth_)

    def node_of(self, X: Array, depth: int) -> Array:
        """The node that each row has reached after this many questions, or its leaf."""
        return self.nodes_.walk(X, np.array([self.root_]), min(depth, self.depth_))[:, 0]

    def path(self, x: Array) -> list[int]:
        """The nodes that one row passes, from the root to its leaf."""
        path, nodes = [self.root_], self.nodes_
        while len(path) <= self.depth_ and (j := nodes.feature[path[-1]]) != LEAF:
            path.append(int(nodes.children[path[-1], int(x[j] > nodes.threshold[path[-1]])]))
        return path

    def state(self) -> dict[str, Array]:
        return self.nodes_.arrays() | {"root": np.array([self.root_]), "depth": self.frame()}

    def restore(self, state: Mapping[str, Array]) -> Self:
        self.nodes_ = Nodes.checked(state, self.n_features_in_, len(self.classes_))
        self.root_, self.depth_ = int(state["root"][0]), int(state["depth"][0])
        return self

    def frame(self) -> Array:
        return np.array([self.depth_])

    def rewind(self, frame: Array, X: Array, y: Array) -> Self:
        earlier = copy(self)
        earlier.depth_ = int(frame[0])
        return earlier
