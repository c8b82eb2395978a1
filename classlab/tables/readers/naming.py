"""How much likelier a row is to hold the columns' names than one more example.

Each cell is evidence. A name is mostly a word, and seldom comes again in its column. An example's
cell is new, or of a new shape, about as often as those below it are (Good and Turing's estimate).
"""

import re
from collections import Counter
from collections.abc import Iterable
from math import log

from classlab.tables.labels import is_named_as_label
from classlab.tables.numerals import FIGURE_FIRST, GAPS
from classlab.tables.table import ABSENT

USUAL = re.compile(r"(?i)((first|last|full|pupil|student) ?)?(name|id)|pupil|student|nom(bre)?")
NUMBER, LETTERS = re.compile(r"[-+]?[\d.,]*\d([eE][-+]?\d+)?"), re.compile(r"\D+")
# These are rough, and only their order of magnitude matters.
HEADER_ODDS = 5  # That a file has a header.
RECURS = 0.1  # The chance that a name, such as "Late", is also one of its column's values.
RECURS_SMALL = 0.03  # The same in small letters, which values have more often than names.
IS_FIGURE = 0.05  # The chance that a name is such as 2024 or "5 min".
USUAL_ODDS = 1000  # For a word such as "Name" or "Result".


def is_usual_name(cell: str) -> bool:
    return is_named_as_label(cell) or bool(USUAL.fullmatch(cell))


def are_names(columns: Iterable[tuple[str, list[str]]]) -> bool:
    """From each of a row's cells, with those below it."""
    return log(HEADER_ODDS) + sum(log(_odds(cell, below)) for cell, below in columns) > 0


def _odds(cell: str, below: list[str]) -> float:
    values = Counter(other for other in below if other and (other == cell or not _is_gap(other)))
    if not values or (_is_gap(cell) and cell not in values):
        return 1
    shapes = Counter(map(_shape, values.elements()))
    is_figure, is_new_shape = FIGURE_FIRST.match(cell), _shape(cell) not in shapes
    if is_figure:
        return IS_FIGURE / (_chance_of_new(shapes) if is_new_shape else 1)
    if cell in values:
        return (RECURS_SMALL if cell.islower() else RECURS) / (1 - _chance_of_new(values))
    odds = (1 - RECURS) / _chance_of_new(shapes if is_new_shape else values)
    return max(odds, 1) * (USUAL_ODDS if is_usual_name(cell) else 1)


def _is_gap(cell: str) -> bool:
    return cell.lower() in GAPS or bool(ABSENT.fullmatch(cell))


def _shape(cell: str) -> str:
    """All words have one shape. So do all plain numbers, and S1 and S20."""
    return "a" if LETTERS.fullmatch(cell) else NUMBER.sub("0", cell)


def _chance_of_new(counts: Counter[str]) -> float:
    return (list(counts.values()).count(1) + 0.5) / (counts.total() + 1)
