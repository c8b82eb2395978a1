"""The connected patches of ink in a picture, and their shapes."""

import numpy as np

from mlcore.arrays import Array

# A solid patch is compared with the ellipse that has the same spread. A true ellipse fills all of
# it, a rectangle 95%, and a pen's line far less.
SOLID_FILL, SHEET_FILL = 0.8, 0.86
ROUNDNESS = 3.2  # Ellipse's area ÷ the sum of its variances: 2π for a disc, 3.2 at about 4 to 1.
# In standard deviations squared, an ellipse reaches 4 from its centre and a rectangle 6. A patch
# has corners if this share of it lies beyond this reach.
CORNER_SHARE, CORNER_REACH = 0.008, 4.6
# A frame has nearly all its ink in the outer twentieth of its box, and balances near its middle.
RIM, RIM_SHARE, MOST_IMBALANCE = 0.05, 0.9, 0.08
SMALLEST_FRAME = 1 / 5  # Of the picture's shorter side.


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
        # A pixel is a square of side 1, which adds a variance of 1/12 to that of its middle.
        y, x = (self.pixels - self.centre[self.owner]).T
        xx, yy, xy = self.mean(x * x) + 1 / 12, self.mean(y * y) + 1 / 12, self.mean(x * y)
        determinant = xx * yy - xy**2
        ellipse = 4 * np.pi * np.sqrt(determinant)  # The area of an ellipse with this spread.
        solid = (self.area > SOLID_FILL * ellipse) & (ellipse > ROUNDNESS * (xx + yy))
        a, b, c = (np.array([yy, -2 * xy, xx]) / determinant)[:, self.owner]
        far = a * x * x + b * x * y + c * y * y
        corners = self.mean(far > CORNER_REACH) > CORNER_SHARE
        return solid, solid & corners & (self.area > SHEET_FILL * ellipse)

    def frames(self) -> Array:
        """Which are large empty boxes, as on a form or around a screenshot."""
        size = self.high - self.low
        place = (self.pixels + 0.5 - self.low[self.owner]) / size[self.owner]
        rim = self.mean(np.abs(place - 0.5).max(axis=1) > 0.5 - RIM) > RIM_SHARE
        even = np.abs((self.centre - self.low) / size - 0.5).max(axis=1) < MOST_IMBALANCE
        return rim & even & (size.min(axis=1) > SMALLEST_FRAME * min(self.labels.shape))
