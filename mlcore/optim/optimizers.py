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
        self.velocity *= 0.9
        self.velocity += g
        super().step(self.velocity, rate)


class Adam(GradientDescent):
    """θ ← θ − α · mean(g) / (√mean(g²) + ε), with means that favour recent steps.

    The code keeps fading sums, and divides by the sum of the fading weights, (1 − βᵗ)/(1 − β).
    That is Kingma and Ba's bias correction, applied to two numbers instead of two long vectors.
    """

    title, usual_rate = "Adam", 0.005
    beta1, beta2, epsilon = 0.9, 0.999, 1e-8

    def __init__(self, theta: Array) -> None:
        super().__init__(theta)
        self.sum, self.sum_of_squares, self.t = np.zeros_like(theta), np.zeros_like(theta), 0

    def step(self, g: Array, rate: float) -> None:
        self.t += 1
        self.sum *= self.beta1
        self.sum += g
        self.sum_of_squares *= self.beta2
        self.sum_of_squares += g * g
        count = (1 - self.beta1**self.t) / (1 - self.beta1)
        root_count = ((1 - self.beta2**self.t) / (1 - self.beta2)) ** 0.5
        size = np.sqrt(self.sum_of_squares)
        size += self.epsilon * root_count
        super().step(np.divide(self.sum, size, out=size), rate * root_count / count)


OPTIMIZERS: dict[str, type[GradientDescent]] = {
    "gd": GradientDescent,
    "momentum": Momentum,
    "adam": Adam,
}
