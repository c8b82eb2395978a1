"""A LIBSVM file's features, lined up with those of the file that a model was trained on."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from classlab.tables.limits import check_cells
from classlab.tables.table import Column, Table

NAME = "feature {}"
INDEX = re.compile(NAME.format(r"(\d+)"))


def lined_up(table: Table, trained: list[str], notes: list[str]) -> Table:
    """A sparse table with each feature among the `trained` columns. One that it lacks is 0."""
    wanted, found = _indices(trained), _indices(table.names)
    if not table.sparse or not wanted or not found:
        return table
    if shift := _shift(wanted, found):
        notes.append(
            f"The file seems to count its features from {int(shift < 0)} and the training file "
            f"from {int(shift > 0)}, so its index 1 is taken as “{NAME.format(1 + shift)}”."
        )
    features = {index + shift: table[NAME.format(index)].numbers for index in found}
    zeros = np.zeros(table.rows)
    indices = sorted({*wanted, *features})
    check_cells(table.rows * len(indices))
    columns = [Column(NAME.format(index), features.get(index, zeros)) for index in indices]
    return replace(table, columns=columns + table.columns[len(found) :])


def _indices(names: Iterable[str]) -> list[int]:
    return [int(found[1]) for found in map(INDEX.fullmatch, names) if found]


def _shift(wanted: list[int], found: list[int]) -> int:
    """1 or -1 where the indices overrun the training file's at one end, and fit once moved."""
    if found[0] == 0 < wanted[0] and found[-1] < wanted[-1]:
        return 1
    return -1 if wanted[0] == 0 < found[0] and found[-1] == wanted[-1] + 1 else 0
