"""MNIST's conventions, and a pen that follows them.

An MNIST digit fits a box of 20 pixels, and its centre of mass lies on pixel (14, 14) of 28 × 28.
Points are [x, y] with y downward, and pixel (0, 0) is centred on the point [0, 0].
"""

from math import ceil

import numpy as np

from mlcore.arrays import Array
from mlcore.data.images import MNIST_SIDE, as_images, shrink

BOX = 20
CENTRE = 14
PEN = 2.4  # A usual line in MNIST is this many pixels wide.
MIDDLE = (MNIST_SIDE - 1) / 2
STEPS = INK, SCALED, REDRAWN, CENTRED = "Ink", "Scaled", "MNIST's pen", "Centred by mass"
REDUCED = "20 × 20"


def paint(points: Array, width: Array | float, side: int = MNIST_SIDE) -> Array:
    """m × p × 2 close-set points → m upright images, with a round dab of ink at each point.

    A pixel at distance d from the nearest point gets ink = width/2 + ½ − d, kept within 0 to 1.
    """
    m = len(points)
    reach = (np.reshape(width, (-1, 1, 1)) / 2 + 0.5).astype(np.float32)
    span = ceil(reach.max())
    padded = side + 4 * span  # A margin catches the dabs that fall outside.
    x, y = np.moveaxis(points.clip(-span, side + span - 1), -1, 0).astype(np.float32) + 2 * span
    column, row = np.floor(x), np.floor(y)
    # Each point's pixel, counted through all the images as one flat array.
    rows_before = np.arange(m)[:, None] * padded + row.astype(int)
    pixel = (rows_before * padded + column.astype(int)).ravel()
    steps = np.arange(1 - span, span + 1)
    across = ((column - x).ravel() + steps[:, None].astype(np.float32)) ** 2
    down = ((row - y).ravel() + steps[:, None].astype(np.float32)) ** 2
    nearest = np.full(m * padded**2, np.inf, np.float32)  # d² for each pixel.
    for i, step in enumerate(steps):
        near = pixel + (step * padded + steps[:, None])
        np.minimum.at(nearest, near.ravel(), (down[i] + across).ravel())
    inside = slice(2 * span, 2 * span + side)
    return (reach - np.sqrt(nearest.reshape(m, padded, padded)[:, inside, inside])).clip(0, 1)


def off_centre(images: Array) -> Array:
    """How far each 28 × 28 image's centre of mass, Σ ink·[x, y] / Σ ink, is from MNIST's."""
    places = np.arange(MNIST_SIDE) - CENTRE
    moments = np.stack([images.sum(axis=-2) @ places, images.sum(axis=-1) @ places], axis=-1)
    return moments / np.maximum(images.sum(axis=(-2, -1)), 1e-9)[..., None]


def with_result(steps: dict[str, Array]) -> dict[str, Array]:
    """The steps, followed by the last one as the model sees it."""
    return steps | {REDUCED: as_images(shrink(steps[CENTRED])).clip(0, 1)}
