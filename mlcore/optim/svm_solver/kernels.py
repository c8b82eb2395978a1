"""An SVM's two kernels, each over a fixed set of rows that are sorted by class.

`alphas[i, c]` is the weight α of row i in the duel of its own class against class c. Class a pulls
on a point x with Σᵢ αᵢ k(xᵢ, x) over its own rows, and its lead over c is its pull less that of c.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from mlcore.arrays import Array, pieces

FEW_CELLS = 50_000  # Up to this many, float32 would save no time worth having.
PIECE_CELLS = 2**20  # Of the kernel, worked out at a time.
KEPT_BYTES = 96 * 2**20  # Of the kernel's rows, kept for later rounds.
WORTH_KEEPING = 64  # With fewer features, a row is as quickly worked out again.
LEAST_EXPONENT = -50  # exp gives nothing that matters below this, and is slow where it underflows.
ROUNDING = float(np.finfo(np.float32).eps)


class Kernel(ABC):
    """k(x, z) among the rows `points`, of the classes y. They are measured from a centre."""

    points: Array
    dtype: type  # float32 where its rounding does no harm, since it is twice as fast.

    def __init__(self, y: Array, K: int) -> None:
        self.y = y
        self.classes = [slice(*ends) for ends in pairwise(np.searchsorted(y, np.arange(K + 1)))]

    @abstractmethod
    def among(self, rows: Array) -> Array:
        """k between every two of these q rows, as q × q. Several sets of rows may be stacked."""

    @abstractmethod
    def leads(self, alphas: Array, before: Array, leads: Array, pause: Callable[[], None]) -> Array:
        """m × K: at each row, its class's lead over each other. `leads` held for α = `before`."""

    @abstractmethod
    def pulls(self, alphas: Array) -> Callable[[Array], Array]:
        """A function from r centred rows to K × K × r: the pull of each class against each."""


class Linear(Kernel):
    """k(x, z) = x·z. A class's pull is then w·x, with the weights w = Σᵢ αᵢxᵢ."""

    def __init__(self, X: Array, rows: Array, y: Array, K: int, centre: Array, slack: float):
        super().__init__(y, K)
        self.points = _centred(X, rows, centre, 1, np.float64)
        self.dtype = _precision(self.points.size, np.vecdot(self.points, self.points), slack)

    def among(self, rows: Array) -> Array:
        points = self.points[rows].astype(self.dtype, copy=False)
        return points @ points.mT

    def weights(self, alphas: Array) -> Array:
        """K × K × n: the weights of each class's pull against each."""
        return np.array([alphas[own].T @ self.points[own] for own in self.classes])

    def leads(self, alphas: Array, before: Array, leads: Array, pause: Callable[[], None]) -> Array:
        W = self.weights(alphas)
        return np.vstack(
            [self.points[own] @ (W[a] - W[:, a]).T for a, own in enumerate(self.classes)]
        )

    def pulls(self, alphas: Array) -> Callable[[Array], Array]:
        return partial(_weighted, self.weights(alphas))


def _weighted(W: Array, X: Array) -> Array:
    return (W.reshape(-1, X.shape[1]) @ X.T).reshape(*W.shape[:2], -1)


class Radial(Kernel):
    """k(x, z) = exp(−γ‖x − z‖²). Scaled by √(2γ), that is exp(x·z − ½‖x‖² − ½‖z‖²)."""

    def __init__(
        self, X: Array, rows: Array, y: Array, K: int, centre: Array, slack: float, gamma: float
    ):
        super().__init__(y, K)
        self.scale = np.sqrt(2 * gamma)
        lengths = [
            np.vecdot(D := X[rows[piece]] - centre, D)
            for piece in pieces(len(rows), 2**15 // X.shape[1])
        ]
        self.dtype = _precision(
            len(rows) * X.shape[1], 1 + 2 * gamma * np.concatenate([[0], *lengths]), slack
        )
        self.points = _centred(X, rows, centre, self.scale, self.dtype)
        self.halves = np.vecdot(self.points, self.points) / 2

    def among(self, rows: Array) -> Array:
        points, halves = self.points[rows], self.halves[rows]
        return _bell(points @ points.mT, halves, halves)

    def leads(self, alphas: Array, before: Array, leads: Array, pause: Callable[[], None]) -> Array:
        change, leads = (alphas - before).astype(self.dtype), leads.copy()
        for a, own in enumerate(self.classes):
            moved = own.start + np.flatnonzero(change[own].any(axis=1))
            for piece in pieces(len(moved), max(64, PIECE_CELLS // len(self.y))):
                pause()
                rows = moved[piece]
                k = _bell(self.points[rows] @ self.points.T, self.halves[rows], self.halves)
                leads[own] += k[:, own].T @ change[rows]
                leads[:, a] -= np.einsum("ij,ij->j", k, change[rows][:, self.y])
        return leads

    def pulls(self, alphas: Array) -> Callable[[Array], Array]:
        return partial(self._pulls, alphas.astype(self.dtype))

    def _pulls(self, alphas: Array, X: Array) -> Array:
        X = np.clip(X * self.scale, -1e15, 1e15).astype(self.dtype)
        halves = np.vecdot(X, X) / 2
        return np.array(
            [
                alphas[own].T @ _bell(self.points[own] @ X.T, self.halves[own], halves)
                for own in self.classes
            ],
            float,
        )


def _bell(products: Array, halves: Array, other_halves: Array) -> Array:
    products -= halves[..., :, None]
    products -= other_halves[..., None, :]
    return np.exp(np.clip(products, LEAST_EXPONENT, 0, out=products), out=products)


def _centred(X: Array, rows: Array, centre: Array, scale: float, dtype: type) -> Array:
    points: Array = np.empty((len(rows), X.shape[1]), dtype)
    for piece in pieces(len(rows), 2**15 // X.shape[1]):
        points[piece] = (X[rows[piece]] - centre) * scale
    return points


def _precision(cells: int, sizes: Array, slack: float) -> type:
    return (
        np.float32 if cells > FEW_CELLS and ROUNDING * sizes.max(initial=0) < slack else np.float64
    )
