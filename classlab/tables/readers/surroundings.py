"""What people put around a table: totals and remarks below it, and small tables beside it."""

import re
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from classlab.tables.numerals import is_word, marks
from classlab.tables.readers.first_rows import Row, filled
from classlab.tables.readers.titles import CLASS_AVERAGE, KEY, MARK_SCHEME, STATISTIC, TOTAL
from classlab.tables.table import ABSENT
from mlcore.arrays import Array

LONGEST = 15  # Rows of a footer.
MOST_DIVIDERS = 200
FEW_VALUES = 3


def rows_like(cells: list[Any], row: Row) -> Array:
    """The numbers of the rows that equal this one. Each column narrows the search."""
    found = np.arange(len(cells[0]))
    for column, value in zip(cells, row, strict=True):
        if len(found):
            rest = column if len(found) == len(column) else column.take(found)
            found = found[pc.equal(pc.utf8_trim_whitespace(rest), value).to_numpy()]
    return found


def texts_of(cells: list[Any], rows: Array) -> list[Row]:
    wanted = pa.array(rows)
    columns = (map(str.strip, column.take(wanted).to_pylist()) for column in cells)
    return list(map(list, zip(*columns, strict=True)))


def side_columns(cells: list[Any], used: list[int], names: Row) -> list[int]:
    """The columns that run beside only some of the table, past an empty one or past its names."""
    end = max((j for j in used if names[j]), default=0) if any(names) else len(names)
    runs = groupby(enumerate(used), lambda pair: (pair[1] - pair[0], pair[1] > end))
    blocks = [[j for _, j in run] for _, run in runs]
    if len(blocks) < 2:
        return []
    heights = []
    for block in blocks:
        empty = rows_like([cells[j] for j in block], [""] * len(block))
        rows = np.setdiff1d(np.arange(len(cells[0])), empty)
        heights.append(np.ptp(rows) + 1 if len(rows) else 0)
    pairs = list(zip(heights, blocks, strict=True))
    main = max(pairs, key=lambda pair: pair[0] * len(pair[1]))[0]
    return [j for height, block in pairs if 0 < height < 0.75 * main for j in block]


def unused_rows(cells: list[Any], rows: Array) -> Array:
    """The last of `rows`, where formulas were filled down below a list of names or numbers."""
    last = texts_of(cells, rows[-1:])[0] if len(rows) else [""]
    if last[0] or len(rows) < 2:
        return rows[:0]
    unnamed = np.intersect1d(rows_like(cells[:1], [""]), rows)
    used = cells[0].take(rows[: len(rows) - len(unnamed)])
    is_end = len(unnamed) > 2 and unnamed[0] == rows[-len(unnamed)]
    is_list = len(used.unique()) == len(used) > 2
    alike = is_end and is_list and np.isin(unnamed, rows_like(cells, last)).all()
    return unnamed if alike else rows[:0]


def divider_rows(cells: list[Any], rows: Array) -> dict[int, Row]:
    """Those of `rows` that hold only a title such as "Class 7B", among numbers or categories."""
    if len(cells) < 3:
        return {}
    blanks = [""] * (len(cells) - 1)
    lone = rows_like(cells[1:], blanks)
    lone = lone[np.isin(lone, rows)] if len(lone) else lone
    if not 0 < len(lone) <= min(len(rows) / 5, MOST_DIVIDERS):
        return {}
    others = cells[0].take(np.setdiff1d(rows[:400], lone)).to_pylist()
    if any(map(is_word, others)) and len(set(others)) > len(others) / 2:
        return {}  # Among names, it is somebody who has no marks.
    titles = zip(lone.tolist(), cells[0].take(lone).to_pylist(), strict=True)
    return {
        i: [text.strip(), *blanks] for i, text in titles if is_word(text) and text not in others
    }


def footer_rows(cells: list[Any], rows: Array, empty: Array) -> dict[int, Row]:
    """The last of `rows`, as far as they are totals, statistics or remarks, and not data."""
    ends = rows[1:][-LONGEST:]
    taken = texts_of(cells, np.concatenate([rows[:5], ends]))
    last = dict(zip(ends.tolist(), taken[len(taken) - len(ends) :], strict=True))
    if not last:
        return {}
    gap = empty[empty < rows[-1]].max(initial=-1)
    apart = (
        [i for i in last if i > gap] if 0 < np.sum(rows > gap) < min(LONGEST, len(rows) / 3) else []
    )
    usual = max(map(filled, taken[: len(rows[:5])]))
    footer: dict[int, Row] = {}
    block, data = [last[i] for i in apart], texts_of(cells, rows[rows < gap][:50]) if apart else []
    is_key = block and KEY.fullmatch(next(filter(None, block[0])))
    if is_key or all(filled(row) <= usual / 2 or _is_of_a_tally(row, block, data) for row in block):
        footer = {i: last.pop(i) for i in reversed(apart)}
    names = cells[0].take(rows[:50]).to_pylist()
    if len(set(names)) == len(names) > LONGEST / 2:  # Each row has a name of its own.
        footer |= {i: last.pop(i) for i in list(last) if CLASS_AVERAGE.fullmatch(last[i][0])}
    for i, row in reversed(last.items()):
        words = [j for j, text in enumerate(row) if is_word(text)]
        if filled(row) == 1 and usual > 2 and not words and _is_unheard_of(row, cells, rows):
            footer[i] = row  # As AutoSum leaves it.
            continue
        if not words or any(row[: words[0]]):
            break
        if any(len(rows_like([cells[j]], [row[j]])) > 1 for j in words[:5]):
            break
        title, above = row[words[0]], cells[words[0]].take(rows[:50]).to_pylist()
        short = filled(row) < usual
        # Where each row has a name of its own, one more name shows nothing.
        named = len(set(above)) > len(above) / 2 and is_word(above[0])
        set_apart = i in apart and not named and (short or len(apart) > 1)
        statistic = STATISTIC.fullmatch(title) and (i in apart or not named)
        # As in "Pass rate" and 60%, where that figure stands in a column of words.
        misplaced = any(marks(a) and is_word(b) for a, b in zip(row, taken[0], strict=True))
        is_figure = filled(row) == 2 < usual and (misplaced or _is_unheard_of(row, cells, rows))
        is_rate = misplaced and all(text.endswith("%") for text in row[words[0] + 1 :] if text)
        is_remark = filled(row) == 1 < len(cells) or is_figure or is_rate
        is_total = any(known.fullmatch(title) for known in (TOTAL, CLASS_AVERAGE, MARK_SCHEME))
        if not (is_remark or is_total or statistic or set_apart):
            break
        footer[i] = row
    return dict(sorted(footer.items()))


def rows_apart(cells: list[Any], rows: Array, empty: Array) -> list[str]:
    """The last few of `rows`, if the only gap among them sets these apart from the rest."""
    gaps = np.unique(np.searchsorted(rows, empty[(empty > rows[0]) & (empty < rows[-1])]))
    if len(gaps) != 1 or len(rows) - gaps[0] >= min(LONGEST, len(rows) / 3):
        return []
    return [" ".join(row) for row in texts_of(cells, rows[gaps[0] :])]


def _is_of_a_tally(row: Row, block: list[Row], data: list[Row]) -> bool:
    """Whether a row of a last block has other things than the data has, as "Grade, A, B" does."""
    misplaced, has_category = [], False
    for cell, column in zip(row, zip(*data, strict=True), strict=True):
        values = list(filter(None, column))
        if values and all(map(is_word, values)):
            has_category |= values.count(cell) > 1
            if marks(cell) and len(set(values)) <= len(values) / 2:
                return True
        elif any(map(marks, values)) and cell:
            misplaced.append(cell if is_word(cell) and not ABSENT.fullmatch(cell) else "")
    is_heading = all(misplaced) and len(set(misplaced)) == len(misplaced) > 0
    counts = [bool(STATISTIC.fullmatch(next(filter(None, other)))) for other in block]
    place = block.index(row)
    is_count = counts[place] and len(block) > 1
    is_above_count = any(counts[place + 1 :])
    return (is_count and not has_category) or (is_above_count and (is_heading or _is_series(row)))


def _is_series(row: Row) -> bool:
    steps = np.diff([int(cell) for cell in row if re.fullmatch(r"[0-9]{1,2}", cell)])
    return len(steps) > 1 and {*steps} in ({1}, {-1})


def _is_unheard_of(row: Row, cells: list[Any], rows: Array) -> bool:
    """Whether a row's last cell is a number that no other has, in a column such as 0 or 1."""
    j = max(j for j, text in enumerate(row) if text)
    if not marks(row[j]):
        return False
    counts = cells[j].take(rows).value_counts().field("counts").to_numpy()
    repeats = np.sum(counts > 1) <= FEW_VALUES and counts[counts > 1].sum() > 0.8 * len(rows)
    return bool(repeats and len(rows_like([cells[j]], [row[j]])) == 1)
