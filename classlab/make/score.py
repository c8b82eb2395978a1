"""An honest score: every example is answered by a model that has never seen its recording."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

import mlcore
from mlcore.arrays import Array
from mlcore.metrics import commonest
from mlcore.refusal import Refusal

FOLDS = 5
Fit = Callable[[mlcore.Dataset], mlcore.Pipeline]


@dataclass(frozen=True, eq=False)
class Score:
    """The answer that each example got while it was held out, as a position in the classes."""

    y: Array
    answers: Array

    @property
    def accuracy(self) -> float:
        return mlcore.accuracy(self.y, self.answers)

    @property
    def baseline(self) -> float:
        return mlcore.baseline_accuracy(self.y, self.y)

    @property
    def of_classes(self) -> Array:
        """The share of each class that was answered rightly."""
        return np.bincount(self.y, self.y == self.answers) / np.bincount(self.y)


def grouped(data: mlcore.Dataset, recordings: Sequence[str]) -> mlcore.Dataset:
    """The data with a group for each recording, and for each set of copies among the rest."""
    groups = np.unique(recordings, return_inverse=True)[1]
    if len(loose := np.flatnonzero([not name for name in recordings])):
        copies = mlcore.group_copies(data.take(loose)).groups
        groups[loose] = len(groups) + (np.arange(len(loose)) if copies is None else copies)
    return replace(data, groups=groups)


def group_counts(data: mlcore.Dataset) -> Array:
    """For each class, in how many groups it has examples. With one, none can be held out."""
    assert data.groups is not None
    return np.bincount(np.unique(np.c_[data.y, data.groups], axis=0)[:, 0])


def cross_validate(data: mlcore.Dataset, fit: Fit) -> Score:
    """Hold each of the data's groups out in turn."""
    folds = FOLDS if data.groups is None else min(FOLDS, int(group_counts(data).max()))
    answers = np.empty_like(data.y)
    for inner, outer in mlcore.folds(data.y, min(folds, len(data.y)), groups=data.groups):
        try:
            model = fit(data.take(inner))
        except Refusal:  # What is left is all of one class, or has no words.
            answers[outer] = commonest(data.y[inner])
        else:
            answers[outer] = model.model.predict(model.prepare(data.take(outer)))
    return Score(data.y, answers)
