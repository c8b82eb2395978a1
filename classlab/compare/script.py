"""A comparison as a script and its rows, so that anyone can get the same figures by hand."""

from collections.abc import Iterable
from io import BytesIO

import numpy as np

from classlab.catalog.calls import Call
from classlab.compare import scoring
from classlab.experiment import Experiment
from mlcore.arrays import is_sparse
from mlcore.io.sparse_parts import in_parts

ROWS_FILE = "comparison-rows.npz"
_SCRIPT = """\
import os

os.environ["VECLIB_MAXIMUM_THREADS"] = "1"  # A Mac heeds only this, and only before NumPy loads.

import numpy as np
{imports}
from threadpoolctl import threadpool_limits

threadpool_limits(1)  # As on the page. More threads round their sums differently.
rows = {load}
models = [
{calls}
]
commonest = np.bincount(rows["y"]).argmax()
for side in {sides}:
    print(f"Baseline, {{side}} rows: {{np.mean(rows[f'y_{{side}}'] == commonest):.2%}}")
for model in models:
{before_each}    model.fit(rows["X"], rows["y"])
    for side in {sides}:
        accuracy = np.mean(model.predict(rows[f"X_{{side}}"]) == rows[f"y_{{side}}"])
        print(f"{{type(model).__name__}}, {{side}} rows: {{accuracy:.2%}}")
"""
# The tables are mostly zeros, so the file holds only their other cells.
_SPARSE_LOAD = """\
dict(np.load("{file}"))
tables = {{}}
for X in ("X", "X_training", "X_held"):
    cells = tuple(rows[f"{{X}}.{{part}}"] for part in ("data", "indices", "indptr"))
    tables[X] = csr_array(cells, tuple(rows[f"{{X}}.shape"]))\
"""
_SPARSE_EACH = """\
    takes_sparse = model.__sklearn_tags__().input_tags.sparse
    rows |= {X: table if takes_sparse else table.toarray() for X, table in tables.items()}
"""


def python(calls: Iterable[Call], rows: Experiment) -> str:
    """A script that fits these calls to the rows in `ROWS_FILE`, and prints their accuracies."""
    calls, sparse = list(calls), is_sparse(rows.X)
    imports = {line for call in calls for line in call.imports}
    return _SCRIPT.format(
        imports="\n".join(sorted([*imports, *["from scipy.sparse import csr_array"] * sparse])),
        load=(_SPARSE_LOAD if sparse else 'np.load("{file}")').format(file=ROWS_FILE),
        before_each=_SPARSE_EACH * sparse,
        calls="\n".join(f"    {call}," for call in calls),
        sides=["training", "held"] if len(rows.held.y) else ["training"],
    )


def rows_file(rows: Experiment) -> bytes:
    """The prepared rows that every model is fitted to, and those that it is scored on."""
    file = BytesIO()
    arrays = in_parts(scoring.arrays(rows)._asdict())
    np.savez_compressed(file, allow_pickle=False, **arrays)
    return file.getvalue()
