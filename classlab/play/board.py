"""The plane that is painted on, and what is drawn of any fitted model on it."""

import numpy as np

import mlcore
from classlab.figures import contours
from classlab.figures.boundary import Plane
from classlab.play.scene import Points
from mlcore.arrays import Array

REACH = 3  # To a model, each side of the plane runs from −3 to 3.


class Board(Plane):
    """A plane whose edges stay put while its points move. The browser draws the points.

    Models measure in the plane's own width and height, so that what looks near is near, and one
    moved point does not rescale the rest.
    """

    def __init__(self, points: Points, side: int) -> None:
        self.data, self.held = points.sides()
        self.axes, self.side, self.has_lanes = [0, 1], side, False
        self.low, self.high = np.array([(axis.low, axis.high) for axis in points.axes], float).T
        self.limits = np.array([-np.inf, np.inf])  # Every point stands where it was put.
        self.grid = self.at(cell_centres(side))
        one_unit_off_centre = self.at(0.5 + np.array([[-0.5], [0.5]]) / REACH)
        ruler = mlcore.Dataset(one_unit_off_centre, np.arange(2), (), self.data.feature_names)
        self.features = mlcore.Features(tame=False).fit(ruler)

    def at(self, spots: Array) -> Array:
        """The rows at these shares across and up."""
        return self.low + spots * (self.high - self.low)

    def fit(self, model: mlcore.Model) -> mlcore.Pipeline:
        model.fit(self.features.transform(self.data.X), self.data.y)
        return mlcore.Pipeline(self.features, model, self.data.class_names)

    def boundary(self, P: Array) -> str:
        """An SVG path along which the most likely class changes, from P at the grid."""
        K = P.shape[1]
        P = P - 1e-12 * np.arange(K)  # A tie goes to the first class, as in a prediction.
        leads = (P[:, k] - np.delete(P, k, axis=1).max(axis=1) for k in range(K if K > 2 else 1))
        return "".join(contours.level_line(lead.reshape(self.side, -1), 0) for lead in leads)


def cell_centres(side: int) -> Array:
    """Shares across and up for a square grid, row by row from the top."""
    across, down = np.meshgrid(*[(np.arange(side) + 0.5) / side] * 2)
    return np.column_stack([across.ravel(), 1 - down.ravel()])
