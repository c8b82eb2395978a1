"""How close a default linear fit gets to the optimum, on tables that are hard to solve.

scikit-learn's solvers stop short on many of them. So the judge is Newton's method by QR, which
never squares a wild cell, and shares no code with `mlcore`.
"""

from collections.abc import Callable, Iterator
from itertools import cycle, product

import numpy as np
from scipy.linalg import cho_solve
from scipy.special import log_softmax, logsumexp

import mlcore
from benchmarks.measure import Row
from mlcore.arrays import Array
from mlcore.models.linear import Linear

Rng = np.random.Generator
# Rows, features and classes. The last three are large enough to be trained in float32.
SHAPES = [(120, 5, 3), (500, 9, 2), (300, 12, 7), (35, 90, 4), (110, 70, 2)]
SHAPES += [(4400, 12, 3), (1100, 50, 2), (50, 1100, 3)]
LAMS = [1e-4, 1e-2, 1, 100, 0.1]


def _cells(X: Array, rng: Rng) -> Array:
    X.flat[rng.integers(X.size, size=rng.integers(2, 12))] = rng.choice([999999, -9999, 1e9])
    return X


def _rows(X: Array, rng: Rng) -> Array:
    X[rng.integers(len(X), size=rng.integers(1, 6))] = rng.choice([999999, -9999, 1e9])
    return X


def _timestamps(X: Array, rng: Rng) -> Array:
    X[:, :2] = X[:, :2] * [3e7, 1e3] + [1.7e9, 1.7e12]
    return X


def _units(X: Array, rng: Rng) -> Array:
    return (X + rng.normal(0, 30, X.shape[1])) * 10 ** rng.uniform(-4, 7, X.shape[1])


FAMILIES: dict[str, Callable[[Array, Rng], Array]] = {
    "wild cells": _cells,
    "wild rows": _rows,
    "a code for missing": lambda X, rng: np.where(rng.random(X.shape) < 0.03, 999999, X),
    "log-normal": lambda X, rng: np.exp(3 * X),
    "Cauchy": lambda X, rng: X + rng.standard_cauchy(X.shape),
    "Pareto": lambda X, rng: X * rng.pareto(0.5, X.shape),
    "rows of many sizes": lambda X, rng: X * rng.lognormal(0, 4, (len(X), 1)),
    "columns of many sizes": _units,
    "repeated columns": lambda X, rng: np.exp(2 * X)[:, np.arange(X.shape[1]) // 2] * X[0],
    "timestamps": _timestamps,
    "all at once": lambda X, rng: _rows(_cells(_timestamps(np.exp(X), rng), rng), rng),
    "nearly separable": lambda X, rng: 30 * X,
}


def hard_table(family: str, seed: int, m: int, n: int, K: int) -> tuple[Array, Array]:
    rng, y = np.random.default_rng([seed, m, n]), np.arange(m) % K
    distance = 12 if family == "nearly separable" else rng.uniform(1, 3)
    X = rng.normal(size=(m, n)) + rng.normal(size=(K, n))[y] * distance / n**0.5
    return FAMILIES[family](X, rng), y


def excess(model: Linear, X: Array, y: Array) -> float:
    """The share by which the model's cost is above the least that the judge finds from there."""
    centre = np.median(X, axis=0)
    X, W = X - centre, model.coef_.astype(float)
    Theta = np.column_stack([model.intercept_ + W @ centre, W])
    if isinstance(model, mlcore.OneVsAll):  # Each class is a softmax of two, at twice the penalty.
        halves = np.array([[-0.5], [0.5]])
        costs = [_costs(halves * T, X, 1 * (y == k), 2 * model.lam) for k, T in enumerate(Theta)]
    else:
        costs = [_costs(Theta, X, y, model.lam)]
    first, least = np.sum(costs, axis=0)
    return float(first / least - 1)


def _costs(Theta: Array, X: Array, y: Array, lam: float) -> tuple[float, float]:
    """m times softmax's cost at Theta, and after 40 Newton steps: enough to pass a cell of 10⁹."""
    (m, n), K = X.shape, len(Theta)
    A, Y = np.column_stack([np.ones(m), X]), np.eye(K)[y]

    def cost(Theta: Array) -> float:
        Z = A @ Theta.T
        rivals = logsumexp(np.where(Y, -np.inf, Z - Z[Y == 1][:, None]), axis=1)
        return float(np.logaddexp(0, rivals).sum() + lam / 2 * (Theta[:, 1:] ** 2).sum())

    first = least = cost(Theta)
    if n > m:  # The best weights are a mixture of the rows.
        axes = np.linalg.svd(X, full_matrices=False)[2].T
        A, Theta = (np.column_stack([B[:, 0], B[:, 1:] @ axes]) for B in (A, Theta))
    ridge = np.tile(lam * (np.arange(A.shape[1]) > 0), K)
    fixed = np.vstack([np.diag(ridge**0.5), 1e-6 * np.diag(ridge == 0)])  # Biases can all shift.
    for _ in range(40):
        P = np.exp(log_softmax(A @ Theta.T, axis=1))
        errors = P * (1 - Y) - Y * (P * (1 - Y)).sum(axis=1, keepdims=True)
        g = (errors.T @ A).ravel() + ridge * Theta.ravel()
        roots = P[:, :, None] ** 0.5 * (np.eye(K) - P[:, None])  # Of each row's diag(p) − ppᵀ.
        B = (roots[..., None] * A[:, None, None]).reshape(m * K, -1)
        R = np.linalg.qr(np.vstack([B, fixed]), mode="r")
        step = -cho_solve((R, False), g).reshape(Theta.shape)
        if -g @ step.ravel() < 1e-13 * least:
            break
        for t in 0.5 ** np.arange(80):
            if (trial := cost(Theta + t * step)) <= least * (1 + 1e-9):
                Theta, least = Theta + t * step, min(least, trial)
                break
    return first, least


def cases(seed: int = 2027) -> Iterator[Row]:
    lams = cycle(LAMS)
    for number, family in enumerate(FAMILIES):
        excesses, proved = [], 0
        for shape, kind in product(SHAPES, (mlcore.OneVsAll, mlcore.Softmax)):
            X, y = hard_table(family, seed + number, *shape)
            model = kind(next(lams)).fit(X, y)
            excesses.append(excess(model, X, y))
            proved += model.converged_
        measured = f"at worst {max(excesses):.4%} above; {proved} of {len(excesses)} proved"
        yield Row(f"The optimum, {family}", measured, "0.1%", max(excesses) <= 1e-3)
