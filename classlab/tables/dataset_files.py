"""A data set as bytes, for the workspace and for downloads. See docs/reference/formats.md."""

from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import msgspec
import numpy as np

from classlab.tables.limits import MOST_UNPACKED
from classlab.tables.table import Column, Table, unique_names
from mlcore import Dataset
from mlcore.arrays import Array
from mlcore.data.datasets import DIGIT_NAMES, PICTURED, Holds
from mlcore.data.images import PIXELS
from mlcore.io import archive
from mlcore.io.archive import or_else, require
from mlcore.pictures import rows as picture_rows
from mlcore.refusal import Refusal
from mlcore.text.messages import Messages

VERSION = 2


class Header(msgspec.Struct, omit_defaults=True):
    """What a data set's file holds beside its arrays."""

    version: int
    kind: str
    class_names: tuple[str, ...]
    feature_names: tuple[str, ...]
    categories: dict[str, tuple[str, ...]]
    holds: Holds
    notes: dict[str, Any] = {}
    messages: tuple[str, ...] = ()  # Those of the `categories` that are free text.


def pack(data: Dataset) -> bytes:
    names = data.class_names, data.feature_names, {n: tuple(t) for n, t in data.categories.items()}
    header = Header(VERSION, "Dataset", *names, data.holds, dict(data.notes), data.messages)
    arrays = {"X": data.X, "y": data.y}
    if data.groups is not None:
        arrays["groups"] = np.unique(data.groups, return_inverse=True)[1]
    if data.row_numbers is not None:
        arrays["row_numbers"] = data.row_numbers
    if data.pictures is not None:
        arrays["pictures"] = np.frombuffer(b"".join(data.pictures), np.uint8)
        arrays["picture_ends"] = np.cumsum([*map(len, data.pictures)], dtype=np.int64)
    return archive.pack(msgspec.to_builtins(header, enc_hook=str), arrays, compress=False)


def unpack(content: bytes) -> Dataset:
    with or_else("The file is damaged, or is not a Classifier Lab data set."):
        fields, arrays = archive.unpack(content, MOST_UNPACKED, VERSION)
        if fields["kind"] != "Dataset":
            raise Refusal("The file holds a model, not data.")
        if fields["version"] == 1:
            fields["holds"] = _version_1_holds(fields)
        header, X, y = msgspec.convert(fields, Header), arrays["X"], arrays["y"]
        classes, names = header.class_names, header.feature_names
        categories, holds = header.categories, header.holds
        require(y.ndim == 1 and y.dtype.kind in "iu" and ((y >= 0) & (y < len(classes))).all())
        require(X.shape == (len(y), len(set(names))) == (len(y), len(names)))
        require(X.dtype.kind in "biuf" and not np.isinf(X).any())
        categories |= {name: Messages(categories[name]) for name in header.messages}
        require(holds not in ("images", "digits") or (len(names) == PIXELS and not categories))
        require(holds not in PICTURED or (names == picture_rows.names(holds) and not categories))
        require(holds not in PICTURED or picture_rows.has_pixels(X, holds))
        groups, numbers = arrays.get("groups"), arrays.get("row_numbers")
        for whole in (groups, numbers):
            require(whole is None or (whole.shape == y.shape and whole.dtype.kind in "iu"))
        require(holds in PICTURED or "pictures" not in arrays)
        pictures = _pictures(arrays) if "pictures" in arrays else None
        require(holds != "digits" or classes == DIGIT_NAMES)
        for name, known in categories.items():
            codes = np.nan_to_num(X[:, names.index(name)], nan=-1)
            require(np.isin(codes, np.arange(-1, len(known))).all())
        more = groups, header.notes, pictures, numbers
        return Dataset(X, y, classes, names, categories, holds, *more)


def saved_pictures(file: Path | bytes) -> Dataset | None:
    """A data set of pictures or doodles that was downloaded, or None for any other file."""
    try:
        with ZipFile(BytesIO(file) if isinstance(file, bytes) else file) as zipped:
            pictured = "pictures.npy" in zipped.namelist() and "header.npy" in zipped.namelist()
    except (BadZipFile, ValueError, NotImplementedError):
        return None
    return unpack(archive.read_bytes(file, MOST_UNPACKED)) if pictured else None


def _pictures(arrays: dict[str, Array]) -> Array:
    """Each row's picture file. They are stored end to end."""
    joined, ends = arrays["pictures"], arrays["picture_ends"]
    require(joined.dtype == np.uint8 and ends.shape == arrays["y"].shape)
    return np.array([part.tobytes() for part in np.split(joined, ends)[:-1]], object)


def _version_1_holds(fields: dict[str, Any]) -> Holds:
    """Version 1 says only whether it holds images, and knew digits by their classes' names."""
    if not fields["images"]:
        return "table"
    return "digits" if tuple(fields["class_names"]) == DIGIT_NAMES else "images"


def as_table(data: Dataset) -> Table:
    """A data set that was downloaded, with its decisions already made."""
    import pyarrow as pa

    from classlab.tables.cells import read_column

    def text(name: str, codes: Array, known: tuple[str, ...]) -> Column:
        places = np.nan_to_num(codes, nan=-1).astype(int) % (len(known) + 1)
        return read_column(name, pa.array([*known, ""]).take(places))

    if data.pictured:
        raise Refusal(f"The file holds {data.holds}, not a table.")
    if not data.X.size:
        raise Refusal("The file is empty.")
    *names, label = unique_names([*data.feature_names, "label"])
    columns = [
        text(name, values, data.categories[old]) if old in data.categories else Column(name, values)
        for name, old, values in zip(names, data.feature_names, data.X.T.astype(float), strict=True)
    ]
    return Table([*columns, text(label, data.y, data.class_names)], label=label, saved=data)
