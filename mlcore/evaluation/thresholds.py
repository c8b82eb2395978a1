"""One class against the rest: a row is called positive if its probability p reaches a threshold.

`positive` holds True, or 1, for each of the m rows that really is of that class.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.metrics import best_other, outcomes
from mlcore.refusal import Refusal, number

ROUNDING = 1 - 1e-14  # 30 votes of 100 reach a threshold of 0.3, however they were added up.


@dataclass(frozen=True)
class Threshold:
    """A rule for answering: the class `positive` if its probability is at least `at`.

    Otherwise the answer is the best of the other classes.
    """

    positive: str
    at: float

    def __post_init__(self) -> None:
        if not number("A threshold", self.at, zero=False) < 1:
            raise Refusal(f"A threshold must be below 1, not {self.at!r}.")

    def choose(self, Z: Array, P: Array, k: int) -> Array:
        """Each row's answer, as a column of the scores Z. The positive class is column k."""
        return np.where(P[:, k] >= self.at * ROUNDING, k, best_other(Z, k))


class Counts(NamedTuple):
    """The four cells of the confusion matrix. Each holds a count for every threshold."""

    found: Array  # True positives.
    missed: Array  # False negatives.
    false_alarms: Array  # False positives.
    cleared: Array  # True negatives.

    @classmethod
    def of(cls, positive: Array, called: Array) -> "Counts":
        """The counts of one set of yes-or-no answers."""
        positive, called = np.asarray(positive, bool), np.asarray(called, bool)
        cells = positive & called, positive & ~called, ~positive & called, ~positive & ~called
        return cls(*np.sum(cells, axis=1))

    @property
    def recall(self) -> Array:
        """The share of positives that are found, or true positive rate."""
        return _share(self.found, self.missed)

    @property
    def precision(self) -> Array:
        """The share of alarms that are right. It is NaN where there are none."""
        return _share(self.found, self.false_alarms)

    @property
    def false_alarm_rate(self) -> Array:
        """The share of negatives that are called positive, or false positive rate."""
        return _share(self.false_alarms, self.cleared)

    @property
    def accuracy(self) -> Array:
        return _share(self.found + self.cleared, self.missed + self.false_alarms)

    def cost(self, miss: float, false_alarm: float) -> Array:
        """What all the mistakes cost together, at these prices."""
        return miss * self.missed + false_alarm * self.false_alarms


def counts_at(positive: Array, p: Array, thresholds: ArrayLike) -> Counts:
    """Sort each side's probabilities once. A threshold's place among them counts those below it."""
    positive, p = outcomes(positive, p)
    high, low, cuts = np.sort(p[positive]), np.sort(p[~positive]), np.asarray(thresholds)
    missed, cleared = high.searchsorted(cuts), low.searchsorted(cuts)
    return Counts(len(high) - missed, missed, len(low) - cleared, cleared)


def curve(positive: Array, p: Array) -> tuple[Array, Counts]:
    """Every threshold that makes a difference, from ∞ (no alarms) downward, and its counts.

    The ROC curve is their recall against their false alarm rate. The precision-recall curve is
    their precision against their recall.
    """
    thresholds = np.r_[np.inf, np.unique(p)[::-1]]
    return thresholds, counts_at(positive, p, thresholds)


def average_precision(counts: Counts) -> float:
    """Σ (Rₜ − Rₜ₋₁) · Pₜ along a `curve`: the area under precision P against recall R."""
    return float(np.diff(counts.recall) @ counts.precision[1:])


def cheapest(positive: Array, p: Array, miss: float, false_alarm: float) -> float:
    """The threshold at which these rows' mistakes cost least. 0 is always yes, and ∞ never.

    Any number between two neighbouring probabilities does equally well, so it is a round one. Of
    gaps that tie, it takes the nearest to false_alarm / (miss + false_alarm), which is the best
    threshold for probabilities that mean what they say.
    """
    prices = number("A miss's cost", miss), number("A false alarm's cost", false_alarm)
    if not any(prices):
        raise Refusal("A miss or a false alarm must cost something.")
    values = np.unique(np.round(p, 12))  # Closer probabilities differ only by rounding.
    below, above = np.r_[-np.inf, values], np.r_[values, np.inf]
    costs = counts_at(positive, p, (below + above) / 2).cost(*prices)
    ideal = false_alarm / (miss + false_alarm)
    ties = np.flatnonzero(np.isclose(costs, costs.min(), rtol=1e-12, atol=0))
    best = ties[np.abs(np.clip(ideal, below[ties], above[ties]) - ideal).argmin()]
    if best in (0, len(values)):
        return np.inf if best else 0.0
    return _round_between(float(below[best]), float(above[best]))


def _round_between(low: float, high: float) -> float:
    """A number with few digits, in the middle half of the gap."""
    middle = (low + high) / 2
    rounded = (round(middle, digits) for digits in range(1, 16))
    return next((t for t in rounded if abs(t - middle) <= (high - low) / 4), middle)


def _share(part: Array, rest: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return part / (part + rest)
