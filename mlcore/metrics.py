"""How good predictions are. Where a function takes K, classes are the numbers 0 to K − 1."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array


def accuracy(y: ArrayLike, predicted: ArrayLike) -> float:
    """The share of predictions that are right."""
    y, predicted = np.ravel(y), np.ravel(predicted)
    if len(y) != len(predicted):
        raise ValueError(f"There are {len(y)} labels for {len(predicted)} predictions.")
    return float(np.mean(y == predicted))


def accuracy_interval(share: float, m: int, z: float = 1.959964) -> tuple[float, float]:
    """Wilson's 95% interval for the true accuracy, after getting `share` of m rows right."""
    middle = (share + z**2 / (2 * m)) / (1 + z**2 / m)
    reach = z * (share * (1 - share) / m + z**2 / (4 * m**2)) ** 0.5 / (1 + z**2 / m)
    return max(0.0, middle - reach), min(1.0, middle + reach)


def log_loss(y: ArrayLike, P: Array) -> float:
    """−1/m · Σᵢ log p(the right class). A probability of 0 counts as 2·10⁻¹⁶."""
    right = P[np.arange(len(P)), np.asarray(y)].astype(np.float64)
    return float(np.mean(-np.log(np.maximum(right, np.finfo(np.float64).eps)))) + 0.0


def binary_cross_entropy(Y: Array, P: Array) -> Array:
    """−[y log p + (1 − y) log(1 − p)], for each row and class."""
    return -np.log(np.maximum(np.where(Y == 1, P, 1 - P), np.finfo(np.float64).eps))


def confusion(y: ArrayLike, predicted: ArrayLike, K: int) -> Array:
    """K × K counts: row i, column j holds the examples of class i that were called j."""
    cells = np.asarray(y, np.intp) * K + np.asarray(predicted, np.intp)
    return np.bincount(cells, minlength=K * K).reshape(K, K)


def precision_recall(counts: Array) -> tuple[Array, Array]:
    """For each class, the share right of those called it, and of those that are it.

    Either is NaN where there are no such examples.
    """
    right = counts.diagonal()
    with np.errstate(invalid="ignore"):
        return right / counts.sum(axis=0), right / counts.sum(axis=1)
