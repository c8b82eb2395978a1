import re

import pytest

from classlab import experiment, tables
from classlab.inside.inputs import Inputs
from classlab.runs import record
from classlab.ui.evaluate import tabs, work


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(work, "GLANCE", 60)


def words(test):
    return " ".join(element.proto.body for element in test.get("html"))


def menu(test, label):
    return next(box for box in test.selectbox if box.label == label)


def press(test, label):
    return next(button for button in test.button if button.label == label).click().run()


def trained(visit, **query):
    test = visit("train", **query)
    test.session_state.full_speed = True
    press(test, "Train").session_state.training.job.wait()
    return test.session_state.training.run


@pytest.mark.parametrize("data", ["iris", "moons"])
def test_every_tab_works_with_nothing_trained(visit, data):
    test = visit("evaluate", data=data)
    for title, _ in tabs.VIEWS.values():
        test.session_state.evaluate_tab = title
        assert not test.run().exception and not test.error
        assert "held-out rows" in words(test) and "by always answering" in words(test)
    assert test.get("download_button")
    assert record.saved(test.session_state.workspace) == []


@pytest.mark.parametrize(("data", "tab"), [("iris", "Confusion"), ("moons", "Threshold")])
def test_only_two_classes_open_on_the_threshold(visit, data, tab):
    assert visit("evaluate", data=data).session_state.evaluate_tab == tab


def test_my_work_lists_what_is_saved(visit, iris):
    trained(visit, data="moons", model="tree")
    test = visit("workspace")
    test.session_state.workspace.add_dataset("<b>Marks", iris)
    assert "Decision tree" in words(test.run()) and "&lt;b&gt;Marks" in words(test)


def test_the_address_names_the_run_whatever_it_is_called(visit):
    first, second = trained(visit, data="iris"), trained(visit, data="iris", lam="300")
    assert menu(visit("evaluate", data="iris", lam="300"), "Model to judge").value == second.id
    test = visit("evaluate", judge=first.id, beside=second.id, positive="setosa")
    test.session_state.workspace.rename(first.id, "renamed")
    assert menu(test.run(), "Model to judge").value == first.id
    assert (test.multiselect[0].value, menu(test, "Positive class").value) == (
        [second.id],
        "setosa",
    )
    test.session_state.workspace.delete(first.id)
    assert "no longer" in test.run().toast[0].value and not test.exception


def test_keeping_turns_to_the_saved_model(visit):
    run = trained(visit, data="moons")
    test = press(visit("evaluate", judge=run.id, view="costs"), "Keep this threshold")
    (kept,) = test.session_state.workspace.items("models")
    assert menu(test, "Model to judge").value == kept.id
    assert "keeps a threshold" in words(test) and "60 held-out rows" in words(test)


def test_a_changed_value_is_kept_until_it_is_undone(visit):
    test = visit("evaluate", data="iris", view="row")
    before = test.slider[2].value
    assert test.slider[2].set_value(1.5).run().run().slider[2].value == 1.5
    assert press(test, "Undo changes").slider[2].value == before


def test_among_many_classes_a_row_explains_its_own_answer(visit):
    test = visit("evaluate", data="iris", view="row", positive="virginica")
    rows = menu(test, "Row")
    setosa = next(i for i in range(30) if rows.format_func(i).endswith("labelled setosa"))
    assert menu(rows.set_value(setosa).run(), "Class to explain").value == 0


@pytest.mark.parametrize("typed, shown", [("20", 20), ("0", 0), ("nan", 5), ("-1", 5), ("x", 5)])
def test_the_address_keeps_the_costs(visit, typed, shown):
    test = visit("evaluate", data="iris", view="costs", miss=typed)
    assert test.number_input[0].value == shown
    assert '["false_alarm", "3.0"]' in words(test.number_input[1].set_value(3.0).run())


def test_links_and_other_tabs_follow_a_run_through_continue(visit):
    train = visit("train", data="iris", optimizer="adam", epochs="2")
    train.session_state.full_speed = True
    press(train, "Train").session_state.training.job.wait()
    old = train.session_state.training.run.id
    other_tab = visit("evaluate", judge=old)
    press(train.run(), "Continue").session_state.training.job.wait()
    (run,) = record.saved(train.session_state.workspace)
    assert (run.history[-1].epoch, run.id != old) == (4, True)
    for test in (other_tab.run(), visit("evaluate", judge=old)):
        assert menu(test, "Model to judge").value == run.id and not test.toast
    assert visit("train", run=old).session_state.shown == run.id


def test_a_new_tab_opens_on_the_newest_run_and_stays_there(visit):
    run = trained(visit, data="iris")
    test = visit("evaluate")
    trained(visit, model="bayes")
    assert menu(test.run(), "Model to judge").value == run.id


def test_dates_are_shown_as_dates(visit):
    rows = (f"2031-{n // 20 + 1:02}-{n % 20 + 1:02},{n % 7},{'ab'[n > 50]}" for n in range(100))
    table = tables.read("\n".join(["seen,x,label", *rows]).encode())
    workspace = visit("workspace").session_state.workspace
    data = workspace.add_dataset("visits", tables.build(table, tables.propose(table))[0])
    run = trained(visit, data=data, model="tree")
    slider = visit("evaluate", judge=run.id, view="row").select_slider[0]
    assert all(text.startswith("2031-0") for text in slider.options)
    rows = experiment.prepare(run.settings, workspace)
    inputs = Inputs(rows.features, rows.train)
    threshold = workspace.model(run.id).model.nodes_.threshold[0]
    assert re.fullmatch(r"seen > 2031-03-(09|1[0-3])\?", inputs.question(0, threshold))
