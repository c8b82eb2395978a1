"""A column of numbers as people type them: with gaps, units, currency, limits or thousands."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from classlab.tables.dates import SHAPE
from classlab.tables.numerals import (
    AND_OVER,
    AS_TEXT,
    CENTS_LAST,
    CHOICES,
    ERROR,
    FOOTNOTE,
    GAPS,
    GRADE,
    HALF,
    HALFWAY,
    LIMIT,
    MEASURE,
    MINUS,
    NO_CENTS,
    NOTHING,
    OTHER,
    OTHER_DIGITS,
    OWED,
    RAISED,
    STYLES,
)
from classlab.tables.table import TOP_GRADE, Column
from classlab.tables.units import CURRENCY, is_unit, spelt_out
from mlcore.arrays import Array

NUMBER_FIRST = re.compile(rf"[^a-zA-Z0-9]{{0,9}}(?:(?:{CURRENCY})[^a-zA-Z0-9]{{0,9}})?[0-9]")
_GAPS, NO_TEXT = pa.array(GAPS), pa.scalar(None, pa.string())
SAME_UNIT = 1.5  # The closest of the usual units, a mile and a kilometre, differ by 1.6 times.
SPACED = r"(\d)[ '’](\d\d\d)"  # 1 234 and 1'234
TIDYING = [  # The characters that call for a rewrite, its pattern, and what it leaves.
    ("='", AS_TEXT, r"\1"),
    ("±/", ERROR, r"\1"),
    ("[*†", FOOTNOTE, r"\1\2"),
    *[(" '’", SPACED, r"\1\2")] * 2,  # Matches cannot overlap, so each pass takes every other gap.
    ("-–—−", NO_CENTS, r"\100"),
    ("–", MINUS, r"-\1"),
    ("-−(", OWED, r"-\1\2"),
]


def finite(numbers: Any) -> Any:
    """Infinity counts as missing."""
    infinite = np.isinf(numbers)
    return np.where(infinite, np.nan, numbers) if infinite.any() else numbers


def read_untidy(column: Column, mark: str, unit: str, known: bool = False) -> Column:
    """Numbers among cells with gaps, spaces, units, currency, limits or thousands.

    Unless the column is `known` to hold numbers written with `mark`, its cells decide both.
    """
    encoded = column.cells.combine_chunks().dictionary_encode()
    typed = pc.utf8_trim_whitespace(encoded.dictionary)
    if not pc.all(pc.string_is_ascii(typed)).as_py():
        typed = pc.replace_substring_regex(typed, HALF, rf"\1{mark}5")
        typed = pc.utf8_normalize(pc.replace_substring_regex(typed, RAISED, r"\1^"), "NFKC")
        typed = pa.array([text.translate(OTHER_DIGITS) for text in typed.to_pylist()], typed.type)
    shapes = dict.fromkeys("\n".join(typed.to_pylist()).translate(SHAPE).split("\n"))
    if not any(map(NUMBER_FIRST.match, shapes)) or (not known and _are_choices(shapes)):
        return spread(column, encoded, np.full(len(typed), np.nan))
    # Arrow compiles a pattern anew in each call, which is most of the work for a short column.
    text, limited = pc.replace_substring(typed, "−", "-"), np.zeros(len(typed), bool)
    written = "\n".join(shapes)
    if re.search(LIMIT, written, re.MULTILINE):
        limited = np.asarray(pc.match_substring_regex(typed, LIMIT))
        text = pc.replace_substring_regex(text, LIMIT, "")
    if "0+" in written:
        limited = limited | np.asarray(pc.match_substring_regex(text, AND_OVER))
        text = pc.replace_substring_regex(text, AND_OVER, r"\1")
    if signs := list(dict.fromkeys(re.findall(CURRENCY, written))):
        text = pc.replace_substring_regex(text, CENTS_LAST, r"\1.\3\2")
        text = pc.replace_substring_regex(text, NOTHING, "0") if "-" in written else text
        text = pc.utf8_trim_whitespace(pc.replace_substring_regex(text, f"(?:{CURRENCY}) ?", ""))
    for needs, pattern, plain in TIDYING:
        if any(character in written for character in needs):
            text = pc.replace_substring_regex(text, pattern, plain)
    measures = pc.extract_regex(text, MEASURE).drop_null()
    units = measures.field("unit").unique().to_pylist()
    kinds = set(map(spelt_out, units))
    if len(kinds) == 1 or kinds <= {"", spelt_out(unit)} or _unit_is_implied(measures, kinds, mark):
        text = pc.replace_substring_regex(text, MEASURE, r"\1")  # 5 kg is 5 where all is in kg.
    read = {point: _numbers(text, point) for point in STYLES}
    values, mark = (_preferring(read, mark), mark) if known else _settled(read, mark)
    if "-" in written and not (abs(values) > TOP_GRADE).any():
        values = np.where(pc.match_substring_regex(typed, GRADE), np.nan, values)
    rows = np.bincount(encoded.indices, minlength=len(typed))
    values, in_shares = _on_one_scale(values, np.asarray(pc.ends_with(typed, "%")), rows, known)
    limited = limited & ~np.isnan(values)
    if not known and np.sum(~np.isnan(values) & ~limited) < 5 * limited.sum():
        values[limited], limited[:] = np.nan, False  # "<30" and ">30" are categories.
    return replace(
        spread(column, encoded, values),
        mark=mark,
        in_shares=in_shares,
        units=tuple(filter(None, [*signs, *units])) or column.units,
        limits=tuple(typed.filter(limited).to_pylist()),
    )


def _are_choices(shapes: Collection[str]) -> bool:
    return any(re.match(CHOICES, shape) for shape in shapes) and not any("000" in s for s in shapes)


def _unit_is_implied(measures: Any, units: set[str], mark: str) -> bool:
    """Whether some numbers have one unit and the rest none, and both are of much the same size.

    Beside 17/20, any number up to 20 is out of 20.
    """
    out_of = re.fullmatch(r"/(\d\d+)", max(units, default=""))
    if len(units) != 2 or "" not in units or not (out_of or is_unit(max(units))):
        return False
    values = abs(_numbers(measures.field("number"), mark))
    if out_of:
        return not (values > int(out_of[1])).any()
    bare = np.asarray(pc.equal(measures.field("unit"), ""))
    groups = [values[rows & (values > 0)] for rows in (bare, ~bare)]
    if not all(map(len, groups)):
        return False
    small, large = sorted(map(np.median, groups))
    return bool(large < SAME_UNIT * small)


def _on_one_scale(values: Array, signed: Array, rows: Array, known: bool) -> tuple[Array, bool]:
    """The values where some are `signed` with %, and whether 81% has become 0.81.

    Beside 81%, 0.71 is a share and 71 is a percentage. If most `rows` are written like 71, they
    stay so, unless the column is `known` from training, whose scale it is given later.
    """
    sized = abs(values) > 0
    percentages, bare = abs(values[signed & sized]), abs(values[~signed & sized])
    # A tenth is halfway, as a ratio, between a share and its percentage.
    if not len(percentages) or not len(bare) or np.median(bare) < np.median(percentages) / 10:
        return np.where(signed, values / 100, values), bool(signed.any())
    in_shares = known or rows[signed & sized].sum() >= rows[~signed & sized].sum()
    return (values / 100 if in_shares else values), bool(in_shares)


def spread(column: Column, encoded: Any, values: Array) -> Column:
    """The column in which each different cell has its value, or is a word where that is NaN."""
    lower = pc.utf8_lower(pc.utf8_trim_whitespace(encoded.dictionary))
    word = np.isnan(values) & ~np.asarray(pc.is_in(lower, _GAPS))
    rows = np.asarray(encoded.indices)
    words = column.cells if word.all() else column.cells.filter(word[rows])
    return replace(column, numbers=finite(values)[rows], words=words)


def _numbers(text: Any, point: str) -> Array:
    """The cells as numbers with this decimal mark, and NaN where they are not that."""
    plain = pc.replace_substring(pc.replace_substring(text, OTHER[point], ""), point, ".")
    numbers = pc.if_else(pc.match_substring_regex(text, STYLES[point]), plain, NO_TEXT)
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
