"""Weka, Orange and LIBSVM files, which declare their columns."""

from io import BytesIO, StringIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io.arff import loadarff
from sklearn.datasets import dump_svmlight_file

import mlcore
from classlab import tables
from mlcore import Refusal

WEKA = r"""% It's a comment, with 1, 2, 3
@RELATION 'two words'

@ATTRIBUTE 'size in cm'	REAL % measured
@attribute "it's" {1, 2, 3}
@attribute seen date "dd.MM.yyyy 'at' HH:mm"
@attribute remark string
@attribute mood{'so so',good}
@data
% The rows
2.952, 1, "01.02.2020 at 10:30", 'a, b', good
454,?,?,'it\'s 5\%','so so' % late
?	3	'03.02.2020 at 00:00'	plain	good, {2}
{1 2, 3 "x y"}
{}
"""


def trained(content):
    table = tables.read(content)
    data, _ = tables.build(table, tables.propose(table))
    return mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data), data


@pytest.mark.parametrize(
    ("end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16"), ("\r", "ascii")]
)
def test_all_that_weka_writes(end, encoding):
    table = tables.read(WEKA.replace("\n", end).encode(encoding))
    np.testing.assert_array_equal(table["size in cm"].numbers, [2.952, 454, np.nan, 0, 0])
    assert table["it's"].texts() == ["1", "", "3", "2", "1"]
    assert table["seen"].texts() == ["2020-02-01 10:30:00", "", "2020-02-03", "", ""]
    assert table["remark"].texts() == ["a, b", "it's 5%", "plain", "x y", ""]
    assert table["mood"].texts() == ["good", "so so", "good", "so so", "so so"]
    decisions = tables.propose(table)
    assert (decisions.label, decisions.uses["it's"]) == ("mood", "text")
    assert "weights" in table.notes[0]


@given(st.integers(0, 999))
def test_arff_as_scipy_reads_it(seed):
    rng = np.random.default_rng(seed)
    rows = [f"{rng.choice([repr(rng.normal()), '?'])},{rng.choice([*'ab'])}" for _ in range(9)]
    text = "@relation r\n@attribute x numeric\n@attribute k {a,b}\n@data\n" + "\n".join(rows)
    table, (truth, _) = tables.read(text.encode()), loadarff(StringIO(text))
    np.testing.assert_array_equal(table["x"].numbers, truth["x"])
    assert table["k"].texts() == truth["k"].astype(str).tolist()


@pytest.mark.parametrize(
    ("names", "more", "label"),
    [("a b", "", "b"), ("class b", "", "class"), ("a b", "@inputs b\n@outputs a\n", "a")],
)
def test_the_label_of_an_arff_file(names, more, label):
    head = "".join(f"@attribute {name} {{x,y}}\n" for name in names.split())
    table = tables.read((f"@relation r\n{head}{more}@data\n" + "x,y\ny,x\n" * 3).encode())
    assert tables.propose(table).label == label


@pytest.mark.parametrize(
    "head",
    [
        "id\tward\tkg\tnote\tw\told\till\n"
        "c\td\tc\ts\tc\tc\tno yes\nmeta\t\tunit=kg\t\tweight\ti\tclass",
        "mC#id\tD#ward\tkg\tS#note\tw#w\ti#old\tcD#ill",
    ],
)
@pytest.mark.parametrize("separator", "\t,")
def test_orange_types_and_roles(dataset, head, separator):
    rows = "".join(f"\n{i / 2}\t{i % 3}\t{i}.125\tn\t0.5\t{i % 4}\t{'ny'[i % 2]}" for i in range(8))
    data, notes, decisions = dataset((head + rows).replace("\t", separator))
    assert (decisions.label, data.feature_names) == ("ill", ("ward", "kg"))
    assert data.categories == {"ward": ("0", "1", "2")}
    assert data.X[:, 1].tolist() == [i + 0.125 for i in range(8)]
    assert all(word in notes for word in ("meta", "weights", "ignored"))


@pytest.mark.parametrize(
    "head", ["Pets\n\na,b,c\nc,c,d\n,,class", "a,b,c\nc,c,d\n \n,,class", "a,b,c\nc,x,d\n,y,class"]
)
def test_an_orange_header_that_was_edited(head):
    table = tables.read(f"{head}\n1,2,3\n4,5,6\n".encode())
    assert (table.names, table.rows, table.label) == (["a", "b", "c"], 2, "c")


def test_orange_without_roles_and_tables_that_only_look_like_it():
    assert tables.read(b"a\tb\nc\td\n\n1\t2\n3\t4\n").rows == 2
    assert tables.read(b"a,b\nc,d\nm,w\nx,y\nc,w\n", header=True).rows == 4
    assert tables.read(b"C#,C# years\n1,2\n3,4\n").names == ["C#", "C# years"]


@given(st.integers(0, 999), st.booleans(), st.booleans())
def test_libsvm_as_scikit_learn_writes_it(seed, zero_based, ranked):
    rng, file = np.random.default_rng(seed), BytesIO()
    X, y = rng.normal(size=(9, 4)).round(5) * (rng.random((9, 4)) < 0.4), rng.integers(-1, 2, 9)
    X[5] = 1
    more = {"query_id": np.arange(9), "comment": "a: b"} if ranked else {}
    dump_svmlight_file(X, y, file, zero_based=zero_based, **more)
    table = tables.read(file.getvalue())
    np.testing.assert_allclose(np.array([c.numbers for c in table.columns]).T, np.c_[X, y])
    assert table.names[0] == f"feature {int(not zero_based)}"


@pytest.mark.parametrize("new", [b"0 2:1.5 # c\n0 1:2\n", b"2:1.5\n1:2\n", b"? 2:1.5\n? 1:2 9:1\n"])
def test_a_libsvm_file_lines_up_with_its_model(new):
    model, _ = trained(b"+1 1:2.5 3:1.5\n-1 2:1.5\n+1 1:1.5\n-1 2:2.5 3:0.5\n")
    expected = model.predict_proba(np.array([[0, 1.5, 0], [2, 0, 0]]))
    np.testing.assert_allclose(tables.predict(model, new).probabilities, expected)


@pytest.mark.parametrize("zero_based", [True, False])
def test_files_that_count_from_0_and_from_1_line_up(iris, zero_based):
    old, new = BytesIO(), BytesIO()
    dump_svmlight_file(iris.X, iris.y, old, zero_based=zero_based)
    dump_svmlight_file(iris.X, iris.y, new, zero_based=not zero_based)
    model, _ = trained(old.getvalue())
    found = tables.predict(model, new.getvalue())
    np.testing.assert_allclose(found.probabilities, model.predict_proba(iris.X))
    assert "count its features" in " ".join(found.notes)


def test_a_declared_value_is_never_missing(dataset):
    text = "@attribute a real\n@attribute b {NA,some}\n@data\n" + "1.5,NA\n2.5,some\n3,?\n" * 2
    data, _, _ = dataset(text)
    assert (data.class_names, len(data.y)) == (("NA", "some"), 4)


def test_named_columns_are_never_taken_for_absent_features():
    model, _ = trained(b"a,b,label\n1.5,2,x\n2.5,1,y\n0.5,3,x\n3.5,1,y\n")
    with pytest.raises(Refusal, match="missing columns"):
        tables.predict(model, b"0 1:2 2:3 3:1\n")


HEAD = "@relation r\n@attribute a real\n@attribute b string\n"


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        (HEAD, "no @data"),
        (HEAD + "@data\n", "no rows"),
        (HEAD + "@data\n1,x\n2\n", "Line 6 .* 1 value for 2"),
        (HEAD + "@data\n1,'x\n", "Line 5 .* never closed"),
        (HEAD + "@data\n{2 x}\n", "from 0 to 1"),
        (HEAD + "@attribute c date\n@data\n1,x,May\n", "“May” does not fit"),
        (HEAD + "@attribute c relational\n", "relational"),
        (HEAD + "@attribute c\n", "Line 4"),
        ("@attribute a real\n" * 10_001, "10,000 columns"),
        ("@attribute a real\n" * 9000 + "@data\n" + "{}\n" * 20_000, "cells"),
        ("1 1:2\n0 3:1 2:1\n", "Line 2 .* rising"),
        ("1 1:2\n\n0 3:x\n", "Line 3"),
        ("1,2 1:2\n", "several labels"),
        ("1 99999999999:2\n", "10,000 columns"),
        ("1 9000:2\n" * 20_000, "cells"),
        ("1 1:2\n" * 5000 + "0 9000:1", "stray index"),
    ],
    ids=lambda value: value[-20:],
)
def test_refusals_name_the_cause(text, sentence):
    with pytest.raises(Refusal, match=sentence):
        tables.read(text.encode())


@pytest.mark.parametrize(
    ("name", "shape", "label"),
    [
        ("more-tables/iris.arff", (150, 4), "class"),
        ("more-tables/vote.arff", (435, 16), "Class"),
        ("more-tables/iris.tab", (150, 4), "iris"),
        ("more-tables/heart_scale", (270, 13), "label"),
    ],
)
def test_published_files(dataset, shared, name, shape, label):
    data, _, decisions = dataset((shared / name).read_bytes())
    assert (data.X.shape, decisions.label) == (shape, label)
