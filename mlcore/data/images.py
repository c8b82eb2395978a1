"""Digits as images and as rows.

A digit is a 20 × 20 image, unrolled column by column into a row of 400, as MATLAB does it.
"""

import numpy as np

from mlcore.arrays import Array

SIDE = 20
PIXELS = SIDE * SIDE
MNIST_SIDE = 28


def unroll(images: Array) -> Array:
    """… × 20 × 20 upright images → … × 400 rows."""
    return images.swapaxes(-1, -2).reshape(*images.shape[:-2], PIXELS)


def as_images(rows: Array) -> Array:
    """… × 400 rows → … × 20 × 20 upright images."""
    return rows.reshape(*rows.shape[:-1], SIDE, SIDE).swapaxes(-1, -2)


def _bicubic(source: int, target: int) -> Array:
    """The target × source matrix of MATLAB's antialiased bicubic resize.

    Each row is the Keys kernel (a = −0.5), stretched by the scale and summing to 1. Taps that fall
    outside the image repeat its edge.
    """
    scale = source / target
    taps = np.arange(-source, 2 * source)
    centres = (np.arange(target) + 0.5) * scale - 0.5
    d = np.abs(centres[:, None] - taps) / scale
    near = 1.5 * d**3 - 2.5 * d**2 + 1
    far = -0.5 * d**3 + 2.5 * d**2 - 4 * d + 2
    weights = np.select([d <= 1, d <= 2], [near, far])
    R = weights @ np.eye(source)[taps.clip(0, source - 1)]
    return R / R.sum(axis=1, keepdims=True)


_R = _bicubic(MNIST_SIDE, SIDE)


def shrink(images: Array) -> Array:
    """… × 28 × 28 upright images with ink from 0 to 1 → … × 400 rows, by the course's R·I·Rᵀ.

    The kernel overshoots a little at sharp edges, and the course does not clip that.
    """
    R = _R.astype(np.result_type(images, np.float32))
    return unroll(R @ images @ R.T)
