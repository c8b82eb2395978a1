"""A decision boundary over two features, with the examples on top."""

from functools import lru_cache
from html import escape

import numpy as np

import mlcore
from classlab.experiment import sample
from classlab.figures.colours import colour, rgb, symbol
from classlab.figures.tiles import png
from mlcore.arrays import Array

MARKS = {
    "circle": "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "triangle": "m0-5l5 9h-10z",
    "rect": "m-3.5-3.5h7v7h-7z",
    "diamond": "m0-5l5 5l-5 5l-5-5z",
}
MOST_POINTS = 400


@lru_cache(4)
def best_axes(data: mlcore.Dataset) -> tuple[int, int]:
    """The two features whose class means differ most for their spread, measurements first."""
    some = data.take(np.arange(len(data.y))[sample(len(data.y), 2000)])
    X = np.ma.masked_invalid(some.X)
    X = ((X - X.mean(axis=0)) / X.std(axis=0)).filled(0)
    between = sum(X[some.y == k].sum(axis=0) ** 2 / np.sum(some.y == k) for k in np.unique(some.y))
    coarse = (np.diff(np.sort(X, axis=0), axis=0) > 0).sum(axis=0) < 10
    best = np.sort(np.lexsort([-between, coarse])[:2])
    return int(best[0]), int(best[-1])


class Plane:
    """A grid over two features. Any others follow them, along the plane that fits the data."""

    def __init__(
        self,
        train: mlcore.Dataset,
        held: mlcore.Dataset | None = None,
        axes: tuple[int, int] = (0, 1),
    ) -> None:
        self.data, self.axes = train, list(axes)
        X = np.ma.masked_invalid(train.X[sample(len(train.y), 2000)])
        low, high = X[:, axes].min(axis=0).filled(0), X[:, axes].max(axis=0).filled(1)
        margin = np.where(high > low, 0.08 * (high - low), 1)
        self.low, self.high = low - margin, high + margin
        self.side = 100 if X.shape[1] <= 50 else 30
        across, down = np.meshgrid(*[(np.arange(self.side) + 0.5) / self.side] * 2)
        spots = self.low + np.column_stack([across.ravel(), 1 - down.ravel()]) * (
            self.high - self.low
        )
        middle = np.ma.median(X, axis=0).filled(0)
        offsets = (X - middle).filled(0)
        slopes = np.linalg.lstsq(offsets[:, axes], offsets)[0]
        text = np.array([name in train.categories for name in train.feature_names])
        self.grid = middle + (spots - middle[self.axes]) @ (slopes * ~text)
        self.grid[:, axes] = spots
        self.grid[:, text] = self.grid[:, text].round()
        self.has_held = bool(held and len(held.y))
        self.points = self._marks(train, False) + (self._marks(held, True) if held else "")

    def _marks(self, data: mlcore.Dataset, hollow: bool) -> str:
        rows = sample(len(data.y), MOST_POINTS)
        share, y = (data.X[rows][:, self.axes] - self.low) / (self.high - self.low), data.y[rows]
        paths = []
        for k in np.unique(y):
            spots = share[(y == k) & np.isfinite(share).all(axis=1)] * 360
            path = "".join(f"M{a:.0f} {360 - b:.0f}{MARKS[symbol(k)]}" for a, b in spots)
            paint = f'fill="Canvas" stroke="{colour(k)}" stroke-width="2"'
            paint = paint if hollow else f'fill="{colour(k)}" stroke="#0008" stroke-width=".6"'
            paths.append(f'<path d="{path}" {paint}/>')
        return "".join(paths)

    def figure(self, P: Array | None = None, classes: Array | None = None, title: str = "") -> str:
        """The plane, shaded by the probabilities P at its grid: deeper where the model is sure."""
        shading = np.zeros((1, 1, 4))
        if P is not None:
            K = P.shape[1]
            colours = np.array([rgb(colour(k)) for k in (range(K) if classes is None else classes)])
            sure = (P.max(axis=1) - 1 / K) / (1 - 1 / K)
            shading = np.column_stack([colours[P.argmax(axis=1)], 28 + 62 * sure])
            shading = shading.reshape(self.side, self.side, 4)
        x, y = self._axis(0), self._axis(1)
        points = f'<svg viewBox="0 0 360 360">{self.points}</svg>'
        return (
            f'<figure class="cl-plane"><figcaption>{escape(title)}</figcaption>'
            f'<div class="cl-y">{y}</div><div class="cl-area">'
            f'<img src="{png(shading)}" alt="Decision regions">'
            f'{points}</div><div class="cl-x">{x}</div></figure>'
        )

    def _axis(self, side: int) -> str:
        name = self.data.feature_names[self.axes[side]]
        ends = self.data.categories.get(name) or [f"{v[side]:.3g}" for v in (self.low, self.high)]
        return f"<i>{escape(ends[0])}</i><span>{escape(name)}</span><i>{escape(ends[-1])}</i>"

    def of(self, model: mlcore.Pipeline, title: str = "") -> str:
        return self.figure(model.predict_proba(self.grid), model.model.classes_, title)

    def legend(self) -> str:
        n = len(self.data.feature_names)
        notes = "<span>hollow: held out</span>" * self.has_held
        if n > 2:
            notes += f"<span>a slice through {n:,} features</span>"
        keys = (
            f'<span><svg viewBox="-6 -6 12 12"><path d="M0 0{MARKS[symbol(k)]}" '
            f'fill="{colour(k)}"/></svg>{escape(name)}</span>'
            for k, name in enumerate(self.data.class_names[:12])
        )
        return f'<div class="cl-legend">{"".join(keys)}{notes}</div>'


plane = lru_cache(4)(Plane)
