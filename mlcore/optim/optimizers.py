"""The optimiser contract: step a flat vector theta, in place, against its gradient g.

An optimiser knows no model. L-BFGS, which picks its own step sizes, is in `mlcore.optim.lbfgs`.
"""

import numpy as np

from mlcore.arrays import Array


class GradientDescent:
    """θ ← θ − α g"""

    title, usual_rate = "Gradient descent", 0.5

    def __init__(self, theta: Array) -> None:
        self.theta = theta

    def step(self, g: Array, rate: float) -> None:
        self.theta -= rate * g


class Momentum(GradientDescent):
    """v ← 0.9 v + g, then θ ← θ − α v: a ball that gathers speed downhill."""

    title, usual_rate = "Momentum", 0.1

    def __init__(self, theta: Array) -> None:
        super().__init__(theta)
        self.velocity = np.zeros_like(theta)

    def step(self, g: Array, rate: float) -> None:
        self.velocity = 0.9 * self.velocity + g
        self.theta -= rate * self.velocity


class Adam(GradientDescent):
    """θ ← θ − α · mean(g) / (√mean(g²) + ε), with means that favour recent steps.

    The means start at 0, and dividing by 1 − βᵗ makes up for that.
    """

    title, usual_rate = "Adam", 0.005
    beta1, beta2, epsilon = 0.9, 0.999, 1e-8  # As Kingma and Ba recommend.

    def __init__(self, theta: Array) -> None:
        super().__init__(theta)
        self.m, self.v, self.t = np.zeros_like(theta), np.zeros_like(theta), 0

    def step(self, g: Array, rate: float) -> None:
        self.t += 1
        self.m = self.beta1 * self.m + (1 - self.beta1) * g
        self.v = self.beta2 * self.v + (1 - self.beta2) * g**2
        mean = self.m / (1 - self.beta1**self.t)
        mean_square = self.v / (1 - self.beta2**self.t)
        self.theta -= rate * mean / (np.sqrt(mean_square) + self.epsilon)


OPTIMIZERS: dict[str, type[GradientDescent]] = {
    "gd": GradientDescent,
    "momentum": Momentum,
    "adam": Adam,
}
