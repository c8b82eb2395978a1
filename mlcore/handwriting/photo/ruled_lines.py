"""The printed lines of ruled and squared paper: longer and straighter than any handwriting."""

import numpy as np

from mlcore.arrays import Array

MANY = 4  # No digit has this many long parallel strokes,
PALER = 0.8  # and a number that has draws them with more than this share of its ink's contrast.
FAN = np.radians([0, -1, 1, -2, 2, -3.2, 3.2])  # Perspective keeps rules from being quite parallel.
DARKEST_RULE = 1.3  # Times the usual rule. A long stroke of the digit may lie among them.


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
    """Lines that cross the whole picture, or a good part of it where there are many."""
    from scipy import ndimage

    lines = _long_lines(contrast, angle)
    middle = lines[:, lines.shape[1] // 2]
    least = max(0.7 * floor, np.percentile(middle, 95) / 3)
    labels, count = ndimage.label(middle > least)
    if not count:
        return np.zeros_like(lines), False
    usual = np.median(ndimage.maximum(middle, labels, range(1, count + 1)))
    lines = lines.clip(max=DARKEST_RULE * usual)
    darkness = ndimage.maximum(contrast[:, lines.shape[1] // 2], labels, range(1, count + 1))
    if count >= (MANY if np.median(darkness) < PALER * contrast.max() else 3 * MANY):
        return lines, True
    labels = ndimage.label(lines > least / 1.5, np.ones((3, 3)))[0]
    crossing = np.intersect1d(labels[:, 0], labels[:, -1])
    crossing = crossing[crossing > 0]
    return lines * np.isin(labels, crossing), len(crossing) >= MANY - 1


def _long_lines(contrast: Array, angle: float) -> Array:
    """What is left of the picture if only thin lines, two fifths of its width, are kept."""
    from scipy import ndimage

    height, width = contrast.shape
    thin = ndimage.white_tophat(contrast, (5 + max(height, width) // 30, 1))
    wide = ndimage.maximum_filter1d(thin, 3, axis=0)
    wide = ndimage.uniform_filter1d(wide, 1 + width // 50, axis=1)
    lines, columns, span = np.zeros_like(wide), np.arange(width), width // 5 * 2 + 1
    for tilt in angle + FAN:
        # Each column slides up or down, so that lines at this tilt become rows.
        slide = np.rint(np.tan(tilt) * columns).astype(int)
        at = (np.arange(height)[:, None] + slide.max() - slide) * width + columns
        rows = np.full((height + np.ptp(slide), width), np.inf, np.float32)
        rows.ravel()[at] = wide
        # A line is as dark as its faintest point. Beyond the picture it is taken to go on.
        faintest = ndimage.minimum_filter1d(rows, span, axis=1)
        faintest[np.isinf(faintest)] = 0
        np.maximum(lines, ndimage.maximum_filter1d(faintest, span, axis=1).ravel()[at], out=lines)
    return lines
