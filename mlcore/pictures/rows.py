"""A picture as a row of numbers: first a few coarse pixels, and then its learnt features.

Both are averages over a grid. The pixels are those of the picture's own colours, and the learnt
features are those of a network's maps. A row is worked out once, and a model then takes the one
part or the other. Where there was no network, the learnt features are missing (NaN).
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.data import images
from mlcore.data.datasets import Dataset, Holds
from mlcore.pictures.mobilenet import SIDE, MobileNet
from mlcore.refusal import Refusal

NO_NETWORK = (
    "Learnt features need the picture network, which is not on this computer: download it on the "
    "Make page, or with “classlab download”."
)
COLOURS = {"pictures": ("red", "green", "blue"), "doodles": ("ink",)}


class Pool(NamedTuple):
    """One of the network's layers, averaged around each point of a grid.

    One point says what is in the picture, and several say where. The weights of each average fall
    off as a bell curve, so a thing that moves a little changes the row only a little.
    """

    layer: int  # Its place among `MobileNet.maps`.
    side: int  # Of its maps.
    channels: int
    grid: int  # Points a side.
    spread: float  # Of the bell curve, as a share of the picture's side.
    power: float  # A power below 1 keeps a few large values from drowning out the rest.
    length: float  # Of its part of the row, which is how much it counts beside the others.

    @property
    def bells(self) -> Array:
        """grid × side: the weight of each place along a line, for each point."""
        return _bells(self.side, self.grid, self.spread)

    def features(self, maps: Array) -> Array:
        values = averaged(maps, self.bells).ravel()
        values = np.sign(values) * np.abs(values) ** self.power
        return self.length * values / np.linalg.norm(values)


# What is there counts most, since that holds wherever a thing stands. Its layout tells apart what
# ImageNet has no names for, such as a hand with three fingers up from one with four.
POOLS = (
    Pool(5, 7, 576, 1, 0.35, 0.5, 1.6),
    Pool(4, 7, 96, 4, 0.09, 1, 1.0),
    Pool(3, 14, 48, 4, 0.08, 1, 0.7),
)
GRID_SPAN = 0.7  # The points cover this share of the side, since people aim at their subject.


class View(NamedTuple):
    """All that is seen in one picture, before its maps are averaged."""

    colours: Array  # 20 × 20 × 3 from 0 to 1, or a doodle's 20 × 20 × 1 of ink.
    maps: list[Array]  # The network's for each of the POOLS, or none without a network.
    holds: Holds

    @property
    def row(self) -> Array:
        pixels = images.unroll(np.moveaxis(self.colours, -1, 0)).ravel()
        row = np.full(len(names(self.holds)), np.nan, np.float32)
        row[: len(pixels)] = pixels
        if self.maps:
            row[len(pixels) :] = np.concatenate([*map(Pool.features, POOLS, self.maps)])
        return row


def view(picture: ArrayLike, holds: Holds, network: MobileNet | None) -> View:
    """What is seen in a picture of 224 × 224 × 3 values from 0 to 255."""
    picture = np.asarray(picture, np.float32)
    if picture.shape != (SIDE, SIDE, 3):
        raise Refusal(f"A picture must be {SIDE} × {SIDE} × 3 values, not {picture.shape}.")
    colours = averaged(picture, averaging(SIDE, images.SIDE)) / 255
    if holds == "doodles":
        colours = 1 - colours.mean(axis=2, keepdims=True)
    maps = network.maps(picture) if network else []
    return View(colours, [maps[pool.layer] for pool in POOLS if maps], holds)


def coarse_picture(row: Array, holds: Holds) -> Array:
    """A row's pixels as a 20 × 20 × 3 picture again, from 0 to 255."""
    colours = images.as_images(row[: pixel_count(holds)].reshape(-1, images.PIXELS))
    colours = 1 - colours.repeat(3, axis=0) if holds == "doodles" else colours
    return np.round(255 * np.moveaxis(colours, 0, -1).clip(0, 1)).astype(np.uint8)


@cache
def _bells(side: int, grid: int, spread: float) -> Array:
    places = (np.arange(side) + 0.5) / side - 0.5
    points = GRID_SPAN * ((np.arange(grid) + 0.5) / grid - 0.5)
    weights = np.exp(-(((places - points[:, None]) / spread) ** 2) / 2)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


@cache
def averaging(side: int, grid: int) -> Array:
    """grid × side: the share that each pixel of a line has in each of `grid` equal cells."""
    edges, pixels = np.linspace(0, side, grid + 1)[:, None], np.arange(side)
    overlap = np.minimum(edges[1:], pixels + 1) - np.maximum(edges[:-1], pixels)
    return (overlap.clip(0) * grid / side).astype(np.float32)


def averaged(A: Array, R: Array) -> Array:
    """side × side × channels → grid × grid × channels, as R·A·Rᵀ for each channel."""
    return R @ (R @ A.reshape(len(A), -1)).reshape(len(R), len(A), -1)


@cache
def names(holds: Holds) -> tuple[str, ...]:
    """A name for each column, such as "red (3, 12)" for row 3 and column 12 of the pixels."""
    places = range(1, images.SIDE + 1)
    pixels = [f"{colour} ({y}, {x})" for colour in COLOURS[holds] for x in places for y in places]
    count = sum(pool.channels * pool.grid**2 for pool in POOLS)
    return (*pixels, *(f"learnt feature {j + 1}" for j in range(count)))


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
