"""Values of a new file that lie far outside what a model was trained on, and the likely cause."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from classlab.tables.remarks import shown
from classlab.tables.saved_reading import Notation
from classlab.tables.table import Column
from classlab.tables.wording import quoted


def far_values(column: Column, trained: Notation) -> Iterator[tuple[int, str]]:
    """Each such value's position, and a sentence about it."""
    far, form = trained.is_far(column.numbers), trained.form
    lowest, highest = trained.extremes or (trained.low, trained.high)
    seen = f"{shown(lowest, form)} to {shown(highest, form)} in training"
    if trained.long_tail:
        trained = replace(trained, low=lowest, high=highest)
        far &= trained.is_far(column.numbers)
    elif trained.extremes:
        usual = f"{shown(trained.low, form)} to {shown(trained.high, form)}"
        seen += f", and from {usual} without its wild cells"
    are_shares = _are_shares(column, trained)
    far |= are_shares & (column.numbers > 0)
    name, most = quoted([column.name]), far.sum() > max(len(column.present) / 2, 1)
    for row in np.flatnonzero(far).tolist():
        value = column.numbers[row]
        cause = (
            "it may be a share, and no percentage" if are_shares else _cause(value, trained, most)
        )
        yield row, f"{name} is {shown(value, form)}, but ran from {seen}: {cause}."


def _are_shares(column: Column, trained: Notation) -> bool:
    """Whether all lie from 0 to 1, as percentages do in an xls file, and training's ran to 100."""
    are_small = 0 <= column.extent[0] <= column.extent[1] <= 1 and not column.whole
    return are_small and 50 < trained.high <= 100 and (trained.whole or len(column.present) > 4)


def _cause(value: float, trained: Notation, most: bool) -> str:
    """`most` says whether most of the column is far off, as with another unit."""

    def fits(factor: float) -> bool:
        margin = (trained.high - trained.low) / 10
        has_sign = value * trained.low > 0 or value * trained.high > 0
        return has_sign and trained.low - margin <= value * factor <= trained.high + margin

    if trained.form:
        return "the model knows nothing of that time"
    if trained.in_shares and fits(1 / 100):
        return "the % sign may be missing"
    if (set(f"{abs(value):.0f}") == {"9"} and abs(value) > 9) or value in (0, -1):
        return "it may be a code for a missing value"
    if factors := list(filter(fits, (10, 100, 1000, 0.1, 0.01, 0.001))):
        factor = min(factors, key=lambda f: abs(value * f - (trained.low + trained.high) / 2))
        size = f"{factor} times too small" if factor > 1 else f"{1 / factor:.0f} times too large"
        return f"it may be {size}, through another unit or a misplaced mark"
    return "the column may be in another unit" if most else "it may be mistyped"
