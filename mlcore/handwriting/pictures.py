"""A picture of a digit, redrawn as MNIST would have held it."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.data.images import MNIST_SIDE, shrink
from mlcore.handwriting import pen as mnist
from mlcore.handwriting.pen import BOX, MIDDLE, PEN, off_centre, with_result
from mlcore.handwriting.photo.ink import Ink, find_ink

FINE = 5  # Lines are redrawn on a grid this much finer than 28 × 28.
WIDEST = 3.0  # Wider lines are thinned towards this,
MOST_THINNING = 1.6  # but only so far, so that a blob stays a blob.


def from_picture(
    pixels: ArrayLike, *, scale: bool = True, pen: bool = True, centre: bool = True
) -> Array:
    """A grey, RGB or RGBA picture → a row of 400. A blank gives zeros.

    The switches leave a step out.
    """
    return ink_row(find_ink(pixels), scale, pen, centre)


def picture_steps(
    pixels: ArrayLike, *, scale: bool = True, pen: bool = True, centre: bool = True
) -> dict[str, Array]:
    """The upright picture after each step of `from_picture`, by caption, with ink from 0 to 1."""
    return ink_steps(find_ink(pixels), scale, pen, centre)


def ink_row(ink: Ink | None, scale: bool = True, pen: bool = True, centre: bool = True) -> Array:
    """`from_picture`, for ink that has been found already."""
    return shrink(_redraw(ink, scale, pen, centre)[mnist.CENTRED])


def ink_steps(
    ink: Ink | None, scale: bool = True, pen: bool = True, centre: bool = True
) -> dict[str, Array]:
    """`picture_steps`, for ink that has been found already."""
    return with_result(_redraw(ink, scale, pen, centre))


def _redraw(ink: Ink | None, scale: bool, pen: bool, centre: bool) -> dict[str, Array]:
    if ink is None:
        blank = np.zeros((MNIST_SIDE, MNIST_SIDE))
        return dict.fromkeys(mnist.STEPS, blank)
    size = ink.extent * MNIST_SIDE
    place = ink.place * MNIST_SIDE - 0.5 - MIDDLE
    found = _moved(_fitted(ink, size), place)

    scaled = _fitted(ink, BOX if scale else size)
    redrawn = scaled
    if pen:
        width = _line_width(scaled)
        growth = max(np.clip(width, PEN, WIDEST) - width, -MOST_THINNING)
        redrawn = _grown(_fitted(ink, BOX - growth) if scale else scaled, growth)
    shift = -off_centre(_coarse(redrawn)) if centre else place
    return {
        mnist.INK: found / max(found.max(), 1e-9),
        mnist.SCALED: _coarse(_moved(scaled, place)),
        mnist.REDRAWN: _coarse(_moved(redrawn, place)),
        mnist.CENTRED: _coarse(_moved(redrawn, shift)),
    }


def _fitted(ink: Ink, size: float) -> Array:
    """The ink in the middle of the fine grid, with its longer side `size` of the 28 pixels."""
    zoom = size * FINE / max(ink.image.shape)

    def weights(count: int) -> Array:
        """Each fine pixel is a mean of the ink's pixels near it, weighted by a triangle."""
        centres = (np.arange(MNIST_SIDE * FINE) + 0.5 - MNIST_SIDE * FINE / 2) / zoom + count / 2
        reach = max(1, 1 / zoom)
        return (1 - np.abs(centres[:, None] - np.arange(count) - 0.5) / reach).clip(0) / reach

    down, across = map(weights, ink.image.shape)
    return (down @ ink.image @ across.T).clip(0, 1)


def _line_width(fine: Array) -> float:
    """In the 28 pixels. A long line's area is its width times half its outline."""
    outline = np.hypot(*np.gradient(fine)).sum()
    return float(2 * fine.sum() / max(outline, 1e-9) / FINE)


def _grown(fine: Array, growth: float) -> Array:
    """Every line made wider by `growth` of the 28 pixels, or narrower if that is negative."""
    from scipy import ndimage

    radius = growth * FINE / 2
    if abs(radius) < 0.5:
        return fine
    if radius > 0:  # A hairline covers only part of a pixel, so it is judged by its own darkest.
        line = (fine > ndimage.maximum_filter(fine, FINE) / 2) & (fine > fine.max() / 8)
        if not line.any():
            return fine
        return (radius + 1 - ndimage.distance_transform_edt(~line)).clip(0, 1)
    depth = ndimage.distance_transform_edt(fine > 0.5)
    spare = ndimage.maximum_filter(depth, 2 * FINE) - PEN * FINE / 2  # Thin parts are left alone.
    return (depth - spare.clip(0, -radius)).clip(0, 1)


def _moved(fine: Array, shift: Array) -> Array:
    from scipy import ndimage

    return ndimage.shift(fine, shift[::-1] * FINE, order=1).clip(0, 1)


def _coarse(fine: Array) -> Array:
    return fine.reshape(MNIST_SIDE, FINE, MNIST_SIDE, FINE).mean(axis=(1, 3))
