"""Excel's xlsx files."""

import re
from io import BytesIO
from itertools import chain, islice
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from classlab.tables.limits import check_filled, check_shape
from classlab.tables.readers.data_rows import assemble, columns_of
from classlab.tables.readers.header import HEAD, find_layout
from classlab.tables.table import Table, quoted
from mlcore.refusal import Refusal

CELL = re.compile(rb"""[<:]c\s[^>]*?\br=["']([A-Za-z]+)(\d+)["'][^>/]*>""")
# A row whose cells do not give their own places.
ROW = re.compile(rb"""row\s[^>]*?\br=["'](\d+)["'][^>/]*>\s*<(?![^>]*\sr=)[\w:]*c\b""")


def read_workbook(content: bytes, zipped: Any, header: bool | None, part: str | None) -> Table:
    """The sheet named `part`, or else the largest one in view."""
    for name in zipped.namelist():
        if name.lower().endswith(".xml"):  # A sheet may have any name.
            _check_extent(zipped.open(name))
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    parts = tuple(sheet.name for sheet in sheets)
    if part is not None and part not in parts:
        raise Refusal(f"There is no sheet {quoted([part])}: the sheets are {quoted(parts)}.")
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    wanted = [part] if part else visible or parts
    sheet = max(
        (book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted),
        key=lambda sheet: sheet.height * sheet.width,
    )
    rows = ([_text(value) for value in row] for row in (sheet.iter_rows() if sheet.height else ()))
    head = list(islice(rows, HEAD))
    layout = find_layout(head, header)
    table = assemble(columns_of(chain(head[layout.start :], rows), layout), layout)
    table.parts, table.part = parts, sheet.name
    if others := [name for name in parts if name != sheet.name]:
        table.notes.insert(0, f"Read the sheet {quoted([sheet.name])}, and not {quoted(others)}.")
    return table


def _check_extent(sheet: Any) -> None:
    """Calamine sets memory aside for every cell up to the farthest one, filled or not."""
    rows, columns, filled, tail = 0, 1, 0, b""
    while piece := sheet.read(2**22):
        cells = CELL.findall(text := tail + piece)
        rows = max([rows, *map(int, {number for _, number in cells} | {*ROW.findall(text)})])
        columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
        check_shape(rows - 1, columns)
        filled, tail = filled + piece.count(b"c>"), piece[-200:]
    check_filled(rows * columns, filled)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters.upper()[:5])))


def _text(value: Any) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return text + "0" * (text[-4:-3] == ".")  # Never 1.234, which some countries read as 1234.
    return str(value).upper() if isinstance(value, bool) else str(value)
