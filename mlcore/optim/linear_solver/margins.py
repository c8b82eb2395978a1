"""Both losses in terms of margins, which keeps every digit of a tiny cost.

A margin is a wrong answer's score minus the right one's. An example's loss is log(1 + Σ e^margin),
over its one wrong answer in a yes-or-no question, or its K − 1 wrong classes in softmax. Nothing is
then subtracted from a probability near 1, which would leave only rounding error.

Arrays here are problems × classes × m: K × 1 × m for one-vs-all, and 1 × K × m for softmax.
"""

import numpy as np

from mlcore.arrays import Array

NEVER = -100  # Below this margin, a wrong answer's probability is taken to be exactly 0.


class Labels:
    """The right answers and the rows' weights, which turn scores into margins and back."""

    def __init__(self, Y: Array, weights: Array, independent: bool) -> None:
        self.independent, self.weights = independent, weights
        self.Y = np.ascontiguousarray(Y.T[:, None] if independent else Y.T[None], weights.dtype)
        self.sign = 1 - 2 * self.Y
        self.is_wrong = (independent | (self.Y == 0)) & (weights > 0)

    def margins(self, Z: Array) -> Array:
        Z = Z.reshape(self.Y.shape)
        return self.sign * Z if self.independent else Z - _over_classes(self.Y * Z)

    def by_score(self, V: Array) -> Array:
        """From each loss's derivatives by its margins, the weighted ones by its scores."""
        return self.weights * (self.sign * V if self.independent else V - self.Y * _over_classes(V))


class Mistakes:
    """The probability P of each wrong answer at the margins M, and the loss's derivatives there."""

    def __init__(self, labels: Labels, M: Array) -> None:
        self.labels = labels
        self._largest = M.max(axis=1, keepdims=True, initial=0)
        M = M - self._largest
        odds = np.exp(np.maximum(M, NEVER)) * (labels.is_wrong & (M > NEVER))
        self._right = np.exp(np.maximum(-self._largest, NEVER))
        self._wrong = _over_classes(odds)
        self.P = odds / (self._right + self._wrong)

    def loss(self) -> Array:
        """Σᵢ weight · loss, as a column with a row for each problem."""
        losses = self._largest + np.log1p(np.expm1(-self._largest) + self._wrong)
        return losses @ self.labels.weights

    def change(self, D: Array) -> Array:
        """How P changes as the margins move by D, to first order."""
        return self.P * (D - _over_classes(self.P * D))

    def total(self, A: Array, B: Array) -> Array:
        """Σᵢ weight · aᵢ·bᵢ, as a column with a row for each problem."""
        return _over_classes(A * B) @ self.labels.weights

    def can_move(self, D: Array) -> Array:
        """Whether, in each problem, that change leaves every answer a tenth of its probability.

        A proof needs only that none turns negative. But a step that a wild cell holds back takes
        all of one and a trace more, and rounding can hide the trace.
        """
        mean = _over_classes(self.P * D)
        return (((mean - D) * (self.P > 0) <= 0.9) & (mean <= 0.9)).all(axis=(1, 2))[:, None]

    def outputs(self) -> tuple[Array, Array]:
        """Each class's own probability p, and p(1 − p)."""
        right = self._right / (self._right + self._wrong)
        if self.labels.independent:
            return np.where(self.labels.Y, right, self.P), right * self.P
        p = self.P + self.labels.Y * right
        return p, p * np.where(p > 0.6, _over_classes(p * (p <= 0.6)), 1 - p)  # 1 − p, in full.


def balanced(Theta: Array, independent: bool) -> Array:
    """Softmax ignores whatever is added to every class alike, so its optimum has none of it."""
    return Theta if independent else Theta - Theta.sum(axis=0) / len(Theta)


def _over_classes(A: Array) -> Array:
    return A if A.shape[1] == 1 else A.sum(axis=1, keepdims=True)
