"""What makes L-BFGS fast on linear models. It changes the route, never the optimum.

1. X is centred, which untangles the biases from the weights.
2. Each step starts from a good guess at the second derivatives: see `curvature.py`.
3. Scores are linear in the step length, so the line search never touches X.
"""

from itertools import islice

import numpy as np

from mlcore.arrays import Array
from mlcore.losses import CrossEntropy
from mlcore.optim import lbfgs
from mlcore.optim.lbfgs import dot, ratio
from mlcore.optim.linear_solver.curvature import Curvature
from mlcore.optim.linear_solver.line_search import step_length
from mlcore.optim.linear_solver.margins import balanced
from mlcore.optim.linear_solver.products import Products, aligned

FLAT = 1e-4  # A mean slope below this share of P's last digit is only rounding error.


class CentredSearch:
    """A linear model's cost, at parameters `Theta` that give the scores Z and the outputs P."""

    def __init__(
        self,
        loss: CrossEntropy,
        lam: float,
        Theta: Array,
        X: Array,
        Y: Array,
        weights: Array | None,
    ) -> None:
        self.loss, self.lam, self.Y, self.m = loss, lam, Y, len(X)
        self.weights = None if weights is None else weights[:, None].astype(Y.dtype)
        self.mean = np.full(self.m, 1 / self.m, X.dtype) @ X
        self.X = np.subtract(X, self.mean, out=aligned(X.shape, Y.dtype), casting="same_kind")
        self.products, self.Theta = Products(self.X, len(Theta)), Theta.astype(Y.dtype)
        self.Theta[:, 0] = Theta[:, 0] + Theta[:, 1:] @ self.mean
        self.problems = len(Theta) if loss.independent else 1
        self.Z = self._scores(self.Theta) if Theta.any() else np.zeros_like(Y)
        self.P = loss.outputs(self.Z)
        self.curvature = Curvature(self.X, lam, len(Theta), loss.independent)
        self.decay = np.full(Theta.shape[1], lam / self.m, Y.dtype)
        self.decay[0] = 0  # The penalty's slope is decay · Theta, with the bias left out.

    def descend(self, tol: float, goal: float, patience: int | None) -> lbfgs.Descent:
        """Yield Theta for the original X after each step, for at most `patience` steps.

        Once two steps gain under `tol` of the cost, try to prove that it is within the share `goal`
        of the least. Return whether that succeeded.
        """
        cost, rounding = self._cost(), float(np.finfo(self.Y.dtype).eps)
        for gain in islice(lbfgs.steps(self), patience):
            if not np.isfinite(gain):  # X is too large for this precision.
                break
            Theta = self.Theta.astype(np.float64)
            Theta[:, 0] -= Theta[:, 1:] @ self.mean
            yield Theta
            if gain <= tol * cost:  # The cost only falls, so it is worth updating only now.
                cost = self._cost()
            if cost <= rounding:
                break
            if gain > tol * cost:
                continue
            gap = self._gap() + np.finfo(float).eps
            enough = goal / (1 + goal) * cost  # That share of the least cost, not of this one.
            if gap <= enough:
                return True
            tol = gain / cost * enough / gap  # The gap shrinks much as the gains do.
            if not tol > 100 * rounding**2:
                break  # Gains go with the gradient squared, so no proof fits in this precision.
        return False

    def gradient(self) -> Array:
        return self._gradient(self.P).reshape(self.problems, -1)

    def precondition(self, g: Array) -> Array:
        G = balanced(g.reshape(self.Theta.shape), self.loss.independent)
        return balanced(self.curvature.solve(G), self.loss.independent).reshape(g.shape)

    def move(self, direction: Array, slope: Array) -> Array:
        step, start = direction.reshape(self.Theta.shape), self.Z
        D = self._scores(step)  # Moving by t changes the scores by t·D.
        weighted, root_weighted = self._weighted(D), self._weighted(D, 0.5)
        pull = (self.decay * step).reshape(direction.shape)
        penalty_slope = dot(pull, self.Theta.reshape(direction.shape))
        penalty_curvature = dot(pull, direction)

        def slope_at(t: Array) -> Array:
            self.Z = start + t.T * D
            self.P = self.loss.outputs(self.Z)
            now = self._mean(np.vecdot((self.P - self.Y).T, weighted.T))
            return now + penalty_slope + t * penalty_curvature

        def curvature() -> Array:
            return self._mean(self.loss.curvature(self.P, root_weighted)) + penalty_curvature

        if not self.lam:  # A class that is separated can rest.
            slope = np.where(slope < -FLAT * np.finfo(slope.dtype).eps, slope, 0)
        first = np.minimum(ratio(-slope, curvature()), 10)  # The bottom, if it were a parabola.
        t = step_length(slope_at, curvature, slope, first, level=0.3, trials=30)
        self.Theta += t * step
        self.curvature.update(self.P, self.weights)
        return t

    def _scores(self, Theta: Array) -> Array:
        """X·Wᵀ + b"""
        return self.products.scores(Theta[:, 1:]) + Theta[:, 0]

    def _cost(self) -> float:
        loss = self._weighted(self.loss.value(self.Z, self.Y)[:, None]).mean(dtype=np.float64)
        return float(loss) + float(np.vdot(self.decay * self.Theta, self.Theta)) / 2

    def _gradient(self, P: Array) -> Array:
        """From ∂J/∂b = Σᵢ δ and ∂J/∂W = δᵀ·X."""
        delta = self._weighted(P - self.Y).astype(self.X.dtype, copy=False)
        G = np.empty_like(self.Theta)
        G[:, 0], G[:, 1:] = delta.sum(axis=0), self.products.sums(delta)
        return G / self.m + self.decay * self.Theta

    def _gap(self) -> float:
        """The most that the cost can be above the least: the proof in `newton.py`, with a step that
        moves only the biases. What remains of the weights' gradient is then its r.
        """
        if not self.lam:
            return np.inf
        # Fresh scores, since Z drifts from Theta. In float32, a tiny error would be lost beside 1.
        P = self.loss.outputs(self._scores(self.Theta).astype(float))
        weighted = self._weighted(P)
        g = weighted.sum(axis=0) - self._weighted(self.Y).sum(axis=0, dtype=float)
        ties = np.eye(len(g)) if self.loss.independent else np.ones((len(g), len(g)))
        H = np.diag(weighted.sum(axis=0)) - ties * (weighted.T @ P)
        d = np.linalg.lstsq(H, -g, rcond=1e-8)[0]  # Softmax's H has no inverse.
        if not np.abs(d).max() < 0.5:  # A probability could turn negative.
            return np.inf
        P *= 1 + d - ((ties * d) @ P.T).T
        r = self._gradient(P).astype(float)
        return float(-g @ d / self.m + np.vdot(r, r) * self.m / (2 * self.lam))

    def _weighted(self, A: Array, power: float = 1) -> Array:
        return A if self.weights is None else A * self.weights**power

    def _mean(self, class_totals: Array) -> Array:
        """From a total for each class to a mean over examples for each independent problem."""
        return class_totals.reshape(self.problems, -1).sum(axis=1, keepdims=True) / self.m
