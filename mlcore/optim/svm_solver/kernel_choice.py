"""Which kernel serves some rows, and the centre and the scale that it measures them by."""

import numpy as np

from mlcore.arrays import CACHE_CELLS, Array, is_sparse, pieces, squared_lengths
from mlcore.optim.svm_solver.kernels import Kernel, Linear, Radial
from mlcore.optim.svm_solver.sparse_kernels import SparseLinear, SparseRadial


def kernel_for(
    name: str, X: Array, rows: Array, y: Array, K: int, centre: Array, gamma: float, slack: float
) -> Kernel:
    """The kernel of this name among these rows of X, whose classes y are in order."""
    if is_sparse(X):
        same = X[rows].astype(float), y, K
        return SparseLinear(*same) if name == "linear" else SparseRadial(*same, gamma)
    shared = X, rows, y, K, centre, slack
    return Linear(*shared) if name == "linear" else Radial(*shared, gamma)


def spread(X: Array, rows: Array, counts: Array) -> tuple[Array, float]:
    """The mean of these rows, and the variance of all their cells together.

    Sparse rows are measured from 0 instead of their mean.
    """
    if is_sparse(X):
        X, shares, n = X[rows], counts / counts.sum(), X.shape[1]
        return np.zeros(n), shares @ squared_lengths(X) / n - (shares @ X).mean() ** 2
    shares, origin = counts / counts.sum(), X[rows[0]].astype(float)
    mean, square = np.zeros(X.shape[1]), 0.0
    for piece in pieces(len(rows), CACHE_CELLS // X.shape[1]):
        D = X[rows[piece]] - origin
        mean += shares[piece] @ D
        square += shares[piece] @ np.vecdot(D, D)
    return origin + mean, (square - mean @ mean) / len(mean) + (origin + mean).var()
