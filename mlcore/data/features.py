"""From a data set's columns to the numbers that a model takes, learnt from training rows only."""

from dataclasses import dataclass
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.data.datasets import PICTURED, Dataset, Holds
from mlcore.data.steps import (
    FILLS,
    Centre,
    Fill,
    OneHot,
    Polynomial,
    Preparation,
    Standardizer,
    Tame,
)
from mlcore.pictures import rows as picture_rows
from mlcore.refusal import Refusal, choice, whole

P = TypeVar("P", bound=Preparation)


class Branch(NamedTuple):
    """Some of a data set's columns, and the steps that they go through in turn."""

    columns: list[int]
    steps: list[Preparation]

    def pick(self, X: Array) -> Array:
        return X if len(self.columns) == X.shape[1] else X[:, self.columns]

    def fit(self, X: Array) -> None:
        X = self.pick(X)
        for step in self.steps[:-1]:
            X = step.fit(X).transform(X)
        self.steps[-1].fit(X)

    def transform(self, X: Array) -> Array:
        X = self.pick(X)
        for step in self.steps:
            X = step.transform(X)
        return X


@dataclass(eq=False)
class Features:
    """Fill missing values, standardise, add polynomial terms, and one-hot encode text.

    The result holds the number columns and their terms, and then the text columns' flags.
    Of pictures and doodles it holds only the learnt features, or only the pixels, centred.
    """

    standardize: bool = True
    degree: int = 1
    fill: str = "median"
    tame: bool = True  # Whether wild cells are pulled in before standardising.
    learnt: bool = True  # Whether pictures are seen by a network's features, or by their pixels.

    def fit(self, data: Dataset) -> Self:
        self.holds: Holds = data.holds
        self.names, self.categories = tuple(data.feature_names), dict(data.categories)
        self.branches = self.unfitted_branches()
        self._require_learnt(data.X)
        for branch in self.branches:
            branch.fit(data.X)
        return self

    def unfitted_branches(self) -> list[Branch]:
        """The steps that these keywords call for, on columns with these names and categories."""
        if self.holds in PICTURED:
            return [Branch(self.number_columns, [Centre()])]
        steps: list[Preparation] = [Fill(choice("fill", self.fill, FILLS))]
        if self.standardize:
            steps = [Tame(), *steps, Standardizer()] if self.tame else [*steps, Standardizer()]
        if (degree := whole("The degree", self.degree)) > 1:
            # Where x reaches 3, x⁸ reaches 6,561. So the terms are standardised in their turn.
            steps += (
                [Polynomial(degree), Standardizer()] if self.standardize else [Polynomial(degree)]
            )
        texts = [j for j, name in enumerate(self.names) if name in self.categories]
        one_hot = OneHot([list(self.categories[self.names[j]]) for j in texts])
        branches = Branch(self.number_columns, steps), Branch(texts, [one_hot])
        return [branch for branch in branches if branch.columns]

    def transform(self, X: ArrayLike) -> Array:
        if not hasattr(self, "names"):
            raise Refusal("These features are not fitted yet: call fit first.")
        X = np.atleast_2d(X)
        if X.ndim != 2 or X.dtype.kind not in "biuf":
            raise Refusal("X must be a table of numbers, or columns by name.")
        if X.shape[1] != len(self.names):
            raise Refusal(f"The model takes {len(self.names)} features, not {X.shape[1]}.")
        self._require_learnt(X)
        parts = [branch.transform(X) for branch in self.branches]
        return np.hstack(parts, dtype=float) if self.categories else parts[0]

    @property
    def needs_network(self) -> bool:
        """Whether a new example has to go through the picture network first."""
        return self.learnt and self.holds in PICTURED

    def _require_learnt(self, X: Array) -> None:
        if self.needs_network and not picture_rows.has_learnt(X):
            raise Refusal(picture_rows.NO_NETWORK)

    @property
    def number_columns(self) -> list[int]:
        """The columns of numbers that are used."""
        if self.holds in PICTURED:
            return picture_rows.columns(self.holds, self.learnt)
        return [j for j, name in enumerate(self.names) if name not in self.categories]

    @property
    def output_names(self) -> tuple[str, ...]:
        """A name for each column of the result, such as "x^2 × y" or "island = Dream"."""
        found = []
        for columns, steps in self.branches:
            names = [self.names[j] for j in columns]
            for step in steps:
                names = step.output_names(names)
            found += names
        return tuple(found)

    def step(self, kind: type[P]) -> P | None:
        """The first step of this kind, if there is one."""
        steps = (step for branch in self.branches for step in branch.steps)
        return next((step for step in steps if isinstance(step, kind)), None)

    def in_own_units(self, output: int, value: float) -> float:
        """A value of one column of the result, as the data itself would have it.

        A product of columns has no such units, so its value stays as it is.
        """
        if output < len(self.number_columns):
            for step in reversed(self.branches[0].steps):
                value = step.undo(output, value)
        return float(value)
