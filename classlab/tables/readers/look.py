"""How a sheet looks in its spreadsheet program, as far as calamine's bare values do not show it."""

from collections import defaultdict
from dataclasses import dataclass, field

Range = tuple[tuple[int, int], tuple[int, int]]  # The first and the last cell, as (row, column).
PERCENT = "%"


@dataclass
class Look:
    """Rows and columns count from 0."""

    merged: list[Range] | None = None  # None where calamine can tell.
    # For each row, the columns that have the format PERCENT, or one of zeros such as "00000".
    formats: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    hides: set[str] = field(default_factory=set)  # "rows", "columns", or both.
    unsolved: set[int] = field(default_factory=set)  # Rows with a formula that has no result.
