"""Naive Bayes: describe each class by a bell curve for every feature, and apply Bayes's rule.

    P(k | x) ∝ P(k) · Πⱼ N(xⱼ; μₖⱼ, σ²ₖⱼ)

It is naive because multiplying treats the features as independent within a class. It learns in one
go, so its steps are the number of examples that it has been given.
"""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from mlcore.arrays import CACHE_CELLS, Array, is_sparse, pieces, written_out
from mlcore.data.examples import Examples, growing_samples
from mlcore.model import Model
from mlcore.refusal import number
from mlcore.schedule import Schedule

SLIGHT = 1e-9  # scikit-learn's smoothing, which only keeps a variance from being 0.
GENEROUS = 0.05  # Enough that a feature which never varied in a class cannot decide everything.
FAR_FROM_ZERO = 100  # Standard deviations. Out there, Σ share·x² − μ² loses 4 of its 16 digits.
SAME_UNITS = 100  # Features whose variances are within this factor may well share their units.


@dataclass(eq=False)
class NaiveBayes(Model):
    """Gaussian naive Bayes. Every variance grows by `var_smoothing` times the widest feature's.

    "auto" smooths generously if some feature never varies within a class, as many pixels do not.
    After `fit`, `smoothing_` is the number that was used.
    """

    var_smoothing: float | Literal["auto"] = SLIGHT

    step_name = "example"
    keeps_sparse = True  # It writes out only a few rows at a time.

    def check_keywords(self) -> None:
        if self.var_smoothing != "auto":
            number("var_smoothing", self.var_smoothing)

    def learn(self, examples: Examples, schedule: Schedule) -> Iterator[float]:
        for sample in growing_samples(examples, schedule.watched):
            priors, means, variances = _describe_classes(sample)
            overall = priors @ (variances + (means - priors @ means) ** 2)
            self.smoothing_ = self._smoothing(variances, overall)
            added = self.smoothing_ * overall.max()
            floor = np.finfo(float).eps * (overall.max() or 1)
            self.priors_, self.means_ = priors, means
            self.variances_ = np.maximum(variances + added, floor)
            yield len(sample.y)

    def _smoothing(self, variances: Array, overall: Array) -> float:
        if self.var_smoothing != "auto":
            return self.var_smoothing
        frozen = (variances < SLIGHT * overall).any(axis=0)
        if not frozen.any():
            return SLIGHT
        # A far wider feature is in other units, such as grams, and must not swamp the rest.
        widest_alike = overall[overall <= SAME_UNITS * overall[frozen].max()].max()
        return max(SLIGHT, GENEROUS * (widest_alike / overall.max()))

    def evidence(self, x: Array) -> Array:
        """K × n: log N(xⱼ; μ, σ²) = −½ log 2πσ² − (xⱼ − μ)² / 2σ², for one row."""
        mean, variance = self.means_, self.variances_
        return -np.log(2 * np.pi * variance) / 2 - (x - mean) ** 2 / (2 * variance)

    def scores(self, X: Array) -> Array:
        """log P(k) + Σⱼ evidence, for every row at once.

        With d = x − c for any centre c, (x − μ)² = (c − μ)² + 2d(c − μ) + d². So the sum is the
        centre's own, plus two matrix products.
        """
        centre = self.priors_ @ self.means_
        linear, square = (self.means_ - centre) / self.variances_, -0.5 / self.variances_
        Z = np.empty((X.shape[0], len(self.priors_)))
        for rows in pieces(len(Z), max(64, CACHE_CELLS // X.shape[1])):
            D = written_out(X[rows]) - centre
            Z[rows] = D @ linear.T
            Z[rows] += np.square(D, out=D) @ square.T
        return Z + (np.log(self.priors_) + self.evidence(centre).sum(axis=1))

    def restore(self, state: Mapping[str, Array]) -> Self:
        shape = len(self.classes_), self.n_features_in_
        fits = state["means"].shape == state["variances"].shape == shape
        if not (fits and (state["variances"] > 0).all() and (state["priors"] > 0).all()):
            raise ValueError("The bell curves do not fit the model.")
        return super().restore(state)

    def frame(self) -> Array:
        return np.column_stack([self.priors_, self.means_, self.variances_]).ravel()

    def rewind(self, frame: Array, X: Array, y: Array) -> Self:
        table = frame.astype(float).reshape(len(self.classes_), -1)
        means, variances = np.hsplit(table[:, 1:], 2)
        return copy(self).restore({"priors": table[:, 0], "means": means, "variances": variances})


def _describe_classes(examples: Examples) -> tuple[Array, Array, Array]:
    """Each class's share of the examples, and the mean and variance of each of its features."""
    X, y, weights = examples
    X = X if is_sparse(X) else np.ascontiguousarray(X)  # Rows are then quick to gather.
    weights = np.ones(len(y)) if weights is None else weights
    totals, means, variances = np.bincount(y, weights), [], []
    by_class = np.argsort(y.astype(np.min_scalar_type(len(totals))), kind="stable")
    for k, rows in enumerate(np.split(by_class, np.bincount(y).cumsum()[:-1])):
        shares = weights[rows] / totals[k]
        mean, variance = _mean_and_variance(X, rows, shares)
        # Features far from 0 are measured again from one of the rows. That also gives a variance
        # of exactly 0 to a feature that never varies.
        if len(far := np.flatnonzero(mean**2 > FAR_FROM_ZERO**2 * variance)):
            D = written_out(X[np.ix_(rows, far)])
            centre = D[shares.argmax()].astype(float)
            D = D - centre
            mean[far], variance[far] = _mean_and_variance(D, np.arange(len(D)), shares)
            mean[far] += centre
        means.append(mean)
        variances.append(variance)
    return totals / totals.sum(), np.array(means), np.array(variances)


def _mean_and_variance(X: Array, rows: Array, shares: Array) -> tuple[Array, Array]:
    """μ = Σ share·x and σ² = Σ share·x² − μ², over these rows."""
    if is_sparse(X):
        mean = shares @ (x := X[rows].astype(float))
        return mean, shares @ (x * x) - mean**2
    mean, mean_square = np.zeros((2, X.shape[1]))
    for piece in pieces(len(rows), max(8, CACHE_CELLS // X.shape[1])):
        x = X.take(rows[piece], axis=0).astype(float, copy=False)
        mean += shares[piece] @ x
        mean_square += shares[piece] @ np.square(x, out=x)
    return mean, mean_square - mean**2
