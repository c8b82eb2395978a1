from io import BytesIO

import h5py
import numpy as np
import openpyxl
import pytest
from scipy.io import savemat

from classlab import tables


@pytest.fixture(scope="session")
def dataset():
    """From a file's content to its data set, its notes as one text, and its decisions."""

    def dataset(content, label=None, **options):
        table = tables.read(content.encode() if isinstance(content, str) else content, **options)
        decisions = tables.propose(table, label)
        data, notes = tables.build(table, decisions)
        return data, " ".join(notes), decisions

    return dataset


@pytest.fixture(scope="session")
def flowers(iris):
    """Iris as rows of text, under a header."""
    rows = zip(iris.X.tolist(), iris.y, strict=True)
    header = ["sepal length", "sepal width", "petal length", "petal width", "kind"]
    return [header, *([*map(str, x), iris.class_names[y]] for x, y in rows)]


@pytest.fixture(scope="session")
def xlsx():
    def xlsx(**sheets):
        book, file = openpyxl.Workbook(), BytesIO()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(file)
        return file.getvalue()

    return xlsx


def octave(file, variables):
    for name, matrix in variables.items():
        rows, columns = matrix.shape
        file.write(
            f"# name: {name}\n# type: matrix\n# rows: {rows}\n# columns: {columns}\n".encode()
        )
        np.savetxt(file, matrix, footer="\n", comments="")


def matlab_7_3(file, variables):
    with h5py.File(file, "w", userblock_size=512) as opened:
        for name, matrix in variables.items():
            item = opened.create_dataset(name, data=matrix.T, compression="gzip")
            item.attrs["MATLAB_class"] = np.bytes_("double")
    file.seek(0)
    file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


WRITERS = {
    "npz": lambda file, variables: np.savez(file, **variables),
    "MATLAB 6": savemat,
    "MATLAB 7": lambda file, variables: savemat(file, variables, do_compression=True),
    "MATLAB 7.3": matlab_7_3,
    "Octave": octave,
}


@pytest.fixture(scope="session", params=WRITERS)
def matrices(request):
    """Matrices as a file, in each format in turn."""

    def matrices(**variables):
        file = BytesIO()
        WRITERS[request.param](file, variables)
        return file.getvalue()

    return matrices
