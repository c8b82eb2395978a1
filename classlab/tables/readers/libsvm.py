"""LIBSVM and SVMlight files: a label, and then "index:value" for each feature that is not 0."""

import re
from io import BytesIO
from itertools import islice, pairwise

import numpy as np
import pyarrow as pa

from classlab.tables.cells import read_column
from classlab.tables.limits import MOST_ROWS, check_shape, is_mostly_empty
from classlab.tables.pixels import COUNTS, look_like_pixels
from classlab.tables.readers.lines import Line, written_lines
from classlab.tables.readers.sparse import NAME
from classlab.tables.table import Column, Table
from classlab.tables.untidy import finite
from mlcore.refusal import Refusal

PAIRS = re.compile(r"(?i)(\s*qid:\d+)?(\s*\d+:[+-]?((\d++\.?\d*+|\.\d+)(e[+-]?\d+)?|nan|inf))*+\s*")


def read_libsvm(content: bytes) -> Table:
    """Each feature is named by its index as written, so that files with other gaps line up."""
    lines = list(islice(written_lines(content, "#"), MOST_ROWS + 1))
    check_shape(len(lines), 1)
    labels, pairs = zip(*(_parted(line) for _, line in lines), strict=True)
    if any("," in label for label in labels):
        raise Refusal("The LIBSVM file gives a row several labels, but a classifier needs one.")
    last = max((_indices(text[-60:]) or [0])[-1] for text in pairs)  # Indices rise along a line.
    check_shape(len(lines), last + 1)

    from sklearn.datasets import load_svmlight_file  # Slow to load, so the limits come first.

    file = BytesIO("\n".join(f"0 {text}" for text in pairs).encode())
    try:
        X, _ = load_svmlight_file(file, zero_based=True)
    except (ValueError, OverflowError):
        raise Refusal(
            f"Line {_first_fault(lines):,} of the LIBSVM file should be a label and then pairs "
            "such as 3:0.5, with rising indices."
        ) from None
    check_shape(*X.shape)
    used = len(np.unique(X.indices))
    if is_mostly_empty(X.shape[0] * X.shape[1], X.shape[0] * used):
        raise Refusal(
            f"The LIBSVM file uses only {used:,} of its indices up to {X.shape[1] - 1:,}: "
            "correct any stray index, or number the features without gaps."
        )
    first = 0 if (X.indices == 0).any() else 1
    values = finite(X.T.tocsr().toarray())
    columns = [Column(NAME.format(j), values[j]) for j in range(first, len(values))]
    columns = _as_images(columns, first) or columns
    if not any(labels):
        return Table(columns, sparse=True)
    label = read_column("label", pa.array(labels, pa.string()))
    return Table([*columns, label], label=label.name, sparse=True)


def _as_images(columns: list[Column], first: int) -> list[Column] | None:
    """The columns with the last pixels, which are paper in every image and so never written."""
    for count in COUNTS:
        if 0.7 * count < len(columns) < count:
            absent = range(first + len(columns), first + count)
            paper = np.zeros_like(columns[0].numbers)
            whole = columns + [Column(NAME.format(j), paper) for j in absent]
            return whole if look_like_pixels(whole) else None
    return None


def _parted(line: str) -> tuple[str, str]:
    """A line's label and its pairs, without the comment."""
    text = line.partition("#")[0]
    first, *rest = text.split(maxsplit=1)
    return ("", text) if ":" in first else (first, "".join(rest))


def _indices(pairs: str) -> list[int]:
    return list(map(int, re.findall(r"(\d+):", pairs)))


def _first_fault(lines: list[Line]) -> int:
    """scikit-learn does not say which line it could not read."""
    for number, line in lines:
        pairs = _parted(line)[1]
        if not PAIRS.fullmatch(pairs) or any(a >= b for a, b in pairwise(_indices(pairs))):
            return number
    raise ValueError("Every line looks right.")
