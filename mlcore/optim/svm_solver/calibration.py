"""How sure an SVM should be: the sharpness A in P = 1/(1 + exp(−A·f)), as in Platt's scaling.

A machine is too sure of its own training rows, so A is fitted to the score that each row would get
if it were left out. That needs no second fit: leaving out a row lowers its margin yf by about αS²,
where the span S is its distance from the plane through the other free rows, in the kernel's space
(Vapnik and Chapelle, 2000).
"""

import numpy as np

from mlcore.arrays import Array
from mlcore.optim.svm_solver.blocks import Whole
from mlcore.optim.svm_solver.duels import Duels

MOST_DUELS = 8  # One number needs only a sample of the duels,
MOST_ROWS = 150  # and of each kind of row: free, at its limit, and with α = 0.
MOST_FREE = 2000  # A large table gets more free rows, up to this many: 32 MB of the kernel.
MOST_DROP = 2  # The estimate fails when a row's leaving moves the margin by more than its width.
LIMITS = 0.01, 100


def sharpness(duels: Duels, weights: Array) -> float:
    """The A of least log loss for rows that are left out."""
    sample = _spread_out(np.arange(len(duels.sizes)), MOST_DUELS)
    margins, shares = np.hstack([_left_out(duels, pair, weights) for pair in sample])
    target = 1 - 1 / (duels.sizes[sample].sum() + 2)  # Platt's doubt, which keeps A finite.
    low, high = LIMITS
    while high > 1.01 * low:
        A = (low * high) ** 0.5
        P = (1 + np.tanh(A * margins / 2)) / 2
        low, high = (A, high) if (shares * margins) @ (target - P) > 0 else (low, A)
    return float(low)


def _left_out(duels: Duels, pair: int, weights: Array) -> Array:
    """The margins of some of a duel's rows if each were left out, and their weights."""
    duels.pause()
    cells, problems = duels.problems(np.array([pair]))
    problem, rows = problems.take(0), cells[0] // len(duels.counts)
    is_free, idle, y = problem.free(), problem.beta == 0, np.sign(problem.low + problem.high)
    kinds = [np.flatnonzero(kind) for kind in (is_free, ~is_free & ~idle, idle)]
    # Fewer free rows make the spans too long, but their cost is the cube of their number.
    most_free = min(MOST_ROWS + len(weights) // 50, MOST_FREE)
    free, bound, rest = map(_spread_out, kinds, (most_free, MOST_ROWS, MOST_ROWS))
    some, support = np.r_[free, bound, rest], np.r_[free, bound]
    margins = 1 - y * (problem.residual - problem.intercept())
    if len(free):
        alphas = np.abs(problem.beta[support]) / np.maximum(weights[rows[support]], 1)  # A copy's.
        spans = _squared_spans(Whole(duels.kernel.among(rows[None, support])), len(free))
        margins[support] -= np.clip(alphas * spans, 0, MOST_DROP)
    counts = [len(free), len(bound), len(rest)]
    stands_for = np.array([len(kind) for kind in kinds]) / np.maximum(counts, 1)
    return np.array([margins[some], weights[rows[some]] * stands_for.repeat(counts)])


def _squared_spans(block: Whole, count: int) -> Array:
    """S² for each row of a block, whose first `count` rows are the free ones."""
    Q = block.stack[0] + block.largest  # A constant feature stands in for the intercept.
    inverse = np.linalg.inv(Q[:count, :count] + count * block.least_ridge * np.eye(count))
    across = Q[count:, :count]
    return np.r_[1 / inverse.diagonal(), Q.diagonal()[count:] - np.vecdot(across @ inverse, across)]


def _spread_out(values: Array, most: int) -> Array:
    count = min(len(values), most)
    return values[np.arange(count) * len(values) // max(count, 1)]
