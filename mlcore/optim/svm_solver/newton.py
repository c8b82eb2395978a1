"""Newton's method for one duel, which moves all its rows at once and minds no bad scaling.

Each round solves the problem with ‖β − c‖²/2σ added, where c is the last round's β and the reach σ
grows. That rounds off the hinge's corner: for the machine with coefficients z and intercept b,

    β(z, b) = clip(c + σ(r(z) − b), low, high),

and the round is solved when β(z, b) = z. The equation is linear but for the clipping, so Newton's
method ends as soon as it has found which rows are clipped.
"""

from collections.abc import Iterator

import numpy as np

from mlcore.arrays import Array
from mlcore.optim.svm_solver.problem import Problem

GROWTH = 10  # Of the reach, from one round to the next.
MOST_ROUNDS = 30
MOST_STEPS = 100  # In a round. Only rounding errors make it take more.
FIRST = 10.0


def newton(Q: Array, problem: Problem, tol: float) -> Iterator[None]:
    """Improve a problem in place, and yield after each round."""
    size = float(Q.diagonal().max()) or 1.0
    most_reach = 1 / (30 * float(np.finfo(Q.dtype).eps) * size)
    Q = Q.astype(float, copy=False)
    reach = min(FIRST / size, most_reach)
    b = float(problem.intercept())
    for _ in range(MOST_ROUNDS):
        if problem.gap() <= tol:
            return
        if (found := _nearby_optimum(Q, problem, b, reach)) is None:
            reach /= GROWTH**0.5
        else:
            beta, b = found
            problem.residual[:] -= Q @ (beta - problem.beta)
            problem.beta[:] = beta
            reach = min(reach * GROWTH, most_reach)
        yield


def _nearby_optimum(
    Q: Array, problem: Problem, b: float, reach: float
) -> tuple[Array, float] | None:
    centre, residual, low, high = problem
    z, wish, total = centre.copy(), centre + reach * (residual - b), centre.sum()
    for _ in range(MOST_STEPS):
        beta = np.minimum(np.maximum(wish, low), high)
        is_free = (low < wish) & (wish < high)
        free, dz = is_free.nonzero()[0], beta - z
        excess = beta.sum() - total
        if len(free):
            rows = Q.take(free, axis=0)
            system = rows.take(free, axis=1)
            system.flat[:: len(free) + 1] += 1 / reach
            sides = np.ones((len(free), 2))
            sides[:, 0] = rows @ dz
            u, v = np.linalg.solve(system, sides).T
            db = (excess - u.sum()) / v.sum()
            dz[free] -= u + db * v
        else:
            db = excess / reach
        Qdz = Q @ dz
        fall = reach * (Qdz + db)
        target = z + dz
        settled = np.minimum(np.maximum(wish - fall, low), high)
        if (
            (len(free) or abs(excess) <= 1e-12 * np.abs(beta).sum())
            and ((settled == beta) ^ is_free | is_free).all()
            and (settled[free] == (wish - fall)[free]).all()
        ):
            beta[free] = np.clip(target[free], low[free], high[free])
            return beta, b + db
        t = _line_search(
            wish, fall, low, high, reach * (Qdz @ (z - beta) - db * excess), reach * (Qdz @ dz)
        )
        z += t * dz
        b += t * db
        wish -= t * fall
    return None


def _line_search(
    wish: Array, fall: Array, low: Array, high: Array, slope: float, bend: float
) -> float:
    """The t at which slope + bend·t + fall·(β(0) − β(t)) = 0, for β(t) = clip(wish − t·fall)."""
    with np.errstate(all="ignore"):
        a, b = (wish - low) / fall, (wish - high) / fall
    times = np.concatenate([[0], np.fmin(a, b), np.fmax(a, b)])
    times = np.fmin(np.fmax(times, 0), 1e6)
    order = times.argsort()
    squares = fall * fall
    times, bends = times[order], np.concatenate([[max(bend, 0)], squares, -squares])[order].cumsum()
    slopes = np.concatenate([[0], (bends[:-1] * (times[1:] - times[:-1])).cumsum()])
    k = max(int((slopes >= -slope).argmax() if slopes[-1] >= -slope else len(slopes)) - 1, 0)
    return times[k] + (-slope - slopes[k]) / bends[k] if bends[k] > 0 else max(times[k], 1)
