"""One gradient by a loop and by a matrix product, against the clock."""

from functools import partial
from math import exp
from timeit import repeat, timeit
from typing import NamedTuple

import numpy as np

from classlab import catalog
from classlab.figures import text
from classlab.lessons import figures
from classlab.lessons.descent.tumours import one_classifier

TIMED_DIGITS = 200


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
    model, theta = one_classifier(X.shape[1]), np.linspace(-0.1, 0.1, 1 + X.shape[1])
    loop = partial(gradient_by_loop, theta.tolist(), X.tolist(), y.tolist())
    matrix = partial(model.gradient, theta, X, y[:, None])
    gap = float(np.abs(matrix() - loop()).max())  # This also warms both up.
    return Race(timeit(loop, number=1), min(repeat(matrix, number=1)), gap)


def result() -> str:
    loop, matrix, gap = race()
    times = text.headline(
        (text.duration(loop), "by a Python loop"),
        (text.duration(matrix), "by a matrix product"),
        (f"{loop / matrix:,.0f}×", "as fast"),
    )
    caption = f"One gradient over {TIMED_DIGITS} digits, timed just now in both ways."
    return figures.captioned(f"{caption} The results differ by {gap:.0e}.", times)
