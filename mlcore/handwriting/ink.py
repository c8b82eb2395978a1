"""Which pixels of a picture are the digit's ink.

Ink is whatever is narrow and differs from the paper around it. Shadows and uneven light are wide,
so they count as paper. Dark ink and light ink are both tried, and the more pen-like wins.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.handwriting.grey import checked, grey_view
from mlcore.handwriting.marks import Marks, best_marks
from mlcore.handwriting.rules import find_rules

FAINTEST = 0.025  # Less contrast than this is never ink.
SPECK = 1 / 20  # A dot smaller than this share of the picture is a tap, or dust.


class Ink(NamedTuple):
    image: Array  # From 0 to 1, cropped to the digit.
    place: Array  # Its middle [x, y], and
    extent: float  # its longer side, where the picture is centred in a square of side 1.


def find_ink(pixels: ArrayLike) -> Ink | None:
    """The digit's ink, or None for a blank. A small digit gets a second look from close up."""
    picture = checked(pixels)
    shape = np.array(picture.shape[:2])
    start, end, ink = np.zeros(2, int), shape, None
    for _ in range(3):
        grey, step = grey_view(picture[start[0] : end[0], start[1] : end[1]])
        marks = _search(grey) if min(grey.shape) > 2 else None
        if marks is None:
            return None
        low, high = marks.box()
        image = marks.image[low[0] : high[0], low[1] : high[1]]
        low, high = start + step * low, start + step * high
        size = (high - low).max()
        place = 0.5 + (low + high - shape)[::-1] / 2 / shape.max()
        ink = Ink(image, place, size / shape.max())
        if size < min(12, shape.max() / 7) or (marks.blob and ink.extent < SPECK):
            ink = None
        if 4 * size > (end - start).max():
            break
        margin = max(size, 8 * step)
        start, end = np.maximum(low - margin, 0), np.minimum(high + margin, shape)
    return ink


def _search(grey: Array) -> Marks | None:
    from scipy import ndimage

    side = max(grey.shape)
    grey = ndimage.gaussian_filter(grey - min(grey.min(), 0), min(side / 200, 0.8))
    for widest in (1 + side // 3, 2 * side):  # Failing all else, the ink may have any width.
        found = [_marks(grey, widest, dark) for dark in (True, False)]
        if any(found):
            return max(filter(None, found), key=lambda marks: marks.score)
    return None


def _paper(grey: Array, widest: int) -> Array:
    """The picture without its dark ink.

    Taking the lightest value in a window wipes out the ink, and then taking the darkest puts the
    edges of shadows back where they were.
    """
    from scipy import ndimage

    paper, close = (ndimage.grey_closing(grey, size) for size in (widest, 5 + widest // 4))
    # What only the wide window wipes out is a marker's line if it is as dark as any ink, and is
    # otherwise the shadow of something like a finger.
    marker = ndimage.maximum_filter(paper - close, 5 + widest // 2) > 0.7 * (paper - grey).max()
    return np.where(marker, paper, close)


def _marks(grey: Array, widest: int, dark: bool) -> Marks | None:
    """The digit in dark ink or in light ink, with the paper's rules taken out if there are any."""
    from scipy.ndimage import morphological_gradient as slope

    grey = grey if dark else -grey
    paper = _paper(grey, widest)
    # A shadow dims the ink with the paper.
    contrast = (paper - grey) / (np.sqrt(np.maximum(paper, 0.2)) if dark else 1)
    low, usual = np.percentile(contrast, [10, 40])
    contrast = (contrast - usual).clip(0)
    floor = float(np.clip(4 * (usual - low), FAINTEST, 0.2))  # As far as noise alone would go.
    if contrast.max() < floor:
        return None
    edges = slope(grey, 3) - slope(paper, 3 + 2 * (max(grey.shape) // 200))
    if min(grey.shape) > 40:
        rules, ruled = find_rules(contrast, floor)
        if rules.max() > floor / 2:
            marks = best_marks(contrast * (contrast > 1.35 * rules), edges, floor)
            # In a tight crop the digit's strokes cross the picture, and the rest reaches its edge.
            if ruled or (marks and _has_margin(marks)):
                return marks
    return best_marks(contrast, edges, floor)


def _has_margin(marks: Marks) -> bool:
    low, high = marks.box()
    shape = np.array(marks.image.shape)
    return bool((np.minimum(low, shape - high) > 0.04 * shape).all())
