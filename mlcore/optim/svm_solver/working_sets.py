"""Which rows of each duel to improve next, and how many."""

import numpy as np

from mlcore.arrays import Array
from mlcore.optim.svm_solver.problem import Problem

FEWEST, MOST = 32, 2048  # Rows in a working set.
USUAL = 112  # For many duels. A step of momentum costs the square of this.
USUAL_FOR_FEW, FEW_DUELS = 256, 3  # With few, the calls to NumPy cost more than the arithmetic.
ROOM = 1.6  # For each row that must be in the set, since moving it will disturb others.
HARD = 2  # Sweeps through a duel's rows, after which it counts as hard.
CHEAP_ROOM = 2  # The same, where rows cost little.


def size(problems: Problem, b: Array, sweeps: float, cheap: int) -> int:
    """Enough rows for all that are free or on the wrong side of the intercepts b, within reason.

    A hard duel zigzags unless all its free rows move together, so it gets room for them, and more
    the longer it takes. `cheap` is a number of rows that the solver is known to take in its stride.
    """
    free, (count, rows) = problems.free(), problems.beta.shape
    unsettled = (free | (problems.rising() > b) | (problems.falling() < b)).sum(axis=1).max()
    if cheap:
        wanted = max(USUAL, min(CHEAP_ROOM * unsettled, cheap))
    else:
        wanted = USUAL_FOR_FEW if count <= FEW_DUELS else min(ROOM * unsettled, USUAL)
    least = max(FEWEST * (1 + sweeps), ROOM * free.sum(axis=1).max() if sweeps > HARD else 0)
    return int(min(rows, max(wanted, min(least, MOST))))


def choose(problems: Problem, b: Array, q: int) -> Array:
    """The places of q rows in each duel: half that most want to rise, and half to fall.

    Both are needed, because Σβ must stay 0. The free rows come first, if they leave room for more.
    """
    free, each = problems.free(), np.arange(len(b))[:, None]
    free_to_rise = free & (problems.residual > b)
    padding = np.where(problems.low < problems.high, -1e300, -2e300)  # Last of all.
    rise, fall = np.maximum(problems.rising(), padding), np.maximum(-problems.falling(), padding)
    first = _keenest(rise, free_to_rise, q // 2)
    fall[each, first], free[each, first] = -np.inf, False
    return np.sort(np.hstack([first, _keenest(fall, free, q - q // 2)]))


def _keenest(urge: Array, preferred: Array, count: int) -> Array:
    urge[preferred & (preferred.sum(axis=1, keepdims=True) <= 0.8 * count)] = np.inf
    return np.argpartition(-urge, count, axis=1)[:, :count]
