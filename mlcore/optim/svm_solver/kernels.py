"""An SVM's two kernels, each over a fixed set of rows that are sorted by class.

`alphas[i, c]` is the weight α of row i in the duel of its own class against class c. Class a pulls
on a point x with Σᵢ αᵢ k(xᵢ, x) over its own rows, and its lead over c is its pull less that of c.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from mlcore.arrays import CACHE_CELLS, Array, pieces

FEW_ROWS = 200  # Up to this many, float32 would save no time worth having.
COPIED_CELLS = 2 * CACHE_CELLS  # Of the rows, at a time.
PIECE_CELLS = 2**18  # Of the kernel, worked out at a time.
KEPT_BYTES = 96 * 2**20  # Of the kernel's values, kept for later passes.
LEAST_EXPONENT = -50  # exp gives nothing that matters below this, and is slow where it underflows.
ROUNDING = float(np.finfo(np.float32).eps)


class Kernel(ABC):
    """k(x, z) among the rows `points`, of the classes y. They are measured from a centre."""

    points: Array
    largest = 1.0  # Of k.
    dtype: type  # float32, which is twice as fast, if it rounds k by less than the given `slack`.

    def __init__(self, y: Array, K: int) -> None:
        self.y = y
        self.classes = [slice(*ends) for ends in pairwise(np.searchsorted(y, np.arange(K + 1)))]

    def among(self, rows: Array) -> Array:
        """k between every two of q rows, as q × q, for each of several stacked sets of rows."""
        Q: Array = np.empty((*rows.shape, rows.shape[1]), self.dtype)
        for piece in pieces(len(rows), 2 * COPIED_CELLS // (rows.shape[1] * self.points.shape[1])):
            self._among(self.points.take(rows[piece], 0).astype(self.dtype, copy=False), Q[piece])
        return Q

    @abstractmethod
    def _among(self, points: Array, out: Array) -> None: ...

    @abstractmethod
    def update(self, leads: Array, alphas: Array, before: Array, pause: Callable[[], None]) -> None:
        """Bring the m × K leads of each row's class, at that row, from α = `before` to `alphas`."""

    @abstractmethod
    def pulls(self, alphas: Array) -> Callable[[Array], Array]:
        """A function from r centred rows to K × K × r: the pull of each class against each."""


class Linear(Kernel):
    """k(x, z) = x·z. A class's pull is then w·x, with the weights w = Σᵢ αᵢxᵢ."""

    def __init__(self, X: Array, rows: Array, y: Array, K: int, centre: Array, slack: float):
        super().__init__(y, K)
        self.points = np.empty((len(rows), X.shape[1]))
        for piece in pieces(len(rows), COPIED_CELLS // X.shape[1]):
            np.subtract(X[rows[piece]], centre, out=self.points[piece])
        lengths = np.vecdot(self.points, self.points)
        self.largest, self.dtype = lengths.max(initial=0) or 1.0, _precision(lengths, slack)

    def _among(self, points: Array, out: Array) -> None:
        np.matmul(points, points.mT, out=out)

    def weights(self, alphas: Array) -> Array:
        """K × K × n: the weights of each class's pull against each."""
        support = [own.start + np.flatnonzero(alphas[own].any(axis=1)) for own in self.classes]
        return np.array([alphas[rows].T @ self.points[rows] for rows in support])

    def update(self, leads: Array, alphas: Array, before: Array, pause: Callable[[], None]) -> None:
        W = self.weights(alphas)
        for a, own in enumerate(self.classes):
            leads[own] = self.points[own] @ (W[a] - W[:, a]).T

    def pulls(self, alphas: Array) -> Callable[[Array], Array]:
        return partial(_weighted, self.weights(alphas))


def _weighted(W: Array, X: Array) -> Array:
    return (W.reshape(-1, X.shape[1]) @ X.T).reshape(*W.shape[:2], -1)


class Radial(Kernel):
    """k(x, z) = exp(−γ‖x − z‖²).

    A row is kept as (√(2γ)·x, 1, −γ‖x‖²). With the last two numbers of one row swapped, the product
    of two rows is then the whole exponent.
    """

    def __init__(
        self, X: Array, rows: Array, y: Array, K: int, centre: Array, slack: float, gamma: float
    ):
        super().__init__(y, K)
        self.gamma = gamma
        for dtype in (np.float32, np.float64):
            self.dtype, self.points = dtype, np.empty((len(rows), X.shape[1] + 2), dtype)
            for piece in pieces(len(rows), COPIED_CELLS // X.shape[1]):
                self.points[piece] = self._extended(X[rows[piece]] - centre)
            if _precision(1 - 2 * self.points[:, -1], slack) is dtype:
                break
        self._kept: dict[int, _Kept] = {}

    def _extended(self, X: Array) -> Array:
        points = np.ones((len(X), X.shape[1] + 2), self.dtype)
        scaled, far = points[:, :-2], np.finfo(self.dtype).max ** 0.4
        scaled[:] = np.clip(X * np.sqrt(2 * self.gamma), -far, far)
        points[:, -1] = np.vecdot(scaled, scaled) / -2
        return points

    def _among(self, points: Array, out: Array) -> None:
        self._between(points, points, out)

    def _between(self, points: Array, others: Array, out: Array | None = None) -> Array:
        exponent = np.matmul(_swapped(points.copy()), others.mT, out=out)
        return np.exp(exponent.clip(LEAST_EXPONENT, 0, out=exponent), out=exponent)

    def update(self, leads: Array, alphas: Array, before: Array, pause: Callable[[], None]) -> None:
        change = alphas - before
        for c, own in enumerate(self.classes):
            matters = change[:, c] != 0
            matters[own] = change[own].any(axis=1)
            for rows, k in self._towards(c, matters.nonzero()[0]):
                pause()
                # A row of c pulls for c in every duel, and another against c in just one.
                effect = change[rows] * (self.y[rows] == c)[:, None]
                effect[np.arange(len(rows)), self.y[rows]] = -change[rows, c]
                leads[own] += (effect.T @ k.astype(float, copy=False)).T

    def _towards(self, c: int, rows: Array) -> Iterator[tuple[Array, Array]]:
        """k from these rows to all of class c, in pieces. The latest are kept for next time."""
        targets, m = self.points[self.classes[c]], len(self.y)
        width = targets.shape[0]
        if c not in self._kept:
            room = int(np.clip(KEPT_BYTES // (m * targets.dtype.itemsize), 1, m))
            self._kept[c] = _Kept(room, width, self.dtype, m)
        kept, size = self._kept[c], max(64, PIECE_CELLS // width)
        known = kept.place[rows] >= 0
        old, new = rows[known], rows[~known]
        for piece in pieces(len(old), size):
            yield old[piece], kept.values.take(kept.place[old[piece]], axis=0)
        while len(new):
            k = kept.make_room(new[:size])
            done, new = new[: len(k)], new[len(k) :]
            yield done, self._between(self.points[done], targets, k)

    def pulls(self, alphas: Array) -> Callable[[Array], Array]:
        return partial(self._pulls, alphas)

    def _pulls(self, alphas: Array, X: Array) -> Array:
        X = self._extended(X)
        bells = (
            self._between(X, self.points[own]).T.astype(float, copy=False) for own in self.classes
        )
        return np.array([alphas[own].T @ k for own, k in zip(self.classes, bells, strict=True)])


class _Kept:
    """Rows of kernel values, in a ring where the newest replace the oldest."""

    def __init__(self, room: int, width: int, dtype: type, m: int) -> None:
        self.values: Array = np.empty((room, width), dtype)
        self.owners, self.next = np.full(room, m), 0
        self.place = np.full(m + 1, -1, np.int32)  # Of each training row, or −1. Row m is nobody.

    def make_room(self, rows: Array) -> Array:
        """The space to fill for the first of these rows: as many as fit before the ring's end."""
        first = self.next % len(self.values)
        self.next = last = min(first + len(rows), len(self.values))
        self.place[self.owners[first:last]] = -1
        self.owners[first:last] = rows[: last - first]
        self.place[rows[: last - first]] = np.arange(first, last)
        return self.values[first:last]


def _swapped(points: Array) -> Array:
    points[..., -2], points[..., -1] = points[..., -1], 1
    return points


def _precision(sizes: Array, slack: float) -> type:
    return np.float32 if len(sizes) > FEW_ROWS and ROUNDING * sizes.max() < slack else np.float64
