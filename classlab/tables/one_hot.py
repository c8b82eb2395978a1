"""A class that is spread over several 0-or-1 columns, one for each of its values."""

import re

import numpy as np

from classlab.tables.table import Column, Table, is_unnamed
from mlcore.arrays import Array

COVERED = 0.95  # The share of rows that must have a 1. The others have no class.


def one_hot_groups(table: Table) -> dict[str, list[str]]:
    """Runs of three or more 0-or-1 columns with one 1 in a row, by a name for the whole run."""
    groups: dict[str, list[str]] = {}
    flags, start = list(map(_ones, table.columns)), 0
    while start < len(flags):
        covered, end = np.zeros(table.rows, bool), start
        while end < len(flags) and (ones := flags[end]) is not None and not (covered & ones).any():
            covered, end = covered | ones, end + 1
        if end - start > 2 and covered.mean() >= COVERED:
            names = table.names[start:end]
            stem = _stem(names).strip("_ =.:-")
            usable = stem and stem not in table.names and not is_unnamed(names[0])
            groups[stem if usable else " / ".join(names)], start = names, end
        else:
            start += 1
    return groups


def joined(table: Table, name: str, members: list[str]) -> Column:
    """One column of text that says which of a group's columns holds the 1."""
    import pyarrow as pa

    ones, stem = np.array([_ones(table[member]) for member in members]), _stem(members)
    classes = pa.array([*(member.removeprefix(stem) for member in members), ""])
    cells = pa.chunked_array([classes.take(np.where(ones.any(0), ones.argmax(0), len(members)))])
    return Column(name, np.full(table.rows, np.nan), cells, cells, literal=True)


def _ones(column: Column) -> Array | None:
    """The rows that hold 1, TRUE or a tick among empty cells, if the column is of that kind."""
    if column.variety == 1 and column.distinct_numbers.tolist() in ([], [1]):
        return ~np.isnan(column.numbers if column.numeric else column.categories()[0])
    if column.variety != 2:
        return None
    if not len(column.words):
        return column.numbers == 1 if column.distinct_numbers.tolist() == [0, 1] else None
    codes, values, _ = column.categories()
    return codes == 1 if list(map(str.lower, values)) == ["false", "true"] else None


def _stem(names: list[str]) -> str:
    """What "kind_cat" and "kind_cow" share, up to the end of a word."""
    stems = (names[0][: mark.end()] for mark in re.finditer(r"[\W_]", names[0]))
    shared = (s for s in stems if all(name.startswith(s) and name != s for name in names))
    return max(shared, key=len, default="")
