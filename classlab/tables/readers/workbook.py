"""Spreadsheets: Excel's xlsx and xls, and OpenDocument's ods."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from io import BytesIO
from itertools import chain, islice
from typing import Any

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from classlab.tables.readers import orange
from classlab.tables.readers.data_rows import assemble, columns_of
from classlab.tables.readers.first_rows import Row
from classlab.tables.readers.foreign import PASSWORD
from classlab.tables.readers.header import HEAD, find_layout
from classlab.tables.readers.look import PERCENT, Look, Range
from classlab.tables.table import Table
from classlab.tables.wording import quoted
from mlcore.data.columns import finder
from mlcore.io.archive import require
from mlcore.refusal import Refusal

UNSOLVED = (
    "The sheet's formulas were saved without their results: open it in a spreadsheet program, and "
    "save it again."
)


def read_workbook(
    content: bytes, header: bool | None, part: str | None, looks: dict[str, Look]
) -> Table:
    """The sheet named `part`, or else the largest one in view."""
    with _calamine_errors():
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        parts = tuple(sheet.name for sheet in sheets)
        if part is not None:
            part = _sheet_named(part, parts)
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        wanted = [part] if part else visible or parts
        looks = dict.fromkeys(parts, Look()) | looks
        sheet = max(
            (book.get_sheet_by_name(n, load_merged_cells=looks[n].merged is None) for n in wanted),
            key=lambda sheet: sheet.height * sheet.width,
        )
        look, left = looks[sheet.name], (sheet.start or (0, 0))[1]
        if len(look.unsolved) > sheet.height / 2:
            raise Refusal(UNSOLVED)
        ranges = sheet.merged_cell_ranges if look.merged is None else look.merged
        rows = _filled(_rows(sheet, look, left), ranges, left)
        head, declared = orange.without_declarations(list(islice(rows, HEAD)), header)
        layout = find_layout(head, bool(declared) or header)
        table = assemble(columns_of(chain(head[layout.start :], rows), layout), layout)
    orange.declare(table, declared)
    table.parts, table.part = parts, sheet.name
    if hidden := " and ".join(sorted(look.hides, reverse=True)):
        table.notes.insert(0, f"The sheet has hidden {hidden}, which are read like the rest.")
    if others := [name for name in parts if name != sheet.name]:
        table.notes.insert(0, f"Read the sheet {quoted([sheet.name])}, and not {quoted(others)}.")
    return table


def _sheet_named(name: str, sheets: tuple[str, ...]) -> str:
    if (place := finder(sheets)(name)) is None:
        raise Refusal(f"There is no sheet {quoted([name])}: the sheets are {quoted(sheets)}.")
    return sheets[place]


def _is_panic(error: BaseException) -> bool:
    """Where Rust gives up, it raises no Exception, and its class cannot be imported."""
    return type(error).__name__ == "PanicException"


@contextmanager
def _calamine_errors() -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise Refusal(PASSWORD) from None
    except BaseException as error:
        if _is_panic(error):
            raise ValueError("Calamine cannot make sense of the file.") from error
        raise


def _rows(sheet: Any, look: Look, left: int) -> Iterator[Row]:
    """From the sheet's first row, and from its first column that is filled, which is `left`."""
    number = 1
    try:
        for row in sheet.iter_rows() if sheet.height else ():
            texts = [_text(value) for value in row]
            for column, form in look.formats.get(number - 1, {}).items():
                if 0 <= (j := column - left) < len(row) and type(row[j]) in (int, float):
                    texts[j] = _in_format(row[j], form)
            yield texts
            number += 1
    except BaseException as error:
        if _is_panic(error):  # The sheet is parsed by now, and only dates are left to work out.
            raise Refusal(
                f"Row {number:,} of the sheet has a number that is formatted as a date or a time, "
                "but is far too large for one: correct it, or format it as a number."
            ) from None
        raise


def _filled(rows: Iterable[Row], merged: list[Range], left: int) -> Iterator[Row]:
    """A merged cell's value stands in every cell of its range. The rows begin at column `left`."""
    waiting = sorted(merged, reverse=True)
    running: list[tuple[int, range, str]] = []  # Each range's last row, its columns and its value.
    for i, row in enumerate(rows):
        running = [each for each in running if each[0] >= i]
        while waiting and waiting[-1][0][0] <= i:
            (_, first), (bottom, last) = waiting.pop()
            across = range(first - left, min(last - left + 1, len(row)))
            alone = not running and row.count("") == len(row) - 1
            if across and across[0] >= 0 and not (alone and last > first):  # That is a title.
                running.append((bottom, across, row[across[0]]))
        require(sum(len(across) for _, across, _ in running) <= len(row))  # They never overlap.
        for _, across, value in running:
            row[across.start : across.stop] = [value] * len(across)
        yield row


def _in_format(number: float, form: str) -> str:
    if form == PERCENT:
        return _text(float(f"{number * 100:.15g}")) + PERCENT
    return text.zfill(len(form)) if (text := _text(number)).isdecimal() else text


def _text(value: Any) -> str:
    """A date is ISO text, and a duration counts its hours past 24."""
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(value).total_seconds(), 60)
        sign, (hours, minutes) = "-" * (value.days < 0), divmod(int(minutes), 60)
        return f"{sign}{hours}:{minutes:02}:{seconds:06.3f}".removesuffix(".000")
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return text + "0" * (text[-4:-3] == ".")  # Never 1.234, which some countries read as 1234.
    return str(value).upper() if isinstance(value, bool) else str(value)
