"""Fit one model and measure it. This runs in the worker process."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter
from traceback import walk_tb
from typing import Any, NamedTuple

import numpy as np

import mlcore
from classlab import experiment
from classlab.catalog.calls import Call
from classlab.experiment import Experiment
from classlab.experiment.settings import Settings
from mlcore.arrays import Array
from mlcore.refusal import Refusal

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
    boundary: dict[tuple[int, int], str] = field(default_factory=dict)  # The last drawn, by axes.


class Arrays(NamedTuple):
    """The rows that a model is fitted to, and the two sides that it is scored on."""

    X: Array
    y: Array
    X_training: Array
    y_training: Array
    X_held: Array
    y_held: Array


def arrays(rows: Experiment) -> Arrays:
    dtype = np.float32 if rows.train.images else rows.X.dtype  # Every model is faster on float32.
    some = experiment.sample(len(rows.train.y), SCORED_ROWS)
    X, X_training, X_held = (
        part.astype(dtype, copy=False) for part in (rows.X, rows.X_train[some], rows.X_held)
    )
    return Arrays(X, rows.y, X_training, rows.train.y[some], X_held, rows.held.y)


@contextmanager
def _rows_may_be_refused() -> Iterator[None]:
    """scikit-learn refuses rows, such as numbers too large for it, with a plain ValueError.

    One that is raised anywhere else, or a subclass such as that for a wrong keyword, is our bug.
    """
    try:
        yield
    except ValueError as error:
        *_, (frame, _) = walk_tb(error.__traceback__)
        if type(error) is ValueError and frame.f_globals["__name__"].startswith("sklearn."):
            reason = str(error).strip().partition("\n")[0]
            raise Refusal(f"scikit-learn refuses these rows: {reason}") from error
        raise


@_rows_may_be_refused()
def score(call: Call, rows: Experiment) -> Score:
    given, (data, X), model = arrays(rows), rows.judged, call.build()
    X = X.astype(given.X.dtype, copy=False)
    began = perf_counter()
    model.fit(given.X, given.y)
    middle = perf_counter()
    P = model.predict_proba(X)
    ended = perf_counter()

    if not np.isfinite(P).all():
        raise Refusal("Its probabilities on these rows are not numbers.")
    predicted = model.classes_[P.argmax(axis=1)]
    accuracy = mlcore.accuracy(given.y_training, model.predict(given.X_training))
    loss = mlcore.log_loss(np.searchsorted(model.classes_, data.y), P)
    if data.images:
        model = None
    elif len(rows.y) > BOUNDARY_ROWS:
        few = mlcore.split(rows.y, 1 - BOUNDARY_ROWS / len(rows.y))[0]
        model = call.build().fit(rows.X[few], rows.y[few])
    held = mlcore.accuracy(data.y, predicted) if data is rows.held else None
    return Score(accuracy, held, loss, middle - began, ended - middle, predicted, model)


@_rows_may_be_refused()
def cross_validate(call: Call, data: mlcore.Dataset, settings: Settings) -> list[float]:
    """The accuracy on each fold of the training rows, with the preparation fitted afresh."""
    accuracies = []
    for inner, outer in mlcore.folds(data.y, FOLDS, settings.seed, data.groups):
        fold = arrays(experiment.between(data, inner, outer, settings))
        model = call.build().fit(fold.X, fold.y)
        accuracies.append(mlcore.accuracy(fold.y_held, model.predict(fold.X_held)))
    return accuracies
