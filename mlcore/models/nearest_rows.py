"""Finding the rows of a table that lie closest to other rows, by straight-line distance."""

from functools import cached_property
from math import isqrt
from typing import Any

import numpy as np

from mlcore.arrays import Array, is_sparse, pieces, squared_lengths, stored_like

FEW_FEATURES = 15  # Up to here a k-d tree can rule out most rows without looking at them.
MOST_DISTANCES = 2**23  # That are held at a time.
BLOCK_CELLS = 2**19  # Of X, that are turned into float64 at a time.
# float32 finds a squared distance to within about 10⁻⁷ of the rows' squared lengths. Neighbours
# closer than this share of those lengths are found again in float64.
TOO_CLOSE = 1e-3


class NearestRows:
    """Searches the rows of X. It prepares them when it is first asked."""

    def __init__(self, X: Array) -> None:
        self.X = X

    def nearest(self, rows: Array, count: int) -> Array:
        """For each of these rows, the numbers of the `count` closest rows of X, nearest first."""
        rows = stored_like(rows, self.X)
        if is_sparse(self.X):
            return self._among_sparse(rows, count)
        if self.X.shape[1] <= FEW_FEATURES:
            return self._tree.query(rows, count)[1].reshape(len(rows), count)
        with np.errstate(over="ignore", invalid="ignore"):  # An overflow counts as too close.
            found, trusted = self._compare_with_all(rows, count, np.float32)
        if not trusted.all():
            found[~trusted] = self._compare_with_all(rows[~trusted], count, np.float64)[0]
        return found

    def _among_sparse(self, rows: Any, count: int) -> Array:
        """By the same formula as below, but from the origin, where the zeros stay zeros."""
        columns, lengths = self._by_column
        parts = pieces(rows.shape[0], MOST_DISTANCES // 4 // len(lengths))
        distances = (lengths - 2 * (rows[part] @ columns).toarray() for part in parts)
        return np.concatenate([_smallest(D, count)[0] for D in distances])

    @cached_property
    def _by_column(self) -> tuple[Any, Array]:
        return stored_like(self.X.T, self.X), squared_lengths(self.X)

    def _compare_with_all(self, rows: Array, count: int, dtype: type) -> tuple[Array, Array]:
        """‖x − r‖² = ‖x‖² − 2 x·r + ‖r‖², of which the last term is the same for every x.

        So one matrix product ranks them all. Also returns whether float32 is enough for each row.
        """
        R = self._prepared(rows, dtype)
        lengths = R[:, -1].copy()
        R *= -2
        R[:, -1] = 1
        parts = pieces(len(R), MOST_DISTANCES // len(self.X))
        results = [_smallest(self._products(R[part]), count) for part in parts]
        found, furthest = map(np.concatenate, zip(*results, strict=True))
        return found, np.isfinite(furthest) & (furthest + lengths > TOO_CLOSE * lengths)

    def _products(self, R: Array) -> Array:
        """R times every prepared row. float64 is seldom needed, and too large to keep a copy in."""
        if R.dtype == np.float32:
            return R @ self._single.T
        D = np.empty((len(R), len(self.X)))
        for block in pieces(len(self.X), max(1, BLOCK_CELLS // self.X.shape[1])):
            D[:, block] = R @ self._prepared(self.X[block], np.float64).T
        return D

    def _prepared(self, X: Array, dtype: type) -> Array:
        """x itself and then ‖x‖², both measured from the centre."""
        A: Array = np.empty((len(X), 1 + X.shape[1]), dtype)
        np.subtract(X, self._centre, out=A[:, :-1], casting="same_kind")
        A[:, -1] = np.vecdot(A[:, :-1], A[:, :-1])
        return A

    @cached_property
    def _single(self) -> Array:
        return self._prepared(self.X, np.float32)

    @cached_property
    def _centre(self) -> Array:
        """Measuring from the middle of the data keeps the lengths small, and so the errors."""
        return self.X[:: 1 + len(self.X) // 200].mean(axis=0, dtype=float)

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree  # Slow to import.

        return KDTree(self.X, leafsize=24, balanced_tree=False)


def _smallest(D: Array, count: int) -> tuple[Array, Array]:
    """The columns of each row's `count` smallest values, in order, and the last of those values.

    The columns are dealt into groups. The smallest values can only be in the groups with the
    smallest minima, or among the few columns left over, so only those are sorted.
    """
    rows, m = D.shape
    size = max(1, isqrt(m // (3 * count)))  # Looking into a group costs more than listing it.
    groups = m // size
    minima = D[:, : size * groups].reshape(rows, size, groups).min(axis=1)
    members = _least(minima, count)[:, :, None] + groups * np.arange(size)
    left_over = np.broadcast_to(np.arange(size * groups, m), (rows, m - size * groups))
    columns, row = np.hstack([members.reshape(rows, -1), left_over]), np.arange(rows)[:, None]
    columns = columns[row, _least(D.take(columns + m * row), count)]
    columns = columns[row, D[row, columns].argsort(axis=1)]
    return columns, D[row[:, 0], columns[:, -1]]


def _least(values: Array, count: int) -> Array:
    """The columns of each row's `count` smallest values, in any order.

    `partition` is several times as quick as `argpartition`, which is needed only to settle ties.
    """
    chosen = values <= np.partition(values, count - 1, axis=1)[:, count - 1, None]
    tied = np.flatnonzero(np.count_nonzero(chosen, axis=1) != count)
    chosen[tied] = False
    chosen[tied[:, None], np.argpartition(values[tied], count - 1, axis=1)[:, :count]] = True
    return np.flatnonzero(chosen).reshape(-1, count) % values.shape[1]
