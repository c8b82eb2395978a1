"""Where the data begins in a text file or a sheet: below any titles, column names and units."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise
from statistics import median_high
from typing import NamedTuple

from classlab.tables.cells import decimal_mark, is_word, marks
from classlab.tables.limits import check_shape
from classlab.tables.table import quoted
from mlcore.archive import Refusal

Row = list[str]
HEAD = 200  # Rows that are enough to judge by.
WIDE = 40  # And columns, from each end.


class Layout(NamedTuple):
    names: Row  # Empty where there is no header.
    start: int  # The first row of data.
    width: int
    mark: str
    notes: list[str]


def find_layout(head: Sequence[Row], header: bool | None, usual_mark: str = ".") -> Layout:
    """Judge a table by its first rows. `header` overrules whether one of them holds the names."""
    rows = {i: [cell.strip() for cell in row] for i, row in enumerate(head) if "".join(row).strip()}
    if not rows:
        raise Refusal("The file is empty.")
    body = list(rows.values())[len(rows) // 2 :]
    width = max(Counter(map(len, body)).items(), key=lambda pair: pair[::-1])[0]
    check_shape(0, width)
    columns = {
        j: [row[j] for row in body[-15:] if j < len(row)]
        for j in range(width)
        if not WIDE <= j < width - WIDE
    }
    numeric = [
        j
        for j, cells in columns.items()
        if sum(bool(marks(cell)) for cell in cells) > sum(map(is_word, cells))
    ]
    usual = median_high(map(_filled, body))
    full = [i for i, row in rows.items() if _filled(row) > usual / 2 and not _comment(row, width)]
    full = full or list(rows)
    at = None if header is False else _header(rows, full, numeric, width)
    if header and at is None:
        at = full[0]
    names = [] if at is None else rows[at]
    if len(names) == width - 1 and any(row[width - 1 :] not in ([], [""]) for row in body):
        names = ["", *names]  # R writes no name above the row names.
    if names:
        names = [names[0].removeprefix("# "), *names[1:]]

    def is_data(i: int) -> bool:
        row = rows[i]
        if at is None:  # Above the first full row, a row with gaps is data and a title is not.
            return i >= full[0] or (
                len(row) == width and _numbers(row, numeric) > 0 == _words(row, numeric)
            )
        units = numeric and all(
            j < len(row) and (row[j] == "-" or is_word(row[j])) for j in numeric[1:] or numeric
        )
        return i > at and not (units and _numbers(row, numeric) == 0 and i == at + 1)

    start = next(filter(is_data, rows), None)
    if start is None:
        raise Refusal("The file has column names but no rows of data.")
    skipped = [" ".join(row) for i, row in rows.items() if i < start and i != at]
    notes = [f"Skipped above the data: {quoted(skipped, 3)}."] if skipped else []
    sample = (row[j] for i, row in rows.items() if i >= start for j in numeric if j < len(row))
    mark = decimal_mark(islice(sample, 1000), usual_mark)
    notes += ["Numbers are read with a decimal comma."] * (mark == ",")
    return Layout(names, start, max(width, len(names)), mark, notes)


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _comment(row: Row, width: int) -> bool:
    return row[0].startswith(("#", "%", "```")) and len(row) != width


def _numbers(row: Row, numeric: list[int]) -> int:
    return sum(bool(marks(row[j])) for j in numeric if j < len(row))


def _words(row: Row, numeric: list[int]) -> int:
    return sum(is_word(row[j]) for j in numeric if j < len(row))


def _has_corner(rows: dict[int, Row], i: int, width: int) -> bool:
    """R and pandas leave the corner above the row names empty."""
    names, below = rows[i], [row[0] for k, row in rows.items() if k > i][:20]
    if names[0] or not len(set(names)) == len(names) == width > 1 or len(set(below)) < len(below):
        return False
    return below[:2] in (["0", "1"], ["1", "2"]) or (len(below) > 2 and all(map(is_word, below)))


def _header(rows: dict[int, Row], full: list[int], numeric: list[int], width: int) -> int | None:
    """The row of names: the fullest of those with words where the rows below have numbers."""
    for i in rows:
        if i <= full[0] and _has_corner(rows, i, width):
            return i
    above, run = [], 0
    for i in full:
        wordy = _words(rows[i], numeric) >= max(_numbers(rows[i], numeric), 1)
        above += [i] * wordy
        run = 0 if wordy else run + 1
        if run == 3:
            break
    if above:
        # Of two equal rows, the first is the header only if the second repeats it or holds units.
        best = max(above, key=lambda i: (len({c for c in rows[i] if c[:1] not in "(["}), i))
        return next(i for i in above if rows[i] == rows[best])
    if not numeric:  # All is text, and a name is unlike the values below it.
        at = max(full[:3], key=lambda i: _filled(rows[i]) >= _filled(rows[full[-1]]))
        below = [row for i, row in rows.items() if i > at and row != rows[at]]
        shared = {
            j
            for row in below
            for j, name in enumerate(rows[at])
            if name and row[j : j + 1] == [name]
        }
        return at if len(shared) <= len(rows[at]) // 5 else None
    return full[0] if _numbered(rows[full[0]], [rows[i] for i in full[1:]], width) else None


def _numbered(row: Row, below: list[Row], width: int) -> bool:
    """Whether a row of numbers names the columns: 0, 1, 2, … or, beside a word, years."""
    values = [float(cell) for cell in row if re.fullmatch(r"\d+(\.\d+)?", cell)]
    steps = {b - a for a, b in pairwise(values)}
    words = [j for j, cell in enumerate(row) if is_word(cell)]
    new = [j for j in words if all(other[j : j + 1] != [row[j]] for other in below)]
    if new != words or not steps or len(values) < width - 3:
        return False
    if steps == {1} and row.count("0") == 1 and values[0] == 0:
        return bool(new) or (len(values) > 2 and row not in below)
    few = [j for j in new if len({tuple(other[j : j + 1]) for other in below}) <= len(below) / 4]
    return len(values) > 2 and bool(few) and (steps == {1} or (min(steps) > 0 and len(values) > 5))
