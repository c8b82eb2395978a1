"""Digits written by no one: skeletons from assets/styles.toml, each drawn by an unsteady hand."""

import tomllib
from collections.abc import Sequence
from functools import cache
from itertools import product
from math import ceil
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Array
from mlcore.data.datasets import ASSETS
from mlcore.data.images import PIXELS, shrink
from mlcore.handwriting.pen import BOX, MIDDLE, PEN, off_centre, paint
from mlcore.handwriting.strokes import square_around
from mlcore.refusal import whole

PIECE = 128  # Few enough images to stay in the processor's cache.
DABS_PER_UNIT = 2.5
# A Catmull–Rom curve from b to c, with neighbours a and d, is [1, t, t², t³] · this · [a, b, c, d].
CATMULL_ROM = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2

# How hands differ. These are standard deviations, in the units of the skeletons.
WAVE, STRAY_TIP, STRAY_KNOT, STRAY_STROKE, HOOK = 0.45, 0.4, 0.24, 0.25, 0.7
HOOKED = 0.15  # The share of the strokes' ends that have a hook.
# The means and the standard deviations of a hand's stretch (its logarithm), slant and tilt.
USUAL_LEAN, LEAN_SPREAD = [0, -0.1, -0.03], [0.24, 0.2, 0.11]
FINEST_PEN, WIDEST_PEN = 1.5, 3  # In pixels.


class Skeleton(NamedTuple):
    """The points that the pen passes through, and the matrix that turns them into its path."""

    knots: Array
    curve: Array
    stroke: Array  # Which stroke each knot is in.


def skeleton(text: str) -> Skeleton:
    """From "x,y x,y! x,y | x,y x,y", in which ! marks a corner and | lifts the pen."""
    words = text.replace("|", " | ").split()
    knots = np.array([word.rstrip("!").split(",") for word in words if word != "|"], float)
    runs: list[list[int]] = [[]]  # The knots of each smooth stretch.
    count = 0
    for word in words:
        if word != "|":
            runs[-1].append(count)
            count += 1
        if word[-1] in "|!":
            runs.append([] if word == "|" else [count - 1])
    spans = []
    for run in runs:
        ends = run[:1] + run + run[-1:]
        for a, b, c, d in zip(ends, ends[1:], ends[2:], ends[3:], strict=False):
            dabs = 2 + ceil(DABS_PER_UNIT * np.hypot(*(knots[c] - knots[b])))
            powers = (np.arange(dabs)[:, None] / (dabs - 1)) ** np.arange(4)
            spans.append(powers @ CATMULL_ROM @ np.eye(count)[[a, b, c, d]])
    lifts = np.array(words) == "|"
    return Skeleton(knots, np.concatenate(spans), lifts.cumsum()[~lifts])


@cache
def styles() -> tuple[list[Skeleton], Array, Array]:
    """Every skeleton, its digit, and its chance. Digits are equally likely, as are their styles."""
    table = tomllib.loads((ASSETS / "styles.toml").read_text(encoding="utf-8"))
    skeletons, digits, chances = [], [], []
    for digit, family in table.items():
        for parts in family.values():
            variants = [skeleton(" ".join(choice)) for choice in product(*parts.values())]
            skeletons += variants
            digits += [int(digit)] * len(variants)
            chances += [1 / (len(table) * len(family) * len(variants))] * len(variants)
    return skeletons, np.array(digits), np.array(chances)


def example(rng: np.random.Generator) -> list[Array]:
    """The strokes of one digit in a random style, within a square from 0 to 1."""
    skeletons, _, chances = styles()
    knots, curve, stroke = skeletons[rng.choice(len(skeletons), p=chances)]
    path, which = curve @ knots, stroke[curve.argmax(axis=1)]
    middle, size = square_around(path)
    path = 0.5 + (path - middle) / size
    return [path[which == s] for s in np.unique(which)]


def generate(count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Rows of 400 in every style, and their digits."""
    skeletons, digits, chances = styles()
    picks = rng.choice(len(skeletons), whole("count", count, least=0), p=chances)
    return write(skeletons, picks, rng), digits[picks]


def write(skeletons: Sequence[Skeleton], picks: Array, rng: np.random.Generator) -> Array:
    """A row of 400 for each picked skeleton, at MNIST's size and centred as `from_strokes` does."""
    X = np.empty((len(picks), PIXELS), np.float32)
    for pick in np.unique(picks):
        same = np.flatnonzero(picks == pick)
        for rows in np.array_split(same, ceil(len(same) / PIECE)):
            paths = _unsteady(skeletons[pick], len(rows), rng)
            x, y = paths[..., 0], paths[..., 1]
            low, high = np.c_[x.min(1), y.min(1)][:, None], np.c_[x.max(1), y.max(1)][:, None]
            width = rng.triangular(FINEST_PEN, PEN, WIDEST_PEN, len(rows))
            zoom = (BOX - width[:, None, None]) / (high - low).max(axis=2, keepdims=True)
            paths = MIDDLE + (paths - (low + high) / 2) * zoom
            paths -= off_centre(paint(paths[:, ::3], width))[:, None]
            X[rows] = shrink(paint(paths, width))
    return X


def _unsteady(shape: Skeleton, m: int, rng: np.random.Generator) -> Array:
    """m × p × 2: the pen's path as m different people might draw it."""
    knots, curve, stroke = shape
    tips = (np.diff(stroke, prepend=-1) != 0) | (np.diff(stroke, append=-1) != 0)
    # Slow waves move neighbouring knots together, which changes proportions and keeps joins.
    waves = np.sin(knots @ rng.normal(0, 0.3, (m, 2, 4)) + rng.uniform(0, 2 * np.pi, (m, 1, 4)))
    error = waves @ rng.normal(0, WAVE, (m, 4, 2))
    error += rng.normal(0, np.where(tips, STRAY_TIP, STRAY_KNOT)[:, None], error.shape)
    error += rng.normal(0, STRAY_STROKE, (m, stroke[-1] + 1, 2))[:, stroke]
    points = knots + rng.uniform(0.4, 1.4, (m, 1, 1)) * error  # Some hands are steadier.

    # A pen that lands or leaves on the move draws a little hook.
    ends = points[:, tips, None]
    flicks = rng.normal(0, HOOK, ends.shape) * (rng.random((*ends.shape[:3], 1)) < HOOKED)
    hooks = (ends + flicks * np.linspace(0.25, 1, 4)[:, None]).reshape(m, -1, 2)
    path = np.hstack([curve @ points + _tremor(len(curve), m, rng), hooks])

    stretch, slant, tilt = rng.normal(USUAL_LEAN, LEAN_SPREAD, (m, 3)).T
    lean = np.array([[np.exp(stretch), tilt], [slant, np.ones(m)]])
    return path @ np.moveaxis(lean, -1, 0)


def _tremor(dabs: int, m: int, rng: np.random.Generator) -> Array:
    """The quick wobble that a mouse or a finger adds along the path, for about a third of them."""
    rate, phase = rng.uniform(0.15, 0.6, (m, 1, 2)), rng.uniform(0, 2 * np.pi, (m, 1, 2))
    size = rng.uniform(-0.5, 0.25, (m, 1, 1)).clip(0)
    return size * np.sin(rate * np.arange(dabs)[:, None] + phase)
