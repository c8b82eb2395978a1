"""A table from the arrays of a .npz, .npy or .mat file."""

import re
from collections.abc import Iterator, Mapping
from math import prod
from typing import Any

import numpy as np
import pyarrow as pa

from classlab.tables.cells import read_column
from classlab.tables.limits import check_shape
from classlab.tables.table import Column, Table, unique_names
from classlab.tables.untidy import finite
from classlab.tables.wording import quoted
from mlcore.arrays import Array
from mlcore.data.columns import as_text
from mlcore.data.images import MNIST_SIDE, SIDE
from mlcore.io.archive import require
from mlcore.refusal import Refusal

LABEL = re.compile(r"(?i)(^|[._]|train|test)(y|t$|label|target|class|gnd)")
FEATURES = re.compile(r"(?i)(^|[._]|train|test|val)(x|data|feat|fea$|image|input)")
SQUARES = ((SIDE, SIDE), (MNIST_SIDE, MNIST_SIDE))


def read_matrices(variables: Mapping[str, Any], part: str | None) -> Table:
    """The matrix named `part` (or else X, or the largest), beside the vectors of its length."""
    arrays = dict(_flatten(variables))
    parts = tuple(name for name, array in arrays.items() if array.ndim > 1)
    if part is not None and part not in parts:
        raise Refusal(f"The file holds no matrix named {quoted([part])}.")
    if not arrays:
        raise Refusal(
            "The file holds no matrix of data. In MATLAB, save a table with writetable as CSV."
        )
    if {"Theta1", "all_theta"} & set(arrays) and not {"X", "x"} & set(arrays):
        raise Refusal("The file holds a model, not data.")
    main = part or max(parts or arrays, key=lambda name: _rank(name, arrays))
    labelling = (a for name, a in arrays.items() if a.ndim == 1 or LABEL.search(name))
    X = _by_rows(arrays[main], {max(a.shape) for a in labelling})
    others = {
        name: _vector(name, array, len(X))
        for name, array in arrays.items()
        if name != main and _goes_with(name, main, arrays)
    }
    beside = {name: vector for name, vector in others.items() if vector is not None}
    labels = [name for name in beside if LABEL.search(name)]
    if len(labels) > 1:  # Of y, yval and ytest, X goes with y.
        twin = min(labels, key=lambda name: (_role(name) != _role(main), len(name)))
        beside = {name: v for name, v in beside.items() if name == twin or name not in labels}
        labels = [twin]
    check_shape(len(X), X.shape[1] + len(beside))

    names, used = [""] * X.shape[1] if parts else [main], {main, *beside}
    if arrays.get("feature_names", X).shape == (len(names),):
        names = [as_text(name) for name in arrays["feature_names"].tolist()]
        used.add("feature_names")
    vectors = [*np.ascontiguousarray(X.T), *beside.values()]
    columns = list(map(_column, unique_names([*names, *beside]), vectors))
    table = Table(columns, parts=parts, part=main if parts else None)
    if named := labels or (list(beside) if parts and len(beside) == 1 else []):
        table.label = columns[len(names) + list(beside).index(named[0])].name
    if unused := [name for name in {**variables, **arrays} if name not in used]:
        unused = [n for n in unused if not any(other.startswith(f"{n}.") for other in arrays)]
    if unused:
        table.notes.append(f"Read {quoted([main, *beside])}, and not {quoted(unused)}.")
    return table


def _flatten(variables: Mapping[str, Any]) -> Iterator[tuple[str, Array]]:
    """Arrays of numbers or text, without axes of length 1. Structs give up their fields."""
    for name, value in variables.items():
        if hasattr(value, "toarray"):
            check_shape(*value.shape)
            value = value.tocsc()
            value.check_format()
            require((np.diff(value.indptr) >= 0).all())  # SciPy does not always check this.
            value = value.toarray()
        if not isinstance(value, np.ndarray) or value.size == 0:
            continue
        if value.dtype == object and any(np.size(cell) > 1 for cell in value.flat):
            continue  # Cells of whole matrices are no column.
        if value.dtype.names:
            fields = value.dtype.names
            if value.size == 1:
                yield from _flatten({f"{name}.{field}": value[field].item() for field in fields})
            else:
                yield from _flatten({field: value[field] for field in fields})
        elif value.dtype.kind in "biufUSO" and value.size > 1 and value.itemsize:
            one_row = value.ndim == 2 and len(value) == 1 and name in ("X", "x")
            yield name, value if one_row else value.squeeze()


def _rank(name: str, arrays: dict[str, Array]) -> tuple[bool, bool, int]:
    """An X that has labels comes first, such as Xval where there is yval but no y."""
    labelled = bool(FEATURES.search(name)) and any(
        LABEL.search(other) and _share_rows(array, arrays[name]) and _goes_with(other, name, arrays)
        for other, array in arrays.items()
        if other != name
    )
    return labelled, name in ("X", "x"), arrays[name].size


def _goes_with(vector: str, matrix: str, arrays: dict[str, Array]) -> bool:
    """Not where its name ties it to another matrix, as yval is tied to Xval."""
    return _role(vector) == _role(matrix) or not any(
        FEATURES.search(name) and _role(name) == _role(vector) and _share_rows(arrays[vector], X)
        for name, X in arrays.items()
        if X.ndim > 1 and name != vector
    )


def _share_rows(vector: Array, X: Array) -> bool:
    return max(vector.shape) in (len(X), X.shape[-1])


def _by_rows(X: Array, lengths: set[int]) -> Array:
    """One row for each example, though some files have them last. Images are unrolled by rows."""
    images_last = X.ndim == 3 and X.shape[:2] in SQUARES and X.shape[1:] not in SQUARES
    if images_last or (len(X) not in lengths and X.shape[-1] in lengths and len(X) > 1):
        X = np.moveaxis(X, -1, 0)
    check_shape(len(X), prod(X.shape[1:]))
    return X.reshape(len(X), -1)


def _vector(name: str, array: Array, m: int) -> Array | None:
    """The array as one value for each of m rows, if it is that. One-hot labels become numbers."""
    if array.ndim == 2 and m in array.shape and LABEL.search(name) and array.dtype.kind in "biuf":
        Y = array if len(array) == m else array.T
        if np.isin(Y, (0, 1)).all() and (Y.sum(axis=1) == 1).all():
            return Y.argmax(axis=1)
    return array if array.shape == (m,) else None


def _role(name: str) -> list[str]:
    return re.findall(r"train|test|val|cv|\d+", name.lower())


def _column(name: str, values: Array) -> Column:
    if values.dtype.kind in "biuf":
        with np.errstate(all="ignore"):
            return Column(name, finite(values.astype(float, copy=False)))
    return read_column(name, pa.array([_text(value) for value in values.tolist()], pa.string()))


def _text(value: Any) -> str:
    if isinstance(value, np.ndarray):  # A cell of a cell array.
        value = value.item() if value.size else ""
    return as_text(value.decode(errors="replace") if isinstance(value, bytes) else value)
