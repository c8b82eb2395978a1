"""Is one model really better than another, or was it lucky in the rows that both were judged on?

Each test gives a two-sided p-value: the chance of a gap at least this wide between two equally good
models. All are paired, so a row that both get right, or both wrong, is no evidence either way.
Classes are the numbers 0 to K − 1.
"""

from collections.abc import Callable
from math import erfc, sqrt

import numpy as np

from mlcore.arrays import Array
from mlcore.metrics import Tally, share_below

SWAPS = 2000  # Near p = 0.05, this many leave an error of about 0.005.
ROUNDING = 1e-12  # Gaps that differ by less are the same gap.


def mcnemar(y: Array, first: Array, second: Array) -> float:
    """McNemar's exact test of two models' accuracies, from their predictions.

    Of the n rows that only one gets right, each would fall to either like the toss of a coin. If
    the worse model has b of them, p = 2 · Σᵢ₌₀ᵇ C(n, i) / 2ⁿ.
    """
    y, first, second = map(np.ravel, (y, first, second))
    wins, losses = np.sum((first == y) & (second != y)), np.sum((first != y) & (second == y))
    n, i = wins + losses, np.arange(min(wins, losses))
    log_choose = np.r_[0, np.log((n - i) / (i + 1)).cumsum()]  # C(n, i) itself would overflow.
    return min(1.0, 2 * float(np.exp(log_choose - n * np.log(2)).sum()))


def swap_test(y: Array, first: Array, second: Array, measure: Callable[[Tally], Array]) -> float:
    """McNemar's idea for any measure of a tally, such as `Tally.f1`: a permutation test.

    Toss a coin for each row to swap the two models' answers, and see how often the gap between them
    is as wide as the real one. Rows with the same label and answers are tossed together.
    """
    K = max(y.max(), first.max(), second.max()) + 1
    codes, counts = np.unique(
        np.ravel_multi_index((y, first, second), (K,) * 3), return_counts=True
    )
    label, a, b = (np.eye(K)[k] for k in np.unravel_index(codes, (K,) * 3))
    differ = (a != b).any(axis=1)
    swapped = np.random.default_rng(0).binomial(counts[differ], 0.5, (1 + SWAPS, differ.sum()))
    swapped[0] = 0  # The real outcome is one of those that count.
    called, right = swapped @ (b - a)[differ], swapped @ ((b - a) * label)[differ]
    one = Tally(counts @ label, counts @ a + called, counts @ (a * label) + right)
    other = Tally(counts @ label, counts @ b - called, counts @ (b * label) - right)
    gaps = np.abs(measure(one) - measure(other))
    return float(np.mean(gaps >= gaps[0] - ROUNDING))


def delong(y: Array, first: Array, second: Array) -> float:
    """DeLong's test of two models' AUCs, from their m × K scores.

    An AUC is a mean over rows, so the gap's variance follows from how the rows' parts in it vary
    within each class. The gap is then taken to be normally distributed.
    """
    present = np.unique(y)
    if len(present) < 2:
        return 1.0
    parts = np.mean(
        [_parts(first[:, k], y == k) - _parts(second[:, k], y == k) for k in present], 0
    )
    gap, by_class = parts.sum() / 2, (parts[y == k] for k in present)
    # A class of one row has no spread to measure, so all of its part counts as chance.
    variance = sum(len(d) * d.var(ddof=1) if len(d) > 1 else d[0] ** 2 for d in by_class)
    return 1.0 if abs(gap) < ROUNDING else erfc(abs(gap) / max(sqrt(2 * variance), ROUNDING))


def _parts(scores: Array, positive: Array) -> Array:
    """Each row's part in the AUC. The positives' parts add up to it, and so do the negatives'."""
    parts, high, low = np.empty(len(scores)), scores[positive], scores[~positive]
    parts[positive] = share_below(high, low) / len(high)
    parts[~positive] = share_below(-low, -high) / len(low)
    return parts
