"""Of all the marks on a page, the ones that make up the digit."""

from typing import NamedTuple

import numpy as np

from mlcore.arrays import Array

ENCLOSED = 0.62  # The share of a mark's outline that must border on paper.


class Marks(NamedTuple):
    image: Array  # Ink from 0 to 1, over the whole view.
    score: float  # How much like handwriting they are.
    blob: bool  # Whether they are one solid patch,
    sheet: bool  # and whether that has corners.

    def box(self) -> tuple[Array, Array]:
        """The first row and column with ink, and the ones after the last."""
        inked = np.argwhere(self.image >= self.image.max() / 2)
        return inked.min(axis=0), inked.max(axis=0) + 1


class Patches:
    """The connected patches of a mask. Measures come as arrays with one value for each patch."""

    def __init__(self, mask: Array) -> None:
        from scipy import ndimage

        # Chalk and pencil leave gaps, so patches within a pixel or two count as one.
        joined = ndimage.maximum_filter(mask, 2 + max(mask.shape) // 200)
        self.labels = ndimage.label(joined, np.ones((3, 3)))[0]
        self.pixels, self.owner = np.argwhere(mask), self.labels[mask] - 1
        self.area = np.bincount(self.owner)
        self.centre = np.column_stack([self.mean(values) for values in self.pixels.T])
        boxes = ndimage.find_objects(self.labels * mask)
        self.low = np.array([[way.start for way in box] for box in boxes])
        self.high = np.array([[way.stop for way in box] for box in boxes])

    def mean(self, values: Array) -> Array:
        return np.bincount(self.owner, values) / self.area

    def nearby(self, image: Array) -> Array:
        """The image's mean in a band around each patch."""
        from scipy import ndimage

        wider = ndimage.maximum_filter(self.labels, 3 + max(image.shape) // 30)
        band = (wider > 0) & ~ndimage.maximum_filter(self.labels > 0, 3)
        owner, count = wider[band] - 1, len(self.area)
        return np.bincount(owner, image[band], count) / np.bincount(owner, None, count).clip(1)

    def solids(self) -> tuple[Array, Array]:
        """Which are filled and compact, and which of those have corners, like a sheet of paper."""
        y, x = (self.pixels - self.centre[self.owner]).T
        xx, yy, xy = self.mean(x * x) + 1 / 12, self.mean(y * y) + 1 / 12, self.mean(x * y)
        determinant = xx * yy - xy**2
        ellipse = 4 * np.pi * np.sqrt(determinant)  # The area of an ellipse with this spread.
        solid = (self.area > 0.8 * ellipse) & (ellipse > 3.2 * (xx + yy))
        # In standard deviations squared, an ellipse reaches 4 from its centre and a rectangle 6.
        a, b, c = (np.array([yy, -2 * xy, xx]) / determinant)[:, self.owner]
        far = a * x * x + b * x * y + c * y * y
        corners = self.mean(far > 4.6) > 0.008
        return solid, solid & corners & (self.area > 0.86 * ellipse)

    def frames(self) -> Array:
        """Which are large empty boxes, as on a form or around a screenshot."""
        size = self.high - self.low
        place = (self.pixels + 0.5 - self.low[self.owner]) / size[self.owner]
        rim = self.mean(np.abs(place - 0.5).max(axis=1) > 0.45) > 0.9
        even = np.abs((self.centre - self.low) / size - 0.5).max(axis=1) < 0.08
        return rim & even & (size.min(axis=1) > min(self.labels.shape) / 5)

    def around(self, first: int, alike: Array, cut_off: Array) -> Array:
        """The first patch, with those alike that lie near it, such as the lifted bar of a 5."""
        chosen = np.arange(len(self.area)) == first
        for _ in range(8):
            start, end = self.low[chosen].min(axis=0), self.high[chosen].max(axis=0)
            gap = np.maximum(start - self.high, self.low - end).max(axis=1)
            reach = np.where(cut_off & ~cut_off[first], 0.08, 0.22) * (end - start).max()
            chosen |= alike & (gap < reach)
        return chosen


def best_marks(contrast: Array, edges: Array, floor: float) -> Marks | None:
    """The most pen-like mark and those that go with it. `edges` is high where ink meets paper."""
    from scipy import ndimage

    darkest = ndimage.maximum_filter(contrast, 3 + max(contrast.shape) // 5)
    mask = contrast > np.maximum(floor, 0.35 * darkest)
    if not mask.any():
        return None
    patches = Patches(mask)
    strength = np.sqrt(patches.mean(contrast[mask] ** 2))
    outline = (mask & ~ndimage.minimum_filter(mask, 3, mode="constant"))[mask]
    length = patches.area * patches.mean(outline)
    width = 2 * patches.area / length

    # Ink has paper on every side. The corner of a shadow or of the table has an open side, where
    # it goes on into more of the same or out of the picture.
    border = (patches.pixels % (np.array(mask.shape) - 1) == 0).any(axis=1)
    sharp = edges[mask] > np.maximum(min(floor, 0.06), 0.1 * strength[patches.owner])
    enclosed = patches.mean(outline & sharp & ~border) / patches.mean(outline)
    inky = (enclosed > ENCLOSED) & (strength > 1.4 * floor)

    aside = np.hypot(*(patches.centre / mask.shape - 0.5).T)
    (blob, sheet), frame = patches.solids(), patches.frames()
    score = inky * length * strength**1.5 * enclosed**4 * np.exp(-6 * aside**2)
    score /= 1 + (14 * width / max(mask.shape)) ** 2
    # The room behind a sheet is busier than any digit, and runs out of the picture.
    cut_off, size = patches.mean(border) > 0, (patches.high - patches.low).max(axis=1)
    score *= np.exp(-15 * patches.nearby(contrast) / strength) * np.where(cut_off, 0.3, 1)
    score *= np.minimum(7 * size / length, 1) ** 3
    score *= np.select([sheet | frame, blob], [0.001, 0.05], 1)
    best = int(score.argmax())
    if not score[best]:
        return None

    share = patches.area / patches.area[best]
    alike = inky & ~frame & (share > 0.04) & (share < 2.5)
    alike &= (strength > strength[best] / 2) & (np.abs(np.log(width / width[best])) < 0.8)
    alike &= cut_off[best] | ~cut_off | ((enclosed > 0.85) & (share < 0.7))
    chosen = patches.around(best, alike, cut_off)
    ours = np.r_[False, chosen][patches.labels]
    # The edge of a line is where it has half the contrast of its middle.
    full = ndimage.maximum_filter(contrast * ours, 3 + 2 * round(width[best] / 2))
    full = full.clip(0.6 * strength[best], 1.3 * strength[best])
    image = (ndimage.maximum_filter(ours, 3) * (2 * contrast / full - 0.5)).clip(0, 1)
    return Marks(image, float(score[chosen].sum()), blob[best] and chosen.sum() == 1, sheet[best])
