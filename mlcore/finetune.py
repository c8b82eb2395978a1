"""Teach a trained digit model new handwriting, without its forgetting the old.

A few hundred drawings are soon learnt by heart, and they push out what the model knew. Two things
prevent that: each drawing is distorted afresh whenever it is used, and most of every batch is old
digits, which keep the old knowledge in rehearsal.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.classifier import Classifier
from mlcore.data.datasets import DIGIT_NAMES
from mlcore.data.splits import one_hot
from mlcore.handwriting.augment import distort, labelled_digits
from mlcore.optim.optimizers import Adam
from mlcore.refusal import Refusal

OLD, NEW = 96, 48  # Rows of each kind in a batch.
ROUND = 10  # Batches that are prepared together.
MOST_ROUNDS, FEWEST_ROUNDS = 300, 15
WORK = 3_000_000  # Rounds × parameters, so that a large model takes fewer steps.
PACE = 0.03  # The first learning rate, as a share of the typical weight.


def finetune(
    model: Classifier, X: ArrayLike, y: ArrayLike, X_old: ArrayLike, y_old: ArrayLike, seed: int = 0
) -> Iterator[tuple[float, Classifier]]:
    """Train a copy of `model` on (X, y) amid the old digits. Yields (share done, the copy so far).

    Adam's rate falls in a straight line to 0, so that the last steps settle.
    """
    if tuple(map(str, model.classes_)) != DIGIT_NAMES:
        raise Refusal("Only a model that knows all ten digits can be trained further.")
    (X, Y), (X_old, Y_old) = _prepared(X, y), _prepared(X_old, y_old)
    rng = np.random.default_rng(seed)
    theta = model.theta_.astype(np.float32)
    adam, rate = Adam(theta), PACE * float(theta.std())
    rounds = min(max(WORK // theta.size, FEWEST_ROUNDS), MOST_ROUNDS)
    for done in range(rounds):
        parts = [
            _batches(X, Y, NEW, rng, strength=1),
            _batches(X_old, Y_old, OLD // 2, rng, strength=0.5),
            _batches(X_old, Y_old, OLD // 2, rng, strength=0),
        ]
        Xs, Ys = (np.concatenate(part, axis=1) for part in zip(*parts, strict=True))
        for X_batch, Y_batch in zip(Xs, Ys, strict=True):
            g = model.gradient(theta, X_batch, Y_batch, m=len(X_old))
            adam.step(g, rate * (1 - done / rounds))
        yield (done + 1) / rounds, model.at(theta.copy())


def _prepared(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    X, y = labelled_digits(X, y)
    return X.astype(np.float32, copy=False), one_hot(y, 10, np.float32)


def _batches(
    X: Array, Y: Array, size: int, rng: np.random.Generator, strength: float
) -> tuple[Array, Array]:
    """A round's random rows, distorted this strongly: ROUND × size × 400, and ROUND × size × 10."""
    rows = rng.integers(len(X), size=ROUND * size)
    chosen = distort(X[rows], rng, strength) if strength else X[rows]
    return chosen.reshape(ROUND, size, -1), Y[rows].reshape(ROUND, size, -1)
