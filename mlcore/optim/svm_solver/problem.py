"""The dual problem of one duel, and how to tell that it is solved.

With y = ±1 for the two classes and β = yα, the problem is to

    minimise ½ βᵀQβ − yᵀβ,  where Σβ = 0 and each β lies between `low` and `high`.

Q is the kernel among the rows. The residual r = y − Qβ is the intercept that would put each row
exactly on its margin. Raising one β and lowering another gains if the first has the larger
residual, so β is optimal when no row that can rise has a larger one than any row that can fall.
"""

from typing import NamedTuple

import numpy as np

from mlcore.arrays import Array, Rows


class Problem(NamedTuple):
    """Some rows of a duel. Several duels may be stacked, padded by rows with low = high = 0."""

    beta: Array
    residual: Array
    low: Array
    high: Array

    def take(self, which: Rows | int | tuple[Array, Array]) -> "Problem":
        return Problem(*(part[which] for part in self))

    def rising(self) -> Array:
        """The residuals of the rows whose β can rise, and −∞ for the rest."""
        return np.where(self.beta < self.high, self.residual, -np.inf)

    def falling(self) -> Array:
        """The residuals of the rows whose β can fall, and ∞ for the rest."""
        return np.where(self.beta > self.low, self.residual, np.inf)

    def free(self) -> Array:
        """Which rows can do both. At the optimum they lie exactly on the margin."""
        return (self.low < self.beta) & (self.beta < self.high)

    def gap(self) -> Array:
        """How far it is from optimal. This is what `tol` limits, as in LIBSVM."""
        return self.rising().max(axis=-1) - self.falling().min(axis=-1)

    def intercept(self) -> Array:
        """b: the mean residual of the free rows or, without any, the middle of what is allowed."""
        free = self.free()
        count, total = np.count_nonzero(free, axis=-1), np.vecdot(self.residual, free)
        if count.all():
            return total / count
        ends = [self.rising().max(axis=-1), self.falling().min(axis=-1)]
        middle = np.where(np.isfinite(ends), ends, ends[::-1]).mean(axis=0)
        return np.where(count, total / np.maximum(count, 1), middle)

    def nearest_allowed(self, wish: Array) -> Array:
        """The β nearest to a wish that is within the bounds and has the same sum as this one."""
        for _ in range(2):  # A wish that is far out leaves few digits after the first shift.
            beta = wish.clip(self.low, self.high)
            excess = (beta - self.beta).sum(axis=1)
            excess *= np.abs(excess) > 1e-13 * np.abs(beta).sum(axis=1)  # Less is only rounding.
            if excess.any():
                fall = np.sign(excess)[:, None] * (self.low < self.high)
                t = line_search(wish - self.low, wish - self.high, fall, -abs(excess), 0 * excess)
                wish = wish - t[:, None] * fall
        return wish.clip(self.low, self.high)


@np.errstate(all="ignore")
def line_search(over_low: Array, over_high: Array, fall: Array, slope: Array, bend: Array) -> Array:
    """The best length t of each stacked step, along which a row's wish changes by −t·fall.

    The wishes begin so far over their bounds. The cost's slope starts at `slope`, and grows at the
    rate `bend`, plus fall² for each wish while it is between its bounds. So the slope is a broken
    line, which is followed to where it crosses 0.
    """
    each, a, b, squares = np.arange(len(fall)), over_low / fall, over_high / fall, fall * fall
    times = np.concatenate([np.zeros((len(fall), 1)), np.fmin(a, b), np.fmax(a, b)], axis=1)
    times = np.fmax(times, 0)
    times[times == np.inf] = 0
    order = times.argsort(axis=1) + times.shape[1] * each[:, None]
    times = times.take(order)
    bends = np.concatenate([bend[:, None], squares, -squares], axis=1).take(order).cumsum(axis=1)
    slopes = (bends[:, :-1] * (times[:, 1:] - times[:, :-1])).cumsum(axis=1) + slope[:, None]
    crossed = slopes >= 0
    k = np.where(crossed.any(axis=1), crossed.argmax(axis=1), slopes.shape[1])
    t = times[each, k] - np.where(k, slopes[each, k - 1], slope) / bends[each, k]
    return np.where((t > 0) & (t < np.inf), t, np.maximum(times[each, k], 1))
