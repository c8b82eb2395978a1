"""Columns by name, such as a DataFrame or a dict of lists, as the rows of a `Dataset`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any
from unicodedata import normalize

import numpy as np

from mlcore.arrays import Array
from mlcore.refusal import Refusal

# Pasted text brings invisible signs along, and a word processor changes dashes and apostrophes.
AS_TYPED = str.maketrans("\u2010\u2013\u2212\u2019", "---'", "\u200b\ufeff\ufe0f")
# Greek capitals drop their accents, and Turkish has an i with no dot and a capital I with one.
AS_IN_CAPITALS = str.maketrans("άέήίόύώ\u0131", "αεηιουωi")


def as_text(value: Any) -> str:
    """A value as text, without stray spaces. 3.0 is "3", and a missing value is ""."""
    if isinstance(value, str):
        return " ".join(normalize("NFC", value).replace("\0", "").split())
    if value is None or str(value) in ("nan", "<NA>", "NaT"):
        return ""
    return str(value).removesuffix(".0")


def caseless(text: str) -> str:
    return text.replace("İ", "I").casefold().translate(AS_IN_CAPITALS)


def loosely(text: str) -> str:
    """What is left of a text without its letter case, the width of its letters or a full stop."""
    return caseless(normalize("NFKC", text).translate(AS_TYPED)).removesuffix(".") or text


def _bare(name: str) -> str:
    """A header may be written as a comment, which puts "# " before its first name."""
    return loosely(name).removeprefix("# ")


def finder(known: Iterable[Any]) -> Callable[[Any], int | None]:
    """A function from a value to its position in `known`, or None.

    Letter case counts only where it tells two known values apart.
    """
    exact = {as_text(name): position for position, name in enumerate(known)}
    loose = {_bare(name): position for name, position in reversed(exact.items())}

    def find(value: Any) -> int | None:
        text = as_text(value)
        return exact.get(text, loose.get(_bare(text)))

    return find


def value_finder(known: Sequence[Any]) -> Callable[[Any], int | None]:
    """As `finder`, for classes or categories. If case tells any two apart, it counts in all."""
    exact = {as_text(name): position for position, name in enumerate(known)}
    if len({*map(caseless, exact)}) == len(exact):
        return finder(known)
    return lambda value: exact.get(as_text(value))


def positions(wanted: Sequence[str], given: Iterable[Any]) -> list[int]:
    """Where each wanted column stands among the given ones, or a sentence naming those absent."""
    given = list(given)
    find, places, absent = finder(given), [], []
    texts = {as_text(name) for name in wanted}
    for name in wanted:
        place = find(name)
        # Where a model takes both "a" and "A", one cannot stand in for the other.
        found = None if place is None else as_text(given[place])
        if place is None or (found != as_text(name) and found in texts):
            absent.append(f"“{name}”")
        else:
            places.append(place)
    if absent:
        names = ", ".join(absent[:5]) + (f" and {len(absent) - 5:,} more" if absent[5:] else "")
        raise Refusal(f"The model needs the missing column{'s' * (len(absent) > 1)} {names}.")
    return places


def column_names(X: Any) -> Array | None:
    """The names of a DataFrame's columns, as text."""
    return np.array([str(name) for name in X.columns], object) if hasattr(X, "columns") else None


def in_order(X: Any, names: Array) -> Any:
    """X with its columns as `names` has them, if its own have names. Any others are left out."""
    if not hasattr(X, "keys"):
        return X
    given, wanted = [str(key) for key in X.keys()], names.tolist()  # noqa: SIM118
    if given == wanted and not isinstance(X, Mapping):
        return X
    numbered = any(all(map(str.isdecimal, each)) for each in (given, wanted))
    if numbered and not set(wanted) <= set(given):
        return X  # One side has only positions to go by.
    if len(set(wanted)) < len(wanted):
        raise Refusal("Some columns share a name, so they must come in their training order.")
    return by_name(X, wanted, {})


def by_name(table: Any, names: Sequence[str], categories: Mapping[str, Sequence[str]]) -> Array:
    """The named columns, in that order. A category never seen gets a code past the known ones."""
    keys, columns = list(table.keys()), []
    for name, place in zip(names, positions(names, keys), strict=True):
        values = table[keys[place]]
        if np.ndim(values) > 1:
            raise Refusal(f"There must be one column named “{name}”, with one value a row.")
        values = values if np.ndim(values) else [values]
        known = categories.get(name)
        columns.append(_numbers(values, name) if known is None else _codes(values, name, known))
    if len({len(column) for column in columns}) > 1:
        raise Refusal("The columns differ in length.")
    return np.array(columns, float).T


def _codes(values: Any, name: str, known: Sequence[str]) -> list[float]:
    find, texts = value_finder(known), [as_text(value) for value in np.asarray(values, object)]
    code = {text: len(known) if (k := find(text)) is None else k for text in set(texts)}
    numbered = np.asarray(values).dtype.kind in "iuf" and any(texts)
    if numbered and known and not any(map(str.isdigit, "".join(known))):
        raise Refusal(f"The column “{name}” must hold text such as “{known[0]}”, not numbers.")
    return [code[text] if text else np.nan for text in texts]


def _numbers(values: Any, name: str) -> Array:
    try:
        if np.asarray(values).dtype.kind in "biuf":
            return np.asarray(values, float)
        return np.array([float(as_text(value) or "nan") for value in values])
    except ValueError:
        raise Refusal(f"The column “{name}” must hold numbers, but holds text.") from None
