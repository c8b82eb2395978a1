"""The array type, and the check that every table of examples passes on its way in.

Shapes are named once for all of mlcore: m examples, n features and K classes. X is m × n,
y holds m labels, Y is their m × K one-hot form, and Z holds m × K scores.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.refusal import Refusal

Array = NDArray[Any]
Rows = Array | slice  # A choice of examples, by their numbers.
MOST_DENSE_CELLS = 200_000_000  # Of a sparse table that is to be made dense.
CACHE_CELLS = 2**15  # Rows × features in one of the `pieces` that stays in the processor's cache.

# Linux's allocator hands freed memory back to the system, unless it has seen a block this large
# come and go. Fetching it again for every batch would halve a ConvNet's speed.
np.empty(30_000_000, np.uint8)


class NotNumbers(Refusal, TypeError):
    """X holds something else. NumPy and scikit-learn call that a TypeError."""


def by_class(Z: Array) -> Array:
    """The same numbers, stored class by class. Sums over a few classes are far faster that way."""
    return np.asfortranarray(Z)


def is_sparse(X: Any) -> bool:
    """Whether X is one of SciPy's tables that keep only the cells which are not 0."""
    return hasattr(X, "tocsr")


def written_out(X: Any) -> Array:
    """X with all its zeros written out, if it is sparse."""
    return X.toarray() if is_sparse(X) else X


def stored_like(X: Any, other: Any) -> Any:
    """X, sparse if `other` is sparse and dense if that is dense."""
    return type(other)(X) if is_sparse(other) else written_out(X)


def squared_lengths(X: Any) -> Array:
    """‖x‖² of each row."""
    return (X * X).sum(axis=1) if is_sparse(X) else np.vecdot(X, X)


def squared_distances(A: Any, B: Any) -> Array:
    """From each row of A to each row of B, by ‖a − b‖² = ‖a‖² − 2 a·b + ‖b‖²."""
    D = squared_lengths(A)[:, None] - 2 * written_out(A @ B.T) + squared_lengths(B)
    return np.maximum(D, 0, out=D)  # Rounding can leave equal rows just below 0.


def bytes_of(X: Any) -> int:
    return X.data.nbytes + X.indices.nbytes + X.indptr.nbytes if is_sparse(X) else X.nbytes


def pieces(m: int, size: int) -> Iterator[slice]:
    """m rows, `size` at a time. That bounds the memory, and keeps work in the processor's cache."""
    size = max(1, size)
    return (slice(start, start + size) for start in range(0, m, size))


def as_rows(X: Any, keep_sparse: bool = False, lone_row: bool = False) -> Array:
    """X as an m × n array of finite floats, without a copy where it already is one.

    With `keep_sparse`, a SciPy sparse X that is mostly zeros becomes a CSR array. Any other is
    quicker written out. With `lone_row`, a vector is one row.
    """
    rows = _from_sparse(X, keep_sparse) if is_sparse(X) else _as_floats(X)
    if lone_row and rows.ndim == 1:
        rows = rows[None]
    if rows.ndim != 2 or rows.shape[0] == 0:
        raise Refusal(f"X needs rows of examples and columns of features, not shape {rows.shape}.")
    if rows.shape[1] == 0:
        raise Refusal(f"X has 0 feature(s) (shape={rows.shape}) while a minimum of 1 is required.")
    flat = rows.data if is_sparse(rows) else rows.ravel(order="K")
    if not np.isfinite(np.vdot(flat, flat)):  # One pass finds NaN, infinity and overflow alike.
        raise Refusal("X holds a missing (NaN), infinite or enormous value: fill or remove it.")
    return rows


def _as_floats(X: Any) -> Any:
    try:
        rows = np.asarray(X)
        if rows.dtype not in (np.float32, np.float64) and rows.dtype.kind != "c":
            rows = rows.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise NotNumbers(
            f"X must be a table of numbers, with one row for each example ({error!s:.80})."
        ) from None
    if rows.dtype.kind == "c":
        raise Refusal("Complex data not supported: X must hold real numbers.")
    return rows


def _from_sparse(X: Any, keep_sparse: bool) -> Any:
    from scipy.sparse import csr_array

    rows = csr_array(X)
    rows.data = _as_floats(rows.data)
    cells = np.prod(rows.shape, dtype=float)
    if keep_sparse and (rows.nnz <= cells / 2 or cells > MOST_DENSE_CELLS):
        return rows
    if cells > MOST_DENSE_CELLS:
        raise Refusal(f"A sparse X of shape {rows.shape} is too large for this model.")
    return rows.toarray()
