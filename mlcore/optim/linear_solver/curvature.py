"""A guess at a linear model's second derivatives, which L-BFGS then only has to correct.

For one class they are H = (Σᵢ pᵢ(1 − pᵢ)·xᵢxᵢᵀ + λI) / m, where x starts with the bias's 1. Forming
that for every class would cost more than the whole fit, so the guess is built up in levels:

1. All classes share one diagonal H, with a typical value in place of p(1 − p). It undoes the
   features' scales.
2. The rest of that H is filled in, which undoes their correlations.
3. Each class corrects H along a few directions V, in which the data spreads widely.

The constants come from timing `benchmarks/linear_shapes.py`. They affect only the speed.
"""

import numpy as np

from mlcore.activations import sigmoid_slope
from mlcore.arrays import Array
from mlcore.optim.linear_solver.hessian import MOST_ENTRIES, inverse_root
from mlcore.optim.linear_solver.products import Products

TYPICAL = 0.01  # p(1 − p), averaged over examples, near a good fit.
ROWS_PER_FEATURE, SPARE_ROWS = 3, 400  # The shared H is estimated from a sample of this size.
DIRECTIONS = 64  # The columns of V.
CLASS_ROWS = 320  # Along V, a class's H is estimated from this many examples.
LEAST_SHARE = 0.01  # Of the shared H, which a class keeps even where those examples show none.
CORRECT_AFTER = (3, 9, 20, 50, 120, 300)  # Steps. The curvature changes less and less.
CHEAP = 5  # Correlations that take no longer than this many steps are found at the start.
SLOW = 25  # A wide table that needs more steps than this has correlated features.
# Repeated columns would leave H no inverse. So its diagonal grows by this share for each column,
# which is more than rounding can take away.
JITTER = {"float32": 4e-6, "float64": 1e-9}


class Curvature:
    """The guess for a centred X and K classes, which improves as the search goes on."""

    def __init__(self, X: Array, lam: float, K: int, independent: bool) -> None:
        m, n = X.shape
        self.X, self.sample = X, X[:: max(1, m // (ROWS_PER_FEATURE * n + SPARE_ROWS))]
        self.row_weight = TYPICAL / len(self.sample)
        spread = np.einsum("ij,ij->j", self.sample, self.sample).astype(float) * self.row_weight
        # Without a penalty, a little is pretended here so that H has an inverse.
        penalty = lam / m or (1e-4 * np.median(spread[spread > 0]) if spread.any() else 1)
        self.ridge = np.concatenate([[0], penalty + JITTER[X.dtype.name] * n * spread])
        self.diagonal = self.ridge + np.concatenate([[TYPICAL], _levelled(spread, m)])
        self.H, self.K, self.reciprocal = self.diagonal, K, (1 / self.diagonal).astype(X.dtype)
        self.root: Products | None = None  # R, with H⁻¹ = RᵀR, once H is a full matrix.
        self.correction: Array | None = None
        # Independent classes have their own step lengths, which do for the first few steps.
        self.steps, self.correct_after = 0, CORRECT_AFTER[independent and n >= DIRECTIONS :]
        self.price = _price_of_correlations(m, n, K, len(self.sample))
        if self.price <= CHEAP:
            self._correlate()

    def solve(self, G: Array) -> Array:
        """H⁻¹·g, for each class's row g of G."""
        steps = self.root.sums(self.root.scores(G)) if self.root else G * self.reciprocal
        if self.correction is not None:
            steps += np.matvec(self.correction, G @ self.V) @ self.V.T
        return steps

    def update(self, P: Array, weights: Array | None) -> None:
        """Count a step. A better guess is paid for only after twice as much is spent without it."""
        self.steps += 1
        if self.H.ndim == 1 and self.steps < 2 * self.price:
            if self.steps == SLOW:  # A diagonal H is too rough to build on: only shorten the steps.
                self._correct(np.full((1, len(P)), 2 * TYPICAL))
        elif self.H.ndim == 1 or self.steps in self.correct_after:
            if self.H.ndim == 1:
                self._correlate()
            self._correct((sigmoid_slope(P) if weights is None else sigmoid_slope(P) * weights).T)

    def _correlate(self) -> None:
        """Make the shared H a full matrix."""
        self.H = np.diag(self.ridge)
        self.H[0, 0] = TYPICAL
        self.H[1:, 1:] += (self.sample.T @ self.sample) * self.row_weight
        self.root, self.correction = (
            Products(inverse_root(self.H).astype(self.X.dtype), self.K),
            None,
        )

    def _choose_directions(self) -> None:
        """Find V, scaled so that VᵀHV = I, and the least curvature that a class has along it."""
        n, dtype = self.X.shape[1], self.X.dtype
        V = np.eye(1 + n, 1 + min(n, DIRECTIONS)) / self.diagonal[:, None] ** 0.5
        if n > DIRECTIONS:  # Random mixtures of examples lean towards the widest directions.
            mixtures = np.random.default_rng(0).random((len(self.sample), DIRECTIONS), dtype) - 0.5
            V[1:, 1:] += (self.sample.T @ mixtures) / self.diagonal[1:, None]
        shared = (V.T @ self.H if self.H.ndim == 2 else V.T * self.H) @ V
        V = V @ inverse_root(shared + JITTER["float64"] * n * np.diag(shared.diagonal())).T
        self.V, self.least = V.astype(dtype), np.eye(V.shape[1])
        if self.H.ndim == 2:
            self.least = (V.T * self.ridge) @ V + LEAST_SHARE * self.least

    def _correct(self, slopes: Array) -> None:
        """Give each class its own H along V, from its row of slopes p(1 − p)."""
        if self.correction is None:
            self._choose_directions()
        m = len(self.X)
        if m > 2 * CLASS_ROWS:  # Pick examples in proportion to their slope, and weigh them alike.
            running = slopes.cumsum(axis=1, dtype=float)
            stops = (np.arange(CLASS_ROWS) + 0.5) / CLASS_ROWS
            picks = np.array([np.searchsorted(sums, stops * sums[-1]) for sums in running])
            rows, places = np.unique(picks, return_inverse=True)  # Many are picked again and again.
            A, slopes = self._along_directions(self.X[rows])[places], running[:, -1:] / CLASS_ROWS
        else:
            A = self._along_directions(self.X)
        H = (A.mT * (slopes[:, None] / m)) @ A + self.least
        self.correction = (np.linalg.inv(H) - np.eye(len(self.least))).astype(self.X.dtype)

    def _along_directions(self, X: Array) -> Array:
        return (X @ self.V[1:] + self.V[0]).astype(float)


def _levelled(spread: Array, m: int) -> Array:
    """The features' spreads, with the small ones of a wide table raised to one level.

    Its best weights are a mixture of its m rows, and rescaling would lead away from those. So only
    features stand out that have three times what a row gets from all but the widest m/4 together.
    """
    return np.maximum(spread, 3 * np.sort(spread)[: -1 - m // 4].sum() / m)


def _price_of_correlations(m: int, n: int, K: int, sampled: int) -> float:
    """Roughly how many steps take as long as finding the full H and inverting it.

    Both are counted in multiplications. A step mostly waits for memory, which takes as long as 10
    for each value of X with one class and 40 with more, and NumPy's calls add ten million.
    """
    if n**2 > MOST_ENTRIES:
        return np.inf
    return (sampled * n**2 / 2 + 2 * n**3) / (m * n * (10 if K == 1 else 40) + 1e7)
