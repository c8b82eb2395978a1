"""Does 80% mean 80%? Of the rows that were given about that probability, count how many came true.

`happened` holds True or False for each of m rows, and p the probability that it was given.
"""

from typing import NamedTuple

import numpy as np

from mlcore.arrays import Array
from mlcore.evaluation.groups import Rate, rates
from mlcore.metrics import outcomes


class Band(NamedTuple):
    """The rows whose probability is above `low`, and at most `high`. The first band takes 0 too."""

    low: float
    high: float
    promised: float  # Their mean probability.
    came_true: Rate


def reliability(
    happened: Array, p: Array, count: int = 10, originals: Array | None = None
) -> list[Band]:
    """Equally wide bands from 0 to 1, without the empty ones."""
    happened, p = outcomes(happened, p)
    edges = np.linspace(0, 1, count + 1)
    band = edges[1:-1].searchsorted(p)
    totals = np.bincount(band, weights=p, minlength=count)
    return [
        Band(edges[b], edges[b + 1], totals[b] / rate.rows, rate)
        for b, rate in enumerate(rates(happened, band, count, originals))
        if rate.rows
    ]


def calibration_error(bands: list[Band]) -> float:
    """The gap between what was promised and what came true, averaged over the rows."""
    gaps = [abs(band.promised - band.came_true.share) for band in bands]
    return float(np.average(gaps, weights=[band.came_true.rows for band in bands]))


def brier(happened: Array, p: Array) -> float:
    """1/m · Σ (p − y)², where y is 1 if it happened. It is 0 for a perfect forecast."""
    happened, p = outcomes(happened, p)
    return float(np.mean((p - happened) ** 2))
