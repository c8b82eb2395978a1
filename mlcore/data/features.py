"""From a data set's columns to the numbers that a model takes, learnt from training rows only.

The result holds the number columns and their polynomial terms, and then a 0-or-1 column for each
common category of each text column.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from math import comb
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.data.datasets import Dataset
from mlcore.refusal import Refusal, choice, whole

MOST_TERMS = 5000
MOST_FLAGS = 2000  # One-hot columns, for all text columns together.
MOST_CELLS = 100_000_000  # Rows × added columns, which bounds the memory.
MISSING = -1  # The code of a missing category, which counts as a category of its own.


def median(values: Array) -> float:
    """The middle value, or the mean of the middle two. Several times faster than NumPy's."""
    half = len(values) // 2
    halves = np.partition(values, half)
    return halves[half] if len(values) % 2 else halves[:half].max() / 2 + halves[half] / 2


FILLS: dict[str, Callable[[Array], Any]] = {"median": median, "mean": np.mean, "zero": lambda _: 0}


def terms(n: int, degree: int) -> list[tuple[int, ...]]:
    """The columns to multiply for each product of up to `degree`: x₁, x₂, x₁², x₁x₂, x₂², …"""
    if whole("The degree", degree) > 1 and (degree > 30 or comb(n + degree, degree) > MOST_TERMS):
        raise Refusal(
            f"Degree {degree} of {n} features makes too many terms (the limits are degree 30 and "
            f"{MOST_TERMS:,} terms): lower the degree, or use two features."
        )
    return [t for d in range(1, degree + 1) for t in combinations_with_replacement(range(n), d)]


def polynomial(X: Array, degree: int) -> Array:
    """Every product of up to `degree` columns."""
    products = terms(X.shape[1], degree)
    if len(products) == X.shape[1]:
        return X
    if len(X) * len(products) > MOST_CELLS:
        raise Refusal(f"Degree {degree} is too much for {len(X):,} rows: lower the degree.")
    X = X if X.dtype.kind == "f" else X.astype(float)  # Whole numbers would wrap around.
    with np.errstate(over="ignore", invalid="ignore"):  # The model refuses an enormous value.
        return np.column_stack([X[:, term].prod(axis=1) for term in products])


@dataclass(eq=False)
class Standardizer:
    """(x − mean) / standard deviation, for each column. A constant column becomes 0."""

    mean: Array = field(default_factory=lambda: np.zeros(1))
    scale: Array = field(default_factory=lambda: np.ones(1))

    def fit(self, X: Array) -> Self:
        with np.errstate(over="ignore", invalid="ignore"):
            self.mean = X.mean(axis=0, dtype=float)
            # A piece at a time, which stays in the processor's cache.
            pieces = (X[start : start + 2000] - self.mean for start in range(0, len(X), 2000))
            spread = np.sqrt(sum(np.einsum("ij,ij->j", D, D) for D in pieces) / len(X))
        if not np.isfinite(spread).all():
            raise Refusal("A feature holds an infinite or enormous value: remove it first.")
        self.scale = np.where(spread > 1e-10 * np.abs(self.mean), spread, 1)
        return self

    def transform(self, X: Array) -> Array:
        centred = X - self.mean
        centred /= self.scale
        return centred


@dataclass(eq=False)
class Features:
    """Fill missing values, standardise, add polynomial terms, and one-hot encode text."""

    standardize: bool = True
    degree: int = 1
    fill: str = "median"

    def fit(self, data: Dataset) -> Self:
        typical = FILLS[choice("fill", self.fill, FILLS)]
        self.names, self.categories = tuple(data.feature_names), dict(data.categories)
        known = (column[~np.isnan(column)] for column in self._numbers(data.X).T)
        self.fills = np.array([float(typical(values)) if len(values) else 0.0 for values in known])
        self.flags = self._common_categories(data.X)
        self.scaler: Standardizer | None = None
        self.term_scaler: Standardizer | None = None
        if self.standardize:
            self.scaler = Standardizer().fit(self._filled(data.X))
        if self.standardize and whole("The degree", self.degree) > 1:
            # Where x reaches 3, x⁸ reaches 6,561. So the terms are standardised in their turn.
            self.term_scaler = Standardizer().fit(self._terms(data.X))
        return self

    def transform(self, X: ArrayLike) -> Array:
        if not hasattr(self, "names"):
            raise Refusal("These features are not fitted yet: call fit first.")
        X = np.atleast_2d(X)
        if X.ndim != 2 or X.dtype.kind not in "biuf":
            raise Refusal("X must be a table of numbers, or columns by name.")
        if X.shape[1] != len(self.names):
            raise Refusal(f"The model takes {len(self.names)} features, not {X.shape[1]}.")
        numbers = self._terms(X)
        if self.term_scaler:
            numbers = self.term_scaler.transform(numbers)
        if not self.flags:
            return numbers
        # A rare or unseen category raises no flag, so it adds nothing to any score.
        flagged = {j for j, _ in self.flags}
        codes = {j: np.nan_to_num(X[:, j], nan=MISSING) for j in flagged}
        return np.hstack([numbers, np.array([codes[j] == code for j, code in self.flags]).T])

    @property
    def number_columns(self) -> list[int]:
        return [j for j, name in enumerate(self.names) if name not in self.categories]

    @property
    def output_names(self) -> tuple[str, ...]:
        """A name for each column of the result, such as "x^2 × y" or "island = Dream"."""
        numbers = [self.names[j] for j in self.number_columns]
        names = []
        for term in terms(len(numbers), self.degree):
            powers = ((numbers[j], power) for j, power in Counter(term).items())
            names.append(" × ".join(x if power == 1 else f"{x}^{power}" for x, power in powers))
        for j, code in self.flags:
            name = self.names[j]
            category = "(missing)" if code == MISSING else self.categories[name][code]
            names.append(f"{name} = {category}")
        return tuple(names)

    def _numbers(self, X: Array) -> Array:
        return X[:, self.number_columns] if self.categories else X

    def _filled(self, X: Array) -> Array:
        numbers = self._numbers(X)
        missing = np.isnan(numbers)
        return np.where(missing, self.fills, numbers) if missing.any() else numbers

    def _terms(self, X: Array) -> Array:
        numbers = self._filled(X)
        return polynomial(self.scaler.transform(numbers) if self.scaler else numbers, self.degree)

    def _common_categories(self, X: Array) -> list[tuple[int, int]]:
        """(column, code) for each category that gets a one-hot column: the commonest first."""
        found = []
        for j, name in enumerate(self.names):
            if name in self.categories:
                codes, counts = np.unique(np.nan_to_num(X[:, j], nan=MISSING), return_counts=True)
                least = 1 if len(codes) <= 20 else 2  # Among many, one example teaches nothing.
                pairs = zip(codes, counts, strict=True)
                found += [(-count, j, int(code)) for code, count in pairs if count >= least]
        room = min(MOST_FLAGS, MOST_CELLS // max(len(X), 1))
        return sorted((j, code) for _, j, code in sorted(found)[:room])
