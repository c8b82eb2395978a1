"""Lists of pupils, as teachers and their templates write them."""

import pytest

import mlcore
from classlab import tables

NAMES = [f"{first} {last}" for first in ("Ada", "Bo", "Cy", "Di") for last in "KLMNOP"]
MARKS = [(7 * i) % 23 + 2 for i in range(len(NAMES))]
RESULTS = ["pass" if mark > 12 else "fail" for mark in MARKS]


def listed(first=None, **columns):
    columns = {"Name": NAMES, **(columns or {"Mark": MARKS, "Result": RESULTS})}
    rows = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    return "\n".join(filter(None, [",".join(columns), first, *rows])).encode()


@pytest.mark.parametrize(
    "hint", ["Example,e.g. 5,pass or fail", "Jo Doe,e.g. 5,pass", "Jo Doe,your mark,pass/fail"]
)
def test_a_templates_hint_is_no_pupil(dataset, hint):
    data = dataset(listed(hint))[0]
    assert data.X[:, 0].tolist() == MARKS and data.class_names == ("fail", "pass")


def test_a_first_pupil_with_a_different_remark_in_each_cell_is_answered(dataset):
    data = dataset(listed(Oral=MARKS, Essay=MARKS[::-1], Result=RESULTS))[0]
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    answers = tables.predict(model, listed("Eve,ABS,EX", Oral=MARKS, Essay=MARKS))
    assert answers.table["Name"].texts() == ["Eve", *NAMES] and list(answers.warnings)[:1] == [0]


def test_an_average_below_very_few_pupils():
    table = tables.read(b"Name,Mark,Result\nAda,4,fail\nBo,15,pass\nCy,18,pass\nAverage,12,pass\n")
    assert table["Name"].texts() == ["Ada", "Bo", "Cy"]


@pytest.mark.parametrize("term", ["Class", "Target", "Target grade"])
def test_a_school_term_is_not_taken_for_the_label_unasked(term):
    columns = {term: ["A", "B"] * 12, "Mark": MARKS}
    decisions = tables.propose(tables.read(listed(**columns, Final=RESULTS)))
    assert decisions.label is None and decisions.candidates == [term, "Final"]
    assert tables.propose(tables.read(listed(**columns))).label == term


@pytest.mark.parametrize(
    ("name", "use"), [("Mark", "number"), ("Test 1", "number"), ("Region", "text")]
)
def test_a_mark_may_be_padded_with_a_zero(name, use):
    padded = {name: [f"{mark:02}" for mark in MARKS]}
    table = tables.read(listed(**padded, Result=RESULTS))
    assert table[name].numeric == (use == "number") and table[name].numbers.tolist() == MARKS


def test_halves():
    table = tables.read(listed(Mark=[f"{m}{'½' * (m % 2)}" for m in MARKS], Result=RESULTS))
    assert table["Mark"].numbers.tolist() == [m + m % 2 / 2 for m in MARKS]


@pytest.mark.parametrize("ditto", ["〃", '""""', "ditto"])
def test_a_ditto_mark_is_no_class(dataset, ditto):
    with pytest.raises(mlcore.Refusal, match="ditto mark"):
        dataset(listed(Mark=MARKS, Result=[*RESULTS[:-3], *[ditto] * 3]))


def test_a_sheet_may_be_named_in_any_letter_case(xlsx):
    book = xlsx(Autumn=[["x", "y"], [1, "a"]], Spring=[["x", "y"], [1, "a"], [2, "b"]])
    assert tables.read(book, part="autumn").part == "Autumn"


def test_the_lock_file_of_an_open_workbook():
    owner = "A teacher"
    lock = (b"\x09" + owner.encode()).ljust(55) + b"\x09\0" + owner.ljust(54).encode("utf-16-le")
    with pytest.raises(mlcore.Refusal, match="lock file"):
        tables.read(lock)
