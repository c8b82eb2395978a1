"""Fit one model and measure it. This runs in a worker."""

from dataclasses import dataclass, field
from math import prod
from typing import Any, NamedTuple

import numpy as np

import mlcore
from classlab import experiment
from classlab.catalog.calls import Call
from classlab.catalog.measures import MEASURES, Answers
from classlab.compare import timing
from classlab.compare.calibration import with_probabilities
from classlab.compare.complaints import noting_convergence, rows_may_be_refused
from classlab.experiment import Experiment
from classlab.experiment.settings import Settings
from classlab.runtime.parcels import Sealed
from mlcore.arrays import Array, is_sparse, stored_like, written_out
from mlcore.classifier import SMALL
from mlcore.refusal import Refusal

SCORED_ROWS = 10_000  # Training accuracy is measured on at most this many rows.
BOUNDARY_ROWS = 5_000  # A model fitted to more can be too large to keep.
MOST_WRITTEN_OUT = 10_000_000  # Cells of a sparse table, for a model that takes no other.
FOLDS = 5


@dataclass(frozen=True, eq=False)
class Score:
    """How one model did. All but `training_accuracy` is on the experiment's `judged` rows, `y`."""

    y: Array
    answers: Answers
    measures: dict[str, float]
    log_loss: float
    training_accuracy: float
    fit_seconds: float
    predict_seconds: float
    cut_short: bool  # Whether its solver used up its steps before it had converged.
    model: Sealed  # For drawing its picture, so None for images.
    pictures: dict[object, str] = field(default_factory=dict)  # The last drawn, by axes.
    p_values: dict[tuple[str, object], float] = field(default_factory=dict)  # By measure and rival.

    @property
    def seconds(self) -> float:
        """To fit and predict together, since nearest neighbours does all its work in predicting."""
        return self.fit_seconds + self.predict_seconds


class Arrays(NamedTuple):
    """The rows that a model is fitted to, and the two sides that it is scored on."""

    X: Array
    y: Array
    X_training: Array
    y_training: Array
    X_held: Array
    y_held: Array


def arrays(rows: Experiment) -> Arrays:
    """Our gradient models work in float32 on large data, so then every model is given that.

    Numbers that are not standardised stay as they are, since float32 could lose their differences.
    """
    moderate = rows.train.visual or (rows.features is not None and rows.features.standardize)
    dtype = np.float32 if moderate and rows.X.size > SMALL else np.float64
    some = experiment.sample(len(rows.train.y), SCORED_ROWS)
    X, X_training, X_held = (
        part.astype(dtype, copy=False) for part in (rows.X, rows.X_train[some], rows.X_held)
    )
    return Arrays(X, rows.y, X_training, rows.train.y[some], X_held, rows.held.y)


def needs_dense(call: Call) -> bool:
    """Whether the model must have a sparse table's zeros written out."""
    model = call.build()
    return not (isinstance(model, mlcore.Model) or model.__sklearn_tags__().input_tags.sparse)


def _as_taken(call: Call, given: Arrays) -> Arrays:
    if not (is_sparse(given.X) and needs_dense(call)):
        return given
    if (cells := prod(given.X.shape)) > MOST_WRITTEN_OUT:
        raise Refusal(
            f"It cannot take a sparse table, and these rows have {cells:,} cells, above the limit "
            f"of {MOST_WRITTEN_OUT:,} for writing out all the zeros."
        )
    return Arrays(*map(written_out, given))


def _like(X: Array, other: Array) -> Array:
    return stored_like(X.astype(other.dtype, copy=False), other)


class _OnDense(NamedTuple):
    """A fitted model that was given a sparse table written out, and so needs new rows that way."""

    model: Any

    @property
    def classes_(self) -> Array:
        return self.model.classes_

    def predict_proba(self, X: Array) -> Array:
        return self.model.predict_proba(written_out(X))


def measures(y: Array, answers: Answers) -> dict[str, float]:
    return {id: measure.of(y, answers) for id, measure in MEASURES.items()}


def _probabilities(model: Any, given: Arrays, rows: Experiment, X: Array) -> Array:
    """A fitted model's probabilities for X, with a column for every class of the data."""
    groups = rows.train.groups if len(given.y) == len(rows.train.y) else None
    P = np.zeros((X.shape[0], len(rows.train.class_names)))
    P[:, model.classes_] = with_probabilities(model, given.X, given.y, groups).predict_proba(X)
    if not np.isfinite(P).all():
        raise Refusal("Its probabilities on these rows are not numbers.")
    return P


@rows_may_be_refused()
def score(call: Call, rows: Experiment) -> Score:
    given, data = _as_taken(call, arrays(rows)), rows.judged[0]
    X = given.X_held if len(rows.held.y) else _like(rows.X_train, given.X)
    (model, predicted, *seconds), warned = noting_convergence(
        lambda: timing.fit_and_predict(call, given.X, given.y, X)
    )
    cut_short = warned and "n_iter_no_change" not in call.keywords  # That twin uses every epoch.
    answers = Answers(predicted, _probabilities(model, given, rows, X))
    training = mlcore.accuracy(given.y_training, model.predict(given.X_training))
    figures = measures(data.y, answers), mlcore.log_loss(data.y, answers.P), training
    drawn = None if data.visual else _for_boundaries(model, call, given)
    drawn = _OnDense(drawn) if is_sparse(rows.X) and needs_dense(call) else drawn
    return Score(data.y, answers, *figures, seconds[0], seconds[1], cut_short, Sealed(drawn))


def _for_boundaries(model: Any, call: Call, given: Arrays) -> Any:
    X, y = given.X, given.y
    if len(y) > BOUNDARY_ROWS:
        few = mlcore.split(y, 1 - BOUNDARY_ROWS / len(y))[0]
        X, y = X[few], y[few]
        model = call.build().fit(X, y)
    return with_probabilities(model, X, y)


@rows_may_be_refused()
def cross_validate(call: Call, data: mlcore.Dataset, settings: Settings) -> dict[str, list[float]]:
    """Each measure on each fold of the training rows, with the preparation fitted afresh."""
    found = []
    for inner, outer in mlcore.folds(data.y, FOLDS, settings.seed, data.groups):
        rows = experiment.between(data, inner, outer, settings)
        fold = _as_taken(call, arrays(rows))
        model = call.build().fit(fold.X, fold.y)
        P = _probabilities(model, fold, rows, fold.X_held)
        found.append(measures(fold.y_held, Answers(model.predict(fold.X_held), P)))
    return {id: [fold[id] for fold in found] for id in MEASURES}
