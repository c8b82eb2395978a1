"""Labels and splits."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from mlcore.arrays import Array
from mlcore.refusal import Refusal, whole


def one_hot(y: ArrayLike, K: int | None = None, dtype: DTypeLike = np.float64) -> Array:
    """Y: for each class number in y, a row of K zeros with a 1 in that place."""
    y = np.asarray(y)
    return (np.arange(K or y.max() + 1)[:, None] == y).astype(dtype).T


def split(
    y: ArrayLike, held_out: float = 0.2, seed: int = 0, groups: ArrayLike | None = None
) -> tuple[Array, Array]:
    """Shuffled row numbers for training and for holding out, with each class in proportion.

    Every class keeps at least one training row. Rows with the same value in `groups` stay
    together, and the shares are then as near as whole groups allow.
    """
    if not 0 <= held_out < 1:
        raise Refusal(f"The held-out share must be from 0 to below 1, not {held_out!r}.")
    rng = np.random.default_rng(seed)
    if groups is not None:
        out = _held_out_groups(*_numbered(y, groups), held_out, rng)
        return rng.permutation(np.flatnonzero(~out)), rng.permutation(np.flatnonzero(out))
    rows, sizes = _shuffled_by_class(y, rng)
    ends = np.cumsum(sizes)
    counts = np.diff(np.round(ends * held_out), prepend=0).clip(max=sizes - 1)
    out = np.arange(len(rows)) < np.repeat(ends - sizes + counts, sizes)
    return rng.permutation(rows[~out]), rng.permutation(rows[out])


def folds(
    y: ArrayLike, k: int = 5, seed: int = 0, groups: ArrayLike | None = None
) -> list[tuple[Array, Array]]:
    """k splits for cross-validation, in which every row is held out once, with its whole group."""
    rng, k = np.random.default_rng(seed), whole("The number of folds", k, least=2)
    rows, _ = _shuffled_by_class(y, rng)
    if len(rows) < k:
        raise Refusal(f"{k} folds need at least {k} rows.")
    if groups is None:
        fold = np.arange(len(rows)) % k
    else:
        fold = _folds_of_groups(*_numbered(y, groups), k, rng)[rows]
    return [(rng.permutation(rows[fold != i]), rows[fold == i]) for i in range(k)]


def _shuffled_by_class(y: ArrayLike, rng: np.random.Generator) -> tuple[Array, Array]:
    """Row numbers grouped by class, in random order within each, and the classes' sizes."""
    _, positions, sizes = np.unique(np.asarray(y), return_inverse=True, return_counts=True)
    order = rng.permutation(len(positions))
    return order[np.argsort(positions[order], kind="stable")], sizes


def _numbered(y: ArrayLike, groups: ArrayLike) -> tuple[Array, Array]:
    """Each row's class and group, both numbered from 0."""
    y, groups = np.asarray(y), np.asarray(groups)
    if groups.shape != (len(y),):
        raise Refusal(f"groups must hold a value for each of the {len(y)} rows.")
    return np.unique(y.ravel(), return_inverse=True)[1], np.unique(groups, return_inverse=True)[1]


def _class_of_groups(y: Array, group: Array) -> Array:
    """The class that each group is dealt out with: the rarest of those that it holds."""
    rarest_first = np.lexsort((y, np.bincount(y)[y]))
    return y[rarest_first[np.unique(group[rarest_first], return_index=True)[1]]]


def _held_out_groups(y: Array, group: Array, share: float, rng: np.random.Generator) -> Array:
    """Whether each row is held out. A group goes if that brings the count nearer to the share."""
    sizes = np.bincount(group)
    order, per_class = _shuffled_by_class(_class_of_groups(y, group), rng)
    out, wanted = np.zeros(len(sizes), bool), 0.0
    for members in np.split(order, np.cumsum(per_class)[:-1]):
        wanted += share * sizes[members].sum()
        for g, size in zip(members[1:].tolist(), sizes[members[1:]].tolist(), strict=True):
            if size < 2 * wanted:
                out[g], wanted = True, wanted - size
        # What one class could not give is asked of the next, but no more than a group of it.
        wanted = float(np.clip(wanted, -np.median(sizes[members]), np.median(sizes[members])))
    for k in np.setdiff1d(y, y[out[group]]):  # A class in a few large groups is still to be tested.
        its = order[np.isin(order, group[y == k])]
        if len(its) > 1 and not out[its].any() and share * np.sum(y == k) >= 1:
            out[its[sizes[its].argmin()]] = True
    for k in np.setdiff1d(y, y[~out[group]]):  # A class that lies only in other classes' groups.
        out[group[y == k][0]] = False
    return out[group]


def _folds_of_groups(y: Array, group: Array, k: int, rng: np.random.Generator) -> Array:
    """Each row's fold. Class by class, the largest group left goes to the emptiest fold."""
    sizes, classes = np.bincount(group), _class_of_groups(y, group)
    if len(sizes) < k:
        raise Refusal(f"{k} folds need at least {k} rows that are not copies or of one group.")
    fold, filled = np.empty(len(sizes), int), [0] * k
    of_class = np.zeros((y.max() + 1, k), int).tolist()
    for g in np.lexsort((rng.random(len(sizes)), -sizes, classes)).tolist():
        counts = of_class[classes[g]]
        _, _, fold[g] = min(zip(counts, filled, range(k), strict=True))
        counts[fold[g]] += sizes[g]
        filled[fold[g]] += sizes[g]
    return fold[group]
