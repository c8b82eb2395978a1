"""From a file's bytes to a table. The content decides the format, whatever the file is called."""

import re
from dataclasses import replace
from importlib.util import find_spec
from io import BytesIO
from typing import Any

from classlab.tables.dataset_files import as_table, unpack
from classlab.tables.limits import MOST_BYTES, MOST_UNPACKED
from classlab.tables.readers import extents, foreign, xlsx_looks
from classlab.tables.readers.encodings import as_utf8
from classlab.tables.readers.look import Look
from classlab.tables.readers.packing import stream_module, unpacked
from classlab.tables.table import Table
from classlab.tables.wording import quoted
from mlcore.io import archive, matlab
from mlcore.io.archive import or_else
from mlcore.refusal import Refusal

NO_HDF5 = (
    "This Python lacks the library h5py, which reads MATLAB 7.3 and HDF5 files: "
    "save the data with -v7, or as CSV."
)
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
ODS = b"application/vnd.oasis.opendocument.spreadsheet"
PARQUET = re.compile(rb"PAR1[\0-\x08\x15]")
ARFF = re.compile(rb"(?i)(\s*%[^\r\n]*+)*+\s*@(relation|attribute)\s")
JSON = re.compile(rb"""\s*(\{\s*["'}]|\[\s*[{\[\]]|\[\s*[-\d"][^\]]*+\][ \t]*([\r\n]|$))""")
LIBSVM = re.compile(
    rb"""(?x)
    (\s*\#[^\r\n]*+ | \s*[-+.\d]++ ([ \t]+qid:\d+)? [ \t]*+ (?=[\r\n\#]))*+  # Lines without pairs.
    \s* ([^\s:,;]++ (,\d+)* [ \t]+)? (qid:\d+[ \t]+)?  # The label, or several.
    ( 1:\S+[ \t]+2:  # The first two features, or a line of pairs that are no times such as 9:05.
    | ((0|[1-9]\d*+) : (?!0\d) ([-+.\deE]++|nan) ([ \t]++|(?=[\r\n\#])|$))++ ([\r\n\#]|$) )"""
)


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
        content = unpacked(content)
        table = _read(content, header, part, encoding)
        if _is_unsplit(table):
            lines = _read(content, False, part, encoding).columns[0].texts()
            split = _read("\n".join(lines).encode(), header, None, None)
            note = "Each row stood in a single cell, and was split into columns."
            notes = [*table.notes, note, *split.notes]
            table = replace(
                split, notes=notes, parts=table.parts, part=table.part, encoding=table.encoding
            )
        return table


def _is_unsplit(table: Table) -> bool:
    """A spreadsheet that expects another separator puts each whole line in its first cell."""
    if table.header is None or len(table.columns) > 1 or table.columns[0].numeric:
        return False
    column = table.columns[0]
    lines = [column.name] * bool(table.header) + column.texts(20)
    return any(all(separator in line for line in lines) for separator in ",;")


# Each reader is imported where it is needed, for its library is slow to load.
def _read(content: bytes, header: bool | None, part: str | None, encoding: str | None) -> Table:
    foreign.refuse_by_beginning(content, foreign.BEGINNINGS)
    if stream_module(content):
        raise Refusal(f"The file is compressed twice{foreign.UNPACK}")
    if content.startswith(archive.ZIP):
        return _read_zip(content, header, part)
    if content.startswith(OLD_OFFICE):
        foreign.refuse_old_office(content)
        return _read_workbook(content, header, part, {})
    if content.startswith(b"\x93NUMPY"):
        return _read_matrices({"X": archive.read_array(BytesIO(content), len(content))}, part)
    if matlab.is_mat(content):
        return _read_matrices(mat_variables(content), part)
    archive.require(not re.match(rb"MATLAB \d\.\d MAT-file", content))  # Its header is broken.
    if PARQUET.match(content):
        from classlab.tables.readers.parquet import read_parquet

        return read_parquet(content)
    content, encoding = as_utf8(content, encoding)
    table = _read_text(content, header)
    if not encoding.lower().startswith(("ascii", "utf")):
        table.encoding = encoding
        table.notes.append(f"The text is read as {encoding}: if letters look wrong, save as UTF-8.")
    return table


def _read_zip(content: bytes, header: bool | None, part: str | None) -> Table:
    zipped = archive.open_zip(content, MOST_UNPACKED)
    names = zipped.namelist()
    if "xl/workbook.xml" in names:
        extents.check_xlsx(zipped)
        return _read_workbook(content, header, part, xlsx_looks.looks(zipped))
    if "mimetype" in names and zipped.read("mimetype").startswith(ODS):
        if b"encryption-data" in zipped.read("META-INF/manifest.xml"):
            raise Refusal(foreign.PASSWORD)
        return _read_workbook(content, header, part, extents.check_ods(zipped))
    if not all(name.endswith(".npy") for name in names):
        foreign.refuse_by_members(names)
        raise Refusal(f"The file is a zip of {quoted(names, 3)}{foreign.UNPACK}")
    variables = archive.read_arrays(content, MOST_UNPACKED)
    if "header" in variables and variables["header"].ndim == 0:
        variables.clear()  # A large data set must not be in memory twice.
        return as_table(unpack(content))
    return _read_matrices(variables, part)


def _read_text(content: bytes, header: bool | None) -> Table:
    foreign.refuse_by_beginning(content, foreign.MARKUP)
    bare = _without_frame(content)
    if ARFF.match(bare):
        from classlab.tables.readers.arff import read_arff

        return read_arff(bare)
    if JSON.match(bare):
        from classlab.tables.readers.records import read_json

        return read_json(bare)
    if LIBSVM.match(bare):
        from classlab.tables.readers.libsvm import read_libsvm

        return read_libsvm(bare)
    from classlab.tables.readers.text import read_text

    return read_text(bare if content.startswith(b"```") else content, header)


def _without_frame(content: bytes) -> bytes:
    """A text without a code fence around it or // comments above. Lines keep their numbers."""
    if not (top := re.match(rb"(\s*(```|//)[^\r\n]*+)++", content)):
        return content
    return b"\n" * top[0].count(b"\n") + content[top.end() :].rstrip().removesuffix(b"```")


def _read_workbook(
    content: bytes, header: bool | None, part: str | None, looks: dict[str, Look]
) -> Table:
    from classlab.tables.readers.workbook import read_workbook

    return read_workbook(content, header, part, looks)


def _read_matrices(variables: dict[str, Any], part: str | None) -> Table:
    from classlab.tables.readers.matrices import read_matrices

    return read_matrices(variables, part)


def mat_variables(content: bytes) -> dict[str, Any]:
    if matlab.is_hdf5(content):
        if not find_spec("h5py"):
            raise Refusal(NO_HDF5)
        from classlab.tables.readers import hdf5

        return hdf5.variables(content)
    return matlab.variables(content, MOST_UNPACKED)
