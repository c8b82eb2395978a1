"""A picture file or a doodle's strokes as an example: its row, and a small picture to show."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from classlab import pictures
from classlab.pictures.network import network_for
from mlcore import Dataset, Pipeline, Refusal
from mlcore.arrays import Array
from mlcore.data.datasets import Holds
from mlcore.handwriting.strokes import Strokes
from mlcore.pictures import rows
from mlcore.pictures.doodles import draw
from mlcore.pictures.mobilenet import SIDE, MobileNet
from mlcore.pictures.why import parts_that_counted

JPEG_QUALITY = 90  # About 15 kB a photo, and good enough to take its features from later.

Progress = Callable[[float], object]  # It is told the share of the work that is done.


class Example(NamedTuple):
    """One photo or doodle. Its row is worked out once, and is all that a model needs."""

    row: Array
    picture: bytes  # A JPEG or PNG file of 224 × 224.


def square(source: Path | bytes) -> Array:
    """A picture's file as the network takes it: 224 × 224 × 3, upright, and white where clear.

    It is squeezed into the square, so that nothing at its sides is lost.
    """
    return pictures.read(source, SIDE, _squeezed)


def _squeezed(image: Image.Image) -> Array:
    if image.mode.startswith(("I", "F")):  # Converting 16 or 32 bits would cut them off at 255.
        grey = np.nan_to_num(np.asarray(image.convert("F").resize((SIDE, SIDE))))
        white = 65535 if image.mode.startswith("I;16") else max(float(grey.max()), 1e-9)
        image = Image.fromarray(np.round(255 * (grey / white).clip(0, 1)).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    image = image.resize((SIDE, SIDE), Image.Resampling.BICUBIC, reducing_gap=3)
    if mode == "RGBA":
        image = Image.alpha_composite(Image.new(mode, image.size, "white"), image).convert("RGB")
    return np.asarray(image)


def from_file(source: Path | bytes, network: MobileNet | None) -> Example:
    picture = square(source)
    small = _saved(picture, "jpeg", quality=JPEG_QUALITY)
    return Example(rows.view(picture, "pictures", network).row, small)


def from_strokes(strokes: Strokes, network: MobileNet | None) -> Example:
    picture = draw(strokes)
    return Example(rows.view(picture, "doodles", network).row, _saved(picture[..., 0], "png"))


def view(picture: bytes, holds: Holds, network: MobileNet | None) -> rows.View:
    """What is seen in a camera's frame or an example's picture: its `row`, and the maps for why."""
    return rows.view(square(picture), holds, network)


def dataset(
    examples: Sequence[Example],
    y: ArrayLike,
    class_names: Sequence[str],
    holds: Holds,
    groups: ArrayLike | None = None,
) -> Dataset:
    """`groups` numbers the recordings. Without it, a split finds the near copies by itself."""
    found, small = [e.row for e in examples], [e.picture for e in examples]
    return rows.picture_set(found, y, class_names, holds, groups, small)


def completed(data: Dataset, network: MobileNet, progress: Progress = bool) -> Dataset:
    """The data with learnt features in the rows that were made before there was a network."""
    X = data.X.copy()
    if data.pictures is not None:
        for i in np.flatnonzero(np.isnan(X[:, -1])):
            progress(i / len(X))
            row = view(data.pictures[i], data.holds, network).row
            X[i] = np.where(np.isnan(X[i]), row, X[i])
    return replace(data, X=X)


def _saved(pixels: Array, kind: str, **options: int) -> bytes:
    file = BytesIO()
    Image.fromarray(pixels).save(file, kind, **options)
    return file.getvalue()


def counted(model: Pipeline, data: Dataset, row: int, k: int) -> tuple[Array, Array]:
    """An example's picture, and how much each part of it speaks for column k of the scores."""
    if data.pictures is None:
        raise Refusal("This data set has no pictures, only the numbers that were taken from them.")
    picture = square(data.pictures[row])
    seen = rows.view(picture, data.holds, network_for(model))
    return picture, parts_that_counted(model, seen, k)
