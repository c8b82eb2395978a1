"""The step that lets a linear model draw curves, by giving it products of its features."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb
from typing import Self

import numpy as np

from mlcore.arrays import Array
from mlcore.data.steps import MOST_CELLS, AddNode, Preparation
from mlcore.refusal import Refusal, whole

MOST_DEGREE, MOST_TERMS = 30, 5000


@dataclass(eq=False)
class Polynomial(Preparation):
    """Every product of up to `degree` of the n columns: x₁, x₂, x₁², x₁x₂, x₂², …"""

    degree: int
    n: int = 0

    @property
    def terms(self) -> list[tuple[int, ...]]:
        """The columns to multiply, for each product."""
        n, degree = self.n, whole("The degree", self.degree)
        if degree > MOST_DEGREE or comb(n + degree, degree) > MOST_TERMS:
            raise Refusal(
                f"Degree {degree} of {n} features makes too many terms (the limits are degree "
                f"{MOST_DEGREE} and {MOST_TERMS:,} terms): lower the degree, or use two features."
            )
        return [t for d in range(1, degree + 1) for t in combinations_with_replacement(range(n), d)]

    def fit(self, X: Array) -> Self:
        self.n = X.shape[1]
        return self

    def transform(self, X: Array) -> Array:
        terms = self.terms
        if len(X) * len(terms) > MOST_CELLS:
            raise Refusal(
                f"Degree {self.degree} is too much for {len(X):,} rows: lower the degree."
            )
        X = X if X.dtype.kind == "f" else X.astype(float)  # Whole numbers would wrap around.
        with np.errstate(over="ignore", invalid="ignore"):  # The model refuses an enormous value.
            return np.column_stack([X[:, term].prod(axis=1) for term in terms])

    def export(self, add: AddNode, X: str) -> str:
        # Every term is a product of `degree` factors, once a last column holds a 1.
        factors = [term + (self.n,) * (self.degree - len(term)) for term in self.terms]
        gathered = add("Gather", add("Pad", X, [0, 0, 0, 1], 1.0), factors, axis=1)
        return add("ReduceProd", gathered, axes=[2], keepdims=0)

    def output_names(self, names: Sequence[str]) -> list[str]:
        def power(j: int, times: int) -> str:
            return names[j] if times == 1 else f"{names[j]}^{times}"

        return [" × ".join(map(power, Counter(t), Counter(t).values())) for t in self.terms]
