"""Nearest neighbours: remember every example, and let the k closest to a new row vote on it.

There is nothing to train, so its steps are the number of examples that it has been given.
"""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np

from mlcore.arrays import Array, pieces
from mlcore.data.examples import Examples, first_examples, growing_samples
from mlcore.model import Model
from mlcore.models.nearest_rows import NearestRows
from mlcore.refusal import whole
from mlcore.schedule import Schedule

MOST_VOTERS = 2**22  # Rows × neighbours that are dealt with at a time.


@dataclass(eq=False)
class KNeighbors(Model):
    """The k nearest training rows vote, and a class's probability is its share of the votes."""

    n_neighbors: int = 5

    step_name = "example"
    keeps_sparse = True

    def check_keywords(self) -> None:
        whole("n_neighbors", self.n_neighbors)

    def training_bytes(self, X: Array, K: int) -> float:
        return 12 * X.size  # The latest sample, and the search's own copy in float32.

    def learn(self, examples: Examples, schedule: Schedule) -> Iterator[float]:
        # Shares that add up to 1 are no counts of rows: with them, every row would get a vote.
        heavier = 1 if examples.weights is None else max(1, 1 / examples.weights.mean())
        for X, y, weights in growing_samples(examples, schedule.watched):
            weights = np.ones(len(y)) if weights is None else weights
            self.restore({"X": X, "y": y, "weights": weights * heavier})
            yield len(y)

    def neighbours(self, X: Array) -> tuple[Array, Array]:
        """For each row, the training rows that vote, nearest first, and each one's votes.

        There are k votes to give out. A row of weight 3 stands for three, so it takes up to three.
        """
        nearest = self._search.nearest(X, self.most_voters)
        weights = self.weights_[nearest]
        already_given = weights.cumsum(axis=1) - weights
        return nearest, np.clip(self.n_neighbors - already_given, 0, weights)

    def scores(self, X: Array) -> Array:
        """Each class's share of the votes."""
        tally = np.zeros((X.shape[0], len(self.classes_)))
        for piece in pieces(len(tally), MOST_VOTERS // self.most_voters):
            nearest, votes = self.neighbours(X[piece])
            np.add.at(tally[piece], (np.arange(len(nearest))[:, None], self.y_[nearest]), votes)
        return tally / tally.sum(axis=1, keepdims=True)

    def probabilities(self, Z: Array) -> Array:
        return Z

    @property
    def most_voters(self) -> int:
        """k, or more where rows weigh less than 1."""
        return min(len(self.y_), ceil(self.n_neighbors / self._least_weight))

    def restore(self, state: Mapping[str, Array]) -> Self:
        X, y, weights = self.X_, self.y_, self.weights_ = state["X"], state["y"], state["weights"]
        self._search, self._least_weight = NearestRows(X), weights.min()
        fits = X.shape == (len(y), self.n_features_in_) and y.shape == weights.shape
        if not (fits and self._least_weight > 0 and 0 <= y.min() <= y.max() < len(self.classes_)):
            raise ValueError("The examples do not fit the model.")
        return self

    def frame(self) -> Array:
        return np.array([len(self.y_)])

    def rewind(self, frame: Array, X: Array, y: Array) -> Self:
        rows = first_examples(self.y_, int(frame[0]))
        return copy(self).restore({name: array[rows] for name, array in self.state().items()})
