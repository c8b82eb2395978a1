"""A label's classes, and what is said of them and of other columns of categories."""

import numpy as np

from classlab.tables.labels import is_measurement
from classlab.tables.limits import MOST_CLASSES, check_scores
from classlab.tables.new_values import TRUTHS
from classlab.tables.table import Column
from classlab.tables.wording import quoted
from mlcore.arrays import Array
from mlcore.refusal import Refusal

DITTO = {'"', "''", "〃", "”", "“", '-"-', "ditto", "Ditto", "idem", "same as above"}
FOOTERS = 5  # Rows, at one to a page, that a printed list may have.


def classes_of(
    label: Column, numbers: list[Column], merge: bool | None, notes: list[str]
) -> tuple[Array, tuple[str, ...]]:
    name, m = quoted([label.name]), len(label.numbers)
    codes, classes, merged = label.categories(merge)
    codes, classes = _without_footers(codes, classes, numbers, notes)
    K, counts = len(classes), np.bincount(codes[~np.isnan(codes)].astype(int))
    if K and is_measurement(label, counts):
        raise Refusal(
            f"{name} has {K:,} different values in {m:,} rows, so it is a measurement or an "
            "identifier rather than a class: choose another label."
        )
    if K > MOST_CLASSES:
        raise Refusal(f"{name} has {K:,} values, above the limit of {MOST_CLASSES} classes.")
    check_scores(counts.sum(), K)
    if K < 2:
        if classes and counts.sum() < m:
            raise Refusal(
                f"The label {name} is either {quoted(classes)} or empty, and an empty cell is no "
                "class: write the other class in those cells."
            )
        found = f"is {quoted(classes)} in every row" if classes else "is empty"
        raise Refusal(f"The label {name} {found}, and learning needs two classes.")
    labelled = np.flatnonzero(~np.isnan(codes))
    are_headings = len(labelled) == K or (len(labelled) <= 3 * K and np.diff(labelled).min() > 2)
    if labelled[0] == 0 and len(labelled) < m / 2 and are_headings:
        raise Refusal(
            f"{name} names each group of rows only once: fill its name down beside all its rows."
        )
    notes += merges(label, merged)
    if "-" in classes and "+" not in classes:
        notes.append("“-” counts as a class: if it stands for no label, empty those cells.")
    for truth in (True, False):
        if len(alike := [c for c in classes if TRUTHS.get(c.casefold()) is truth]) > 1:
            notes.append(
                f"{quoted(alike)} count as different classes: if they are one, retype them."
            )
    if lone := [classes[k] for k in np.flatnonzero(counts == 1)]:
        notes.append(f"Only one row has the label {quoted(lone, 5, 'or')}, so none is held out.")
    return codes, classes


def _without_footers(
    codes: Array, classes: tuple[str, ...], numbers: list[Column], notes: list[str]
) -> tuple[Array, tuple[str, ...]]:
    """A rare "class" whose rows have nothing where the numbers stand is such as "Page 1 of 2"."""
    counts = np.bincount(codes[~np.isnan(codes)].astype(int))
    if not numbers or len(classes) > MOST_CLASSES:
        return codes, classes
    rare = np.flatnonzero(counts <= FOOTERS)

    def is_blank(rows: Array) -> bool:
        if not all(np.isnan(column.numbers[rows]).all() for column in numbers):
            return False
        cells = (c.cells.take(rows).to_pylist() for c in numbers if c.cells is not None)
        return not any(text.strip() for texts in cells for text in texts)

    blank = [k for k in rare if is_blank(np.flatnonzero(codes == k))]
    if not blank or len(classes) - len(blank) < 2:
        return codes, classes
    notes.append(f"{quoted([classes[k] for k in blank])} stands beside no numbers, so is no class.")
    recoded = np.where(np.isin(codes, blank), np.nan, codes - np.searchsorted(blank, codes))
    return recoded, tuple(name for k, name in enumerate(classes) if k not in blank)


def check_no_ditto(column: Column) -> None:
    """Where all values are single characters, a quotation mark is one more of them."""
    values = column.counts.keys() if len(column.words) else set()
    if (dittos := DITTO & values) and any(len(value) > 1 for value in values - dittos):
        raise Refusal(
            f"{quoted([column.name])} has the ditto mark {quoted(sorted(dittos))}: write out the "
            "value that it stands for in each row."
        )


def merges(column: Column, merged: list[str]) -> list[str]:
    note = f"In {quoted([column.name])}, a commoner spelling replaces {quoted(merged)}."
    return [note] if merged else []
