"""Small plots as HTML and SVG. Places on them run from 0 to 1, rightward and upward."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from classlab.figures.templates import render
from mlcore.arrays import Array

PIXELS = 600  # A curve keeps no detail finer than this share of its plot.
INK = "currentColor"


class Axis(NamedTuple):
    """An axis from 0 to 1, and the labels along it."""

    title: str
    ticks: Sequence[tuple[float, str]] = ((0, "0"), (0.5, "50%"), (1, "100%"))


class Curve(NamedTuple):
    """A line in a square plot."""

    x: ArrayLike
    y: ArrayLike
    colour: str = INK
    dashes: str = ""
    faint: bool = False

    @property
    def points(self) -> str:
        """For SVG, however many there were: at most a few for each pixel along the way."""
        spots = np.column_stack([self.x, 1 - np.clip(self.y, -1, 2)])
        spots = np.round(spots[np.isfinite(spots).all(axis=1)] * PIXELS).astype(int)
        moved = np.diff(spots, axis=0, prepend=-1).any(axis=1)
        return " ".join(f"{x},{y}" for x, y in spots[moved].tolist())


class Dot(NamedTuple):
    """A marked point in a square plot."""

    x: float = 0
    y: float = 0
    colour: str = INK
    label: str = ""
    name: str = ""  # By which the threshold's script finds it, if it moves.


def plot(title: str, x: Axis, y: Axis, curves: Sequence[Curve], dots: Sequence[Dot]) -> Markup:
    return render(
        "evaluate/plot.html", title=title, x=x, y=y, curves=curves, dots=dots, side=PIXELS
    )


def round_axis(title: str, most: float) -> tuple[Axis, float]:
    """An axis from 0 with round ticks, and the value at its top, which is at least `most`."""
    power = 10 ** np.floor(np.log10(most / 4))
    step = next(digit * power for digit in (1, 2, 5, 10) if 4 * digit * power >= most)
    count = int(np.ceil(most / step))
    return Axis(title, [(i / count, f"{i * step:,.12g}") for i in range(count + 1)]), count * step


def chance(p: float) -> str:
    """A threshold in full."""
    return f"{np.format_float_positional(round(100 * p, 13), trim='-')}%"


def nearly(p: float) -> str:
    """A probability, which is never rounded to a certainty that it is not."""
    return "under 0.1%" if 0 < p < 0.001 else "over 99.9%" if 0.999 < p < 1 else f"{p:.1%}"


@dataclass(frozen=True)
class Odds:
    """An axis of probabilities that is stretched near 0 and 1, where a good model's crowd.

    Equal steps along it multiply the odds p / (1 − p) equally. Whatever lies beyond `decades`
    powers of ten from even odds is piled at its ends.
    """

    decades: int
    BARS = 50  # Of a histogram along it, with the two piles.

    @classmethod
    def around(cls, p: Array) -> Self:
        """Wide enough for most of these, leaving aside any at exactly 0 or 1."""
        doubt = np.minimum(p, 1 - p)
        least = np.quantile(doubt[doubt > 0], 0.1) if doubt.any() else 1
        return cls(int(np.clip(np.ceil(-np.log10(least)), 2, 4)))

    @property
    def reach(self) -> float:
        return float(np.log(10**self.decades - 1))

    def place(self, p: ArrayLike) -> Array:
        p = np.clip(p, 0, 1)
        with np.errstate(divide="ignore"):
            z = np.log(p) - np.log1p(-p)
        return np.clip(0.5 + z / self.reach * (0.5 - 1 / self.BARS), 0, 1)

    @property
    def edges(self) -> Array:
        """Between the bars of a histogram."""
        z = np.linspace(-self.reach, self.reach, self.BARS - 1)
        return np.r_[0, 1 / (1 + np.exp(-z)), np.inf]

    @property
    def stops(self) -> Array:
        """Round thresholds from end to end, with 0 for always and ∞ for never."""
        low = np.concatenate([np.arange(10, 100) / 10 ** (d + 2) for d in range(self.decades)])
        return np.unique(np.r_[0, low, 1 - low, np.inf].round(8))

    def axis(self, title: str) -> Axis:
        low = [10.0**-d for d in range(self.decades, 0, -1)]
        ticks = [*low, 0.5, *(1 - p for p in reversed(low))]
        return Axis(title, [(float(self.place(p)), chance(p)) for p in ticks])
