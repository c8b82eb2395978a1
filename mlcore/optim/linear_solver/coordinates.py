"""The rows of X in float64, in coordinates that lose few digits to offsets and wild cells."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlcore.arrays import Array, pieces

SAMPLE = 100  # Rows that are enough to find a column's middle and its usual size.
NOISE = 1e-13  # The last three of float64's digits may be rounding error.
WILD = 1e4  # Times the usual size. Beside its square, other values keep only half their digits.
PIECE = 500_000  # Values that go through at a time, which bounds the memory.


class Coordinates:
    """A has a row for each example: the bias's 1, then its features, shifted and perhaps rotated.

    Neither changes the cost, because the bias has no penalty and a rotation keeps Σ w². A SciPy
    sparse X is left as it is, since either would fill in its zeros.
    """

    def __init__(self, X: Any) -> None:
        self.m, n = X.shape
        self.is_sparse = not isinstance(X, np.ndarray)
        self.axes: Array | None = None
        # Σᵢ error² in each feature of A. Where columns repeat each other, that is all that differs.
        self.centre, self.noise = np.zeros(n), np.zeros(n)
        self.A: Any = _sparse_with_ones(X) if self.is_sparse else self._dense_with_ones(X)
        self.width: int = self.A.shape[1]
        self._AT = self.A.T

    def _dense_with_ones(self, X: Array) -> Array:
        sample = X[:: 1 + self.m // SAMPLE].astype(float)
        self.centre = _quantile(sample, 0.5)  # A wild cell would drag a mean away from the rest.
        self.noise = self.m * (NOISE * _quantile(np.abs(sample), 0.9)) ** 2
        X, spread = X - self.centre, _quantile(np.abs(sample - self.centre), 0.9)
        is_wild = spread.any() and np.abs(X).max() > WILD * _quantile(spread[spread > 0], 0.5)
        if is_wild or X.shape[1] > self.m:
            from scipy.linalg import qr  # Slow to import, and most tables do without it.

            # Each axis points to the row that is furthest from those before. So a wild row has one
            # to itself, and a wide table needs only m: its best weights are a mixture of its rows.
            self.axes = qr(X.T, mode="economic", pivoting=True)[0]
            X, self.noise = self._rotated(X), self.noise @ self.axes**2
        return np.vstack([np.ones(self.m), X.T]).T

    # SciPy transposes a sparse table afresh whenever it stands on the right of a product.

    def scores(self, Theta: Array) -> Array:
        """Theta·Aᵀ"""
        return (self.A @ Theta.T).T if self.is_sparse else Theta @ self._AT

    def sums(self, V: Array) -> Array:
        """V·A"""
        return (self._AT @ V.T).T if self.is_sparse else V @ self.A

    def from_original(self, Theta: Array) -> Array:
        """The parameters that score A as these score X."""
        b, W = Theta[:, 0], Theta[:, 1:]
        return np.column_stack([b + W @ self.centre, self._rotated(W)])

    def to_original(self, Theta: Array) -> Array:
        """The parameters that score X as these score A."""
        W = Theta[:, 1:] if self.axes is None else Theta[:, 1:] @ self.axes.T
        return np.column_stack([Theta[:, 0] - W @ self.centre, W])

    def pieces(self, copies: int) -> Iterator[tuple[slice, Array]]:
        """Dense pieces of A with their row numbers, small enough to hold this many copies of."""
        for piece in pieces(self.m, max(self.width, PIECE // (copies * self.width))):
            yield piece, self.A[piece].toarray() if self.is_sparse else self.A[piece]

    def _rotated(self, rows: Array) -> Array:
        return rows if self.axes is None else rows @ self.axes


def _sparse_with_ones(X: Any) -> Any:
    from scipy import sparse  # Slow to import, but whoever made X has done so.

    return sparse.csr_array(sparse.hstack([np.ones((X.shape[0], 1)), X], dtype=float))


def _quantile(A: Array, share: float) -> Array:
    """The value that this share of each column lies below: `np.quantile`, in far less time."""
    return np.sort(A, axis=0)[int(share * len(A))]
