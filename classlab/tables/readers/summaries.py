"""Rows of totals and statistics, known by their numbers, whatever language their titles are in."""

import re

import numpy as np
import pyarrow.compute as pc

from classlab.tables.limits import MOST_CLASSES
from classlab.tables.numerals import GAPS
from classlab.tables.readers.surroundings import LONGEST
from classlab.tables.readers.titles import LONG_TOTAL, is_title
from classlab.tables.table import Column
from mlcore.arrays import Array

FEWEST = 5  # Rows of data that a summary needs.
JUDGED = 20  # Columns of each kind that are enough to judge by.
TITLED, BY_HAND = 4, 2000  # The columns that may hold a title, in a table of so many rows.
ROUNDING = 0.51  # Of the last digit that is shown.
LUCK = 0.01  # A match that chance would give more often than this shows nothing.


@np.errstate(over="ignore", invalid="ignore")  # An enormous cell is refused later.
def summary_rows(columns: list[Column]) -> list[int]:
    """The positions of the rows that sum up other rows."""
    numbers = [column for column in columns if column.numeric and len(column.present)][:JUDGED]
    texts = [column for column in columns if not column.numeric][:JUDGED]
    if not numbers:
        return []
    if len(numbers[0].numbers) <= FEWEST:
        return _last_among_names(numbers, texts)
    ending = _at_the_end(numbers)
    late = _examples_among(ending, numbers, texts)
    found = {*_by_title(numbers, _titled(texts), _named(numbers, texts)), *ending} - late
    found.update(_last_among_names(numbers, texts))
    return sorted(found.union(*(_under_each_group(c, numbers) for c in columns[:TITLED])))


def _last_among_names(numbers: list[Column], texts: list[Column]) -> list[int]:
    """The last row, if it is a sum or a mean and says so where the others have their names."""
    last = len(numbers[0].numbers) - 1
    if last < 2 or not texts or not re.search(LONG_TOTAL, texts[0].cells[last].as_py()):
        return []
    X = np.array([column.numbers for column in numbers]).T
    fits = _is_one_of(X[last], _statistics(X[:last])[:2], X[:last], np.inf)
    return [last] if fits and texts[0].variety > 0.8 * last else []


def _under_each_group(column: Column, numbers: list[Column]) -> list[int]:
    """The rows with a statistic's name among numbers or codes, if each fits the rows above it."""
    if not len(column.words) or len(numbers[0].numbers) > BY_HAND:
        return []
    codes, values = column.spellings
    titles = [value for value in values if value and not any(map(str.isdigit, value))]
    if not all(map(is_title, titles)):  # Among words, "Average" may be one more.
        return []
    rows = np.flatnonzero(np.array([value in titles for value in values])[codes])
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    if len(runs) < 2 or len(rows) > len(codes) / 2:
        return []
    X, start = np.array([column.numbers for column in numbers]).T, 0
    for run in runs:
        group, start = X[start : run[0]], run[-1] + 1
        if len(group) < 2 or not all(
            _is_one_of(X[i], _statistics(group), group, np.inf) for i in run
        ):
            return []
    return rows.tolist()


def _examples_among(ending: range, numbers: list[Column], texts: list[Column]) -> set[int]:
    """The rows that were added below a summary, such as those of pupils who joined late."""
    if len(ending) < 2:
        return set()
    X = np.array([column.numbers for column in numbers]).T
    data = X[: ending.start]
    odd = np.isnan(X[ending.start :]) | _unlike(X[ending.start :], data)
    known = [*_statistics(data), *_further_statistics(data)]

    def is_example(i: int) -> bool:
        for codes, values in (column.spellings for column in texts):
            if values[codes[i]].lower() not in GAPS and codes[i] in codes[: ending.start]:
                return True  # It has one of the data's categories.
        return not (odd[i - ending.start].any() or _is_one_of(X[i], known, data, luck=np.inf))

    return set(filter(is_example, ending[1:]))


def _unlike(rows: Array, data: Array) -> Array:
    """The cells that no example would have: far too large, or fractions among whole numbers."""
    known = np.nan_to_num(data)
    return (abs(rows) > 2 * abs(known).max(axis=0)) | (
        (known % 1 == 0).all(axis=0) & (rows % 1 > 0)
    )


def _further_statistics(data: Array) -> list[Array]:
    """Quartiles, range, variance and mode, which are too like examples to be sought alone."""

    def of(values: Array) -> list[float]:
        if len(values := values[~np.isnan(values)]) < 2:
            return [np.nan] * 5
        distinct, counts = np.unique(values, return_counts=True)
        spreads = [*np.percentile(values, [25, 75]), np.ptp(values), values.var(ddof=1)]
        return [*spreads, distinct[counts.argmax()]]

    return list(np.array(list(map(of, data.T))).T)


def _at_the_end(numbers: list[Column]) -> range:
    """The last rows, if they begin with a statistic and one of them is plainly a sum or a mean.

    They need no title, for where the label is a number, it is summed up like any other column.
    """
    m = len(numbers[0].numbers)
    longest = min(LONGEST, m - FEWEST)
    tail = np.array([column.numbers[-longest:] for column in numbers]).T
    sums, counts = np.array([(c.present.sum(), len(c.present)) for c in numbers]).T
    for k in range(longest, 0, -1):
        rows = tail[-k:]
        total = sums - np.nansum(rows, axis=0)
        mean = total / np.maximum(counts - np.sum(~np.isnan(rows), axis=0), 1)
        gaps = np.nan_to_num([abs(rows - total), abs(rows - mean)])
        if not len(near := rows[(gaps <= ROUNDING).all(axis=2).any(axis=0)]):
            continue
        data = np.array([column.numbers[:-k] for column in numbers]).T
        plain = near[_unlike(near, data).any(axis=1) & (np.sum(~np.isnan(near), axis=1) > 1)]
        summed = any(_is_one_of(row, [total, mean], data, LUCK) for row in plain)
        if summed and _is_one_of(rows[0], _statistics(data), data, LUCK / longest):
            return range(m - k, m)
    return range(0)


def _by_title(numbers: list[Column], lone: Array, named: Array) -> list[int]:
    """The rows with a `lone` title that are a subtotal or, above or below the data, any statistic.

    A row that is `named` as such need only match, however likely that is by chance.
    """
    titled = np.union1d(lone, named)
    if not 0 < len(titled) <= len(numbers[0].numbers) - FEWEST:
        return []
    X = np.array([column.numbers for column in numbers]).T
    ordinary = np.delete(np.arange(len(X)), titled)
    data, found = X[ordinary], []
    outer = (titled < ordinary[0]) | (titled > ordinary[-1])
    statistics = _statistics(data) if outer.any() else []
    for row, above, is_outer in zip(titled, [-1, *titled], outer, strict=False):
        subtotal = _statistics(X[above + 1 : row])[:2] if row - above > 2 else []  # Sum or mean.
        luck = np.inf if row in named else LUCK / len(titled)
        if _is_one_of(X[row], subtotal + statistics * int(is_outer), data, luck):
            found.append(int(row))
    below = titled[titled > ordinary[-1]].tolist()
    found += [row for row in below if row in named and row not in found]  # Such as a class's mean.
    if set(below) & set(found):  # Beside one that is known, a quartile or a range is no example.
        found += [row for row in below if row > min(set(below) & set(found))]
    return found


def _named(numbers: list[Column], texts: list[Column]) -> Array:
    """The rows with a title such as "7A average", if any has a number that no example would.

    "Average" may just be a rating. A sum is larger than all the data, and a mean has more decimals.
    """
    named, untitled = np.empty(0, int), np.ones(len(numbers[0].numbers), bool)
    for codes, values in (column.spellings for column in texts):
        titles = np.asarray(pc.match_substring_regex(values, LONG_TOTAL))
        rows = np.flatnonzero(titles[codes] & untitled)  # A title is the first text in its row.
        untitled &= np.array([not value for value in values])[codes]
        is_few = len(rows) <= min(MOST_CLASSES, len(codes) / 8)
        named = np.union1d(named, rows) if is_few else named
    odd = np.zeros(len(named), bool)
    for column in numbers if len(named) else []:
        own, data = column.numbers[named], np.nan_to_num(np.delete(column.numbers, named))
        decimals = next((d for d in range(6) if (data.round(d) == data).all()), 15)
        odd |= (abs(own) > 2 * abs(data).max(initial=0)) | (abs(own.round(decimals) - own) > 1e-9)
    return named if odd.any() else named[:0]


def _titled(texts: list[Column]) -> Array:
    """The rows whose only text is a value that no other row has, in a column of categories."""
    if not texts:
        return np.empty(0, int)
    lone, filled = np.zeros(len(texts[0].numbers), bool), np.zeros(len(texts[0].numbers), int)
    for codes, _ in (column.spellings for column in texts):
        once = (np.bincount(codes) == 1)[codes]
        if once.sum() <= min(MOST_CLASSES, len(once) / 2):
            lone |= once
    for codes, values in (column.spellings for column in texts if lone.any()):
        filled[lone] += [values[code].lower() not in GAPS for code in codes[lone]]
    titled = np.flatnonzero(lone & (filled == 1))
    return titled if len(lone) - len(titled) >= FEWEST else titled[:0]


def _statistics(data: Array) -> list[Array]:
    def of(values: Array) -> list[float]:
        if len(values := values[~np.isnan(values)]) < 2:
            return [np.nan] * 8
        spread = [values.std(), values.std(ddof=1), values.min(), values.max()]
        return [values.sum(), values.mean(), np.median(values), len(values), *spread]

    return list(np.array(list(map(of, data.T))).T)


def _is_one_of(row: Array, statistics: list[Array], data: Array, luck: float) -> bool:
    """Whether a row's numbers are one of the statistics, as rounded, and hardly by chance."""
    given = ~np.isnan(row)
    if not len(row := row[given]):
        return False
    decimals = [next((d for d in range(6) if round(x, d) == x), 6) for x in row.tolist()]
    slack = ROUNDING * 0.1 ** np.array(decimals) + 1e-9 * abs(row)
    if not any((abs(row - statistic[given]) <= slack).all() for statistic in statistics):
        return False
    alike = np.count_nonzero(abs(data[:, given] - row) <= slack, axis=0)
    spread = np.fmax.reduce(data[:, given]) - np.fmin.reduce(data[:, given])
    chances = np.maximum(alike / len(data), slack / (slack + spread / 4))  # Of each cell's match.
    return bool(len(statistics) * np.prod(chances) < luck)
