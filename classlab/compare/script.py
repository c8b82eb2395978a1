"""A comparison as a script and its rows, so that anyone can get the same figures by hand."""

from collections.abc import Iterable
from io import BytesIO

import numpy as np

from classlab.catalog.calls import Call
from classlab.compare import scoring
from classlab.experiment import Experiment

ROWS_FILE = "comparison-rows.npz"
_SCRIPT = """\
import numpy as np
{imports}
from threadpoolctl import threadpool_limits

threadpool_limits(1)  # As on the page. More threads round their sums differently.
rows = np.load("{file}")
models = [
{calls}
]
commonest = np.bincount(rows["y"]).argmax()
for side in {sides}:
    print(f"Baseline, {{side}} rows: {{np.mean(rows[f'y_{{side}}'] == commonest):.2%}}")
for model in models:
    model.fit(rows["X"], rows["y"])
    for side in {sides}:
        accuracy = np.mean(model.predict(rows[f"X_{{side}}"]) == rows[f"y_{{side}}"])
        print(f"{{type(model).__name__}}, {{side}} rows: {{accuracy:.2%}}")
"""


def python(calls: Iterable[Call], rows: Experiment) -> str:
    """A script that fits these calls to the rows in `ROWS_FILE`, and prints their accuracies."""
    calls = list(calls)
    return _SCRIPT.format(
        imports="\n".join(sorted({line for call in calls for line in call.imports})),
        file=ROWS_FILE,
        calls="\n".join(f"    {call}," for call in calls),
        sides=["training", "held"] if len(rows.held.y) else ["training"],
    )


def rows_file(rows: Experiment) -> bytes:
    """The prepared rows that every model is fitted to, and those that it is scored on."""
    file = BytesIO()
    arrays = scoring.arrays(rows)._asdict()
    np.savez_compressed(file, allow_pickle=False, **arrays)
    return file.getvalue()
