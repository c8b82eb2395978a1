"""The text in a new file's cells: which known category it is, or why the model cannot use it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from classlab.tables.clock import read_times
from classlab.tables.dates import DAY_AND_MONTH
from classlab.tables.saved_reading import Notation
from classlab.tables.table import BLANKS, Column
from classlab.tables.wording import quoted
from mlcore.arrays import Array
from mlcore.data.columns import value_finder
from mlcore.refusal import Refusal

FEW = 20  # Among more categories than this, one that is new is no surprise.
# As programs, and spreadsheets in several languages, write a truth value.
TRUE = ("1", "true", "yes", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar", "истина")
FALSE = ("0", "false", "no", "falsch", "faux", "falso", "onwaar", "ложь")
YES, NO = ("y", "ja", "oui", "sí", "si", "sim"), ("n", "nein", "nee", "non", "não")
RATE = re.compile(r"(?i)rate|interest|share|per ?cent|%|quote|taux|prozent")
LOW_TOP = 60  # Up to this, the best of some marks suggests a total other than 100.
TRUTHS = dict.fromkeys(TRUE + YES, True) | dict.fromkeys(FALSE + NO, False)
TICKS = (*TRUE, *YES, "x", "✓", "✔")


def category_codes(column: Column, known: tuple[str, ...], notes: list[str]) -> Array:
    """Each row's position among the known categories, or one past them for a new category."""
    codes, texts = replace(column, literal=True).spellings
    places = category_places(texts, known)
    if unseen := [text for text, place in zip(texts, places, strict=True) if place == len(known)]:
        notes.append(
            f"The model never saw {quoted(unseen)} in {quoted([column.name])}: it is ignored."
        )
    return places[codes]


def category_places(texts: Sequence[str], known: Sequence[str]) -> Array:
    """The same for each of some different texts, with NaN for one that means "missing"."""
    find = value_finder(known)
    # A spreadsheet drops the zeros in front of a code.
    unpadded = {text.lstrip("0"): k for k, text in enumerate(known) if text.isdecimal()}
    truths = [TRUTHS.get(text.casefold()) for text in known]
    is_flag = len(known) == 2 and set(truths) == {True, False}
    is_tick = len(known) == 1 and known[0].casefold() in TICKS
    slots = _time_slots(texts, known)
    places = []
    for text in texts:
        place: float | None = find(text)
        if place is None and text in BLANKS:
            place = np.nan
        elif place is None and is_tick and text.casefold() in (*TICKS, *FALSE, *NO):
            place = 0 if text.casefold() in TICKS else np.nan
        elif place is None and text in slots:
            place = slots[text]
        elif place is None and is_flag and text.casefold() in TRUTHS:
            place = truths.index(TRUTHS[text.casefold()])
        elif place is None and (place := unpadded.get(text.lstrip("0"))) is None:
            place = len(known)
        places.append(place)
    return np.array(places, float)


def _time_slots(texts: Sequence[str], known: Sequence[str]) -> dict[str, int]:
    """A sheet's 08:00:00 is a text file's 8:00."""
    if len(known) > FEW or np.isnan(slots := read_times(list(known))).all():
        return {}
    places = {hours: k for k, hours in enumerate(slots.tolist())}
    times = zip(texts, read_times(list(texts)).tolist(), strict=True)
    return {text: places[hours] for text, hours in times if hours in places}


def unseen_values(
    column: Column, codes: Array, known: tuple[str, ...]
) -> Iterator[tuple[int, str]]:
    """The position of each new category in a column that had few, and a sentence about it."""
    if len(known) <= FEW:
        yield from _ignored(
            column, codes == len(known), "which the model never saw, so the answer does without it"
        )


def unread_values(column: Column) -> Iterator[tuple[int, str]]:
    """The position of each word in a column of numbers or dates, and a sentence about it."""
    if len(column.words):
        words = set(column.words.to_pylist())
        rows = np.array([text in words for text in column.texts()])
        yield from _ignored(
            column, rows, f"which is no {column.form or 'number'}, so it counts as missing"
        )


def new_units(column: Column, trained: Notation) -> list[str]:
    """A sentence about units that cannot be held against training's, since it named none."""
    units = [unit for unit in column.units if unit != "%" or trained.counts_percent]
    if trained.unit or column.form or len(column.words) or not units:
        return []
    name = quoted([column.name])
    if any(
        unit[0] == "/" and unit[1:].isdecimal() and 1.25 * int(unit[1:]) < trained.high
        for unit in units
    ):
        raise Refusal(
            f"{name} is given in {quoted(units)}, but went up to {trained.high:g} in training: "
            "convert the values first."
        )
    return [
        f"Training had plain numbers in {name}, so {quoted(units)} is ignored: check the scale."
    ]


def percentages_for_marks(column: Column, trained: Notation) -> Iterator[tuple[int, str]]:
    """Cells such as 25%, where training's plain numbers were too low to have been percentages."""
    were_marks = trained.counts_percent and trained.high <= LOW_TOP and not trained.unit
    if "%" not in column.units or not were_marks or RATE.search(column.name):
        return
    signed = np.array(["%" in text for text in column.texts()])
    why = f"though training had plain numbers up to {trained.high:g}"
    if signed.sum() > len(column.present) / 2:
        raise Refusal(f"{quoted([column.name])} is given in “%”, {why}: write them as in training.")
    yield from _ignored(column, signed, why)


def reordered_dates(column: Column, trained: str, notes: list[str]) -> Iterator[tuple[int, str]]:
    """The dates that are read in another order than in training, if a slip may be the only cause.

    In a file that is truly in the other order, three dates in five have a day above 12.
    """
    if column.cells is None or column.date_order in ("", trained):
        return
    texts = column.texts()
    pairs = {i: m.groups() for i, text in enumerate(texts) if (m := DAY_AND_MONTH.match(text))}
    proof = {i for i, pair in pairs.items() if max(map(int, pair)) > 12}
    cause = f"because of {quoted([texts[min(proof)]])}" if proof else "to fit its dates"
    sentence = f"{quoted([column.name])} is read {column.date_order}, unlike in training, {cause}."
    notes.append(sentence)
    if len({texts[i] for i in proof}) < max(2, len({texts[i] for i in pairs}) / 4):
        yield from (
            (i, sentence) for i, (a, b) in pairs.items() if i not in proof and int(a) != int(b)
        )


def unproved_dates(column: Column) -> Iterator[tuple[int, str]]:
    """The dates such as 1/3/24, if neither training nor any other date shows which is the month."""
    texts = column.texts() if column.date_order else []
    pairs = {
        i: [*map(int, m.groups())] for i, t in enumerate(texts) if (m := DAY_AND_MONTH.match(t))
    }
    if not any(max(pair) > 12 for pair in pairs.values()):
        for i, (first, second) in pairs.items():
            if first != second and "/" in texts[i]:
                read = f"{quoted([texts[i]])} is read {column.date_order}"
                yield i, f"In {quoted([column.name])}, {read}, though nothing shows the order."


def _ignored(column: Column, rows: Array, why: str) -> Iterator[tuple[int, str]]:
    name, texts = quoted([column.name]), column.texts() if rows.any() else []
    for row in np.flatnonzero(rows).tolist():
        yield row, f"{name} is {quoted([texts[row]])}, {why}."
