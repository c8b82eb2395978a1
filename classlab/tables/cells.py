"""Which cells are numbers, however a country writes them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from statistics import median
from typing import Any
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from classlab.tables.dates import SHAPE, read_dates
from classlab.tables.table import BLANKS, Column
from classlab.tables.units import CURRENCY, is_unit, split_name, standard
from mlcore.arrays import Array

# In a column of numbers, these all mean that there is none.
GAPS = sorted(
    {blank.lower() for blank in BLANKS}
    | {"none", "-", "--", "–", "—", ".", "..", "n.a.", "missing", "inf", "-inf", "+inf", "infinity"}
    | {"-infinity"}
)
NO_CENTS = r"(\d[.,])[-–—]{1,2}$"  # A Swiss or German price may end like 120.–
NUMBER_FIRST = re.compile(rf"[^a-zA-Z0-9]{{0,9}}(?:(?:{CURRENCY})[^a-zA-Z0-9]{{0,9}})?[0-9]")
_GAPS, _BLANKS, _NO_TEXT = pa.array(GAPS), pa.array(BLANKS), pa.scalar(None, pa.string())
LIMIT = r"^(?:[<>]=?|[≤≥]) ?"  # A laboratory writes <0.5 for what is too little to measure.
OWED = r"^\(([\d.,]+)\)$|^([\d.,]+)-$"  # Accounts write −5 as (5) or 5-.
SPACED = r"(\d)[ '’](\d\d\d)"  # 1 234 and 1'234
TIDYING = [  # The characters that call for a rewrite, its pattern, and what it leaves.
    *[(" '’", SPACED, r"\1\2")] * 2,  # Matches cannot overlap, so each pass takes every other gap.
    ("-–—−", NO_CENTS, r"\100"),
    ("-−(", OWED, r"-\1\2"),
]
MEASURE = r"^(?P<number>[+-]?[.,]?\d[\d.,]*) ?(?P<unit>(?:m[23]|[a-zA-Zà-žа-я一-鿿μ°/])*)$"
HALFWAY = 1000**0.5  # As a ratio, between the two readings of 1,234.
OTHER = {".": ",", ",": "."}


def _pattern(point: str, group: str) -> str:
    digits = rf"([0-9]+|[1-9][0-9]{{0,2}}({group}[0-9]{{2,3}})*{group}[0-9]{{3}})"
    return rf"^[+-]?({digits}({point}[0-9]+)?|{point}[0-9]+|[0-9]+\.)([eE][+-]?[0-9]+)?$"


STYLES = {".": _pattern(r"\.", ","), ",": _pattern(",", r"\.")}
_STYLES = {mark: re.compile(pattern) for mark, pattern in STYLES.items()}
_LIMIT, _PLAIN = re.compile(LIMIT), re.compile(r"-?[0-9]+(\.[0-9]+)?")


def marks(cell: str) -> list[str]:
    """The decimal marks with which a cell is a number: both for 12 or 1,234, and none for text."""
    text = cell if _PLAIN.fullmatch(cell) else _bare(cell)
    return [mark for mark, style in _STYLES.items() if style.match(text)]


def _bare(cell: str) -> str:
    """A cell without its currency, its unit and the spaces between its thousands."""
    text = re.sub(rf"(?:{CURRENCY}) ?|(?<=\d)[ '’](?=\d\d\d)", "", normalize("NFKC", cell))
    text = re.sub(OWED, r"-\1\2", re.sub(NO_CENTS, r"\g<1>00", text.strip().replace("−", "-")))
    measure = re.match(MEASURE, text[:50])
    return measure["number"] if measure and is_unit(measure["unit"]) else text


def is_word(cell: str) -> bool:
    """Whether a cell is text, and no gap, number, limit or number with a unit."""
    return cell.strip().lower() not in GAPS and not marks(_LIMIT.sub("", cell))


def decimal_mark(columns: Iterable[list[str]], usual: str) -> tuple[str, set[str]]:
    """The mark that most of these cells need, and the marks that any of them needs.

    Where none needs either, 2.952 beside 454 is in the thousands, and so is 12.500 €.
    `usual` settles 1,234 alone.
    """
    found = [[(cell, marks(cell)) for cell in column] for column in columns]
    needed = [fits[0] for column in found for _, fits in column if len(fits) == 1]
    if needed:
        return max(".,", key=lambda mark: (needed.count(mark), mark == usual)), set(needed)
    mark = "."
    for column in found:
        numbers = [cell for cell, fits in column if fits]
        plain = [int(text) for text in map(_bare, numbers) if re.fullmatch("[0-9]{1,3}", text)]
        marked = [m for cell in numbers if (m := re.search(r"(\d+)([.,])\d", cell))]
        if marked and plain and median(plain) > HALFWAY * median(int(m[1]) for m in marked):
            return OTHER[marked[0][2]], set()
        # Only a small price, such as that of petrol, has three decimals.
        if any(len(m[1]) > 1 and set(re.findall(CURRENCY, m.string)) - {"%"} for m in marked):
            return OTHER[marked[0][2]], set()
        if any(m[2] == "," for m in marked):
            mark = usual
    return mark, set()


def in_doubt(column: Column) -> str:
    """A cell such as 1.234, if none of the column's first cells shows which mark is decimal."""
    if column.cells is None or column.date_order:
        return ""
    doubtful = ""
    for cell in column.texts(200):
        if "." in cell or "," in cell:
            if len(marks(re.sub(r"(?<=\d) ?[^\d\s.,]+[23.]?$", "", cell))) == 1:
                return ""
            doubtful = doubtful or cell * bool(re.search(r"\d[.,]\d{3}", cell))
    return doubtful


def read_column(name: str, cells: Any, mark: str = ".") -> Column:
    """A column from an Arrow array of text. `mark` is the table's decimal mark."""
    column = Column(name, np.empty(0), pa.chunked_array(cells))
    column = _plain(column, mark) or as_dates(column) or _untidy(column, mark, split_name(name)[1])
    if len(column.present) and column.whole:  # If any code starts with a zero, the lowest does.
        lowest = column.cells[int(np.nanargmin(column.numbers))].as_py()
        column.nominal = bool(re.fullmatch(r"0\d+", lowest.strip()))
    return column


def as_numbers(column: Column, mark: str, unit: str = "") -> Column:
    """A column that is known to hold numbers, read again with this decimal mark and unit."""
    if column.cells is None:
        return column
    return _plain(column, mark) or _untidy(column, mark, unit or split_name(column.name)[1], True)


def as_dates(column: Column, order: str = "") -> Column | None:
    """A column read as dates, if most of its first cells are, or if their `order` is known."""
    if column.cells is None:
        return None
    if not order:
        first = column.cells[:10_000].unique()[:20].to_pylist()
        days, _ = read_dates([cell for cell in first if cell.strip().lower() not in GAPS])
        if np.isnan(days).sum() >= len(days) / 2:
            return None
    encoded = column.cells.combine_chunks().dictionary_encode()
    days, order = read_dates(encoded.dictionary.to_pylist(), order)
    return replace(_spread(column, encoded, days), date_order=order)


def _plain(column: Column, mark: str) -> Column | None:
    """The column, if every cell is a plain number or is missing."""
    text = column.cells
    if mark == ",":  # A point makes the cast fail, for it may stand between thousands.
        text = pc.replace_substring(pc.replace_substring(text, ".", "!"), ",", ".")
    numbers = _cast(text)
    if numbers is None:
        numbers = _cast(pc.if_else(pc.is_in(text, _BLANKS), _NO_TEXT, text))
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


def finite(numbers: Any) -> Any:
    """Infinity counts as missing."""
    infinite = np.isinf(numbers)
    return np.where(infinite, np.nan, numbers) if infinite.any() else numbers


def _untidy(column: Column, mark: str, unit: str, known: bool = False) -> Column:
    """Numbers among cells with gaps, spaces, units, currency, limits or thousands.

    Unless the column is `known` to hold numbers written with `mark`, its cells decide both.
    """
    encoded = column.cells.combine_chunks().dictionary_encode()
    typed = pc.utf8_trim_whitespace(pc.utf8_normalize(encoded.dictionary, "NFKC"))
    shapes = dict.fromkeys("\n".join(typed.to_pylist()).translate(SHAPE).split("\n"))
    if not any(map(NUMBER_FIRST.match, shapes)):  # All is plainly text.
        return _spread(column, encoded, np.full(len(typed), np.nan))
    # Arrow compiles a pattern anew in each call, which is most of the work for a short column.
    text, limited = pc.replace_substring(typed, "−", "-"), np.zeros(len(typed), bool)
    written = "\n".join(shapes)
    if re.search(LIMIT, written, re.MULTILINE):
        limited = np.asarray(pc.match_substring_regex(typed, LIMIT))
        text = pc.replace_substring_regex(text, LIMIT, "")
    if signs := list(dict.fromkeys(re.findall(CURRENCY, written))):
        text = pc.utf8_trim_whitespace(pc.replace_substring_regex(text, f"(?:{CURRENCY}) ?", ""))
    for needs, pattern, plain in TIDYING:
        if any(character in written for character in needs):
            text = pc.replace_substring_regex(text, pattern, plain)
    units = pc.extract_regex(text, MEASURE).drop_null().field("unit").unique().to_pylist()
    if len(set(map(standard, units))) == 1 or set(map(standard, units)) <= {"", standard(unit)}:
        text = pc.replace_substring_regex(text, MEASURE, r"\1")  # 5 kg is 5 where all is in kg.
    read = {point: _numbers(text, point) for point in STYLES}
    values, mark = (_preferring(read, mark), mark) if known else _settled(read, mark)
    values = np.where(pc.ends_with(typed, "%"), values / 100, values)
    limited = limited & ~np.isnan(values)
    if not known and np.sum(~np.isnan(values) & ~limited) < 5 * limited.sum():
        values[limited], limited[:] = np.nan, False  # "<30" and ">30" are categories.
    return replace(
        _spread(column, encoded, values),
        mark=mark,
        units=tuple(filter(None, [*signs, *units])) or column.units,
        limits=tuple(typed.filter(limited).to_pylist()),
    )


def _spread(column: Column, encoded: Any, values: Array) -> Column:
    """The column in which each different cell has its value, or is a word where that is NaN."""
    lower = pc.utf8_lower(pc.utf8_trim_whitespace(encoded.dictionary))
    word = np.isnan(values) & ~np.asarray(pc.is_in(lower, _GAPS))
    rows = np.asarray(encoded.indices)
    words = column.cells if word.all() else column.cells.filter(word[rows])
    return replace(column, numbers=finite(values)[rows], words=words)


def _numbers(text: Any, point: str) -> Array:
    """The cells as numbers with this decimal mark, and NaN where they are not that."""
    plain = pc.replace_substring(pc.replace_substring(text, OTHER[point], ""), point, ".")
    numbers = pc.if_else(pc.match_substring_regex(text, STYLES[point]), plain, _NO_TEXT)
    return numbers.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _preferring(read: dict[str, Array], mark: str) -> Array:
    return np.where(np.isnan(read[mark]), read[OTHER[mark]], read[mark])


def _settled(read: dict[str, Array], mark: str) -> tuple[Array, str]:
    """One number from each cell's two readings, which differ only for 1,234, and the mark."""
    sure = {m: np.sum(~np.isnan(read[m]) & np.isnan(read[OTHER[m]])) for m in read}
    mark = max(mark, OTHER[mark], key=lambda m: sure[m])  # The column outweighs the table.
    values = _preferring(read, mark)
    small = read[OTHER[mark]]
    thousands = abs(values) > abs(small)
    both_sure = all(sure.values())
    both_in_doubt = not any(sure.values()) and (abs(values) < abs(small)).any()
    if thousands.any() and (both_sure or both_in_doubt):
        # The column mixes the marks, so take the reading that is nearer to its other numbers.
        usual = np.nanmedian(abs(values[~thousands]))
        if np.median(abs(values[thousands])) / HALFWAY > usual:
            return np.where(thousands, small, values), OTHER[mark]
    return values, mark
