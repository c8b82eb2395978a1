"""One logistic classifier: its cost along one weight, and its gradient by loop and by matrix."""

from functools import cache, partial
from math import exp
from timeit import repeat, timeit
from typing import NamedTuple

import numpy as np

import mlcore
from classlab import catalog
from mlcore.arrays import Array

TIMED_DIGITS = 200


def _one_classifier(n: int) -> mlcore.OneVsAll:
    return mlcore.OneVsAll(lam=0).build(n, np.array([1]))


@cache
def flowers() -> tuple[Array, Array]:
    """Versicolor (y = 0) and virginica (y = 1). x is the petal's width above their mean, in cm."""
    iris = catalog.built_in("iris")
    widths, species = iris.X[iris.y > 0, 3], iris.y[iris.y > 0]
    return widths - widths.mean(), species - 1.0


def cost_and_slope(w: float) -> tuple[float, float]:
    """J and ∂J/∂w on the flowers, with the bias held at 0."""
    x, y = flowers()
    model, given = _one_classifier(1), (np.array([0, w], float), x[:, None], y[:, None])
    return model.cost(*given), float(model.gradient(*given)[1])


def gradient_by_loop(theta: list[float], X: list[list[float]], y: list[float]) -> list[float]:
    """The same sums as the matrix product, one number at a time."""
    slopes = [0.0] * len(theta)
    for row, label in zip(X, y, strict=True):
        z = theta[0]
        for j, x in enumerate(row, 1):
            z += theta[j] * x
        error = (1 / (1 + exp(-z)) - label) / len(X)
        slopes[0] += error
        for j, x in enumerate(row, 1):
            slopes[j] += error * x
    return slopes


class Race(NamedTuple):
    """The seconds that a loop and a matrix product take, and the gap between their results."""

    loop: float  # Seconds.
    matrix: float
    gap: float  # The largest difference between their answers.


def race() -> Race:
    """Time both ways to the gradient of "is it a 3?", on this computer."""
    digits = catalog.built_in("digits")
    rows = np.arange(0, len(digits.y), len(digits.y) // TIMED_DIGITS)
    X, y = digits.X[rows], 1.0 * (digits.y[rows] == 3)
    model, theta = _one_classifier(X.shape[1]), np.linspace(-0.1, 0.1, 1 + X.shape[1])
    loop = partial(gradient_by_loop, theta.tolist(), X.tolist(), y.tolist())
    matrix = partial(model.gradient, theta, X, y[:, None])
    gap = float(np.abs(matrix() - loop()).max())  # This also warms both up.
    return Race(timeit(loop, number=1), min(repeat(matrix, number=1)), gap)
