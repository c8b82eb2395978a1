"""How often something holds within each group of rows, and how far to trust that."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.metrics import accuracy_interval, yes_or_no


class Rate(NamedTuple):
    """So many hits in so many rows. With no rows, its share and its interval are NaN."""

    hits: int
    rows: int
    repeats: int = 0  # Rows that are copies of others among them, and so add no evidence.

    @property
    def share(self) -> float:
        return self.hits / self.rows if self.rows else np.nan

    @property
    def interval(self) -> tuple[float, float]:
        """Where the true share lies, with 95% confidence."""
        m = self.rows - self.repeats
        return accuracy_interval(self.share, m) if m else (np.nan, np.nan)


def rates(
    hit: ArrayLike, group: ArrayLike, count: int, originals: Array | None = None
) -> list[Rate]:
    """The rate of `hit` in each of the groups 0 to count − 1.

    In `originals`, a row and its copies have the same number.
    """
    hit, group = yes_or_no(hit), np.asarray(group)
    once = group if originals is None else np.unique(originals * count + group) % count
    hits, rows, distinct = (np.bincount(g, minlength=count) for g in (group[hit], group, once))
    return list(map(Rate, hits.tolist(), rows.tolist(), (rows - distinct).tolist()))


def band_edges(values: Array, bands: int = 4) -> Array:
    """Round numbers that cut these values into bands of about equal size.

    A band takes in its lower edge, and none is empty. Missing values are ignored.
    """
    known = np.sort(values[~np.isnan(values)])
    edges: list[float] = []
    for share in np.arange(1, bands) / bands:
        # An edge may move past a quarter of a band's rows, to reach a number with fewer digits.
        places = share + np.array([-1, 0, 1]) / (4 * bands)
        low, exact, high = np.quantile(known, places, method="higher")
        if exact == known[0]:  # So many rows share the lowest value that they make a band alone.
            low = exact = high = known[known > exact].min(initial=known[-1])
        if (above := known[known < low].max(initial=known[0])) < exact:
            aim = exact if low < high else (above + exact) / 2
            rounded = (float(f"{aim:.{digits}g}") for digits in range(1, 18))
            edges.append(next((edge for edge in rounded if above < edge <= high), exact))
    return np.array(edges)[np.unique(known.searchsorted(edges), return_index=True)[1]]
