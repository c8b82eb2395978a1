"""How good predictions are. Where a function takes K, classes are the numbers 0 to K − 1."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.refusal import Refusal

TINY = np.finfo(np.float64).eps  # Stands in for a probability of 0, which has no logarithm.


def accuracy(y: ArrayLike, predicted: ArrayLike, weights: Any = None) -> float:
    """The share of predictions that are right."""
    y, predicted = _comparable(y, predicted)
    return float(np.average(y == predicted, weights=weights))


def best_other(Z: Array, k: ArrayLike) -> Array:
    """Each row's class of highest score, apart from k: one class, or one for each row."""
    return np.where(np.arange(Z.shape[1]) == np.reshape(k, (-1, 1)), -np.inf, Z).argmax(axis=1)


def accuracy_interval(share: float, m: int, z: float = 1.959964) -> tuple[float, float]:
    """Wilson's 95% interval for the true accuracy, after getting a share p of m rows right.

    (p + z²/2m ± z·√(p(1 − p)/m + z²/4m²)) / (1 + z²/m)
    """
    middle = (share + z**2 / (2 * m)) / (1 + z**2 / m)
    reach = z * (share * (1 - share) / m + z**2 / (4 * m**2)) ** 0.5 / (1 + z**2 / m)
    return max(0.0, middle - reach), min(1.0, middle + reach)


def log_loss(y: ArrayLike, P: ArrayLike) -> float:
    """−1/m · Σᵢ log p(the right class). A probability of 0 counts as 2·10⁻¹⁶."""
    P = np.asarray(P)
    P = np.column_stack([1 - P, P]) if P.ndim == 1 else P  # They are those of class 1 alone.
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


def precision_recall(counts: ArrayLike) -> tuple[Array, Array]:
    """For each class, the share right of those called it, and of those that are it.

    Either is NaN where there are no such examples.
    """
    counts = np.asarray(counts)
    right = counts.diagonal()
    with np.errstate(invalid="ignore"):
        return right / counts.sum(axis=0), right / counts.sum(axis=1)


def baseline_accuracy(y_training: ArrayLike, y: ArrayLike) -> float:
    """The accuracy on y of always answering the training rows' commonest class."""
    return float(np.mean(np.ravel(y) == commonest(y_training)))


def commonest(y: ArrayLike) -> Any:
    """The label that occurs most often. Of several, the first in order."""
    labels, counts = np.unique(np.ravel(y), return_counts=True)
    return labels[counts.argmax()]


class Tally(NamedTuple):
    """For each class: the rows that are of it, those that were called it, and those that are both.

    Classes run along the last axis, so many tallies can be measured at once.
    """

    actual: Array
    called: Array
    right: Array

    @classmethod
    def of(cls, y: ArrayLike, predicted: ArrayLike) -> "Tally":
        both = np.concatenate(_comparable(y, predicted))
        # Labels that are already small numbers need no sorting, which would take most of the time.
        numbered = both.dtype.kind == "i" and 0 <= both.min() <= both.max() < len(both)
        numbers = both if numbered else np.unique(both, return_inverse=True)[1]
        i, j, K = *np.split(numbers, 2), numbers.max() + 1
        return cls(*(np.bincount(k, minlength=K) for k in (i, j, i[i == j])))

    def balanced_accuracy(self) -> Array:
        return _mean_ratio(self.right, self.actual)

    def f1(self) -> Array:
        return _mean_ratio(2 * self.right, self.actual + self.called)


def balanced_accuracy(y: ArrayLike, predicted: ArrayLike) -> float:
    """The mean recall of the classes in y, so a rare class counts as much as a common one."""
    return float(Tally.of(y, predicted).balanced_accuracy())


def f1(y: ArrayLike, predicted: ArrayLike) -> float:
    """2 · precision · recall / (precision + recall), averaged over the classes ("macro")."""
    return float(Tally.of(y, predicted).f1())


def auc(y: ArrayLike, scores: ArrayLike) -> float:
    """The area under the ROC curve: the chance that a row of a class outscores a row of another.

    Scores are m × K, or the m scores of class 1. Each class in y is set against the rest, and the
    areas are averaged. With only one class in y, it is NaN.
    """
    scores = np.asarray(scores, float)
    Z = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    y = _class_numbers(_one_each(y, len(Z)), Z.shape[1])
    if len(present := np.unique(y)) < 2:
        return np.nan
    return float(np.mean([share_below(Z[y == k, k], Z[y != k, k]).mean() for k in present]))


def share_below(scores: Array, others: Array) -> Array:
    """For each score, the share of the others that it beats. A tie counts as half."""
    others = np.sort(others)
    below, up_to = others.searchsorted(scores, "left"), others.searchsorted(scores, "right")
    return (below + up_to) / (2 * len(others))


def yes_or_no(values: ArrayLike) -> Array:
    """True and False, from those or from 1 and 0, which as an index would pick rows 1 and 0."""
    values = np.ravel(values)
    if values.dtype != bool and not np.isin(values, (0, 1)).all():
        raise Refusal("Each row must be True or False, or 1 or 0: compare the labels with a class.")
    return values.astype(bool, copy=False)


def outcomes(happened: ArrayLike, p: ArrayLike) -> tuple[Array, Array]:
    """Whether something happened in each row, and the probability that it was given."""
    p = np.ravel(p)
    return yes_or_no(_one_each(happened, len(p))), p


def _mean_ratio(parts: Array, wholes: Array) -> Array:
    """The mean of part / whole, over the classes whose whole is not 0."""
    return (parts / np.maximum(wholes, 1)).sum(axis=-1) / (wholes > 0).sum(axis=-1)


def _one_each(y: ArrayLike, m: int) -> Array:
    """The labels of m predictions, flat. A column would be broadcast into m × m."""
    y = np.ravel(y)
    if len(y) != m:
        raise Refusal(f"There are {len(y)} labels for {m} predictions.")
    return y


def _comparable(y: ArrayLike, predicted: ArrayLike) -> tuple[Array, Array]:
    """Both flat. A class's number never equals its name, so such a pair would score 0."""
    predicted = np.ravel(predicted)
    y = _one_each(y, len(predicted))
    if len(y) and isinstance(y[0], str) != isinstance(predicted[0], str):
        raise Refusal("One side has the classes' names and the other has numbers: use one form.")
    return y, predicted


def _class_numbers(y: Array, K: int) -> Array:
    if not np.isin(y, np.arange(K)).all():
        raise Refusal(f"The {K} classes must be the numbers from 0 to {K - 1}.")
    return y.astype(np.intp)
