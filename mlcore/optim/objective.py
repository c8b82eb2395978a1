"""A model's cost on its training rows, as a function of theta alone.

The mathematics is the model's. This adds what a large or weighted data set needs: rows go through
a piece at a time, and training can be given up between pieces.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from mlcore.arrays import Array, Rows, by_class, pieces


class Objective:
    """J(θ) for a `Classifier`. With weights, m becomes their sum and each loss takes its weight."""

    def __init__(
        self,
        model: Any,
        X: Array,
        Y: Array,
        weights: Array | None = None,
        check_stop: Callable[[], object] = bool,
    ) -> None:
        self.model, self.X, self.Y, self.weights = model, X, Y, weights
        self.check_stop = check_stop
        self.converged = False  # Whether L-BFGS has shown that J can get no lower.
        self.m = len(Y) if weights is None else float(weights.sum())
        self._emphasis = None if weights is None else (weights / weights.mean()).astype(Y.dtype)

    def cost(self, theta: Array) -> float:
        """J on all rows."""
        total = 0.0
        for X, Y, emphasis in self._pieces(None):
            losses = self.model.loss.value(self.model.scores_at(theta, X), Y)
            total += float(np.sum(losses * np.ravel(emphasis), dtype=np.float64))
        return total / len(self.Y) + self.model.penalty(theta, self.m)

    def gradient(self, theta: Array, batch: Array | None = None) -> Array:
        """∂J/∂θ on a batch of rows, or on all: the mean of its pieces' gradients."""
        size, total = len(self.Y if batch is None else batch), None
        for X, Y, emphasis in self._pieces(batch):
            g = self.model.gradient(theta, X, Y, self.m, emphasis)
            if len(Y) == size:
                return g
            total = len(Y) / size * g + (0 if total is None else total)
        assert total is not None
        return total

    def _pieces(self, batch: Array | None) -> Iterator[tuple[Array, Array, Array | float]]:
        for piece in pieces(len(self.Y if batch is None else batch), self.model.piece):
            self.check_stop()
            rows: Rows = piece if batch is None else batch[piece]
            emphasis = 1.0 if self._emphasis is None else self._emphasis[rows, None]
            yield self._rows[rows], by_class(self.Y[rows]), emphasis

    @cached_property
    def _rows(self) -> Array:
        """X in Y's precision, stored row by row so that a batch is quick to gather."""
        X = self.X.astype(self.Y.dtype, copy=False)
        return np.ascontiguousarray(X) if isinstance(X, np.ndarray) else X
