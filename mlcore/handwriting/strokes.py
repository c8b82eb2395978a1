"""A drawing's strokes, redrawn as MNIST would have held them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.data.images import MNIST_SIDE, shrink
from mlcore.handwriting import pen as mnist
from mlcore.handwriting.pen import BOX, MIDDLE, PEN, off_centre, paint, with_result
from mlcore.refusal import Refusal, number

MOST_STROKES, MOST_POINTS = 5_000, 1_000_000
MOST_DABS, DAB_SPACING = 20_000, 0.25
USUAL_LINE = 1 / 30  # The canvas's line, as a share of its side.
WIDEST_LINE = 10
ZOOM = 4  # The first step is shown this much finer than 28 × 28.
TAPS_ACROSS, WOBBLES_ACROSS = 200, 50  # So many taps, or wobbles of a finger, fit across a canvas.
# A stroke that is at most this many times smaller than the largest is the digit's wherever it lies.
# One that is this many times smaller is a speck.
PART, SPECK = 5, 30

Strokes = Sequence[ArrayLike] | Array


class Dabs(NamedTuple):
    """Close-set points and their pen's width, in the pixels of a 28 × 28 image."""

    points: Array
    width: float

    def image(self, zoom: int = 1) -> Array:
        side = MNIST_SIDE * zoom
        if not len(self.points):
            return np.zeros((side, side))
        points = (self.points[None] + 0.5) * zoom - 0.5
        return paint(points, self.width * zoom, side)[0].astype(np.float64)


def from_strokes(
    strokes: Strokes,
    *,
    scale: bool = True,
    pen: bool = True,
    centre: bool = True,
    frame: float | None = None,
    line: float | None = None,
) -> Array:
    """Strokes (lists of [x, y], y downward, any scale) → a row of 400. Blanks and taps give zeros.

    The switches leave a step out. They need `frame`, the canvas's side in the strokes' units.
    `line` is the width of the canvas's own line in those units, which `pen=False` keeps.
    """
    return shrink(_redraw(strokes, scale, pen, centre, frame, line)[mnist.CENTRED].image())


def stroke_steps(
    strokes: Strokes,
    *,
    scale: bool = True,
    pen: bool = True,
    centre: bool = True,
    frame: float | None = None,
    line: float | None = None,
) -> dict[str, Array]:
    """The upright picture after each step of `from_strokes`, by caption, with ink from 0 to 1."""
    steps = _redraw(strokes, scale, pen, centre, frame, line).items()
    return with_result({name: step.image(ZOOM if name == mnist.INK else 1) for name, step in steps})


def _redraw(
    strokes: Strokes, scale: bool, pen: bool, centre: bool, frame: float | None, line: float | None
) -> dict[str, Dabs]:
    paths = visible_paths(strokes, frame)
    if frame is None and not (scale and pen and centre):
        raise Refusal("To leave a step out, give frame: the side of the canvas.")
    line = None if line is None else number("line", line, zero=False)
    if not paths:
        blank = Dabs(np.empty((0, 2)), PEN)
        return dict.fromkeys(mnist.STEPS, blank)

    middle, size = square_around(np.concatenate(paths))
    shape = evenly_spaced([(path - middle) / size for path in paths], DAB_SPACING / BOX)
    side = frame or size * MNIST_SIDE / BOX
    place = middle / side * MNIST_SIDE - 0.5 if frame else np.full(2, MIDDLE)
    extent = size / side * MNIST_SIDE
    width = min((line / side if line else USUAL_LINE) * MNIST_SIDE, WIDEST_LINE / ZOOM)
    ink = Dabs(place + shape * extent, width)

    if scale:
        width, extent = min(width * (BOX - PEN) / extent, WIDEST_LINE), BOX - PEN
    scaled = Dabs(place + shape * extent, width)
    redrawn = centred = Dabs(scaled.points, PEN if pen else width)
    if centre:  # Weighed in the middle, where none of the ink is cut off.
        whole = Dabs(MIDDLE + shape * extent, redrawn.width)
        centred = Dabs(whole.points - off_centre(whole.image()), whole.width)
    return dict(zip(mnist.STEPS, (ink, scaled, redrawn, centred), strict=True))


def visible_paths(strokes: Strokes, frame: float | None) -> list[Array]:
    """The strokes that count as writing, each as a p × 2 array."""
    frame = None if frame is None else number("frame", frame, zero=False)
    return _without_taps(checked(strokes), frame)


def checked(strokes: Strokes) -> list[Array]:
    """Each stroke that has any points, as a p × 2 array."""
    try:
        points = sum(map(len, strokes))  # type: ignore[arg-type]
        too_long = len(strokes) > MOST_STROKES or points > MOST_POINTS
        paths = [] if too_long else [np.asarray(stroke, np.float64) for stroke in strokes]
        paths = [path for path in paths if len(path)]
        well_formed = all(path.shape[1:] == (2,) and np.abs(path).max() < 1e100 for path in paths)
    except (TypeError, ValueError, OverflowError):
        well_formed = False
    if not well_formed or isinstance(strokes, str | dict):
        raise Refusal("Strokes must be lists of [x, y] points, each a pair of finite numbers.")
    if too_long:
        raise Refusal(f"A drawing may have {MOST_STROKES:,} strokes and {MOST_POINTS:,} points.")
    return paths


def _without_taps(paths: list[Array], frame: float | None) -> list[Array]:
    """The strokes that belong to the digit: neither taps nor small marks far away from it."""
    if not paths:
        return []
    low = np.array([path.min(axis=0) for path in paths])
    high = np.array([path.max(axis=0) for path in paths])
    sizes = (high - low).max(axis=1)
    if frame:
        tap = sizes < frame / TAPS_ACROSS
    else:  # A canvas's tap is a few points within a tenth of a pixel. In 0..1 that is a line.
        few = np.array([len(path) <= 4 for path in paths])
        tap = (sizes < 1e-100) | (few & (sizes < 0.1) & (high.max(axis=1) > 2))
    if tap.all():
        return []
    large = sizes >= sizes.max() / PART
    start, end = low[large].min(axis=0), high[large].max(axis=0)
    gap = np.maximum(start - high, low - end).max(axis=1)
    if frame and (end - start).max() < frame / WOBBLES_ACROSS:
        return []
    keep = large | ((sizes > sizes.max() / SPECK) & (gap < sizes))
    return [path for path, kept in zip(paths, keep, strict=True) if kept]


def square_around(points: Array) -> tuple[Array, float]:
    """The middle [x, y] and the side of the smallest square that holds these points."""
    low, high = points.min(axis=0), points.max(axis=0)
    return (low + high) / 2, float((high - low).max())


def step_lengths(path: Array) -> Array:
    """From each point of a stroke to the next."""
    return np.hypot(*np.diff(path, axis=0).T)


def evenly_spaced(paths: list[Array], spacing: float) -> Array:
    """Points along the strokes, however densely they were recorded, and never too many."""
    along = [np.r_[0, step_lengths(path).cumsum()] for path in paths]
    spacing = max(spacing, sum(way[-1] for way in along) / MOST_DABS)
    dabs = []
    for path, way in zip(paths, along, strict=True):
        stops = np.arange(0, way[-1] + spacing, spacing)
        dabs.append(np.column_stack([np.interp(stops, way, values) for values in path.T]))
    return np.concatenate(dabs)
