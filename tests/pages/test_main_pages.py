"""Data, Train, Draw and Compare, without a browser."""

from dataclasses import replace

import pytest
import streamlit as st

import mlcore
from classlab.catalog import DATA
from classlab.experiment.presets import PRESETS
from classlab.experiment.settings import TITLES, Settings
from classlab.runs import record, sweeps
from classlab.ui.common import component, show
from classlab.ui.train import actions
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore


def press(test, label):
    next(button for button in test.button if button.label == label).click().run()
    assert not test.exception
    return test


def control(test, name):
    return next(
        w
        for w in [*test.selectbox, *test.number_input, *test.text_input]
        if w.label == TITLES[name]
    )


def train(test, label="Train"):
    test.toggle("full_speed").set_value(True)
    press(test, label).session_state.training.job.wait()
    assert not test.run().exception
    return test.session_state.training.run


def words(test):
    elements = [*test.markdown, *test.info, *test.warning, *test.success, *test.error, *test.toast]
    html = [element.proto.body for element in test.get("html")]
    return " ".join([element.value for element in elements] + html)


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("page", ["data", "train", "compare"])
def test_every_page_opens_on_every_data_set(visit, page, data):
    test = visit(page, data=data)
    assert control(test, "data").value == data
    assert not test.error


def test_the_class_filter(visit):
    test = visit("data")
    assert "100 of 5,000 images" in words(test)
    test.pills("classes_digits").set_value([3]).run()
    assert "100 of 500 images" in words(test)
    assert "is labelled 3" in words(press(test, "Reshuffle"))


def test_controls_that_the_optimiser_ignores_are_off(visit):
    test = visit("train")
    assert control(test, "learning_rate").disabled
    assert not any(box.label == TITLES["hidden"] for box in test.text_input)
    control(test, "model").set_value("network").run()
    assert control(test, "optimizer").value == "adam"
    assert not control(test, "learning_rate").disabled
    assert not control(test, "hidden").disabled


@pytest.mark.parametrize("data", ["digits", "iris", "moons"])
def test_a_run_and_every_tab_after_it(visit, data):
    test = visit("train", data=data, epochs="4")
    test.session_state.train_tab = "Steps"
    run = train(test)
    assert f"<td>{run.history[-1].held_accuracy:.2%}</td>" in words(test)
    assert train(test, "Continue").history[:5] == run.history
    test.select_slider[0].set_value(0).run()
    assert f"<b>{run.history[0].held_accuracy:.2%}</b>" in words(test)
    for tab in ("Inside", "Runs", "Sweep", "Take it away", "Models and new files"):
        test.session_state.train_tab = tab
        assert not test.run().exception
        assert not test.error


def test_a_run_that_ends_while_the_page_is_drawn_is_not_left_running(visit, monkeypatch):
    test = visit("train", data="iris")
    train(test)
    answers = iter([True])
    monkeypatch.setattr(actions, "running", lambda: next(answers, False))
    test.run().session_state.trials[1].wait()
    assert next(button for button in test.run().button if button.label == "Stop").disabled


def test_the_run_on_show_is_never_taken_for_other_settings(visit):
    test = visit("train", data="iris")
    train(test)
    assert "This is run #1, Logistic" in words(control(test, "lam").set_value(5.0).run())
    assert "the model opens up here" in words(control(test, "data").set_value("moons").run())


def test_a_click_that_still_carries_a_replaced_controls_value_changes_nothing(visit):
    test = visit("train")
    old = test._tree.get_widget_states()
    train(test, "Iris lesson")
    test._run(old)
    assert not test.exception
    assert test.session_state.settings == PRESETS["iris"].settings


def test_a_preset_shows_the_published_figure(visit):
    test = visit("train")
    train(test, "Iris lesson")
    assert "published 96.67%, ours 96.67%" in words(test)


def test_a_bad_setting_gets_a_sentence_and_the_results_stay(visit):
    test = visit("train", data="iris")
    train(test)
    control(test, "lam").set_value(-1.0).run()
    assert "must be from 0 to 1" in words(test)
    assert control(test, "lam").value == pytest.approx(1)
    assert "on 30 held-out rows" in words(test)


def test_the_suggestion_cures_a_divergence(visit):
    test = visit("train", data="iris", optimizer="gd", learning_rate="10", lam="100")
    assert train(test).outcome == "diverged"
    assert "Training diverged" in words(test)
    test.session_state.trials[1].wait()
    test.run()
    assert train(test, test.button("suggestion").label).outcome == "finished"


@pytest.mark.parametrize("query", [{"epochs": "many"}, {"model": "x"}, {"data": "data/gone"}])
def test_a_bad_link_says_so(visit, query):
    test = visit("train", **query)
    assert "The link was not used" in words(test)
    assert test.session_state.settings == Settings()


def test_another_tabs_run_frees_this_ones_model_and_it_can_still_go_on(visit):
    query = {"data": "iris", "optimizer": "gd"}
    first = visit("train", epochs="10", **query)
    train(first)
    whole = train(visit("train", epochs="20", **query))
    assert not first.session_state.training.model
    assert train(first, "Continue").history[-1].cost == whole.history[-1].cost


def test_a_sweep_applies_its_best_value(visit):
    test = visit("train", data="iris")
    test.session_state.train_tab = "Sweep"
    press(test.run(), "Sweep λ").session_state.sweep.job.wait()
    label = next(button.label for button in test.run().button if button.label.startswith("Apply"))
    assert label == f"Apply λ {train(test, label).settings.lam:g}"


@pytest.mark.parametrize(("data", "kept"), [("iris", True), ("wine", False)])
def test_a_reload_brings_back_a_sweep_of_the_same_settings(visit, data, kept):
    test = visit("train", data="iris")
    test.session_state.train_tab = "Sweep"
    press(test.run(), "Sweep λ").session_state.sweep.job.wait()
    reloaded = visit("train", data=data)
    reloaded.session_state.train_tab = "Sweep"
    assert any(button.label.startswith("Apply") for button in reloaded.run().button) == kept


def test_a_sweep_never_sees_the_held_out_rows(visit, iris, monkeypatch):
    seen = []
    monkeypatch.setattr(sweeps, "sweep", lambda what, settings, data, _: seen.append(data.X))
    test = visit("train", data="iris")
    test.session_state.train_tab = "Sweep"
    press(test.run(), "Sweep λ").session_state.sweep.job.wait()
    assert seen[0].tolist() == iris.X[mlcore.split(iris.y)[0]].tolist()


def test_draw_offers_the_model_just_trained(visit):
    train(visit("train", epochs="2"))
    test = visit("draw")
    assert "Nothing drawn" in words(test)
    assert test.selectbox[0].value == "reader"
    assert test.selectbox[0].options[-1] == "#1 Logistic regression"


def test_comparisons_outlast_a_reload_and_the_lesson_gives_the_settings_back(visit):
    first = visit("compare", data="moons", noise="0.35")
    first.session_state.comparison.progress.job.wait()
    test = visit("compare", data="moons", noise="0.35")
    assert not test.session_state.comparison.running
    assert test.session_state.comparison.scores == first.session_state.comparison.scores != {}
    press(press(test, "Iris lesson's table"), "Leave the lesson")
    assert test.session_state.settings == Settings("moons", noise=0.35)


def test_a_new_model_or_data_set_keeps_what_was_chosen_by_hand(visit):
    test = visit("train")
    control(test, "model").set_value("network").run()
    assert test.session_state.settings.lam == 0
    for name, value in (("lam", 5), ("model", "softmax"), ("optimizer", "gd"), ("data", "iris")):
        control(test, name).set_value(value).run()
    assert (test.session_state.settings.lam, test.session_state.settings.optimizer) == (5, "gd")


def test_compare(visit):
    test = visit("compare", data="blobs", size="100", knob_boosting_rounds="300")
    comparison = test.session_state.comparison
    comparison.progress.job.wait()
    assert 0 < len(comparison.scores) < 20  # The quick ones need no click.
    press(test.run(), "Compare")
    comparison.progress.job.wait()
    assert len(comparison.scores) == 20
    for tab in (
        "Boundaries",
        "Table",
        "Score against time",
        "Take it away",
        "Two models' mistakes",
    ):
        test.session_state.compare_tab = tab
        assert not test.run().exception
    assert "They disagree on" in words(test)


def test_off_loopback_each_visitor_has_a_private_workspace(visit, home):
    train(visit("train", data="iris"))
    st.config.set_option("server.address", "0.0.0.0")  # Only read by the page: nothing listens.
    first, second = visit("train", data="moons"), visit("train")
    train(first)
    assert [run.settings.data for run in record.saved(first.session_state.workspace)] == ["moons"]
    assert record.saved(second.session_state.workspace) == []
    assert [run.settings.data for run in record.saved(Workspace(FolderStore(home)))] == ["iris"]


def test_deleting_the_data_of_a_run_breaks_nothing(visit, home, iris):
    workspace = Workspace(FolderStore(home))
    id = workspace.add_dataset("mine", replace(iris, class_names=("<b>x</b>", "$a$", "=1+1")))
    test = visit("train", data=id)
    train(test)
    sure = visit("data", data=id).checkbox(f"sure_{id}").check().run()
    press(sure, "Delete this data set for good")
    assert not test.run().exception
    assert test.session_state.settings.data == "digits"


def test_a_run_whose_data_is_gone_says_so_calmly(visit, home, iris):
    id = Workspace(FolderStore(home)).add_dataset("mine", iris)
    test = visit("train", data=id)
    run = train(test)
    test.session_state.workspace.delete(id)
    test = visit("train", run=run.id)
    assert not test.run().error and not test.exception
    assert any("data set has been deleted" in text.value for text in test.markdown)


def test_typed_settings_come_back_with_their_model(visit):
    test = visit("train", data="iris", model="network")

    def choose(model):
        control(test, "model").set_value(model).run()
        return test.session_state.settings

    control(test, "lam").set_value(7.0).run()
    control(test, "hidden").set_value("9-4").run()
    choose("tree")
    next(box for box in test.selectbox if box.label == "Greatest depth").set_value("3").run()
    assert choose("forest").value("max_depth") is None
    assert choose("softmax").lam == 7
    assert (choose("network").lam, test.session_state.settings.hidden) == (7, (9, 4))
    assert choose("tree").value("max_depth") == 3


def test_a_click_on_a_figure_that_has_left_the_page_is_passed_over(monkeypatch):
    mounted, picks = {}, []
    monkeypatch.setattr(component, "mount", lambda *_, **callbacks: mounted.update(callbacks))
    show.figure("<p>", "gone", picks.append)
    mounted["on_pick_change"]()
    assert picks == []
