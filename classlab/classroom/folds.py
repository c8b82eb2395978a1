"""Models that guess each drawing without having learnt from the person who made it.

The devices are dealt into folds. Each fold has its own copy of a model, which learns from the
other folds. That is cross-validation, and here it gives the phones their answers too.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

import mlcore
from classlab.catalog import MODELS
from classlab.classroom.doodles import Doodles
from classlab.classroom.submission import Submission
from mlcore.arrays import Array

FOLDS = 4
FEWEST_EACH = 2  # Drawings of every prompt that a model must have seen before it guesses.
KINDS = ("softmax", "svm", "knn", "bayes")  # Those quick enough to train over and over.


class Entrant(NamedTuple):
    """A kind of model, and whether it sees learnt features or else pixels."""

    kind: str
    learnt: bool

    @property
    def id(self) -> str:
        return f"{self.kind}/{'learnt' if self.learnt else 'pixels'}"

    @property
    def title(self) -> str:
        return f"{MODELS[self.kind].title} on {'learnt features' if self.learnt else 'pixels'}"

    def fit(self, data: mlcore.Dataset) -> mlcore.Pipeline:
        model = MODELS[self.kind].model()
        if isinstance(model, mlcore.KNeighbors):  # Or the rarest prompt could never win a vote.
            model.n_neighbors = min(model.n_neighbors, min(Counter(data.y.tolist()).values()))
        return mlcore.Pipeline(mlcore.Features(learnt=self.learnt), model).fit(data)


def entrants(doodles: Doodles) -> list[Entrant]:
    """With the one that usually does best first."""
    sights = (True, False) if doodles.network else (False,)
    return [Entrant(kind, learnt) for learnt, kind in product(sights, KINDS)]


def has_enough(y: Sequence[int] | Array, prompts: int) -> bool:
    return bool(np.bincount(np.asarray(y, int), minlength=prompts).min() >= FEWEST_EACH)


class Folds:
    """Every entrant, trained and scored on one sample of the drawings.

    If one device made them all, its drawings are dealt into the folds instead. `pause` is called
    between the steps of the work.
    """

    def __init__(
        self,
        sample: Sequence[Submission],
        doodles: Doodles,
        pause: Callable[[], None] = lambda: None,
    ) -> None:
        self.sample, self.doodles = sample, doodles
        self.devices = list(dict.fromkeys(one.device for one in sample))
        self._folds = self._deal()
        data = doodles.dataset(sample)
        folds = np.array([self._folds[self._owner(one)] for one in sample], int)
        self._models: dict[int, dict[Entrant, mlcore.Pipeline]] = {}
        # While there are few, one more fold stays empty: its models learn from everyone.
        for fold in range(min(len(set(folds)) + 1, FOLDS)):
            train = data.take(np.flatnonzero(folds != fold))
            if has_enough(train.y, len(doodles.prompts)):
                for entrant in entrants(doodles):
                    self._models.setdefault(fold, {})[entrant] = entrant.fit(train)
                    pause()
        self.tested = [one for one in sample if self.can_guess(one)]
        self.right: dict[Entrant, int] = {}
        for entrant in entrants(doodles):
            self.right[entrant] = self._count_right(entrant)
            pause()

    def _owner(self, one: Submission) -> str:
        return one.device if len(self.devices) > 1 else one.id

    def _deal(self) -> dict[str, int]:
        if len(self.devices) > 1:
            return {device: i % FOLDS for i, device in enumerate(self.devices)}
        folds, dealt = {}, Counter[int]()
        for one in self.sample:
            folds[one.id] = dealt[one.label] % FOLDS
            dealt[one.label] += 1
        return folds

    def _fold(self, one: Submission) -> int:
        """No model has learnt from a newcomer, so any will do."""
        return self._folds.get(self._owner(one), max(self._models, default=0))

    def can_guess(self, one: Submission) -> bool:
        return self._fold(one) in self._models

    def probabilities(self, entrant: Entrant, drawings: Sequence[Submission]) -> Array:
        """Of each prompt, for drawings that it `can_guess`."""
        P = np.empty((len(drawings), len(self.doodles.prompts)))
        folds = np.array([*map(self._fold, drawings)], int)
        for fold in set(folds):
            own = np.flatnonzero(folds == fold)
            X = np.array([self.doodles.row(drawings[i]) for i in own.tolist()])
            P[own] = self._models[fold][entrant].predict_proba(X)
        return P

    def _count_right(self, entrant: Entrant) -> int:
        guesses = self.probabilities(entrant, self.tested).argmax(axis=1)
        return int((guesses == [one.label for one in self.tested]).sum())

    def accuracy(self, entrant: Entrant) -> float | None:
        return self.right[entrant] / len(self.tested) if self.tested else None

    @property
    def baseline(self) -> float | None:
        """The accuracy of always answering the commonest prompt."""
        labels = [one.label for one in self.tested]
        return mlcore.baseline_accuracy(labels, labels) if labels else None
