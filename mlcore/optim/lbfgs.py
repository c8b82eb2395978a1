"""L-BFGS: learn the cost's curvature from the last few steps, and aim straight at the bottom.

The parameters are a matrix here, with a row for each independent problem. One-vs-all has one for
each class, solved together; every other model has a single row.
"""

from collections import deque
from collections.abc import Callable, Generator
from typing import Protocol

import numpy as np

from mlcore.arrays import Array

MEMORY = 8
SMALL_COST = 1e-5  # Separable classes drive the cost to 0. Below this, progress counts absolutely.


class Problem(Protocol):
    """A cost to minimise, and the point `theta` that the search has reached."""

    @property
    def theta(self) -> Array: ...

    def cost(self) -> float: ...

    def gradient(self) -> Array: ...

    def precondition(self, g: Array) -> Array:
        """A first guess at H⁻¹·g, where H is the matrix of second derivatives."""

    def move(self, direction: Array, slope: Array) -> Array:
        """Go downhill along each row's direction, and return how many times its length."""


def dot(a: Array, b: Array) -> Array:
    """One dot product for each row, as a column."""
    return np.vecdot(a, b)[:, None]


def ratio(a: Array | float, b: Array) -> Array:
    """a / b, or 0 for a row that has stopped moving."""
    return a / np.where(b > 1e-30, b, np.inf)


def minimize(problem: Problem, tol: float) -> Generator[Array, None, bool]:
    """Yield theta after each step, until two steps together gain under `tol` of the cost.

    Return whether that is a minimum.
    """
    history: deque[tuple[Array, Array, Array]] = deque(maxlen=MEMORY)
    gains: deque[float] = deque(maxlen=2)
    g, known_cost, scale = problem.gradient(), problem.cost(), np.ones(1, np.float32)
    while True:
        direction = -_newton_step(g, history, problem.precondition, scale)
        slope = dot(g, direction)
        t = problem.move(direction, slope)
        yield problem.theta

        gains.append(-float(np.vdot(t, slope)) / 2)  # Exact if the cost is a parabola.
        if sum(gains) <= tol * max(known_cost, SMALL_COST):
            known_cost = problem.cost()  # It only falls, so it is worth updating only now.
            if sum(gains) <= tol * max(known_cost, SMALL_COST):
                return known_cost > SMALL_COST
        previous, g = g, problem.gradient()
        s, y = t * direction, g - previous
        sy = dot(s, y)
        history.append((s, y, ratio(1.0, sy)))
        fresh = ratio(sy, dot(y, problem.precondition(y)))
        scale = np.where(fresh > 0, fresh, scale)


def _newton_step(
    g: Array,
    history: deque[tuple[Array, Array, Array]],
    precondition: Callable[[Array], Array],
    scale: Array,
) -> Array:
    """Estimate H⁻¹·g from past steps s and the changes y that they made to the gradient.

    This is Nocedal's two-loop recursion, with rho = 1 / sᵀy.
    """
    q, alphas = g.copy(), []
    for s, y, rho in reversed(history):
        alphas.append(rho * dot(s, q))
        q -= alphas[-1] * y
    q = scale * precondition(q)
    for s, y, rho in history:
        q += (alphas.pop() - rho * dot(y, q)) * s
    return q


class AnyProblem:
    """Any cost with a gradient: no preconditioner, and steps halved until the cost falls."""

    def __init__(
        self, cost: Callable[[Array], float], gradient: Callable[[Array], Array], theta: Array
    ) -> None:
        self._cost, self._gradient = cost, gradient
        self.theta, self.value = theta, cost(theta)

    def cost(self) -> float:
        return self.value

    def gradient(self) -> Array:
        return self._gradient(self.theta)[None]

    def precondition(self, g: Array) -> Array:
        return g

    def move(self, direction: Array, slope: Array) -> Array:
        for halvings in range(40):
            t = 0.5**halvings
            trial = self.theta + t * direction[0]
            value = self._cost(trial)
            if value < self.value + 1e-4 * t * min(slope.item(), 0):  # Armijo's rule
                self.theta, self.value = trial, value
                return np.full_like(slope, t)
        return np.zeros_like(slope)
