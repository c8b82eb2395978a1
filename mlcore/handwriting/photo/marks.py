"""Of all the marks on a page, the ones that are handwriting.

The constants were set by trial on the made-up photos of benchmarks/photos.py.
"""

from typing import NamedTuple

import numpy as np

from mlcore.arrays import Array
from mlcore.handwriting.photo.patches import Patches

INK_SHARE = 0.35  # A pixel may be ink if it has this share of the highest contrast near it.
# An outline meets paper where brightness steps by this much, or by this share of the ink's own.
SHARP_EDGE, SHARP_SHARE = 0.06, 0.1
LEAST_ON_PAPER = 0.62  # The share of a mark's outline that must meet paper.
ABOVE_NOISE = 1.4  # Ink has this many times the contrast that noise alone reaches.

# A mark's score is the length of its outline, multiplied by a factor for each of these.
CONTRAST_POWER, ON_PAPER_POWER = 1.5, 4  # Bold and clear-cut marks come first.
OFF_CENTRE = 6  # The score falls to a fifth at the middle of an edge.
BROAD_LINE = 1 / 14  # A line this share of the picture wide halves it.
CLUTTER = 15  # So does ink around the mark, at a twentieth of the mark's own contrast.
LONGEST_OUTLINE, TANGLE_POWER = 7, 3  # No digit's outline is longer, in units of its size.
CUT_OFF, BLOB, SHEET_OR_FRAME = 0.3, 0.05, 0.001

# Marks by the same pen have this share of the best one's contrast, and about its width of line.
SAME_CONTRAST, SAME_WIDTH = 0.5, np.exp(0.8)
# Another part of the same digit has an area within these multiples of the best mark's.
SMALLEST_PART, LARGEST_PART = 0.04, 2.5
CUT_PART_ON_PAPER, LARGEST_CUT_PART = 0.85, 0.7  # Stricter, if it runs out of the picture.
PART_GAP, CUT_PART_GAP = 0.22, 0.08  # It lies this near, as a share of the digit's size.
# The next digit on the line is within this factor of the height, shares this much of the shorter
# one's height, and lies within this many heights.
SAME_HEIGHT, LEVEL, DIGIT_GAP = 2.2, 0.4, 1.6
# Unlike things in the room behind, it stands on clean paper. A shadow there is allowed for, if all
# of the digit's outline is sharp.
CLEAN_PAPER, SHADED_PAPER, ALL_ON_PAPER = 0.02, 0.07, 0.97
MARGIN = 0.04  # Of the picture's side. With less on any side, the digit is tightly cropped.
FAINTEST_MIDDLE, BOLDEST_MIDDLE = 0.6, 1.3  # Of a line, in multiples of its mark's usual contrast.


def inked_box(image: Array, mask: Array | bool = True) -> tuple[Array, Array]:
    """The first row and column with ink under the mask, and the ones after the last."""
    inked = np.argwhere((image >= image.max() / 2) & mask)
    return inked.min(axis=0), inked.max(axis=0) + 1


class Marks(NamedTuple):
    """Patches of ink that belong together."""

    image: Array  # Ink from 0 to 1, over the whole view.
    score: float  # How much like handwriting they are.
    blob: bool  # Whether they are one solid patch,
    sheet: bool  # and whether that has corners.

    def box(self) -> tuple[Array, Array]:
        return inked_box(self.image)

    @property
    def has_margin(self) -> bool:
        (low, high), shape = self.box(), np.array(self.image.shape)
        return bool((np.minimum(low, shape - high) > MARGIN * shape).all())


class Candidates(Patches):
    """Patches, with the measures that tell a pen's marks from shadows, dust and furniture."""

    def __init__(self, mask: Array, contrast: Array, edges: Array, floor: float) -> None:
        from scipy import ndimage

        super().__init__(mask)
        self.contrast = np.sqrt(self.mean(contrast[mask] ** 2))
        self.clutter = self.nearby(contrast) / self.contrast
        outline = (mask & ~ndimage.minimum_filter(mask, 3, mode="constant"))[mask]
        self.outline = self.area * self.mean(outline)
        self.line_width = 2 * self.area / self.outline
        # Ink has paper on every side. The corner of a shadow or of the table has an open side,
        # where it goes on into more of the same or out of the picture.
        border = (self.pixels % (np.array(mask.shape) - 1) == 0).any(axis=1)
        step = np.maximum(min(floor, SHARP_EDGE), SHARP_SHARE * self.contrast[self.owner])
        self.on_paper = self.mean(outline & (edges[mask] > step) & ~border) / self.mean(outline)
        self.cut_off = self.mean(border) > 0
        self.is_ink = (self.on_paper > LEAST_ON_PAPER) & (self.contrast > ABOVE_NOISE * floor)
        (self.blob, self.sheet), self.frame = self.solids(), self.frames()

    def scores(self) -> Array:
        """How much each is like a handwritten digit. What is no ink gets 0."""
        shape, size = self.labels.shape, (self.high - self.low).max(axis=1)
        score: Array = self.is_ink * self.outline
        score *= self.contrast**CONTRAST_POWER * self.on_paper**ON_PAPER_POWER
        score *= np.exp(-OFF_CENTRE * ((self.centre / shape - 0.5) ** 2).sum(axis=1))
        score /= 1 + (self.line_width / max(shape) / BROAD_LINE) ** 2
        # The room behind a sheet is busier than any digit, and runs out of the picture.
        score *= np.exp(-CLUTTER * self.clutter) * np.where(self.cut_off, CUT_OFF, 1)
        score *= np.minimum(LONGEST_OUTLINE * size / self.outline, 1) ** TANGLE_POWER
        return score * np.select([self.sheet | self.frame, self.blob], [SHEET_OR_FRAME, BLOB], 1)

    def same_pen(self, first: int) -> Array:
        """Which could have been made by the pen that made the first."""
        widths = np.abs(np.log(self.line_width / self.line_width[first])) < np.log(SAME_WIDTH)
        bold = self.contrast > SAME_CONTRAST * self.contrast[first]
        return self.is_ink & ~self.frame & widths & bold

    def digit(self, first: int) -> Array:
        """The first patch, with the parts that lie near it, such as the lifted bar of a 5."""
        share, cut_off = self.area / self.area[first], self.cut_off & ~self.cut_off[first]
        parts = self.same_pen(first) & (share > SMALLEST_PART) & (share < LARGEST_PART)
        parts &= ~cut_off | ((self.on_paper > CUT_PART_ON_PAPER) & (share < LARGEST_CUT_PART))
        chosen = np.arange(len(self.area)) == first
        while True:
            start, end = self.low[chosen].min(axis=0), self.high[chosen].max(axis=0)
            gap = np.maximum(start - self.high, self.low - end).max(axis=1)
            reach = np.where(cut_off, CUT_PART_GAP, PART_GAP) * (end - start).max()
            if not (more := parts & (gap < reach) & ~chosen).any():
                return chosen
            chosen |= more

    def line(self, first: int) -> Array:
        """The first patch's digit, and the digits that stand in a line with it."""
        chosen = self.digit(first)
        (top, left), (bottom, right) = self.low.T, self.high.T
        height = bottom[chosen].max() - top[chosen].min()
        digits = self.same_pen(first) & ~self.sheet
        digits &= np.abs(np.log((bottom - top) / height)) < np.log(SAME_HEIGHT)
        digits &= self.clutter < np.where(self.on_paper > ALL_ON_PAPER, SHADED_PAPER, CLEAN_PAPER)
        # Only in a tight crop does a digit touch the edge, and then it has paper along the rest.
        digits &= ~self.cut_off | (self.on_paper > CUT_PART_ON_PAPER) | self.cut_off[first]
        while True:
            shared = np.minimum(bottom, bottom[chosen].max()) - np.maximum(top, top[chosen].min())
            gap = np.maximum(left[chosen].min() - right, left - right[chosen].max())
            level = shared > LEVEL * np.minimum(bottom - top, height)
            beside = level & (gap < DIGIT_GAP * height)
            if not (more := np.flatnonzero(digits & beside & ~chosen)).size:
                return chosen
            chosen |= self.digit(more[0])


def best_marks(contrast: Array, edges: Array, floor: float, whole_line: bool) -> Marks | None:
    """The most pen-like digit, or its whole line. `edges` is high where ink meets paper."""
    from scipy import ndimage

    highest = ndimage.maximum_filter(contrast, 3 + max(contrast.shape) // 5)
    mask = contrast > np.maximum(floor, INK_SHARE * highest)
    if not mask.any():
        return None
    patches = Candidates(mask, contrast, edges, floor)
    scores = patches.scores()
    best = int(scores.argmax())
    if not scores[best]:
        return None
    chosen = patches.line(best) if whole_line else patches.digit(best)
    inked = np.r_[False, chosen][patches.labels]
    # The edge of a line is where it has half the contrast of its middle. Keeping that middle near
    # the mark's usual contrast stops a faint fringe or a blot from setting it.
    middle = ndimage.maximum_filter(contrast * inked, 3 + 2 * round(patches.line_width[best] / 2))
    usual = patches.contrast[best]
    middle = middle.clip(FAINTEST_MIDDLE * usual, BOLDEST_MIDDLE * usual)
    image = (ndimage.maximum_filter(inked, 3) * (2 * contrast / middle - 0.5)).clip(0, 1)
    blob = patches.blob[best] and chosen.sum() == 1
    return Marks(image, float(scores[chosen].sum()), blob, patches.sheet[best])
