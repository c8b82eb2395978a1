"""A model's figures on an experiment's rows. The page and the downloaded script both show these."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import inf
from typing import NamedTuple

import numpy as np

import mlcore
from classlab.catalog.measures import Answers
from classlab.experiment.rows import Experiment, sample
from mlcore.arrays import Array, pieces
from mlcore.data.examples import first_examples
from mlcore.models.linear import is_logistic_regression
from mlcore.training import Stopped

PIECE = 256  # Rows that are scored between two looks at Stop: a quarter of a second at the worst.
WORTH_TWO_THREADS = 8000


class Figures(NamedTuple):
    """The cost J is the loss on the training rows, without distorted copies, plus any penalty."""

    cost: float
    loss: float
    accuracy: float
    held_loss: float | None
    held_accuracy: float | None


class Scope(NamedTuple):
    """Which rows a model is measured on. By default, all of them."""

    most_training: float = inf
    most_held: float = inf
    learnt: float = inf  # If it has been given only so many examples, they are its training rows.

    def training_rows(self, rows: Experiment) -> Array:
        given = np.arange(len(rows.train.y))
        if self.learnt < len(rows.y):  # Distorted copies come after the rows themselves.
            given = np.intersect1d(given, first_examples(rows.y, int(self.learnt)))
        return given[sample(len(given), self.most_training)]

    def held_rows(self, rows: Experiment) -> Array:
        return np.arange(len(rows.held.y))[sample(len(rows.held.y), self.most_held)]

    def judged_rows(self, rows: Experiment) -> Array:
        """Places among `rows.judged`."""
        return self.held_rows(rows) if len(rows.held.y) else self.training_rows(rows)


def measure(model: mlcore.Model, rows: Experiment, **scope: float) -> Figures:
    """The figures on all rows, or on those that the keywords of a `Scope` name."""
    return examine(model, rows, Scope(**scope))[0]


def examine(
    model: mlcore.Model, rows: Experiment, scope: Scope, stop: Callable[[], bool] = bool
) -> tuple[Figures, Array]:
    """The figures, and the answers for the judged rows. Once `stop()` is true, it is `Stopped`."""

    def score(X: Array, y: Array, chosen: Array) -> tuple[float, float, Array]:
        Z, right = _scores(model, X, chosen, stop), np.searchsorted(model.classes_, y[chosen])
        with np.errstate(all="ignore"):
            loss = float(np.nan_to_num(_loss(model, Z, right), nan=1e300))
        answers = model.classes_[Z.argmax(axis=1)]
        return loss, float(np.mean(answers == y[chosen])), answers

    loss, accuracy, answers = score(rows.X_train, rows.train.y, scope.training_rows(rows))
    held_loss, held_accuracy = None, None
    if len(rows.held.y):
        held_loss, held_accuracy, answers = score(rows.X_held, rows.held.y, scope.held_rows(rows))
    penalty = (
        model.penalty(model.theta_, len(rows.y)) if isinstance(model, mlcore.Classifier) else 0
    )
    if is_logistic_regression(model, len(model.classes_)):
        loss, penalty, held_loss = loss / 2, penalty / 2, held_loss and held_loss / 2
    return Figures(loss + penalty, loss, accuracy, held_loss, held_accuracy), answers


def answers_of(
    model: mlcore.Model, X: Array, chosen: Array, K: int, stop: Callable[[], bool]
) -> Answers:
    """Its classes and probabilities for the chosen rows, of data that has K classes."""
    Z, P = _scores(model, X, chosen, stop), np.zeros((len(chosen), K))
    with np.errstate(all="ignore"):
        P[:, model.classes_] = np.nan_to_num(model.probabilities(Z.astype(np.float64)))
    return Answers(model.classes_[Z.argmax(axis=1)], P)


def _loss(model: mlcore.Model, Z: Array, y: Array) -> float:
    """The mean over rows or, for a model that weights its classes equally, over classes."""
    if model.class_weight != "balanced":
        return model.mean_loss(Z, y)
    return float(np.mean([model.mean_loss(Z[y == k], y[y == k]) for k in np.unique(y)]))


def _scores(model: mlcore.Model, X: Array, chosen: Array, stop: Callable[[], bool]) -> Array:
    def of(piece: slice) -> Array:
        if stop():
            raise Stopped
        return model.class_scores(X[piece] if len(chosen) == X.shape[0] else X[chosen[piece]])

    first, *others = pieces(len(chosen), PIECE)
    if len(chosen) < WORTH_TWO_THREADS:
        return np.concatenate([of(first), *map(of, others)])
    # So many are scored only once training has ended, and its core is free. The first piece goes
    # alone, since a model may prepare something large when it is first asked.
    with ThreadPoolExecutor(2) as pool:
        return np.concatenate([of(first), *pool.map(of, others)])
