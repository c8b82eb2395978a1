"""The rows of data in a text file or a sheet, as a table."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, repeat, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from classlab.tables.cells import read_column
from classlab.tables.limits import check_filled, check_shape
from classlab.tables.numerals import is_word
from classlab.tables.readers.first_rows import Row
from classlab.tables.readers.group_summaries import group_summary_rows
from classlab.tables.readers.header import HEAD, NO_ROWS, Layout
from classlab.tables.readers.possible_points import points_in
from classlab.tables.readers.summaries import summary_rows
from classlab.tables.readers.surroundings import (
    divider_rows,
    footer_rows,
    rows_apart,
    rows_like,
    side_columns,
    unused_rows,
)
from classlab.tables.readers.titles import MARK_SCHEME
from classlab.tables.table import ABSENT, Column, Table, unique_names
from classlab.tables.wording import count, quoted
from mlcore.arrays import Array
from mlcore.data.columns import loosely
from mlcore.refusal import Refusal


def has_text(row: Row) -> bool:
    return any(map(str.strip, row))


def columns_of(rows: Iterable[Row], layout: Layout) -> list[Any]:
    """Rows of any length, from the first of data, as Arrow columns. Short ones gain empty cells."""
    rows, width = iter(rows), layout.width
    height = number = short = filled = 0  # Of the rows, `number` counts those that are not empty.
    chunks: list[list[Any]] = [[] for _ in range(width)]
    while batch := list(islice(rows, 1 + 500_000 // width)):
        for row in filter(has_text, batch):
            number, short = number + 1, short + (len(row) < width)
            if has_text(row[width:]):
                raise Refusal(
                    f"Row {number:,} of the data has {len(row):,} values where the table has "
                    f"{width:,} columns: put quotes around any value that holds the separator."
                )
        height, filled = height + len(batch), filled + sum(map(len, batch))
        check_shape(height, width)
        check_filled(height * width, filled)
        columns = zip_longest([""] * width, *batch, fillvalue="")
        for chunk, cells in zip(chunks, columns, strict=False):
            chunk.append(pa.array(cells[1:], pa.string()))
    if short:
        layout.notes.append(f"{count(short, 'row')} ended early, so the last cells are missing.")
    return [pa.chunked_array(chunk) for chunk in chunks]


def assemble(cells: list[Any], layout: Layout) -> Table:
    """The table in columns of text, without empty rows, repeated names and surroundings."""
    typed = [*layout.names, *[""] * (layout.width - len(layout.names))]
    notes = layout.notes
    used = [j for j, name in enumerate(typed) if name or not _is_empty(cells[j])]
    if len(used) < len(typed):
        notes.append(f"Skipped {count(len(typed) - len(used), 'empty column')}.")
    _check_one_list([typed[j] for j in used])
    if side := side_columns(cells, used, typed):
        first = (
            text for j in side for text in [typed[j], *cells[j].unique()[:3].to_pylist()] if text
        )
        notes.append(f"Skipped what stands beside the table: {quoted(list(first), 3)}.")
        used = [j for j in used if j not in side]
    cells, typed = [cells[j] for j in used], [typed[j] for j in used]

    empty, drop = rows_like(cells, [""] * len(used)), np.zeros(len(cells[0]), bool)
    for what, found in (("empty row", empty), ("repeated header", rows_like(cells, typed))):
        if found := found[~drop[found]].tolist():
            drop[found] = True
            notes.append(f"Skipped {count(len(found), what)}.")
    if len(unused := unused_rows(cells, np.flatnonzero(~drop))):
        drop[unused] = True
        notes.append(f"Skipped {count(len(unused), 'row')} at the end, all alike and with no name.")
    _check_one_header(cells, typed, layout.start)
    footer = group_summary_rows(cells, np.flatnonzero(~drop), empty)
    drop[list(footer)] = True
    footer |= footer_rows(cells, np.flatnonzero(~drop), empty)
    footer = divider_rows(cells, np.flatnonzero(~drop)) | footer
    drop[list(footer)] = True
    if drop.all():
        raise Refusal(NO_ROWS)
    columns = _read(cells, drop, typed, layout.mark)
    if summaries := np.flatnonzero(~drop)[summary_rows(columns)].tolist():
        footer |= {i: [column[i].as_py().strip() for column in cells] for i in summaries}
        drop[summaries] = True
        columns = _read(cells, drop, typed, layout.mark)
    _check_one_table(columns, np.flatnonzero(~drop), layout.start)
    if apart := rows_apart(cells, np.flatnonzero(~drop), empty):
        notes.append(f"What stands below the empty row counts as data too: {quoted(apart, 3)}.")
    above = [layout.units[j] if j < len(layout.units) else "" for j in used]
    below = (points_in(row, True) for row in footer.values() if MARK_SCHEME.fullmatch(row[0]))
    for column, *units in zip(columns, above, *below, strict=True):
        given = [unit for unit in units if unit and unit != f"/{column.present.sum():g}"]
        column.units = column.units or tuple(given[:1])  # "Total points" may also be their sum.
    return Table(
        columns,
        notes,
        header=bool(layout.names),
        mark=layout.mark * layout.sure,
        places=np.flatnonzero(~drop) + layout.start + 1,
        footer={i + layout.start + 1: row for i, row in sorted(footer.items())},
    )


def _check_one_list(names: Row) -> None:
    """To fit a page, a long list is often cut in two, and each half gets the header."""
    block = list(dict.fromkeys(names))
    if 1 < len(block) < len(names) and all(block) and names == block * (len(names) // len(block)):
        raise Refusal(
            f"The columns {quoted(block)} stand side by side more than once: put the lists below "
            "each other, or give each column its own name."
        )


def _check_one_header(cells: list[Any], names: Row, start: int) -> None:
    """A table that was pasted below the first may have its columns in another order."""
    if not 1 < len(set(names) - {""}) == len(names):
        return
    found, known = np.arange(len(cells[0])), pa.array(names)
    for column in cells:
        rest = column if len(found) == len(column) else column.take(found)
        found = found[pc.is_in(pc.utf8_trim_whitespace(rest), known).to_numpy()]
        if not len(found):
            return
    for i in found[:HEAD].tolist() if len(found) < len(cells[0]) / 2 else []:
        row = [column[i].as_py().strip() for column in cells]
        if row != names and sorted(row) == sorted(names):
            raise Refusal(
                f"Row {start + i + 1:,} names the columns again in another order: give all the "
                "rows one order of columns."
            )


def _check_one_table(columns: list[Column], rows: Array, start: int) -> None:
    """Different words in every column of numbers may be the names of another table.

    That takes two more signs, of these: a gap above, several such columns, a name that is repeated.
    """
    numeric = [column for column in columns if len(column.present) > len(column.words)]
    if not numeric or not all(len(column.words) for column in numeric):
        return
    wordy = np.flatnonzero(np.isnan([column.numbers[:-2] for column in numeric]).all(axis=0))
    for i in wordy[wordy > 0][:HEAD]:
        names = {column.cells[i].as_py().strip() for column in numeric}
        if (
            len(names) < len(numeric)
            or not all(map(is_word, names))
            or any(map(ABSENT.fullmatch, names))
        ):
            continue
        repeated = sum(loosely(c.cells[i].as_py().strip()) == loosely(c.name) for c in columns)
        has_gap = (np.diff(rows[max(i - 2, 0) : i + 1]) > 1).any()  # Above it, or above its title.
        if repeated + has_gap + (has_gap and len(numeric) > 1) >= 2:
            raise Refusal(
                f"Row {start + rows[i] + 1:,} seems to begin another table, with the names "
                f"{quoted(sorted(names))}: give all the rows one header, or each table a file."
            )


def _read(cells: list[Any], drop: Array, names: Row, mark: str) -> list[Column]:
    if drop.any():
        cells = [column.filter(~drop) for column in cells]
    # Threads gain only on long columns. On short ones they would mostly wait for each other.
    with ThreadPoolExecutor(pa.cpu_count() if len(drop) > 5000 else 1) as pool:
        return list(pool.map(read_column, unique_names(names), cells, repeat(mark)))


def _is_empty(column: Any) -> bool:
    return not column[0].as_py().strip() and len(rows_like([column], [""])) == len(column)
