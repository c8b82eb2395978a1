"""Labels and splits."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from mlcore.arrays import Array
from mlcore.refusal import Refusal, whole


def one_hot(y: ArrayLike, K: int | None = None, dtype: DTypeLike = np.float64) -> Array:
    """Y: for each class number in y, a row of K zeros with a 1 in that place."""
    y = np.asarray(y)
    return (np.arange(K or y.max() + 1)[:, None] == y).astype(dtype).T


def _shuffled_by_class(y: ArrayLike, rng: np.random.Generator) -> tuple[Array, Array]:
    """Row numbers grouped by class, in random order within each, and the classes' sizes."""
    _, positions, sizes = np.unique(np.asarray(y), return_inverse=True, return_counts=True)
    order = rng.permutation(len(positions))
    return order[np.argsort(positions[order], kind="stable")], sizes


def split(y: ArrayLike, held_out: float = 0.2, seed: int = 0) -> tuple[Array, Array]:
    """Shuffled row numbers for training and for holding out, with each class in proportion.

    Every class keeps at least one training row.
    """
    if not 0 <= held_out < 1:
        raise Refusal(f"The held-out share must be from 0 to below 1, not {held_out!r}.")
    rng = np.random.default_rng(seed)
    rows, sizes = _shuffled_by_class(y, rng)
    ends = np.cumsum(sizes)
    counts = np.diff(np.round(ends * held_out), prepend=0).clip(max=sizes - 1)
    out = np.arange(len(rows)) < np.repeat(ends - sizes + counts, sizes)
    return rng.permutation(rows[~out]), rng.permutation(rows[out])


def folds(y: ArrayLike, k: int = 5, seed: int = 0) -> list[tuple[Array, Array]]:
    """k splits for cross-validation, in which every row is held out once."""
    rng = np.random.default_rng(seed)
    rows, _ = _shuffled_by_class(y, rng)
    if len(rows) < whole("The number of folds", k, least=2):
        raise Refusal(f"{k} folds need at least {k} rows.")
    fold = np.arange(len(rows)) % k
    return [(rng.permutation(rows[fold != i]), rows[fold == i]) for i in range(k)]
