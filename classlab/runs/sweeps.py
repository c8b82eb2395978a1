"""Train again and again with one thing changed. The held-out rows play no part."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

import mlcore
from classlab import experiment
from classlab.catalog.gradient import LEARNING_RATE
from classlab.catalog.measures import DEFAULT_MEASURE, MEASURES, Answers
from classlab.experiment import waiting
from classlab.experiment.imbalance import misses
from classlab.experiment.measuring import Scope, answers_of
from classlab.experiment.settings import Settings
from classlab.experiment.trying import fitted
from classlab.runtime import pool
from classlab.runtime.jobs import Job
from classlab.runtime.turns import Turn
from mlcore.arrays import Array, bytes_of
from mlcore.models.linear import Linear
from mlcore.refusal import Refusal
from mlcore.training import Stopped

ROWS = "rows"  # Stands for the number of examples, where a setting's name would.
VALIDATION = 0.25
POLYNOMIAL_LAMS = (100.0, 10.0, 1.0, 0.1, 0.01, 1e-3, 1e-4, 1e-6)  # They overfit further down.
RATE_FACTORS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)
SIZES = 8
CLOSE = 2  # Points of a score.
LEAST_LEAD = 0.03  # Over the baseline, in balanced accuracy: finding one rare row in 17.


Scores = dict[str, float]  # By the name of each measure.


class Trial(NamedTuple):
    """One value's scores. Those on training and validation rows are NaN if it diverged."""

    value: float
    training: Scores
    validation: Scores
    baseline: Scores  # Always answering the commonest class, on the validation rows.
    misses: str = ""  # A sentence, if it misses a rare class.

    @property
    def diverged(self) -> bool:
        return bool(np.isnan(self.validation[DEFAULT_MEASURE]))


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
    guess = Answers.baseline(rows.train.y, len(outer), len(data.class_names))
    baseline, failed = _scores(rows.held.y, guess), dict.fromkeys(MEASURES, np.nan)
    for tried, value in enumerate(values):
        if what == ROWS:
            some = mlcore.split(data.y[inner], 1 - value / len(inner), settings.seed)[0]
            rows, value = experiment.between(data, inner[some], outer, settings), len(some)
        changed = settings if what == ROWS else settings.but(**{what: value})
        try:
            model = fitted(changed, rows, start, cancelled)
            training, validation, missed = _judge(model, rows, settings.kind.most_scored, cancelled)
        except Stopped:
            raise _cut_short(tried, len(values)) from None
        except mlcore.Diverged:
            yield Trial(value, failed, failed, baseline)
            continue
        yield Trial(value, training, validation, baseline, missed)
        if what == "lam" and settings.optimizer == "lbfgs" and isinstance(model, Linear):
            start = model.theta_  # A linear model has one optimum, and the next one is near.


def _cut_short(tried: int, planned: int) -> Refusal:
    return Refusal(
        f"The sweep was cut short after {tried} of {planned} values, so it draws no conclusion."
    )


def in_pool(
    job: Job[Trial], what: str, settings: Settings, rows: experiment.Experiment, planned: int
) -> None:
    """Have a worker sweep, and add each trial to the job's results as it comes."""
    size = waiting.memory_on(settings, rows) + bytes_of(rows.X)
    try:
        pool.shared().run(
            job, pool.lane_for(size), _say_each, what, settings, rows.train, hear=job.results.append
        )
    except Stopped:
        raise _cut_short(len(job.results), planned) from None


def _say_each(turn: Turn, what: str, settings: Settings, data: mlcore.Dataset) -> None:
    for trial in sweep(what, settings, data, turn.stop):
        turn.say(trial)


def _scores(y: Array, said: Answers) -> Scores:
    return {name: measure.of(y, said) for name, measure in MEASURES.items()}


def _judge(
    model: mlcore.Model, rows: experiment.Experiment, most: float, cancelled: Callable[[], bool]
) -> tuple[Scores, Scores, str]:
    """Its scores on at most so many training rows and on validation rows, and what it misses."""
    K, some, y = len(rows.train.class_names), Scope(most).training_rows(rows), rows.held.y
    training = answers_of(model, rows.X_train, some, K, cancelled)
    validation = answers_of(model, rows.X_held, np.arange(len(y)), K, cancelled)
    missed = misses(rows.train, y, validation.predicted, "validation")
    return _scores(rows.train.y[some], training), _scores(y, validation), missed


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
        raise Refusal("The automatic optimiser has no learning rate: choose another first.")
    usual = settings.recommended(m, settings.optimizer).learning_rate
    return [float(f"{usual * factor:.2g}") for factor in RATE_FACTORS]


def seconds(what: str, settings: Settings, m: int, n: int, K: int, flags: int = 0) -> float:
    """A rough guess at a sweep's time, where a run has m rows of n features and K classes."""
    m = max(1, round(m * (1 - VALIDATION)))
    values = values_of(what, settings, m, K)
    if what == ROWS:
        return sum(waiting.seconds(settings, int(value), n, K, flags) for value in values)
    return sum(waiting.seconds(settings.but(**{what: value}), m, n, K, flags) for value in values)


def best(trials: list[Trial], measure: str = DEFAULT_MEASURE) -> Trial | None:
    """The highest validation score. A tie goes to the earlier, more cautious value."""
    sound = (trial for trial in trials if not trial.diverged)
    return max(sound, key=lambda trial: trial.validation[measure], default=None)


def recommended(trials: list[Trial], measure: str = DEFAULT_MEASURE) -> Trial | None:
    """The best of those that beat guessing. The highest AUC may go with answers that do not."""
    return best([trial for trial in trials if beats_guessing(trial, measure)], measure)


def beats_guessing(trial: Trial, measure: str = DEFAULT_MEASURE) -> bool:
    """Whether it beats the baseline by this measure, and by one that a rare class counts in."""
    return all(
        trial.validation[name] > trial.baseline[name] + margin
        for name, margin in ((measure, 0), (DEFAULT_MEASURE, LEAST_LEAD))
    )


def outlook(trials: list[Trial], measure: str = DEFAULT_MEASURE) -> str:
    """Whether more examples would help, from the sound trial with the most."""
    *earlier, last = sorted((t for t in trials if not t.diverged), key=lambda trial: trial.value)
    if not beats_guessing(last, measure):
        return (
            f"on {last.value:,.0f} rows it does little better than the baseline, so the curves "
            "cannot tell whether more examples would help."
        )
    if (gap := 100 * (last.training[measure] - last.validation[measure])) > CLOSE:
        return f"the curves are still {gap:.0f} points apart, so more examples are likely to help."
    if all(100 * (last.validation[measure] - t.validation[measure]) > CLOSE for t in earlier):
        return "the curves are close but still rising, so more examples may help."
    return "the curves have met, so more examples would add little."
