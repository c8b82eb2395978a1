"""Tables as people in other countries and trades write them, and the new files that follow."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlcore
from classlab import export, tables
from classlab.tables.dates import read_dates
from classlab.tables.readers.encodings import usual_name
from classlab.tables.remarks import foreign_words
from mlcore.data.copies import find_copies

RNG = np.random.default_rng(4)
A, B = RNG.normal(50, 10, (2, 120)).round(1)
SICK = A + RNG.normal(0, 6, 120) > 50
KIND = np.where(SICK, "sick", "well")
ROWS = [["a", "b", "class"], *map(list, zip(A, B, KIND, strict=True))]


def text(rows):
    return "".join(";".join(map(str, row)) + "\n" for row in rows).encode()


def beside(cells, name="x"):
    return text([cell, *row] for cell, row in zip([name, *cells], ROWS, strict=True))


def days(moment):
    return (moment - datetime(1970, 1, 1)) / timedelta(days=1)


@pytest.fixture
def fit(dataset):
    def fit(cells, name="x"):
        """A model for which the later half of the cells is high."""
        rows = [[cell, "low" if i < len(cells) / 2 else "high"] for i, cell in enumerate(cells)]
        data = dataset(text([[name, "class"], *rows]))[0]
        return mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)

    return fit


@pytest.mark.parametrize(
    "form",
    [
        "CHF {}’250.–",
        "{}'250.-",
        "Rs. {},250.00",
        "R$ {}.250,00",
        "{}.250,- €",
        "{} 250 zł",
        "{}250円",
    ],
)
def test_amounts_of_money(dataset, form):
    data = dataset(beside(form.format(n) for n in range(1, 121)))[0]
    assert data.X[:3, 0].tolist() == [1250, 2250, 3250]


@pytest.mark.parametrize("form", ["B{}", "RM{}", "CAD{}"])
def test_letters_before_a_number_make_a_code(dataset, form):
    assert "x" in dataset(beside(form.format(n % 4) for n in range(120)))[0].categories


@pytest.mark.parametrize("forms", [("{} kg", "{} g"), ("${}", "€{}")])
def test_mixed_units_are_named(dataset, forms):
    assert " mix" in dataset(beside(forms[n % 2].format(n) for n in range(120)))[1]


@pytest.mark.parametrize(
    "written",
    [
        "Friday, March 1st, 2024",
        "1er mars 2024",
        "1. März 2024",
        "1 de marzo de 2024",
        "2024年3月1日",
        "2024-03",
        "03/2024",
        "Mar 2024",
        "1 Mar 2024 00:00 CET",
    ],
)
def test_dates_in_words_and_months(written):
    assert read_dates([written])[0].tolist() == [days(datetime(2024, 3, 1))]


def test_what_is_no_date():
    texts = ["2011-12", "2012-13", "2023-02-29", "Room 2024", "2024-01-01 25:00"]
    assert np.isnan(read_dates(texts)[0]).all()


@given(st.lists(st.datetimes(datetime(1000, 1, 1)), min_size=1, max_size=5))
def test_dates_agree_with_pythons(moments):
    for form in ("%Y-%m-%dT%H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%d %B %Y, %H:%M:%S"):
        found = read_dates([moment.strftime(form) for moment in moments], "month-first")[0]
        assert found.tolist() == [days(moment.replace(microsecond=0)) for moment in moments]


@pytest.mark.parametrize(
    "new", [b"x\n45293\n45320\n", b'[{"x": 1704153600000}, {"x": 1706486400000}]']
)
def test_dates_that_arrive_as_counts(fit, new):
    found = tables.predict(fit([f"2024-01-{day:02}" for day in range(1, 31)]), new)
    assert (found.labels, found.warnings) == (["low", "high"], {})


@pytest.mark.parametrize(
    "statistic", [np.sum, np.mean, np.median, np.max, lambda v: np.std(v, ddof=1)]
)
@pytest.mark.parametrize("place", [1, 121])
def test_a_summary_is_known_by_its_numbers(dataset, statistic, place):
    row = [round(statistic(A), 2), round(statistic(B), 2), "Keskiarvo"]
    data, notes, _ = dataset(text([*ROWS[:place], row, *ROWS[place:]]))
    assert (len(data.y), data.class_names) == (120, ("sick", "well"))
    assert "Keskiarvo" in notes


def test_subtotals_are_not_learned_but_are_answered_in_place(dataset):
    rows = [*ROWS[:41], [A[:40].sum(), B[:40].sum(), "Yhteensä"], *ROWS[41:]]
    data = dataset(text(rows))[0]
    found = tables.predict(
        mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data), text(rows)
    )
    assert (len(data.y), list(found.warnings)) == (120, [40])
    assert found.table.row_numbers.tolist() == list(range(2, 123))


def test_a_rare_class_at_the_end_is_kept(dataset):
    assert len(dataset(text([*ROWS, [48.3, 51.9, "unsure"]]))[0].y) == 121


def test_a_side_table_needs_no_gap(dataset, xlsx):
    rows = [[*row, "count", i] if 4 < i < 8 else row for i, row in enumerate(ROWS)]
    data, notes, _ = dataset(xlsx(data=rows))
    assert data.X.shape == (120, 2) and "“count”" in notes


@pytest.mark.parametrize("gap", ["-", "pending"])
def test_a_first_row_without_numbers_is_answered(dataset, gap):
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(dataset(text(ROWS))[0])
    new = [["who", "a", "b"], ["Ann", gap, gap], ["Bo", 70, 50], ["Cy", 30, 50], ["Di", 31, 50]]
    found = tables.predict(model, text(new))
    assert (found.labels[1:], list(found.warnings)) == (["sick", "well", "well"], [0])


@pytest.mark.parametrize(
    "copy",
    [np.where(np.arange(120) % 3, 1 - SICK, np.nan), np.where(SICK, "x", "")],
    ids=["with gaps", "ticks"],
)
def test_a_copy_of_the_label_may_have_empty_cells(dataset, copy):
    assert dataset(beside(copy))[2].features == ["a", "b"]


def test_a_near_copy_with_empty_cells_is_named(dataset):
    cells = np.where(np.arange(120) % 4 == 3, np.nan, SICK ^ (np.arange(120) == 0))
    assert list(dataset(beside(cells))[2].warnings) == ["x"]


def test_a_label_may_be_ticked(dataset):
    ticks = np.where(np.eye(3)[np.arange(120) % 3], "x", "")
    data = dataset(text([["a", "oak", "ash", "elm"], *np.c_[A, ticks]]))[0]
    assert data.class_names == ("ash", "elm", "oak")


def test_a_dose_in_steps_of_one_is_kept(dataset):
    assert "dose" in dataset(beside(range(1, 121), "dose"))[2].features
    assert "row" not in dataset(beside(range(1, 121), "row"))[2].features


def test_a_common_code_for_unknown_is_missing(dataset):
    data, notes, _ = dataset(beside(np.where(np.arange(120) % 5, A + 1, -999)))
    assert np.isnan(data.X[:, 0]).sum() == 24 and "-999 in 24 cells" in notes
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    P = tables.predict(model, b"x,a,b\n-999,55,50\n,55,50\n").probabilities
    assert np.allclose(P[0], P[1])


def test_the_code_for_unknown_goes_wherever_the_model_does(dataset, tmp_path):
    data = dataset(beside(np.where(np.arange(120) % 5, A + 1, -999)))[0]
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax(0.01)).fit(data)
    X = np.array([[-999, 55, 50], [np.nan, 55, 50], [-998, 55, 50]])
    P = model.predict_proba(X)
    assert np.allclose(P[0], P[1]) and not np.allclose(P[0], P[2])
    mlcore.save(mlcore.load(export.to_mat(model)), tmp_path / "from-mat.npz")
    mlcore.save(model, tmp_path / "model.npz")
    for file in tmp_path.glob("*.npz"):
        assert np.allclose(mlcore.load(file).predict_proba(X), P)
    session = pytest.importorskip("onnxruntime").InferenceSession(export.to_onnx(model))
    assert np.allclose(session.run(["probabilities"], {"X": X.astype("f4")})[0], P, atol=1e-4)


def test_a_unit_may_move_but_not_change(fit):
    model = fit(np.arange(1, 9, 0.25), "Net mass (kg)")
    for new in (b"Net mass,id\n8 kgs,A\n", b"Net mass [kg]\n8\n", b"Net mass (kg)\n8,5\n"):
        assert tables.predict(model, new).labels == ["high"]
    with pytest.raises(mlcore.Refusal, match="“lb”"):
        tables.predict(model, b"Net mass (lb),room temp\n8,30 C\n")


def test_one_column_of_decimal_commas(fit):
    model = fit(np.arange(1, 1.9, 0.05).round(2))
    assert tables.predict(model, b"x\n1,1\n1,8\n").labels == ["low", "high"]


def test_truth_values_in_other_words_and_unknown_values(fit):
    found = tables.predict(fit(["FALSE"] * 9 + ["TRUE"] * 9), b"x;n\n1;1\nFAUX;2\nmaybe;3\n")
    assert (found.labels[:2], list(found.warnings)) == (["high", "low"], [2])


def test_a_label_of_very_many_digits_is_no_column(dataset):
    with pytest.raises(mlcore.Refusal, match="no column"):
        dataset(text(ROWS), "9" * 5000)


def test_other_names_of_encodings():
    names = ["cp1250", "UTF8", "latin1", "klingon"]
    assert list(map(usual_name, names)) == ["windows-1250", "utf-8", "windows-1252", "klingon"]


def test_arff_dates_with_zone_names():
    head = '@relation r\n@attribute t date "yyyy-MM-dd HH:mm z"\n@attribute k {a}\n@data\n'
    rows = (f"'2020-01-02 {time}',a\n" for time in ("04:00 PST", "13:00 CET", "14:00 GMT+02:00"))
    table = tables.read((head + "".join(rows)).encode())
    assert table["t"].numbers.tolist() == [days(datetime(2020, 1, 2, 12))] * 3


def test_libsvm_images_without_their_last_pixels(dataset):
    digits = mlcore.load_digits()
    lines = (
        f"{y} " + " ".join(f"{j + 1}:{v:.2f}" for j, v in enumerate(x[:380]) if v > 0.05)
        for x, y in zip(digits.X[::100], digits.y[::100], strict=True)
    )
    data = dataset("\n".join(lines))[0]
    assert data.images and np.allclose(data.X[:, :380], digits.X[::100, :380].clip(0), atol=0.06)


def test_copies_with_their_own_time_stamps():
    X = np.tile(np.random.default_rng(0).normal(size=(40, 10)), (3, 1))
    groups = find_copies(np.c_[X, np.arange(120)], np.arange(120) % 2)
    assert groups.tolist() == list(range(40)) * 3


def test_a_table_written_twice_in_which_most_possible_rows_occur():
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 2, (150, 6)).astype(float), rng.integers(0, 2, 150)
    assert find_copies(X, y) is None
    assert find_copies(np.tile(X, (2, 1)), np.tile(y, 2)) is not None


@pytest.mark.parametrize(
    ("cells", "value"),
    [
        (("12.500 €", "3.100 €"), 12500),
        (("1.459 €", "1.612 €"), 1.459),
        (("2.952 g", "454 g"), 2952),
    ],
)
def test_three_digits_after_a_point(dataset, cells, value):
    data = dataset(text([["x", "class"], *[[cells[0], "a"], [cells[1], "b"]] * 6]))[0]
    assert data.X[0, 0] == value


@pytest.mark.parametrize("statistics", [[np.sum], [np.mean], [np.min, np.mean, np.std]])
def test_summaries_below_a_label_of_numbers(dataset, statistics):
    X = np.c_[A, B, SICK]
    rows = [*X, *(statistic(X, axis=0).round(2) for statistic in statistics)]
    assert np.array_equal(dataset(text([ROWS[0], *rows]))[0].X, X[:, :2])


def test_no_row_of_a_small_honest_table_is_a_summary():
    rng = np.random.default_rng(0)
    for _ in range(200):
        m, n = rng.integers(6, 30), rng.integers(1, 4)
        X = (rng.normal(size=(m, n)) * rng.choice([1, 5])).round(rng.integers(2))
        labels = rng.choice([["0", "1", "2"], ["x", "y", "z"]])[
            rng.choice(3, m, p=[0.5, 0.45, 0.05])
        ]
        assert tables.read(text([[*"abc"[:n], "class"], *np.c_[X, labels]])).rows == m


def test_an_amount_that_only_one_class_has_is_named(dataset):
    rows = (
        [*row, a * sick, b * sick] for row, a, b, sick in zip(ROWS[1:], A, B, SICK, strict=True)
    )
    assert list(dataset(text([[*ROWS[0], "fee", "nights"], *rows]))[2].warnings) == [
        "fee",
        "nights",
    ]


def test_99_is_missing_on_a_short_scale_but_not_among_ages(dataset):
    for top, missing in ((5, 20), (90, 0)):
        cells = np.where(np.arange(120) % 6, np.arange(120) % top + 1, 99)
        assert np.isnan(dataset(beside(cells))[0].X).sum() == missing


def test_words_come_before_prices_as_a_check_of_the_encoding():
    rows = [["price", "town"], *([f"{n}€", "Genève"] for n in range(30))]
    table = tables.read(text(rows).decode().encode("cp1252"), encoding="windows-1252")
    assert "has “Genève”" in foreign_words(table)


@pytest.mark.parametrize("top", ["6", "14-"])
def test_a_grade_with_a_minus_is_no_negative_number(dataset, top):
    grades = ["1", "2-", "2", "3", "5-", top] * 4
    data = dataset(
        "grade,label\n" + "\n".join(f"{g},{'ab'[i % 7 < 3]}" for i, g in enumerate(grades))
    )[0]
    assert set(data.categories["grade"]) == set(grades)


def test_an_account_keeps_its_small_debts():
    assert tables.read(b"owed,n\n5-,1\n120,2\n30-,3\n")["owed"].numbers.tolist() == [-5, 120, -30]


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("fast", [0, 1, 40])
def test_a_stopwatchs_times(mark, fast):
    seconds = [50 + i / 5 for i in range(fast)] + [63.18, 187.2, 65]
    cells = [f"{s:.2f}" for s in seconds[:fast]] + ["1:03.18", "3:07.2", "1:05"]
    text = "time;n\n" + "\n".join(f"{cell.replace('.', mark)};7" for cell in cells)
    column = tables.read(text.encode())["time"]
    assert column.clock and column.numbers * 3600 == pytest.approx(seconds)


def test_a_new_time_under_a_minute_and_one_that_is_no_time(dataset):
    rows = [f"{s}.25,fast" for s in range(50, 60)] + [f"1:{s}.5,slow" for s in range(10, 20)]
    data = dataset("\n".join(["time,label", *rows]))[0]
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    assert b"fast" in tables.predict(model, b"time\n52.1\n").to_csv().splitlines()[1]
    with pytest.raises(mlcore.Refusal, match=r"such as 00:01:19\.50, .* not “0\.9”"):
        tables.predict(model, b"time\n0.9\n")


def test_with_no_column_left_the_reasons_are_named(dataset):
    with pytest.raises(mlcore.Refusal, match=r"“notes” is left out \(empty\)"):
        dataset("notes,label\n,a\n,b\n,a\n,b\n")


@pytest.fixture
def trained_on(fit):
    return lambda low, high: fit([*low, *high], "v")


@pytest.mark.parametrize("tenths", ["", ".2"])
def test_one_time_with_tenths_leaves_the_others_as_trained(trained_on, tenths):
    model = trained_on(*([f"{m}:{s}" for s in range(10, 40)] for m in (2, 6)))
    answers = tables.predict(model, f"v\n6:10\n2:10{tenths}\n".encode())
    assert answers.labels == ["high", "low"] and not answers.warnings


@pytest.mark.parametrize(
    ("proofs", "marked"), [(["11/13/2024"], [0]), (["11/13/2024", "1/20/2024"], [])]
)
def test_one_date_in_another_order_marks_the_dates_that_it_changes(trained_on, proofs, marked):
    model = trained_on(*([f"{d}/{m}/2024" for d in range(5, 25)] for m in (1, 12)))
    answers = tables.predict(model, "\n".join(["v", "01/12/2024", "3/3/2024", *proofs]).encode())
    assert list(answers.warnings) == marked
    assert "month-first, unlike in training, because of “11/13/2024”" in " ".join(answers.notes)


def test_y_and_n_stand_for_yes_and_no(trained_on):
    model = trained_on(["No"] * 9, ["Yes"] * 9)
    assert tables.predict(model, b"v\nY\nn\n").labels == ["high", "low"]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["8/20", "14 / 20", "9.5/20"], [8, 14, 9.5]),
        (["120/80", "130/85", "110/70"], [np.nan] * 3),
        (["141", "150 cm", "162", "138cm"], [141, 150, 162, 138]),
        (["1.41", "150 cm", "1.62"], [1.41, np.nan, 1.62]),
        (["$ 5.00", " $   -  ", "-"], [5, 0, np.nan]),
        (["3 mins 36 secs", "1 hour 30 mins", "36 secs", "5h 15m"], [0.06, 1.5, 0.01, 5.25]),
        (["'8", "'12", "'0"], [8, 12, 0]),
        (["39.5[1]", ":", "40.5"], [39.5, np.nan, 40.5]),
        (["1 year", "29 years"], [1, 29]),
        (["21", "34", "45", "58", "60", "65+"], [21, 34, 45, 58, 60, 65]),
        (["5 min", "12 min"], [5, 12]),
        (["2 January 1970  12:00 PM"], [1.5]),
    ],
)
def test_values_as_schools_write_them(cells, numbers):
    table = tables.read("\n".join(["v,n", *(f"{cell},7" for cell in cells)]).encode())
    assert table["v"].numbers == pytest.approx(numbers, nan_ok=True)


def test_marks_out_of_another_total_are_refused(trained_on):
    model = trained_on(*([f"{n + k}/20" for n in range(8)] for k in (0, 12)))
    with pytest.raises(mlcore.Refusal, match=r"“/10”.*“/20”"):
        tables.predict(model, b"v\n9/10\n")


def test_numbers_with_much_text_are_left_out_for_that_reason(dataset):
    rows = [f"{i}.5{' e' * (i % 3 == 0)},{i % 4},{'ab'[i % 5 < 2]}" for i in range(30)]
    assert (
        "“0.5 e” are not written like" in dataset("\n".join(["v,n,label", *rows]))[2].reasons["v"]
    )


def test_two_lists_side_by_side_are_refused():
    with pytest.raises(mlcore.Refusal, match="side by side"):
        tables.read(b"mark,result,,mark,result\n4,fail,,15,pass\n12,pass,,3,fail\n")


def test_a_class_average_with_a_result_is_no_pupil():
    rows = [f"P{i},{i},{'pass' if i > 4 else 'fail'}" for i in range(12)]
    text = "\n".join(["name,mark,result", *rows, "Class average,5.5,pass", "Pass mark,5,"])
    assert "Class average" not in tables.read(text.encode())["name"].texts()


def test_a_markdown_table_and_a_portals_answer():
    markdown = b"| x | kind |\n|---:|:--|\n| 1 | a |\n| 2 | b |\n"
    portal = b'{"ok": true, "result": {"records": [{"x": 1, "kind": "a"}, {"x": 2, "kind": "b"}]}}'
    for content in (markdown, portal):
        assert tables.read(content)["x"].numbers.tolist() == [1, 2]


def test_a_new_duration_in_whole_minutes(trained_on):
    model = trained_on(*([f"{m} mins {s} secs" for s in range(1, 30)] for m in (0, 5)))
    assert tables.predict(model, b"v\n5 mins\n").labels == ["high"]
    assert tables.predict(model, b"v\n20 secs\n").labels == ["low"]


@pytest.mark.parametrize("cell", ["{} mins 6 secs", "Room {} east", "{} to 9 years"])
def test_spaces_in_every_row_do_not_overrule_the_commas(cell):
    rows = [f"{cell.format(i)},{'ab'[i % 2]}" for i in range(9)]
    assert tables.read("\n".join(["what,label", *rows]).encode()).names == ["what", "label"]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ('v,n\n$619,"1,2"\n"$2,812","1,3"\n$540,2', [619, 2812, 540]),
        ("v;n\n950 €;2.3\n1.170 €;1.7\n400 €;3.0", [950, 1170, 400]),
        (
            "v;n\n154;7.45\n14.060;8.15\n2.300;7.50\n8.114;8.05\n98;8.00",
            [154, 14060, 2300, 8114, 98],
        ),
        ("v,n\n1.234,0.5\n2.345,1\n3.456,2\n999,3\n99,4", [1.234, 2.345, 3.456, 999, 99]),
        ("v,n\n250,0.5\n1.125,0.25\n100,1.5", [250, 1.125, 100]),
        ('v,n\n"1,2",7\n"1,2,4",8\n3,9', [np.nan] * 3),
    ],
)
def test_a_columns_own_cells_outweigh_the_tables_decimal_mark(text, numbers):
    assert tables.read(text.encode())["v"].numbers == pytest.approx(numbers, nan_ok=True)


def test_a_new_amount_is_read_as_it_fits_the_training_range(trained_on):
    model = trained_on(range(400, 800, 20), range(1000, 1800, 40))
    assert tables.predict(model, b"v;n\n450;2.3\n1.650;2.3\n").labels == ["low", "high"]


@pytest.mark.parametrize(
    ("low", "high", "new"),
    [("08:00:00", "14:00:00", ["8:00", "2:00 pm"]), ("", "1", ["0", "x"])],
)
def test_a_time_slot_or_a_tick_in_another_spelling(trained_on, low, high, new):
    model = trained_on([low] * 9, [high] * 9)
    answers = tables.predict(model, "\n".join(["v,n", *(f"{v},7" for v in new)]).encode())
    assert answers.labels == ["low", "high"] and "never saw" not in str(answers.warnings)


def test_an_absent_pupil_leaves_a_small_classs_marks_as_numbers():
    marks = ["12", "15", "absent", "9", "12", "18"]
    assert tables.read("\n".join(["v,n", *(f"{v},7" for v in marks)]).encode())["v"].numeric


def test_a_spreadsheets_habits_get_a_hint(dataset):
    days = ["2024-03-04", "13/04/2024", "2024-05-04", "21/04/2024", "2024-11-04", "30/04/2024"] * 2
    rows = [f"{day},{'ab'[i // 6]}" for i, day in enumerate(days)]
    notes = dataset("\n".join(["day,label", *rows]))[1]
    assert "swapped their day and month" in notes


def test_answers_can_keep_a_files_semicolons_and_decimal_commas(trained_on):
    answers = tables.predict(trained_on(range(9), range(20, 29)), b"v;n\n1,5;a.b\n")
    *_, line = answers.to_csv(like_file=True).decode().splitlines()
    assert line.startswith("2;1,5;a.b;low;0,")
    assert b'2,"1,5",a.b,low,0.' in answers.to_csv()


@pytest.mark.parametrize("form", ["%y-%m-%d", "%y/%m/%d", "%d/%m/%y"])
def test_two_years_of_dates_with_short_years(form):
    days = np.random.default_rng(2).integers(19358, 20089, 40).tolist()
    texts = [(datetime(1970, 1, 1) + timedelta(day)).strftime(form) for day in days]
    assert read_dates(texts)[0].tolist() == days


def test_a_long_monthly_series_is_not_year_first():
    texts = [f"15/{month:02}/{year:02}" for year in range(1, 25) for month in range(1, 13)]
    assert read_dates(texts)[1] == "day-first"


def test_a_first_mark_out_of_twenty_is_no_header():
    assert tables.read(b"15/20,no\n11/20,yes\n14/20,yes\n")["column 0"].numbers.tolist() == [
        15,
        11,
        14,
    ]


def test_a_model_reads_its_own_training_file_as_it_did(dataset):
    metres = range(80, 6000, 130)
    rows = [
        f"7.{m % 3 + 1};{f'{m:,}'.replace(',', '.')};{'bus' if m > 2000 else 'walk'}"
        for m in metres
    ]
    text = "\n".join(["group;way;label", *rows])
    data = dataset(text)[0]
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    assert data.X[:, 1].tolist() == list(metres)
    assert tables.predict(model, text.encode()).labels == model.predict(data).tolist()


def test_a_new_file_with_a_column_twice_is_refused(trained_on):
    with pytest.raises(mlcore.Refusal, match="Two columns are called “v”"):
        tables.predict(trained_on(range(9), range(20, 29)), b"v,v\n1,25\n")


@pytest.mark.parametrize("slow", ["0:41:30", "1:02:10"])
@pytest.mark.parametrize("fast", ["21:10", "25:10"])
def test_one_time_with_hours_among_minutes(trained_on, fast, slow):
    model = trained_on(*([f"{m}:{s}" for s in range(10, 40)] for m in (22, 45)))
    assert tables.predict(model, f"v\n{fast}\n{slow}\n".encode()).labels == ["low", "high"]


@pytest.mark.parametrize("tick", ["x", "1"])
def test_an_unticked_box_is_not_missing(dataset, tick):
    rows = [
        f"{tick * (i % 3 == 0)},{tick * (i % 4 == 0)},{tick * (i > 15)},{'ab'[i % 5 > 1]}"
        for i in range(24)
    ]
    text = "\n".join(["fur,eggs,fins,label", *rows])
    data, notes, _ = dataset(text)
    answers = tables.predict(
        mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data), text.encode()
    )
    assert data.X.shape == (24, 3) and not answers.warnings
    assert "missing" not in notes + " ".join(answers.notes)


def test_an_invisible_character_makes_no_new_class(dataset):
    rows = [
        f"{i * 1.5},{['pass', 'fail', 'pass', 'fail', chr(0x200B) + 'fail'][i % 5]}"
        for i in range(20)
    ]
    assert dataset("\n".join(["x,label", *rows]))[0].class_names == ("fail", "pass")


@pytest.mark.parametrize(
    "lines",
    [
        "Name,Late,Result Ana,Late,fail Ben,,pass Cy,Late,fail Di,,pass Ed,,fail Flo,,pass",
        "Fur,Kind Fur,cat None,frog Fur,dog Fur,cat None,frog Fur,dog",
        "Name,A,B,C,Grade "
        + " ".join(f"P{i}," + ",".join("ABCAB"[i % 2 :][:4]) for i in range(20)),
        "Name,1,2,3,Pass Ana,9,7,8,Pass Ben,2,4,1,Fail Cy,8,6,9,Pass Di,3,1,4,Fail",
        "Name,S#1,S#2,Result Ana,9,7,pass Ben,2,4,fail",
    ],
)
def test_names_are_names_though_a_cell_repeats_one(lines):
    header, *rows = lines.split()
    table = tables.read("\n".join([header, *rows]).encode())
    assert (table.names, table.rows) == (header.split(","), len(rows))


def test_words_that_come_again_are_no_names():
    rows = ["sun,hot,no", "rain,hot,yes", "sun,cold,yes", "rain,cold,no"] * 3
    assert tables.read("\n".join(rows).encode()).header is False


def test_a_number_sign_stays_in_a_name_and_a_comments_is_not_needed_to_match(dataset):
    data, *_ = dataset("# of absences,Result\n1,pass\n0,pass\n9,fail\n7,fail\n")
    assert data.feature_names == ("# of absences",)
    data, *_ = dataset("# legs,label\n2,0\n2,0\n4,1\n4,1\n")
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    assert tables.predict(model, b"Name,# legs\nRex,4\n").labels == ["1"]


def test_a_unit_on_the_second_row_of_names_is_joined_to_the_first():
    top = ",Test 1,,Test 2,,\nName,Raw,%,Raw,%,Result\n"
    table = tables.read((top + "Ana,9,90,7,70,pass\nBen,2,20,4,40,fail\n" * 2).encode())
    assert table.names == ["Name", "Test 1 Raw", "Test 1 %", "Test 2 Raw", "Test 2 %", "Result"]


def test_a_surveys_second_row_is_no_answer_though_its_choices_come_again():
    top = "ID,Age,Which do you play?,,Group\n,Response,Football,Chess,Response\n"
    rows = [f"{i},{11 + i},{'Football,' if i % 2 else ',Chess'},{'ab'[i % 2]}" for i in range(9)]
    table = tables.read((top + "\n".join(rows)).encode())
    assert (table.names, table.rows) == (["ID", "Age", "Football", "Chess", "Group"], 9)


def test_shares_are_marked_where_training_had_percentages(dataset):
    data, *_ = dataset("present,label\n0,a\n20,a\n85,b\n100,b\n")
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    assert "a share" in tables.predict(model, b"present\n0.95\n").warnings[0]


@pytest.mark.parametrize(
    "top",
    [
        "Day,200m,19/09,Grade",
        "Who,Absent,Missing,Grade",
        "Teacher,A. B.,,\nYear,2024,,\n,,,\nWho,2.1,2.2,Grade",
    ],
)
def test_names_that_are_like_numbers_or_gaps_are_known_by_the_other_names(top):
    rows = [f"2024-01-{i + 10},{i % 7},{i % 5}.5,{'AB'[i % 2]}" for i in range(12)]
    table = tables.read("\n".join([top, *rows]).encode())
    assert (table.names, table.rows) == (top.splitlines()[-1].split(","), 12)
    assert not tables.read("\n".join(rows).encode()).header


def test_a_last_column_of_comments_is_not_the_label():
    rows = [f"{i * 7 % 13}.5,{'AB'[i % 2]},{['late', 'new', ''][i % 3]}" for i in range(12)]
    assert (
        tables.propose(tables.read("\n".join(["x,Grade,Notes", *rows]).encode())).label == "Grade"
    )


LEAVES = "Leaf,Species,Length\n" + "".join(
    f"{i + 1},{'oak' if i < 4 else 'elm'},{9 - i}\n" for i in range(8)
)


@pytest.mark.parametrize(
    "block",
    [
        "Mean,oak,7.5 Mean,elm,3.5 SD,oak,1.3 SD,elm,1.3",
        "Averages,, ,oak,7.5 ,elm,3.5 ,, Totals,, ,oak,30 ,elm,14",
        ",Species,Count ,oak,4 ,elm,4",
    ],
)
def test_statistics_for_each_class_are_no_examples(block):
    table = tables.read("\n".join([LEAVES + ",,", *block.split()]).encode())
    assert table["Length"].numbers.tolist() == list(range(9, 1, -1))


def test_a_class_called_average_may_follow_an_empty_row():
    assert tables.read(f"{LEAVES},,\n9,Average,4\n10,Average,7\n".encode()).rows == 10


def test_a_unit_may_be_spelt_out_or_stand_in_a_new_files_name_or_only_column(dataset):
    def trained(text):
        return mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(dataset(text)[0])

    model = trained("Present,Result\n90%,pass\n85%,pass\n40%,fail\n45%,fail\n")
    assert tables.predict(model, b"n,Present (%)\n1,42\n2,92\n").labels == ["fail", "pass"]
    model = trained("Mass,Kind\n40 grams,small\n50g,small\n80 g,big\n90 grams,big\n")
    assert tables.predict(model, b"Mass\n42 g\n88 g\n").labels == ["small", "big"]
    with pytest.raises(mlcore.Refusal, match="given in “kg”"):
        tables.predict(model, b"Mass\n42 kg\n45 kg\n")


def test_statistics_under_each_class_are_no_examples_though_they_name_it():
    rows = (
        "oak,1,60 oak,2,68 oak,3,61 oak,Mean,63 oak,Max,68 ash,1,80 ash,2,88 ash,3,81 ash,Mean,83"
    )
    table = tables.read("\n".join(["Species,Leaf,Length", *rows.split()]).encode())
    assert table["Length"].numbers.tolist() == [60, 68, 61, 80, 88, 81]
    rated = rows.replace("Mean,83", "Mean,99").split()
    assert tables.read("\n".join(["Species,Leaf,Length", *rated]).encode()).rows == 9


def test_one_example_under_two_rows_of_names_or_under_units():
    table = tables.read(b"Name,Maths,,Art,,Result\n,T1,T2,T1,T2,\nAl,60,75,58,80,\n")
    assert table.rows == 1 and table["Art T2"].numbers.tolist() == [80]
    table = tables.read(b"len,mass\nin,oz\n30,5\n")
    assert table.rows == 1 and table["len"].units == ("in",)


def test_a_bare_mark_is_out_of_the_same_total():
    assert tables.read(b"n,mark\na,17/20\nb,3\nc,12/20\n")["mark"].numbers.tolist() == [17, 3, 12]


def test_a_far_time_that_is_written_as_in_training_keeps_its_scale(dataset):
    rows = [
        f"0:{minutes:02},{'late' if minutes > 25 else 'on time'}" for minutes in range(5, 50, 5)
    ]
    data = dataset("\n".join(["Commute,label", *rows]))[0]
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    answers = tables.predict(model, b"Commute\n2:15\n")
    assert answers.labels == ["late"] and "02:15" in answers.warnings[0]
    assert "ignored" not in " ".join(tables.predict(model, b"Commute\n45 min\n").notes)


def test_a_students_number_is_no_feature_wherever_it_stands():
    rows = [f"{i % 5},{i * 7919 % 9001},{i % 7},{'ab'[i % 2]}" for i in range(30)]
    table = tables.read("\n".join(["x,Candidate Number,z,label", *rows]).encode())
    assert tables.propose(table).features == ["x", "z"]


PASSES = "Name,Test,Passed\n" + "".join(
    f"{name},{ord(name) % 7 + 3},{ord(name) % 2}\n" for name in "ABCDEF"
)


@pytest.mark.parametrize("last", [",,3", "Pass rate,,0.5"])
def test_a_figure_under_a_label_of_zeros_and_ones_is_no_class(dataset, last):
    assert dataset(PASSES + last)[0].class_names == ("0", "1")
    assert tables.read(f"{PASSES}G,,1".encode()).rows == 7


def test_a_second_table_under_a_title_is_refused_for_its_other_names():
    second = ",,\nClass 7B,,\nName,Homework,Passed\nG,9,1\nH,3,0\nI,8,1\n"
    with pytest.raises(mlcore.Refusal, match="Row 10 seems to begin another table"):
        tables.read((PASSES + second).encode())


def test_a_rounded_average_with_a_result_is_no_pupil():
    marks = zip("ABCDEF", [55, 30, 70, 41, 60, 38], ["pass", "fail"] * 3, strict=True)
    rows = ["Name,Test,Result", *(f"{name},{mark},{result}" for name, mark, result in marks)]
    assert tables.read("\n".join([*rows, "Average,49,pass"]).encode()).rows == 6
    assert tables.read("\n".join([*rows, "Total,62,pass"]).encode()).rows == 7


def test_cents_may_follow_the_currency():
    prices = tables.read("n;prix\na;1€20\nb;2€\nc;0,90€\n".encode())["prix"]
    assert prices.numbers.tolist() == [1.2, 2, 0.9]


def test_a_first_pupil_with_only_remarks_does_not_replace_the_names():
    text = PASSES.replace("\n", "\nAnn,EX,Incomplete\n", 1)
    assert tables.read(text.encode()).names == ["Name", "Test", "Passed"]
