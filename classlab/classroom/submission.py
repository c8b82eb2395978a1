"""One drawing that was sent in: what it may hold, and how it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import time
from typing import Literal

import msgspec
import numpy as np

from classlab.classroom.prompts import LABELS
from classlab.classroom.refusals import Refused
from mlcore.arrays import Array
from mlcore.data.images import PIXELS
from mlcore.handwriting import from_strokes
from mlcore.refusal import Refusal

FRAME = 1000  # Points are whole numbers, on a square canvas of this side.
MOST_STROKES, MOST_POINTS = 30, 1000
MOST_INK = 25 * FRAME  # The strokes' total length, on which the time to prepare them depends.

Strokes = Sequence[Sequence[Sequence[float]]]


@dataclass(frozen=True, eq=False)
class Submission:
    """A drawing as models see it, with its label and its sender."""

    id: str  # "device-token", where the device chose the token.
    label: int
    time: float
    row: Array

    @property
    def device(self) -> str:
        return self.id.partition("-")[0]


class DrawingFile(msgspec.Struct):
    """What is stored of a drawing. It is written once, and never changes."""

    version: Literal[1]
    label: int = msgspec.field(name="digit")
    time: float
    strokes: msgspec.Raw  # Only a download needs them, and it copies them as they are.
    pixels: bytes  # Little-endian float16.


def file_name(id: str) -> str:
    return f"drawings/{id}.json"


def prepare(id: str, label: int, strokes: Strokes) -> tuple[Submission, bytes]:
    """A submission and its file, from strokes of one or more points within the frame."""
    if label not in LABELS:
        raise Refused(400, "not_asked")
    if len(strokes) > MOST_STROKES or sum(map(len, strokes)) > MOST_POINTS:
        raise Refused(400, "too_long", strokes=MOST_STROKES, points=MOST_POINTS)
    paths = [np.round(stroke).astype(int) for stroke in strokes]
    if sum(np.hypot(*np.diff(path, axis=0).T).sum() for path in paths) > MOST_INK:
        raise Refused(400, "too_much_ink")
    pixels = from_strokes(paths, frame=FRAME).astype("<f2")
    if not pixels.any():
        raise Refused(400, "blank")
    points = msgspec.Raw(msgspec.json.encode([path.tolist() for path in paths]))
    content = msgspec.json.encode(DrawingFile(1, label, time(), points, pixels.tobytes()))
    return unpack(id, content), content


def unpack(id: str, content: bytes) -> Submission:
    """The submission in a file. One that is damaged, or of a later version, raises ValueError."""
    file = msgspec.json.decode(content, type=DrawingFile)
    row = np.frombuffer(file.pixels, "<f2").astype(np.float32).reshape(PIXELS)
    if file.label not in LABELS or not np.isfinite(row).all():
        raise Refusal("This drawing is damaged.")
    return Submission(id, file.label, file.time, row)


def from_canvas(strokes: Strokes, side: float) -> Strokes:
    """Strokes from a canvas of another size, with few enough points."""
    step = 1 + sum(map(len, strokes)) // (MOST_POINTS - 2 * MOST_STROKES)
    thinned = [np.array([*stroke[:-1:step], stroke[-1]]) for stroke in strokes]
    return [(path * FRAME / side).clip(0, FRAME).tolist() for path in thinned]


def arrays(drawings: Sequence[Submission]) -> tuple[Array, Array]:
    """X and y."""
    X = np.array([one.row for one in drawings], np.float32).reshape(-1, PIXELS)
    return X, np.array([one.label for one in drawings], np.intp)
