"""Where the data begins in a text file or a sheet: below any titles, column names and units."""

from collections.abc import Sequence
from typing import NamedTuple

from classlab.tables.numerals import decimal_mark
from classlab.tables.readers.first_rows import Head, Row
from classlab.tables.readers.possible_points import points_in
from classlab.tables.readers.subheadings import gives_points, is_data
from classlab.tables.units import is_unit
from classlab.tables.wording import quoted
from mlcore.refusal import Refusal

HEAD = 200  # Rows that are enough to judge by.
AS_IN_R = "The header is one name short, so the first column is taken for row names, as in R."
NO_ROWS = "The file has column names but no rows of data."


class Layout(NamedTuple):
    """The columns' names, and the row at which the data begins."""

    names: Row  # Empty where there is no header.
    start: int  # The first row of data.
    width: int
    mark: str
    notes: list[str]
    sure: bool = False  # Whether any number leaves no doubt about the decimal mark.
    units: Sequence[str] = ()  # For each column, from the rows above the data.
    row_names: bool = False  # Whether the header has no cell above the first column.


def find_layout(rows: Sequence[Row], header: bool | None, usual_mark: str = ".") -> Layout:
    """Judge a table by its first rows. `header` overrules whether one of them holds the names."""
    head = Head(rows)
    at = None if header is False else head.header(first=bool(header))
    if header and at is None:
        at = head.full[0]
    start = next((i for i in head.rows if is_data(head, i, at)), None)
    if start is None:
        raise Refusal(NO_ROWS)
    names, naming = ([] if at is None else head.names(at)), [at]
    above: list[int | None] = [start - 2, start - 1]
    if at in above and (joined := head.names_on_two_rows(start - 2, names)):
        names, naming = joined, above
    skipped = [i for i in head.rows if i < start and i not in naming]
    lines = [" ".join(head.rows[i]) for i in skipped]
    notes = [f"Skipped above the data: {quoted(lines, 3)}."] if skipped else []
    row_names = at is not None and len(names) > len(head.rows[at]) and naming == [at]
    notes += [AS_IN_R] * row_names
    data = head.below(start - 1)[: max(1000 // max(len(head.numeric), 1), 1)]
    sample = ([row[j] for row in data if j < len(row)] for j in head.numeric)
    mark, needed = decimal_mark(sample, usual_mark)
    if len(needed) > 1:
        notes.append("Numbers have both decimal marks, so each column is judged by its own.")
    elif needed == {","}:
        notes.append("Numbers are read with a decimal comma.")
    under_names = head.rows.get(at + 1, []) if at is not None and at + 1 in skipped else []
    units = _units_in(head, skipped, under_names)
    width = max(head.width, len(names))
    return Layout(names, start, width, mark, notes, bool(needed), units, row_names)


def _units_in(head: Head, rows: list[int], under_names: Row) -> Row:
    """The possible points in any of these rows, or else the units right under the names."""
    points = (points_in(head.rows[i], gives_points(head, i)) for i in rows)
    bare = [cell.strip("()[] -") for cell in under_names]
    return next(filter(any, points), [cell if is_unit(cell) else "" for cell in bare])
