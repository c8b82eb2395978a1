"""Newton's method, which moves all of a duel's rows at once and does not mind bad scaling.

It solves the problem with ‖β − c‖²/2σ added, again and again, where the centre c is the last answer
and the reach σ grows. That rounds off the hinge's corner. A machine with the coefficients z and the
intercept b asks for

    β(z, b) = clip(c + σ(r(z) − b), low, high),

and it is the answer when β(z, b) = z and Σβ is unchanged. These equations are linear but for the
clipping, so Newton's method ends as soon as it has found which rows are clipped.
"""

from collections.abc import Iterator

import numpy as np

from mlcore.arrays import Array
from mlcore.optim.svm_solver.blocks import Block
from mlcore.optim.svm_solver.problem import Problem, line_search

FIRST_REACH = 20  # Times a typical α. A longer reach takes more steps to arrive.
GROWTH = 10  # Of the reach, from one centre to the next.
MOST_ROUNDS = 300  # Only rounding errors make it take more.


def newton(Q: Block, problems: Problem, live: Array, tol: Array) -> Iterator[None]:
    """Improve the `live` ones of stacked problems in place, and yield after each round."""
    centre, r, low, high = start = problems.take(live)
    z, b, tol = centre.copy(), start.intercept(), tol[live]
    typical = np.abs(z).sum(axis=1) / np.maximum(np.count_nonzero(z, axis=1), 1)
    least = np.minimum(1 / Q.largest, (high - low).max(axis=1))
    reach = np.minimum(FIRST_REACH * np.maximum(typical, least), 1 / Q.least_ridge)
    for _ in range(MOST_ROUNDS):
        wish = centre + reach[:, None] * (r - b[:, None])
        beta = np.minimum(np.maximum(wish, low), high)
        free, excess = (low < wish) & (wish < high), (beta - centre).sum(axis=1)
        dz, Qdz, db = Q.step(beta - z, excess, free, reach)
        fall = reach[:, None] * (Qdz + db[:, None])
        asked = np.minimum(np.maximum(wish - fall, low), high)
        arrived = (asked == np.where(free, wish - fall, beta)).all(axis=1)
        if arrived.any():  # With a long reach, rounding may have spoilt Σβ. Another step mends it.
            beta_after = np.where(free, (z + dz).clip(low, high), beta)
            drift = np.abs((beta_after - centre).sum(axis=1))
            arrived &= drift <= 1e-12 * np.abs(beta_after).sum(axis=1)
        t = np.ones(len(live))
        if not arrived.all():
            slope, bend = np.vecdot(Qdz, z - beta) - db * excess, np.vecdot(Qdz, dz)
            t = line_search(wish - low, wish - high, fall, reach * slope, reach * bend)
            t[arrived] = 1
        z += t[:, None] * dz
        r -= t[:, None] * Qdz
        b += t * db
        if arrived.any():
            z[arrived] = centre[arrived] = beta_after[arrived]
            problems.beta[live[arrived]], problems.residual[live[arrived]] = z[arrived], r[arrived]
            reach[arrived] = np.minimum(GROWTH * reach, 1 / Q.least_ridge)[arrived]
            unsolved = ~arrived | (Problem(z, r, low, high).gap() > tol)
            if not unsolved.any():
                break
            if not unsolved.all():
                Q = Q.take(unsolved)
                live, centre, z, r, b, low, high, tol, reach = (
                    part[unsolved] for part in (live, centre, z, r, b, low, high, tol, reach)
                )
        yield
    yield
