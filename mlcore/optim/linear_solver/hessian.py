"""A linear model's true second derivatives H, or as much of them as is affordable.

Between classes j and k they are Σᵢ weight · pⱼ(δⱼₖ − pₖ) · aᵢaᵢᵀ, where a is an example with the
bias's 1 in front. The penalty adds λ along the diagonal.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np

from mlcore.arrays import Array
from mlcore.optim.linear_solver.coordinates import Coordinates
from mlcore.optim.linear_solver.margins import Mistakes

Part = Literal["diagonal", "class blocks", "whole"]
MOST_ENTRIES = 20_000_000  # Of any H that is written out. That takes 160 MB.
# Repeated columns would leave H no inverse. So its diagonal grows by this share, which is more than
# rounding can take away.
JITTER = 1e-12


def matrices(rows: Coordinates, mistakes: Mistakes, part: Part) -> Array:
    """A stack of square matrices that lie along the diagonal of H, without the penalty."""
    p, slopes = (A.reshape(-1, rows.m) for A in mistakes.outputs())
    K, width, weights = len(p), rows.width, mistakes.labels.weights
    if part == "diagonal":
        return ((slopes * weights) @ rows.A**2).reshape(-1, 1, 1)
    tied = part == "whole" and not mistakes.labels.independent
    blocks, ties = np.zeros((K, width, width)), np.zeros((K * width, K * width) if tied else 0)
    for piece, A in rows.pieces(copies=K):
        B = np.sqrt(slopes[:, None, piece] * weights[piece]) * A.T
        blocks += B @ B.mT
        if tied:
            B = (p[:, None, piece] * np.sqrt(weights[piece]) * A.T).reshape(K * width, -1)
            ties -= B @ B.T
    if not tied:
        return blocks
    ties.reshape(K, width, K, width)[range(K), :, range(K)] = blocks
    return ties[None]


def inverse(H: Array, decay: Array) -> Callable[[Array], Array]:
    """The function g → (H + penalty)⁻¹·g for such a stack, which it overwrites."""
    diagonal = np.einsum("kii->ki", H)
    diagonal += decay.reshape(diagonal.shape)
    scale = _to_unit_diagonal(H)
    diagonal[:] = 1 + JITTER
    R = inverse_root(H) * scale[:, None]
    return lambda g: np.vecmat(np.matvec(R, g.reshape(scale.shape)), R).reshape(g.shape)


def rank(H: Array) -> int:
    """How many directions such a stack, which it overwrites, has any curvature in."""
    _to_unit_diagonal(H)
    return int(np.linalg.matrix_rank(H, JITTER, hermitian=True).sum())


def inverse_root(H: Array) -> Array:
    """R such that H⁻¹ = RᵀR. In that form, no rounding error can turn a step uphill."""
    return _invert_triangle(np.linalg.cholesky(H))


def _invert_triangle(L: Array) -> Array:
    """Each half is done in turn, mostly by matrix products: far faster than a general inverse."""
    if (half := L.shape[-1] // 2) < 16:
        size = np.sqrt(np.vecdot(L, L))  # Rows of one size keep it accurate.
        return np.linalg.inv(L / size[..., None]) / size[..., None, :]
    R = np.zeros_like(L)
    first = R[..., :half, :half] = _invert_triangle(L[..., :half, :half])
    second = R[..., half:, half:] = _invert_triangle(L[..., half:, half:])
    R[..., half:, :half] = -second @ (L[..., half:, :half] @ first)
    return R


def _to_unit_diagonal(H: Array) -> Array:
    """Rescale the rows and columns alike, in place, and return their factors."""
    diagonal = np.einsum("kii->ki", H)
    scale = np.where(diagonal > 0, diagonal, np.inf) ** -0.5
    H *= scale[:, None]
    H *= scale[:, :, None]
    return scale
