"""A decision boundary over two features, with the examples on top."""

from copy import copy
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.catalog.kinds import ByArea
from classlab.experiment import sample
from classlab.figures import slices
from classlab.figures.axes import Axis, marks
from classlab.figures.colours import colour, rgb, symbol
from classlab.figures.templates import render
from classlab.figures.tiles import png
from classlab.tables.saved_reading import form_in
from mlcore.arrays import Array
from mlcore.data.wild_cells import tame_limits

MARKS = {
    "circle": "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "triangle": "m0-5l5 9h-10z",
    "rect": "m-3.5-3.5h7v7h-7z",
    "diamond": "m0-5l5 5l-5 5l-5-5z",
}
MOST_POINTS, MOST_KEYS = 400, 12
FINE, COARSE, MANY = 100, 30, 50  # Cells a side. With many features or classes, each costs more.
MISLEADING = 0.1  # A slice that is wrong about a larger share of the points says so.


@lru_cache(4)
def best_axes(data: mlcore.Dataset) -> tuple[int, int]:
    """The two features whose class means differ most for their spread, measurements first."""
    some = data.take(np.arange(len(data.y))[sample(len(data.y), 2000)])
    X = np.ma.masked_invalid(some.X.clip(*tame_limits(some.X)))
    X = ((X - X.mean(axis=0)) / X.std(axis=0)).filled(0)
    between = sum(X[some.y == k].sum(axis=0) ** 2 / np.sum(some.y == k) for k in np.unique(some.y))
    coarse = (np.diff(np.sort(X, axis=0), axis=0) > 0).sum(axis=0) < 10
    best = np.sort(np.lexsort([-between, coarse])[:2])
    return int(best[0]), int(best[-1])


class Plane:
    """A grid over two features. Any others follow them, along the plane that fits the data.

    If the two are one and the same, it runs across, and each class has a lane of its own.
    """

    def __init__(
        self,
        train: mlcore.Dataset,
        held: mlcore.Dataset | None = None,
        axes: tuple[int, int] = (0, 1),
    ) -> None:
        self.data, self.axes = train, list(axes)
        self._some = train.take(sample(len(train.y), 2000))
        X = self._some.X
        sides = [train, held] if held else [train]
        drawn = [data.X[sample(len(data.y), MOST_POINTS)][:, axes] for data in sides]
        self.limits = tame_limits(X[:, axes])
        values = np.vstack([X[:, axes], *drawn])
        self.has_wild = bool(((values < self.limits[0]) | (values > self.limits[1])).any())
        seen = np.ma.masked_invalid(values.clip(*self.limits))
        low, high = seen.min(axis=0).filled(0), seen.max(axis=0).filled(1)
        margin = np.where(high > low, 0.08 * (high - low), 1)
        self.low, self.high = low - margin, high + margin
        self.side = FINE if max(X.shape[1], len(train.class_names)) <= MANY else COARSE
        across, down = np.meshgrid(*[(np.arange(self.side) + 0.5) / self.side] * 2)
        spots = self.low + np.column_stack([across.ravel(), 1 - down.ravel()]) * (
            self.high - self.low
        )
        self.has_lanes = axes[0] == axes[1]
        spots = spots[:, [0, 0]] if self.has_lanes else spots
        self.grid = slices.flat(self._some, self.axes, spots)
        self.has_held = bool(held and len(held.y))
        self.points = Markup().join(self._marks(data, data is held) for data in sides)

    def through(self, row: Array) -> Self:
        """The same picture as another slice, in which the other features have this row's values."""
        return self._with(row, np.ones(len(row), bool))

    def suiting(self, by_area: ByArea) -> Self:
        """The same picture as the slice in which these features are typical of each area."""
        if by_area == "none" or not self.is_slice:
            return self
        return self._with(self._by_area, slices.is_text(self.data) | (by_area == "all"))

    @cached_property
    def _by_area(self) -> Array:
        return slices.by_area(self._some, self.axes, self.grid[:, self.axes])

    def _with(self, values: Array, features: Array) -> Self:
        other = copy(self)
        other.grid = np.where(features, values, self.grid)
        other.grid[:, self.axes] = self.grid[:, self.axes]
        return other

    def spots(self, data: mlcore.Dataset) -> Array:
        """Each row's place, across and up, from 0 to 1. It is NaN where a value is missing.

        A wild value stands near the edge, so that it does not squeeze the others into a stripe.
        """
        shares = (data.X[:, self.axes].clip(*self.limits) - self.low) / (self.high - self.low)
        if self.has_lanes:
            shares[:, 1] = (data.y + 0.5) / len(data.class_names)
        return shares

    def _marks(self, data: mlcore.Dataset, hollow: bool) -> Markup:
        some = data.take(sample(len(data.y), MOST_POINTS))
        spots = self.spots(some)
        known = np.isfinite(spots).all(axis=1)
        paths = [
            (marks(spots[(some.y == k) & known], MARKS[symbol(k)]), colour(k))
            for k in np.unique(some.y)
        ]
        return render("figures/points.html", paths=paths, hollow=hollow)

    def shading(self, P: Array, classes: Array | None = None) -> str:
        """An image of the probabilities P at the grid: deeper where the model is sure."""
        K = P.shape[1]
        colours = np.array([rgb(colour(k)) for k in (range(K) if classes is None else classes)])
        sure = (P.max(axis=1) - 1 / K) / (1 - 1 / K)
        pixels = np.column_stack([colours[P.argmax(axis=1)], 28 + 62 * sure])
        return png(pixels.reshape(self.side, self.side, 4))

    def draw(self, shading: str = "", title: str = "", over: str = "", note: str = "") -> Markup:
        """The plane with its examples. `over` is SVG markup to draw on top of them."""
        names = self.data.class_names
        up = Axis("class", -0.5, len(names) - 0.5, names) if self.has_lanes else self._axis(1)
        parts = {"shading": shading, "title": title, "points": self.points, "over": over}
        return render("figures/plane.html", across=self._axis(0), up=up, note=note, **parts)

    def figure(
        self, P: Array | None = None, classes: Array | None = None, title: str = ""
    ) -> Markup:
        """The plane, shaded by the probabilities P at its grid."""
        return self.draw("" if P is None else self.shading(P, classes), title)

    def _axis(self, side: int) -> Axis:
        name = self.data.feature_names[self.axes[side]]
        texts, form = self.data.categories.get(name, ()), form_in(self.data, self.axes[side])
        return Axis(name, self.low[side], self.high[side], texts, stands_for=form)

    def of(self, model: mlcore.Pipeline, title: str = "", over: str = "") -> Markup:
        """A model's regions, with a word of warning if the features not shown often decide."""
        P, note = model.predict_proba(self.grid), ""
        if self.is_slice and (share := self.share_unlike(model)) > MISLEADING:
            note = f"Other features change its answer for {share:.0%} of the points."
        return self.draw(self.shading(P, model.model.classes_), title, over, note)

    def share_unlike(self, model: mlcore.Pipeline) -> float:
        """The share of the points whose answer changes if their other features are the slice's."""
        some = self.data.take(sample(len(self.data.y), MOST_POINTS))
        spots = self.spots(some)
        if not (known := np.isfinite(spots).all(axis=1)).any():
            return 0.0
        across, up = (spots[known].T * self.side).astype(int).clip(0, self.side - 1)
        own, on_slice = some.X[known], self.grid[(self.side - 1 - up) * self.side + across]
        on_slice[:, self.axes] = own[:, self.axes]
        first, second = (model.predict_proba(X).argmax(axis=1) for X in (own, on_slice))
        return float(np.mean(first != second))

    @property
    def is_slice(self) -> bool:
        """Whether the data has features that the plane does not show."""
        return len(self.data.feature_names) > len(set(self.axes))

    def legend(self, with_slice: bool = True) -> Markup:
        names = self.data.class_names
        keys = [(name, MARKS[symbol(k)], colour(k)) for k, name in enumerate(names[:MOST_KEYS])]
        notes = [f"and {len(names) - MOST_KEYS:,} more classes"] * (len(names) > MOST_KEYS)
        notes += ["hollow: held out"] * self.has_held
        notes += ["wild values: near the edge"] * self.has_wild
        notes += ["shading: the other features at typical values"] * (self.is_slice and with_slice)
        return render("figures/legend.html", keys=keys, notes=notes)


plane = lru_cache(4)(Plane)
