"""The Iris lesson's run, and the tree that it scores on its own training rows."""

from functools import cache
from typing import NamedTuple

import numpy as np

import mlcore
from classlab import catalog
from classlab.experiment.presets import PRESETS
from mlcore import iris_lesson
from mlcore.arrays import Array

SCRAMBLED = range(0, 101, 10)  # Per cent of the training labels.


class Epoch(NamedTuple):
    """One epoch's figures, as the lesson printed them and as they were after its last step."""

    printed_loss: float
    printed_accuracy: float
    loss_after: float  # The printed measure, once the epoch's last step is taken.
    descended: float  # The softmax cross-entropy at that point.


@cache
def epochs() -> list[Epoch]:
    data = catalog.built_in("iris").take(iris_lesson.TRAINING_ROWS)
    model = PRESETS["iris"].settings.make_model()
    ends = [
        (iris_lesson.printed_loss(model, data), step.loss)
        for step in mlcore.train(model, data.X, data.y, start=iris_lesson.START)
    ]
    return [Epoch(*a, *b) for a, b in zip(iris_lesson.printed_table(), ends[1:], strict=True)]


class Marks(NamedTuple):
    """Whether the tree agrees with each flower's label."""

    training: Array
    held_out: Array


@cache
def tree(scrambled: int) -> Marks:
    """Grow a full tree after replacing this per cent of the training labels with random ones."""
    from sklearn.tree import DecisionTreeClassifier

    iris, rng = catalog.built_in("iris"), np.random.default_rng(0)
    train, held = iris.take(iris_lesson.TRAINING_ROWS), iris.take(iris_lesson.HELD_OUT_ROWS)
    m = len(train.y)
    y = np.where(np.arange(m) < m * scrambled / 100, rng.integers(0, 3, m), train.y)
    model = DecisionTreeClassifier(random_state=0).fit(train.X, y)
    return Marks(model.predict(train.X) == y, model.predict(held.X) == held.y)
