"""The way to a linear model's optimum, which ends only with a proof of having reached it.

L-BFGS goes first, because on ordinary tables it is far the faster: see `centred.py`. Where it can
prove nothing, Newton's method goes on from there: see `newton.py`.
"""

from typing import Any

import numpy as np

from mlcore.arrays import Array
from mlcore.losses import CrossEntropy, SigmoidLoss
from mlcore.optim.lbfgs import Descent
from mlcore.optim.linear_solver.centred import CentredSearch
from mlcore.optim.linear_solver.coordinates import Coordinates
from mlcore.optim.linear_solver.hessian import MOST_ENTRIES
from mlcore.optim.linear_solver.margins import Labels, balanced
from mlcore.optim.linear_solver.newton import Newton

PROOF = 100  # A proof is cautious, so it may be this many times `tol`: 0.1% of the cost by default.
FINEST = 1e-10  # The closest proof that is asked for, however small `tol` is.
TINY = 2000  # Up to this many values in X, Newton's method alone is about as quick.
# Newton's method takes about as long as one L-BFGS step for each unknown, so L-BFGS gets as many
# before it gives way. The upper limit leaves room in the default 500 epochs.
LEAST_STEPS, MOST_STEPS = 20, 300
MOST_NEWTON_BYTES = 1.2e9  # A dense table that would take more is left to L-BFGS alone.


def solver_bytes(X: Any, K: int) -> float:
    """The most memory that the way to the optimum takes, as measured."""
    m, n = X.shape
    if not isinstance(X, np.ndarray):
        return _newton_bytes(X, K) + 32 * min(K * n**2, MOST_ENTRIES) + 128 * K * n
    return max(5 * X.size + 40 * m * K, min(_newton_bytes(X, K), MOST_NEWTON_BYTES)) + 128 * K * n


def _newton_bytes(X: Any, K: int) -> float:
    return 24 * X.size + 80 * X.shape[0] * K


class LinearProblem:
    """J = 1/m · Σᵢ weightᵢ · lossᵢ + λ/2m · Σ w², from the parameters Theta.

    X is an array or a SciPy sparse matrix. L-BFGS works in the precision of Y.
    """

    def __init__(
        self,
        loss: CrossEntropy,
        lam: float,
        Theta: Array,
        X: Any,
        Y: Array,
        weights: Array | None = None,
    ) -> None:
        self.loss, self.lam, self.X, self.Y, self.weights = loss, lam, X, Y, weights
        self.Theta = balanced(Theta.astype(float), loss.independent)
        if weights is not None and weights.any():  # Scaling both terms leaves the optimum alone.
            self.weights, self.lam = weights / weights.mean(), lam / float(weights.mean())

    def descend(self, tol: float) -> Descent:
        """Return whether the cost was proved to be within the share `PROOF · tol` of the least."""
        (m, n), goal = self.X.shape, max(PROOF * tol, FINEST)
        if isinstance(self.X, np.ndarray) and m * n > TINY:
            unknowns = min(m, 1 + n) * (1 if self.loss.independent else len(self.Theta))
            # Without a penalty a large table seldom has an optimum, and Newton would seek it long.
            alone = not self.lam and unknowns > MOST_STEPS
            alone |= _newton_bytes(self.X, len(self.Theta)) > MOST_NEWTON_BYTES
            patience = None if alone else min(max(LEAST_STEPS, unknowns), MOST_STEPS)
            proved = yield from self._follow(self._centred().descend(tol, goal, patience))
            if proved or alone:
                return proved
        weights = np.ones(m) if self.weights is None else self.weights.astype(float)
        labels = Labels(self.Y, weights, self.loss.independent)
        newton = Newton(labels, self.lam, self.Theta, Coordinates(self.X))
        # On a tiny table, all of float64's digits cost only a step or two more.
        last_gain = max(tol**2, FINEST) if self.lam and m * n <= TINY else goal
        return (yield from self._follow(newton.descend(goal, last_gain)))

    def _centred(self) -> CentredSearch:
        return CentredSearch(self.loss, self.lam, self.Theta, self.X, self.Y, self.weights)

    def _follow(self, way: Descent) -> Descent:
        """Keep up with each Theta on the way, and pass it on as the model's theta."""
        while True:
            try:
                self.Theta = next(way)
            except StopIteration as end:
                return end.value
            yield self._theta()

    def _theta(self) -> Array:
        return self.Theta.ravel()


class TwoClassProblem(LinearProblem):
    """With two classes, one's weights mirror the other's: a single logistic regression finds both.

    Softmax sees only their difference, so each class takes half of it, at half the penalty.
    """

    def __init__(
        self,
        loss: CrossEntropy,
        lam: float,
        Theta: Array,
        X: Any,
        Y: Array,
        weights: Array | None = None,
    ) -> None:
        self.share = 1 if loss.independent else 0.5
        second = (Theta[1:] - Theta[:1]) / (2 * self.share)
        super().__init__(SigmoidLoss(), lam * self.share, second, X, Y[:, 1:], weights)

    def _theta(self) -> Array:
        return self.share * np.concatenate([-self.Theta[0], self.Theta[0]])
