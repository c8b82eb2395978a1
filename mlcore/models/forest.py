"""A random forest: many deep trees that differ by chance, and the average of their answers.

Each tree learns from its own bootstrap sample, which is as many rows as there are, drawn with
replacement. Each node may ask about only a few random features. One such tree is poor, but their
mistakes differ, and so they cancel. A step of training is one more tree.
"""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from mlcore.arrays import Array
from mlcore.data.examples import Examples
from mlcore.data.fingerprints import fingerprints
from mlcore.models.growing.keywords import TreeKeywords
from mlcore.models.growing.members import Members
from mlcore.models.growing.nodes import Nodes
from mlcore.models.growing.sparse_splitter import splitter_for
from mlcore.models.tree import DecisionTree, grow
from mlcore.refusal import Refusal, whole
from mlcore.schedule import Schedule

ROWS_SIDE_BY_SIDE = 100_000  # Trees are grown together until they have about this many rows.
CELLS_SIDE_BY_SIDE = 40_000_000  # Or this many cells, since a node may be dealt every feature.
MOST_BYTES = 500_000_000  # Of all trees, which then about fill the largest model file.
MOST_DRAWS_A_ROW = 4  # On average, however heavy the rows' weights are.


@dataclass(eq=False)
class RandomForest(TreeKeywords):
    """`n_estimators` trees, which begin at the nodes `roots_` of `nodes_`."""

    n_estimators: int = 100
    max_features: int | float | str | None = field(default="sqrt", kw_only=True)

    step_name = "tree"
    keeps_sparse = True

    def check_keywords(self) -> None:
        super().check_keywords()
        whole("n_estimators", self.n_estimators)

    def learn(self, examples: Examples, schedule: Schedule) -> Iterator[float]:
        X, y, _ = examples
        splitter, bootstrap = splitter_for(self, X, schedule.check_stop), _Bootstrap(examples)
        together = max(1, min(ROWS_SIDE_BY_SIDE // len(y), CELLS_SIDE_BY_SIDE // (X.size or 1)))
        parts: list[Nodes] = []
        roots: list[int] = []
        while (grown := len(roots)) < self.n_estimators:
            count, first = min(together, self.n_estimators - grown), sum(map(len, parts))
            times = np.array([bootstrap.times_drawn(splitter.rng) for _ in range(count)])
            tree, rows = np.nonzero(times)
            samples = Members(np.bincount(tree), rows, y[rows], times[tree, rows])
            parts += grow(splitter, samples, first)
            roots += range(first, first + count)
            if sum(part.nbytes for part in parts) / len(roots) * self.n_estimators > MOST_BYTES:
                raise Refusal(
                    f"{self.n_estimators} trees as large as these would not fit in memory: use "
                    "fewer trees, or limit their depth."
                )
            if schedule.watched or len(roots) == self.n_estimators:
                self.nodes_ = parts[0] = Nodes.joined(parts)
                del parts[1:]
                for trees in range(grown + 1, len(roots) + 1):
                    self.roots_ = np.array(roots[:trees])
                    yield trees

    def scores(self, X: Array) -> Array:
        """The mean of the trees' probabilities."""
        return self.nodes_.vote(X, self.roots_, len(self.classes_))

    def tree(self, number: int) -> DecisionTree:
        """One of the trees, counted from 0, as a model of its own."""
        tree = DecisionTree(self.max_depth).build(self.n_features_in_, self.classes_)
        tree.nodes_, tree.root_ = self.nodes_, int(self.roots_[number])
        tree.depth_ = self.nodes_.depth(tree.root_)
        return tree

    def state(self) -> dict[str, Array]:
        return self.nodes_.arrays() | {"roots": self.roots_}

    def restore(self, state: Mapping[str, Array]) -> Self:
        self.nodes_ = Nodes.checked(state, self.n_features_in_, len(self.classes_))
        self.roots_ = state["roots"]
        ends = np.concatenate([[-1], self.roots_, [len(self.nodes_)]])
        if not (np.diff(ends) > 0).all() or len(self.roots_) > self.n_estimators:
            raise ValueError("The roots are not those of different trees.")
        return self

    def frame(self) -> Array:
        return np.array([len(self.roots_)])

    def rewind(self, frame: Array, X: Array, y: Array) -> Self:
        earlier = copy(self)
        earlier.roots_ = self.roots_[: int(frame[0])]
        return earlier


class _Bootstrap:
    """Draws rows with replacement, in proportion to their weights.

    The rows are lined up by their content, so that neither their order in the table, nor whether
    one has weight 3 or stands there three times, changes the forest. Their last digits, in which
    one computer's arithmetic differs from another's, play no part in that order.
    """

    def __init__(self, examples: Examples) -> None:
        X, y, weights = examples
        self.order = np.lexsort([y, fingerprints(X, np.float32)])
        self.ends = np.cumsum(np.ones(len(y)) if weights is None else weights[self.order])
        self.draws = int(np.clip(round(self.ends[-1]), len(y), MOST_DRAWS_A_ROW * len(y)))

    def times_drawn(self, rng: np.random.Generator) -> Array:
        places = np.searchsorted(self.ends, np.sort(rng.random(self.draws)) * self.ends[-1])
        return np.bincount(self.order[places], minlength=len(self.order))
