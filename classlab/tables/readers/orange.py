"""Orange's headers, which give each column a type and a role.

They take three rows (names, types, roles), or one with prefixes such as "cD#species".
"""

import re
from itertools import islice, pairwise
from typing import NamedTuple

from classlab.tables.numerals import marks
from classlab.tables.readers.first_rows import Row, filled
from classlab.tables.readers.typed import declared_numbers
from classlab.tables.table import Column, Table, unique_names
from classlab.tables.untidy import finite

KINDS = {  # Each word for a type, with its letter.
    **dict.fromkeys(("c", "continuous", "numeric"), "c"),
    **dict.fromkeys(("d", "discrete", "categorical"), "d"),
    **dict.fromkeys(("s", "string", "text"), "s"),
    **dict.fromkeys(("t", "time"), "t"),
}
ROLES = ("c", "class", "m", "meta", "i", "ignore", "w", "weight")
PREFIX = re.compile(r"(?:([cmiw])([CDST]?)|([CDST])([cmiw]?))#([^\s\d].*)")  # S#1 is a sample.
TITLES = 8  # The names are looked for in this many rows.
GAPS = ("", "?", "~", ".", "NA", "nan")
ASIDE = {
    "c": "the file gives it as a further label",
    "m": "the file marks it as meta",
    "i": "the file marks it to be ignored",
    "w": "the file gives it as the rows' weights, which are not used",
}


class Declaration(NamedTuple):
    """What the header says of a column, in Orange's letters. Either may be empty."""

    name: str
    kind: str  # Continuous, discrete, string or time.
    role: str  # Class, meta, ignore or weight.


def without_declarations(
    head: list[Row], header: bool | None
) -> tuple[list[Row], list[Declaration]]:
    """A table's first rows with plain names, and what Orange's header said, if it has one."""
    if header is False:
        return head, []
    written = [i for i, row in enumerate(head) if any(map(str.strip, row))]
    for at, below in islice(pairwise(written), TITLES):
        roles = next((i for i in written if i > below), below)
        # Where no column has a role, that row is empty.
        for flags, end in ((head[roles], roles), (head[min(below + 1, roles)], below)):
            if declared := _three_rows(head[at], head[below], flags, head[written[-1]]):
                return [*head[: at + 1], *[[]] * (end - at), *head[end + 1 :]], declared
        if any(PREFIX.fullmatch(cell.strip()) for cell in head[at]):
            declared = list(map(_prefixed, head[at]))
            return [*head[:at], [column.name for column in declared], *head[at + 1 :]], declared
        if filled(head[at]) == max(map(len, head)):
            break  # A full row, so those below it are no names.
    return head, []


def declare(table: Table, declared: list[Declaration]) -> None:
    """Give the table's columns the types and the roles that were declared."""
    by_name = dict(zip(unique_names(column.name for column in declared), declared, strict=True))
    for place, column in enumerate(table.columns):
        _, kind, role = by_name.get(column.name, ("", "", ""))
        if kind == "c" and (numbers := declared_numbers(column.cells, GAPS)) is not column.cells:
            column = Column(column.name, finite(numbers.to_numpy()), column.cells)
            table.columns[place] = column
        if kind in ("d", "s"):
            column.nominal = True
        if role == "c" and table.label is None:
            table.label = column.name
        elif role or kind == "s":  # Orange takes every string for meta.
            column.aside = ASIDE[role or "m"]


def _prefixed(cell: str) -> Declaration:
    if not (found := PREFIX.fullmatch(cell.strip())):
        return Declaration(cell, "", "")
    return Declaration(found[5], (found[2] or found[3] or "").lower(), found[1] or found[4] or "")


def _three_rows(names: Row, kinds: Row, flags: Row, data: Row) -> list[Declaration]:
    """What these rows declare, if they are Orange's. `data` is a row from further down."""
    kinds, flags = ([cell.strip() for cell in row + [""] * len(names)] for row in (kinds, flags))
    declared = [
        (name, _kind(kind), _role(flag))
        for name, kind, flag in zip(names, kinds, flags, strict=False)
    ]
    valid = sum(None not in each for each in declared)
    if "class" in flags and set(kinds) & set(KINDS):  # A column that was added may have neither.
        sure = valid > len(names) / 2
    elif all(len(cell) == 1 for cell in kinds[: len(names)] + flags[: len(names)]):
        # A table of single letters may begin with rows such as c, d, s and c, m, w by chance.
        sure = valid == len(names) and "c" in kinds and any(map(marks, data))
    else:
        sure = valid == len(names) and bool(set(kinds) & set(KINDS) or "class" in flags)
    return [Declaration(name, kind or "", role or "") for name, kind, role in declared if sure]


def _kind(cell: str) -> str | None:
    if " " in cell:  # A discrete column may list its values.
        return "d"
    return KINDS.get(cell) if cell else ""


def _role(cell: str) -> str | None:
    """Beside its role, a column may have attributes such as color=red."""
    words = [word for word in re.split(r"(?<!\\) ", cell) if word and "=" not in word]
    return "".join(words)[:1] if set(words) <= set(ROLES) else None
