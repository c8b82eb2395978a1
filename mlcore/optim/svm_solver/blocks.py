"""The kernel Q among the working rows of stacked duels, and how Newton's step is solved with it."""

from abc import ABC, abstractmethod
from copy import copy
from itertools import pairwise
from typing import Self

import numpy as np

from mlcore.arrays import Array

SAFETY = 30  # A ridge must be this many times Q's rounding error, to keep Q + ridge positive.


class Block(ABC):
    """A stack of matrices, one for each duel."""

    def __init__(self, stack: Array, diagonals: Array) -> None:
        self.stack = stack.astype(float, copy=False)
        self.largest = diagonals.max(axis=1).astype(float)
        self.largest[self.largest == 0] = 1
        self.least_ridge = SAFETY * float(np.finfo(stack.dtype).eps) * self.largest

    @abstractmethod
    def step(
        self, lack: Array, excess: Array, free: Array, reach: Array
    ) -> tuple[Array, Array, Array]:
        """Newton's step dz, Q·dz and db, from the lack β(z, b) − z and the excess of Σβ.

        It solves dz = lack − free·σ(Q·dz + db), with Σdz = Σlack − excess.
        """

    def take(self, duels: Array) -> Self:
        fewer = copy(self)
        fewer.stack, fewer.largest = self.stack[duels], self.largest[duels]
        fewer.least_ridge = self.least_ridge[duels]
        return fewer


class Whole(Block):
    """Q itself. The unknowns are the dz of the free rows."""

    def __init__(self, Q: Array) -> None:
        super().__init__(Q, Q.diagonal(axis1=1, axis2=2))

    def step(
        self, lack: Array, excess: Array, free: Array, reach: Array
    ) -> tuple[Array, Array, Array]:
        from scipy.linalg.lapack import dposv  # Slow to import.

        # The free rows hold back by u + v·db, where (Q + I/σ)u = Q·lack and (Q + I/σ)v = 1.
        duel, rows = free.nonzero()
        sides = np.ones((len(rows), 2))
        sides[:, 0] = np.matvec(self.stack, lack)[free]
        ends = pairwise(duel.searchsorted(np.arange(len(lack) + 1)).tolist())
        for Q, ridge, (first, last) in zip(self.stack, (1 / reach).tolist(), ends, strict=True):
            if first < last:
                A = Q.take(rows[first:last], 0).take(rows[first:last], 1)
                A.ravel()[:: len(A) + 1] += ridge
                sides[first:last] = dposv(A.T, sides[first:last], lower=True, overwrite_a=True)[1]
        u, v = sides.T
        give = np.bincount(duel, v, len(lack))
        db = (excess - np.bincount(duel, u, len(lack))) / np.where(give > 0, give, reach)
        dz = lack.copy()
        dz[free] -= u + v * db[duel]
        return dz, np.matvec(self.stack, dz), db


class Factored(Block):
    """Q = XXᵀ, kept as X. The unknowns are dw = Xᵀdz and db, however many rows there are."""

    def __init__(self, X: Array) -> None:
        super().__init__(np.concatenate([X, np.ones((*X.shape[:2], 1))], axis=2), np.vecdot(X, X))

    def step(
        self, lack: Array, excess: Array, free: Array, reach: Array
    ) -> tuple[Array, Array, Array]:
        # X has a column of ones for b, which gets no ridge. With XᵀX among the free rows only,
        # (XᵀX + I/σ)·(dw, db) = (Xᵀlack, excess)/σ.
        change = np.vecmat(lack, self.stack)
        change[:, -1] = excess
        change /= reach[:, None]
        used = free.any(axis=0)
        X = self.stack.compress(used, 1) * free.compress(used, 1)[:, :, None]
        A = X.mT @ X
        diagonals = np.einsum("pii->pi", A)
        diagonals[:, :-1] += 1 / reach[:, None]
        diagonals[:, -1] = np.maximum(diagonals[:, -1], 1)
        change = np.linalg.solve(A, change[:, :, None])[:, :, 0]
        db = change[:, -1].copy()
        change[:, -1] = 0
        Qdz = np.matvec(self.stack, change)
        return lack - free * reach[:, None] * (Qdz + db[:, None]), Qdz, db
