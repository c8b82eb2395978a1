"""The step that turns columns of categories into numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from mlcore.arrays import Array
from mlcore.data.steps import MOST_CELLS, AddNode, Preparation

MOST_FLAGS = 2000  # One-hot columns, for all text columns together.
MANY_FLAGS = 200  # More than these are kept as a sparse table.
MISSING = -1  # The code of a missing category, which counts as a category of its own.
FEW_CATEGORIES = 20  # Among more than this, a category with one example teaches nothing.


@dataclass(eq=False)
class OneHot(Preparation):
    """A 0-or-1 column, or flag, for each common category. A rare or unseen one raises no flag."""

    categories: list[list[str]]  # For each column, the texts that its codes stand for.
    flags: list[tuple[int, int]] = field(default_factory=list)  # Each one's column and code.

    def fit(self, X: Array) -> Self:
        found = []
        for j, column in enumerate(X.T):
            codes, counts = np.unique(np.nan_to_num(column, nan=MISSING), return_counts=True)
            least = 1 if len(codes) <= FEW_CATEGORIES else 2
            pairs = zip(codes, counts, strict=True)
            found += [(-count, j, int(code)) for code, count in pairs if count >= least]
        room = min(MOST_FLAGS, MOST_CELLS // max(len(X), 1))
        self.flags = sorted((j, code) for _, j, code in sorted(found)[:room])  # The commonest.
        return self

    def transform(self, X: Array) -> Array:
        codes = np.nan_to_num(X.T, nan=MISSING)
        if len(self.flags) > MANY_FLAGS:
            return self._sparse(codes)
        raised = np.array([codes[j] == code for j, code in self.flags])
        return raised.reshape(len(self.flags), len(X)).T

    def _sparse(self, codes: Array) -> Any:
        """Only the flags that are raised, of which a row has at most one for each column."""
        from scipy.sparse import csr_array  # Slow to import.

        n, m = codes.shape
        columns, known = np.array(self.flags).T
        order = np.argsort(keys := known * n + columns)
        cells = codes.T * n + np.arange(n)
        flag = order[keys[order].searchsorted(cells).clip(max=len(keys) - 1)].astype(np.int32)
        raised = keys[flag] == cells
        ends = np.r_[0, raised.sum(axis=1).cumsum()].astype(np.int32)
        return csr_array((np.ones(ends[-1]), flag[raised], ends), shape=(m, len(keys)))

    def export(self, add: AddNode, X: str) -> str:
        columns, codes = np.array(self.flags, int).reshape(-1, 2).T
        X = add("Gather", add("Where", add("IsNaN", X), float(MISSING), X), columns, axis=1)
        return add("Where", add("Equal", X, codes.astype(float)), 1.0, 0.0)

    def output_names(self, names: Sequence[str]) -> list[str]:
        return [
            f"{names[j]} = {'(missing)' if code == MISSING else self.categories[j][code]}"
            for j, code in self.flags
        ]
