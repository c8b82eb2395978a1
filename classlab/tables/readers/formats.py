"""From a file's bytes to a table. The content decides the format, whatever the file is called."""

import gzip
import re
from dataclasses import replace
from io import BytesIO
from typing import Any

from classlab.tables.limits import MOST_BYTES, MOST_UNPACKED
from classlab.tables.storage import as_table, unpack
from classlab.tables.table import Table, quoted
from mlcore.io import archive, matlab
from mlcore.io.archive import check_size, or_else
from mlcore.refusal import Refusal

SUFFIXES = ("csv", "tsv", "txt", "data", "dat", "tab", "xlsx", "npz", "npy", "mat", "gz", "zip")
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
CLUTTER = re.compile(r"(/|\.DS_Store|Thumbs\.db|desktop\.ini)$|^__MACOSX/")  # In a zipped folder.


def read(
    file: bytes | archive.File,
    header: bool | None = None,
    part: str | None = None,
    encoding: str | None = None,
) -> Table:
    """The table in a file.

    `header` overrules whether a row holds the names, `part` names a sheet or a matrix, and
    `encoding` is that of a text file.
    """
    content = archive.read_bytes(file, MOST_BYTES)
    with or_else("The file is damaged, or is not a table in a format that can be read."):
        content = _unwrapped(content)
        table = _read(content, header, part, encoding)
        if _is_unsplit(table):
            lines = _read(content, False, part, encoding).columns[0].texts()
            split = _read("\n".join(lines).encode(), header, None, None)
            note = "Each row stood in a single cell, and was split into columns."
            notes = [*table.notes, note, *split.notes]
            table = replace(table, columns=split.columns, header=split.header, notes=notes)
        return table


def _is_unsplit(table: Table) -> bool:
    """A spreadsheet that expects another separator puts each whole line in its first cell."""
    if len(table.columns) > 1 or table.columns[0].numeric:
        return False
    column = table.columns[0]
    lines = [column.name] * bool(table.header) + column.texts(20)
    return any(all(separator in line for line in lines) for separator in ",;")


def _unwrapped(content: bytes) -> bytes:
    """The file inside a .gz, or inside a .zip that holds just one."""
    if content.startswith(b"\x1f\x8b"):
        content = gzip.GzipFile(fileobj=BytesIO(content)).read(MOST_BYTES + 1)
    elif content.startswith(archive.ZIP):
        zipped = archive.open_zip(content, MOST_UNPACKED)
        names = [name for name in zipped.namelist() if not CLUTTER.search(name)]
        if len(names) == 1 and not names[0].endswith(".npy"):
            check_size(zipped.getinfo(names[0]).file_size, MOST_BYTES, "Unpacked, the file")
            content = zipped.read(names[0])
    check_size(len(content), MOST_BYTES, "Unpacked, the file")
    return content


def _read(content: bytes, header: bool | None, part: str | None, encoding: str | None) -> Table:
    # Each reader is imported where it is needed, for its library is slow to load.
    variables: dict[str, Any]
    if content.startswith(archive.ZIP):
        zipped = archive.open_zip(content, MOST_UNPACKED)
        names = zipped.namelist()
        if "xl/workbook.xml" in names:
            from classlab.tables.readers.workbook import read_workbook

            return read_workbook(content, zipped, header, part)
        if not all(name.endswith(".npy") for name in names):
            raise Refusal(f"The file is a zip of {quoted(names, 3)}: give one CSV or xlsx file.")
        variables = archive.read_arrays(content, MOST_UNPACKED)
        if "header" in variables and variables["header"].ndim == 0:
            variables.clear()  # A large data set must not be in memory twice.
            return as_table(unpack(content))
    elif content.startswith(b"\x93NUMPY"):
        variables = {"X": archive.read_array(BytesIO(content), len(content))}
    elif matlab.is_mat(content):
        variables = mat_variables(content)
    elif content.startswith(OLD_OFFICE):
        raise Refusal("The file is an old .xls or has a password: save it as plain xlsx or CSV.")
    else:
        from classlab.tables.readers.text import read_text

        return read_text(content, header, encoding)
    from classlab.tables.readers.matrices import read_matrices

    return read_matrices(variables, part)


def mat_variables(content: bytes) -> dict[str, Any]:
    if matlab.is_hdf5(content):
        from classlab.tables.readers import hdf5

        return hdf5.variables(content)
    return matlab.variables(content, MOST_UNPACKED)
