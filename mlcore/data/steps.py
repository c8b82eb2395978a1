"""The steps that prepare columns for a model. Each learns from the training rows only.

A step is a dataclass whose fields are all that it knows, so saving one is saving its fields.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from math import comb
from typing import Any, Protocol, Self

import numpy as np

from mlcore.arrays import Array, pieces
from mlcore.data.wild_cells import tame_range
from mlcore.refusal import Refusal, choice, whole

MOST_DEGREE, MOST_TERMS = 30, 5000
MOST_FLAGS = 2000  # One-hot columns, for all text columns together.
MANY_FLAGS = 200  # More than these are kept as a sparse table.
MOST_CELLS = 100_000_000  # Rows × added columns, which bounds the memory.
MISSING = -1  # The code of a missing category, which counts as a category of its own.
TAMING_UNIT = 1 / 8  # Of a column's spread. A cell a million spreads out then ends two further out.
LARGEST_EXPONENT = 600  # e^600 is near the largest float.
FEW_CATEGORIES = 20  # Among more than this, a category with one example teaches nothing.


class AddNode(Protocol):
    """Adds an ONNX operator to a graph that is being exported, and returns its output's name."""

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str: ...


class Preparation:
    """One step. Unless it says otherwise, it gives a column for each that it takes."""

    def fit(self, X: Array) -> Self:
        raise NotImplementedError

    def transform(self, X: Array) -> Array:
        raise NotImplementedError

    def export(self, add: AddNode, X: str) -> str:
        """`transform`, as ONNX operators."""
        raise NotImplementedError

    def output_names(self, names: Sequence[str]) -> list[str]:
        return list(names)

    def undo(self, column: int, value: float) -> float:
        """What a value of this column was before the step."""
        return value


@dataclass(eq=False)
class Tame(Preparation):
    """Wild cells are pulled in to just beyond the rest of their column, and keep their order.

    A cell that lies d beyond `low` or `high` is put u·log(1 + d/u) beyond it, for a small `unit` u.
    """

    low: Array = field(default_factory=lambda: np.full(1, -np.inf))
    high: Array = field(default_factory=lambda: np.full(1, np.inf))
    unit: Array = field(default_factory=lambda: np.ones(1))

    @property
    def columns(self) -> Array:
        """Those that have wild cells."""
        return np.flatnonzero(np.isfinite(self.low) | np.isfinite(self.high))

    def fit(self, X: Array) -> Self:
        self.low, self.high = np.array([tame_range(column) for column in X.T]).T
        self.unit, wild = np.ones(X.shape[1]), self.columns
        spread = np.nanstd(np.clip(X[:, wild], self.low[wild], self.high[wild]), axis=0)
        self.unit[wild] = TAMING_UNIT * spread
        return self

    def transform(self, X: Array) -> Array:
        if len(wild := self.columns):
            X, unit = X.astype(float), self.unit[wild]
            within = np.clip(X[:, wild], self.low[wild], self.high[wild])
            with np.errstate(invalid="ignore"):  # The model refuses an infinite value.
                beyond = X[:, wild] - within
            X[:, wild] = within + np.sign(beyond) * unit * np.log1p(np.abs(beyond) / unit)
        return X

    def undo(self, column: int, value: float) -> float:
        within, unit = np.clip(value, self.low[column], self.high[column]), self.unit[column]
        growth = np.expm1(min(abs(value - within) / unit, LARGEST_EXPONENT))
        return within + np.sign(value - within) * unit * growth

    def export(self, add: AddNode, X: str) -> str:
        if not len(self.columns):
            return X
        within = add("Where", add("Less", X, self.low), self.low, X)  # Unlike Max, it keeps a NaN.
        within = add("Where", add("Greater", X, self.high), self.high, within)
        beyond = add("Sub", X, within)
        shrunk = add("Log", add("Add", add("Div", add("Abs", beyond), self.unit), 1.0))
        return add("Add", within, add("Mul", add("Mul", add("Sign", beyond), self.unit), shrunk))


def median(values: Array) -> float:
    """The middle value, or the mean of the middle two. Several times faster than NumPy's."""
    half = len(values) // 2
    halves = np.partition(values, half)
    return halves[half] if len(values) % 2 else halves[:half].max() / 2 + halves[half] / 2


FILLS: dict[str, Callable[[Array], Any]] = {"median": median, "mean": np.mean, "zero": lambda _: 0}


@dataclass(eq=False)
class Fill(Preparation):
    """A missing number becomes its column's median, its mean, or zero."""

    rule: str = "median"
    values: Array = field(default_factory=lambda: np.zeros(1))

    def fit(self, X: Array) -> Self:
        typical = FILLS[choice("fill", self.rule, FILLS)]
        known = (column[~np.isnan(column)] for column in X.T)
        self.values = np.array([float(typical(cells)) if len(cells) else 0.0 for cells in known])
        return self

    def transform(self, X: Array) -> Array:
        missing = np.isnan(X)
        return np.where(missing, self.values, X) if missing.any() else X

    def export(self, add: AddNode, X: str) -> str:
        return add("Where", add("IsNaN", X), self.values, X)


@dataclass(eq=False)
class Standardizer(Preparation):
    """(x − mean) / standard deviation, for each column. A constant column becomes 0."""

    mean: Array = field(default_factory=lambda: np.zeros(1))
    scale: Array = field(default_factory=lambda: np.ones(1))

    def fit(self, X: Array) -> Self:
        with np.errstate(over="ignore", invalid="ignore"):
            self.mean = X.mean(axis=0, dtype=float)
            offsets = (X[rows] - self.mean for rows in pieces(len(X), 2000))
            spread = np.sqrt(sum(np.einsum("ij,ij->j", D, D) for D in offsets) / len(X))
        if not np.isfinite(spread).all():
            raise Refusal("A feature holds an infinite or enormous value: remove it first.")
        self.scale = np.where(spread > 1e-10 * np.abs(self.mean), spread, 1)
        return self

    def transform(self, X: Array) -> Array:
        centred = X - self.mean
        centred /= self.scale
        return centred

    def undo(self, column: int, value: float) -> float:
        return value * self.scale[column] + self.mean[column]

    def export(self, add: AddNode, X: str) -> str:
        return add("Div", add("Sub", X, self.mean), self.scale)


@dataclass(eq=False)
class Centre(Standardizer):
    """(x − mean) / s, with one s for all columns, which leaves a usual row `length` from the mean.

    It suits columns of one kind, such as pixels. Standardising each of those would raise the ones
    that hardly vary, and so hold mostly noise, to the level of the rest.
    """

    length: float = 20.0

    def fit(self, X: Array) -> Self:
        self.mean = X.mean(axis=0)
        usual = np.sqrt(X.var(axis=0).sum())
        self.scale = np.full_like(self.mean, usual / self.length if usual > 1e-6 else 1)
        return self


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


STEPS: dict[str, type[Any]] = {
    "tame": Tame,
    "fill": Fill,
    "standardize": Standardizer,
    "centre": Centre,
    "polynomial": Polynomial,
    "one-hot": OneHot,
}
