"""Spreadsheets in each format, and the variables of .mat files."""

from datetime import date

import h5py
import numpy as np
import openpyxl
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from scipy.sparse import csc_array

import mlcore
from classlab import tables
from mlcore import Refusal
from tests.fuzz.writers import ods, written, xls, xlsx

each_format = pytest.mark.parametrize("write", [xlsx, xls, ods])


@each_format
def test_numbers_texts_and_dates(write):
    rows = [[1.234 + i, date(2024, 2, 27 + i), "äb"[i % 2]] for i in range(3)]
    table = tables.read(write([["Title"], ["x", "day", "kind"], *rows]))
    assert table["x"].numbers.tolist() == [row[0] for row in rows]
    assert table["day"].texts() == ["2024-02-27", "2024-02-28", "2024-02-29"]
    assert table["kind"].texts() == ["ä", "b", "ä"]


@each_format
def test_a_merged_cell_fills_its_range_but_a_title_does_not(write):
    rows = [["Pets"], ["kind", "a", "b"], ["cat", 1, 2], [None, 7, None], [None, 3, 4]]
    rows += [["dog", 5, 6], [None, 8, 9], ["Weighed in May"]]
    merged = [(0, 0, 1, 3), (2, 4, 1, 1), (3, 3, 2, 3), (5, 6, 1, 1), (7, 7, 1, 3)]
    table = tables.read(write([[None, *row] for row in rows], merged))
    assert table["kind"].texts() == ["cat", "cat", "cat", "dog", "dog"]
    assert table["b"].numbers.tolist() == [2, 7, 4, 6, 9]


@each_format
def test_oranges_header_in_a_sheet(write):
    head = [["ward", "age", "ill"], ["discrete", "continuous", "no yes"], [None, "meta", "class"]]
    table = tables.read(write([*head, [1, 30, "no"], [2, 40, "yes"]]))
    assert (table.rows, table.label) == (2, "ill")
    assert tables.propose(table).uses == {"ward": "text", "age": "leave out"}


def test_repeats_in_an_ods_count_towards_the_limits():
    with pytest.raises(Refusal, match="1,000,000 rows"):
        tables.read(ods([[1, 2]], repeats=10**9))


def test_an_impossible_date_is_named():
    book = openpyxl.Workbook()
    for row in (["a", "b"], [1, 2], [-1e20, 3]):
        book.active.append(row)
    book.active["A3"].number_format = "yyyy-mm-dd"
    with pytest.raises(Refusal, match=r"Row 3 .* formatted as a date"):
        tables.read(written(book.save))


def test_labels_go_with_the_matrix_of_their_name(dataset, matrices):
    X, Xval = np.random.default_rng(0).normal(size=(2, 12, 2))
    content = matrices(X=X, Xval=Xval, yval=np.arange(12.0)[:, None] % 2)
    assert np.array_equal(dataset(content)[0].X, Xval)
    assert tables.read(content, part="X").names == ["column 0", "column 1"]


def test_matlab_7_3_with_a_sparse_matrix_and_cells_of_other_things(dataset):
    X = csc_array(np.array([[0, 1.5, 0], [2.5, 0, 0], [0, 3.5, 1], [0, 0, 0]]))

    def write(file):
        with h5py.File(file, "w") as opened:
            opened["X/data"], opened["X/ir"], opened["X/jc"] = X.data, X.indices, X.indptr
            opened["X"].attrs["MATLAB_sparse"] = np.uint64(4)
            opened["y"], opened["#refs#/a/rate"], opened["#refs#/b"] = [0, 1, 0, 1], [1], np.eye(2)
            for name, cell in (("options", "a"), ("folds", "b")):
                cells = [[opened[f"#refs#/{cell}"].ref] * 4]
                opened.create_dataset(name, data=cells, dtype=h5py.ref_dtype)

    data, notes, _ = dataset(written(write))
    assert np.array_equal(data.X, X.toarray())
    assert "not “folds” and “options”" in notes


def in_percent(rows, form="0.0%", plain=()):
    """A workbook whose second sheet starts at B3, and shows its first column in this format."""
    book = openpyxl.Workbook()
    sheet = book.create_sheet("R&D")
    for i, row in enumerate(rows):
        for j, value in enumerate(row):
            sheet.cell(i + 3, j + 2, value)
        sheet.cell(i + 3, 2).number_format = "General" if i in plain else form
    return written(book.save)


@pytest.mark.parametrize("form", ["0%", "0.00%", "0.0%", "0.0\\ %;[Red]-0.0\\ %"])
def test_a_cell_in_percent_is_read_as_it_is_shown(form):
    rows = [["rate", "n"], [0.035, 0.5], [0.01234, 2], [1, 3], [None, 4], ["soon", 5]]
    table = tables.read(in_percent(rows, form))
    assert table["rate"].texts() == ["3.5%", "1.2340%", "100%", "", "soon"]
    assert table["n"].numbers.tolist() == [0.5, 2, 3, 4, 5]


@pytest.mark.parametrize("form", ['0"%"', "0\\%"])
def test_a_percent_sign_that_only_decorates_does_not_scale(form):
    table = tables.read(in_percent([["rate", "n"], [35, 1], [12, 2]], form))
    assert table["rate"].numbers.tolist() == [35, 12]


def test_typed_and_formatted_percentages_share_one_scale():
    rows = [["score", "n"], [71, 1], [0.81, 2], [64, 3], [90, 4]]
    table = tables.read(in_percent(rows, plain=(1, 3, 4)))
    assert table["score"].numbers.tolist() == [71, 81, 64, 90]


def test_percentages_in_repeated_rows_and_cells_of_an_ods():
    book, sheet = OpenDocumentSpreadsheet(), Table(name="rates")
    book.spreadsheet.addElement(sheet)
    for kind, repeats in [("float", 1), ("percentage", 2)]:
        sheet.addElement(row := TableRow(numberrowsrepeated=repeats))
        row.addElement(TableCell())
        row.addElement(TableCell(valuetype=kind, value=0.25, numbercolumnsrepeated=2))
        row.addElement(TableCell(valuetype="float", value=0.5))
    columns = tables.read(written(book.write), header=False).columns
    assert [column.texts() for column in columns] == [["0.25", "25%", "25%"]] * 2 + [["0.5"] * 3]


def test_a_new_sheet_in_percent_is_read_on_the_training_scale(dataset):
    rows = [f"{rate:.1f},{'high' if rate > 5 else 'low'}" for rate in np.linspace(1, 9, 40)]
    data = dataset("\n".join(["rate,label", *rows]))[0]
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    new = in_percent([["rate", "n"], [0.085, 1], [0.014, 2]])
    lines = tables.predict(model, new).to_csv().decode().splitlines()
    assert ["high" in line.split(",") for line in lines[1:]] == [True, False]


def marks_book():
    book = openpyxl.Workbook()
    for row in [["town", "mark", "result"], *([2108 + i % 2, i, "ab"[i % 2]] for i in range(8))]:
        book.active.append(row)
    return book


def test_zeros_that_a_format_puts_in_front_are_read_as_in_the_sheets_csv():
    book = marks_book()
    for cell in book.active["A"]:
        cell.number_format = "00000"
    town = tables.read(written(book.save))["town"]
    assert town.texts(2) == ["02108", "02109"] and town.nominal


def test_hidden_rows_and_columns_are_read_and_the_notes_say_so():
    book = marks_book()
    assert not tables.read(written(book.save)).notes
    book.active.row_dimensions[3].hidden = book.active.column_dimensions["B"].hidden = True
    table = tables.read(written(book.save))
    assert table["mark"].numbers.tolist() == list(range(8))
    assert table.notes == ["The sheet has hidden rows and columns, which are read like the rest."]


def test_a_column_of_formulas_without_results_is_not_called_empty():
    book = marks_book()
    book.active["B10"] = "=SUM(B2:B9)"
    assert tables.read(written(book.save)).rows == 8
    for i in range(2, 10):
        book.active[f"C{i}"] = f'=IF(B{i}>3,"a","b")'
    with pytest.raises(Refusal, match="saved without their results"):
        tables.read(written(book.save))
