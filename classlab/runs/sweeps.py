"""Train again and again with one thing changed. The held-out rows play no part."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

import mlcore
from classlab import experiment
from classlab.catalog.gradient import LEARNING_RATE
from classlab.experiment import waiting
from classlab.experiment.measuring import Scope, examine
from classlab.experiment.settings import Settings
from mlcore.arrays import Array
from mlcore.models.linear import Linear
from mlcore.refusal import Refusal
from mlcore.training import Stopped

ROWS = "rows"  # Stands for the number of examples, where a setting's name would.
VALIDATION = 0.25
POLYNOMIAL_LAMS = (100.0, 10.0, 1.0, 0.1, 0.01, 1e-3, 1e-4, 1e-6)  # They overfit further down.
RATE_FACTORS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)
SIZES = 8
TOL = 1e-3  # Accuracy settles long before the last digits of the cost do.


class Trial(NamedTuple):
    value: float
    accuracy: float  # Both are NaN if the run diverged.
    validation_accuracy: float


def sweep(
    what: str, settings: Settings, data: mlcore.Dataset, cancelled: Callable[[], bool] = bool
) -> Iterator[Trial]:
    """Try each value on three quarters of the training rows `data`, and score it on the rest.

    A sweep that is cancelled ends with a Refusal, since part of one is no ground for advice.
    """
    inner, outer = mlcore.split(data.y, VALIDATION, settings.seed, data.groups)
    if not len(outer):
        raise Refusal("There are too few training rows to set some aside for validation.")
    rows, start = experiment.between(data, inner, outer, settings), experiment.start(settings)
    values = values_of(what, settings, len(inner), len(data.class_names))
    for tried, value in enumerate(values):
        if what == ROWS:
            some = mlcore.split(data.y[inner], 1 - value / len(inner), settings.seed)[0]
            rows, value = experiment.between(data, inner[some], outer, settings), len(some)
        model = (settings if what == ROWS else settings.but(**{what: value})).make_model()
        try:
            yield Trial(value, *_try(model, rows, settings, start, cancelled))
        except Stopped:
            raise Refusal(
                f"The sweep was cut short after {tried} of {len(values)} values, "
                "so it draws no conclusion."
            ) from None
        except mlcore.Diverged:
            yield Trial(value, np.nan, np.nan)
        if what == "lam" and settings.optimizer == "lbfgs" and isinstance(model, Linear):
            start = model.theta_  # A linear model has one optimum, and the next one is near.


def _try(
    model: mlcore.Model,
    rows: experiment.Experiment,
    settings: Settings,
    start: Array | None,
    cancelled: Callable[[], bool],
) -> tuple[float, float]:
    """Train the model, and give its accuracies on training and on validation rows."""
    end = None
    if isinstance(model, mlcore.Classifier):
        model.tol, end = TOL, settings.epochs
    for _ in mlcore.train(model, rows.X, rows.y, start=start, epochs=end, stop=cancelled):
        if cancelled():
            raise Stopped
    figures, _ = examine(model, rows, Scope(settings.kind.most_scored), cancelled)
    assert figures.held_accuracy is not None
    return figures.accuracy, figures.held_accuracy


def titles(settings: Settings) -> dict[str, str]:
    """What can be swept for this model, by name."""
    swept = (s for s in settings.kind.settings if s.sweep or s is LEARNING_RATE)
    return {s.keyword: s.title for s in swept} | {ROWS: "Number of examples"}


def values_of(what: str, settings: Settings, m: int, K: int) -> list[float]:
    """The values to try on m rows of K classes, from the most cautious to the boldest."""
    if what == ROWS:
        return np.unique(np.geomspace(min(m, max(2 * K, m / 100)), m, SIZES).round()).tolist()
    if what == "lam" and settings.degree > 1:
        return list(POLYNOMIAL_LAMS)
    if (setting := settings.offered[what]) is not LEARNING_RATE:
        return list(setting.sweep)
    if what in settings.ignored():
        raise Refusal("L-BFGS has no learning rate: choose another optimiser first.")
    usual = settings.recommended(m, settings.optimizer).learning_rate
    return [float(f"{usual * factor:.2g}") for factor in RATE_FACTORS]


def seconds(what: str, settings: Settings, m: int, n: int, K: int) -> float:
    """A rough guess at a sweep's time, where a run has m rows of n features and K classes."""
    m = max(1, round(m * (1 - VALIDATION)))
    values = values_of(what, settings, m, K)
    if what == ROWS:
        return sum(waiting.seconds(settings, int(value), n, K) for value in values)
    return sum(waiting.seconds(settings.but(**{what: value}), m, n, K) for value in values)


def best(trials: list[Trial]) -> Trial | None:
    """The highest validation accuracy. A tie goes to the earlier, more cautious value."""
    sound = (trial for trial in trials if not np.isnan(trial.validation_accuracy))
    return max(sound, key=lambda trial: trial.validation_accuracy, default=None)


def outlook(trials: list[Trial]) -> str:
    """Whether more examples would help, from the sound trial with the most."""
    last = max(trial for trial in trials if not np.isnan(trial.accuracy))
    if (gap := 100 * (last.accuracy - last.validation_accuracy)) > 2:
        return f"the curves are still {gap:.0f} points apart, so more examples are likely to help."
    return "the curves have met, so more examples would add little."
