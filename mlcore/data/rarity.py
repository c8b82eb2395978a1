"""Make one class rare, to see how a model and its accuracy behave when a class is."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.refusal import Refusal

FEWEST_ROWS = 5  # So that the usual split, which holds out a fifth, has the class on both sides.


def make_rare(y: ArrayLike, rare: object, share: float, seed: int = 0) -> Array:
    """The row numbers to keep, in order, so that class `rare` is about this share of them.

    All other rows stay, and r of its own, where r / (r + others) = share. It keeps at least five
    rows, and gains none. With the same seed, a larger share keeps the rows of a smaller one.
    """
    if not 0 < share < 1:
        raise Refusal(f"The share must be between 0 and 1, not {share!r}.")
    kept = np.ravel(y) != rare
    own = np.flatnonzero(~kept)
    if not len(own):
        raise Refusal("The class to make rare has no rows in this data.")
    r = max(round(kept.sum() * share / (1 - share)), FEWEST_ROWS)
    kept[np.random.default_rng(seed).permutation(own)[:r]] = True
    return np.flatnonzero(kept)
