"""The two kernels on sparse rows, such as word counts. Centring them would fill in their zeros."""

from typing import Any

import numpy as np

from mlcore.arrays import Array, squared_distances, squared_lengths, written_out
from mlcore.optim.svm_solver.kernels import LEAST_EXPONENT, Kernel, Linear, Radial


class SparseLinear(Linear):
    """k(x, z) = x·z"""

    def __init__(self, points: Any, y: Array, K: int) -> None:
        Kernel.__init__(self, y, K)
        self.points, self.dtype = points, np.float64
        self.largest = squared_lengths(points).max(initial=0) or 1.0

    def among(self, rows: Array) -> Array:
        return np.array([written_out(self.points[some] @ self.points[some].T) for some in rows])


class SparseRadial(Radial):
    """k(x, z) = exp(−γ‖x − z‖²)"""

    def __init__(self, points: Any, y: Array, K: int, gamma: float) -> None:
        Kernel.__init__(self, y, K)
        self.points, self.dtype, self.gamma, self._kept = points, np.float64, gamma, {}

    def among(self, rows: Array) -> Array:
        return np.array([self._between(self.points[some], self.points[some]) for some in rows])

    def _between(self, points: Array, others: Array, out: Array | None = None) -> Array:
        exponent = -self.gamma * squared_distances(points, others)
        return np.exp(np.maximum(exponent, LEAST_EXPONENT), out=out)

    def _extended(self, X: Array) -> Array:
        return X
