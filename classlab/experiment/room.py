"""Whether prepared rows, and training on them, will fit in memory."""

import mlcore
from mlcore.refusal import Refusal

MOST_BYTES = int(mlcore.Model.most_bytes)
# Bytes, as measured with softmax regression on a million rows.
FOR_A_CELL = 16  # Of the data, which is there once whole and once as the split's two sides.
FOR_AN_INPUT = 12  # Of the prepared rows, with the solver's own copy.
FOR_A_SCORE = 35  # Of rows × classes.
SPARSE_INPUTS = 3  # A sparse cell also has its place, and is copied as the parts are joined.


def check_room(m: int, data: mlcore.Dataset, features: mlcore.Features) -> None:
    """Refuse m such rows before they are prepared with these fitted features."""
    columns, K = len(data.feature_names), len(data.class_names)
    inputs = SPARSE_INPUTS * columns if features.sparse else len(features.output_names)
    a_row = FOR_A_CELL * columns + FOR_AN_INPUT * inputs + FOR_A_SCORE * K
    if m * a_row > MOST_BYTES:
        raise Refusal(
            f"{m:,} rows of {len(features.output_names):,} prepared features and {K} classes "
            f"would not fit in memory: use fewer features, or at most {MOST_BYTES // a_row:,} rows."
        )
