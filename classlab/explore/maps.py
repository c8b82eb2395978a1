"""Rows as points that open when clicked: on the data's own two features, or on a PCA map."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.explore.classes import keys
from classlab.explore.columns import number_axis
from classlab.explore.survey import Survey
from classlab.figures.axes import SIDE, Axis, marks
from classlab.figures.boundary import MOST_KEYS
from classlab.figures.templates import render
from classlab.figures.text import chance
from classlab.tables.saved_reading import form_in
from mlcore.arrays import Array, written_out
from mlcore.data.wild_cells import tame_range
from mlcore.pictures.rows import has_learnt

MOST_POINTS = 1000
# Rows that the axes are measured on. PCA's time grows with the cube of rows or of columns,
# whichever are fewer, so data that has more than WIDE columns gives only that many rows.
MOST_FITTED, WIDE = 5000, 600
MARGIN, NUDGE, NAME_ROOM = 0.06, 0.03, 0.06  # As shares of an axis.
LANE_REACH = 0.3  # Points scatter this far, in lanes, to each side of a text or a class.
MOST_LETTERS = 16  # Of a class's name, where it is written on its points.


class Layout(NamedTuple):
    """Where rows stand. `place` gives each row's value on the two axes, or NaN."""

    across: Axis
    up: Axis
    place: Callable[[Array], Array]
    caption: str


@lru_cache(2)
def own_features(survey: Survey) -> Layout:
    """For data with two features, or with one, against which each class has a lane."""
    data, rows = survey.data, survey.sample(survey.classes, MOST_FITTED)
    axes = [
        _named_axis(name, texts)
        if (texts := data.categories.get(name))
        else _axis(name, data.X[rows, j])._replace(stands_for=form_in(data, j))
        for j, name in enumerate(data.feature_names)
    ]
    across, up, *_ = [*axes, _named_axis("class", data.class_names)]
    return Layout(across, up, lambda rows: np.column_stack([data.X[rows], data.y[rows]])[:, :2], "")


@lru_cache(2)
def principal_components(survey: Survey) -> Layout:
    """A table is first prepared as it is for training. Pixels are all in one unit already."""
    data = survey.data
    width = len(data.feature_names) + sum(map(len, data.categories.values()))
    fitted = survey.sample(survey.classes, WIDE if width > WIDE else MOST_FITTED)
    some = data.take(fitted)
    learnt = data.pictured and has_learnt(data.X)
    features = None if data.images else mlcore.Features(learnt=learnt).fit(some)

    def prepare(X: Array) -> Array:
        return written_out(features.transform(X)) if features else X

    pca = mlcore.PCA(2).fit(X := prepare(some.X))
    Z, shares = pca.transform(X), pca.explained_variance_ratio_
    across, up = (
        _axis(f"Component {i + 1}: {chance(shares[i])} of the spread", Z[:, i]) for i in range(2)
    )
    what = f"{len(data.feature_names):,} {'pixels' if data.images else 'standardised features'}"
    if data.pictured:
        what = f"{X.shape[1]:,} {'learnt features' if learnt else 'pixel values'}"
    caption = f"PCA flattens the {what} to the two directions of greatest spread."
    if len(data.feature_names) <= 2:
        caption = "PCA turns the standardised data so that its greatest spread runs across."
    if len(fitted) < len(survey.rows):
        caption += f" The spread is measured on {len(fitted):,} rows."
    return Layout(across, up, lambda rows: pca.transform(prepare(data.X[rows])), caption)


def _named_axis(name: str, texts: tuple[str, ...]) -> Axis:
    return Axis(name, -0.5, len(texts) - 0.5, texts)


def _axis(name: str, values: Array) -> Axis:
    """An axis for these values, which a few wild ones do not stretch."""
    values = values[~np.isnan(values)].astype(float)
    values = values.clip(*tame_range(values)) if len(values) else np.zeros(1)
    low, high = values.min(), values.max()
    margin = MARGIN * (high - low) or max(abs(low), 1)
    return number_axis(name, low - margin, high + margin)


class Points:
    """A sample of these classes' rows, drawn once. Only the ring changes with a click."""

    def __init__(self, survey: Survey, layout: Layout, classes: tuple[int, ...]) -> None:
        self.survey, self.layout = survey, layout
        self.total = int(survey.counts[list(classes)].sum())
        self.rows = survey.sample(classes, MOST_POINTS)
        self.spots = self._spots(self.rows)
        known = np.isfinite(self.spots).all(axis=1)
        self.gaps = int(np.sum(~known))
        self.rows, self.spots = self.rows[known], self.spots[known]
        self.nudged = len(np.unique(self.spots.round(6), axis=0)) < len(self.spots) / 2
        reach = [
            LANE_REACH / len(axis.labels) if axis.labels else NUDGE * self.nudged
            for axis in (layout.across, layout.up)
        ]
        nudges = np.random.default_rng(0).uniform(-1, 1, self.spots.shape) * reach
        self.spots = (self.spots + nudges).clip(0, 1)
        self._draw(sorted(classes, key=lambda k: -survey.counts[k]))  # The rarest on top.

    def _spots(self, rows: Array) -> Array:
        """Shares across and up. A wild value stands at the edge."""
        across, up = self.layout.place(rows).T
        shares = self.layout.across.share(across), self.layout.up.share(up)
        return np.column_stack(shares).clip(0, 1)

    def _draw(self, classes: list[int]) -> None:
        survey, y = self.survey, self.survey.data.y[self.rows]
        groups = [
            (key, self.spots[y == k])
            for k, key in zip(classes, keys(survey, classes), strict=True)
            if k in y
        ]
        paths = [(marks(spots, key.mark), key.hue) for key, spots in groups]
        self.marks = render("figures/points.html", paths=paths, hollow=False)
        # Images have ten classes or so, too many to tell by colour, so each is named at its middle.
        middles = np.array([np.median(spots, axis=0) for _, spots in groups]).reshape(-1, 2)
        names = [key.name for key, _ in groups]
        named = len(groups) <= MOST_KEYS and survey.data.visual
        order = np.argsort(self.spots[:, 0], kind="stable")  # As the arrow keys go through them.
        self.targets = render(
            "explore/targets.html",
            number=survey.data.number,
            targets=zip(self.rows[order].tolist(), _on_screen(self.spots[order]), strict=True),
        )
        self.names = render(
            "explore/names.html",
            names=zip(names, _on_screen(_apart(middles)), strict=True) if named else (),
            letters=MOST_LETTERS,
        )

    def figure(self, opened: int) -> Markup:
        drawn = self.spots[self.rows == opened]
        spot = drawn if len(drawn) else self._spots(np.array([opened]))
        ring = _on_screen(spot[np.isfinite(spot).all(axis=1)])
        (key,) = keys(self.survey, [self.survey.data.y[opened]])
        over = render("explore/ring.html", spots=ring, key=key) + self.names + self.targets
        return self._map(over, clickable=True, ringed=bool(ring))

    def still(self) -> Markup:
        """The map with no row open, and nothing to click."""
        return self._map(self.names, clickable=False)

    def _map(self, over: Markup, **state: bool) -> Markup:
        axes = {"across": self.layout.across, "up": self.layout.up}
        plane = render(
            "figures/plane.html", shading="", title="", points=self.marks, over=over, **axes
        )
        return render("explore/map.html", plane=plane, points=self, **state)


def _apart(spots: Array) -> Array:
    """The spots, each moved up until a name written there clears those below it."""
    spots, order = spots.copy(), np.argsort(spots[:, 1])
    for rank, i in enumerate(order):
        while (np.abs(spots[order[:rank]] - spots[i]) < NAME_ROOM).all(axis=1).any():
            spots[i, 1] += NAME_ROOM / 4
    return spots


def _on_screen(spots: Array) -> list[list[float]]:
    return (SIDE * np.column_stack([spots[:, 0], 1 - spots[:, 1]])).round(1).tolist()


points = lru_cache(4)(Points)
