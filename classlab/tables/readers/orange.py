"""Orange's headers, which give each column a type and a role.

They take three rows (names, types, roles), or one with prefixes such as "cD#species".
"""

import re
from typing import NamedTuple

from classlab.tables.cells import marks
from classlab.tables.readers.header import Row
from classlab.tables.readers.typed import as_numbers, typed_column
from classlab.tables.table import Table, unique_names

KINDS = ("c", "continuous", "numeric", "d", "discrete", "categorical", "s", "string", "text")
KINDS += ("t", "time")
LETTERS = {"numeric": "c", "categorical": "d", "text": "s"}  # The others go by their first.
ROLES = ("c", "class", "m", "meta", "i", "ignore", "w", "weight")
PREFIX = re.compile(r"(?:([cmiw])([CDST]?)|([CDST])([cmiw]?))#(\S.*)")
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
    if declared := _three_rows(head):
        return [head[0], [], [], *head[3:]], declared
    if head and any(PREFIX.fullmatch(cell.strip()) for cell in head[0]):
        declared = list(map(_prefixed, head[0]))
        return [[column.name for column in declared], *head[1:]], declared
    return head, []


def declare(table: Table, declared: list[Declaration]) -> None:
    """Give the table's columns the types and the roles that were declared."""
    by_name = dict(zip(unique_names(column.name for column in declared), declared, strict=True))
    for place, column in enumerate(table.columns):
        _, kind, role = by_name.get(column.name, ("", "", ""))
        if kind == "c" and (numbers := as_numbers(column.cells, GAPS)) is not column.cells:
            column = table.columns[place] = typed_column(column.name, numbers) or column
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


def _three_rows(head: list[Row]) -> list[Declaration]:
    if len(head) < 4 or not (names := head[0]):
        return []
    kinds, flags = ([cell.strip() for cell in row + [""] * len(names)] for row in head[1:3])
    # Beside its role, a column may have attributes such as color=red.
    roles = [[w for w in re.split(r"(?<!\\) ", cell) if w and "=" not in w] for cell in flags]
    if not all(word in ROLES for words in roles for word in words):
        return []
    if not all(kind in KINDS or not kind or " " in kind for kind in kinds):  # Or a list of values.
        return []
    if not set(kinds) & set(KINDS) and not set(flags) & set(ROLES[1::2]):
        return []
    declared = [
        Declaration(name, "d" if " " in kind else LETTERS.get(kind, kind[:1]), "".join(role)[:1])
        for name, kind, role in zip(names, kinds, roles, strict=False)
    ]
    # A table of single letters may begin with rows such as c, d, s and c, m, w by chance.
    if all(len(cell) == 1 for cell in kinds[: len(names)] + flags[: len(names)]):
        return declared if any(map(marks, head[3])) and "c" in kinds else []
    return declared
