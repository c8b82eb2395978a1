"""Which cells are numbers, however a country writes them."""

import re
from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from classlab.tables.table import BLANKS, Column
from mlcore.arrays import Array

# In a column of numbers, these all mean that there is none.
GAPS = sorted(
    {blank.lower() for blank in BLANKS}
    | {"none", "-", "--", "–", "—", ".", "..", "n.a.", "missing", "inf", "-inf", "+inf", "infinity"}
    | {"-infinity", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#nv"}
)
ORNAMENT = r"[$€£¥₹₩₽%]"
OWED = r"^\(([\d.,]+)\)$|^([\d.,]+)-$"  # Accounts write −5 as (5) or 5-.
SPACED = r"(\d)[ '’](\d\d\d)"  # 1 234 and 1'234
MEASURE = r"^(?P<number>[+-]?[.,]?\d[\d.,]*) ?(?P<unit>(?:m[23]|[a-zA-Zа-яμ°/])*)$"
OTHER = {".": ",", ",": "."}


def _pattern(point: str, group: str) -> str:
    digits = rf"([0-9]+|[1-9][0-9]{{0,2}}({group}[0-9]{{2,3}})*{group}[0-9]{{3}})"
    return rf"^[+-]?({digits}({point}[0-9]+)?|{point}[0-9]+|[0-9]+\.)([eE][+-]?[0-9]+)?$"


STYLES = {".": _pattern(r"\.", ","), ",": _pattern(",", r"\.")}
_STYLES = {mark: re.compile(pattern) for mark, pattern in STYLES.items()}
_PLAIN = re.compile(r"-?[0-9]+(\.([0-9]{1,2}|[0-9]{4,}))?")


def marks(cell: str) -> list[str]:
    """The decimal marks with which a cell is a number: both for 12 or 1,234, and none for text."""
    if _PLAIN.fullmatch(cell):
        return ["."] if "." in cell else [".", ","]
    text = re.sub(rf"{ORNAMENT}|(?<=\d)[ '’](?=\d\d\d)", "", normalize("NFKC", cell))
    text = re.sub(OWED, r"-\1\2", text.strip().replace("−", "-"))
    return [mark for mark, style in _STYLES.items() if style.match(text)]


def is_word(cell: str) -> bool:
    return cell.strip().lower() not in GAPS and not marks(cell)


def decimal_mark(sample: Iterable[str], usual: str) -> tuple[str, list[str]]:
    """The mark that most of these cells need, and a note. `usual` settles 1,234 alone."""
    found = [(cell, marks(cell)) for cell in sample if "," in cell or "." in cell]
    commas, points = (sum(fits == [mark] for _, fits in found) for mark in ",.")
    mark = "," if commas > points else "."
    if commas == points and any("," in cell for cell, fits in found if fits):
        mark = usual
    if commas and points:
        return mark, ["Numbers have both decimal marks, so each column is judged by its own."]
    return mark, ["Numbers are read with a decimal comma."] * (mark == ",")


def read_column(name: str, cells: Any, mark: str = ".") -> Column:
    """A column from an Arrow array of text. `mark` is the table's decimal mark."""
    plain = cells = pa.chunked_array(cells)
    if mark == ",":  # A point makes the cast fail, for it may stand between thousands.
        plain = pc.replace_substring(pc.replace_substring(cells, ".", "!"), ",", ".")
    numbers, words = _cast(plain), ()
    if numbers is None:
        numbers = _cast(pc.if_else(pc.is_in(plain, pa.array(BLANKS)), None, plain))
    if numbers is None:
        numbers, words = _untidy(cells, mark)
    return Column(name, finite(numbers), cells, words)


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


def _untidy(cells: Any, mark: str) -> tuple[Any, Any]:
    """The numbers and the words among cells with gaps, spaces, units, currency or thousands."""
    encoded = cells.combine_chunks().dictionary_encode()
    typed = pc.utf8_trim_whitespace(pc.utf8_normalize(encoded.dictionary, "NFKC"))
    text = pc.replace_substring_regex(pc.replace_substring(typed, "−", "-"), ORNAMENT, "")
    for _ in range(2):  # Matches cannot overlap, so each pass takes every other gap.
        text = pc.replace_substring_regex(text, SPACED, r"\1\2")
    text = pc.replace_substring_regex(pc.utf8_trim_whitespace(text), OWED, r"-\1\2")
    text = _without_unit(text)
    values = _settled({point: _numbers(text, point) for point in STYLES}, mark)
    values = np.where(pc.ends_with(typed, "%"), values / 100, values)
    word = pc.and_not(np.isnan(values), pc.is_in(pc.utf8_lower(typed), pa.array(GAPS)))
    return values[encoded.indices], cells.filter(word.take(encoded.indices))


def _without_unit(text: Any) -> Any:
    """5 kg is 5, where every number in the column has that same unit."""
    units = pc.extract_regex(text, MEASURE).drop_null().field("unit").unique()
    if len(units) != 1 or not units[0].as_py():
        return text
    return pc.replace_substring_regex(text, MEASURE, r"\1")


def _numbers(text: Any, point: str) -> Array:
    """The cells as numbers with this decimal mark, and NaN where they are not that."""
    plain = pc.replace_substring(pc.replace_substring(text, OTHER[point], ""), point, ".")
    numbers = pc.if_else(pc.match_substring_regex(text, STYLES[point]), plain, None)
    return numbers.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _settled(read: dict[str, Array], mark: str) -> Array:
    """One number from each cell's two readings, which differ only for the likes of 1,234."""
    sure = {m: np.sum(~np.isnan(read[m]) & np.isnan(read[OTHER[m]])) for m in read}
    mark = max(mark, OTHER[mark], key=lambda m: sure[m])  # The column outweighs the table.
    values = np.where(np.isnan(read[mark]), read[OTHER[mark]], read[mark])
    small = read[OTHER[mark]]
    thousands = abs(values) > abs(small)
    both_sure = all(sure.values())
    both_in_doubt = not any(sure.values()) and (abs(values) < abs(small)).any()
    if thousands.any() and (both_sure or both_in_doubt):
        # The column mixes the marks, so take the reading that is nearer to its other numbers.
        usual = np.nanmedian(abs(values[~thousands]))
        if np.median(abs(values[thousands])) / 1000**0.5 > usual:
            return np.where(thousands, small, values)
    return values
