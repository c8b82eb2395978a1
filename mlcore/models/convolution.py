"""Convolution and max pooling, each with its way back.

Feature maps are stored as height × width × channels × m. With the examples last, every copy and
comparison runs along whole rows of memory, and a window's patch is a ready-made matrix.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mlcore.arrays import Array


def patches(A: Array, k: int) -> Array:
    """Every k × k window of the maps A, unrolled: height′ × width′ × (k·k·channels) × m."""
    windows = sliding_window_view(A, (k, k), axis=(0, 1)).transpose(0, 1, 4, 5, 2, 3)
    return windows.reshape(*windows.shape[:2], -1, A.shape[-1])


def patches_back(blame: Array, k: int) -> Array:
    """Each pixel collects the blame of every window that it was in."""
    height, width, _, m = blame.shape
    blame = blame.reshape(height, width, k, k, -1, m)
    total = np.zeros((height + k - 1, width + k - 1, *blame.shape[-2:]), blame.dtype)
    for i, j in np.ndindex(k, k):
        total[i : i + height, j : j + width] += blame[:, :, i, j]
    return total


def pool(Z: Array) -> tuple[Array, tuple[Array, Array]]:
    """The largest of each 2 × 2 square, and which row and column it came from."""
    top, bottom = Z[0::2], Z[1::2]
    rows = np.maximum(top, bottom)
    left, right = rows[:, 0::2], rows[:, 1::2]
    return np.maximum(left, right), (top >= bottom, left >= right)


def pool_back(delta: Array, winners: tuple[Array, Array]) -> Array:
    """Only the winner of each square takes any blame."""
    for axis in (1, 0):
        shape = list(delta.shape)
        shape[axis] *= 2
        spread = np.empty(shape, delta.dtype)
        first, second = (spread[(slice(None),) * axis + (slice(i, None, 2),)] for i in (0, 1))
        np.multiply(delta, winners[axis], out=first)
        np.subtract(delta, first, out=second)
        delta = spread
    return delta
