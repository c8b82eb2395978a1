"""Three optimisers on their way down a cost of two weights."""

from copy import copy
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from classlab.figures.axes import Axis
from classlab.lessons import graphs
from classlab.lessons.descent.tumours import COMPACTNESS, SMOOTHNESS, Bowl, bowl
from mlcore.arrays import Array
from mlcore.optim.optimizers import OPTIMIZERS

RATE, STEPS, CELLS = 0.5, 60, 48
ACROSS, UP = Axis("Weight w₁", -8, 8), Axis("Weight w₂", -6, 10)
STARTS = tuple((a, b) for b in range(5, -6, -2) for a in range(-5, 6, 2))
FIRST = (3, -5)


def valley() -> Bowl:
    return bowl(SMOOTHNESS, COMPACTNESS)


@cache
def heights() -> Array:
    """J at each cell of the map, whose first row is at the top."""
    return valley().costs(graphs.cells(ACROSS, UP, CELLS)).reshape(CELLS, CELLS)


class Path(NamedTuple):
    """An optimiser's way down. Each array has a row for the start, and one after each step."""

    W: Array
    J: Array
    slopes: Array
    states: list[Any]  # The optimiser as it was, with its velocity or its means.


@lru_cache(3 * 8)
def path(name: str, start: tuple[int, int]) -> Path:
    """One step more than the slider has, so that the formula can always show the next."""
    optimizer = OPTIMIZERS[name](np.array(start, float))
    points, slopes, states = [], [], []
    for _ in range(STEPS + 2):
        points.append(optimizer.theta.copy())
        slopes.append(valley().slope(optimizer.theta))
        states.append(copy(optimizer))
        optimizer.step(slopes[-1], RATE)
    return Path(np.array(points), valley().costs(np.array(points)), np.array(slopes), states)
