"""All that a visitor has set up on Play, as one value that the browser and a link can hold."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

import mlcore
from classlab.catalog import MODELS
from classlab.tables.saved_reading import Notation, Reading, as_notes
from mlcore.arrays import Array
from mlcore.refusal import Refusal

MOST_POINTS, CLASSES = 2000, 5
MOST_LAYERS, MOST_NEURONS = 4, 8  # What the network's diagram has room for.
MOST_LINK_BYTES = 300_000  # Unpacked. The most points, with every digit, take a third of it.
LARGEST = 1e100  # Its square is still a number.
FINEST = 1e-12  # Of an axis's values. A shorter axis has too few numbers on it for a grid.
SEEDS = 10**9
ALL = "all"  # In place of a model's name: every model, side by side.

Number = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
Row = tuple[Number, Number, Annotated[int, Meta(ge=0, lt=CLASSES)], bool]  # x, y, class, held out
Neurons = Annotated[int, Meta(ge=1, le=MOST_NEURONS)]
Natural = Annotated[int, Meta(ge=0, lt=SEEDS)]

# The features that a network can be given, from a point's place (x₁, x₂).
INPUTS = {
    "x₁": lambda a, b: a,
    "x₂": lambda a, b: b,
    "x₁²": lambda a, b: a * a,
    "x₂²": lambda a, b: b * b,
    "x₁x₂": lambda a, b: a * b,
    "sin x₁": lambda a, b: np.sin(a),
    "sin x₂": lambda a, b: np.sin(b),
}


class Span(Struct, frozen=True, omit_defaults=True):
    """One side of the plane, in the data's own units."""

    name: str
    low: Number
    high: Number
    notation: Notation | None = None  # How it was written, if it is a column of a user's file.

    def __post_init__(self) -> None:
        if self.high - self.low <= max(FINEST * abs(self.high), 1 / LARGEST):
            raise ValueError("An axis has no length.")


class Points(Struct, frozen=True):
    """The points on the plane, and where they came from."""

    rows: Annotated[tuple[Row, ...], Meta(max_length=MOST_POINTS)]
    axes: tuple[Span, Span]
    classes: Annotated[tuple[str, ...], Meta(min_length=CLASSES, max_length=CLASSES)]
    source: str = ""  # A shape or a table, as `Settings.data` names them.
    columns: tuple[Natural, ...] = ()  # The table's two.
    seed: Natural = 0
    edited: bool = False

    def __post_init__(self) -> None:
        across, up = self.axes
        if len(set(self.classes)) < CLASSES or across.name == up.name:
            raise ValueError("Two classes or axes share a name.")
        for x, y, _, _ in self.rows:
            if not (across.low <= x <= across.high and up.low <= y <= up.high):
                raise ValueError("A point is off the plane.")

    def sides(self) -> tuple[mlcore.Dataset, mlcore.Dataset]:
        """The training points, and the held-out ones."""
        table = self._table()
        data = self._with_axes(table[:, :2], table[:, 2].astype(np.intp), self.classes)
        return data.take(np.flatnonzero(table[:, 3] == 0)), data.take(np.flatnonzero(table[:, 3]))

    def dataset(self) -> mlcore.Dataset:
        """All the points as a data set for the other pages, without the unused classes."""
        table = self._table()
        used, y = np.unique(table[:, 2].astype(np.intp), return_inverse=True)
        if len(used) < 2:
            raise Refusal("A data set needs points of at least two classes.")
        return self._with_axes(table[:, :2].copy(), y, tuple(self.classes[k] for k in used))

    def _with_axes(self, X: Array, y: Array, classes: tuple[str, ...]) -> mlcore.Dataset:
        """It keeps each axis's unit and order of dates, so that a model reads new files rightly."""
        names = [axis.name for axis in self.axes]
        numbers = {
            axis.name: axis.notation.ranging(float(values.min()), float(values.max()))
            for axis, values in zip(self.axes, X.T, strict=True)
            if axis.notation and len(values)
        }
        notes = as_notes(Reading(features=names, numbers=numbers)) if numbers else {}
        return mlcore.Dataset(X, y, classes, tuple(names), notes=notes)

    def _table(self) -> Array:
        return np.array(self.rows, float).reshape(-1, 4)


class Scene(Struct, frozen=True):
    """The points, the model on show, and whichever of each model's settings were chosen."""

    points: Points
    model: str = "knn"
    settings: dict[str, dict[str, str]] = {}  # By model and keyword, as `catalog.kinds.write` does.
    hidden: Annotated[tuple[Neurons, ...], Meta(max_length=MOST_LAYERS)] = (8, 8)
    inputs: Annotated[tuple[str, ...], Meta(min_length=1, max_length=len(INPUTS))] = ("x₁", "x₂")

    def __post_init__(self) -> None:
        known = self.model == ALL or (self.model in MODELS and MODELS[self.model].for_tables)
        if not known or not set(self.inputs) <= INPUTS.keys():
            raise ValueError("There is no such model or input.")


def to_link(scene: Scene) -> str:
    """The scene as text that can follow the # of an address."""
    return urlsafe_b64encode(zlib.compress(msgspec.json.encode(scene), 1)).decode().rstrip("=")


def from_link(link: str) -> Scene:
    unpacker = zlib.decompressobj()
    try:
        text = unpacker.decompress(urlsafe_b64decode(link + "=="), MOST_LINK_BYTES)
        if not unpacker.eof:
            raise ValueError("Its checksum was not reached.")
        return msgspec.json.decode(text, type=Scene)
    except (ValueError, zlib.error, RecursionError):
        raise Refusal(
            f"The link was not used: it is damaged, cut short, or has over {MOST_POINTS:,} points."
        ) from None
