"""The threshold at which mistakes cost least: chosen on some rows, and reported on others."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

import mlcore
from classlab import experiment
from classlab.evaluate.judged import Judged, Progress, ask, fit, stage, unwatched
from classlab.experiment import waiting
from mlcore.arrays import Array, Rows
from mlcore.data.copies import group_copies
from mlcore.evaluation.thresholds import ROUNDING, Counts, cheapest, counts_at
from mlcore.refusal import Refusal

FOLDS = 5
SLOW_FIT = 4  # Seconds. A model that takes longer to train is refitted for one fold only.


class Prices(NamedTuple):
    """What each kind of mistake costs, in any one unit."""

    miss: float = 5.0
    false_alarm: float = 1.0


class Validation(NamedTuple):
    """Rows to choose a threshold on, with their probabilities, and the rows to report it on."""

    y: Array
    P: Array
    how: str  # A sentence on where they come from.
    reported: Rows  # Among the judged rows. No validation row, unless none is held out.
    reported_on: str


def fit_seconds(judged: Judged) -> float:
    """About how long one refit takes."""
    if not (judged.settings and judged.rows):
        return 0
    return waiting.seconds(judged.settings, *judged.rows.workload(judged.settings.kind.defaults))


def validate(judged: Judged, progress: Progress = unwatched) -> Validation:
    """Cross-validate on the training rows. Without them, set half of the judged rows aside."""
    if not (judged.settings and judged.rows):
        return _halves(judged)
    settings, train, K = judged.settings, judged.rows.train, len(judged.names)
    folds = mlcore.folds(train.y, FOLDS, settings.seed, train.groups)
    folds = folds[: 1 if fit_seconds(judged) > SLOW_FIT else FOLDS]
    P = []
    for i, (inner, outer) in enumerate(folds):
        rows = experiment.between(train, inner, outer, settings)
        model = fit(settings, rows, stage(progress, 2 * i, 2 * len(folds)))
        P.append(ask(model, rows.held, K, stage(progress, 2 * i + 1, 2 * len(folds))).P)
    y = np.concatenate([train.y[outer] for _, outer in folds])
    method = f"{FOLDS}-fold cross-validation" if folds[1:] else "a fifth of the training rows"
    how = (
        f"It was chosen on {len(y):,} validation rows ({method}), each scored by a copy of the "
        "model that was trained without it."
    )
    if not len(judged.rows.held.y):
        how += " The table is for the rows that the model learnt from, so it flatters the model."
    return Validation(y, np.concatenate(P), how, slice(None), judged.on)


def _halves(judged: Judged) -> Validation:
    groups = group_copies(judged.data).groups
    chosen, reported = mlcore.split(judged.y, 0.5, 0, groups)
    how = (
        f"The model's training rows are not known, so it was chosen on {len(chosen):,} of these "
        "rows, and is reported on the rest."
    )
    on = f"the other {len(reported):,} labelled rows"
    return Validation(judged.y[chosen], judged.answers.P[chosen], how, reported, on)


@dataclass(frozen=True, eq=False)
class Advice:
    """The cheapest threshold for class k, and what it and its rivals do on the reported rows."""

    judged: Judged
    validation: Validation
    k: int
    prices: Prices
    at: float  # 0 is always to answer k, and ∞ never to.
    best: Counts
    own: Counts  # Of the model as it answers now.
    always: Counts  # These two need no model. Which is cheaper depends on the prices.
    never: Counts

    @property
    def threshold(self) -> mlcore.Threshold | None:
        """The rule to keep, unless the advice is to do without the model."""
        return mlcore.Threshold(self.judged.names[self.k], self.at) if 0 < self.at < 1 else None


def advise(judged: Judged, validation: Validation, k: int, prices: Prices) -> Advice:
    rows, wanted = validation.reported, validation.y == k
    positive, p = (column[rows] for column in judged.against_rest(k))
    if wanted.all() or not wanted.any() or not len(p):
        raise Refusal("There are too few rows of this class to choose a threshold.")
    at = cheapest(wanted, validation.P[:, k], *prices)
    best = counts_at(positive, p, at * ROUNDING)
    own = Counts.of(positive, judged.answers.predicted[rows] == k)
    always, never = (Counts.of(positive, np.full(len(p), yes)) for yes in (True, False))
    return Advice(judged, validation, k, prices, at, best, own, always, never)
