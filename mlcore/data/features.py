"""From a data set's columns to the numbers that a model takes, learnt from training rows only."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from mlcore.arrays import Array, written_out
from mlcore.data.cells import Cells, as_cells
from mlcore.data.datasets import MISSING_CODES, PICTURED, Dataset, Holds, message_columns
from mlcore.data.one_hot import MANY_FLAGS, OneHot
from mlcore.data.polynomial import Polynomial
from mlcore.data.steps import (
    FILLS,
    NO_CODE,
    Centre,
    Fill,
    MarkMissing,
    Preparation,
    Standardizer,
    Tame,
)
from mlcore.pictures import rows as picture_rows
from mlcore.refusal import Refusal, choice, whole
from mlcore.text.messages import Messages
from mlcore.text.word_counts import MOST_WORDS, WordCounts

P = TypeVar("P", bound=Preparation)


class Branch(NamedTuple):
    """Some of a data set's columns, and the steps that they go through in turn."""

    columns: list[int]
    steps: list[Preparation]

    def fit(self, X: Array) -> None:
        for step in self.steps[:-1]:
            X = step.fit(X).transform(X)
        self.steps[-1].fit(X)

    def transform(self, X: Array) -> Array:
        for step in self.steps:
            X = step.transform(X)
        return X


@dataclass(eq=False)
class Features:
    """Fill missing values, standardise, add polynomial terms, flag categories, and count words.

    The result holds the number columns and their terms, then the categories' flags, and then the
    words' counts. Beside words, numbers are always standardised.
    Of pictures and doodles it holds only the learnt features, or only the pixels, centred.
    """

    standardize: bool = True
    degree: int = 1
    fill: str = "median"
    tame: bool = True  # Whether wild cells are pulled in before standardising.
    learnt: bool = True  # Whether pictures are seen by a network's features, or by their pixels.

    def fit(self, data: Dataset) -> Self:
        if not isinstance(data, Dataset):
            raise Refusal("Features are fitted on a Dataset: make one with `table_set`.")
        self.holds: Holds = data.holds
        self.names = tuple(data.feature_names)
        # A model keeps the words that it has learnt, and never anybody's messages.
        self.categories = dict(data.categories) | dict.fromkeys(data.messages, Messages())
        codes = data.notes.get(MISSING_CODES, {})
        self.missing_codes = {name: float(codes[name]) for name in self.names if name in codes}
        self.branches = self.unfitted_branches()
        self._require_learnt(data.X)
        for branch in self.branches:
            branch.fit(self._input(branch, Cells(data.X, data.categories)))
        if data.messages == self.names and not self.vocabulary:
            raise Refusal("The training messages hold no words to learn from.")
        return self

    def unfitted_branches(self) -> list[Branch]:
        """The steps that these keywords call for, on columns with these names and categories."""
        if self.holds in PICTURED:
            return [Branch(self.number_columns, [Centre()])]
        steps: list[Preparation] = [Fill(choice("fill", self.fill, FILLS))]
        if standardize := self.standardize or bool(self.messages):
            steps = [Tame(), *steps, Standardizer()] if self.tame else [*steps, Standardizer()]
        if self.missing_codes:
            codes = [self.missing_codes.get(self.names[j], NO_CODE) for j in self.number_columns]
            steps.insert(0, MarkMissing(np.array(codes)))
        if (degree := whole("The degree", self.degree)) > 1:
            # Where x reaches 3, x⁸ reaches 6,561. So the terms are standardised in their turn.
            steps += [Polynomial(degree), Standardizer()] if standardize else [Polynomial(degree)]
        free = [self.names.index(name) for name in self.messages]
        texts = [
            j for j, name in enumerate(self.names) if name in self.categories and j not in free
        ]
        one_hot = OneHot([list(self.categories[self.names[j]]) for j in texts])
        branches = [Branch(self.number_columns, steps), Branch(texts, [one_hot])]
        branches += [Branch([j], [WordCounts(MOST_WORDS // len(free))]) for j in free]
        return [branch for branch in branches if branch.columns]

    def cells_of(self, rows: Any) -> Cells:
        if not hasattr(self, "names"):
            raise Refusal("These features are not fitted yet: call fit first.")
        return as_cells(rows, self.names, self.categories)

    def transform(self, X: Any) -> Array:
        """X is an array as in a `Dataset`, a `Dataset`, columns by name, or a list of messages."""
        cells = self.cells_of(X)
        self._require_learnt(cells.X)
        parts = [branch.transform(self._input(branch, cells)) for branch in self.branches]
        if self.sparse:
            return side_by_side(parts)
        return np.hstack([*map(written_out, parts)], dtype=float) if self.categories else parts[0]

    def _input(self, branch: Branch, cells: Cells) -> Any:
        """What a branch's first step takes: its columns, or the words of its column's messages."""
        X, columns = cells.X, branch.columns
        if isinstance(texts := cells.categories.get(self.names[columns[0]]), Messages):
            return texts.bags(X[:, columns[0]])
        return X if len(columns) == X.shape[1] else X[:, columns]

    @property
    def messages(self) -> tuple[str, ...]:
        """The names of the columns of free text."""
        return message_columns(self.names, self.categories)

    @property
    def sparse(self) -> bool:
        """Whether the result is mostly zeros, and so a SciPy sparse array."""
        flags = len(one_hot.flags) if (one_hot := self.step(OneHot)) else 0
        many = flags > max(MANY_FLAGS, len(self.number_columns)) and self.degree == 1
        return many or bool(self.messages)

    @property
    def vocabulary(self) -> list[tuple[str, str]]:
        """The last columns of the result: for each, its message column's name and its word."""
        return [
            (self.names[columns[0]], word)
            for columns, (step, *_) in self.branches
            if isinstance(step, WordCounts)
            for word in step.words
        ]

    @property
    def needs_network(self) -> bool:
        """Whether a new example has to go through the picture network first."""
        return self.learnt and self.holds in PICTURED

    def _require_learnt(self, X: Array) -> None:
        if self.needs_network and not picture_rows.has_learnt(X):
            raise Refusal(
                "These pictures have no learnt features, because they were read without the "
                "picture network: add the features on the Train page, or use the pixels."
            )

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


def side_by_side(parts: list[Any]) -> Any:
    """Tables of the same rows, as one sparse table."""
    from scipy import sparse  # Slow to import.

    tables = [sparse.csr_array(part, dtype=float) for part in parts]
    return sparse.hstack(tables, format="csr") if tables[1:] else tables[0]
