"""Columns from values whose type the file gives, so that nothing about them is guessed."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from classlab.tables.cells import read_column
from classlab.tables.limits import check_shape
from classlab.tables.table import Column, Table, unique_names
from classlab.tables.untidy import finite
from classlab.tables.wording import quoted
from mlcore.io.archive import require
from mlcore.refusal import Refusal

EXACT = 2**53  # A float holds every whole number up to this.
ROW_NAMES = "the file gives it as the rows' names"


def typed_table(named: Iterable[tuple[str, Any]]) -> Table:
    """A table from names and their Arrow arrays. None stands for values that fit no column."""
    columns: list[Column] = []
    skipped = []
    for name, values in named:
        if values is None or (column := _column(name, values)) is None:
            skipped.append(name)
        else:
            columns.append(column)
        check_shape(0 if values is None else len(values), len(columns) + len(skipped))
    if not columns or not len(columns[0].numbers):
        raise Refusal("The file holds no rows of numbers or text.")
    require(len({len(column.numbers) for column in columns}) == 1)
    for column, name in zip(columns, unique_names(c.name for c in columns), strict=True):
        column.name = name
    note = f"Skipped {quoted(skipped)}: not one number or text for each row."
    return Table(columns, [note] * bool(skipped))


def _column(name: str, values: Any) -> Column | None:
    """Numbers stay numbers, and dates become ISO text. Bytes and the like give None."""
    kind, types = values.type, pa.types
    if types.is_duration(kind):
        values = pc.divide(values.cast(pa.int64()).cast(pa.float64(), safe=False), _ticks(kind))
    elif types.is_boolean(kind):
        values = pc.if_else(values, "TRUE", "FALSE")  # As a sheet shows them.
    elif types.is_timestamp(kind):
        values = _iso(values)
    elif types.is_integer(kind) and (pc.max(values).as_py() or 0) > EXACT:
        values = values.cast(pa.string())  # An identifier, which must keep its last digits.
    kind = values.type
    if types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind):
        numbers = values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        return Column(name, finite(numbers))
    if types.is_nested(kind):
        return None
    try:
        return read_column(name, values.cast(pa.string()).fill_null(""))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None


def declared_numbers(cells: Any, gaps: tuple[str, ...]) -> Any:
    """Cells that are declared numbers, as such. If one is not, they all stay text."""
    try:
        return pc.if_else(pc.is_in(cells, pa.array(gaps)), None, cells).cast(pa.float64())
    except pa.ArrowInvalid:
        return cells


def _ticks(kind: Any) -> int:
    return {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}[kind.unit]


def _iso(times: Any) -> Any:
    """To the second, in UTC where they have a zone. Midnight is the date alone."""
    text = times.cast(pa.timestamp("s"), safe=False).cast(pa.string())
    return pc.replace_substring(text, " 00:00:00", "")
