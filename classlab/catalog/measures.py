"""The measures that models can be ranked by, each with the test of a gap between two models."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlcore import metrics, significance
from mlcore.arrays import Array
from mlcore.metrics import Tally


class Answers(NamedTuple):
    """What a model said of m rows: its classes, and m × K probabilities for all of the data's."""

    predicted: Array
    P: Array

    def take(self, rows: Array) -> "Answers":
        return Answers(self.predicted[rows], self.P[rows])

    @classmethod
    def baseline(cls, y_training: Array, m: int, K: int) -> "Answers":
        """Always the training rows' commonest class."""
        k = metrics.commonest(y_training)
        return cls(np.full(m, k), np.broadcast_to(np.eye(K)[k], (m, K)))


@dataclass(frozen=True)
class Measure:
    """A figure from 0 to 1, of which more is better."""

    title: str
    noun: str  # The title, as it is written inside a sentence.
    help: str
    of: Callable[[Array, Answers], float]  # (y, answers) → the figure
    test: str  # The name of the paired test.
    p_value: Callable[[Array, Answers, Answers], float]  # (y, one model's, another's)
    needs_probabilities: bool = False  # Otherwise it looks only at the predicted classes.


MEASURES = {
    "balanced_accuracy": Measure(
        "Balanced accuracy",
        "balanced accuracy",
        "The share right within each class, averaged, so that a rare class counts in full.",
        lambda y, said: metrics.balanced_accuracy(y, said.predicted),
        "a paired permutation test",
        lambda y, a, b: significance.swap_test(
            y, a.predicted, b.predicted, Tally.balanced_accuracy
        ),
    ),
    "accuracy": Measure(
        "Accuracy",
        "accuracy",
        "The share of rows that are right. A model can score well by ignoring a rare class.",
        lambda y, said: metrics.accuracy(y, said.predicted),
        "McNemar's test",
        lambda y, a, b: significance.mcnemar(y, a.predicted, b.predicted),
    ),
    "f1": Measure(
        "F1",
        "F1",
        "High only if a class has few misses and few false alarms. It is averaged over classes.",
        lambda y, said: metrics.f1(y, said.predicted),
        "a paired permutation test",
        lambda y, a, b: significance.swap_test(y, a.predicted, b.predicted, Tally.f1),
    ),
    "auc": Measure(
        "AUC",
        "AUC",
        "How often a class's own row gets a higher probability of it than another row does.",
        lambda y, said: metrics.auc(y, said.P),
        "DeLong's test",
        lambda y, a, b: significance.delong(y, a.P, b.P),
        needs_probabilities=True,
    ),
}
DEFAULT_MEASURE = "balanced_accuracy"  # It cannot be won by ignoring a rare class.
