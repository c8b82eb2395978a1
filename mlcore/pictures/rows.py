"""A picture as a row of numbers: first a few coarse pixels, and then its learnt features.

The pixels are averages of the picture's own colours, and the learnt features are averages of a
network's maps (pooling.py). A row is worked out once, and a model then takes the one part or the
other. Where there was no network, the learnt features are missing (NaN).
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.data import images
from mlcore.data.datasets import Dataset, Holds
from mlcore.pictures import pooling
from mlcore.pictures.mobilenet import SIDE, MobileNet
from mlcore.refusal import Refusal

NO_NETWORK = (
    "Learnt features need the picture network, which is not on this computer: download it on the "
    "Make page, or with “classlab download”."
)
COLOURS = {"pictures": ("red", "green", "blue"), "doodles": ("ink",)}


class View(NamedTuple):
    """All that is seen in one picture, before its maps are averaged."""

    colours: Array  # 20 × 20 × 3 from 0 to 1, or a doodle's 20 × 20 × 1 of ink.
    maps: list[Array]  # The network's for each of the pools, or none without a network.
    subject: Array  # Where in the maps it lies.
    holds: Holds

    @property
    def row(self) -> Array:
        pixels = images.unroll(np.moveaxis(self.colours, -1, 0)).ravel()
        row = np.full(len(names(self.holds)), np.nan, np.float32)
        row[: len(pixels)] = pixels
        if self.maps:
            row[len(pixels) :] = pooling.features(self.maps, self.subject)
        return row


def view(picture: ArrayLike, holds: Holds, network: MobileNet | None) -> View:
    """What is seen in a picture of 224 × 224 × 3 values from 0 to 255."""
    picture = np.asarray(picture, np.float32)
    if picture.shape != (SIDE, SIDE, 3):
        raise Refusal(f"A picture must be {SIDE} × {SIDE} × 3 values, not {picture.shape}.")
    R = pooling.averaging(SIDE, images.SIDE)
    colours = pooling.averaged(picture, R, R) / 255
    if holds == "doodles":
        colours = 1 - colours.mean(axis=2, keepdims=True)
    if not network:
        return View(colours, [], np.zeros(2), holds)
    maps = network.maps(picture)
    subject = pooling.subject_of(maps[pooling.DETAILS.layer])
    return View(colours, [maps[pool.layer] for pool in pooling.POOLS], subject, holds)


def coarse_picture(row: Array, holds: Holds) -> Array:
    """A row's pixels as a 20 × 20 × 3 picture again, from 0 to 255."""
    colours = images.as_images(row[: pixel_count(holds)].reshape(-1, images.PIXELS))
    colours = 1 - colours.repeat(3, axis=0) if holds == "doodles" else colours
    return np.round(255 * np.moveaxis(colours, 0, -1).clip(0, 1)).astype(np.uint8)


@cache
def names(holds: Holds) -> tuple[str, ...]:
    """A name for each column, such as "red (3, 12)" for row 3 and column 12 of the pixels."""
    places = range(1, images.SIDE + 1)
    pixels = [f"{colour} ({y}, {x})" for colour in COLOURS[holds] for x in places for y in places]
    return (*pixels, *(f"learnt feature {j + 1}" for j in range(pooling.COUNT)))


def pixel_count(holds: Holds) -> int:
    return len(COLOURS[holds]) * images.PIXELS


def columns(holds: Holds, learnt: bool) -> list[int]:
    """The columns of the learnt features, or else those of the pixels."""
    every, first = range(len(names(holds))), pixel_count(holds)
    return list(every[first:] if learnt else every[:first])


def has_pixels(X: Array, holds: Holds) -> bool:
    return not np.isnan(X[:, : pixel_count(holds)]).any()


def has_learnt(X: Array) -> bool:
    """Whether all of these rows went through the network."""
    return not np.isnan(X[..., -1]).any()


def picture_set(
    rows: Iterable[Array],
    y: ArrayLike,
    class_names: Sequence[str],
    holds: Holds = "pictures",
    groups: ArrayLike | None = None,
    pictures: Sequence[bytes] | None = None,
) -> Dataset:
    """Rows of pictures or doodles, and their classes' numbers, as a data set."""
    return Dataset(
        np.array(list(rows), np.float32).reshape(-1, len(names(holds))),
        np.asarray(y, np.intp),
        tuple(class_names),
        names(holds),
        holds=holds,
        groups=None if groups is None else np.asarray(groups),
        pictures=None if pictures is None else np.array(list(pictures), object),
    )
