"""What makes L-BFGS fast on linear models. It changes the route, never the optimum.

1. X is centred, which untangles the biases from the weights.
2. Each step starts from a good guess at the second derivatives: see `curvature.py`.
3. Scores are linear in the step length, so the line search never touches X.
"""

import numpy as np

from mlcore.arrays import Array
from mlcore.layers import dense_gradient, last_dense
from mlcore.losses import CrossEntropy, SigmoidLoss
from mlcore.optim.lbfgs import dot, ratio
from mlcore.optim.linear_solver.curvature import DIRECTIONS, Curvature, exact_inverse

REFINE_AFTER = (3, 9, 20, 50, 120, 300)  # The curvature changes less and less.
PATIENCE = 25  # A wide table that needs more steps than this has correlated features.
LARGEST_EXACT = 1_000_000  # Entries in the exact second derivatives.


class LinearProblem:
    def __init__(
        self,
        loss: CrossEntropy,
        lam: float,
        Theta: Array,
        X: Array,
        Y: Array,
        weights: Array | None = None,
    ) -> None:
        self.loss, self.lam, self.Y, self.m = loss, lam, Y, len(X)
        self.weights = (
            np.ones_like(Y[:, :1]) if weights is None else weights[:, None].astype(Y.dtype)
        )
        self.mean = np.full(self.m, 1 / self.m, X.dtype) @ X
        self.X = np.subtract(X, self.mean, out=np.empty(X.shape, Y.dtype), casting="same_kind")
        self.Theta = self._balanced(Theta.astype(Y.dtype))
        self.Theta[:, 0] += self.Theta[:, 1:] @ self.mean
        self.rows = len(self.Theta) if loss.independent else 1
        self.Z = last_dense(self.Theta, self.X) if Theta.any() else np.zeros_like(Y)
        self.P = loss.outputs(self.Z)
        self.curvature, self.moves = Curvature(self.X, lam), 0
        self.exact: Array | None = None
        if self._price_of_correlations() <= 5:
            self.curvature.correlate()
        self.decay = np.full(self.Theta.shape[1], lam / self.m, Y.dtype)
        self.decay[0] = 0  # The penalty's slope is decay · Theta, with the bias left out.

    @property
    def theta(self) -> Array:
        """The parameters for the original, uncentred X."""
        Theta = self.Theta.astype(np.float64)
        Theta[:, 0] -= Theta[:, 1:] @ self.mean
        return Theta.ravel()

    def cost(self) -> float:
        loss = (self.weights[:, 0] * self.loss.value(self.Z, self.Y)).mean(dtype=np.float64)
        return float(loss) + float(np.vdot(self.decay * self.Theta, self.Theta)) / 2

    def gradient(self) -> Array:
        G = np.empty_like(self.Theta)
        dense_gradient(self.weights * (self.P - self.Y), self.X, G)
        return (G / self.m + self.decay * self.Theta).reshape(self.rows, -1)

    def precondition(self, g: Array) -> Array:
        G = self._balanced(g.reshape(self.Theta.shape))
        if self.exact is None:
            steps = self.curvature.solve(G)
        else:
            steps = np.matvec(self.exact, G.reshape(g.shape)).astype(G.dtype).reshape(G.shape)
        return self._balanced(steps).reshape(g.shape)

    def move(self, direction: Array, slope: Array) -> Array:
        t, self.Z, self.P = self._search(direction, slope)
        self.Theta += t * direction.reshape(self.Theta.shape)
        self._update_curvature()
        return t

    def _search(self, direction: Array, slope: Array) -> tuple[Array, Array, Array]:
        """A step length t at which the cost is nearly level, and the scores and outputs there.

        This is Newton's method, kept between a length known to be too short and one too long.
        """
        loss, step = self.loss, direction.reshape(self.Theta.shape)
        D = last_dense(step, self.X)  # Moving by t changes the scores by t·D.
        pull = (self.decay * step).reshape(direction.shape)
        penalty_slope = dot(pull, self.Theta.reshape(direction.shape))
        penalty_curvature = dot(pull, direction)

        t = short = np.zeros(slope.shape, slope.dtype)
        long = short + np.inf
        Z, P, now, searching = self.Z, self.P, slope, slope < 0
        for _ in range(30):
            curvature = self._mean(loss.curvature(P, D * self.weights**0.5)) + penalty_curvature
            newton = t - ratio(now, curvature)
            better = np.where((short < newton) & (newton < long), newton, (short + long) / 2)
            t = np.where(searching, np.minimum(better, 10 * (t + 1)), t)
            Z = self.Z + t.T * D
            P = loss.outputs(Z)
            now = self._mean(np.vecdot((P - self.Y).T, (self.weights * D).T)) + penalty_slope
            now += t * penalty_curvature
            searching &= (now < 0.3 * slope) | (now > -0.1 * slope)
            if not searching.any():
                return t, Z, P
            short, long = np.where(now < 0, t, short), np.where(now < 0, long, t)
        # Only rounding error is left to follow, so go no further than is known to be downhill.
        t = np.where(searching, short, t)
        Z = self.Z + t.T * D
        return t, Z, loss.outputs(Z)

    def _update_curvature(self) -> None:
        """Pay for a better guess only after spending as much on steps without it."""
        self.moves += 1
        guess, moves, size = self.curvature, self.moves, self.Theta.size // self.rows
        price = max(3, size // 8)  # Of the exact H, in steps.
        if moves > 8 and moves % price == 0 and self.Theta.size * size <= LARGEST_EXACT:
            self.exact = exact_inverse(self.X, self.P, self.lam, self.loss.independent)
        if self.exact is not None:
            return
        if guess.is_full:
            # Independent classes have their own step lengths, which do for the first few steps.
            early = moves <= 8 and self.loss.independent and size > DIRECTIONS
            if moves in REFINE_AFTER and not early:
                guess.refine(self.P)
        elif moves >= 2 * self._price_of_correlations():
            guess.correlate()
            guess.refine(self.P)
        elif moves == PATIENCE:
            guess.refine(self.P)

    def _price_of_correlations(self) -> float:
        """Roughly how many steps take as long as `correlate`. Each side counts multiplications."""
        (m, n), few = self.X.shape, len(self.curvature.sample)
        step = m * n * (10 if len(self.Theta) == 1 else 40) + 1e7  # It mostly waits for memory.
        return (few * n**2 / 2 + 2 * n**3) / step

    def _balanced(self, Theta: Array) -> Array:
        """Softmax ignores whatever is added to every class alike, so its optimum has none of it."""
        return Theta if self.loss.independent else Theta - Theta.sum(axis=0) / len(Theta)

    def _mean(self, class_totals: Array) -> Array:
        """From a total for each class to a mean over examples for each independent problem."""
        return class_totals.reshape(self.rows, -1).sum(axis=1, keepdims=True) / self.m


class TwoClassProblem(LinearProblem):
    """With two classes, one's weights mirror the other's: a single logistic regression finds both.

    Softmax sees only their difference, so each class takes half of it, at half the penalty.
    """

    def __init__(
        self,
        loss: CrossEntropy,
        lam: float,
        Theta: Array,
        X: Array,
        Y: Array,
        weights: Array | None = None,
    ) -> None:
        self.share = 1 if loss.independent else 0.5
        second = (Theta[1:] - Theta[:1]) / (2 * self.share)
        super().__init__(SigmoidLoss(), lam * self.share, second, X, Y[:, 1:], weights)

    @property
    def theta(self) -> Array:
        second = self.share * super().theta
        return np.concatenate([-second, second])
