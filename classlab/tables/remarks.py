"""Sentences about cells whose reading a user should check."""

import re

import numpy as np

from classlab.tables.clock import TIME, as_time, read_times
from classlab.tables.dates import CALENDAR, DAY_AND_MONTH, as_date
from classlab.tables.numerals import FIGURE_FIRST, OWED, in_doubt
from classlab.tables.table import BLANKS, Column, Table
from classlab.tables.wording import count, quoted
from mlcore.arrays import Array
from mlcore.data import letter_case

FEW_BANDS = 10  # So few values such as "18-24" or "2nd" are meant as categories.
JUDGED_CELLS = 1000
ISO_DATE = re.compile(r"\d{4}-\d\d-(\d\d)")
HALF_CONVERTED = (
    "only the dates up to the 12th are real dates, and the rest are text. A spreadsheet has "
    "probably swapped their day and month: check them."
)
PADDED = re.compile(r" *0\d+ *")
OUT_OF = re.compile(r" *[\d.,]+ ?/ ?\d+ *")  # A mark, such as 7/10.


def shown(value: float, form: str = "") -> str:
    """A value of a column of this `form` as it was read, with no mark between thousands."""
    if np.isnan(value):
        return ""
    if form == "date" and CALENDAR[0] <= value <= CALENDAR[1]:
        return as_date(value)
    return as_time(value) if form == "time" else f"{value:.12g}"


def stray_words(columns: list[Column]) -> list[str]:
    return [
        f"{quoted([column.name])} holds {column.form or 'number'}s, so text in "
        f"{count(len(column.words), 'cell')} counts as missing: "
        f"{quoted(column.words[:1000].unique().to_pylist(), 3)}."
        for column in columns
        if len(column.words)
    ]


def nearly_numbers(columns: list[Column]) -> list[str]:
    """For columns of categories that a user may have meant as numbers, why they are not."""
    notes = []
    if ticks := [column.name for column in columns if column.is_tick]:
        notes.append(f"In {quoted(ticks)}, what counts is whether a cell is filled in or empty.")
    for column in columns:
        cells = column.texts(JUDGED_CELLS) if column.nominal else []
        if padded := next(filter(PADDED.fullmatch, cells), ""):
            notes.append(
                f"{quoted([column.name])} has values that start with a zero, such as "
                f"{quoted([padded])}, so each of its values counts as a category."
            )
        if column.nominal or not len(column.words):
            continue
        words = column.words[:1000].unique().to_pylist()
        figures = column.variety > FEW_BANDS and all(map(FIGURE_FIRST.match, words))
        mixed = len(column.present) and all(any(map(str.isdigit, word)) for word in words)
        marks = all(map(OUT_OF.fullmatch, words))
        if not len(column.present) and all(map(TIME.fullmatch, words)):
            notes.append(f"{quoted([column.name])} has few different times, so each is a category.")
        elif column.mixed_units:
            notes.append(
                f"{quoted([column.name])} mixes {quoted(column.mixed_units)}, so each value "
                "counts as a category: convert them to one unit."
            )
        elif figures or mixed or marks or len(column.present) > len(column.words):
            notes.append(
                f"{quoted([column.name])} has values that are not plain numbers, such as "
                f"{quoted(words[:1])}, so each of its values counts as a category."
            )
    return notes


def as_read(columns: list[Column]) -> list[str]:
    """An example of each notation that could be taken another way."""
    notes: list[str] = []
    doubts: list[str] = []
    for column in columns:
        name = quoted([column.name])
        if column.mixed_units:
            notes.append(f"{name} mixes {quoted(column.mixed_units)}, which are not converted.")
        cells = column.texts(200) if column.cells is not None and column.extent[0] < 0 else []
        if owed := [cell for cell in cells if re.match(OWED, cell.strip())][:1]:
            notes.append(f"In {name}, the likes of {quoted(owed)} are negative, as in accounts.")
        if column.whole and "None" in map(str.title, column.texts(200)):
            notes.append(f"In {name}, “None” counts as missing: if it means 0, write that.")
        if column.limits:
            notes.append(
                f"In {name}, the likes of {quoted(column.limits[:1])} count as that limit."
            )
        if column.date_order and len(column.present):
            row = int(np.isnan(column.numbers).argmin())
            cell, day = column.texts(row + 1)[row], as_date(column.numbers[row])
            differs = column.cells is not None and not cell.startswith(day)
            example = f", and {quoted([cell])} is {day}" * differs
            notes.append(f"The dates in {name} are counted in days since 1970{example}.")
            notes += [f"In {name}, {HALF_CONVERTED}"] * _is_half_converted(column)
        elif column.clock and len(column.present):
            row = int(np.isnan(column.numbers).argmin())
            cell, value = column.texts(row + 1)[row], column.numbers[row]
            is_rescaled = cell.count(":") == 2 and not np.isclose(read_times([cell])[0], value)
            taken = f"taken for {as_time(value)}, as training had it, and so " * is_rescaled
            example = f"{quoted([cell])} is {taken}{value:.6g}"
            notes.append(f"The times in {name} count as hours: {example}.")
        elif len(doubts) < 3 and (cell := in_doubt(column)):
            value = shown(column.numbers[column.texts(200).index(cell)])
            doubts.append(f"In {name}, {quoted([cell])} is read as {value or 'missing'}.")
    return notes + doubts


def _is_half_converted(column: Column) -> bool:
    """A spreadsheet that expects the other order converts 3/4/24, and leaves 13/4/24 as text."""
    texts = set(column.texts(JUDGED_CELLS))
    days = [int(found[1]) for text in texts if (found := ISO_DATE.match(text))]
    left = [found.groups() for text in texts if (found := DAY_AND_MONTH.match(text))]
    return min(len(days), len(left)) > 2 and max(days) <= 12 < min(max(map(int, p)) for p in left)


def wild_cells(columns: list[Column], row_numbers: Array) -> list[str]:
    notes = []
    for column in columns:
        if (code := column.missing_code) is not None:
            notes.append(
                f"{quoted([column.name])} is {shown(code)} in "
                f"{count(int(np.sum(column.numbers == code)), 'cell')}, far from all the rest, "
                "so that counts as missing."
            )
        if len(rows := column.wild_rows[column.numbers[column.wild_rows] != code]):
            cells = ", ".join(
                f"{shown(column.numbers[i], column.form)} in row {row_numbers[i]}" for i in rows[:3]
            )
            notes.append(
                f"{quoted([column.name])} has {count(len(rows), 'cell')} far from all the rest: "
                f"{cells}{', …' * (len(rows) > 3)}. Standardising pulls such cells in first."
            )
    return notes


def two_scales(columns: list[Column]) -> list[str]:
    """Columns such as heights, of which some were typed in metres and some in centimetres."""
    notes = []
    for column in columns:
        values = np.sort(column.present[:JUDGED_CELLS])
        if len(values) < 10 or values[0] <= 0 or column.form or len(column.wild_rows):
            continue
        gap = int(np.diff(np.log(values)).argmax()) + 1
        small, large = np.median(values[:gap]), np.median(values[gap:])
        apart = values[gap] > 10 * values[gap - 1] and column.variety > FEW_BANDS
        tight = values[gap - 1] < 100 * values[0] and values[-1] < 20 * values[gap]
        if apart and tight and any(0.75 < large / small / factor < 1.33 for factor in (100, 1000)):
            notes.append(
                f"{quoted([column.name])} may mix two units: some values are near {small:g}, and "
                f"the rest near {large:g}. If so, convert them to one."
            )
    return notes


def foreign_words(table: Table) -> str:
    """The words by which a user can tell whether an older encoding was guessed rightly."""
    import pyarrow.compute as pc

    if not table.encoding:
        return ""
    texts = table.names
    for cells in (column.cells for column in table.columns if column.cells is not None):
        texts += cells.filter(pc.invert(pc.string_is_ascii(cells))).unique()[:8].to_pylist()
    words = dict.fromkeys(w for text in texts for w in re.split("[ \t]", text) if not w.isascii())
    telling = sorted(words, key=lambda word: any(map(str.isdigit, word)))  # Prices say little.
    return f"Read as {table.encoding}, the file has {quoted(telling, 8)}." if words else ""


def doubtful_case(columns: list[Column]) -> list[str]:
    """What was made of each column whose letter case may or may not mean something."""
    notes = []
    for column in columns:
        if column.cells is not None and not letter_case.is_habit(column.counts):
            texts = quoted(letter_case.variants(column.counts)[0])
            taken = "different values" if column.case_matters else "one value"
            notes.append(
                f"In {quoted([column.name])}, the likes of {texts} differ only in letter case, "
                f"and are taken as {taken}."
            )
    return notes


def doubtful_class(label: Column) -> str:
    """A question, where a mark for "missing" is common enough in the label to be a class."""
    if label.cells is None or label.numeric:
        return ""
    codes, texts = label.spellings
    typed = label.cells.combine_chunks().dictionary_encode().dictionary.to_pylist()
    for text, cell, rows in zip(texts, typed, np.bincount(codes), strict=True):
        if not text and cell.strip() in BLANKS[1:] and rows >= max(2, len(codes) / 20):
            return (
                f"The label is {quoted([cell])} in {count(rows, 'row')}, which are left out as "
                "having none. Is it a class?"
            )
    return ""
