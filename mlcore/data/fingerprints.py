"""Telling equal rows apart from different ones, without comparing every pair."""

from typing import Any

import numpy as np

from mlcore.arrays import CACHE_CELLS, Array, is_sparse, pieces

GOLDEN = 0x9E3779B97F4A7C15  # 2⁶⁴ over the golden ratio: multiplying by it stirs a number's bits.


def fingerprints(X: Array, precision: type = np.float64) -> Array:
    """A number for each row that equal rows share, and different rows almost never do.

    Gaps are equal, and so are 0 and −0, and numbers that round to the same at this `precision`.
    """
    mixers = np.random.default_rng(0).integers(2**63, size=X.shape[1], dtype=np.uint64) | 1
    if is_sparse(X):
        cells: Any = X
        stirred = _stirred(cells.data, precision), cells.indices, cells.indptr
        return (type(cells)(stirred, X.shape) @ mixers).view(np.int64)
    found = np.empty(len(X), np.uint64)
    for rows in pieces(len(X), CACHE_CELLS // X.shape[1]):
        found[rows] = _stirred(X[rows], precision) @ mixers
    return found.view(np.int64)


def _stirred(values: Array, precision: type) -> Array:
    """Each value's bits, well mixed. 0 stays 0, so sparse and dense rows get one number."""
    with np.errstate(over="ignore"):
        rounded: Array = values.astype(precision, copy=False)
    bits = np.fmin(np.add(rounded, 0, dtype=np.float64), np.inf).view(np.uint64)
    bits = (bits ^ bits >> 32) * GOLDEN
    return bits ^ bits >> 32


def distinct_rows(X: Array, y: Array) -> tuple[Array, Array]:
    """One of each set of equal examples, by class and content, and each row's place among them."""
    prints = fingerprints(X)
    order = np.lexsort([prints, y])
    is_new = np.r_[True, (np.diff(prints[order]) != 0) | (np.diff(y[order]) != 0)]
    copy_of = np.empty(len(y), int)
    copy_of[order] = is_new.cumsum() - 1
    return order[is_new], copy_of
