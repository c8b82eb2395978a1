"""How far to go along a direction, for a cost that is a single bowl."""

from collections.abc import Callable

import numpy as np

from mlcore.arrays import Array


def step_length(
    slope_at: Callable[[Array], Array],
    curvature: Callable[[], Array],
    slope: Array,
    t: Array,
    level: float,
    trials: int,
) -> Array:
    """A length at which the cost's slope is down to the share `level` of its `slope` at length 0.

    `slope_at` moves to a length, and is called last with the answer. `curvature` is the second
    derivative there. The search is Newton's method from `t`, kept between a length known to be too
    short and one too long. Each row is an independent problem.
    """
    searching = slope < 0
    t = np.where(searching, t, 0)
    short, long = np.zeros_like(t), np.full_like(t, np.inf)
    for _ in range(trials):
        now = slope_at(t)
        # Past the bottom the cost may climb far more steeply, so less is allowed on that side.
        searching &= (now < level * slope) | (now > -level / 3 * slope)
        if not searching.any():
            return t
        short, long = np.where(now < 0, t, short), np.where(now < 0, long, t)
        if not (searching & (short < long * (1 - 4 * np.finfo(t.dtype).eps))).any():
            break
        newton = t - now / np.maximum(curvature(), np.finfo(t.dtype).tiny)
        better = np.where((short < newton) & (newton < long), newton, (short + long) / 2)
        t = np.where(searching, np.minimum(better, 10 * (t + 1)), t)
    # Only rounding error is left to follow, so go no further than is known to be downhill.
    t = np.where(searching, short, t)
    slope_at(t)
    return t
