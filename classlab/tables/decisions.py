"""What to do with each column of a table."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from classlab.tables.labels import find_label, why_identifier
from classlab.tables.pixels import COUNTS, Pixels, guess_pixels, look_like_pixels
from classlab.tables.table import Column, Table, is_unnamed, quoted
from mlcore.data.columns import finder
from mlcore.refusal import Refusal

NUMBER, TEXT, LEAVE_OUT = "number", "text", "leave out"


@dataclass(frozen=True)
class Decisions:
    label: str | None  # None where it is ambiguous.
    uses: dict[str, str]  # NUMBER, TEXT or LEAVE_OUT, for every other column.
    candidates: list[str] = field(default_factory=list)  # Likely labels, best first.
    reasons: dict[str, str] = field(default_factory=dict)  # Why a column was left out.
    pixels: Pixels | None = None  # Where the rows are images.
    merge: bool = True  # Whether "Cat" and "cat" are the same.

    @property
    def features(self) -> list[str]:
        return [name for name, use in self.uses.items() if use != LEAVE_OUT and name != self.label]

    @property
    def notes(self) -> dict[str, Any]:
        """What a model must remember in order to read a new file in the same way."""
        order = {"pixels": [len(self.features), self.pixels.order]} if self.pixels else {}
        return {"label": self.label} | order


def propose(table: Table, label: str | None = None) -> Decisions:
    """A decision for everything. `label` is a column's name, or its number counted from 0."""
    if label is not None:
        label = _named(table, label)
    if table.saved and label in (None, table.label):
        known = table.saved.categories
        uses = {name: TEXT if name in known else NUMBER for name in table.names[:-1]}
        pixels = Pixels("columns") if table.saved.images else None
        return Decisions(table.label, uses, pixels=pixels, merge=False)
    reasons = left_out(table)
    usable = [column for column in table.columns if column.name not in reasons]
    found, candidates = find_label(table, usable or table.columns)
    if len(usable) - 1 in COUNTS and (found is None or is_unnamed(found)):
        found = _beside_pixels(usable)
    label = label or found
    if all(column.name == label for column in usable):  # Hours 1, 2, 3, … may be all there is.
        reasons = {name: why for name, why in reasons.items() if why != "row numbers"}
    reasons.pop(label or "", None)
    uses = {
        column.name: LEAVE_OUT if column.name in reasons else NUMBER if column.numeric else TEXT
        for column in table.columns
        if column.name != label
    }
    decisions = Decisions(label, uses, candidates, reasons)
    if label is None:
        return decisions
    features = [table[name] for name in decisions.features]
    pixels = guess_pixels(features, table[label]) if look_like_pixels(features) else None
    return replace(decisions, pixels=pixels, merge=not _has_both_alphabets(table[label]))


def left_out(table: Table) -> dict[str, str]:
    """The columns that cannot help, and why."""
    last = len(table.columns) - 1
    reasons = {
        column.name: why_identifier(column, j in (0, last)) if column.variety else "empty"
        for j, column in enumerate(table.columns)
    }
    reasons |= {column.name: column.aside for column in table.columns if column.aside}
    return {name: why for name, why in reasons.items() if why and name != table.label}


def why_no_label(table: Table, decisions: Decisions) -> str:
    if decisions.candidates:
        return f"The label could be {quoted(decisions.candidates, 12, 'or')}"
    return f"A label has two or more values that repeat, unlike {quoted(table.names, 8, 'or')}"


def _named(table: Table, label: str) -> str:
    place = finder(table.names)(label)
    if place is None and label.isdecimal() and int(label) < len(table.names):
        place = int(label)
    if place is None:
        raise Refusal(f"There is no column {quoted([label])}, only {quoted(table.names, 12)}.")
    return table.names[place]


def _beside_pixels(columns: list[Column]) -> str:
    """A corner pixel is nearly always paper, so the label is the end that varies more evenly."""
    return min(columns[-1], columns[0], key=lambda c: np.bincount(c.spellings[0]).max()).name


def _has_both_alphabets(label: Column) -> bool:
    letters = {text for text in label.spellings[1] if len(text) == 1}
    return sum(letter.islower() and letter.upper() in letters for letter in letters) > 5
