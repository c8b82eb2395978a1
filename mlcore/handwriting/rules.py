"""The printed lines of ruled and squared paper: longer and straighter than any handwriting."""

import numpy as np

from mlcore.arrays import Array

MANY = 4  # No digit has this many long parallel strokes.
FAN = np.radians([0, -1, 1, -2, 2, -3.2, 3.2])  # Perspective keeps rules from being quite parallel.


def find_rules(contrast: Array, floor: float) -> tuple[Array, bool]:
    """How much of each pixel's contrast a rule explains, and whether the paper is surely ruled."""
    angle = _main_angle(contrast)
    upright, many = _along_rows(contrast.T, -angle, floor)
    level, more = _along_rows(contrast, angle, floor)
    return np.maximum(upright.T, level), many or more


def _main_angle(contrast: Array) -> float:
    """The tilt of the picture's edges, within ±45°. At four times the angle, both axes agree."""
    from scipy.ndimage import gaussian_filter

    down, across = np.gradient(gaussian_filter(contrast, 1.2))
    slope = (across + 1j * down).ravel()
    return float(np.angle((slope**4 / (np.abs(slope) ** 3 + 1e-9)).sum()) / 4)


def _along_rows(contrast: Array, angle: float, floor: float) -> tuple[Array, bool]:
    """Lines that cross the whole picture, or a part of it where they come as a family."""
    from scipy import ndimage

    height, width = contrast.shape
    wide = ndimage.maximum_filter1d(contrast, 3, axis=0)
    wide = ndimage.uniform_filter1d(wide, 1 + width // 50, axis=1)
    whole, part, lines = np.zeros_like(contrast), np.zeros_like(contrast), 0
    columns = np.arange(width)
    for tilt in angle + FAN:
        # Each column slides up or down, so that lines at this tilt become rows.
        slide = np.rint(np.tan(tilt) * columns).astype(int)
        at = (np.arange(height)[:, None] + slide.max() - slide) * width + columns
        rows = np.full((height + np.ptp(slide), width), np.inf, np.float32)
        rows.ravel()[at] = wide
        # A line is as dark as its faintest point. Beyond the picture it is taken to go on.
        span = width // 5 * 2 + 1
        faintest = ndimage.minimum_filter1d(rows, span, axis=1)
        long = ndimage.maximum_filter1d(np.where(np.isinf(faintest), 0, faintest), span, axis=1)
        np.maximum(part, long.ravel()[at], out=part)
        crossing = np.where(np.isfinite(rows).mean(axis=1) > 0.5, rows.min(axis=1), 0)
        np.maximum(whole, crossing[at // width], out=whole)
    middle = part[:, width // 2]
    lines = ndimage.label(middle > max(floor, np.percentile(middle, 90) / 2) / 2)[1]
    if lines < MANY:
        return whole, False
    # A long stroke of the digit may be among them, but is darker than most.
    usual = np.percentile(part[part > floor / 2], 75)
    return np.maximum(whole, part.clip(max=usual)), True
