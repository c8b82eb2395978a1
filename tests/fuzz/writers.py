"""Rows as the bytes of a file, written by other people's libraries."""

from datetime import date
from io import BytesIO
from zipfile import ZipFile, ZipInfo

import openpyxl
import xlwt
from odf import opendocument, table, text


def written(write):
    file = BytesIO()
    write(file)
    return file.getvalue()


def zipped(files):
    with ZipFile(file := BytesIO(), "w") as opened:
        for name, content in files.items():
            opened.writestr(ZipInfo(name), content)
    return file.getvalue()


# `merged` lists ranges as (top, bottom, left, right), counted from 0.
def xlsx(rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for top, bottom, left, right in merged:
        book.active.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    return written(book.save)


def xls(rows, merged=()):
    book = xlwt.Workbook()
    sheet, day = book.add_sheet("Sheet"), xlwt.easyxf(num_format_str="D/M/YY")
    for i, row in enumerate(rows):
        for j, value in enumerate(row):
            if value is not None:
                sheet.write(i, j, value, *[day] * isinstance(value, date))
    sheet.merged_ranges.extend(merged)
    return written(book.save)


def ods(rows, merged=(), repeats=1):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="R & D")
    spans = {
        (top, left): {"numberrowsspanned": low - top + 1, "numbercolumnsspanned": right - left + 1}
        for top, low, left, right in merged
    }
    for i, row in enumerate(rows):
        line = table.TableRow(numberrowsrepeated=repeats)
        for j, value in enumerate(row):
            line.addElement(_ods_cell(value, spans.get((i, j), {})))
        line.addElement(table.TableCell(numbercolumnsrepeated=16_000))  # As LibreOffice pads it.
        sheet.addElement(line)
    book.spreadsheet.addElement(sheet)
    return written(book.save)


def _ods_cell(value, span):
    if value is None:
        return table.CoveredTableCell()
    if isinstance(value, date):
        return table.TableCell(valuetype="date", datevalue=value.isoformat(), **span)
    if not isinstance(value, str):
        return table.TableCell(valuetype="float", value=value, **span)
    cell = table.TableCell(valuetype="string", **span)
    cell.addElement(text.P(text=value))
    return cell
