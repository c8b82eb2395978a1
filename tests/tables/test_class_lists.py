"""Lists of pupils, as teachers and their templates write them."""

import pytest

import mlcore
from classlab import experiment, tables
from classlab.experiment.settings import Settings
from classlab.workspace.items import Workspace
from classlab.workspace.store import MemoryStore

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


@pytest.mark.parametrize(
    "block",
    [
        "Notenspiegel,1,2,3\nAnzahl,2,1,3",
        "Grade,A,B,C\nCount,5,10,15",
        "Grade boundaries,,,\nTop,20,20,pass\nLow,0,0,fail",
        "Pass mark,13,13,pass",
    ],
)
@pytest.mark.parametrize("results", [RESULTS, [int(mark > 12) for mark in MARKS]])
def test_a_tally_or_a_key_below_the_list_is_no_pupil(block, results):
    text = listed(Oral=MARKS, Essay=MARKS[::-1], Result=results) + f"\n,,,\n{block}".encode()
    assert tables.read(text)["Name"].texts() == NAMES


def test_pupils_below_an_empty_row_are_kept_and_named():
    table = tables.read(listed() + b"\n,,\nEve,absent,fail\nMax,20,pass\n")
    assert table["Name"].texts() == [*NAMES, "Eve", "Max"] and "“Max 20 pass”" in table.notes[-1]


@pytest.mark.parametrize(
    ("low", "high", "capitals"),
    [("Kald\u0131", "Geçti", ["KALDI", "GEÇTİ"]), ("Όχι", "Ναι", ["οχι".upper(), "ναι".upper()])],
)
def test_capitals_of_other_alphabets(dataset, low, high, capitals):
    data = dataset(listed(Mark=MARKS, Result=[*[low, high] * 11, *capitals]))[0]
    assert [data.class_names[k] for k in data.y] == [low, high] * 12


@pytest.mark.parametrize("title", ["Points Possible", "Points", "Max", "Total marks", "Barème"])
def test_a_new_list_with_other_possible_points_is_refused(dataset, title):
    data = dataset(listed(f"Date,12-Sep-2024,\n{title},25.00,\nClass average,13.1,"))[0]
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    answers = tables.predict(model, listed(f"{title},25\nClass average,13.1", Mark=MARKS))
    assert answers.table["Name"].texts() == NAMES and not answers.warnings
    with pytest.raises(mlcore.Refusal, match=r"“/50”.*“/25”"):
        tables.predict(model, listed(f"{title},50", Mark=MARKS))


@pytest.mark.parametrize("code", ["M", "EX"])
def test_a_gradebooks_codes_are_missing_marks(code):
    few = [mark % 5 for mark in MARKS]
    table = tables.read(listed(f"Eve,{code},{code}", Oral=few, Essay=few))
    assert table.rows == len(NAMES) + 1 and table["Oral"].numeric


def test_digits_of_other_scripts():
    arabic = [str(mark).translate({48 + n: 0x660 + n for n in range(10)}) for mark in MARKS]
    assert tables.read(listed(Mark=arabic, Result=RESULTS))["Mark"].numbers.tolist() == MARKS


def test_seconds_beside_minutes():
    times = [f"5{m % 10}.5" if m % 2 else f"1:{m:02}" for m in MARKS]
    seconds = [50.5 + m % 10 if m % 2 else 60 + m for m in MARKS]
    assert tables.read(listed(Run=times))["Run"].numbers * 3600 == pytest.approx(seconds)


def test_names_are_not_learned_for_want_of_numbers(dataset):
    with pytest.raises(mlcore.Refusal, match="not read as numbers"):
        dataset(listed(Height=[f"{m} ft 2" for m in range(24)], Result=RESULTS))


def test_a_column_of_pass_and_fail_rivals_the_last():
    table = tables.read(listed(Mark=MARKS, Exam=RESULTS, Bus=["yes", "no"] * 12))
    assert tables.propose(table).label is None


@pytest.mark.parametrize("row", ["Max,25,pass", "Max,20,"])
def test_a_first_pupil_called_max(row):
    assert tables.read(listed(row))["Name"].texts() == ["Max", *NAMES]


@pytest.mark.parametrize("form", ["{} Min.", "{} ± 0.5", "{}+/-1"])
def test_measurements_as_pupils_write_them(form):
    table = tables.read(listed(Time=map(form.format, MARKS), Result=RESULTS))
    assert table["Time"].numbers.tolist() == MARKS


def test_first_names_are_no_features_though_they_repeat(dataset):
    columns = {"First name": [name.split()[0] for name in NAMES], "Mark": MARKS, "Result": RESULTS}
    assert dataset(listed(**columns))[2].features == ["Mark"]


@pytest.mark.parametrize(("last", "marked"), [("4/4/2010", [0]), ("4/14/2010", [])])
def test_a_date_whose_order_nothing_shows_is_marked(dataset, last, marked):
    born = [f"2010-{mark // 3 + 1:02}-{mark:02}" for mark in MARKS]
    data = dataset(listed(Born=born, Result=RESULTS))[0]
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    answers = tables.predict(model, f"Name,Born\nEve,2/8/2010\nIda,{last}\n".encode())
    assert list(answers.warnings) == marked


@pytest.mark.parametrize(
    "form",
    [
        "{names}\nOut of,/{top}\n{rows}",
        "{names}\n,{top} pts\n{rows}",
        "{names}\n,out of {top}\n{rows}",
        "{names}\nCoef.,2\nHighest Possible Score,{top}\n{rows}",
        "{names}\nPeso,2\nPunti max,{top}\n{rows}",
        "Out of,{top}\n{names}\n{rows}",
        "{names}\n{rows}\nNoté sur,{top}",
    ],
)
def test_possible_points_in_any_place_and_form(form):
    names, _, rows = listed(Mark=MARKS).decode().partition("\n")
    table = tables.read(form.format(names=names, rows=rows, top=25).encode())
    assert table["Name"].texts() == NAMES and table["Mark"].units == ("/25",)


def test_a_few_durations_that_repeat_are_no_categories():
    table = tables.read(listed(Taken=["1 min 30 secs", "45 secs", "12 mins"] * 8))
    assert table["Taken"].numbers[:3] * 3600 == pytest.approx([90, 45, 720])


def test_of_two_years_sheets_the_one_without_results_is_answered(dataset, xlsx):
    old = [["Name", "Mark", "Result"], *zip(NAMES, MARKS, RESULTS, strict=True)]
    book = xlsx(Last=old, This=[old[0], ["Eve", 24], ["Ida", 3]], Notes=[["Ask the office"]])
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(dataset(book)[0])
    assert tables.predict(model, book).labels == ["pass", "fail"]
    assert tables.predict(model, book, part="Last").table.rows == len(NAMES)


def test_a_sum_of_points_and_a_pupil_called_marks_give_no_unit():
    table = tables.read(
        listed("Eve Marks,25", Mark=MARKS) + f"\nTotal points,{sum(MARKS) + 25}".encode()
    )
    assert table["Name"].texts() == ["Eve Marks", *NAMES] and not table["Mark"].units


def test_a_first_rating_of_average_is_no_summary():
    assert tables.read(b"Effort,Mark\nAverage,9\nGood,3\nPoor,8\nGood,5\nGood,6\n").rows == 5


@pytest.mark.parametrize("title", ["Ø", "So far"])
def test_an_average_without_a_result_leaves_signed_grades_as_they_are(dataset, title):
    grades = [f"{6 - mark // 5}{'-' * (mark < 6)}" for mark in MARKS]
    data, _, decisions = dataset(listed(Grade=grades, Result=RESULTS) + f"\n{title},3.4,".encode())
    known = data.categories["Grade"]
    assert decisions.uses["Grade"] == "text" and [known[int(k)] for k in data.X[:, 0]] == grades


def test_one_stray_word_leaves_a_scale_as_numbers():
    text = listed("Eve,tbc,pass", Effort=[mark % 5 for mark in MARKS], Result=RESULTS)
    assert tables.read(text)["Effort"].numeric


def test_a_rank_is_no_row_number(dataset):
    ranks = [(7 * i) % 24 + 1 for i in range(24)]
    text = listed(**{"Class rank": ranks}, Mark=MARKS, Result=RESULTS)
    assert dataset(text)[2].features == ["Class rank", "Mark"]


def test_a_french_list_in_excels_encoding():
    text = listed(Élève=MARKS, Mention=["Très bien", "Refusé"] * 12).decode().replace(",", ";")
    assert tables.read(text.encode("cp1252"))["Mention"].texts(1) == ["Très bien"]


def merged(*tests, under=",Mark,%", results=True):
    """Each test's name stands above its first column only, as a merged cell does in a CSV file."""
    marks = {"Quiz": MARKS[::-1], "Test": MARKS, "Oral": sorted(MARKS)}
    rows = [
        [
            name,
            *(cell for t in tests for cell in (marks[t][i], 4 * marks[t][i])),
            RESULTS[i] * results,
        ]
        for i, name in enumerate(NAMES)
    ]
    head = ["Name," + ",,".join(tests) + ",,Result", under * len(tests) + ","]
    return "\n".join([*head, *(",".join(map(str, row)) for row in rows)]).encode()


def test_marks_and_percentages_under_merged_headings_match_by_name(dataset):
    data = dataset(merged("Quiz", "Test"))[0]
    assert data.feature_names == ("Quiz Mark", "Quiz %", "Test Mark", "Test %")
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    answers = tables.predict(model, merged("Oral", "Test", "Quiz", results=False))
    assert answers.probabilities == pytest.approx(model.predict_proba(data))


def test_a_column_with_no_name_must_keep_its_neighbour(dataset):
    data = dataset(merged("Quiz", "Test", under=",,"))[0]
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    assert len(tables.predict(model, merged("Quiz", "Test", under=",,")).labels) == len(NAMES)
    with pytest.raises(mlcore.Refusal, match="no name of its own"):
        tables.predict(model, merged("Test", "Quiz", under=",,"))


def test_marks_out_of_less_than_training_had_are_refused(dataset):
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(dataset(listed())[0])
    with pytest.raises(mlcore.Refusal, match="went up to 24"):
        tables.predict(model, b"Name,Mark\nEve,9/10\n")


def test_a_merged_label_with_two_blocks_for_each_class_is_refused(dataset):
    with pytest.raises(mlcore.Refusal, match="fill its name down"):
        dataset(listed(Mark=MARKS, Result=["pass", *[""] * 5, "fail", *[""] * 5] * 2))


@pytest.fixture(scope="module")
def out_of_ten(dataset):
    data = dataset(listed(Mark=[mark * 2 // 5 for mark in MARKS], Result=RESULTS))[0]
    return mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)


def test_one_percentage_leaves_the_other_marks_as_typed(out_of_ten):
    answers = tables.predict(out_of_ten, b"Name,Mark\nEve,3\nIda,2\nJo,9\nKit,80%\n")
    assert answers.labels[:3] == ["fail", "fail", "pass"] and list(answers.warnings) == [3]


def test_percentages_are_refused_where_training_had_low_marks(out_of_ten):
    with pytest.raises(mlcore.Refusal, match="plain numbers up to 9"):
        tables.predict(out_of_ten, b"Name,Mark\nEve,10%\n")


@pytest.mark.parametrize("last", ["Pass rate,60%,50%", "Number passing,6,5", "Reussite,60%,50%"])
def test_a_pass_rate_is_no_pupil(last):
    assert tables.read(listed() + f"\n{last}".encode())["Name"].texts() == NAMES


@pytest.mark.parametrize("rows", ["Date,3/9/25,\n,/10,", "Eve,moved,\nIda,moved,\nJo,see note,"])
def test_rows_with_no_label_do_not_decide_what_a_column_holds(dataset, rows):
    marks = [mark * 2 // 5 for mark in MARKS]
    assert dataset(listed(rows, Mark=marks, Result=RESULTS))[0].X.T.tolist() == [marks]


def test_a_printed_footer_is_no_class(dataset):
    text = listed("Page 1 of 2,,Printed on Monday") + b"\nClass teacher,,Head"
    data, notes, _ = dataset(text)
    assert [data.class_names[k] for k in data.y] == RESULTS and "“Head”" in notes


def test_a_surveys_questions_are_no_answers(dataset):
    keys = '"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n'
    head = f"Q1,Q2\nDo you like maths?,Do you play chess?\n{keys}"
    table = tables.read((head + "Yes,Yes\nNo,No\nYes,No\nNo,Yes\n" * 2).encode())
    assert table.rows == 8 and set(table.columns[1].texts()) == {"Yes", "No"}
    one = tables.read(f"Q1,Q2\nAge,Hours\n{keys}15,6\n".encode())
    assert one.names == ["Age", "Hours"] and one["Age"].texts() == ["15"]


def test_a_target_grade_has_a_rival_that_is_not_last():
    text = listed(Target=["A", "B"] * 12, Grade=["A", "B", "C"] * 8, Total=MARKS)
    assert tables.propose(tables.read(text)).label is None


def test_pupils_who_share_a_comment_are_not_called_copies_of_each_other(dataset):
    comments = [f"Has worked {name} in most lessons this term" for name in NAMES[:20] + NAMES[:4]]
    data = dataset(listed(Mark=MARKS, Comment=comments, Result=RESULTS))[0]
    note = experiment.copies_note(data, Settings(Workspace(MemoryStore()).add_dataset("x", data)))
    assert note.startswith("In 4 of the 24 rows, a text has the same words")


def test_a_time_that_is_rescaled_says_so(dataset):
    data = dataset(listed(Run=[f"{mark // 4 + 5}:{mark + 10}" for mark in MARKS], Result=RESULTS))[
        0
    ]
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    notes = tables.predict(model, b"Name,Run\nEve,00:06:30\n").notes
    assert "“00:06:30” is taken for 06:30, as training had it, and so 6.5." in notes[-1]


def test_a_distance_as_a_name_above_times_that_are_written_in_two_ways():
    times = [f"2{':.'[i % 2]}{mark + 10}" for i, mark in enumerate(MARKS[:-1])] + ["2.50"]
    table = tables.read(listed(**{"800m": times}, Team=RESULTS))
    assert table.names == ["Name", "800m", "Team"] and table["Name"].texts() == NAMES
    assert tables.read(b"Name,800m\nAda,2:21\nBo,3:30\nCy,2.50\nDi,2.59\n").names[1] == "800m"
