"""Train again and again with one thing changed. The held-out rows play no part."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

import mlcore
from classlab import experiment
from classlab.experiment.settings import Settings
from mlcore.refusal import Refusal
from mlcore.training import Stopped

TITLES = {"lam": "λ", "learning_rate": "Learning rate", "rows": "Number of examples"}
VALIDATION = 0.25
LAMS = (100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03)
POLYNOMIAL_LAMS = (100.0, 10.0, 1.0, 0.1, 0.01, 1e-3, 1e-4, 1e-6)  # They overfit further down.
RATE_FACTORS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)
STEPS = len(LAMS)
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
    values = _values(what, settings, len(inner), len(data.class_names))
    for tried, value in enumerate(values):
        if what == "rows":
            some = mlcore.split(data.y[inner], 1 - value / len(inner), settings.seed)[0]
            rows, value = experiment.between(data, inner[some], outer, settings), len(some)
        model = (settings if what == "rows" else settings.but(**{what: value})).make_model()
        model.set_params(tol=TOL)
        try:
            for _ in mlcore.train(
                model, rows.X, rows.y, start=start, epochs=settings.epochs, stop=cancelled
            ):
                if cancelled():
                    raise Stopped
        except Stopped:
            raise Refusal(
                f"The sweep was cut short after {tried} of {len(values)} values, "
                "so it draws no conclusion."
            ) from None
        except mlcore.Diverged:
            yield Trial(value, np.nan, np.nan)
            continue
        if what == "lam" and settings.optimizer == "lbfgs" and "hidden" in settings.ignored():
            start = model.theta_  # A linear model has one optimum, and the next one is near.
        yield Trial(
            value, model.score(rows.X_train, rows.train.y), model.score(rows.X_held, rows.held.y)
        )


def _values(what: str, settings: Settings, m: int, K: int) -> list[float]:
    if what == "lam":
        return list(LAMS if settings.degree == 1 else POLYNOMIAL_LAMS)
    if what == "rows":
        return np.unique(np.geomspace(min(m, max(2 * K, m / 100)), m, STEPS).round()).tolist()
    if "learning_rate" in settings.ignored():
        raise Refusal("L-BFGS has no learning rate: choose another optimiser first.")
    usual = settings.recommended(m, settings.optimizer).learning_rate
    return [float(f"{usual * factor:.2g}") for factor in RATE_FACTORS]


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
