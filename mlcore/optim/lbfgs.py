"""L-BFGS: learn the cost's curvature from the last few steps, and aim straight at the bottom.

The parameters are a matrix here, with a row for each independent problem. One-vs-all has one for
each class, solved together; every other model has a single row.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from typing import Protocol

import numpy as np

from mlcore.arrays import Array

MEMORY = 8  # Past steps that are remembered.
SMALL_COST = 1e-5  # Separable classes drive the cost to 0. Below this, progress counts absolutely.

# Theta after each step, and at the end whether it converged.
Descent = Generator[Array, None, bool]


class Problem(Protocol):
    """A cost to minimise, which knows when to stop."""

    def descend(self, tol: float) -> Descent:
        """Yield theta after each step, and return whether the last was shown to be a minimum.

        For a linear model that is the optimum. For a network, it is a local minimum at best.
        """


class Search(Protocol):
    """What L-BFGS needs to know of a cost, at the point that it has reached."""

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
    return a / np.where(b > np.finfo(b.dtype).tiny ** 0.8, b, np.inf)  # Smaller could overflow.


def steps(search: Search) -> Iterator[float]:
    """Step for ever, and yield each time how much the last two steps together lowered the cost."""
    history: deque[tuple[Array, Array, Array]] = deque(maxlen=MEMORY)
    gains: deque[float] = deque(maxlen=2)
    g, scale = search.gradient(), np.ones(1, np.float32)
    while True:
        direction = -_newton_step(g, history, search.precondition, scale)
        slope = dot(g, direction)
        t = search.move(direction, slope)
        gains.append(-float(np.vdot(t, slope)) / 2)  # Exact if the cost is a parabola.
        yield sum(gains)

        previous, g = g, search.gradient()
        s, y = t * direction, g - previous
        sy = dot(s, y)
        history.append((s, y, ratio(1.0, sy)))
        fresh = ratio(sy, dot(y, search.precondition(y)))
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

    def descend(self, tol: float) -> Descent:
        """Stop when two steps together gain under `tol` of the cost.

        That also happens where rounding hides the way down, or the cost falls towards 0 for ever.
        So it counts as a minimum only if the gradient is small too: gains go with its square.
        """
        for gain in steps(self):
            yield self.theta
            if gain <= tol * max(self.value, SMALL_COST):
                break
        return bool(np.abs(self.gradient()).max() < tol**0.5 * self.value)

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
