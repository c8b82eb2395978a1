"""The variables in a MATLAB 7.3 file, which is HDF5."""

from io import BytesIO
from typing import Any

import h5py
import numpy as np

from classlab.tables.limits import MOST_UNPACKED
from mlcore.io.archive import check_size, require
from mlcore.refusal import Refusal

MOST_SHRINKING = 1100  # Deflate packs nothing smaller, so a matrix that claims more is not there.


def variables(content: bytes) -> dict[str, Any]:
    """Each matrix and each list of texts, by name. A struct's fields are "struct.field"."""
    found: dict[str, Any] = {}
    total = 0

    def read(item: Any) -> Any:
        nonlocal total
        if _has_variable_length(item.dtype):
            raise Refusal("The file holds values in a form that MATLAB does not write: use CSV.")
        total += item.size * max(item.dtype.itemsize, 8)
        check_size(total, MOST_UNPACKED, "Unpacked, the file")
        require(not item.external and not item.is_virtual)  # Those would read other files.
        require(item.nbytes <= 2**20 + MOST_SHRINKING * item.id.get_storage_size())
        if _attribute(item, "MATLAB_empty"):
            return np.array([""])
        values = np.asarray(item[()])
        if _attribute(item, "MATLAB_class") == b"char":
            return np.array([row.astype("<u2").tobytes().decode("utf-16-le") for row in values.T])
        return values.T if "MATLAB_class" in item.attrs else values  # MATLAB's axes are reversed.

    def visit(name: str, item: Any) -> None:
        if not isinstance(item, h5py.Dataset) or name.startswith("#") or item.ndim == 0:
            return
        if "MATLAB_object_decode" in item.attrs:  # Such as a table, which only MATLAB can read.
            found[name] = None
        elif h5py.check_ref_dtype(item.dtype):
            cells = read(item)
            texts = [read(file[reference]).ravel()[0] for reference in cells.ravel()]
            found[name.replace("/", ".")] = np.array(texts, object).reshape(cells.shape)
        else:
            found[name.replace("/", ".")] = read(item)

    with h5py.File(BytesIO(content)) as file:
        file.visititems(visit)
    return found


def _has_variable_length(dtype: Any) -> bool:
    """HDF5 keeps such values in a heap, and loops for ever if that is damaged."""
    return dtype.hasobject and h5py.check_ref_dtype(dtype) is not h5py.Reference


def _attribute(item: Any, name: str) -> Any:
    safe = name in item.attrs and not _has_variable_length(item.attrs.get_id(name).dtype)
    return item.attrs[name] if safe else None
