"""Cells read again, once a user or a model has said how they are written."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from classlab.tables.cells import as_dates, as_numbers, as_times, read_column
from classlab.tables.clock import as_time, has_seconds, is_by_stopwatch
from classlab.tables.dates import from_counts
from classlab.tables.numerals import OTHER, in_doubt, own_mark
from classlab.tables.saved_reading import Notation
from classlab.tables.table import Column, Table
from classlab.tables.units import check_units, split_name, standard
from classlab.tables.wording import quoted
from mlcore.refusal import Refusal

SPRINT = 0.1  # Hours. Among times up to six minutes, those under one are written as 58.20.


def overruled(table: Table, mark: str | None, date_order: str | None) -> Table:
    """The table with a user's choice of decimal mark, and of the order in dates such as 1/2/24."""

    def again(column: Column) -> Column:
        if column.date_order:
            return (date_order and as_dates(column, date_order)) or column
        return as_numbers(column, mark) if mark and column.numeric else column

    return replace(table, columns=list(map(again, table.columns))) if mark or date_order else table


def with_footer(table: Table) -> Table:
    """The table with the rows that were set aside as totals or remarks."""
    if not table.footer:
        return table
    places, columns = np.append(table.row_numbers, list(table.footer)), []
    order = np.argsort(places)
    for column, *more in zip(table.columns, *table.footer.values(), strict=True):
        cells = pa.chunked_array([*column.cells.chunks, pa.array(more, column.cells.type)])
        longer = read_column(column.name, cells.take(order), column.mark)
        columns.append(replace(longer, units=column.units or longer.units))
    return replace(table, columns=columns, places=places[order])


def as_trained(column: Column, trained: Notation | None, table_mark: str) -> Column:
    """A new file's column, read as in training. `table_mark` is what its other numbers prove."""
    if trained is None:
        return column if column.date_order else as_numbers(column, column.mark)
    if trained.date_order:
        return _dated(column, trained)
    if trained.clock:
        return _timed(column, trained)
    if column.form:
        raise Refusal(
            f"{quoted([column.name])} holds {column.form}s, but held numbers in training."
        )
    marks = [column.mark]
    if cell := in_doubt(column):
        thousands = "," if "." in cell else "."  # Nobody gives whole numbers three decimals.
        likely = thousands if trained.whole else own_mark(column) or table_mark or trained.mark
        marks = [likely, OTHER[likely]]
    readings = [as_numbers(column, mark, trained.unit) for mark in marks]
    readings = [replace(one, numbers=one.without(trained.missing_code)) for one in readings]
    check_units(column.name, readings[0].units, trained.unit)
    if readings[0].in_shares and not trained.in_shares:
        in_percent = [replace(one, numbers=one.numbers * 100) for one in readings]
        if trained.counts_percent:
            readings = [*(_bare_as_typed(one, column, trained) for one in in_percent), *in_percent]
        elif standard(trained.unit) == "%":  # Under such a name, 0.8 may be 0.8% or 80%.
            readings = in_percent + readings
    elif trained.in_shares and not readings[0].in_shares and _is_named_in_percent(column):
        readings = [replace(one, numbers=one.numbers / 100) for one in readings] + readings
    best = min(readings, key=lambda one: trained.is_far(one.present).sum())
    return best if trained.is_far(best.present).sum() <= len(best.present) / 2 else readings[0]


def _bare_as_typed(scaled: Column, column: Column, trained: Notation) -> Column:
    """Beside 80%, a 3 may be a share of 300%, but is likelier what it was in training."""
    is_bare = np.array(["%" not in text for text in column.texts()])
    if not is_bare.any():
        return scaled
    bare = as_numbers(replace(column, cells=column.cells.filter(is_bare)), scaled.mark)
    if bare.extent[1] <= 1:
        return scaled
    numbers = scaled.numbers.copy()
    numbers[is_bare] = bare.without(trained.missing_code)
    return replace(scaled, numbers=numbers)


def _is_named_in_percent(column: Column) -> bool:
    return "%" in (*column.units, standard(split_name(column.name)[1]))


def _dated(column: Column, trained: Notation) -> Column:
    """Dates as text, or as the numbers that a spreadsheet or a program wrote in their place."""
    earliest, latest = trained.extremes or (trained.low, trained.high)
    dated = as_dates(column, trained.date_order, (earliest + latest) / 2)
    if dated and (len(dated.present) or not len(dated.words)):
        return dated
    days = from_counts(column.numbers, (trained.low + trained.high) / 2)
    if days is None and (cell := next(filter(str.strip, column.texts()), "")):
        raise Refusal(
            f"{quoted([column.name])} must hold dates such as 2024-03-01, as it did in "
            f"training, and not {quoted([cell])}."
        )
    return column if days is None else replace(column, numbers=days, date_order=trained.date_order)


def _timed(column: Column, trained: Notation) -> Column:
    """A plain number is refused, since it may count hours, minutes or a share of the day, unless
    it fits a stopwatch's training times as seconds.

    23:57 in a text file is taken for hours, where a workbook knows that it is minutes. So if only
    one of the two files has seconds, and only the other reading fits the range, that one is taken.
    """
    timed = as_times(column, known=True)
    if not timed and not (len(column.present) or len(column.words)):
        return column
    if not timed:
        seconds = replace(column, numbers=column.numbers / 3600, clock=True)
        plain = len(column.present) and not column.units
        if plain and trained.high < SPRINT and not trained.is_far(seconds.present).any():
            return seconds
        cell = next(filter(str.strip, column.texts()))
        raise Refusal(
            f"{quoted([column.name])} must hold times such as {as_time(trained.high)}, as in "
            f"training, and not {quoted([cell])}."
        )
    texts = column.texts()
    colons, hours = np.array([text.count(":") for text in texts]), timed.numbers.copy()
    in_seconds = np.full(len(texts), is_by_stopwatch(list(set(texts)))) | (colons == 2)
    for rows, factor in ((in_seconds, 60), (~in_seconds & (colons == 1), 1 / 60)):
        given = hours[rows & ~np.isnan(hours)]
        if has_seconds(given) == trained.has_seconds or trained.has_seconds == (factor > 1):
            continue
        if trained.is_far(given).sum() > len(given) / 2 >= trained.is_far(given * factor).sum():
            hours[rows] *= factor
    return replace(timed, numbers=hours)
