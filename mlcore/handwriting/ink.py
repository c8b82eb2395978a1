"""Which pixels of a picture are the digit's ink."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array


class Ink(NamedTuple):
    image: Array  # From 0 to 1, cropped to the digit.
    place: Array  # Its middle [x, y], and
    extent: float  # its longer side, where the picture is centred in a square of side 1.


def find_ink(pixels: ArrayLike) -> Ink | None:
    picture = np.atleast_3d(np.asarray(pixels))
    step = 1 + max(picture.shape) // 1000
    picture = picture[::step, ::step].astype(np.float32)
    ink = np.abs(picture - np.median(picture, axis=(0, 1))).sum(axis=2)
    if not ink.any():
        return None
    ink = (4 * ink / ink.max() - 1.3).clip(0, 1)
    found = np.argwhere(ink > 0.5)
    low, high = found.min(axis=0), found.max(axis=0) + 1
    side = max(ink.shape)
    place = 0.5 + (low + high - ink.shape)[::-1] / 2 / side
    return Ink(ink[low[0] : high[0], low[1] : high[1]], place, (high - low).max() / side)
