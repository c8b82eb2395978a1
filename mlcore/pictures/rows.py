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
    """One of the network's layers, averaged over each cell of a grid."""

    layer: int  # Its place among `MobileNet.maps`.
    channels: int
    grid: int  # Cells a side. One cell says what is in the picture, and more say where.
    weight: float = 1.0  # The length that its part of the row is given.


POOLS = {
    "pictures": (Pool(5, 576, 1), Pool(4, 96, 3)),
    "doodles": (Pool(5, 576, 1), Pool(4, 96, 4)),
}


class View(NamedTuple):
    """All that is seen in one picture, before any averaging."""

    colours: Array  # 20 × 20 × 3 from 0 to 1, or a doodle's 20 × 20 × 1 of ink.
    maps: list[Array]  # The network's, if there is one.
    holds: Holds

    @property
    def row(self) -> Array:
        pixels = images.unroll(np.moveaxis(self.colours, -1, 0)).ravel()
        row = np.full(len(names(self.holds)), np.nan, np.float32)
        row[: len(pixels)] = pixels
        if self.maps:
            row[len(pixels) :] = np.concatenate([self._pooled(pool) for pool in POOLS[self.holds]])
        return row

    def _pooled(self, pool: Pool) -> Array:
        cells = averaged(self.maps[pool.layer], pool.grid).ravel()
        return pool.weight * cells / np.linalg.norm(cells)


def view(picture: ArrayLike, holds: Holds, network: MobileNet | None) -> View:
    """What is seen in a picture of 224 × 224 × 3 values from 0 to 255."""
    picture = np.asarray(picture, np.float32)
    if picture.shape != (SIDE, SIDE, 3):
        raise Refusal(f"A picture must be {SIDE} × {SIDE} × 3 values, not {picture.shape}.")
    colours = averaged(picture, images.SIDE) / 255
    if holds == "doodles":
        colours = 1 - colours.mean(axis=2, keepdims=True)
    return View(colours, network.maps(picture) if network else [], holds)


@cache
def averaging(side: int, grid: int) -> Array:
    """grid × side: the share that each pixel of a line has in each of `grid` equal cells."""
    edges, pixels = np.linspace(0, side, grid + 1)[:, None], np.arange(side)
    overlap = np.minimum(edges[1:], pixels + 1) - np.maximum(edges[:-1], pixels)
    return (overlap.clip(0) * grid / side).astype(np.float32)


def averaged(A: Array, grid: int) -> Array:
    """side × side × channels → grid × grid × channels, as R·A·Rᵀ for each channel."""
    R = averaging(len(A), grid)
    return R @ (R @ A.reshape(len(A), -1)).reshape(grid, len(A), -1)


@cache
def names(holds: Holds) -> tuple[str, ...]:
    """A name for each column, such as "red (3, 12)" for row 3 and column 12 of the pixels."""
    places = range(1, images.SIDE + 1)
    pixels = [f"{colour} ({y}, {x})" for colour in COLOURS[holds] for x in places for y in places]
    count = sum(pool.channels * pool.grid**2 for pool in POOLS[holds])
    return (*pixels, *(f"learnt feature {j + 1}" for j in range(count)))


def pixel_count(holds: Holds) -> int:
    return len(COLOURS[holds]) * images.PIXELS


def columns(holds: Holds, learnt: bool) -> list[int]:
    """The columns of the learnt features, or else those of the pixels."""
    every, first = range(len(names(holds))), pixel_count(holds)
    return list(every[first:] if learnt else every[:first])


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
