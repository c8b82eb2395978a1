"""A whole column of cells, read as numbers, dates or words."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from classlab.tables.clock import TIME, is_by_stopwatch, read_times
from classlab.tables.dates import read_dates
from classlab.tables.labels import is_named_as_amount
from classlab.tables.numerals import GAPS, SCHOOL_CLASS, own_mark
from classlab.tables.table import BLANKS, Column
from classlab.tables.units import split_name
from classlab.tables.untidy import NO_TEXT, finite, read_untidy, spread

_BLANKS = pa.array(BLANKS)
FEW_TIMES = 20  # So few, if they repeat, are categories: a timetable's slots, or ratios as 1:10.


def read_column(name: str, cells: Any, mark: str = ".") -> Column:
    """A column from an Arrow array of text. `mark` is the table's decimal mark."""
    column = Column(name, np.empty(0), pa.chunked_array(cells))
    mark = own_mark(column) or mark
    tidy = (
        _as_school_classes(column) or _plain(column, mark) or as_dates(column) or as_times(column)
    )
    column = tidy or read_untidy(column, mark, split_name(name)[1])
    words = column.words[:FEW_TIMES].to_pylist() if len(column.words) and not tidy else []
    if words and len(column.present) and is_by_stopwatch(words + column.texts(FEW_TIMES)):
        column = as_times(column, known=True) or column  # The first are all under a minute.
    if len(column.present) and column.whole:  # If any code starts with a zero, the lowest does.
        lowest = column.cells[int(np.nanargmin(column.numbers))].as_py()
        column.nominal = _is_code(lowest.strip(), name)
    return column


def as_numbers(column: Column, mark: str, unit: str = "") -> Column:
    """A column that is known to hold numbers, read again with this decimal mark and unit."""
    if column.cells is None or column.clock:
        return column
    return _plain(column, mark) or read_untidy(
        column, mark, unit or split_name(column.name)[1], True
    )


def as_dates(column: Column, order: str = "", near: float | None = None) -> Column | None:
    """A column read as dates, if most of its first cells are, or if their `order` is known."""
    if column.cells is None:
        return None
    if not order:
        first = column.cells[:10_000].unique()[:20].to_pylist()
        days, _ = read_dates([cell for cell in first if cell.strip().lower() not in GAPS])
        if np.isnan(days).sum() >= len(days) / 2:
            return None
    encoded = column.cells.combine_chunks().dictionary_encode()
    days, order = read_dates(encoded.dictionary.to_pylist(), order, near)
    return replace(spread(column, encoded, days), date_order=order)


def as_times(column: Column, known: bool = False) -> Column | None:
    """A column read as times, if most of its first cells are, or if it is `known` to hold them."""
    if column.cells is None:
        return None
    if not known:
        first = column.cells[:10_000].unique()[: FEW_TIMES + 1].to_pylist()
        are_slots = any(TIME.fullmatch(cell.strip()) for cell in first)
        few = are_slots and len(first) <= min(FEW_TIMES, len(column.cells) / 2)
        if few or np.isnan(read_times(first)).mean() >= 0.5:
            return None
    encoded = column.cells.combine_chunks().dictionary_encode()
    hours = read_times(encoded.dictionary.to_pylist(), known=True)
    return None if np.isnan(hours).all() else replace(spread(column, encoded, hours), clock=True)


def _is_code(cell: str, name: str) -> bool:
    """02108 is a code. So is 04, unless the column's name says that it is a mark or a quantity."""
    return bool(re.fullmatch(r"0\d+", cell)) and not is_named_as_amount(name)


def _as_school_classes(column: Column) -> Column | None:
    """The column as words, if all are such as 7A or 2E1, which look like 7 amperes and 2 × 10¹."""
    if not any(SCHOOL_CLASS.fullmatch(cell.strip()) for cell in column.texts(10)):
        return None
    encoded = column.cells.combine_chunks().dictionary_encode()
    text = spread(column, encoded, np.full(len(encoded.dictionary), np.nan))
    words = text.words.unique().to_pylist()
    return text if all(SCHOOL_CLASS.fullmatch(word.strip()) for word in words) else None


def _plain(column: Column, mark: str) -> Column | None:
    """The column, if every cell is a plain number or is missing."""
    text = column.cells
    if mark == ",":  # A point makes the cast fail, for it may stand between thousands.
        text = pc.replace_substring(pc.replace_substring(text, ".", "!"), ",", ".")
    numbers = _cast(text)
    if numbers is None:
        numbers = _cast(pc.if_else(pc.is_in(text, _BLANKS), NO_TEXT, text))
    return (
        None if numbers is None else replace(column, numbers=finite(numbers), words=(), mark=mark)
    )


def _cast(text: Any) -> Any:
    """The numbers, or None unless every cell is a plain one."""
    try:
        text[:50].cast(pa.float64())  # A cast that fails still goes through every cell.
        return text.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
