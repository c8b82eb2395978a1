"""An SVM whose probabilities always agree with its prediction."""

from typing import Self

import numpy as np
from sklearn.base import clone
from sklearn.svm import SVC

import mlcore
from mlcore.activations import softmax
from mlcore.arrays import Array

CALIBRATION_ROWS = 1500


class WithProbabilities:
    """An SVC, which predicts as it would alone, with the softmax of its scores as probabilities.

    Only the softmax's sharpness is calibrated, on a small extra fit, so no class can overtake
    another. Unlike scikit-learn's calibration, that also works for a class with a single row.
    """

    def __init__(self, svc: SVC) -> None:
        self.svc = svc

    def fit(self, X: Array, y: Array) -> Self:
        some = mlcore.split(y, max(0, 1 - CALIBRATION_ROWS / len(y)))[0]
        inner, outer = (some[rows] for rows in mlcore.split(y[some], 0.3))
        self.sharpness = 1.0
        if len(outer):
            self.svc = clone(self.svc).fit(X[inner], y[inner])
            Z, right = self._scores(X[outer]), np.searchsorted(self.svc.classes_, y[outer])
            trials = np.geomspace(0.1, 10, 40)
            self.sharpness = min(trials, key=lambda t: mlcore.log_loss(right, softmax(t * Z)))
        self.svc = clone(self.svc).fit(X, y)
        self.classes_ = self.svc.classes_
        return self

    def _scores(self, X: Array) -> Array:
        Z = self.svc.decision_function(X)
        return Z if Z.ndim == 2 else np.column_stack([-Z, Z])

    def predict_proba(self, X: Array) -> Array:
        return softmax(self.sharpness * self._scores(X))

    def predict(self, X: Array) -> Array:
        return self.svc.predict(X)
