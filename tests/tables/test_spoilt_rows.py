"""A row near the top with words in place of its numbers is neither a header nor a title."""

from itertools import product

import numpy as np
import pytest

import mlcore
from classlab import tables

PUPILS = [first + last for first in ("Ada", "Bo", "Cy", "Di", "Ed") for last in "abcdef"]
NAMES = {"serial": [f"S{i}" for i in range(30)], "names": PUPILS, "none": None}


def sheet(names, labelled, spoilt=None, words=(), header=("Sample", "Mass", "Volume", "Result")):
    rows = [
        [f"{4 + i * 7 % 9}.5", f"{50 + i * 5 % 17}.0", ("acid", "base")[i % 2]] for i in range(30)
    ]
    if spoilt is not None:
        rows[spoilt][: len(words)] = words
    rows = [header, *([name, *row] for name, row in zip(names or PUPILS, rows, strict=True))]
    return "\n".join(",".join(row[names is None : 3 + labelled]) for row in rows).encode()


@pytest.mark.parametrize("words", [["spilt"], ["X"], ["~4"], ["spilt", "lost"], ["abs", "abs"]])
def test_the_names_and_every_row_are_kept(words):
    for kind, labelled, spoilt in product(NAMES, (True, False), range(5)):
        if (kind, labelled, spoilt, len(words)) == ("none", False, 0, 2):
            continue  # Nothing tells it from a row of units.
        table = tables.read(sheet(NAMES[kind], labelled, spoilt, words))
        assert "Mass" in table.names and table.rows == 30, (kind, labelled, spoilt)


def test_a_numbered_sample_is_no_header_where_the_file_has_none():
    table = tables.read(sheet(NAMES["serial"], False, 1, ["spilt", "lost"]).partition(b"\n")[2])
    assert table.header is False and table.rows == 30


def test_of_two_rows_that_could_be_names_the_user_or_the_model_picks_the_first():
    content = sheet(PUPILS, False, 0, ["Spilt", "Lost"])
    assert tables.read(content, header=True).names == ["Sample", "Mass", "Volume"]
    table = tables.read(sheet(None, True))
    data = tables.build(table, tables.propose(table))[0]
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    assert "Mass" in tables.predict(model, content).table.names


def test_a_second_table_with_its_columns_in_another_order_is_refused():
    first = sheet(PUPILS, True)
    assert tables.read(first + b"\n" + first).rows == 60
    swapped = sheet(PUPILS, True, header=("Sample", "Volume", "Mass", "Result"))
    with pytest.raises(mlcore.Refusal, match="Row 32 names the columns again"):
        tables.read(first + b"\n" + swapped)


@pytest.mark.parametrize(
    "top",
    [
        "Logger,Rate,Operator\n123,10,Bob\ntime,temp,state",
        "Logger,Rate,Operator\n123,10,Bob\nTime,Temp,State",
        "Experiment 4,Group B,Monday\ntime,temp,state",
        "Q1,Q2,Q3",
    ],
)
def test_a_full_row_of_titles_above_the_names_is_still_no_header(top):
    body = "".join(f"\n{i / 2},{20 + i % 7}.3,Q{4 + i % 2}" for i in range(30))
    table = tables.read((top + body).encode())
    assert ",".join(table.names) == top.split("\n")[-1] and table.rows == 30


def test_a_row_titled_units_is_no_example():
    assert tables.read(sheet(["Units", *PUPILS[1:]], False, 0, ["grams", "litres"])).rows == 29


@pytest.mark.parametrize(
    "names",
    [
        "Town,1990,2000,2010,Zone",
        "Town,2024,2019,2003,Zone",
        "Town,0,10,50,Zone",
        "Town,1990,Change,2010,Zone",
        "Town,1990,2000,2010",
    ],
)
def test_years_and_depths_can_name_columns(names):
    width = names.count(",") + 1
    rows = [
        [town, f"{3 + i}.5", f"{90 - i}", f"{i % 7}", "NS"[i % 2]] for i, town in enumerate(PUPILS)
    ]
    body = "\n".join(",".join(row[:width]) for row in rows)
    table = tables.read(f"{names}\n{body}".encode())
    assert ",".join(table.names) == names and table.rows == 30
    assert tables.read(body.encode()).header is False


def test_a_dash_before_a_number_is_a_minus_sign():
    table = tables.read("temp,side\n–2.5,a\n3,b\n–10,a\n–,b\n−1,a".encode())
    assert table.columns[0].present.tolist() == [-2.5, 3, -10, -1]


@pytest.mark.parametrize("last", [["", "", "", "fun", "", "hard", ""], ["1.3", "2.7", "1.7"]])
def test_a_doubtful_label_is_asked_for(last):
    rows = (f"{i * 1.37:.2f},{i % 4},{last[i % len(last)]}" for i in range(84))
    table = tables.read("\n".join(["time,absences,note", *rows]).encode())
    decisions = tables.propose(table)
    assert decisions.label is None and "note" in decisions.candidates


def pupils(count, seed=0, result=("fail", "pass")):
    marks = np.random.default_rng(seed).integers(0, 21, (count, 3))
    return [
        f"K{seed}{chr(97 + i % 26)}{'x' * (i // 26)},{a},{b},{c},{result[int(a + b + c > 30)]}"
        for i, (a, b, c) in enumerate(marks)
    ]


def read_lines(*lines):
    return tables.read("\n".join(lines).encode())


@pytest.mark.parametrize("first", ["Name", "Oppilas"])
def test_a_last_column_with_no_name_does_not_shift_the_names(first):
    with pytest.raises(mlcore.Refusal, match="4 names but the rows have 5"):
        read_lines(f"{first},t1,t2,t3", *pupils(9))
    table = read_lines('"t1","t2","t3","result"', *pupils(9))
    assert table.names[1:] == ["t1", "t2", "t3", "result"] and "as in R" in table.notes[0]


@pytest.mark.parametrize(
    "header", ["Name,1.1,1.2,2.1,Outcome", "Who,4000,3500,3000,Ended", "Who,2,7,1,class"]
)
def test_numbers_as_names(header):
    assert read_lines(header, *pupils(30)).names == header.split(",")


@pytest.mark.parametrize("result", [("fail", "pass"), (0, 1)])
@pytest.mark.parametrize("late", [1, 6])
def test_pupils_below_the_average_are_kept(result, late):
    early = pupils(40, 0, result)
    means = np.mean([[int(v) for v in row.split(",")[1:4]] for row in early], axis=0).round(1)
    lines = [*early, f"Average,{','.join(map(str, means))},", "", *pupils(late, 1, result)]
    table = read_lines("Name,t1,t2,t3,result", *lines)
    assert table.rows == 40 + late and "Average" not in table["Name"].texts()


def test_a_divider_is_no_class_but_a_name_is_a_pupil():
    rows = [",".join(row.split(",")[::-1]) for row in pupils(20)]
    table = read_lines("result,t3,t2,t1,Name", "Class 7A,,,,", *rows[:9], "Class 7B,,,,", *rows[9:])
    assert set(table["result"].texts()) == {"pass", "fail"}
    assert read_lines("Name,t1,t2,t3,result", *pupils(9), "Away,,,,", *pupils(9, 1)).rows == 19


def test_a_short_first_list_is_not_taken_for_a_title():
    with pytest.raises(mlcore.Refusal, match="another order"):
        read_lines("Name,t1,t2,t3,result", *pupils(2), "", "Name,t3,t1,t2,result", *pupils(9, 1))


@pytest.mark.parametrize(("title", "sums"), [("Subtotal", np.sum), ("{} average", np.mean)])
def test_a_subtotal_with_a_label_is_no_pupil(title, sums):
    lines = []
    for seed in (1, 2):
        rows = pupils(30, seed)
        figures = sums([[int(v) for v in row.split(",")[1:4]] for row in rows], axis=0).round(1)
        lines += [*rows, f"{title.format(seed)},{','.join(map(str, figures))},pass"]
    assert read_lines("Name,t1,t2,t3,result", *lines).rows == 60


def test_a_second_table_with_other_names_is_refused():
    with pytest.raises(mlcore.Refusal, match=r"Row 23 .* another table"):
        read_lines("Name,t1,t2,t3,result", *pupils(20), "", "Who,x,y,z,outcome", *pupils(20, 1))


def test_an_absent_first_pupil_is_no_header():
    table = read_lines("Ka,abs,abs,abs,fail", *pupils(20))
    assert (table.header, table.rows) == (False, 21)


def test_a_rare_category_called_average_stays():
    rows = [
        f"{'Average' if i % 10 == 9 else 'Good'},{[4, 6, 5][i % 3]},{'ab'[i % 2]}"
        for i in range(60)
    ]
    assert read_lines("rating,hours,label", *rows).rows == 60


@pytest.mark.parametrize("seed", range(30))
def test_pupils_who_are_rated_average_stay(seed):
    rng = np.random.default_rng(seed)
    levels = rng.choice(["Weak", "Average", "Strong"], 30, p=[0.45, 0.1, 0.45])
    rows = [
        f"{name},{rng.integers(14, 17)},{level}" for name, level in zip(PUPILS, levels, strict=True)
    ]
    assert read_lines("Name,Age,Level", *rows).rows == 30


def test_unquoted_decimal_commas_are_no_row_names():
    with pytest.raises(mlcore.Refusal, match="2 names"):
        read_lines("hours,attendance", "1,5,80", "10,5,90", "3,0,70", "8,2,66")


def test_a_surveys_questions_are_its_names():
    rows = [f"{i}.5,{'Yes' if i % 3 else 'No'}" for i in range(9)]
    table = read_lines("Hours?,Passed?", "Open-Ended Response,Response", *rows)
    assert (table.names, table.rows) == (["Hours?", "Passed?"], 9)


def test_a_forms_line_is_no_header():
    rows = [row.split(",", 2)[0] + "," + row.split(",", 2)[2] for row in pupils(30)]
    table = read_lines("Teacher:,Ms Roy,Term:,Autumn", "Name,hours,att,result", *rows)
    assert (table.names[-1], table.rows) == ("result", 30)


@pytest.mark.parametrize(
    "end",
    [
        ["", "Average (pass),12.27,13.2,12.5,pass", "Average (fail),8.51,7.4,7.9,fail"],
        ["Total pass,261,270,255,pass", "Total fail,84,195,101,fail"],
        ["Pass rate,,,,60%"],
        ["Average,9.9,9.1,10.2,", "Number passed,,,,36"],
        [",0,0,0,fail"] * 12,
    ],
)
def test_what_follows_the_last_pupil(end):
    assert read_lines("Name,t1,t2,t3,result", *pupils(30), *end).rows == 30


def test_a_last_pupil_with_no_marks_or_no_name_stays():
    for last in ("Zed,,,,fail", ",3,4,5,fail"):
        assert read_lines("Name,t1,t2,t3,result", *pupils(30), last).rows == 31
