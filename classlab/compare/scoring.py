"""Fit one model and measure it. This runs in the worker process."""

from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np

import mlcore
from classlab import experiment
from classlab.compare.entries import Choice
from classlab.experiment import Experiment
from classlab.experiment.settings import Settings
from mlcore.arrays import Array

SCORED_ROWS = 10_000  # Training accuracy is measured on at most this many rows.
BOUNDARY_ROWS = 5_000  # A model fitted to more can be too large to keep.
FOLDS = 5


@dataclass(frozen=True, eq=False)
class Score:
    """`predicted`, `log_loss` and `predict_seconds` are for the experiment's `judged` rows."""

    accuracy: float
    held_accuracy: float | None
    log_loss: float
    fit_seconds: float
    predict_seconds: float
    predicted: Array
    model: Any  # For drawing boundaries, so None for images.


def score(choice: Choice, rows: Experiment, seed: int) -> Score:
    data, X = rows.judged
    fitted = rows.X.astype(np.float32, copy=False) if data.images else rows.X  # Faster for all.
    X = X.astype(fitted.dtype, copy=False)
    began = perf_counter()
    model = choice.fit(fitted, rows.y, seed)
    middle = perf_counter()
    P = model.predict_proba(X)
    ended = perf_counter()

    predicted = model.classes_[P.argmax(axis=1)]
    some = experiment.sample(len(rows.train.y), SCORED_ROWS)
    accuracy = mlcore.accuracy(rows.train.y[some], model.predict(rows.X_train[some]))
    loss = mlcore.log_loss(np.searchsorted(model.classes_, data.y), P)
    if data.images:
        model = None
    elif len(rows.y) > BOUNDARY_ROWS:
        few = mlcore.split(rows.y, 1 - BOUNDARY_ROWS / len(rows.y))[0]
        model = choice.fit(rows.X[few], rows.y[few], seed)
    held = mlcore.accuracy(data.y, predicted) if data is rows.held else None
    return Score(accuracy, held, loss, middle - began, ended - middle, predicted, model)


def cross_validate(choice: Choice, data: mlcore.Dataset, settings: Settings) -> list[float]:
    """The accuracy on each fold of the training rows, with the preparation fitted afresh."""
    accuracies = []
    for inner, outer in mlcore.folds(data.y, FOLDS, settings.seed):
        rows = experiment.between(data, inner, outer, settings)
        model = choice.fit(rows.X, rows.y, settings.seed)
        accuracies.append(mlcore.accuracy(rows.held.y, model.predict(rows.X_held)))
    return accuracies
