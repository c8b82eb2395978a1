"""Activation functions, which let a network draw curved boundaries.

Each slope is written in terms of the output a = g(z).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Array, by_class

# e^−60 is 0 for every purpose. Stopping there avoids overflow, and the tiny "denormal" numbers
# that slow a processor down.
EXP_LIMIT = 60


def sigmoid(z: Array) -> Array:
    """g(z) = 1 / (1 + e^−z)"""
    return 1 / (1 + np.exp(np.minimum(-z, EXP_LIMIT)))


def sigmoid_slope(a: Array) -> Array:
    """g′(z) = a (1 − a)"""
    return a * (1 - a)


def tanh_slope(a: Array) -> Array:
    """tanh′(z) = 1 − a²"""
    return 1 - a * a


def relu(z: Array) -> Array:
    """g(z) = max(z, 0)"""
    return np.maximum(z, 0)


def relu_slope(a: Array) -> Array:
    """g′(z) = 1 where the unit is on, and 0 elsewhere."""
    return a > 0


def softmax(Z: Array) -> Array:
    """pₖ = e^zₖ / Σⱼ e^zⱼ along each row. Subtracting the row's largest score changes nothing."""
    Z = by_class(Z)
    E = np.exp(np.maximum(Z - Z.max(axis=-1, keepdims=True), -EXP_LIMIT))
    return E / E.sum(axis=-1, keepdims=True)


def hardmax(Z: Array) -> Array:
    """1 for the largest score of each row, and 0 for the rest."""
    return np.eye(Z.shape[-1])[Z.argmax(axis=-1)]


class Activation(NamedTuple):
    """A function g, and its slope in terms of its output."""

    apply: Callable[[Array], Array]
    slope: Callable[[Array], Array]


ACTIVATIONS = {
    "sigmoid": Activation(sigmoid, sigmoid_slope),
    "tanh": Activation(np.tanh, tanh_slope),
    "relu": Activation(relu, relu_slope),
}
