"""A block of statistics for each class, such as "Mean, oak, 9", below the data."""

from typing import Any

from classlab.tables.numerals import is_word, marks
from classlab.tables.readers.first_rows import Row
from classlab.tables.readers.surroundings import LONGEST, texts_of
from classlab.tables.readers.titles import is_title
from mlcore.arrays import Array

SAMPLE = 400  # Rows of data whose words are known.


def group_summary_rows(cells: list[Any], rows: Array, empty: Array) -> dict[int, Row]:
    """The last of `rows`, if they follow an empty one and only name statistics and classes."""
    ends = rows[len(rows) // 2 :][-3 * LONGEST :]
    if not (starts := [k for k, i in enumerate(ends[:-1]) if i - 1 in empty]):
        return {}
    last = texts_of(cells, ends)
    for k in starts:
        data, block = texts_of(cells, rows[rows < ends[k]][:SAMPLE]), last[k:]
        if _is_summary(block, data):
            return dict(zip(ends[k:].tolist(), block, strict=True))
    return {}


def _is_summary(block: list[Row], data: list[Row]) -> bool:
    known: set[str] = {cell for row in data for cell in row}
    titles = [[j for j, c in enumerate(row) if c not in known and is_title(c)] for row in block]
    if titles[0] and not any(map(marks, block[0])):  # A heading, with a row for each class below.
        pairs = zip(block, titles, strict=True)
        return all(found or {*filter(is_word, row)} <= known for row, found in pairs)
    if not all(titles):
        return False
    # Among categories, "Average" may be one more.
    values = [row[titles[0][0]] for row in data]
    is_category = any(map(is_word, values)) and len(set(values)) < len(values) / 2
    written = [row[found[0]] for row, found in zip(block, titles, strict=True)]
    return not is_category and len(set(written)) < len(written)
