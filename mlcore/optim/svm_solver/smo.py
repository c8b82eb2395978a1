"""Sequential minimal optimisation: the best move of two rows, in many duels at once.

The choice of rows is that of Fan, Chen and Lin (2005), as in LIBSVM.
"""

from collections.abc import Iterator

import numpy as np

from mlcore.arrays import Array
from mlcore.optim.svm_solver.problem import Problem

FLAT = 1e-12  # The curvature that is assumed between two equal rows.


def smo(Q: Array, problems: Problem, tol: Array) -> Iterator[Array]:
    """Improve stacked problems in place. After each round, yield those that were still unsolved."""
    count, q = problems.beta.shape
    beta, low, high = problems.beta.ravel(), problems.low.ravel(), problems.high.ravel()
    # NumPy adds far faster than it selects, so a row that cannot move is barred by an infinity.
    no_rise = np.where(problems.beta < problems.high, 0, -np.inf).astype(Q.dtype)
    no_fall = np.where(problems.beta > problems.low, 0, -np.inf).astype(Q.dtype)
    halves = np.einsum("pii->pi", Q) / 2 + FLAT
    residual, Q = problems.residual.astype(Q.dtype), Q.reshape(-1, q)
    live = np.arange(count)
    while len(live):
        here, there = np.arange(len(live)) * q, live * q
        while True:
            rising = residual + no_rise
            i = rising.argmax(axis=1)
            slope = no_fall - residual
            slope += rising.take(here + i)[:, None]
            unsolved = slope.take(here + slope.argmax(axis=1)) > tol
            if np.count_nonzero(unsolved) <= 0.75 * len(live):
                break
            Qi = Q.take(there + i, axis=0)
            curvature = halves - Qi
            curvature += halves.take(here + i)[:, None]
            np.abs(curvature, out=curvature)
            curvature += FLAT
            j = (slope * np.abs(slope) / curvature).argmax(axis=1)
            hi, hj, ti, tj = here + i, here + j, there + i, there + j
            bi, bj, top, bottom = beta[ti], beta[tj], high[ti], low[tj]
            rise, fall = top - bi, bj - bottom
            step = np.where(unsolved, slope.take(hj) / (2 * curvature.take(hj)), 0)
            step = np.minimum(step, np.minimum(rise, fall))
            beta[ti] = bi = np.where(step == rise, top, bi + step)
            beta[tj] = bj = np.where(step == fall, bottom, beta[tj] - step)
            no_rise.put(hi, np.where(bi < top, 0, -np.inf))
            no_fall.put(hj, np.where(bj > bottom, 0, -np.inf))
            no_fall.put(hi[unsolved], 0)
            no_rise.put(hj[unsolved], 0)
            Qi -= Q.take(tj, axis=0)
            Qi *= step.astype(Q.dtype)[:, None]
            residual -= Qi
            problems.residual[live] = residual
            yield live[unsolved]
        live, tol, residual, halves, no_rise, no_fall = (
            part[unsolved] for part in (live, tol, residual, halves, no_rise, no_fall)
        )
