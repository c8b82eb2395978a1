"""The steps that prepare columns for a model. Each learns from the training rows only.

A step is a dataclass whose fields are all that it knows, so saving one is saving its fields. Those
that add columns are in `polynomial.py` and `one_hot.py`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

import numpy as np

from mlcore.arrays import Array, pieces
from mlcore.data.wild_cells import tame_limits
from mlcore.refusal import Refusal, choice

MOST_CELLS = 100_000_000  # Rows × added columns, which bounds the memory.
NO_CODE = 0.0  # In place of the code for "unknown" of a column that has none.
TAMING_UNIT = 1 / 8  # Of a column's spread. A cell a million spreads out then ends two further out.
LARGEST_EXPONENT = 600  # e^600 is near the largest float.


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
class MarkMissing(Preparation):
    """A column's code for "unknown", such as −999, becomes a missing value."""

    codes: Array  # One for each column, or `NO_CODE`.

    def fit(self, X: Array) -> Self:
        return self

    def transform(self, X: Array) -> Array:
        return np.where((self.codes != NO_CODE) & (self.codes == X), np.nan, X)

    def export(self, add: AddNode, X: str) -> str:
        codes = np.where(self.codes == NO_CODE, np.nan, self.codes)  # Nothing equals NaN.
        return add("Where", add("Equal", X, codes), np.nan, X)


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
        self.low, self.high = tame_limits(X)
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
