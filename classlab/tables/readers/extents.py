"""How far a workbook's sheets reach. Calamine sets memory aside for every cell up to the farthest
one, filled or not, so the limits are checked in the XML first.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from typing import Any

from classlab.tables.limits import check_filled, check_shape
from classlab.tables.readers.look import PERCENT, Look, Range

CELL = re.compile(rb"""[<:]c\s[^>]*?\br=["']([A-Za-z]+)(\d+)["'][^>/]*>""")
# A row whose cells do not give their own places.
ROW = re.compile(rb"""row\s[^>]*?\br=["'](\d+)["'][^>/]*>\s*<(?![^>]*\sr=)[\w:]*c\b""")
ODS_TAG = re.compile(
    rb"<table:(table|table-row|table-column|(?:covered-)?table-cell)(?![\w-])([^<>]*)"
)
ODS_COUNT = re.compile(rb"""number-(\w+-\w+)\s*=\s*["'](\d+)""")
ODS_PERCENTAGE = b'value-type="percentage"'
ODS_HIDDEN = re.compile(rb"""visibility=["'](collapse|filter)""")
ODS_NAME = re.compile(rb"""table:name\s*=\s*(["'])(.*?)\1""")


def check_xlsx(zipped: Any) -> None:
    for name in zipped.namelist():
        if name.lower().endswith(".xml"):  # A sheet may have any name.
            _check_xlsx_sheet(zipped.open(name))


def pieces(sheet: Any) -> Iterator[tuple[bytes, bytes]]:
    """Each piece of a sheet's XML: alone, and with the start of a tag that its edge has cut."""
    tail = b""
    while piece := sheet.read(2**22):
        yield piece, tail + piece
        tail = piece[-200:]


def _check_xlsx_sheet(sheet: Any) -> None:
    rows, columns, filled = 0, 1, 0
    for piece, text in pieces(sheet):
        cells = CELL.findall(text)
        rows = max([rows, *map(int, {number for _, number in cells} | {*ROW.findall(text)})])
        columns = max([columns, *map(column_number, {letters for letters, _ in cells})])
        check_shape(rows - 1, columns)
        filled += piece.count(b"c>")
    check_filled(rows * columns, filled)


@lru_cache(maxsize=1024)
def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters.upper()[:5])))


def check_ods(zipped: Any) -> dict[str, Look]:
    """On the way, it finds each sheet's look."""
    looks: dict[str, Look] = {}
    ranges: list[Range] = []
    look = Look(ranges)
    cells = filled = 0  # Of all sheets, for calamine holds them all at once.
    row = next_row = column = height = width = 0
    for found in ODS_TAG.finditer(zipped.read("content.xml")):
        tag, attributes = found.groups()
        counts = dict(ODS_COUNT.findall(attributes)) if b"number-" in attributes else {}
        if tag == b"table":
            name = unescape(named[2].decode()) if (named := ODS_NAME.search(attributes)) else ""
            look = looks[name] = Look(ranges := [])
            cells, next_row, height, width = cells + height * width, 0, 0, 0
        elif tag == b"table-row":
            row, column = next_row, 0
            next_row += int(counts.get(b"rows-repeated", 1))
            if b"visibility=" in attributes and ODS_HIDDEN.search(attributes):
                look.hides.add("rows")
        elif tag == b"table-column":
            if ODS_HIDDEN.search(attributes):
                look.hides.add("columns")
        else:
            if b"-spanned" in attributes:
                down, across = (
                    int(counts.get(k, 1)) for k in (b"rows-spanned", b"columns-spanned")
                )
                ranges.append(((row, column), (row + down - 1, column + across - 1)))
            first, column = column, column + int(counts.get(b"columns-repeated", 1))
            if b"value" in attributes or b"formula" in attributes:
                filled += 1
                if next_row > height or column > width:
                    height, width = next_row, max(width, column)
                    check_shape(height - 1, width)
                if ODS_PERCENTAGE in attributes:
                    if row not in look.formats:  # Repeated rows share theirs.
                        look.formats.update(dict.fromkeys(range(row, next_row), look.formats[row]))
                    look.formats[row] |= dict.fromkeys(range(first, column), PERCENT)
    check_filled(cells + height * width, filled)
    return looks
