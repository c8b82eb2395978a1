"""Numbers of one or more digits: found in a drawing or a picture, and then read one by one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.handwriting import pictures, strokes
from mlcore.handwriting.photo.ink import Ink, find_ink
from mlcore.handwriting.punctuation import has_point_or_minus
from mlcore.handwriting.reading import SURE, Reading, Verdict, read
from mlcore.handwriting.splitting import MOST_PIECES, split

# People write a digit in one to three strokes, with a line up to five times as long as the digit
# is tall. These limits leave room to go over a part of it again.
STROKES_IN_A_DIGIT, LONGEST_LINE = 5, 8
TOUCHING = 0.02  # Strokes this close, as a share of the drawing's height, are one piece.


class Written(NamedTuple):
    """The ink in one digit's place."""

    row: Array  # Of 400, as `from_strokes` or `from_picture` gives.
    steps: Callable[[], dict[str, Array]]  # As `stroke_steps` or `picture_steps` gives.
    too_busy: bool = False  # Whether it took more strokes or a longer line than digits do.
    marked: bool = False  # Whether its number seems to have a decimal point or a minus sign.


class Number(NamedTuple):
    """A row of digits as it was read, with the reading of each."""

    text: str  # The best guess at each digit, leading zeros included. Empty if nothing is drawn.
    probability: float  # That all of them are right: the product of their probabilities.
    verdict: Verdict
    readings: list[Reading]


def read_number(model: Any, written: Sequence[Written]) -> Number:
    """What any model that `read` takes makes of the digits."""
    readings = [read(model, digit.row) for digit in written]
    inked = [reading for reading in readings if reading.digit is not None]
    if not inked:
        return Number("", 0, "nothing drawn", readings)
    text = "".join(str(reading.digit) for reading in inked)
    probability = float(np.prod([reading.probability for reading in inked]))
    # Among clear digits, an odd one is seldom a doodle. So they must be sure on average, by the
    # geometric mean, and each need only be likelier than not.
    sure = probability >= SURE ** len(inked)
    sure &= not any(digit.too_busy or digit.marked for digit in written)
    sure &= all(reading.probability > 0.5 for reading in readings)
    return Number(text, probability, "digit" if sure else "not sure", readings)


def digits_in_strokes(
    drawing: strokes.Strokes, reader: Any, *, frame: float | None = None, **options: Any
) -> list[Written]:
    """A drawing's digits from left to right, or one blank. The keywords are `from_strokes`'s.

    `reader` helps to tell the digits apart, so it should be a model that was taught to doubt.
    """
    paths = strokes.visible_paths(drawing, frame)
    pieces = _touching(paths)

    def joined(chosen: list[int]) -> list[Array]:
        return [path for i in chosen for path in pieces[i]]

    points = [np.concatenate(piece) for piece in pieces]
    kept = {path.tobytes() for path in paths}
    taps = [path for path in strokes.checked(drawing) if path.tobytes() not in kept]
    written, marked = [], bool(points) and has_point_or_minus(points + taps)
    for chosen in split(points, lambda chosen: strokes.from_strokes(joined(chosen)), reader):
        own = joined(chosen)
        row = strokes.from_strokes(own, frame=frame, **options)
        steps = partial(strokes.stroke_steps, own, frame=frame, **options)
        written.append(Written(row, steps, _too_busy(own), marked))
    return written


def digits_in_picture(pixels: ArrayLike, reader: Any, **switches: bool) -> list[Written]:
    """A picture's digits from left to right, or one blank. The keywords are `from_picture`'s."""
    ink = find_ink(pixels, whole_line=True)
    digits, marked = [ink], False
    if ink:
        pieces = ink.pieces()
        points = [np.argwhere(pieces == 1 + i)[:, ::-1] for i in range(pieces.max())]

        def only(chosen: list[int]) -> Ink:
            return ink.part(np.isin(pieces - 1, chosen))

        groups = split(points, lambda chosen: pictures.ink_row(only(chosen)), reader)
        digits = [only(chosen) for chosen in groups] if len(groups) > 1 else digits
        marked = has_point_or_minus(points)
    rows = (pictures.ink_row(digit, **switches) for digit in digits)
    steps = (partial(pictures.ink_steps, digit, **switches) for digit in digits)
    return [Written(*both, marked=marked) for both in zip(rows, steps, strict=True)]


def _touching(paths: list[Array]) -> list[list[Array]]:
    """The strokes, gathered into pieces of connected ink."""
    if not 1 < len(paths) <= MOST_PIECES:
        return [paths] if paths else []
    width, height = np.ptp(np.concatenate(paths), axis=0)
    reach = TOUCHING * max(height, width / MOST_PIECES)
    # Strokes touch if they pass through the same cell, on either of two staggered grids.
    pieces: list[tuple[set[complex], list[Array]]] = []
    for path in paths:
        points = strokes.evenly_spaced([path / reach], spacing=0.5)
        cells = np.vstack([np.floor(points), np.floor(points + 0.5) - 0.5]) @ [1, 1j]
        own, members = set(cells.tolist()), [path]
        met = [piece for piece in pieces if not own.isdisjoint(piece[0])]
        pieces = [piece for piece in pieces if own.isdisjoint(piece[0])]
        for their_cells, theirs in met:
            own, members = own | their_cells, theirs + members
        pieces.append((own, members))
    return [members for _, members in pieces]


def _too_busy(paths: list[Array]) -> bool:
    if not paths:
        return False
    # Measured between points some way apart, or a mouse's jitter would count as line.
    _, size = strokes.square_around(np.concatenate(paths))
    coarse = [strokes.evenly_spaced([path / size], spacing=0.1) for path in paths]
    line = sum(strokes.step_lengths(path).sum() for path in coarse)
    return len(paths) > STROKES_IN_A_DIGIT or bool(line > LONGEST_LINE)
