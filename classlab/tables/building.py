"""The data set that follows from a table and the decisions about it."""

from dataclasses import replace
from itertools import islice

import numpy as np

from classlab.tables import remarks
from classlab.tables.categories import check_no_ditto, classes_of, merges
from classlab.tables.decisions import LEAVE_OUT, NUMBER, TEXT, WORDS, Decisions, propose
from classlab.tables.limits import check_scores
from classlab.tables.pixels import Pixels, could_be_pixels
from classlab.tables.saved_reading import notes_for_model
from classlab.tables.table import ABSENT, Column, Table
from classlab.tables.wording import count, quoted
from mlcore import Dataset
from mlcore.arrays import Array
from mlcore.data.copies import copies_but_for
from mlcore.data.datasets import DIGIT_NAMES, PIXEL_NAMES, digit_set
from mlcore.refusal import Refusal
from mlcore.text.messages import check_size, encode

ENORMOUS = 1e100  # Its square still fits a float.
OFFSET_BYTES = 4  # That Arrow keeps beside each text.


def build(table: Table, decisions: Decisions) -> tuple[Dataset, list[str]]:
    """The data set, and a sentence for everything that was skipped or changed on the way.

    The data set's own `notes` say how the file was written, and pass to a model fitted on it.
    """
    label, notes = decisions.label_column(table), list(table.notes)
    if not decisions.features:
        reasons = (
            f" {quoted([name])} is left out ({why})." for name, why in decisions.reasons.items()
        )
        raise Refusal(
            "No column is left to learn from, beside the label." + "".join(islice(reasons, 3))
        )
    if table.saved and decisions == propose(table):
        check_scores(table.rows, len(table.saved.class_names))
        return table.saved, notes
    if table.footer:
        lines = [" ".join(row) for row in table.footer.values()]
        where = (
            "below" if min(table.footer) > table.row_numbers[-1] else "as titles or summaries in"
        )
        notes.append(f"Skipped {where} the data: {quoted(lines)}.")
    if decisions.one_hot:
        notes.append(f"The 0-or-1 columns {quoted(decisions.one_hot)} are read as one label.")
    data = _dataset(table, decisions, label, notes)
    notes += decisions.warnings.values()
    return replace(data, notes=notes_for_model(table, decisions)), notes


def _dataset(table: Table, decisions: Decisions, label: Column, notes: list[str]) -> Dataset:
    columns = [table[name] for name in decisions.features]
    for column in [label, *(c for c in columns if decisions.uses[c.name] == TEXT)]:
        check_no_ditto(column)
    numbers = [column for column in columns if decisions.uses[column.name] == NUMBER]
    codes, classes = classes_of(label, numbers, decisions.merge, notes)
    rows: Array | slice = slice(None)
    if unlabelled := int(np.isnan(codes).sum()):
        rows = ~np.isnan(codes)
        notes.append(f"Left out {count(unlabelled, 'row')} with no label.")
    y = codes[rows].astype(np.intp)
    for why, names in _grouped(decisions).items():
        notes.append(f"Left out {quoted(names, 10)}: {why}.")
    notes += remarks.stray_words(numbers)
    if decisions.pixels:
        return _images(columns, rows, y, classes, decisions.pixels, notes)
    notes += remarks.as_read(numbers) + remarks.wild_cells(numbers, table.row_numbers)
    notes += remarks.two_scales(numbers)
    notes += remarks.nearly_numbers([c for c in columns if decisions.uses[c.name] == TEXT])

    if free := [name for name in decisions.features if decisions.uses[name] == WORDS]:
        cells = (table[name].cells for name in free if table[name].cells is not None)
        check_size(sum(texts.nbytes - OFFSET_BYTES * len(texts) for texts in cells))
        notes.append(f"The text in {quoted(free)} is split into words, which are counted.")

    X = np.empty((len(columns), len(y)))
    categories: dict[str, tuple[str, ...]] = {}
    for values, column in zip(X, columns, strict=True):
        if decisions.uses[column.name] == TEXT:
            codes, categories[column.name], merged = column.categories(decisions.merge)
            notes += merges(column, merged)
            values[:] = codes[rows]
        elif decisions.uses[column.name] == WORDS:
            codes, categories[column.name] = encode(column.texts())
            values[:] = codes[rows]
        else:
            values[:] = checked_numbers(column, column.missing_code)[rows]
    missing = np.array(
        [0 if c.is_tick else np.count_nonzero(np.isnan(v)) for c, v in zip(columns, X, strict=True)]
    )
    if missing.any():
        gappy = [column.name for column, gaps in zip(columns, missing, strict=True) if gaps]
        notes.append(f"{count(missing.sum(), 'missing value')} in {quoted(gappy)}.")
    constant = [
        column.name
        for column in columns
        if column.variety == 1 and not (column.is_tick and decisions.uses[column.name] == TEXT)
    ]
    if constant:
        notes.append(f"Only one value, and so nothing to learn, in {quoted(constant)}.")
    features, places = tuple(decisions.features), table.row_numbers[rows]
    dates = [j for j, column in enumerate(columns) if column.date_order]
    groups = copies_but_for(dates, X.T, y) if dates and not free else None
    return Dataset(X.T, y, classes, features, categories, groups=groups, row_numbers=places)


def checked_numbers(column: Column, missing_code: float | None = None) -> Array:
    only_words = (
        column.words[:1000].to_pylist() if len(column.words) > len(column.present) == 0 else []
    )
    if text := [word for word in only_words if not ABSENT.fullmatch(word)][:1]:
        raise Refusal(f"{quoted([column.name])} must hold numbers, not text like {quoted(text)}.")
    if max(map(abs, column.extent)) > ENORMOUS:
        raise Refusal(f"{quoted([column.name])} holds an enormous number: remove it first.")
    return column.without(missing_code)


def _grouped(decisions: Decisions) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name, use in decisions.uses.items():
        if use == LEAVE_OUT:
            groups.setdefault(decisions.reasons.get(name, "your choice"), []).append(name)
    return groups


def _images(
    columns: list[Column],
    rows: Array | slice,
    y: Array,
    classes: tuple[str, ...],
    pixels: Pixels,
    notes: list[str],
) -> Dataset:
    if not could_be_pixels(columns):
        raise Refusal(f"Images need 400 or 784 columns of numbers, not {len(columns):,}.")
    X = pixels.rows(columns, rows)
    notes.append(pixels.describe(len(columns)))
    if missing := sum(len(column.numbers) - len(column.present) for column in columns):
        notes.append(f"{count(missing, 'missing pixel')} became paper.")
    if pixels.ten_is_zero and "10" in classes and set(classes) <= {*DIGIT_NAMES, "10"}:
        classes = tuple("0" if name == "10" else name for name in classes)
        notes.append("The label 10 is the digit 0, as in the course.")
    if set(classes) <= set(DIGIT_NAMES):
        return digit_set(X, np.array(classes, int)[y])
    return Dataset(X, y, classes, PIXEL_NAMES, holds="images")
