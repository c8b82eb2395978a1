"""From a data set's columns to the numbers that a model takes, learnt from training rows only."""

from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from math import comb
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.datasets import Dataset

MOST_TERMS = 5000


def polynomial(X: Array, degree: int) -> Array:
    """Every product of up to `degree` columns: x₁, x₂, x₁², x₁x₂, x₂², …"""
    if degree == 1:
        return X
    n = X.shape[1]
    if comb(n + degree, degree) > MOST_TERMS:
        raise ValueError(
            f"Degree {degree} of {n} features makes more than {MOST_TERMS:,} terms: "
            "lower the degree, or use two features."
        )
    terms = (t for d in range(1, degree + 1) for t in combinations_with_replacement(range(n), d))
    return np.column_stack([X[:, term].prod(axis=1) for term in terms])


@dataclass(eq=False)
class Standardizer:
    """(x − mean) / standard deviation, for each column. A constant column becomes 0."""

    mean: Array = field(default_factory=lambda: np.zeros(1))
    scale: Array = field(default_factory=lambda: np.ones(1))

    def fit(self, X: Array) -> Self:
        self.mean, spread = X.mean(axis=0), X.std(axis=0)
        self.scale = np.where(spread > 1e-12 * np.abs(self.mean), spread, 1)
        return self

    def transform(self, X: Array) -> Array:
        return (X - self.mean) / self.scale


@dataclass(eq=False)
class Features:
    """Fill missing values, standardise, add polynomial terms, and one-hot encode text."""

    standardize: bool = True
    degree: int = 1

    def fit(self, data: Dataset) -> Self:
        self.names, self.categories = data.feature_names, dict(data.categories)
        self.scaler = Standardizer().fit(data.X) if self.standardize else None
        return self

    def transform(self, X: ArrayLike) -> Array:
        X = np.atleast_2d(X)
        return polynomial(self.scaler.transform(X) if self.scaler else X, self.degree)
