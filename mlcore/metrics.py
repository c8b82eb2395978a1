"""How good predictions are. Where a function takes K, classes are the numbers 0 to K − 1."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.refusal import Refusal

TINY = np.finfo(np.float64).eps  # Stands in for a probability of 0, which has no logarithm.


def accuracy(y: ArrayLike, predicted: ArrayLike, weights: Any = None) -> float:
    """The share of predictions that are right."""
    predicted = np.ravel(predicted)
    return float(np.average(_one_each(y, len(predicted)) == predicted, weights=weights))


def accuracy_interval(share: float, m: int, z: float = 1.959964) -> tuple[float, float]:
    """Wilson's 95% interval for the true accuracy, after getting a share p of m rows right.

    (p + z²/2m ± z·√(p(1 − p)/m + z²/4m²)) / (1 + z²/m)
    """
    middle = (share + z**2 / (2 * m)) / (1 + z**2 / m)
    reach = z * (share * (1 - share) / m + z**2 / (4 * m**2)) ** 0.5 / (1 + z**2 / m)
    return max(0.0, middle - reach), min(1.0, middle + reach)


def log_loss(y: ArrayLike, P: Array) -> float:
    """−1/m · Σᵢ log p(the right class). A probability of 0 counts as 2·10⁻¹⁶."""
    m, K = P.shape
    right = P[np.arange(m), _class_numbers(_one_each(y, m), K)].astype(np.float64)
    return float(np.mean(-np.log(np.maximum(right, TINY))))


def binary_cross_entropy(Y: Array, P: Array) -> Array:
    """−[y log p + (1 − y) log(1 − p)], for each row and class."""
    return -np.log(np.maximum(np.where(Y == 1, P, 1 - P), TINY))


def confusion(y: ArrayLike, predicted: ArrayLike, K: int) -> Array:
    """K × K counts: row i, column j holds the examples of class i that were called j."""
    j = _class_numbers(np.ravel(predicted), K)
    i = _class_numbers(_one_each(y, len(j)), K)
    return np.bincount(i * K + j, minlength=K * K).reshape(K, K)


def precision_recall(counts: Array) -> tuple[Array, Array]:
    """For each class, the share right of those called it, and of those that are it.

    Either is NaN where there are no such examples.
    """
    right = counts.diagonal()
    with np.errstate(invalid="ignore"):
        return right / counts.sum(axis=0), right / counts.sum(axis=1)


def _one_each(y: ArrayLike, m: int) -> Array:
    """The labels of m predictions, flat. A column would be broadcast into m × m."""
    y = np.ravel(y)
    if len(y) != m:
        raise Refusal(f"There are {len(y)} labels for {m} predictions.")
    return y


def _class_numbers(y: Array, K: int) -> Array:
    if not np.isin(y, np.arange(K)).all():
        raise Refusal(f"The {K} classes must be the numbers from 0 to {K - 1}.")
    return y.astype(np.intp)
