"""Decimal points and minus signs. They are not read, and 3.5 must not pass for 35."""

from collections.abc import Sequence

import numpy as np

from mlcore.arrays import Array

TALL, SMALL = 0.55, 0.35  # A digit and a point or a comma, as shares of the tallest piece's height.


def has_point_or_minus(pieces: Sequence[Array]) -> bool:
    """From the [x, y] points of each piece of connected ink, where y runs downward."""
    if len(pieces) < 2:
        return False
    left, top = np.array([piece.min(axis=0) for piece in pieces]).T
    right, bottom = np.array([piece.max(axis=0) for piece in pieces]).T
    width, height, middle = right - left, bottom - top, (left + right) / 2
    line = height.max()
    digits = np.flatnonzero(height > TALL * line)
    for i in np.flatnonzero(height < SMALL * line):
        nearest = digits[np.abs(middle[digits] - middle[i]).argmin()]
        down = ((top[i] + bottom[i]) / 2 - top[nearest]) / height[nearest]  # 1 is at its foot.
        between = middle[digits].min() < middle[i] < middle[digits].max()
        if between and width[i] < SMALL * line and 0.8 < down < 1.3:
            return True
        flat = width[i] > max(2 * height[i], 0.15 * line)
        if flat and right[i] < left[digits].min() and 0.25 < down < 0.75:
            return True
    return False
