"""Gradient descent with Nesterov's momentum, which moves all of a duel's rows at once, cheaply.

    β ← clip(β′ + (r(β′) − b)/L, low, high),  where β′ runs a little ahead of β

L is the cost's greatest curvature, and b is whatever keeps Σβ the same. This is FISTA (Beck and
Teboulle, 2009). It soon comes near the optimum, but crawls where the curvatures differ widely.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from mlcore.arrays import Array
from mlcore.optim.svm_solver.problem import Problem

MOST_MOMENTUM = 0.93  # More than this overshoots in easy problems.
DAMPING = 2  # Added to the count of free rows, so that b does not swing when there are few.
STRAGGLERS = 0.2  # This share of a stack is not worth another round of all of it.
LONGEST = 1000  # Step, in widths of the bounds. A longer one would only lose digits.
POWER_STEPS, UNDERESTIMATE = 4, 1.15  # So few steps of the power method fall about this far short.


def descend(Q: Array, problems: Problem, tol: Array, rounds: Sequence[int]) -> Iterator[None]:
    """Improve stacked problems in place, in rounds of so many steps, and yield after each."""
    start = Problem(*map(np.copy, problems))
    widest = (start.high - start.low).max(axis=1, keepdims=True)
    rate = np.minimum(1 / _curvature(Q, start.low < start.high), LONGEST * widest).astype(Q.dtype)
    # The steps work on d, the change in β, which is small enough for Q's own precision.
    r = (start.residual - start.intercept()[:, None]).astype(Q.dtype)
    least, most = ((end - start.beta).astype(Q.dtype) for end in (start.low, start.high))
    d = ahead = np.zeros_like(r)
    shift, ones = np.zeros_like(rate), np.ones((r.shape[1], 1), Q.dtype)
    made = 0
    for steps in rounds:
        for _ in range(steps):
            wish = ahead + rate * (r - np.matvec(Q, ahead)) - shift
            new = np.minimum(np.maximum(wish, least), most)
            correction = (new @ ones) / ((new == wish) @ ones + DAMPING)
            wish -= correction
            shift += correction
            new = np.minimum(np.maximum(wish, least), most)
            d, ahead = new, new + min(MOST_MOMENTUM, made / (made + 3)) * (new - d)
            made += 1
        _accept(Q, problems, start, start.nearest_allowed(start.beta + wish))
        yield
        if np.mean(problems.gap() > tol) <= STRAGGLERS:
            return


def _curvature(Q: Array, real: Array) -> Array:
    """Q's largest eigenvalue among the directions that keep Σβ, by the power method."""
    real = real.astype(Q.dtype)
    shares = real / real.sum(axis=1, keepdims=True)
    largest = Q.diagonal(axis1=1, axis2=2).max(axis=1, keepdims=True) + 1e-30
    v = np.cos(np.arange(Q.shape[1], dtype=Q.dtype) ** 2) * real  # Any irregular start will do.
    for _ in range(POWER_STEPS):
        v = np.matvec(Q, v) / largest
        v = (v - np.vecdot(v, shares)[:, None]) * real
        size = np.linalg.norm(v, axis=1, keepdims=True) + 1e-6
        v /= size
    return UNDERESTIMATE * size * largest


def _accept(Q: Array, problems: Problem, start: Problem, beta: Array) -> None:
    """Move to β in each problem where that lowers the cost, since momentum can overshoot."""
    residual = start.residual - np.matvec(Q, (beta - start.beta).astype(Q.dtype))
    better = np.vecdot(beta - problems.beta, residual + problems.residual) > 0
    problems.beta[better], problems.residual[better] = beta[better], residual[better]
