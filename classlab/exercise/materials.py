"""The files that a student starts from."""

from io import BytesIO

import mlcore
from mlcore.data.datasets import ASSETS
from mlcore.io.course import course_labels


def starter() -> str:
    return (ASSETS / "starter.py").read_text(encoding="utf-8")


def data_file(digits: mlcore.Dataset) -> bytes:
    """ex3data1.mat: X, and y as a column in which the digit 0 is 10."""
    from scipy.io import savemat

    file = BytesIO()
    savemat(file, {"X": digits.X, "y": course_labels(digits.y)[:, None]}, do_compression=True)
    return file.getvalue()
