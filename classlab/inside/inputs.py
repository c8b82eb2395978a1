"""The columns that a model takes, in the words and units of the data that they came from."""

from functools import cached_property
from itertools import chain

import numpy as np

import mlcore
from classlab.experiment import sample
from classlab.figures.text import count
from classlab.figures.words import shown
from classlab.tables import remarks
from classlab.tables.saved_reading import form_in
from mlcore.arrays import Array
from mlcore.data.images import SIDE
from mlcore.data.one_hot import MISSING, OneHot

SPREAD_DIGITS = 3  # A value is written to about a thousandth of its column's range.
PIXEL_DECIMALS = 3
CHECKED_ROWS = 2000
ROUNDING = 0.01  # Of a day: more than standardising and undoing it can lose.


def pixel_place(j: int) -> tuple[int, int]:
    """A pixel's row and column, from 0. Images are unrolled column by column."""
    return int(j) % SIDE, int(j) // SIDE


class Inputs:
    """Input j is a pixel, a number column, a product of such columns, a flag or a word."""

    def __init__(self, features: mlcore.Features | None, train: mlcore.Dataset) -> None:
        self.features, self.train = features, train
        self.numbers = features.number_columns if features else []  # They are the first inputs.

    @cached_property
    def names(self) -> list[str]:
        if not self.features:
            places = map(pixel_place, range(SIDE * SIDE))
            return [f"pixel ({row + 1}, {column + 1})" for row, column in places]
        names = list(self.features.output_names)
        for j, (column, code) in self.flags.items():
            name = self.train.feature_names[column]
            text = "missing" if code == MISSING else self.train.categories[name][code]
            names[j] = f"{name} is {text}"
        for j, (name, word) in self.words.items():
            names[j] = f"“{shown(word)}”" + f" in {name}" * (len(self.train.feature_names) > 1)
        if self.standardised:  # A product of standardised columns has no units of the data's.
            for j in range(len(self.numbers), len(names) - len(self.flags) - len(self.words)):
                names[j] += " (standardised)"
        return names

    @property
    def standardised(self) -> bool:
        features = None if self.train.pictured else self.features
        return bool(features and (features.standardize or features.messages) and self.numbers)

    @property
    def scaling(self) -> str:
        """What was done to the numbers, for the end of a sentence."""
        if self.train.pictured:
            return " after centring and scaling"
        return " after standardising" * self.standardised

    @property
    def weights_are_for(self) -> str:
        """What step in each kind of input a weight is for."""
        steps = [
            "one standard deviation of a number" if self.standardised else "one unit of a number"
        ]
        steps += ["a change from no to yes"] * bool(self.flags)
        steps += ["one use of a word"] * bool(self.words)
        caution = "" if self.standardised and len(steps) == 1 else ", so not all weights compare"
        return f"Each weight is for {', or for '.join(steps)}{caution}."

    @cached_property
    def words(self) -> dict[int, tuple[str, str]]:
        """For each input that counts a word, the name of its column and the word."""
        if not (self.features and (vocabulary := self.features.vocabulary)):
            return {}
        return dict(enumerate(vocabulary, len(self.features.output_names) - len(vocabulary)))

    @cached_property
    def flags(self) -> dict[int, tuple[int, int]]:
        """For each input that is a flag, the data's column and the code that raises it."""
        if not (self.features and (one_hot := self.features.step(OneHot))):
            return {}
        texts = next(columns for columns, steps in self.features.branches if one_hot in steps)
        first = len(self.features.output_names) - len(self.words) - len(one_hot.flags)
        return {j: (texts[at], code) for j, (at, code) in enumerate(one_hot.flags, first)}

    def columns(self, inputs: list[int]) -> list[int]:
        """The data's columns behind these inputs. A product has no one column, and is left out."""
        known = dict(enumerate(self.numbers)) | {j: flag[0] for j, flag in self.flags.items()}
        return [known[j] for j in inputs if j in known]

    def own(self, j: int, value: float) -> float:
        """A value of input j in the data's own units."""
        return self.features.in_own_units(j, value) if self.features else float(value)

    def form(self, j: int) -> str:
        """Whether input j stands for a "date" or a "time", if it does for either."""
        return form_in(self.train, self.numbers[j]) if j < len(self.numbers) else ""

    def written(self, j: int, own: float) -> str:
        """A value in the data's own units, with as many digits as its column calls for."""
        if form := self.form(j):
            whole = not np.nansum(self.train.X[sample(len(self.train.y), 500), self.numbers[j]] % 1)
            return remarks.shown(np.floor(own + ROUNDING) if whole else own, form)
        if not self.features:
            decimals = PIXEL_DECIMALS
        elif j < len(self.numbers) and (spread := self._spread(self.numbers[j])):
            decimals = max(0, SPREAD_DIGITS - int(np.floor(np.log10(spread))))
        else:
            return f"{own:.6g}" if j < len(self.numbers) else f"{own:.4g}"
        return f"{round(own, decimals) + 0.0:.12g}"

    def _spread(self, column: int) -> float:
        """The range of a column's middle values, which one wild cell does not stretch."""
        cells = self.train.X[sample(len(self.train.y), 500), column]
        cells = np.unique(cells[np.isfinite(cells)])
        return float(cells[-1 - len(cells) // 10] - cells[len(cells) // 10]) if len(cells) else 0

    def question(self, j: int, threshold: float) -> str:
        """Whether input j is above a threshold, as a person would ask it."""
        if j in self.flags:
            return f"{self.names[j]}?"
        if j in self.words:
            times = f" at least {int(threshold) + 1} times" * bool(threshold >= 1)
            return f"Has {self.names[j]}{times}?"
        return f"{self.names[j]} > {self.limit(j, threshold)}?"

    def limit(self, j: int, threshold: float) -> str:
        """A threshold, with enough digits that rounding moves no training row to its other side."""
        text = self.written(j, own := self.own(j, threshold))
        if j >= len(self.numbers) or self.form(j):
            return text
        cells = self.train.X[sample(len(self.train.y), CHECKED_ROWS), self.numbers[j]].astype(float)
        decimals = len(text.partition(".")[2])
        finer = (f"{round(own, decimals + more) + 0.0:.15g}" for more in range(1, 15))
        above = np.sum(cells > own)
        return next((t for t in chain([text], finer) if np.sum(cells > float(t)) == above), text)

    def value(self, j: int, x: Array, given: Array) -> str:
        """Input j of one example, which is `x` to the model and was `given` in the data."""
        if j in self.flags:
            return "yes" if x[j] else "no"
        if j in self.words:
            return count(x[j], "time")
        taken = self.written(j, self.own(j, x[j]))
        if j >= len(self.numbers) or np.isclose(cell := given[self.numbers[j]], self.own(j, x[j])):
            return taken
        return f"{'missing' if np.isnan(cell) else self.written(j, cell)}, taken as {taken}"
