"""Linear classifiers: one score for each class, z = w·x + b.

One-vs-all and softmax regression share every line but the loss.
"""

from dataclasses import dataclass
from typing import cast

import numpy as np

from mlcore.arrays import Array
from mlcore.classifier import Classifier
from mlcore.layers import dense, dense_gradient
from mlcore.losses import CrossEntropy, SigmoidLoss, SoftmaxLoss
from mlcore.optim import lbfgs
from mlcore.optim.linear_solver.problem import LinearProblem, TwoClassProblem, solver_bytes
from mlcore.optim.objective import Objective


@dataclass(eq=False)
class Linear(Classifier):
    """A single layer: each class has a bias, and a weight for each feature."""

    lam: float = 1.0

    usual_optimizer = "lbfgs"
    keeps_sparse = True
    additive = True

    def shapes(self, n: int, K: int) -> list[tuple[int, int]]:
        return [(K, 1 + n)]

    def initial(self, rng: np.random.Generator) -> Array:
        """All zeros. The cost is a single bowl, so the start does not matter."""
        return np.zeros(self.shapes_[0]).ravel()

    def forward(self, Thetas: list[Array], X: Array) -> tuple[Array, Array]:
        """Z = X·Wᵀ + b"""
        return dense(Thetas[0], X), X

    def backward(self, Thetas: list[Array], trace: Array, delta: Array, out: list[Array]) -> None:
        """∂J/∂W = δᵀ·X"""
        dense_gradient(delta, trace, out[0])

    def problem(self, theta: Array, objective: Objective) -> lbfgs.Problem:
        """L-BFGS is far faster where it knows the loss's second derivatives."""
        if type(self.loss) not in (SigmoidLoss, SoftmaxLoss):
            return super().problem(theta, objective)
        X, Y, weights = objective.X, objective.Y, objective.weights
        kind = TwoClassProblem if Y.shape[1] == 2 else LinearProblem
        return kind(cast(CrossEntropy, self.loss), self.lam, self.unpack(theta)[0], X, Y, weights)

    def training_bytes(self, X: Array, K: int) -> float:
        solved = self.plan(1).optimizer == "lbfgs"
        return solver_bytes(X, K) if solved else super().training_bytes(X, K)

    @property
    def coef_(self) -> Array:
        """The weights W: classes × features."""
        return self.unpack(self.theta_)[0][:, 1:]

    @property
    def intercept_(self) -> Array:
        """The bias b of each class."""
        return self.unpack(self.theta_)[0][:, 0]


class OneVsAll(Linear):
    """One logistic regression for each class, against all the rest. The most confident wins."""

    loss = SigmoidLoss()


class Softmax(Linear):
    """Logistic regression for many classes at once, with probabilities that sum to 1."""

    loss = SoftmaxLoss()


def is_logistic_regression(model: object, K: int) -> bool:
    """With K = 2 classes, one-vs-all is a single logistic regression and its mirror image."""
    return isinstance(model, OneVsAll) and K == 2
