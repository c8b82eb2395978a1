"""Which pixels of a picture are the digit's ink.

The picture goes through `grey`, `paper`, `ruled_lines` and `marks` in turn. Dark ink and light ink
are both tried, and the more pen-like wins.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.handwriting.photo.grey import checked, grey_view
from mlcore.handwriting.photo.marks import Marks, best_marks, inked_box
from mlcore.handwriting.photo.paper import contrast_with, paper_of
from mlcore.handwriting.photo.ruled_lines import find_rules

FAINTEST = 0.025  # Less contrast than this is never ink.
SPECK = 1 / 20  # A dot or a dash smaller than this share of the picture is a tap, or dust.
PALEST_LINK = 0.1  # Ink this pale still joins two pieces.
SMALLEST_PIECE = 0.02  # A piece with less than this share of the largest one's ink is a speck.
SMALLEST_DIGIT, SMALLEST_SHARE = 12, 7  # Pixels, or in a tiny picture one part in so many.
DASH = 2.5  # A mark that is this many times as wide as it is tall is a dash.
RULED_SIDE = 40  # A picture with a side of no more pixels than this has no room for rules.
ABOVE_RULE = 1.35  # Where a stroke crosses a rule, it has this many times the rule's contrast.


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
        low, high = inked_box(self.image, mask)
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
    if not found or found.size < min(SMALLEST_DIGIT, shape.max() / SMALLEST_SHARE):
        return None
    (top, left), (bottom, right) = found.marks.box()
    flat = right - left > DASH * (bottom - top)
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
        if best and best.marks.has_margin:
            break
    return best


def _marks(grey: Array, widest: int, dark: bool, faintest: float, whole_line: bool) -> Marks | None:
    """The digit in dark ink or in light ink, with the paper's rules taken out if there are any."""
    from scipy.ndimage import morphological_gradient as slope

    grey = grey if dark else -grey
    paper = paper_of(grey, widest)
    contrast, floor = contrast_with(paper, grey, dark, faintest)
    if contrast.max() < floor:
        return None
    reach = 3 + 2 * (max(grey.shape) // 140)  # Wide enough for an edge that is out of focus.
    edges = slope(grey, reach) - slope(paper, reach)
    if min(grey.shape) > RULED_SIDE:
        rules, ruled = find_rules(contrast, floor)
        if rules.max() > floor / 2:
            unruled = contrast * (contrast > ABOVE_RULE * rules)
            marks = best_marks(unruled, edges, floor, whole_line)
            # In a tight crop the digit's strokes cross the picture, and the rest reaches its edge.
            if ruled or (marks and marks.has_margin):
                return marks
    return best_marks(contrast, edges, floor, whole_line)
