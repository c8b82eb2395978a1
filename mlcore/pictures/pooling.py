"""From a network's maps to learnt features: what is in a picture, how it is laid out, and where.

Places are [down, across], as shares of the picture's side, measured from its middle.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Array

GRID_SPAN = 0.7  # The share of the side that a grid's points cover.


class Pool(NamedTuple):
    """One of the network's layers, averaged around each point of a grid.

    The weights of each average fall off as a bell curve, so a thing that moves a little changes
    the features only a little.
    """

    layer: int  # Its place among `MobileNet.maps`.
    side: int  # Of its maps.
    channels: int
    grid: int  # Points a side. Several follow the subject, and a single one stays in the middle.
    spread: float  # Of the bell curve.
    power: float  # A power below 1 keeps a few large values from drowning out the rest.
    length: float  # Of its part of the features, which is how much it counts beside the others.

    @property
    def offsets(self) -> Array:
        """grid × side: how far each place along a line is from each point of a centred grid."""
        return places(self.side) - GRID_SPAN * places(self.grid)[:, None]

    def bells(self, shift: float) -> Array:
        """grid × side: the weight of each of those places, once the grid is shifted."""
        weights = np.exp(-(((self.offsets - shift) / self.spread) ** 2) / 2)
        return weights / weights.sum(axis=1, keepdims=True)

    def features(self, maps: Array, subject: Array) -> Array:
        values = averaged(maps, *map(self.bells, subject * (self.grid > 1))).ravel()
        values = np.sign(values) * np.abs(values) ** self.power
        return self.length * values / np.linalg.norm(values)


# What is there counts most, since that holds in any pose. Its layout tells apart what ImageNet has
# no names for, such as a hand with three fingers up from one with four.
WHAT = Pool(layer=5, side=7, channels=576, grid=1, spread=0.35, power=0.5, length=1.75)
PARTS = Pool(layer=4, side=7, channels=96, grid=4, spread=0.09, power=1, length=1)
DETAILS = Pool(layer=3, side=14, channels=48, grid=4, spread=0.08, power=1, length=0.7)
POOLS = (WHAT, PARTS, DETAILS)
COUNT = sum(pool.channels * pool.grid**2 for pool in POOLS) + 2


def subject_of(details: Array) -> Array:
    """The place of the subject: the centre of mass of ‖a − ā‖⁴, or of what stands out."""
    standing_out = ((details - details.mean(axis=(0, 1))) ** 2).sum(axis=2) ** 2
    by_line = np.array([standing_out.sum(axis=1), standing_out.sum(axis=0)])
    return by_line @ places(len(details)) / standing_out.sum()


def features(maps: list[Array], subject: Array) -> Array:
    """Those of each pool, and last the subject's own place, which tells left from right."""
    pooled = (pool.features(A, subject) for pool, A in zip(POOLS, maps, strict=True))
    return np.concatenate([*pooled, subject])


@cache
def places(count: int) -> Array:
    """The middles of so many equal cells along a side."""
    return ((np.arange(count) + 0.5) / count - 0.5).astype(np.float32)


@cache
def averaging(side: int, grid: int) -> Array:
    """grid × side: the share that each pixel of a line has in each of `grid` equal cells."""
    edges, pixels = np.linspace(0, side, grid + 1)[:, None], np.arange(side)
    overlap = np.minimum(edges[1:], pixels + 1) - np.maximum(edges[:-1], pixels)
    return (overlap.clip(0) * grid / side).astype(np.float32)


def averaged(A: Array, down: Array, across: Array) -> Array:
    """side × side × channels → grid × grid × channels, as down·A·acrossᵀ for each channel."""
    return across @ (down @ A.reshape(len(A), -1)).reshape(len(down), len(A), -1)
