"""The variables in a MATLAB 7.3 file, which is HDF5."""

from io import BytesIO
from typing import Any

import h5py
import numpy as np

from classlab.tables.limits import MOST_UNPACKED
from classlab.tables.readers.foreign import EXPORT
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

    def cell(item: Any) -> Any:
        """A cell's one text or number, or None where it holds more."""
        plain = isinstance(item, h5py.Dataset) and not h5py.check_ref_dtype(item.dtype)
        values = read(item) if plain and "MATLAB_object_decode" not in item.attrs else None
        return values.item() if values is not None and values.size == 1 else None

    def sparse(group: Any) -> Any:
        from scipy.sparse import csc_array

        starts = read(group["jc"]).astype(np.int64)  # MATLAB stores it column by column.
        rows, values = (read(group[key]) if key in group else np.empty(0) for key in ("ir", "data"))
        shape = int(_attribute(group, "MATLAB_sparse")), len(starts) - 1
        return csc_array((values, np.array(rows, np.int64), starts), shape)

    def visit(path: str, item: Any) -> None:
        name = path.replace("/", ".")
        if "pandas_type" in item.attrs:
            raise Refusal(f"The file is an HDF5 store from pandas{EXPORT}")
        if name.startswith("#") or "MATLAB_sparse" in item.parent.attrs:
            return
        if "MATLAB_sparse" in item.attrs:
            found[name] = sparse(item)
        elif not isinstance(item, h5py.Dataset) or item.ndim == 0:
            return
        elif "MATLAB_object_decode" in item.attrs:  # Such as a table, which only MATLAB can read.
            found[name] = None
        elif h5py.check_ref_dtype(item.dtype):
            references = read(item)
            cells = [cell(file[reference]) for reference in references.ravel()]
            found[name] = (
                None if None in cells else np.array(cells, object).reshape(references.shape)
            )
        else:
            found[name] = read(item)

    with h5py.File(BytesIO(content)) as file:
        file.visititems(visit)
    return found


def _has_variable_length(dtype: Any) -> bool:
    """HDF5 keeps such values in a heap, and loops for ever if that is damaged."""
    return dtype.hasobject and h5py.check_ref_dtype(dtype) is not h5py.Reference


def _attribute(item: Any, name: str) -> Any:
    safe = name in item.attrs and not _has_variable_length(item.attrs.get_id(name).dtype)
    return item.attrs[name] if safe else None
