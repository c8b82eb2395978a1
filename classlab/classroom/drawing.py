"""One drawing: what may be sent, and how it is stored."""

import json
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from time import time
from typing import Any

import numpy as np

from mlcore.arrays import Array
from mlcore.data.images import PIXELS
from mlcore.handwriting import from_strokes
from mlcore.refusal import Refusal

VERSION = 1
FRAME = 1000  # Points are whole numbers, on a square canvas of this side.
MOST_STROKES, MOST_POINTS = 30, 1000
MOST_INK = 25 * FRAME  # The strokes' total length, on which the time to prepare them depends.


@dataclass(frozen=True, eq=False)
class Drawing:
    id: str  # "device-token", where the device chose the token.
    digit: int
    time: float
    row: Array

    @property
    def device(self) -> str:
        return self.id.partition("-")[0]


def prepare(id: str, digit: Any, strokes: Any) -> tuple[Drawing, bytes]:
    """A drawing and its file, from values that nobody has checked."""
    if type(digit) is not int or not 0 <= digit <= 9:
        raise Refusal("The digit must be a whole number from 0 to 9.")
    paths = _paths(strokes)
    pixels = from_strokes(paths, frame=FRAME).astype("<f2")
    if not pixels.any():
        raise Refusal("Nothing drawn: draw the digit large, then send it.")
    drawing = Drawing(id, digit, time(), pixels.astype(np.float32))
    record = {
        "version": VERSION,
        "digit": digit,
        "time": drawing.time,
        "strokes": [path.tolist() for path in paths],
        "pixels": b64encode(pixels.tobytes()).decode(),
    }
    return drawing, json.dumps(record, separators=(",", ":")).encode()


def _paths(strokes: Any) -> list[Array]:
    malformed = ValueError(f"Strokes must be lists of [x, y] points, from 0 to {FRAME:,}.")
    try:
        points = sum(map(len, strokes))
    except TypeError:
        raise malformed from None
    if len(strokes) > MOST_STROKES or points > MOST_POINTS:
        raise Refusal(f"A drawing may have {MOST_STROKES} strokes and {MOST_POINTS:,} points.")
    try:
        paths = [np.array(stroke) for stroke in strokes]
    except ValueError:
        raise malformed from None
    if not all(map(_is_on_canvas, paths)):
        raise malformed
    paths = [path.round().astype(int) for path in paths]
    if sum(np.hypot(*np.diff(path, axis=0).T).sum() for path in paths) > MOST_INK:
        raise Refusal("That is too much ink for one digit.")
    return paths


def _is_on_canvas(path: Array) -> bool:
    pairs = path.shape[1:] == (2,) and path.dtype.kind in "if"
    return pairs and bool(((path >= 0) & (path <= FRAME)).all())


def from_canvas(strokes: Sequence[Sequence[Sequence[float]]], side: float) -> list[Array]:
    """Strokes from a canvas of another size, with few enough points."""
    step = 1 + sum(map(len, strokes)) // (MOST_POINTS - 2 * MOST_STROKES)
    thinned = [np.array([*stroke[:-1:step], stroke[-1]]) for stroke in strokes]
    return [(path * FRAME / side).clip(0, FRAME) for path in thinned]


def unpack(id: str, content: bytes) -> Drawing:
    """The drawing in a file. A damaged one raises whatever error reading it meets."""
    record = json.loads(content)
    row = np.frombuffer(b64decode(record["pixels"]), "<f2").astype(np.float32).reshape(PIXELS)
    digit, whole = record["digit"], np.isfinite(row).all() and "strokes" in record
    if record["version"] > VERSION or digit not in range(10) or not whole:
        raise Refusal("This drawing is damaged, or was saved by a newer Classifier Lab.")
    return Drawing(id, int(digit), float(record["time"]), row)


def arrays(drawings: Sequence[Drawing]) -> tuple[Array, Array]:
    """X and y."""
    X = np.array([drawing.row for drawing in drawings], np.float32).reshape(-1, PIXELS)
    return X, np.array([drawing.digit for drawing in drawings], np.intp)
