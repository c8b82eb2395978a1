"""The model contract: one flat parameter vector and a batch give scores, a cost and a gradient.

theta holds every layer's matrix Theta, end to end. A model says what shapes they have, how to go
forward through them, and how to go back. It knows no optimiser.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from mlcore.arrays import Array
from mlcore.losses import Loss


class Model(ABC):
    lam: float
    shapes_: list[tuple[int, int]]
    theta_: Array  # The trained parameters.
    piece = 4096  # Rows that go through at a time, which bounds the memory of a large batch.

    @property
    @abstractmethod
    def loss(self) -> Loss:
        """How the scores are judged."""

    @abstractmethod
    def shapes(self, n: int, K: int) -> list[tuple[int, int]]:
        """Each layer's (units, 1 + inputs), for n features and K classes."""

    @abstractmethod
    def forward(self, Thetas: list[Array], X: Array) -> tuple[Array, Any]:
        """The scores Z, and whatever `backward` needs to know of how they came about."""

    @abstractmethod
    def backward(self, Thetas: list[Array], trace: Any, delta: Array, out: list[Array]) -> Any:
        """From delta = ∂J/∂Z, write each layer's ∂J/∂Theta into `out`."""

    def initial(self, rng: np.random.Generator) -> Array:
        """Zero biases, and random weights within ±√(6 / (inputs + units)), so that units differ."""
        layers = []
        for units, width in self.shapes_:
            limit = np.sqrt(6 / (width - 1 + units))
            W = rng.uniform(-limit, limit, (units, width - 1))
            layers.append(np.column_stack([np.zeros(units), W]).ravel())
        return np.concatenate(layers)

    def unpack(self, theta: Array) -> list[Array]:
        """Each layer's Theta, as a view into the flat vector."""
        Thetas, start = [], 0
        for units, width in self.shapes_:
            Thetas.append(theta[start : start + units * width].reshape(units, width))
            start += units * width
        return Thetas

    def weights_only(self, theta: Array) -> Array:
        """A copy of theta with 0 for every bias, because the penalty leaves biases out."""
        weights = theta.copy()
        for Theta in self.unpack(weights):
            Theta[:, 0] = 0
        return weights

    def scores(self, theta: Array, X: Array) -> Array:
        """Z: one score for each example and class."""
        Thetas = self.unpack(theta)
        pieces = [X[start : start + self.piece] for start in range(0, len(X), self.piece)]
        return np.concatenate([self.forward(Thetas, piece)[0] for piece in pieces])

    def penalty(self, theta: Array, m: int) -> float:
        """λ/2m · Σ w²"""
        w = self.weights_only(theta).astype(np.float64)
        return float(self.lam / (2 * m) * (w @ w))

    def cost(self, theta: Array, X: Array, Y: Array) -> float:
        """J = 1/m · Σᵢ loss(zᵢ, yᵢ) + λ/2m · Σ w²"""
        losses = self.loss.value(self.scores(theta, X), Y)
        return float(losses.mean(dtype=np.float64)) + self.penalty(theta, len(X))

    def gradient(self, theta: Array, X: Array, Y: Array, m: int | None = None) -> Array:
        """∂J/∂θ: the errors (P − Y)/m sent backward, plus λ/m · w.

        For a mini-batch, m is the size of the whole training set, so that λ means the same.
        """
        Thetas, total = self.unpack(theta), None
        for start in range(0, len(X), self.piece):
            rows = slice(start, start + self.piece)
            Z, trace = self.forward(Thetas, X[rows])
            delta = (self.loss.outputs(Z) - Y[rows]) / len(X)
            part = np.empty_like(theta)
            self.backward(Thetas, trace, delta, self.unpack(part))
            total = part if total is None else total + part
        assert total is not None
        if self.lam:
            total += float(self.lam) / (m or len(X)) * self.weights_only(theta)
        return total
