"""Check a gradient by nudging the parameters and watching the cost."""

from collections.abc import Callable
from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array, as_rows
from mlcore.classifier import Classifier
from mlcore.data.examples import encode_labels
from mlcore.data.splits import one_hot
from mlcore.optim.objective import Objective
from mlcore.refusal import Refusal


def numerical_slope(
    cost: Callable[[Array], float], theta: Array, direction: Array, epsilon: float = 1e-6
) -> float:
    """(J(θ + ε d) − J(θ − ε d)) / 2ε"""
    return (cost(theta + epsilon * direction) - cost(theta - epsilon * direction)) / (2 * epsilon)


def gradient_check(model: Classifier, X: ArrayLike, y: ArrayLike, seed: int = 0) -> float:
    """The relative gap between the model's gradient and numerical slopes: under 10⁻⁶ if right.

    That is ‖exact − numerical‖ / ‖exact + numerical‖, at random parameters, for the slopes along
    three random directions within each layer.
    """
    if not isinstance(model, Classifier):
        raise Refusal(f"{type(model).__name__} has no gradient to check.")
    X = as_rows(X).astype(np.float64)
    classes, y = encode_labels(y, len(X))
    model, Y = copy(model).build(X.shape[1], classes), one_hot(y)
    rng = np.random.default_rng(seed)
    theta = model.initial(rng)
    theta += rng.normal(0, 0.1, theta.shape)  # A model may start at all zeros, which hides faults.
    directions = np.zeros((3 * len(model.shapes_), theta.size))
    for i, direction in enumerate(directions):
        layer = model.unpack(direction)[i // 3]
        layer[:] = rng.normal(0, layer.size**-0.5, layer.shape)
    objective = Objective(model, X, Y)
    exact = directions @ objective.gradient(theta)
    numerical = [numerical_slope(objective.cost, theta, d) for d in directions]
    return float(np.linalg.norm(exact - numerical) / np.linalg.norm(exact + numerical))
