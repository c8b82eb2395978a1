"""One feature's values in each class: their shape, their usual range, and their gaps."""

from functools import cached_property

import numpy as np

from classlab.explore.survey import Survey
from classlab.figures.axes import Axis
from classlab.tables.saved_reading import form_in
from mlcore.arrays import Array
from mlcore.data.wild_cells import tame_range

MOST_MEASURED = 5000  # Rows of a class that its shapes and ranges are measured on.
USUAL = (0.1, 0.9)  # A class's usual values are its middle 80%.
LEAST_BINS, MOST_BINS = 8, 30
PLAIN_TICKS = (1e-4, 1e7)  # Outside these sizes, a tick is written with an exponent.


class Column:
    """Feature j in these classes. Each is measured by itself, so a rare one counts as much."""

    def __init__(self, survey: Survey, j: int, classes: list[int]) -> None:
        self.survey, self.j, self.classes = survey, j, classes
        self.name = survey.data.feature_names[j]
        self.texts = survey.data.categories.get(self.name)
        self.cells = [
            survey.data.X[survey.by_class[k][:MOST_MEASURED], j].astype(float) for k in classes
        ]
        self.known = [cells[~np.isnan(cells)] for cells in self.cells]

    def shares(self) -> Array:
        """Of a text column: for each class (down), the share of its rows with each text."""
        counts = [np.bincount(k.astype(int), minlength=len(self.texts or ())) for k in self.known]
        return np.array(counts) / np.array([[len(cells)] for cells in self.cells])

    def tally(self) -> tuple[list[int], int]:
        """Each class's gaps, and how many wild values lie off the axis, among all their rows."""
        data, rows = self.survey.data, self.survey.rows_of(self.classes)
        values = data.X[:, self.j].copy() if len(rows) == len(data.y) else data.X[rows, self.j]
        gaps = np.bincount(data.y[rows[np.isnan(values)]], minlength=len(data.class_names))
        wild = values[:0] if self.texts else values[self._is_wild(values)]
        wild = wild[(wild < self.edges[0]) | (wild > self.edges[-1])]
        return gaps[self.classes].tolist(), len(wild)

    def _is_wild(self, values: Array) -> Array:
        low, high = (-np.inf, np.inf) if self.survey.data.images else tame_range(values)
        return (values < low) | (values > high)

    @cached_property
    def sound(self) -> Array:
        """The different values that are not wild, in order."""
        values = np.concatenate(self.known)
        return np.unique(values[~self._is_wild(values)])

    @cached_property
    def edges(self) -> Array:
        """Of the histogram's bins. Values that come in steps fill every bin with as many steps."""
        if len(self.sound) < 2:
            middle = self.sound[0] if len(self.sound) else 0.0
            return middle + max(abs(middle), 1) * np.linspace(-1, 1, LEAST_BINS + 2)
        low, high, step = self.sound[0], self.sound[-1], np.diff(self.sound).min()
        bins = np.clip(2 * np.sqrt(max(map(len, self.known))), LEAST_BINS, MOST_BINS)
        step = max(step, (high - low) * 1e-6)
        width = step * np.ceil((high - low) / bins / step)
        return low - step / 2 + width * np.arange((high - low + step / 2) // width + 2)

    @cached_property
    def axis(self) -> Axis:
        values = self.sound
        whole = len(values) > 1 and (values == values.round()).all()
        axis, form = number_axis("", *self.edges[[0, -1]]), form_in(self.survey.data, self.j)
        return axis._replace(least_step=float(whole), stands_for=form)

    def histograms(self) -> list[Array]:
        """For each class, its bins' heights up to 1. Wild values go in the outermost bins."""
        edges = self.edges
        counts = [np.histogram(known.clip(edges[0], edges[-1]), edges)[0] for known in self.known]
        return [count / max(count.max(), 1) for count in counts]

    def usual(self) -> list[Array | None]:
        """For each class that has values, the lowest and highest of its usual ones."""
        return [np.quantile(k, USUAL, method="nearest") if len(k) else None for k in self.known]


def number_axis(name: str, low: float, high: float) -> Axis:
    """An axis whose ticks stay short, and tell its two ends apart, whatever their size."""
    size = max(abs(low), abs(high))
    digits = 2 + int(np.log10(size / (high - low)) + 1)
    plain = PLAIN_TICKS[0] < size < PLAIN_TICKS[1]
    commas = "," * bool(size >= 10_000)  # A year has none.
    return Axis(name, low, high, form=f"{commas}.{12 if plain else digits}g")
