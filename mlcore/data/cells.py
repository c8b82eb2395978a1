"""Rows for a fitted `Features`, in any of the forms in which people have them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from mlcore.arrays import Array
from mlcore.data.columns import by_name, positions
from mlcore.data.datasets import Dataset, message_columns
from mlcore.refusal import Refusal
from mlcore.text.messages import encode


class Cells(NamedTuple):
    """Rows of numbers and codes, as in a `Dataset`, and the messages that those codes refer to."""

    X: Array
    categories: Mapping[str, Sequence[str]]


def as_cells(rows: Any, names: Sequence[str], known: Mapping[str, Sequence[str]]) -> Cells:
    """From an array, a `Dataset`, columns by name or, for a model of text alone, messages."""
    if isinstance(rows, Cells):
        return rows
    messages = list(message_columns(names, known))
    if isinstance(rows, Dataset):
        same = all(rows.categories.get(n) == known.get(n) for n in names if n not in messages)
        if same and rows.feature_names == tuple(names) and list(rows.messages) == messages:
            return Cells(rows.X, rows.categories)
        rows = {name: rows.values(name) for name in rows.feature_names}
    # A pandas Series has keys whether it is one row by name, or a column of messages.
    is_column = getattr(rows, "ndim", 0) == 1 and names[0] not in getattr(rows, "index", ())
    unnamed = not hasattr(rows, "keys") or (is_column and len(names) == 1)
    if messages and unnamed and (texts := _lone_texts(rows)) is not None:
        if len(names) > 1:
            raise Refusal("The model takes other columns beside a message: give them by name.")
        rows = {names[0]: texts}
    if hasattr(rows, "keys"):
        return _named(rows, names, known, messages)
    X = np.atleast_2d(rows)
    if X.ndim != 2 or X.dtype.kind not in "biuf":
        raise Refusal("X must be a table of numbers, or columns by name.")
    if X.shape[1] != len(names):
        raise Refusal(f"The model takes {len(names)} features, not {X.shape[1]}.")
    return Cells(X, known)


def _lone_texts(rows: Any) -> list[Any] | None:
    """A message, or a list of them, as a list. None if these are numbers."""
    if isinstance(rows, np.ndarray) and rows.dtype.kind in "biuf":
        return None
    values = np.asarray(rows, object).ravel().tolist()
    return values if any(isinstance(value, str) for value in values) else None


def _named(
    table: Any, names: Sequence[str], known: Mapping[str, Sequence[str]], messages: list[str]
) -> Cells:
    if not messages:
        return Cells(by_name(table, names, known), known)
    keys, texts = list(table.keys()), {}
    columns = {n: table[keys[at]] for n, at in zip(names, positions(names, keys), strict=True)}
    for name in messages:
        columns[name], texts[name] = encode(np.asarray(columns[name], object).ravel().tolist())
    others = {name: values for name, values in known.items() if name not in texts}
    return Cells(by_name(columns, names, others), others | texts)
