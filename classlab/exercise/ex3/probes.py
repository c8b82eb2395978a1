"""The inputs on which exercise 3 is tried.

None has a symmetry or a weight of 0 or 1 that would let mistakes cancel. Sizes are far apart, so
that sizes which differ by one can only mean a column of ones.
"""

import numpy as np

from classlab.exercise.ex3 import reference
from classlab.exercise.ex3.habits import K
from classlab.exercise.tasks import Values
from classlab.exercise.variations import SURE

COURSE_ROWS, COURSE_PIXELS, COURSE_HIDDEN = 5000, 400, 25
LATE_LABELS = (5, 10)  # Their groups lie opposite each other.
HUGE_SIGMOID = {"z": np.array([[-700.0, 1000.0], [-50.0, 50.0]])}
# Rows that overflow with no shift, with a shift by the mean or first score, and with one for all.
HUGE_SOFTMAX = {
    "Z": np.array(
        [[1000.0, 999, -1000], [1000, -999, -1000], [-999, 1000, -1000], [-998, -1000, -997]]
    )
}


def logistic(m: int, n: int, lam: float) -> Values:
    rng = np.random.default_rng(m)
    X = np.insert(rng.uniform(-0.7, 1.1, (m, n)).round(2), 0, 1, axis=1)
    sizes = rng.permutation(np.linspace(0.45, 1.35, n + 1)) * min(1, 3 / np.sqrt(n))
    theta = (sizes * (-1.0) ** np.arange(m, m + n + 1)).round(2)
    return {"theta": theta, "X": X, "y": (np.arange(m) % 3 == 0).astype(int), "lam": lam}


def sure_and_wrong(case: Values) -> Values:
    """The rows moved along the weights, until each is given the wrong label by a wide margin."""
    theta, X = case["theta"], case["X"]
    moves = SURE * (1 - 2 * case["y"]) - X @ theta
    weights = np.r_[0, theta[1:]]
    return {"X": X + np.outer(moves, weights) / (weights @ weights), "lam": 0.0}


def groups(m: int, n: int) -> list[Values]:
    """Ten tight groups around the origin, which even a few steps of any optimiser tell apart."""
    rng = np.random.default_rng(3)
    y = rng.permutation(np.arange(m) % K)
    X = np.vstack([np.eye(5, n), -np.eye(5, n)])[y] * 2.5
    X[:, :5] += rng.normal(0, 0.15, (m, 5))
    return [{"X": X, "y": y + 1, "num_labels": K, "lam": m * lam} for lam in (0.0025, 0.1)]


def late_labels(m: int, n: int) -> Values:
    """The groups, with two of them last, as in the course's data, whose rows are sorted."""
    case = groups(m, n)[0]
    order = np.isin(case["y"], LATE_LABELS).argsort(kind="stable")
    return case | {"X": case["X"][order], "y": case["y"][order]}


def uneven_groups() -> Values:
    """Overlapping groups of different sizes, off the origin, where every term moves the optimum."""
    rng = np.random.default_rng(4)
    y = rng.permutation(np.r_[np.arange(40) % K, np.arange(17) % 3])
    X = rng.normal(0.2, 0.9, (K, 5))[y] + rng.normal(0, 0.5, (len(y), 5))
    return {"X": X, "y": y + 1, "num_labels": K, "lam": 5.0, "steps": 300}


def classifiers(m: int, n: int) -> Values:
    rng = np.random.default_rng(5)
    all_theta = rng.normal(0, 1, (K, n + 1)) * np.r_[1, np.full(n, np.sqrt(5 / n))]
    all_theta[:, 0] -= 1.5  # For some rows, every classifier then says no.
    return {"all_theta": all_theta, "X": rng.normal(0, 1, (m, n))}


def network(m: int, n: int, hidden: int) -> Values:
    rng = np.random.default_rng(6)
    Theta1 = rng.normal(0, 1, (hidden, n + 1)) * np.r_[1, np.full(n, np.sqrt(5 / n))]
    Theta2, X = rng.normal(0, 1, (K, hidden + 1)), rng.normal(0, 1, (m, n))
    # Every label wins for some rows, and the outputs are not symmetric about one half.
    usual = reference.sigmoid(X @ Theta1[:, 1:].T + Theta1[:, 0]).mean(axis=0)
    Theta2[:, 0] = -Theta2[:, 1:] @ usual + rng.normal(-1, 0.3, K)
    return {"Theta1": Theta1, "Theta2": Theta2, "X": X}
