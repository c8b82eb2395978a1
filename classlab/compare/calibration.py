"""Probabilities for a model that has only scores, such as scikit-learn's SVC."""

from copy import deepcopy
from typing import Any

import numpy as np

import mlcore
from mlcore.activations import softmax
from mlcore.arrays import Array

CALIBRATION_ROWS = 1500


class Calibrated:
    """A fitted model, which predicts as it would alone, with the softmax of its scores added.

    Only the softmax's sharpness is calibrated, on a small extra fit, so no class can overtake
    another. Unlike scikit-learn's calibration, that also works for a class with a single row.
    """

    def __init__(self, model: Any, X: Array, y: Array, groups: Array | None) -> None:
        self.model, self.classes_, self.sharpness = model, model.classes_, 1.0
        some = mlcore.split(y, max(0, 1 - CALIBRATION_ROWS / len(y)))[0]
        sides = mlcore.split(y[some], 0.3, groups=None if groups is None else groups[some])
        inner, outer = (some[rows] for rows in sides)
        if len(outer):
            trial = deepcopy(model).fit(X[inner], y[inner])
            Z, right = _scores(trial, X[outer]), np.searchsorted(trial.classes_, y[outer])
            options = np.geomspace(0.1, 10, 40)
            self.sharpness = min(options, key=lambda t: mlcore.log_loss(right, softmax(t * Z)))

    def predict_proba(self, X: Array) -> Array:
        return softmax(self.sharpness * _scores(self.model, X))

    def predict(self, X: Array) -> Array:
        return self.model.predict(X)


def with_probabilities(model: Any, X: Array, y: Array, groups: Array | None = None) -> Any:
    """A model that was fitted to these rows, calibrated on them if it has no probabilities."""
    return model if hasattr(model, "predict_proba") else Calibrated(model, X, y, groups)


def _scores(model: Any, X: Array) -> Array:
    Z = model.decision_function(X)
    return Z if Z.ndim == 2 else np.column_stack([-Z, Z])
