"""The rows of data in a text file or a sheet, as a table."""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from classlab.tables.cells import is_word, read_column
from classlab.tables.limits import check_filled, check_shape
from classlab.tables.readers.header import Layout, Row
from classlab.tables.table import Table, counted, quoted, unique_names
from mlcore.refusal import Refusal

TOTAL = re.compile(
    r"(?i)(grand |sub)?(total[e]?|totals|totaal|sum|summe|suma|somme|gesamt|mean|average"
    r"|mittelwert|moyenne|итого|всего|合计|合計|총계)\W*"
)


def has_text(row: Row) -> bool:
    return any(map(str.strip, row))


def columns_of(rows: Iterable[Row], layout: Layout) -> list[Any]:
    """Rows of any length, from the first of data, as Arrow columns. Short ones gain empty cells."""
    rows, width = iter(rows), layout.width
    count = number = short = filled = 0  # Of the rows, `number` counts those that are not empty.
    chunks: list[list[Any]] = [[] for _ in range(width)]
    while batch := list(islice(rows, 1 + 500_000 // width)):
        for row in filter(has_text, batch):
            number, short = number + 1, short + (len(row) < width)
            if has_text(row[width:]):
                raise Refusal(
                    f"Row {number:,} of the data has {len(row):,} values where the table has "
                    f"{width:,} columns: put quotes around any value that holds the separator."
                )
        count, filled = count + len(batch), filled + sum(map(len, batch))
        check_shape(count, width)
        check_filled(count * width, filled)
        columns = zip_longest([""] * width, *batch, fillvalue="")
        for chunk, cells in zip(chunks, columns, strict=False):
            chunk.append(pa.array(cells[1:], pa.string()))
    if short:
        layout.notes.append(f"{counted(short, 'row')} ended early, so the last cells are missing.")
    return [pa.chunked_array(chunk) for chunk in chunks]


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
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        columns = list(
            pool.map(lambda name, j: read_column(name, cells[j], layout.mark), names, used)
        )
    return Table(columns, notes, header=bool(layout.names))


def _rows_like(cells: list[Any], row: Row) -> Any:
    """The numbers of the rows that equal this one. Each column narrows the search."""
    found = np.arange(len(cells[0]))
    for column, value in zip(cells, row, strict=True):
        if len(found):
            rest = column if len(found) == len(column) else column.take(found)
            found = found[pc.equal(pc.utf8_trim_whitespace(rest), value).to_numpy()]
    return found


def _is_empty(column: Any) -> bool:
    return not column[0].as_py().strip() and len(_rows_like([column], [""])) == len(column)


def _footer(cells: list[Any], i: int) -> str:
    """The text of row i if it is a total or a lone remark, and not data."""
    filled = [(column, text) for column in cells if (text := column[i].as_py()).strip()]
    if not filled:
        return ""
    column, text = filled[0]
    lone = len(filled) == 1 < len(cells) and is_word(text)
    if (lone or TOTAL.fullmatch(text.strip())) and len(_rows_like([column], [text.strip()])) == 1:
        return " ".join(text for _, text in filled) if i else ""
    return ""
