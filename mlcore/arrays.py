"""The array type, and the check that every table of examples passes on its way in.

Shapes are named once for all of mlcore: m examples, n features and K classes. X is m × n,
y holds m labels, Y is their m × K one-hot form, and Z holds m × K scores.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlcore.refusal import Refusal

Array = NDArray[Any]
Rows = Array | slice  # A choice of examples, by their numbers.

# Linux's allocator hands freed memory back to the system, unless it has seen a block this large
# come and go. Fetching it again for every batch would halve a ConvNet's speed.
np.empty(30_000_000, np.uint8)


def as_rows(X: ArrayLike) -> Array:
    """X as an m × n array of finite floats, without a copy where it already is one."""
    try:
        rows = np.asarray(X)
        if rows.dtype not in (np.float32, np.float64):
            rows = rows.astype(np.float64)
    except (TypeError, ValueError):
        raise Refusal("X must be a table of numbers, with one row for each example.") from None
    if rows.ndim != 2 or rows.size == 0:
        raise Refusal(f"X needs rows of examples and columns of features, not shape {rows.shape}.")
    flat = rows.ravel(order="K")
    if not np.isfinite(np.vdot(flat, flat)):  # One pass finds NaN, infinity and overflow alike.
        raise Refusal("X holds a missing, infinite or enormous value: fill or remove it first.")
    return rows
