"""One drawing that was sent in: what it may hold, and how it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from sys import intern
from time import time
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta

from classlab.classroom.prompts import Prompts, names
from classlab.classroom.refusals import Refused
from mlcore.arrays import Array
from mlcore.data.images import PIXELS
from mlcore.handwriting.strokes import from_strokes, square_around, step_lengths
from mlcore.pictures import doodles, rows
from mlcore.refusal import Refusal

FRAME = 1000  # Points are whole numbers, on a square canvas of this side.
MOST_STROKES, MOST_POINTS = 100, 1000
MOST_INK = 25 * FRAME  # The strokes' total length, on which the time to prepare them depends.
TAP = FRAME / 50  # A finger that taps wobbles by less than this.

Strokes = Sequence[Sequence[Sequence[float]]]
Coordinate = Annotated[float, Meta(ge=0, le=FRAME)]
Stroke = Annotated[list[tuple[Coordinate, Coordinate]], Meta(min_length=1)]


@dataclass(frozen=True, eq=False)
class Submission:
    """A drawing as models see it, with its label and its sender."""

    id: str  # "device-token", where the device chose the token.
    label: int
    time: float
    row: Array  # Its 400 pixels.
    prompts: Prompts = ()  # Those of the class that it was drawn for.
    strokes: bytes = b""  # As JSON. Only a doodle keeps them, since it is shown and seen larger.

    @property
    def paths(self) -> list[list[list[int]]]:
        return msgspec.json.decode(self.strokes)

    @property
    def device(self) -> str:
        return self.id.partition("-")[0]


class DrawingFile(msgspec.Struct, omit_defaults=True):
    """What is stored of a drawing. It is written once, and never changes."""

    version: Literal[1, 2]  # 2 has prompts, so that no older program takes a doodle for a digit.
    label: int = msgspec.field(name="digit")
    time: float
    strokes: msgspec.Raw  # Left undecoded, so that a large class opens quickly.
    pixels: bytes  # Little-endian float16.
    prompts: Prompts = ()


def file_name(id: str) -> str:
    return f"drawings/{id}.json"


def prepare(
    id: str, label: int, strokes: Strokes, prompts: Prompts = ()
) -> tuple[Submission, bytes]:
    """A submission and its file, from strokes of one or more points within the frame."""
    if label not in range(len(names(prompts))):
        raise Refused(400, "not_asked")
    if len(strokes) > MOST_STROKES or sum(map(len, strokes)) > MOST_POINTS:
        raise Refused(400, "too_long", strokes=MOST_STROKES, points=MOST_POINTS)
    paths = [np.round(stroke).astype(int) for stroke in strokes]
    if sum(step_lengths(path).sum() for path in paths) > MOST_INK:
        raise Refused(400, "too_much_ink")
    pixels = (_doodle_pixels(paths) if prompts else from_strokes(paths, frame=FRAME)).astype("<f2")
    if not pixels.any():
        raise Refused(400, "blank")
    points = msgspec.Raw(msgspec.json.encode([path.tolist() for path in paths]))
    file = DrawingFile(2 if prompts else 1, label, time(), points, pixels.tobytes(), prompts)
    content = msgspec.json.encode(file)
    return unpack(id, content), content


def _doodle_pixels(paths: list[Array]) -> Array:
    if not paths or square_around(np.concatenate(paths))[1] < TAP:
        return np.zeros(PIXELS)
    return rows.view(doodles.draw(paths), "doodles", network=None).row[:PIXELS]


def unpack(id: str, content: bytes) -> Submission:
    """The submission in a file. One that is damaged, or of a later version, raises ValueError."""
    file = msgspec.json.decode(content, type=DrawingFile)
    row = np.frombuffer(file.pixels, "<f2").astype(np.float32).reshape(PIXELS)
    if file.label not in range(len(names(file.prompts))) or not np.isfinite(row).all():
        raise Refusal("This drawing is damaged.")
    if not file.prompts:
        return Submission(id, file.label, file.time, row)
    if not msgspec.json.decode(file.strokes, type=list[Stroke]):
        raise Refusal("This drawing is damaged.")
    prompts = tuple(map(intern, file.prompts))  # Or every drawing would hold its own copies.
    return Submission(id, file.label, file.time, row, prompts, bytes(file.strokes))


def from_canvas(strokes: Strokes, side: float) -> Strokes:
    """Strokes from a canvas of another size, with few enough points."""
    step = 1 + sum(map(len, strokes)) // (MOST_POINTS - 2 * MOST_STROKES)
    thinned = [np.array([*stroke[:-1:step], stroke[-1]]) for stroke in strokes]
    return [(path * FRAME / side).clip(0, FRAME).tolist() for path in thinned]


def arrays(drawings: Sequence[Submission]) -> tuple[Array, Array]:
    """X and y."""
    X = np.array([one.row for one in drawings], np.float32).reshape(-1, PIXELS)
    return X, np.array([one.label for one in drawings], np.intp)
