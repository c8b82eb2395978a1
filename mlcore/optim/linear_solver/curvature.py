"""A guess at a linear model's second derivatives, which L-BFGS then only has to correct.

For one class they are H = (Σᵢ pᵢ(1 − pᵢ)·xᵢxᵢᵀ + λI) / m, where x starts with the bias's 1. Forming
that for every class would cost more than the whole fit, so the guess is built up in levels:

1. All classes share one diagonal H, with a typical value in place of p(1 − p). It undoes the
   features' scales.
2. `correlate` fills in the rest of that H, which undoes their correlations.
3. `refine` corrects H along a few directions V, in which the data spreads widely.

Heavy-tailed features defeat such guesses. For them, `exact_inverse` is worth its cost.
"""

import numpy as np

from mlcore.activations import sigmoid_slope
from mlcore.arrays import Array

TYPICAL = 0.01  # p(1 − p), averaged over examples, near a good fit.
DIRECTIONS = 64
ROWS = 320  # Along those directions, H is estimated from this many examples.
# Repeated columns would leave H no inverse. So its diagonal grows by this share for each column,
# which is more than rounding can take away.
JITTER = {"float32": 4e-6, "float64": 1e-9}


class Curvature:
    def __init__(self, X: Array, lam: float) -> None:
        """X is centred."""
        m, n = X.shape
        self.X, self.sample = X, X[:: max(1, m // (3 * n + 400))]  # A few rows a feature will do.
        self.share = TYPICAL / len(self.sample)
        spread = np.einsum("ij,ij->j", self.sample, self.sample).astype(float) * self.share
        # Without a penalty, a little is pretended here so that H has an inverse.
        floor = lam / m or (1e-4 * np.median(spread[spread > 0]) if spread.any() else 1)
        self.ridge = np.concatenate([[0], floor + JITTER[X.dtype.name] * n * spread])
        # A wide table's best weights are a mixture of its rows, and rescaling would lead away from
        # those. So only the features that stand out from the crowd are rescaled.
        crowd = 3 * np.sort(spread)[: -1 - m // 4].sum() / m
        self.diagonal = self.ridge + np.concatenate([[TYPICAL], np.maximum(spread, crowd)])
        self.H, self.root = self.diagonal, (self.diagonal**-0.5).astype(X.dtype)
        self.correction: Array | None = None

    @property
    def is_full(self) -> bool:
        return self.H.ndim == 2

    def correlate(self) -> None:
        """Make the shared H a full matrix."""
        self.H = np.diag(self.ridge)
        self.H[0, 0] = TYPICAL
        self.H[1:, 1:] += (self.sample.T @ self.sample) * self.share
        self.root, self.correction = _inverse_root(self.H).astype(self.X.dtype), None

    def _choose_directions(self) -> None:
        n, dtype = self.X.shape[1], self.X.dtype
        V = np.eye(1 + n, 1 + min(n, DIRECTIONS)) / self.diagonal[:, None] ** 0.5
        if n > DIRECTIONS:  # Random mixtures of examples lean towards the widest directions.
            mixtures = np.random.default_rng(0).random((len(self.sample), DIRECTIONS), dtype) - 0.5
            V[1:, 1:] += (self.sample.T @ mixtures) / self.diagonal[1:, None]
        shared = _times(V.T, self.H) @ V
        V = V @ _inverse_root(shared + 1e-8 * np.diag(shared.diagonal())).T  # Now VᵀHV = I.
        self.V, self.V_ridge = V.astype(dtype), (V.T * self.ridge) @ V

    def refine(self, P: Array) -> None:
        """Give each class its own H along V, from the examples that it is unsure of.

        A diagonal H is too rough to build on, so there the steps along V are only shortened.
        """
        if self.correction is None:
            self._choose_directions()
        m, X, identity = len(P), self.X, np.eye(self.V.shape[1])
        weights, least = np.full((1, m), 2 * TYPICAL), identity
        if self.is_full:
            weights, least = sigmoid_slope(P).T, self.V_ridge + 0.01 * identity
        if m > 2 * ROWS:  # Pick examples in proportion to their weight, then weigh them equally.
            running = weights.cumsum(axis=1, dtype=float)
            stops = (np.arange(ROWS) + 0.5) / ROWS
            X = X[np.array([np.searchsorted(sums, stops * sums[-1]) for sums in running])]
            weights = running[:, -1:] / ROWS
        A = (X @ self.V[1:] + self.V[0]).astype(float)
        H = (A.mT * (weights[:, None] / m)) @ A + least
        self.correction = (np.linalg.inv(H) - identity).astype(X.dtype)

    def solve(self, G: Array) -> Array:
        """H⁻¹·g, for each class's row g of G."""
        steps = _times(_times(G, self.root.T), self.root)
        if self.correction is not None:
            steps += np.matvec(self.correction, G @ self.V) @ self.V.T
        return steps


def _inverse_root(H: Array) -> Array:
    """R such that H⁻¹ = RᵀR. In that form, no rounding error can turn a step uphill.

    Each half of H is done in turn, mostly by matrix products, which is far faster than inverting.
    """
    if (half := len(H) // 2) < 32:
        L, size = np.linalg.cholesky(H), H.diagonal() ** 0.5
        return np.linalg.inv(L / size[:, None]) / size  # Rows of one size keep it accurate.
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
