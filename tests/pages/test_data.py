"""The Data page's views, and a rare class from there to the script and the report."""

import pytest

from classlab import experiment
from classlab.export import report, script

RARE = {"data": "breast-cancer", "rare_class": "0", "rare_percent": "4"}


def box(test, label):
    return next(widget for widget in test.selectbox if widget.label == label)


@pytest.mark.parametrize(
    ("data", "key", "tabs"),
    [
        ("penguins", "view_of_many_features", ["Pairs", "Rows", "One-hot labels"]),
        ("moons", "view_of_few_features", ["Map"]),
        ("digits", "view_of_images", ["Map"]),
        ("digits", "pixel_view", ["Each pixel, class by class"]),
    ],
)
def test_every_view_opens(visit, data, key, tabs):
    test = visit("data", data=data, rare_class="1")
    for tab in tabs:
        test.session_state[key] = tab
        assert not test.run().exception
        assert not test.error
        assert test.session_state[f"{key}_kept"] == tab


def test_typing_a_row_skips_those_that_are_filtered_out(visit):
    test = visit("data", data="iris")
    test.pills("classes_iris").set_value([2])
    test.session_state.view_of_many_features = "Rows"
    assert test.run().number_input[0].value == 101
    assert test.number_input[0].set_value(9999).run().number_input[0].value == 150
    test.pills("classes_iris").set_value([0, 2]).run().number_input[0].set_value(101).run()
    assert test.number_input[0].set_value(100).run().number_input[0].value == 50


def test_the_rare_class_is_chosen_and_dropped_with_its_data(visit):
    test = visit("data", data="wine")
    box(test, "Make a class rare").set_value(2).run()
    box(test, "Its share (%)").set_value("10").run()
    assert test.session_state.settings.changed()["rare_percent"] == "10"
    assert test.session_state.settings.rare_class == 2
    box(test, "Data").set_value("moons").run()
    assert not {"rare_class", "rare_percent"} & test.session_state.settings.changed().keys()


def test_a_link_with_a_class_that_is_not_there_is_refused(visit):
    assert "no rows" in visit("data", data="iris", rare_class="7").toast[0].value


def test_a_rare_class_reaches_the_run_its_script_and_its_report(visit):
    test = visit("train", **RARE)
    assert "keeps 15 of its 212 rows" in " ".join(note.value for note in test.caption)
    test.toggle("full_speed").set_value(True)
    next(button for button in test.button if button.label == "Train").click().run()
    test.session_state.training.job.wait()
    run, made = test.run().session_state.training.run, {}
    assert run.rows + run.held_rows == 372
    exec(script.python(run).replace("threadpool_limits(1)", ""), made)
    assert made["figures"].held_accuracy == run.history[-1].held_accuracy
    rows = experiment.prepare(run.settings, test.session_state.workspace)
    assert made["rows"].origins.tolist() == rows.origins.tolist()
    page = report.of_run("Run", "Breast cancer", run, rows.pipeline(made["model"]), rows)
    assert "<td>Make a class rare</td><td>malignant</td>" in page


def test_compare_and_evaluate_judge_the_same_rows(visit):
    compare = visit("compare", **RARE)
    rows = compare.session_state.comparison.rows
    assert (len(rows.y), len(rows.held.y)) == (298, 74)
    assert not compare.error
    evaluate = visit("evaluate", **RARE)
    assert not evaluate.error
    assert evaluate.session_state.settings.split() == compare.session_state.settings.split()
