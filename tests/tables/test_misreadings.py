"""Tables that invite a wrong reading, or a score that is too good."""

from datetime import timedelta
from io import BytesIO

import numpy as np
import openpyxl
import pandas as pd
import pytest

import mlcore
from classlab import tables

M = 120
RNG = np.random.default_rng(1)
A, B = RNG.normal(size=(2, M)).round(2)
Y = RNG.integers(0, 2, M)
KINDS = RNG.choice(["cat", "cow", "fox"], M)


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def proposed(**columns):
    return tables.propose(tables.read(csv(**columns)))


@pytest.mark.parametrize("copy", [1 - Y, Y * 2.5, np.where(Y, "alive", "dead"), ["", *Y[1:]]])
def test_a_copy_of_the_label_is_left_out(dataset, copy):
    data, notes, _ = dataset(csv(a=A, copy=copy, label=Y))
    assert data.feature_names == ("a",)
    assert "“copy”: it is the label under another name" in notes


def test_a_one_hot_copy_of_the_label_is_left_out():
    assert proposed(a=A, label=KINDS, **pd.get_dummies(KINDS, dtype=int)).features == ["a"]


def test_honest_features_stay_and_raise_no_alarm(iris):
    for rows in (slice(100), slice(None)):
        decisions = proposed(**dict(zip("abcd", iris.X[rows].T, strict=True)), label=iris.y[rows])
        assert (decisions.features, decisions.suspects) == (list("abcd"), {})
    assert proposed(a=A[:8], coat=["x", "y"] * 4, label=[0, 1] * 4).features == ["a", "coat"]
    rare = np.arange(30) == 7
    assert proposed(a=A[:30], flag=rare, label=rare).features == ["a", "flag"]


@pytest.mark.parametrize(
    "column",
    [
        np.where(Y, B, np.nan),
        np.where(Y, KINDS, "none"),
        np.where(np.arange(M) < 3, 1 - Y, Y),
        Y * 50 + RNG.integers(0, 50, M),
    ],
)
def test_a_column_that_nearly_gives_the_label_away_is_named(column):
    decisions = proposed(a=A, b=B, after=column, label=Y)
    assert (decisions.features, list(decisions.warnings)) == (["a", "b", "after"], ["after"])


@pytest.mark.parametrize(("prefix", "label"), [("", None), ("kind_", None), ("", "fox")])
def test_one_hot_columns_are_one_label(dataset, prefix, label):
    flags = pd.get_dummies(KINDS, dtype=int).add_prefix(prefix)
    data, _, _ = dataset(csv(a=A, b=B, **flags), label)
    assert data.feature_names == ("a", "b")
    assert np.array(data.class_names)[data.y].tolist() == KINDS.tolist()


def test_a_one_hot_label_of_truth_values_with_an_unlabelled_row(dataset):
    flags = pd.get_dummies([None, *KINDS[1:]])
    data, _, _ = dataset(csv(a=A, **flags))
    assert np.array(data.class_names)[data.y].tolist() == KINDS[1:].tolist()


def test_one_hot_features_stay_features():
    assert proposed(**pd.get_dummies(KINDS, dtype=int), a=A, label=Y).features[:3] == [
        "cat",
        "cow",
        "fox",
    ]


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%b %d, %Y", "%Y-%m-%dT%H:%M:%SZ"]
)
def test_dates_are_days(dataset, form):
    days = pd.date_range("2023-12-20", periods=M)
    data, _, _ = dataset(csv(on=days.strftime(form), a=A, label=Y))
    assert data.X[:, 0].tolist() == (days - pd.Timestamp("1970-01-01")).days.tolist()


def test_a_sheets_dates_are_days(dataset, xlsx):
    rows = [[day, i % 2] for i, day in enumerate(pd.date_range("1970-01-11", periods=30).date)]
    assert dataset(xlsx(s=[["on", "label"], *rows]))[0].X[:, 0].tolist() == list(range(10, 40))


@pytest.mark.parametrize(
    "cells", [["01067", "80331"], ["<30", ">30"], ["<18", "18-65", ">65"], ["1.2.3", "1.10.2"]]
)
def test_codes_and_bands_are_categories(dataset, cells):
    data, _, _ = dataset(csv(code=np.resize(cells, M), label=Y))
    assert set(data.categories["code"]) == set(cells)


@pytest.mark.parametrize(
    ("cells", "K"), [(["NA", "EMEA", "APAC"], 3), (["NA", "YES", "NO"], 2), (["NA", "M", "F"], 2)]
)
def test_na_is_a_class_among_codes(dataset, cells, K):
    assert len(dataset(csv(a=A, label=np.resize(cells, M)))[0].class_names) == K


def test_wild_cells_are_named(dataset):
    notes = dataset(csv(a=np.where(np.arange(M) == 40, -9999, A), b=B, label=Y))[1]
    assert "“a” has 1 cell far from all the rest: -9999 in row 42" in notes
    assert "“b”" not in notes


@pytest.mark.parametrize(
    ("name", "start", "kept"), [("Alter", 18, True), ("Jahr", 1990, True), ("Kind", 101, False)]
)
def test_a_sorted_measurement_is_no_row_number(name, start, kept):
    assert (
        name in proposed(**{name: np.arange(30) + start}, a=A[:30], label=Y[:30]).features
    ) == kept


@pytest.mark.parametrize(
    "values", [(A * 8 + 200).round(), (A * 20).round() * 25 + 4000, (A * 6).round() / 2]
)
def test_a_measurement_is_no_label(dataset, values):
    with pytest.raises(mlcore.Refusal, match="a measurement"):
        dataset(csv(b=B, mass=values), "mass")


@pytest.mark.parametrize("first", [0, 65, 101])
def test_many_numbered_classes_are_a_label(dataset, first):
    assert len(dataset(csv(a=A, label=np.arange(M) % 24 + first))[0].class_names) == 24


BELOW = {
    "statistics": [[], ["Mean", 1.5, 2], ["Std dev", 1, 1], ["Min", 0, 0], ["Max", 3, 4]],
    "with no gap": [["Average", 1.5, 2], ["Min", 0, 0], ["Max", 3, 4]],
    "in Finnish": [[], ["Keskiarvo", 1.5, 2], ["Pienin", 0, 0]],
}


@pytest.mark.parametrize("below", BELOW)
def test_what_surrounds_a_table_is_skipped(dataset, xlsx, below):
    rows = [
        ["kind", "a", "b"],
        *map(list, zip(KINDS.tolist(), A.tolist(), B.tolist(), strict=True)),
    ]
    for row, more in zip(rows, [["Kind", "Count"], ["cat", 40], ["cow", 41]], strict=False):
        row += [None, *more]
    data, notes, _ = dataset(xlsx(s=rows + BELOW[below]))
    assert np.array_equal(data.X, np.c_[A, B])
    assert data.class_names == ("cat", "cow", "fox")
    assert all(words in notes for words in ("below the data", "beside the table"))


@pytest.mark.parametrize("last", ["Average,3,yes", "Max,3,yes", "\nPoor,3,no"])
def test_a_last_row_of_data_is_kept(last):
    assert tables.read(("a,b,c\n" + "Good,1,yes\nBad,2,no\n" * 5 + last).encode()).rows == 11


def days(dates):
    return pd.DatetimeIndex(dates).to_numpy("datetime64[s]").astype(float) / 86400


@pytest.mark.parametrize(
    "years", [(1945, 2005), (1925, 2005), (1920, 1960), (1935, 1949), (1990, 2030), (2024, 2038)]
)
def test_years_of_two_digits_stay_together(dataset, years):
    born = pd.date_range(f"{years[0]}-01-13", f"{years[1]}-12-13", M).floor("D")
    data, _, _ = dataset(csv(born=born.strftime("%d/%m/%y"), a=A, label=Y))
    assert (data.X[:, 0] == days(born)).all()


def test_a_new_files_years_fall_in_the_century_of_training(dataset):
    born = pd.date_range("1920-01-13", "1960-12-13", M).floor("D")
    data, _, _ = dataset(csv(born=born.strftime("%d/%m/%y"), label=1 * (born.year > 1940)))
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    answers = tables.predict(model, csv(born=["14/02/22", "14/02/25"])).to_csv()
    assert pd.read_csv(BytesIO(answers)).iloc[:, 2].tolist() == [0, 0]


@pytest.mark.parametrize("zone", ["GMT+1", "GMT-10", "GMT+5:30", "EST"])
def test_a_forms_time_stamps_are_dates(dataset, zone):
    sent = pd.date_range("2026-03-01 09:00", periods=M, freq="137min")
    data, _, _ = dataset(csv(sent=sent.strftime(f"%Y/%m/%d %I:%M:%S %p {zone}"), a=A, label=Y))
    assert data.X[:, 0] == pytest.approx(days(sent), abs=1e-6)


@pytest.mark.parametrize(
    ("every", "other", "scale"), [(9, "{}", 1), (1.2, "{}", 0.01), (2, "0.{}", 0.01)]
)
def test_percentages_with_and_without_their_sign_share_a_scale(dataset, every, other, scale):
    marks = np.random.default_rng(0).integers(30, 99, M)
    typed = [f"{mark}%" if i % every < 1 else other.format(mark) for i, mark in enumerate(marks)]
    assert dataset(csv(mark=typed, label=Y))[0].X[:, 0] == pytest.approx(scale * marks)


def test_a_form_that_was_sent_twice_stays_on_one_side(dataset):
    rows = np.r_[:M, :40]
    sent = pd.date_range("2026-03-01", periods=len(rows), freq="7min")
    data, _, _ = dataset(csv(sent=sent, a=A[rows], b=B[rows], kind=KINDS[rows], label=Y[rows]))
    assert (data.groups == rows).all()
    assert dataset(csv(sent=sent[:M], a=A.round(1), kind=KINDS, label=Y))[0].groups is None


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (["0", "1", "2", "3+"], True),
        ([f"{n}/{n + 2}" for n in range(15)], True),
        (["1st", "2nd"], False),
    ],
)
def test_the_preview_says_when_figures_became_categories(dataset, typed, said):
    _, notes, _ = dataset(csv(a=A, figure=np.resize(typed, M), label=Y))
    assert ("counts as a category" in notes) == said


def test_a_label_that_is_a_cross_or_nothing_is_refused_for_that(dataset):
    with pytest.raises(ValueError, match="either “x” or empty"):
        dataset(csv(a=A, label=np.where(Y, "x", "")), "label")


def test_a_surveys_row_of_json_is_not_its_header(dataset):
    ids = ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in range(3))
    content = (
        f"Q1,Q2,Q3\nAge,Height,Result\n{ids}\n".encode() + csv(a=A, b=B, y=Y).split(b"\n", 1)[1]
    )
    data, _, _ = dataset(content)
    assert (data.feature_names, len(data.y)) == (("Age", "Height"), M)


@pytest.mark.parametrize("pair", [("+", "-"), ("yes", "-"), ("x", ""), ("1", ""), ("3", "NA")])
def test_a_tick_or_a_sign_can_be_learnt_from(dataset, pair):
    ticked = (Y == 1) ^ (np.arange(M) % 6 == 0)
    data, notes, _ = dataset(csv(a=A, box=np.where(ticked, *pair), label=Y))
    assert "Only one value" not in notes
    X = mlcore.Features().fit(data).transform(data.X)
    assert mlcore.OneVsAll().fit(X, Y).score(X, Y) == pytest.approx(5 / 6)


def test_a_label_may_be_plus_or_minus():
    assert proposed(a=A, b=B, test=np.where(Y, "+", "-")).label == "test"


@pytest.mark.parametrize("groups", [("7A", "8A", "9A"), ("1E1", "2E1", "3E2"), ("5a", "10a")])
def test_school_classes_are_no_amounts(dataset, groups):
    data, _, _ = dataset(csv(form=np.resize([*groups, ""], M), a=A, label=Y))
    assert set(data.categories["form"]) == set(groups)


def test_school_classes_with_a_gap_are_not_the_label():
    classes = np.resize(["7A", "n/a", "7B"], M)
    assert proposed(Class=classes, a=A, sport=np.where(Y, "run", "swim")).label == "sport"


@pytest.mark.parametrize("typed", [("5A", "13A", "32A"), ("5g", "13g", "32g")])
def test_other_figures_with_a_letter_are_amounts(dataset, typed):
    data, _, _ = dataset(csv(size=np.resize(typed, M), a=A, label=Y))
    assert data.X[:3, 0].tolist() == [5, 13, 32]


@pytest.mark.parametrize("posting", ["", ",,Manual Posting,\n"])
def test_a_gradebooks_possible_points_are_no_student(dataset, posting):
    rows = csv(Student=[f"Pupil {i}" for i in range(M)], Quiz=A, Essay=B, Grade=KINDS).decode()
    header, pupils = rows.split("\n", 1)
    data, notes, _ = dataset(f"{header}\n{posting}    Points Possible,10,20,(read only)\n{pupils}")
    assert (len(data.y), data.class_names) == (M, ("cat", "cow", "fox"))
    assert "Points Possible" in notes


def test_marks_with_a_decimal_comma_stand_in_order(dataset):
    data, _, _ = dataset(csv(a=A, label=np.resize(["5", "1,7", "2,3", "1"], M)))
    assert data.class_names == ("1", "1,7", "2,3", "5")


def test_hours_may_be_written_with_an_h(dataset):
    minutes = 360 + 5 * np.arange(M)
    typed = [f"{n // 60}h{n % 60:02}".removesuffix("00") for n in minutes]
    assert dataset(csv(bed=typed, a=A, label=Y))[0].X[:, 0] == pytest.approx(minutes / 60)


@pytest.mark.parametrize(
    "header",
    [
        "Sepal,,Petal,,Species\nlength,width,length,width,",
        "Sepal,,Petal,,\nlength,width,length,width,Species",
        "Sepal,Sepal,Petal,Petal,Species\nlength,width,length,width,",
    ],
)
def test_a_header_on_two_rows_is_joined(header):
    rows = csv(a=A, b=B, c=A * 2, d=B * 3, label=KINDS).split(b"\n", 1)[1]
    table = tables.read(header.encode() + b"\n" + rows)
    assert table.names == ["Sepal length", "Sepal width", "Petal length", "Petal width", "Species"]
    assert table.rows == M
    assert not table.notes


@pytest.mark.parametrize("classes", [["7a", "7b", "8a"], ["9A", "9B"]])
def test_a_school_class_is_not_taken_for_the_label(classes):
    assert proposed(Class=np.resize(classes, M), a=A, b=B, pet=KINDS).label == "pet"
    assert proposed(a=A, b=B, Class=np.resize(classes, M)).label is None


def test_marks_out_of_different_totals_are_said_to_be_categories(dataset):
    _, notes, _ = dataset(csv(a=A, quiz=np.resize(["7/10", "8/20", "9/10"], M), label=Y))
    assert "“quiz” has values that are not plain numbers" in notes


def test_heights_in_both_metres_and_centimetres_are_pointed_out(dataset):
    heights = (170 + 8 * A).round()
    _, notes, _ = dataset(csv(height=np.where(B > 1, heights / 100, heights), b=B, label=Y))
    assert "“height” may mix two units" in notes
    assert "two units" not in dataset(csv(height=heights, b=np.exp(3 * B), label=Y))[1]


def timed_workbook(minutes, form):
    book = openpyxl.Workbook()
    book.active.append(["time", "label"])
    for value in minutes:
        book.active.append(
            [timedelta(minutes=value), "slow" if value > np.median(minutes) else "fast"]
        )
        book.active.cell(book.active.max_row, 1).number_format = form
    book.save(file := BytesIO())
    return file.getvalue()


def tree_of(content):
    table = tables.read(content)
    data, _ = tables.build(table, tables.propose(table))
    return mlcore.Pipeline(mlcore.Features(), mlcore.DecisionTree()).fit(data)


def test_a_workbooks_durations_go_past_a_day():
    table = tables.read(timed_workbook(range(1200, 1800, 15), "[h]:mm"))
    np.testing.assert_allclose(table["time"].numbers, np.arange(20, 30, 0.25))


def test_minutes_and_seconds_agree_between_a_workbook_and_its_csv():
    minutes = np.arange(18, 30, 0.25).tolist()
    labels = ["slow" if value > np.median(minutes) else "fast" for value in minutes]
    text = csv(time=[f"{int(v)}:{int(v % 1 * 60):02}" for v in minutes], label=labels)
    book = timed_workbook(minutes, "mm:ss")
    for trained, new in ((book, text), (text, book)):
        assert tables.predict(tree_of(trained), new).labels == labels


def test_a_target_beside_a_result_is_asked_about():
    decisions = proposed(a=A, Target=KINDS, Result=np.where(Y, "pass", "fail"))
    assert decisions.label is None and decisions.candidates == ["Target", "Result"]


def test_a_word_processors_dash_makes_no_grade_of_its_own(dataset):
    data, *_ = dataset(csv(a=A, grade=["A-", "B", "A-", "A−", "B", "A–"] * (M // 6)))
    assert data.class_names == ("A-", "B")


def test_measurements_in_an_unknown_notation_are_named():
    reasons = proposed(a=A, height=[f"1m{i % 90 + 10}" for i in range(M)], label=Y).reasons
    assert reasons == {"height": "the likes of “1m10” are not read as numbers or dates"}


def test_a_raised_digit_is_no_further_digit_and_a_star_is_a_footnote():
    table = tables.read(csv(a=["89¹", "10²", "62*", "7.5†", *range(M - 4)], label=Y))
    np.testing.assert_equal(table["a"].numbers[:5], [np.nan, np.nan, 62, 7.5, 0])


def test_a_label_that_names_each_block_once_is_refused(dataset):
    sites = [name if i == 0 else "" for name in ("wood", "bog", "hill") for i in range(M // 3)]
    with pytest.raises(mlcore.Refusal, match="fill its name down"):
        dataset(csv(site=sites, a=A, b=B), "site")


def test_a_new_file_is_told_of_a_new_unit_and_gets_no_impossible_hint(dataset):
    data, *_ = dataset(csv(mark=abs(A) + 0.1, label=Y))
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    assert "“/20” is ignored" in " ".join(tables.predict(model, b"mark\n1/20\n2/20\n").notes)
    assert "times too" not in tables.predict(model, b"mark\n-20\n").warnings[0]


def test_a_table_with_an_example_in_each_column_is_told_so(dataset):
    turned = pd.DataFrame({"a": A, "b": B, "kind": KINDS}, index=[f"P{i}" for i in range(M)]).T
    with pytest.raises(mlcore.Refusal, match="transpose the table"):
        dataset(turned.to_csv(index_label="Pupil"))


def test_two_spellings_of_yes_in_the_label_are_pointed_out(dataset):
    _, notes, _ = dataset(csv(a=A, label=["Y", "Yes", "No"] * (M // 3)))
    assert "“Y” and “Yes” count as different classes" in notes
