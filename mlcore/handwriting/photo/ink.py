"""Which pixels of a picture are the digit's ink.

Ink is whatever is narrow and differs from the paper around it. Shadows and uneven light are wide,
so they count as paper. Dark ink and light ink are both tried, and the more pen-like wins.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.handwriting.photo.grey import checked, grey_view
from mlcore.handwriting.photo.marks import Marks, best_marks
from mlcore.handwriting.photo.ruled_lines import find_rules

FAINTEST = 0.025  # Less contrast than this is never ink.
SPECK = 1 / 20  # A dot or a dash smaller than this share of the picture is a tap, or dust.
PALEST_LINK = 0.1  # Ink this pale still joins two pieces.
SMALLEST_PIECE = 0.02  # A piece with less than this share of the largest one's ink is a speck.


class Ink(NamedTuple):
    """Handwriting without its paper."""

    image: Array  # From 0 to 1, cropped to the writing.
    place: Array  # Its middle [x, y], and
    extent: float  # its longer side, where the picture is centred in a square of side 1.

    def pieces(self) -> Array:
        """Each pixel's piece of connected ink, counted from 1. Paper and specks are 0."""
        from scipy import ndimage

        labels = ndimage.label(self.image > PALEST_LINK, np.ones((3, 3)))[0]
        weights = np.bincount(labels.ravel(), (self.image >= self.image.max() / 2).ravel())
        kept = weights > SMALLEST_PIECE * weights.max()
        return (kept * kept.cumsum())[labels]

    def part(self, mask: Array) -> "Ink":
        """The ink under a mask, cropped in its turn."""
        inked = np.argwhere(mask & (self.image >= self.image.max() / 2))
        low, high = inked.min(axis=0), inked.max(axis=0) + 1
        pixel = self.extent / max(self.image.shape)
        place = self.place + (low + high - self.image.shape)[::-1] / 2 * pixel
        image = (self.image * mask)[low[0] : high[0], low[1] : high[1]]
        return Ink(image, place, (high - low).max() * pixel)


class Found(NamedTuple):
    """Marks, with the corners and the longer side of their box in the whole picture's pixels."""

    marks: Marks
    dark: bool
    low: Array
    high: Array
    size: int


def find_ink(pixels: ArrayLike, whole_line: bool = False) -> Ink | None:
    """The ink of one digit, or of all that stand in a line with it. None for a blank."""
    picture = checked(pixels)
    shape = np.array(picture.shape[:2])
    look = partial(_look, picture, whole_line)
    found = look(np.zeros(2, int), shape)
    if found and found.marks.sheet:  # Perhaps a note lying on a table, with the digit on it.
        rim = (found.high - found.low) // 10
        inside = look(found.low + rim, found.high - rim, (not found.dark,))
        found = inside if inside and not inside.marks.blob else found
    if found and 4 * found.size < shape.max():  # A small digit gets a second look from close up.
        margin = max(found.size, shape.max() // 20)
        closer = look((found.low - margin).clip(0), found.high + margin, (found.dark,))
        if closer and closer.size < 2 * margin:
            found = closer
        elif found.size < 2 * SPECK * shape.max():  # It was a scrap of something long, like a rule.
            return None
    if not found or found.size < min(12, shape.max() / 7):
        return None
    (top, left), (bottom, right) = found.marks.box()
    flat = right - left > 2.5 * (bottom - top)
    if (found.marks.blob or flat) and found.size < SPECK * shape.max():
        return None
    place = 0.5 + (found.low + found.high - shape)[::-1] / 2 / shape.max()
    return Ink(found.marks.image[top:bottom, left:right], place, found.size / shape.max())


def _look(
    picture: Array,
    whole_line: bool,
    start: Array,
    end: Array,
    inks: tuple[bool, ...] = (True, False),
) -> Found | None:
    """The best marks in one part of the picture, in dark ink (True) or light."""
    from scipy import ndimage

    grey, step = grey_view(picture[start[0] : end[0], start[1] : end[1]])
    if min(grey.shape) < 3:
        return None
    side = max(grey.shape)
    grey = ndimage.gaussian_filter(grey - min(grey.min(), 0), min(side / 200, 0.8))
    best, faintest = None, FAINTEST * np.clip(5 / step, 0.5, 1)  # Shrinking makes hairlines pale.
    for widest in (max(side // 3, 13), 2 * side):  # In a tight crop, the ink may have any width.
        for dark in inks:
            marks = _marks(grey, widest, dark, faintest, whole_line)
            if marks and (not best or marks.score > best.marks.score):
                low, high = (start + step * corner for corner in marks.box())
                best = Found(marks, dark, low, high, (high - low).max())
        if best and _has_margin(best.marks):
            break
    return best


def _paper(grey: Array, widest: int) -> Array:
    """The picture without its dark ink.

    Taking the lightest value in a window wipes out the ink, and then taking the darkest puts the
    edges of shadows back where they were.
    """
    from scipy import ndimage

    paper, close, closest = (ndimage.grey_closing(grey, 4 + widest // n) for n in (1, 4, 9))
    darkest = (paper - grey).max()
    if (closest - grey).max() < 0.75 * darkest:
        return paper
    # There is a fine line. What only the wide window wipes out is then the shadow of something
    # like a finger, unless it is as dark as the ink.
    marker = ndimage.maximum_filter(paper - close, widest // 2) > 0.7 * darkest
    return np.where(marker, paper, close)


def _marks(grey: Array, widest: int, dark: bool, faintest: float, whole_line: bool) -> Marks | None:
    """The digit in dark ink or in light ink, with the paper's rules taken out if there are any."""
    from scipy.ndimage import morphological_gradient as slope

    grey = grey if dark else -grey
    paper = _paper(grey, widest)
    # A shadow dims the ink with the paper.
    contrast = (paper - grey) / (np.sqrt(np.maximum(paper, 0.2)) if dark else 1)
    low, usual = np.percentile(contrast, [10, 40])
    usual = min(usual, low + 0.1)  # Any more than that is not noise but a great deal of ink.
    contrast = (contrast - usual).clip(0)
    floor = float(np.clip(4 * (usual - low), faintest, 0.15))  # As far as noise alone would go.
    if contrast.max() < floor:
        return None
    reach = 3 + 2 * (max(grey.shape) // 140)  # Wide enough for an edge that is out of focus.
    edges = slope(grey, reach) - slope(paper, reach)
    if min(grey.shape) > 40:
        rules, ruled = find_rules(contrast, floor)
        if rules.max() > floor / 2:
            marks = best_marks(contrast * (contrast > 1.35 * rules), edges, floor, whole_line)
            # In a tight crop the digit's strokes cross the picture, and the rest reaches its edge.
            if ruled or (marks and _has_margin(marks)):
                return marks
    return best_marks(contrast, edges, floor, whole_line)


def _has_margin(marks: Marks) -> bool:
    low, high = marks.box()
    shape = np.array(marks.image.shape)
    return bool((np.minimum(low, shape - high) > 0.04 * shape).all())
