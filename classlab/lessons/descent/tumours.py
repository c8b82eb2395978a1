"""Is a tumour malignant? Logistic regression on one or two measurements, and its cost by weight."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

import mlcore
from classlab.experiment.settings import Settings
from classlab.figures.text import decimal
from classlab.lessons.lesson import Lab
from classlab.lessons.trained import trained
from mlcore.arrays import Array

RADIUS, SMOOTHNESS, COMPACTNESS = 0, 4, 5  # Columns of the data.
MALIGNANT = 0  # Its class.


def one_classifier(n: int) -> mlcore.OneVsAll:
    """A single logistic regression on n features, without a penalty."""
    return mlcore.OneVsAll(lam=0).build(n, np.array([1]))


class Bowl:
    """The cost J as a function of the weights alone.

    The bias stays at its best value, so the lowest point is the optimum that the lab finds.
    """

    def __init__(self, *columns: int) -> None:
        self.fit = trained(Settings(data="breast-cancer", columns=columns, lam=0.0))
        self.X, self.y = self.fit.rows.X, 1.0 * (self.fit.rows.y == MALIGNANT)
        self.bias = float(self.fit.model.intercept_[MALIGNANT])
        self.best: Array = self.fit.model.coef_[MALIGNANT]
        self.lowest = self.fit.figures.cost
        self._model = one_classifier(len(columns))

    def costs(self, W: Array) -> Array:
        """J for each row of weights. A row's loss is summed over what are here the tumours."""
        return self._model.loss.value(W @ self.X.T + self.bias, self.y) / len(self.y)

    def slope(self, w: ArrayLike) -> Array:
        return self._model.gradient(np.append(self.bias, w), self.X, self.y[:, None])[1:]

    def lab(self, optimizer: str, rate: float, epochs: int) -> Lab:
        settings = self.fit.settings.but(optimizer=optimizer, learning_rate=rate, epochs=epochs)
        return Lab("Descend to the bottom", settings, decimal(self.lowest), "as the lowest cost J")


bowl = cache(Bowl)
