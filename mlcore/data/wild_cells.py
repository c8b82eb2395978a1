"""Cells so far from the rest of their column, such as 999999 for "unknown", that they flatten it.

Standardising divides a column by its spread. A few wild cells make that spread so large that all
the other cells become nearly equal, and the model can no longer use them.
"""

import numpy as np

from mlcore.arrays import Array

TAME_SHARE = 0.9  # At least this share of a column's cells is taken to be sound.
WILD = 20  # Times the reach of those cells. In a normal column, that is 33 standard deviations.
# Codes for "unknown", which may fill far more of a column than other wild cells do.
CODES = tuple(
    sign * (10.0**digits - less) for sign in (1, -1) for digits in range(2, 10) for less in (1, 0.1)
)
WILD_CODE = 6  # Such a code is wild sooner, if no other cell is that far out.
SAMPLE = 2000  # Cells that are enough to measure the reach.


def tame_range(values: Array) -> tuple[float, float]:
    """The lowest and highest value worth keeping. Either is infinite if that side has no wild cell.

    A limit lies a little beyond the last sound cell, so wild cells that are pulled towards it still
    stand apart from the rest.
    """
    some = values[:: 1 + len(values) // SAMPLE]
    some = np.sort(some[~np.isnan(some)]).astype(float)
    if len(some) and (float(some[0]) in CODES or float(some[-1]) in CODES):
        rest = some[~np.isin(some, CODES)]
        some = rest if len(np.unique(rest)) > 1 else some
    middle = some[len(some) // 2] if len(some) else 0
    distances = np.sort(np.abs(some[some != middle] - middle))  # A column may be mostly zeros.
    if len(distances) < 5:
        return -np.inf, np.inf
    reach = distances[int(TAME_SHARE * (len(distances) - 1))]
    if not ((values < middle - WILD_CODE * reach) | (values > middle + WILD_CODE * reach)).any():
        return -np.inf, np.inf
    return -_upper_limit(-values, -middle, reach), _upper_limit(values, middle, reach)


def tame_limits(X: Array) -> Array:
    """2 × n: each column's lowest and highest value that is not wild. A side with none has ∞."""
    return np.array([tame_range(column) for column in X.T]).T


def _upper_limit(values: Array, middle: float, reach: float) -> float:
    fence = middle + WILD_CODE * reach
    if len(beyond := values[values > fence]) and not np.isin(beyond, CODES).all():
        fence = middle + WILD * reach
    if not (beyond > fence).any():
        return np.inf
    return float(min(values[values <= fence].max() + reach, fence))
