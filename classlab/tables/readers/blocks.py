"""A first column that names each block of rows once, as a merged cell does when saved as CSV."""

from typing import Any

import numpy as np
import pyarrow.compute as pc

from classlab.tables.numerals import is_word

SAMPLE = 1000  # Rows, most of which must be empty before the whole column is looked at.


def filled_down(cells: Any) -> Any | None:
    """The column with each name beside all its rows. None unless it is written in blocks."""
    if np.mean(_are_written(cells[:SAMPLE])) > 0.5:
        return None
    starts = np.flatnonzero(_are_written(cells))
    heights = np.diff(starts, append=len(cells))
    if len(starts) < 2 or starts[0] > 0 or heights.min() < 2:
        return None
    names = cells.take(starts).to_pylist()
    if len(set(names)) < len(names) or not all(map(is_word, names)):
        return None
    return cells.take(np.repeat(starts, heights))


def _are_written(cells: Any) -> Any:
    return pc.not_equal(pc.utf8_trim_whitespace(cells), "").to_numpy()
