"""Points to start from: none, a toy shape, or two columns of a table."""

from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np
from msgspec.structs import replace

import mlcore
from classlab.experiment import sample
from classlab.figures.boundary import best_axes
from classlab.play.scene import CLASSES, LARGEST, MOST_POINTS, SEEDS, Points, Row, Span
from classlab.tables.saved_reading import Notation, notation_in
from mlcore.arrays import Array
from mlcore.data.toys import SHAPES
from mlcore.data.wild_cells import tame_limits
from mlcore.refusal import Refusal

HELD_OUT = 0.2  # As on Train.
MARGIN = 0.08  # Of the points' range, left free on each side.
DECIMALS = 3  # Of a toy's points: finer than a pixel, and short in a link.


def blank() -> Points:
    return Points((), (Span("x₁", -3, 3), Span("x₂", -3, 3)), _five([]))


def shape(name: str, seed: int = 0) -> Points:
    """A toy shape, on a square plane that is the same for every seed."""
    usual = mlcore.make_toy(name, MOST_POINTS).X
    middle = (usual.min(axis=0) + usual.max(axis=0)) / 2
    reach = np.ptp(usual, axis=0).max() * (1 + MARGIN / 2) / 2
    low, high = (middle - reach).round(1), (middle + reach).round(1)
    data = mlcore.make_toy(name, seed=seed)
    across, up = map(Span, data.feature_names, low.tolist(), high.tolist())
    rows = _rows(data.X.round(DECIMALS).clip(low, high), data.y, seed)
    return Points(rows, (across, up), _five(data.class_names), name, seed=seed)


def number_columns(data: mlcore.Dataset) -> dict[int, str]:
    """The columns that can be a side of the plane."""
    names = () if data.visual else data.feature_names
    return {j: name for j, name in enumerate(names) if name not in data.categories}


def table(data: mlcore.Dataset, source: str, columns: Sequence[int] = ()) -> tuple[Points, str]:
    """Two columns, by default the most telling ones, and a note on any rows that are left out."""
    numbers = list(number_columns(data))
    if len(numbers) < 2:
        raise Refusal("Play needs a table with at least two columns of numbers.")
    if len(set(columns) & set(numbers)) != 2:
        columns = [numbers[j] for j in best_axes(data.select(numbers))]
    data, notes = data.select(columns), []
    known = (np.abs(data.X.astype(float)) < LARGEST / 2).all(axis=1)
    if not known.any():
        raise Refusal("No row has a value in both of these columns.")
    if not known.all():
        notes.append(f"Rows that lack one of the two values are left out ({np.sum(~known):,}).")
    low, high = tame_limits(data.X[known])
    if (wild := known & ((low > data.X) | (high < data.X)).any(axis=1)).any():
        notes.append(f"Rows with a value far from all the rest are left out ({wild.sum():,}).")
        known &= ~wild
    sizes = np.bincount(data.y[known])
    kept = np.sort(np.argsort(-sizes, kind="stable")[: min(CLASSES, np.count_nonzero(sizes))])
    if np.count_nonzero(sizes) > CLASSES:
        notes.append(f"Only the {CLASSES} commonest classes are shown.")
    rows = np.flatnonzero(known & np.isin(data.y, kept))
    if len(rows) > MOST_POINTS:
        notes.append(f"A random {MOST_POINTS:,} of {len(rows):,} rows are shown.")
    data = data.take(rows[sample(len(rows), MOST_POINTS)])
    X, y = data.X.astype(float), np.searchsorted(kept, data.y)
    across, up = (_span(data.feature_names[j], X[:, j], notation_in(data, j)) for j in (0, 1))
    names = _five([data.class_names[k] for k in kept])
    return Points(_rows(X, y, 0), (across, up), names, source, tuple(columns)), " ".join(notes)


def new_sample(points: Points) -> tuple[Points, str]:
    """Fresh points from an untouched shape. Any others are split anew, since none can be drawn."""
    seed = (points.seed + 1) % SEEDS
    if points.source in SHAPES and not points.edited:
        return shape(points.source, seed), "These are fresh points from the same shape."
    if not points.rows:
        raise Refusal("There are no points to sample from yet.")
    cells = np.array(points.rows, float)
    rows = _rows(cells[:, :2], cells[:, 2].astype(np.intp), seed)
    return replace(points, rows=rows, seed=seed), "Another fifth of the same points is held out."


def _rows(X: Array, y: Array, seed: int) -> tuple[Row, ...]:
    held = np.isin(np.arange(len(y)), mlcore.split(y, HELD_OUT, seed)[1])
    return tuple(zip(X[:, 0].tolist(), X[:, 1].tolist(), y.tolist(), held.tolist(), strict=True))


def _span(name: str, values: Array, notation: Notation | None) -> Span:
    low, high = float(values.min()), float(values.max())
    margin = MARGIN * (high - low) or max(1, MARGIN * abs(high))
    margin = max(margin, 1e-10 * abs(high), 10 / LARGEST)  # Room for a grid between them.
    return Span(name, low - margin, high + margin, notation)


def _five(names: Sequence[str]) -> tuple[str, ...]:
    """These class names, and then letters for the classes that are still free to paint."""
    spare = [letter for letter in ascii_uppercase[len(names) :] if letter not in names]
    return (*names, *spare)[:CLASSES]
