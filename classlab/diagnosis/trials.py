"""Trials: some settings are trained on part of the training rows, and validated on the rest.

Held-out rows never get here. A trial's result depends only on its settings and its bench, so
runs on the same rows share their trials.
"""

from collections.abc import Callable
from math import ceil, comb, inf
from typing import NamedTuple

import numpy as np

import mlcore
from classlab import experiment
from classlab.experiment import waiting
from classlab.experiment.measuring import Scope, examine
from classlab.experiment.settings import Settings
from classlab.experiment.trying import fitted
from classlab.runtime.caches import Cache
from classlab.runtime.parcels import fingerprint
from mlcore import metrics, significance
from mlcore.arrays import Array
from mlcore.data.copies import originals
from mlcore.data.one_hot import MANY_FLAGS
from mlcore.pictures import rows as picture_rows
from mlcore.refusal import Refusal

FOLDS = 3
ENOUGH_ROWS = 1000  # Once so many rows have been validated on, further folds are left out.
MOST_ROWS, MOST_CELLS, LEAST_ROWS = 3000, 600_000, 150  # What one fold may train on.
TRIAL_SECONDS = 2.0  # By the catalog's guess, so that no verdict depends on the machine's load.
SCORED_ROWS = 500  # Of a fold's own training rows.
MOST_KEPT = 500  # Trials on one bench.
BENCH_BYTES = 40_000_000


class Trial(NamedTuple):
    """How some settings did. Those that diverged or were refused score 0 at infinite cost."""

    settings: Settings
    said: Array | None  # Its answers for the bench's validation rows.
    score: float  # Their balanced accuracy.
    accuracy: float  # Their plain accuracy, with the classes as common as in the training rows.
    training_accuracy: float
    cost: float


class Bench:
    """Folds of the training rows, of which each trains on at most `size`."""

    def __init__(self, data: mlcore.Dataset, seed: int, size: int) -> None:
        self.size, self.m, self.counts = size, len(data.y), np.bincount(data.y)
        self._folds: list[tuple[mlcore.Dataset, int]] = []
        self._trials: dict[tuple[Settings, float], Trial] = {}
        validated = []
        for inner, outer in mlcore.folds(data.y, FOLDS, seed, data.groups)[: _folds(self.m)]:
            lone = ~np.isin(data.y[outer], data.y[inner])  # No model can name a class unseen.
            inner, outer = np.r_[inner, outer[lone]], outer[~lone]
            if not len(outer):
                raise Refusal("No rows are left to validate on.")
            inner, outer = _in_proportion(data.y, inner, size), _evenly(data.y, outer)
            self._folds.append((data.take(np.r_[inner, outer]), len(inner)))
            validated.append(outer)
        places = np.concatenate(validated)
        self.y = data.y[places]
        self._distinct = np.sort(np.unique(originals(data)[places], return_index=True)[1])
        self.rows = self._folds[0][1]
        self.share = self.rows / self.m  # Of the run's own training rows.

    @property
    def fold_bytes(self) -> int:
        return sum(data.X.nbytes for data, _ in self._folds)

    def __getstate__(self) -> dict[str, object]:
        """It leaves its worker only as the evidence for a finding, which needs no rows."""
        return vars(self) | {"_folds": [], "_trials": {}}

    def trial(self, settings: Settings, stop: Callable[[], bool], part: float = 1) -> Trial:
        """Try these settings on each fold's training rows, or on that part of them."""
        if (found := self._trials.get((settings, part))) is None:
            try:
                found = self._try(settings, stop, part)
            except Refusal:
                found = Trial(settings, None, 0, 0, 0, inf)
            if len(self._trials) >= MOST_KEPT:
                self._trials.clear()
            self._trials[settings, part] = found
        return found

    def recalls(self, said: Array) -> Array:
        """The share found of each class, or NaN for one that has no validation rows."""
        return mlcore.precision_recall(mlcore.confusion(self.y, said, len(self.counts)))[1]

    @property
    def guess(self) -> Trial:
        """The baseline: always answering the commonest class."""
        return self._scored(Settings(), np.full_like(self.y, self.counts.argmax()), 0, inf)

    def luck(self, first: Trial, second: Trial) -> float:
        """The chance of so wide a gap between two trials' scores, were they equally good."""
        if first.said is None or second.said is None:
            return 0
        y, one, other = (each[self._distinct] for each in (self.y, first.said, second.said))
        return float(significance.swap_test(y, one, other, metrics.Tally.balanced_accuracy))

    def standard_error(self, first: Trial, second: Trial) -> float:
        """Of the gap between two trials' scores. Only rows that one alone gets right add to it."""
        if first.said is None or second.said is None:
            return 0
        sizes = np.bincount(self.y)
        weights = 1 / (np.count_nonzero(sizes) * sizes[self.y])
        return float(np.linalg.norm(weights[(first.said == self.y) != (second.said == self.y)]))

    def _try(self, settings: Settings, stop: Callable[[], bool], part: float) -> Trial:
        answers, figures = [], []
        for data, m in self._folds:
            inner = _in_proportion(data.y, np.arange(m), ceil(part * m))
            rows = experiment.between(data, inner, slice(m, None), settings)
            scaled = _scaled(settings, len(inner) / self.m)
            model = fitted(scaled, rows, experiment.start(settings), stop)
            fold, said = examine(model, rows, Scope(SCORED_ROWS), stop)
            answers.append(said)
            figures.append((fold.accuracy, fold.cost))
        return self._scored(settings, np.concatenate(answers), *np.mean(figures, axis=0).tolist())

    def _scored(self, settings: Settings, said: Array, training: float, cost: float) -> Trial:
        recalls = self.recalls(said)
        accuracy = float(np.nansum(recalls * self.counts) / self.m)
        return Trial(settings, said, float(np.nanmean(recalls)), accuracy, training, cost)


_benches: Cache[Bench] = Cache(BENCH_BYTES)


def bench_for(settings: Settings, data: mlcore.Dataset) -> Bench | None:
    """The bench for a run on these training rows, unless it is too slow or they are too few."""
    if not (size := affordable_rows(settings, data)):
        return None
    if not (bench := _benches.get(key := fingerprint((data, settings.seed, size)))):
        try:
            bench = Bench(data, settings.seed, size)
        except Refusal:  # The rows are too few to fold.
            return None
        _benches.put(key, bench, bench.fold_bytes)
    return bench


def affordable_rows(settings: Settings, data: mlcore.Dataset) -> int:
    """How many rows a fold may train on with these settings, or 0 if too few to be of use."""
    m = len(data.y)
    size = min(m, MOST_ROWS, max(LEAST_ROWS, MOST_CELLS // _width(data)))
    in_a_fold = ceil(m * (1 - 1 / FOLDS))
    while _folds(m) * seconds(settings, data, min(size, in_a_fold)) > TRIAL_SECONDS:
        if (size := size // 2) < LEAST_ROWS:
            return 0
    return size


def seconds(settings: Settings, data: mlcore.Dataset, m: int) -> float:
    """The catalog's guess at the time to train on m such rows."""
    pixels_only = data.pictured and settings.kind.images_only
    n = len(picture_rows.columns(data.holds, learnt=False)) if pixels_only else _width(data)
    terms = n if data.visual else comb(n + settings.degree, n) - 1
    copies = 3 if settings.augment else 1
    return waiting.seconds(settings, copies * m, terms, len(data.class_names))


def _width(data: mlcore.Dataset) -> int:
    """About how many features there are once text is one-hot. Sparse ones count for less."""
    flags = sum(map(len, data.categories.values()))
    return data.X.shape[1] + (MANY_FLAGS if data.messages else min(flags, MANY_FLAGS))


def _folds(m: int) -> int:
    return min(FOLDS, ceil(ENOUGH_ROWS * FOLDS / m))


def _in_proportion(y: Array, rows: Array, most: int) -> Array:
    """About `most` of these rows, with every class as common as before."""
    return rows if len(rows) <= most else rows[mlcore.split(y[rows], 1 - most / len(rows))[0]]


def _evenly(y: Array, rows: Array) -> Array:
    """These rows, with the common classes thinned out. Every row of a rare class is needed."""
    classes = np.unique(y[rows])
    most = ceil(2 * ENOUGH_ROWS / len(classes))
    return np.concatenate([rows[y[rows] == k][:most] for k in classes])


def _scaled(settings: Settings, share: float) -> Settings:
    """For that share of the rows: the same penalty λ/m, and nearly as many steps in an epoch."""
    if not settings.kind.by_gradient:
        return settings
    batch_size = ceil(settings.batch_size * max(share, 0.5))
    return settings.but(lam=settings.lam * share, batch_size=batch_size)
