"""A model's figures on an experiment's rows. The page and the downloaded script both show these."""

from concurrent.futures import ThreadPoolExecutor
from math import inf
from typing import NamedTuple

import numpy as np

import mlcore
from classlab.experiment.rows import Experiment, sample
from mlcore.arrays import Array


class Figures(NamedTuple):
    """The cost J is the loss on the training rows, without distorted copies, plus the penalty."""

    cost: float
    loss: float
    accuracy: float
    held_loss: float | None
    held_accuracy: float | None


def measure(model: mlcore.Classifier, rows: Experiment, most: float = inf) -> Figures:
    """The figures on at most this many rows of each side."""
    loss, accuracy = _score(model, rows.X_train, rows.train.y, most)
    held = _score(model, rows.X_held, rows.held.y, most) if len(rows.held.y) else (None, None)
    return Figures(loss + model.penalty(model.theta_, len(rows.y)), loss, accuracy, *held)


def _score(model: mlcore.Classifier, X: Array, y: Array, most: float) -> tuple[float, float]:
    """The mean loss and the accuracy."""
    rows = sample(len(y), most)
    X, right = X[rows], np.searchsorted(model.classes_, y[rows])
    if len(X) < 2 * model.piece or most < inf:
        Z = model.class_scores(X)
    else:  # Training is not going on, so its core is free to score half of the rows.
        with ThreadPoolExecutor(2) as pool:
            Z = np.concatenate([*pool.map(model.class_scores, np.array_split(X, 2))])
    with np.errstate(all="ignore"):
        loss = model.loss.value(Z, mlcore.one_hot(right, Z.shape[1], Z.dtype)).mean(dtype=float)
    return float(np.nan_to_num(loss, nan=1e300)), float(np.mean(Z.argmax(axis=1) == right))
