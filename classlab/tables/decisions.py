"""What to do with each column of a table."""

from dataclasses import replace

import numpy as np
from msgspec import Struct, structs

from classlab.tables.free_text import has_phrases, is_free_text
from classlab.tables.labels import OWN_TEXT, ROW_NUMBERS, UNREAD, find_label, why_identifier
from classlab.tables.leaks import copies_of, giveaways
from classlab.tables.one_hot import joined, one_hot_groups
from classlab.tables.pixels import COUNTS, Pixels, guess_pixels, look_like_pixels
from classlab.tables.table import Column, Table, is_unnamed
from classlab.tables.wording import quoted
from mlcore.data.columns import finder
from mlcore.refusal import Refusal

NUMBER, TEXT, WORDS, LEAVE_OUT = "number", "text", "words", "leave out"
COPY = "it is the label under another name, so a model would only have to copy it"
TRANSPOSE = "Each row must be one example, so if each column is one, transpose the table. "


class Decisions(Struct, frozen=True):
    """Which column is the label, and how each of the others is used."""

    label: str | None  # None where it is ambiguous.
    uses: dict[str, str]  # NUMBER, TEXT, WORDS or LEAVE_OUT, for every other column.
    candidates: list[str] = []  # Likely labels, best first.
    reasons: dict[str, str] = {}  # Why a column was left out.
    pixels: Pixels | None = None  # Where the rows are images.
    merge: bool | None = None  # Whether "Cat" is "cat". None leaves it to each column's texts.
    one_hot: list[str] = []  # Where the label is spread over 0-or-1 columns, their names.
    na_is_class: bool = False  # Whether a label such as "NA" is a class, and not a missing one.
    suspects: dict[str, str] = {}  # A sentence for each column that nearly gives the label away.

    @property
    def features(self) -> list[str]:
        return [name for name, use in self.uses.items() if use != LEAVE_OUT and name != self.label]

    @property
    def warnings(self) -> dict[str, str]:
        """The suspects that are still in use."""
        return {name: why for name, why in self.suspects.items() if self.uses[name] != LEAVE_OUT}

    def left_to_guess(self, table: Table) -> list[Column]:
        """The label and the columns of categories, unless their letter case has been decided."""
        texts = (table[name] for name in self.features if self.uses[name] == TEXT)
        return [self.label_column(table), *texts] if self.merge is None else []

    def label_column(self, table: Table) -> Column:
        if self.label is None:
            raise Refusal(f"{why_no_label(table, self)}: choose one.")
        if self.one_hot:
            return joined(table, self.label, self.one_hot)
        return replace(table[self.label], literal=True) if self.na_is_class else table[self.label]


def propose(table: Table, label: str | None = None) -> Decisions:
    """A decision for everything. `label` is a column's name, or its number counted from 0."""
    groups = one_hot_groups(table)
    group_of = {member: name for name, members in groups.items() for member in members}
    if label is not None and label not in groups:
        label = named(table, label)
    if table.saved and label in (None, table.label):
        known = table.saved.categories
        uses = {name: TEXT if name in known else NUMBER for name in table.names[:-1]}
        uses |= dict.fromkeys(table.saved.messages, WORDS)
        pixels = Pixels("columns") if table.saved.images else None
        return Decisions(table.label, uses, pixels=pixels, merge=False)
    reasons = left_out(table)
    usable = [column for column in table.columns if column.name not in reasons]
    wholes = {name: joined(table, name, members) for name, members in groups.items()}
    # In the search for the label and its copies, a one-hot group counts as one column.
    columns = list(dict.fromkeys(wholes.get(group_of.get(c.name, ""), c) for c in usable))
    columns = [column for column in columns if not is_free_text(column)]
    found, candidates = find_label(table, columns or table.columns)
    if found == table.names[0] != table.label and _may_be_turned(table):
        found = None
    if len(usable) - 1 in COUNTS and (found is None or is_unnamed(found)):
        found = _beside_pixels(usable)
    label = label or found
    label = group_of.get(label or "", label)
    own = groups.get(label or "", [label or ""])
    if all(column.name in own for column in usable):  # Hours 1, 2, 3, … may be all there is.
        reasons = {name: why for name, why in reasons.items() if why != ROW_NUMBERS}
    reasons.pop(label or "", None)
    uses = {
        column.name: LEAVE_OUT if column.name in reasons else use_of(column)
        for column in table.columns
        if column.name not in own
    }
    if set(uses.values()) == {LEAVE_OUT}:  # Short messages look like names, until they are all.
        texts = [n for n, why in reasons.items() if why == OWN_TEXT and has_phrases(table[n])]
        for name in texts if not any(why.startswith(UNREAD) for why in reasons.values()) else []:
            uses[name] = WORDS
            del reasons[name]
    for name in _numbers_where_labelled(table, label) if label in table.names else []:
        uses[name] = NUMBER
        reasons.pop(name, None)
    decisions = Decisions(label, uses, candidates, reasons, one_hot=groups.get(label or "", []))
    if label is None:
        return decisions
    features, target = [table[name] for name in decisions.features], decisions.label_column(table)
    if look_like_pixels(features):
        return structs.replace(decisions, pixels=guess_pixels(features, target))
    others = [column for column in columns if column.name != label]
    copies = [name for copy in copies_of(target, others) for name in groups.get(copy, [copy])]
    if len(copies) == len(features):  # With nothing else to learn from, that is the lesson.
        copies = []
    return structs.replace(
        decisions,
        uses=uses | dict.fromkeys(copies, LEAVE_OUT),
        reasons=reasons | dict.fromkeys(copies, COPY),
        suspects=giveaways(
            target, [c for c in features if c.name not in copies and uses[c.name] != WORDS]
        ),
    )


def _numbers_where_labelled(table: Table, label: str) -> list[str]:
    """The columns whose words stand in rows with no label, which are never learnt."""
    mixed = [c for c in table.columns if len(c.present) and not (c.numeric or c.nominal or c.aside)]
    if not (mixed := [column for column in mixed if column.name != label]):
        return []
    from classlab.tables.cells import read_column  # Its library is slow to load.

    codes, texts = table[label].spellings
    labelled = np.array(list(map(bool, texts)))[codes]
    if labelled.all() or not labelled.any():
        return []
    again = (read_column(c.name, c.cells.filter(labelled), c.mark) for c in mixed)
    return [
        c.name
        for c in again
        if c.numeric and c.variety > 1 and not (c.form or why_identifier(c, True))
    ]


def use_of(column: Column) -> str:
    if column.is_tick:  # As a number, its gaps would be filled with its only value.
        return TEXT
    return NUMBER if column.numeric else WORDS if is_free_text(column) else TEXT


def left_out(table: Table) -> dict[str, str]:
    """The columns that cannot help, and why."""
    last = len(table.columns) - 1
    reasons = {
        column.name: why_identifier(column, j in (0, last)) if column.variety else "empty"
        for j, column in enumerate(table.columns)
        if not is_free_text(column)
    }
    reasons |= {column.name: column.aside for column in table.columns if column.aside}
    return {name: why for name, why in reasons.items() if why and name != table.label}


def why_no_label(table: Table, decisions: Decisions) -> str:
    hint = TRANSPOSE * _may_be_turned(table)
    if decisions.candidates:
        return f"{hint}The label could be {quoted(decisions.candidates, 12, 'or')}"
    names = quoted(table.names, 8, "or")
    return f"{hint}Most labels are a few words or whole numbers, unlike {names}"


def _may_be_turned(table: Table) -> bool:
    """Whether it is wide, and its first column could be the names of the features."""
    first, is_wide = table.columns[0], 2 * table.rows < len(table.columns)
    return bool(table.header) and is_wide and not first.numeric and first.variety == table.rows


def named(table: Table, label: str) -> str:
    """The column that a user means by a name in any letter case, or by a number from 0."""
    place = finder(table.names)(label)
    if place is None and label.isdecimal() and len(label) < 10 and int(label) < len(table.names):
        place = int(label)
    if place is None:
        raise Refusal(f"There is no column {quoted([label])}, only {quoted(table.names, 12)}.")
    return table.names[place]


def _beside_pixels(columns: list[Column]) -> str:
    """A corner pixel is nearly always paper, so the label is the end that varies more evenly."""
    return min(columns[-1], columns[0], key=lambda c: np.bincount(c.spellings[0]).max()).name
