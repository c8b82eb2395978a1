"""Which format a file is in, and what is said where it is none that we read."""

import bz2
import gzip
import lzma
import pickle
import sqlite3
import sys
import tarfile
import zipfile

import pandas as pd
import pytest
from PIL import Image

from classlab import tables
from classlab.tables.readers.encodings import ENCODINGS
from mlcore import Refusal
from tests.fuzz.writers import written, xlsx

FRAME = pd.DataFrame({"a": [1, 2, 3], "b": [*"xyx"]})
CSV = FRAME.to_csv(index=False).encode()
OLD_OFFICE = b"\xd0\xcf\x11\xe0" + bytes(60)


def zipped(*names):
    def write(file):
        with zipfile.ZipFile(file, "w") as opened:
            for name in names:
                opened.writestr(name, "x")

    return written(write)


def database():
    connection = sqlite3.connect(":memory:")
    FRAME.to_sql("t", connection)
    content = connection.serialize()
    connection.close()
    return content


FOREIGN = [
    *(("Stata", written(lambda f, v=v: FRAME.to_stata(f, version=v))) for v in (114, 118)),
    *(("pickle", pickle.dumps(FRAME, protocol)) for protocol in (0, 2, 5)),
    *(
        ("picture", written(lambda file, kind=kind: Image.new("L", (9, 9)).save(file, kind)))
        for kind in ("jpeg", "gif", "tiff", "bmp", "webp")
    ),
    ("Feather", written(FRAME.to_feather)),
    ("SQLite", database()),
    ("HTML", FRAME.to_html().encode()),
    ("HTML", "<!DOCTYPE html>\n<title>a, b</title>".encode("utf-16")),
    ("XML", FRAME.to_xml(parser="etree").encode()),
    ("XML", FRAME.to_xml(parser="etree", xml_declaration=False).encode()),
    ("SPSS", b"$FL2@(#) IBM SPSS STATISTICS"),
    ("SAS", bytes(12) + b"\xc2\xea\x81\x60"),
    ("R data", gzip.compress(b"RDX3\nX\n\0\0\0\3")),
    ("R data", lzma.compress(b"X\n\0\0\0\3")),
    ("PDF", b"%PDF-1.7\n1,2\n3,4\n"),
    ("Word", zipped("[Content_Types].xml", "word/document.xml")),
    ("Word", OLD_OFFICE + "WordDocument\0".encode("utf-16-le")),
    ("password", OLD_OFFICE + "EncryptedPackage\0".encode("utf-16-le")),
    ("Numbers", zipped("Index/Document.iwa", "preview.jpg")),
    ("xlsb", zipped("[Content_Types].xml", "xl/workbook.bin")),
    ("tar", gzip.compress(tarfile.TarInfo("a.csv").tobuf() + CSV)),
    ("damaged", b"MATLAB 5.0 MAT-file, cut short"),
    ("twice", gzip.compress(bz2.compress(CSV))),
]


@pytest.mark.parametrize(("name", "content"), FOREIGN, ids=[name for name, _ in FOREIGN])
def test_a_format_that_is_not_read_is_refused_by_name(name, content):
    with pytest.raises(Refusal, match=name):
        tables.read(content)


@pytest.mark.parametrize(
    "name", ["BMI", "ORC", "PAR1", "ID3", "BZh", "<b>x</b>", "{x}", "%", "1:2"]
)
def test_a_columns_name_is_no_signature(name):
    assert tables.read(f"{name},b\n1,x\n2,y\n3,x\n".encode()).names == [name, "b"]


@pytest.mark.parametrize("module", [bz2, lzma])
def test_compressed_files(module):
    assert tables.read(module.compress(CSV)).rows == 3


@pytest.mark.parametrize(
    "error", ["ImportError('DLL load failed')", "ValueError('DLL load failed')"]
)
def test_a_library_that_does_not_load_is_blamed(monkeypatch, tmp_path, error):
    (tmp_path / "python_calamine.py").write_text(f"raise {error}")
    monkeypatch.syspath_prepend(tmp_path)
    for module in ("python_calamine", "classlab.tables.readers.workbook"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    with pytest.raises(Refusal, match=r"python_calamine, which does not load \(DLL load failed"):
        tables.read(xlsx([["a"], [1]]))


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850", "cp437"])
def test_excels_macintosh_and_dos_encodings_can_be_chosen(encoding):
    content = "Größe;Farbe\r1,5;grün\r2,5;weiß\r".encode(encoding)
    assert tables.read(content).encoding, "The page offers a choice only beside a guess."
    assert encoding in ENCODINGS
    assert tables.read(content, encoding=encoding)["Farbe"].texts() == ["grün", "weiß"]


@pytest.mark.parametrize(
    "texts",
    [['"win now', "hi", "go", "ok"], ['"a', "b", 'c 5"', "d"], ['"So" I said', '"', "a", "b"]],
)
def test_a_quote_between_tabs_may_be_just_a_character(texts):
    rows = "".join(f"{i}\t{text}\n" for i, text in enumerate(texts))
    assert tables.read(f"n\ttext\n{rows}".encode())["text"].texts() == texts


def test_proper_quotes_between_tabs_still_hold_tabs_and_lines():
    frame = pd.DataFrame({"n": range(4), "text": ["a\tb", "c\nd", 'e "f"', "g"]})
    table = tables.read(frame.to_csv(sep="\t", index=False).encode())
    assert table["text"].texts() == frame["text"].tolist()
