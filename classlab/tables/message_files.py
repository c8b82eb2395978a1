"""A new file for a model that reads one column of text. It may be no more than a list of lines."""

import csv
from dataclasses import replace
from io import StringIO

import numpy as np

from classlab.tables.limits import check_shape
from classlab.tables.readers.encodings import as_utf8
from classlab.tables.readers.formats import read
from classlab.tables.table import Column, Table, is_unnamed, unique_names
from mlcore.data.columns import finder
from mlcore.io.archive import or_else
from mlcore.refusal import Refusal

USUAL_NAMES = ("message", "messages", "text", "sms", "review", "comment", "tweet", "sentence")


def read_messages(
    content: bytes, name: str, classes: list[str], encoding: str | None, part: str | None
) -> Table:
    """A table in which the messages' column has the model's `name` for it."""
    is_name, is_class = finder([name, *USUAL_NAMES]), finder([*classes, ""])
    try:
        table = read(content, None, part, encoding)
        if table.header and any(is_class(text) is not None for text in table.names):
            table = read(content, False, part, encoding)
    except Refusal:
        if b"\0" in content[:1000] and not content.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise
        return _lines(content, name, encoding)
    named = [c for c in table.columns if is_name(c.name) is not None and not is_unnamed(c.name)]
    if table.separator == " " or (table.separator and len(table.columns) == 1):
        return _lines(content, name, encoding)
    if named:
        return _renamed(table, min(named, key=lambda column: is_name(column.name) or 0), name)
    texts = [
        column
        for column in table.columns
        if not column.numeric and any(is_class(text) is None for text in column.spellings[1])
    ]
    in_prose = table.separator != "\t" and len(texts) != 1  # Messages have commas of their own.
    if table.separator and (in_prose or not _is_regular(table, texts)):
        return _lines(content, name, encoding)
    if len(table.columns) == 1 and table.header:
        table = read(content, False, part, encoding)
        texts = table.columns
    if not texts:
        raise Refusal(f"The model reads text, but the file has no column “{name}” or any like it.")
    return _renamed(table, max(texts, key=lambda c: sum(map(len, c.texts(200)))), name)


def _is_regular(table: Table, texts: list[Column]) -> bool:
    """Whether no line was skipped, and all but one column is filled, as labels and numbers are."""
    gappy = [column for column in table.columns if "" in column.spellings[1]]
    whole = table.row_numbers[0] == 1 + bool(table.header)
    return bool(whole) and (not gappy or gappy == texts[:1] == texts)


def _renamed(table: Table, column: Column, name: str) -> Table:
    others = [other for other in table.columns if other is not column]
    names = dict(
        zip([column, *others], unique_names([name, *(c.name for c in others)]), strict=True)
    )
    return replace(table, columns=[replace(c, name=names[c]) for c in table.columns])


def _lines(content: bytes, name: str, encoding: str | None) -> Table:
    """One message on each line. A spreadsheet puts quotes around those that hold a comma."""
    import pyarrow as pa

    with or_else("The file is damaged, or is not text."):
        text = as_utf8(content, encoding)[0].decode(errors="replace")
    check_shape(text.count("\n"), 1)
    try:
        rows = list(csv.reader(StringIO(text, newline=""), strict=True))
    except csv.Error:
        rows = []
    if not rows or any(len(row) > 1 for row in rows):
        rows = [[line.rstrip("\n")] for line in StringIO(text, newline=None)]
    lines = {number: row[0] for number, row in enumerate(rows, 1) if row and row[0].strip()}
    if len(lines) > 1 and finder([name, *USUAL_NAMES])(lines[min(lines)]) is not None:
        del lines[min(lines)]
    if not lines:
        raise Refusal("The file is empty.")
    cells = pa.chunked_array([list(lines.values())], pa.string())
    column = Column(name, np.full(len(lines), np.nan), cells, cells)
    return Table([column], ["Each line is read as one message."], True, places=np.array([*lines]))
