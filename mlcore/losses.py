"""How wrong scores Z are, given one-hot labels Y (both m × K).

There are two ways to turn scores into outputs P, each with its own cross-entropy. Both turn out
to have the same slope, ∂loss/∂Z = P − Y.
"""

from typing import Protocol

import numpy as np

from mlcore.activations import sigmoid, sigmoid_slope, softmax
from mlcore.arrays import Array, by_class


class Loss(Protocol):
    """What a gradient-trained model needs of its loss."""

    independent: bool  # Whether each class is judged apart from the others.

    def value(self, Z: Array, Y: Array) -> Array:
        """The loss of each row."""

    def slope(self, Z: Array, Y: Array) -> Array:
        """∂loss/∂Z"""

    def probabilities(self, Z: Array) -> Array:
        """The scores as shares of 1."""


def softplus(z: Array) -> Array:
    """log(1 + e^z), in a form that cannot overflow."""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


class SigmoidLoss:
    """Each class answers its own yes-or-no question, independently of the others."""

    independent = True
    outputs = staticmethod(sigmoid)

    @staticmethod
    def value(Z: Array, Y: Array) -> Array:
        """−Σₖ [y log g(z) + (1 − y) log(1 − g(z))] for each row, which is Σₖ log(1 + e^z) − y z."""
        return (softplus(Z) - Y * Z).sum(axis=1)

    @staticmethod
    def slope(Z: Array, Y: Array) -> Array:
        """∂loss/∂z = g(z) − y"""
        return sigmoid(Z) - Y

    @staticmethod
    def curvature(P: Array, D: Array) -> Array:
        """The loss's second derivative as the scores move along D: Σᵢ p(1 − p) d², by class."""
        return np.vecdot((sigmoid_slope(P) * D).T, D.T)

    @staticmethod
    def probabilities(Z: Array) -> Array:
        """The outputs rescaled to sum to 1, through their logarithms in case all are near 0."""
        return softmax(-softplus(-Z))


class SoftmaxLoss:
    """The classes share one unit of probability."""

    independent = False
    outputs = probabilities = staticmethod(softmax)

    @staticmethod
    def value(Z: Array, Y: Array) -> Array:
        """−Σₖ y log p for each row, which is log Σₖ e^z − Σₖ y z."""
        Z = by_class(Z)
        Z = Z - Z.max(axis=1, keepdims=True)
        return np.log(np.exp(Z).sum(axis=1)) - (Y * Z).sum(axis=1)

    @staticmethod
    def slope(Z: Array, Y: Array) -> Array:
        """∂loss/∂z = p − y"""
        return softmax(Z) - Y

    @staticmethod
    def curvature(P: Array, D: Array) -> Array:
        """The loss's second derivative as the scores move along D: Σᵢ p (d − Σₖ p d)², by class."""
        spread = D - (P * D).sum(axis=1, keepdims=True)
        return np.vecdot((P * spread).T, spread.T)


CrossEntropy = SigmoidLoss | SoftmaxLoss
LOSSES: dict[str, CrossEntropy] = {"sigmoid": SigmoidLoss(), "softmax": SoftmaxLoss()}
