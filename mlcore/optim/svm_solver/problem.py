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
        free, ends = self.free(), [self.rising().max(axis=-1), self.falling().min(axis=-1)]
        middle = np.where(np.isfinite(ends), ends, ends[::-1]).mean(axis=0)
        count = free.sum(axis=-1)
        return np.where(count, (self.residual * free).sum(axis=-1) / np.maximum(count, 1), middle)
