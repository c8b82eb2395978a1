"""Where the table stands in a text file or a sheet: below titles and names, and above totals."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise, zip_longest
from statistics import median_high
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from classlab.tables.cells import decimal_mark, is_word, marks, read_column
from classlab.tables.limits import check_shape
from classlab.tables.table import Table, counted, quoted, unique_names
from mlcore.archive import Refusal

Row = list[str]
HEAD = 200  # Rows that are enough to judge by.
WIDE = 40  # And columns, from each end.
TOTAL = re.compile(
    r"(?i)(grand |sub)?(total[e]?|totals|totaal|sum|summe|suma|somme|gesamt|mean|average"
    r"|mittelwert|moyenne|итого|всего|合计|合計|총계)\W*"
)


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
        j: [row[j] for row in body[-30:] if j < len(row)]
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
    mark = decimal_mark(islice(sample, 2000), usual_mark)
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


def _header(rows: dict[int, Row], full: list[int], numeric: list[int], width: int) -> int | None:
    """The row of names: the fullest of those with words where the rows below have numbers."""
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


def columns_of(rows: Iterable[Row], layout: Layout) -> list[Any]:
    """Rows of any length, from the first of data, as Arrow columns. Short ones gain empty cells."""
    rows, width, count, short = iter(rows), layout.width, 0, 0
    chunks: list[list[Any]] = [[] for _ in range(width)]
    while batch := list(islice(rows, 1 + 500_000 // width)):
        for number, row in enumerate(batch, layout.start + count + 1):
            if len(row) > width and "".join(row[width:]).strip():
                raise Refusal(
                    f"Row {number:,} has {len(row):,} values where the table has {width:,} "
                    "columns: put quotes around any value that holds the separator."
                )
            short += len(row) < width and bool("".join(row).strip())
        count += len(batch)
        check_shape(count, width)
        columns = zip_longest([""] * width, *batch, fillvalue="")
        for chunk, cells in zip(chunks, columns, strict=False):
            chunk.append(pa.array(cells[1:], pa.string()))
    if short:
        layout.notes.append(f"{counted(short, 'row')} ended early, so the last cells are missing.")
    return [pa.concat_arrays(chunk) for chunk in chunks]


def assemble(cells: list[Any], layout: Layout) -> Table:
    """The table in these columns of text, without empty rows, repeated names and a footer."""
    typed = [*layout.names, *[""] * (layout.width - len(layout.names))]
    notes, drop = layout.notes, np.zeros(len(cells[0]), bool)
    for what, pattern in (("empty row", [""] * len(typed)), ("repeated header", typed)):
        found = _rows_like(cells, pattern)
        if found := found[~drop[found]].tolist():
            drop[found] = True
            notes.append(f"Skipped {counted(len(found), what)}.")
    for i in np.flatnonzero(~drop)[:-11:-1]:
        if not (footer := _footer(cells, i)):
            break
        drop[i] = True
        notes.append(f"Skipped below the data: {quoted([footer])}.")
    if drop.all():
        raise Refusal("The file has column names but no rows of data.")
    if drop.any():
        cells = [column.filter(~drop) for column in cells]
    used = [j for j, name in enumerate(typed) if name or not _is_empty(cells[j])]
    if len(used) < len(typed):
        notes.append(f"Skipped {counted(len(typed) - len(used), 'empty column')}.")
    names = unique_names(typed[j] for j in used)
    columns = [read_column(n, cells[j], layout.mark) for n, j in zip(names, used, strict=True)]
    return Table(columns, notes, header=bool(layout.names))


def _rows_like(cells: list[Any], row: Row) -> Any:
    """The numbers of the rows that equal this one. Each column narrows the search."""
    found = pa.array(np.arange(len(cells[0])))
    for column, value in zip(cells, row, strict=True):
        if len(found):
            found = found.filter(pc.equal(pc.utf8_trim_whitespace(column.take(found)), value))
    return found.to_numpy()


def _is_empty(column: Any) -> bool:
    return not column[0].as_py().strip() and len(_rows_like([column], [""])) == len(column)


def _footer(cells: list[Any], i: int) -> str:
    """The text of row i if it is a total or a lone remark, and not data."""
    filled = [(column, text) for column in cells if (text := column[i].as_py()).strip()]
    column, text = filled[0]
    lone = len(filled) == 1 < len(cells) and is_word(text)
    if (lone or TOTAL.fullmatch(text.strip())) and len(_rows_like([column], [text.strip()])) == 1:
        return " ".join(text for _, text in filled) if i else ""
    return ""
