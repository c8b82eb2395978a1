"""X·Wᵀ and δᵀ·X for a few classes: the two products that take most of a linear model's time.

Before a large product, OpenBLAS copies both factors into a layout of its own. With only a few
classes, copying X takes longer than the arithmetic. On AVX-512 processors it multiplies small
matrices where they lie, so there X goes through as a stack of small blocks.
"""

from math import prod

import numpy as np

from mlcore.arrays import Array

_FOUND = np.show_config(mode="dicts")["SIMD Extensions"].get("found", ())
HAS_SMALL_PRODUCTS = not {"X86_V4", "AVX512_SKX"}.isdisjoint(_FOUND)
SMALL_PRODUCT = 100**3  # The most multiplications in what OpenBLAS counts as small.
BLOCK_ROWS = 48  # From timing. It must be four times the classes, or the copy is worth its time.
CACHE_LINE = 64  # Bytes.


def aligned(shape: tuple[int, ...], dtype: np.dtype) -> Array:
    """An empty table that begins where a cache line does, which makes its products quicker."""
    size = prod(shape) * dtype.itemsize
    spare = np.empty(size + CACHE_LINE, np.uint8)
    return spare[-spare.ctypes.data % CACHE_LINE :][:size].view(dtype).reshape(shape)


class Products:
    """X as `blocks` of equally many rows, which may be none, and the `rest` below them."""

    def __init__(self, X: Array, K: int) -> None:
        m, n = X.shape
        rows = min(BLOCK_ROWS, SMALL_PRODUCT // (n * K))
        pays = HAS_SMALL_PRODUCTS and K > 1 and min(rows, n) >= 4 * K
        count = m // rows if pays else 0
        self.blocks, self.rest = X[: count * rows].reshape(count, rows, n), X[count * rows :]
        self.m, self.stacked = m, count * rows

    def scores(self, W: Array) -> Array:
        """X·Wᵀ, stored by class."""
        Z = np.empty((self.m, len(W)), W.dtype, order="F")
        Z[self.stacked :] = self.rest @ W.T.copy()  # It is faster with Wᵀ in one piece.
        if self.stacked:
            np.matmul(W, self.blocks.mT, out=self._by_block(Z))
        return Z

    def sums(self, delta: Array) -> Array:
        """δᵀ·X"""
        G = (self.rest.T @ delta[self.stacked :]).T  # This way round takes a third less time.
        if self.stacked:
            G += (self._by_block(delta) @ self.blocks).sum(axis=0)
        return G

    def _by_block(self, A: Array) -> Array:
        """A view of an m × K table as blocks × K × rows."""
        return A[: self.stacked].reshape(*self.blocks.shape[:2], -1).mT
