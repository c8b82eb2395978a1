import csv
import gzip
import re
import subprocess
import sys
import zipfile
from io import BytesIO, StringIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classlab import tables
from classlab.tables import limits
from classlab.tables.readers import formats, packing

NAMES = ["<b>x</b>", "![](x)", "$a$", "=1+1", "'\"", "a, b; c", "größer", "猫"]


def written(rows, separator=",", **options):
    text = StringIO()
    csv.writer(text, delimiter=separator, **{"lineterminator": "\n"} | options).writerows(rows)
    return text.getvalue()


def commas(rows):
    return [[cell.replace(".", ",") for cell in row] for row in rows]


def zipped(content, *others):
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as opened:
        opened.writestr("data.csv", content)
        for name in others:
            opened.writestr(name, "")
    return file.getvalue()


FORMS = {
    "bars": lambda rows: written(rows, "|"),
    "old Mac": lambda rows: written(rows, lineterminator="\r"),
    "DOS": lambda rows: written(rows, lineterminator="\r\n") + "\x1a",
    "title": lambda rows: written([["Irises, 1936"], [], *rows]),
    "title without names": lambda rows: written([["Irises"], [], *rows[1:]]),
    "details": lambda rows: written([["Year", "1936"], ["Plots", "3"], *rows]),
    "comments": lambda rows: "# Saved today\n# by me\n# " + written(rows),
    "group names": lambda rows: written([["Sepal", "", "Petal", "", ""], *rows]),
    "units": lambda rows: written([rows[0], ["cm", "cm", "cm", "cm", ""], *rows[1:]]),
    "dashes as units": lambda rows: written([rows[0], ["", "-", "-", "", ""], *rows[1:]]),
    "numbered names": lambda rows: written([range(5), *rows[1:]]),
    "years as names": lambda rows: written([[2001, 2002, 2003, 2004, "kind"], *rows[1:]]),
    "empty rows": lambda rows: written([*rows[:3], [], [""] * 5, ["  "], *rows[3:], [""] * 5]),
    "empty columns": lambda rows: written([["", *row, ""] for row in rows]),
    "two files joined": lambda rows: written([*rows[:70], rows[0], *rows[70:]]),
    "joined with marks": lambda rows: "\ufeff".join(
        ["", written(rows[:2]), written(rows[:1] + rows[2:])]
    ),
    "Excel's empty end": lambda rows: written(rows) + ",,,,\r\n" * 2**20,
    "units in cells": lambda rows: re.sub(r"(\d),", r"\1 cm,", written(rows)),
    "totals": lambda rows: written([*rows, ["Total", 1, 2, 3, ""], ["Source: Fisher"]]),
    "sep line": lambda rows: "sep=;\r\n" + written(commas(rows), ";"),
    "spaces after commas": lambda rows: written(rows, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "spaces around": lambda rows: written([[f" {cell} " for cell in row] for row in rows]),
    "lined up": lambda rows: "".join("".join(map("{:>12}".format, r)) + "\n" for r in rows[1:]),
    "doubled tabs": lambda rows: written(rows[1:], "\t").replace(".1\t", ".1\t\t"),
    "pandas": lambda rows: pd.DataFrame(rows[1:], columns=rows[0]).to_csv(),
    "R": lambda rows: written([rows[0], *([i, *r] for i, r in enumerate(rows[1:], 1))], " "),
    "letter case": lambda rows: written(rows).replace("setosa", "Setosa ", 3),
    "lines in one cell": lambda rows: written([[",".join(row)] for row in rows]),
    "gzip": lambda rows: gzip.compress(written(rows).encode()),
    "zip from a Mac": lambda rows: zipped(written(rows), ".DS_Store", "__MACOSX/._data.csv"),
    "zip": lambda rows: zipped(written(rows)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_ordinary_form_gives_the_same_flowers(dataset, flowers, iris, form):
    data, _, _ = dataset(FORMS[form](flowers))
    assert np.array_equal(data.X, iris.X)
    assert np.array_equal(data.y, iris.y)
    assert data.class_names == iris.class_names


@settings(max_examples=100)
@given(
    st.integers(0, 9999),
    st.sampled_from(",;\t| "),
    st.sampled_from([str, commas]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.booleans(),
)
def test_a_table_reads_back_the_same(seed, separator, style, encoding, quoting, header):
    rng = np.random.default_rng(seed)
    m, n = rng.integers(8, 40), rng.integers(1, 6)
    X = (rng.normal(size=(m, n)) * 10.0 ** rng.integers(-1, 5, n)).round(rng.integers(1, 6))
    labels, names = rng.choice(NAMES, 3)[np.arange(m) % 3].tolist(), rng.permutation(NAMES)[: n + 1]
    rows = [list(map(str, x)) for x in X.tolist()]
    rows = commas(rows) if style is commas else rows
    rows = [names] * header + [[*row, label] for row, label in zip(rows, labels, strict=True)]
    table = tables.read(written(rows, separator, quoting=quoting).encode(encoding))
    assert np.array_equal(np.array([column.numbers for column in table.columns[:-1]]).T, X)
    assert table.columns[-1].texts() == labels
    assert table.header == header
    assert not header or table.names == names.tolist()


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Schwertlilie groß", "cp1252"),
        ("café", "cp1252"),
        ("příliš žluťoučký", "cp1250"),
        ("Ирис щетинистый", "cp1251"),
        ("Ирис щетинистый", "cp866"),
        ("žalias ąžuolas", "cp1257"),
        ("ดอกไม้", "cp874"),
        ("Leve 👨‍💻 ✅", "utf-8"),
        ("Boë Güsô-Feçnödé", "utf-8"),
    ],
)
def test_encodings(dataset, flowers, name, encoding):
    data, notes, _ = dataset(written(flowers).replace("setosa", name).encode(encoding))
    assert name in data.class_names
    assert ("UTF-8" in notes) == (encoding != "utf-8")


def test_western_accents_are_not_taken_for_chinese(dataset, flowers):
    text = written(flowers).replace("setosa", "Käse").replace("virginica", "Höhe")
    assert {"Käse", "Höhe"} < set(dataset(text.encode("cp1252"))[0].class_names)


def test_an_encoding_can_be_named(dataset, flowers):
    content = written(flowers).replace("setosa", "あやめ").encode("cp932")
    assert "あやめ" in dataset(content, encoding="cp932")[0].class_names


@pytest.mark.parametrize(
    ("separator", "cells", "values"),
    [
        (",", ["1,234", "12,000", "5"], [1234, 12000, 5]),
        (";", ["1,234", "12,000", "5"], [1.234, 12, 5]),
        (";", ["1.234", "12.000", "5"], [1.234, 12, 5]),
        (";", ["1.234", "1.234,5", "5"], [1234, 1234.5, 5]),
        (";", ["1,234", "1,234.5", "5"], [1234, 1234.5, 5]),
        (";", ["1 234,5", "1\u202f234\u202f567", "−2,5e3"], [1234.5, 1234567, -2500]),
        (",", ["$1,200.50", "3 €", "1'000"], [1200.5, 3, 1000]),
        (",", ["(1.5)", "2.5-", "($3)"], [-1.5, -2.5, -3]),
        (",", ["12%", "０.５１", "-"], [0.12, 0.51, np.nan]),
        (";", ["7,25", "7.925", "8.05", "71,283"], [7.25, 7.925, 8.05, 71.283]),
        (";", ["7,25", "7.925", "8.05", "7,5"], [7.25, 7.925, 8.05, 7.5]),
        (";", ["1,234", "2.345", "5"], [1.234, 2.345, 5]),
        (";", ["850.5", "1,200", "920,5", "760.25"], [850.5, 1200, 920.5, 760.25]),
        (";", ["3", "1.200", "0,5"], [3, 1200, 0.5]),
        (";", ["5 m²", "1.200,5m²", "NA"], [5, 1200.5, np.nan]),
        (",", ["5 kg", "300 g", "1 kg"], [np.nan] * 3),
        (",", ["5k", "300", "200"], [np.nan, 300, 200]),
        (",", ["1.5", "", "NA", "2"], [1.5, np.nan, np.nan, 2]),
        (",", ["#DIV/0!", "inf", "2"], [np.nan, np.nan, 2]),
    ],
)
def test_numbers_as_countries_write_them(separator, cells, values):
    content = written([["a", "b"], *([cell, "x"] for cell in cells * 2)], separator).encode()
    np.testing.assert_array_equal(tables.read(content)["a"].numbers, values * 2)


@pytest.mark.parametrize("error", ["#DIV/0!", "#VALUE!", "#REF!", "#N/A"])
def test_a_failed_formula_is_no_class_or_category(error):
    table = tables.read(f"x,label\n1,cat\n2,dog\n3,{error}\n4,cat\n".encode())
    codes, names, _ = table["label"].categories()
    assert names == ("cat", "dog") and np.isnan(codes[2])


def test_mixed_decimal_marks_are_pointed_out():
    table = tables.read(b"a;b;c\n1,5;2.5;1.234\n2;3.5;7\n")
    assert [column.numbers[0] for column in table.columns] == [1.5, 2.5, 1.234]
    assert "both decimal marks" in table.notes[0]


def test_an_inch_mark_beside_a_cell_of_two_lines():
    table = tables.read(b'a,b\n1,5" nail\n2,"two\nlines"\n3,x\n4,x\n')
    assert table["b"].texts() == ['5" nail', "two\nlines", "x", "x"]


def test_lines_in_one_cell_keep_the_choice_of_sheet(xlsx, flowers):
    table = tables.read(xlsx(lines=[[",".join(row)] for row in flowers], notes=[["Read me"]]))
    assert (table.names, table.parts) == (flowers[0], ("lines", "notes"))


def test_a_table_of_text_alone():
    rows = [["sunny", "hot", "no"], ["rain", "mild", "yes"], ["sunny", "mild", "yes"]] * 2
    assert tables.read(written(rows).encode()).rows == 6
    assert tables.read(written([["sky", "air", "play"], *rows]).encode()).names[2] == "play"
    assert tables.read(written(rows).encode(), header=True).names == rows[0]
    named = [["", "sky", "air", "play"], *([i, *row] for i, row in enumerate(rows))]
    assert tables.read(written(named).encode()).names[3] == "play"


@pytest.mark.parametrize("first", ["unknown,3,a", "unknown,unknown,a", "-,-,a", ",3,a", "0,1,a"])
def test_an_untidy_first_row_is_still_data(first):
    body = f"{first}\n" + "1.5,2,b\n2.5,3,a\n" * 10
    table = tables.read(f"p,q,r\n{body}".encode())
    assert (table.names, table.rows) == (["p", "q", "r"], 21)


def test_nothing_is_dropped_silently(dataset, flowers):
    rows = [["Irises"], *flowers, ["about 5", 3, 1, 1, "SETOSA"], [5, 3], ["Mean", 3, 4, 1, ""]]
    data, notes, _ = dataset(written(rows))
    assert len(data.y) == 151
    for told in ("Irises", "about 5", "SETOSA", "1 row with no label", "Mean 3 4 1", "ended early"):
        assert told in notes


@pytest.mark.parametrize(
    ("content", "sentence"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"a,b,c\n", "no rows of data"),
        (b"a,b\n" + b"1,5,x\n1,2,y\n" * 3, "2 names but the rows have 3"),
        (b"petal width kind\n" + b"1.5 x\n2.5 y\n" * 3, "more names"),
        (b"a,b\n1,x\n2,y\n3,5,x\n4,y\n5,x\n6,y\n", "Row 3 of the data has 3 values"),
        (b'a,b\n1,x\n2,y\n3,x\n4,"y\n5,x\n6,y\n', "Row 4 of the data opens a quote"),
        (b'Title\n\na,b\n1,x\n\n2,"y\n3,x\n4,"y\n5,x\n6,y\n', "Row 2 of the data opens a quote"),
        (b"a,b" * 3000 + b"\n1" + b",2" * 3000 + b"\n" * 30_000 + b"1", "cells are filled"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "damaged"),
        (b"1," * 20_000, "10,000 columns"),
        (b"1,2\n" * 1_100_000, "1,000,000 rows"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_refusals_name_the_cause(content, sentence):
    with pytest.raises(ValueError, match=sentence):
        tables.read(content)


@pytest.mark.parametrize("wrap", [bytes, gzip.compress, zipped])
def test_the_size_limit_holds_for_compressed_files(monkeypatch, wrap):
    assert limits.MOST_BYTES >= 200 * 2**20
    for module in (formats, packing):
        monkeypatch.setattr(module, "MOST_BYTES", 2**20)
    with pytest.raises(ValueError, match="limit of 1 MB"):
        tables.read(wrap(bytes(2**21)))


def test_importing_is_light():
    heavy = "{'pandas', 'pyarrow', 'h5py', 'scipy', 'chardet'}"
    code = f"import sys, classlab.tables; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
