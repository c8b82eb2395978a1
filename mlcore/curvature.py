"""A guess at a linear model's second derivatives, which L-BFGS then only has to correct.

For one class they are H = (Σᵢ pᵢ(1 − pᵢ)·xᵢxᵢᵀ + λI) / m, where x starts with the bias's 1. Forming
that for every class would cost more than the whole fit, so there are two levels:

- All classes share one H, with a typical value in place of p(1 − p). It undoes the features'
  scales and correlations.
- Along a few directions V in which the data spreads widely, each class has its own H.

Heavy-tailed features defeat such guesses. For them, `exact_inverse` is worth its cost.
"""

import numpy as np

from mlcore.activations import sigmoid_slope
from mlcore.arrays import Array

TYPICAL = 0.01  # p(1 − p), averaged over examples, near a good fit.
WIDEST = 1500  # Beyond this many features, an n × n inverse costs more than it saves.
DIRECTIONS = 64
ROWS = 320  # Each class's own H is estimated from this many examples.
JITTER = 30  # Rounding errors' worth, for each column, so that repeated columns leave H an inverse.


class Curvature:
    def __init__(self, X: Array, lam: float) -> None:
        """X is centred."""
        m, n = X.shape
        self.X, self.sample = X, X[:: max(1, m // (3 * n + 400))]  # A few rows a feature will do.
        sample, share = self.sample, TYPICAL / len(self.sample)
        spread = np.einsum("ij,ij->j", sample, sample).astype(float) * share
        # Without a penalty, a little is pretended here so that H has an inverse.
        floor = lam / m or (1e-4 * np.median(spread[spread > 0]) if spread.any() else 1)
        # In a wide table, the best weights are a mixture of the rows. An even ridge keeps them so.
        sizes = spread if m > n else np.full(n, spread.max())
        self.ridge = np.concatenate([[0], floor + JITTER * n * np.finfo(X.dtype).eps * sizes])
        if n > WIDEST:  # H is then only a diagonal.
            self.H = np.concatenate([[TYPICAL], np.full(n, spread.mean() + floor)])
            self.root = self.H**-0.5
        else:
            self.H = np.diag(self.ridge)
            self.H[0, 0] = TYPICAL
            self.H[1:, 1:] += (sample.T @ sample) * share
            self.root = _inverse_root(self.H).astype(X.dtype)
        self.correction: Array | None = None

    def _choose_directions(self) -> None:
        n = self.X.shape[1]
        self.XV, self.V = self.X, np.eye(1 + n, 1 + min(n, DIRECTIONS))
        if n > DIRECTIONS:  # Random mixtures of examples lean towards the widest directions.
            shape = (len(self.sample), DIRECTIONS)
            mixtures = np.random.default_rng(0).random(shape, self.X.dtype) - 0.5
            self.V[1:, 1:] = V = np.linalg.qr(self.sample.T @ mixtures).Q
            self.XV = self.X @ V
        shared = _times(self.V.T, self.H) @ self.V
        self.shared_inverse = np.linalg.inv(shared)
        ridge = (self.V.T * self.ridge) @ self.V
        self.least = ridge + 0.01 * shared  # No class's H falls below it.

    def refine(self, P: Array) -> None:
        """Give each class its own H along V, from the examples that it is unsure of."""
        if self.correction is None:
            self._choose_directions()
        m, X, weights = len(P), self.XV, sigmoid_slope(P).T
        if m > 2 * ROWS:  # Pick examples in proportion to their weight, then weigh them equally.
            running = weights.cumsum(axis=1, dtype=float)
            stops = (np.arange(ROWS) + 0.5) / ROWS
            X = X[np.array([np.searchsorted(sums, stops * sums[-1]) for sums in running])]
            weights = running[:, -1:] / ROWS
        A = np.concatenate([np.ones((*X.shape[:-1], 1)), X], axis=-1)
        H = (A.mT * (weights[:, None] / m)) @ A + self.least
        self.correction = np.linalg.inv(H) - self.shared_inverse

    def solve(self, G: Array) -> Array:
        """H⁻¹·g, for each class's row g of G."""
        steps = _times(_times(G, self.root.T), self.root)
        if self.correction is not None:
            steps += np.matvec(self.correction, G @ self.V) @ self.V.T
        return steps.astype(G.dtype)


def _inverse_root(H: Array) -> Array:
    """R such that H⁻¹ = RᵀR. In that form, no rounding error can turn a step uphill.

    Each half of H is done in turn, mostly by matrix products, which is far faster than inverting.
    """
    if (half := len(H) // 2) < 32:
        return np.linalg.inv(np.linalg.cholesky(H))
    first = _inverse_root(H[:half, :half])
    C = H[half:, :half] @ first.T
    second = _inverse_root(H[half:, half:] - C @ C.T)
    return np.block([[first, np.zeros_like(C.T)], [-second @ C @ first, second]])


def _times(G: Array, H: Array) -> Array:
    """G·H, where a vector stands for a diagonal matrix."""
    return G @ H if H.ndim == 2 else G * H


def exact_inverse(X: Array, P: Array, lam: float, independent: bool) -> Array:
    """The true H⁻¹: one for each class if they are independent, or else one for all together."""
    (m, n), K = X.shape, P.shape[1]
    H = np.zeros((K, 1 + n, 1 + n) if independent else (K, 1 + n, K, 1 + n))
    for start in range(0, m, 1000):
        p = P[start : start + 1000].astype(float)
        A = np.column_stack([np.ones(len(p)), X[start : start + 1000]])
        if independent:
            H += (A.T * sigmoid_slope(p).T[:, None]) @ A
        else:  # Softmax also ties class j to class k, by −pⱼpₖ·xxᵀ.
            B = (p[:, :, None] * A[:, None]).reshape(len(p), -1)
            H -= (B.T @ B).reshape(H.shape)
            H[range(K), :, range(K)] += (B.T @ A).reshape(K, 1 + n, 1 + n)
    H = H if independent else H.reshape(1, K * (1 + n), -1)
    diagonal = np.einsum("kii->ki", H)
    diagonal += np.resize([0] + [lam] * n, diagonal.shape) + 1e-12
    diagonal *= 1 + 1e-9  # Repeated columns would leave it singular.
    return m * np.linalg.inv(H)
