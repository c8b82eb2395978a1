"""A second file, written as the first one was, gets the answers that its values deserve."""

import csv
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

import mlcore
from classlab import tables
from classlab.experiment.settings import Settings
from classlab.runs.live import Training
from classlab.workspace.items import Workspace, model_bytes
from classlab.workspace.store import MemoryStore


def lines(*rows):
    return "".join(f"{row}\n" for row in rows).encode()


@pytest.fixture
def fit(dataset):
    def fit(content, label=None, columns=None):
        data = dataset(content, label)[0]
        data = data.select(columns) if columns else data
        return mlcore.load(
            model_bytes(mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data))
        )

    return fit


def training(write, name="x"):
    """Values 10 to 89, of which those from 50 are high, beside a column with decimal commas."""
    rows = (f"{write(n)};{n % 3},5;{'high' if n >= 50 else 'low'}" for n in range(10, 90))
    return lines(f"{name};other;label", *rows)


def day(n):
    return date(2024, 1, 1) + timedelta(4 * n)


WRITERS = {
    "points between thousands": lambda n: f"{n}.000",
    "a range that reaches zero": lambda n: f"{n - 10}.500" if n > 10 else "0",
    "three decimals": lambda n: f"{n},125",
    "euros": lambda n: f"{n}.250 €",
    "units": lambda n: f"{n}.000 km",
    "percentages": lambda n: f"{n} %",
    "limits": lambda n: "<15" if n < 15 else ">80" if n > 80 else n,
    "ISO dates": day,
    "day first": lambda n: f"{day(n):%d/%m/%Y}",
    "month first": lambda n: f"{day(n):%m/%d/%y}",
    "named months": lambda n: f"{day(n):%d-%b-%Y}",
    "times": lambda n: f"{day(n):%m/%d/%Y} 1:30 PM",
}


@pytest.mark.parametrize("form", WRITERS)
def test_each_row_alone_is_read_as_in_training(fit, form):
    write = WRITERS[form]
    model = fit(training(write))
    for n in (11, 16, 25, 39, 62, 70, 77, 85):
        found = tables.predict(model, lines("other;x", f"1;{write(n)}"))
        assert (found.labels, found.warnings) == (["high" if n >= 50 else "low"], {}), n


@pytest.mark.parametrize(
    ("trained", "cells"),
    [
        ("{}000", ["12.000", "85.000"]),
        ("{}000", ["12,000", "85,000"]),
        ("{}.000", ["12000.5", "85,000.5"]),
        ("{},5", ["12.125", "85.125"]),
        ("{}", ["12%", "85%"]),
        ("0,{}", ["12%", "85%"]),
        ("{}%", ["0,12", "0,85"]),
        ("{} kg", ["12", "85 KG"]),
    ],
)
def test_another_notation_of_the_same_values(fit, trained, cells):
    found = tables.predict(
        fit(training(trained.format)), lines("x;other", *(f"{c};1" for c in cells))
    )
    assert (found.labels, found.warnings) == (["low", "high"], {})


@pytest.mark.parametrize(
    ("name", "trained", "new"),
    [
        ("x (g)", "{}", ["x (g);other", "3 kg;1", "20;1"]),
        ("x_g", "{}", ["x_g;other", "3 kg;1"]),
        ("x", "{} g", ["x;other", "3 kg;1"]),
        ("x (g)", "{}", ["x (kg);other", "3;1"]),
        ("x", "{} g", ["x;other", "kg;cm", "3;1", "4;2", "5;1"]),
    ],
)
def test_another_unit_is_refused(fit, name, trained, new):
    with pytest.raises(mlcore.Refusal, match="in “kg”, but the model was trained on “g”"):
        tables.predict(fit(training(trained.format, name)), lines(*new))


@pytest.mark.parametrize(
    ("trained", "usual", "cell", "cause"),
    [
        ("{}%", "0.2", "70", "% sign"),
        ("{}00", "2000", "7", "1000 times too small"),
        ("{}", "20", "999", "code"),
    ],
)
def test_far_values_are_marked_on_their_rows(fit, trained, usual, cell, cause):
    found = tables.predict(
        fit(training(trained.format)), lines("x;other", f"{usual};1", f"{cell};1")
    )
    assert list(found.warnings) == [1]
    assert cause in found.warnings[1]
    assert cause in found.to_csv().decode().splitlines()[2]


@pytest.mark.parametrize("sheet", [False, True])
def test_answers_keep_the_files_rows_and_columns(fit, xlsx, sheet):
    rows = [
        [],
        ["New"],
        ["id", "x", "other"],
        ["a", 12, 1],
        [],
        ["b", 80, 2],
        ["Average", 85, 1],
        ["d"],
    ]
    content = xlsx(s=rows) if sheet else lines(*(";".join(map(str, row)) for row in rows))
    found = tables.predict(fit(training(str)), content)
    header, *body = csv.reader(found.to_csv().decode("utf-8-sig").splitlines())
    assert header[:5] == ["row", "id", "x", "other", "prediction"]
    assert [" ".join(row[:3]).strip() for row in body] == [
        "4 a 12",
        "",
        "6 b 80",
        "7 Average 85",
        "8 d",
    ]
    assert found.labels[:3] == ["low", "high", "high"]


def test_an_empty_line_keeps_its_number(fit):
    found = tables.predict(fit(training(str)), lines("x;other", "12;1", "", "80;1"))
    assert found.table.row_numbers.tolist() == [2, 4]


@pytest.mark.parametrize("older", [False, True])
@pytest.mark.parametrize("kept", [[0, 1, 2, 3, 4], [1, 2, 3, 4], [3, 4]])
def test_columns_without_names_stand_as_in_training(fit, flowers, kept, older):
    rows = [[row[4], *row[:4]] for row in flowers[1:]]
    model = fit(lines(*map(",".join, rows)), columns=[2, 3])
    if older:
        model = replace(model, notes={"label": "column 0"})
    new = lines(*(",".join(row[j] for j in kept) for row in rows[::50]))
    assert tables.predict(model, new).labels == [row[0] for row in rows[::50]]


def test_codes_that_lost_their_zeros_and_the_code_na(fit):
    model = fit(lines("zip,region,label", *["02108,NA,a", "00501,EU,b", "94105,AS,c"] * 9))
    found = tables.predict(model, lines("zip,region", "2108,", "501,", ",NA"))
    assert found.labels == ["a", "b", "a"]
    assert "never saw" not in " ".join(found.notes)


def test_a_date_may_be_absent_only_where_it_does_not_matter(fit):
    with pytest.raises(mlcore.Refusal, match="missing column “x”"):
        tables.predict(fit(training(day)), lines("other", "1", "2"))
    model = fit(lines("on,x,label", *(f"{day(n % 5)},{n},{n > 49}" for n in range(100, 0, -2))))
    assert tables.predict(model, lines("x", "3", "95")).labels == ["False", "True"]


def test_a_first_row_with_units_is_answered(fit):
    model = fit(training(str, "x (g)"))
    found = tables.predict(model, lines("x (g);other", "80 g;", "12;1", "13;1", "14;1"))
    assert found.labels == ["high", "low", "low", "low"]


def test_numbers_that_are_no_dates_are_refused(fit):
    with pytest.raises(mlcore.Refusal, match="must hold dates"):
        tables.predict(fit(training(day)), lines("x;other", "45;1"))


def test_a_sheet_can_be_chosen(fit, xlsx):
    content = xlsx(old=[["x", "other"], *[[12, 1]] * 9], new=[["x", "other"], [80, 1]])
    assert tables.predict(fit(training(str)), content, part="new").labels == ["high"]


def test_the_reading_passes_from_a_downloaded_data_set_through_a_run(dataset):
    workspace = Workspace(MemoryStore())
    data = dataset(tables.pack(dataset(training("{}.000".format))[0]))[0]
    run = Training(Settings(workspace.add_dataset("x", data)), workspace, False, lambda: True)
    run.job.wait()
    model = mlcore.load(model_bytes(workspace.model(run.run.id)))
    assert tables.predict(model, lines("x;other", "12.000;1", "85.000;2")).labels == ["low", "high"]
    assert np.isclose(model.notes["table_reading"]["numbers"]["x"]["high"], 89_000)


def test_times_of_day_are_numbers_in_training_and_in_a_new_file(fit, dataset):
    content = training(lambda n: f"{n // 4:02}:{n % 4 * 15:02}")
    np.testing.assert_allclose(dataset(content)[0].values("x"), np.arange(10, 90) / 4)
    model = fit(content)
    answers = tables.predict(model, lines("x;other", *["4:10 am;1,5", "9:10 PM;1,5"] * 3))
    assert (answers.labels[:2], answers.warnings) == (["low", "high"], {})
    with pytest.raises(mlcore.Refusal, match="must hold times"):
        tables.predict(model, lines("x;other", "0.35;1,5"))


def test_ratios_are_no_times_and_a_race_may_pass_the_hour():
    def column(cells):
        return tables.read(lines("x,y", *(f"{cell},1" for cell in cells)))["x"]

    assert not column(["1:10", "1:20", "1:40"] * 9).numeric
    race = column([f"{n}:30" for n in range(35, 60)] + ["1:02:15"])
    assert 60 * race.numbers[-2:] == pytest.approx([59.5, 62.25])


def test_a_long_tail_is_part_of_the_training_range(fit):
    model = fit(training(lambda n: 400 * n if n > 85 else n))
    found = tables.predict(model, lines("x;other", "35000;1,5", "900000;1,5")).warnings
    assert list(found) == [1] and "from 10 to 35600 in training" in found[1]


def test_a_lone_wild_cell_is_marked_with_the_true_range(fit):
    model = fit(training(lambda n: 1000 * n if n == 89 else n))
    (warning,) = tables.predict(model, lines("x;other", "89000;1,5")).warnings.values()
    assert "from 10 to 89000 in training, and from 10 to 88 without its wild cells" in warning


@pytest.mark.parametrize(
    ("name", "top", "cell", "answer"),
    [
        ("screen time (minutes)", 300, "4 hours", None),
        ("Minutes of homework", 300, "240 min", "high"),
        ("Quiz (out of 20)", 20, "9/10", None),
        ("Quiz /20", 20, "18/20", "high"),
        ("followers", 5000, "4.2k", None),
        ("Salt %", 1.9, "1.8%", "high"),
        ("Present (%)", 1, "10%", "low"),
    ],
)
def test_a_new_cells_unit_is_held_against_the_columns_name(dataset, name, top, cell, answer):
    rows = [f"{top * i / 39:.2f},7,{'high' if i > 19 else 'low'}" for i in range(40)]
    data = dataset(lines(f"{name},n,label", *rows))[0]
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    new = lines(f"{name},n", f"{cell},7")
    if answer:
        assert tables.predict(model, new).labels == [answer]
    else:
        with pytest.raises(mlcore.Refusal, match=r"convert the values|write them out"):
            tables.predict(model, new)


def test_a_negative_amount_stays_a_number_in_a_download():
    cells = ["-5%", "-$754.73", "-1.234,50", "-5+A1"]
    assert tables.to_csv(["v"], zip(cells)).decode().count("'") == 1
