"""A sparse table in a file of plain arrays: "X" goes in as "X.data", "X.indices" and so on."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mlcore.arrays import Array, is_sparse

PARTS = ("data", "indices", "indptr", "shape")  # Those of SciPy's CSR form.


def in_parts(tables: Mapping[str, Any]) -> dict[str, Any]:
    arrays = {name: table for name, table in tables.items() if not is_sparse(table)}
    for name in [name for name in tables if name not in arrays]:
        arrays |= {f"{name}.{part}": np.asarray(getattr(tables[name], part)) for part in PARTS}
    return arrays


def from_parts(arrays: Mapping[str, Array]) -> dict[str, Any]:
    """The tables again. Parts that do not fit together raise an error."""
    tables: dict[str, Any] = dict(arrays)
    for name in [name.removesuffix(".indptr") for name in arrays if name.endswith(".indptr")]:
        from scipy.sparse import csr_array  # Slow to import.

        *cells, shape = (tables.pop(f"{name}.{part}") for part in PARTS)
        tables[name] = csr_array(tuple(cells), tuple(shape))
        tables[name].check_format()
    return tables
