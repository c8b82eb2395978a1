"""Work is not lost to a click, a deleted data set, a failed save or a reload."""

import pytest

from classlab.experiment.settings import Settings
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore


def button(test, label):
    return next(button for button in test.button if button.label == label)


def trained(test):
    button(test, "Train").click().run()
    test.session_state.training.paced = False
    test.session_state.training.job.wait()
    return test.run()


def downloads(test):
    assert not test.exception
    return [element.proto.label for element in test.get("download_button")]


def test_deleting_data_asks_and_warns_and_its_runs_keep_their_history(visit, home, iris):
    workspace = Workspace(FolderStore(home))
    id = workspace.add_dataset("mine", iris)
    run = trained(visit("train", data=id)).session_state.training.run
    page = visit("data", data=id)
    assert "Run #1 was trained on this data set" in page.warning[0].value
    assert page.button(f"delete_{id}").disabled
    page.checkbox(f"sure_{id}").check().run().button(f"delete_{id}").click().run()
    assert workspace.items("data") == []

    later = visit("train")
    later.session_state.shown, later.session_state.train_tab = run.id, "Take it away"
    assert downloads(later.run()) == ["History as CSV", "Model"]


def test_a_run_that_cannot_be_saved_can_be_downloaded(visit, home):
    home.write_text("A file where the folder should be.")
    page = trained(visit("train", data="iris"))
    assert "could not be saved" in page.error[0].value
    assert "Download the unsaved model" in downloads(page)


@pytest.mark.parametrize("detour", [{"columns": (0, 1)}, {"degree": 2}])
def test_the_lesson_gives_the_settings_back_after_a_detour(visit, detour):
    page = visit("compare", data="moons", noise="0.35")
    button(page, "Iris lesson's table").click().run()
    page.session_state.settings = page.session_state.settings.but(**detour)
    if not page.run().session_state.comparison.is_lesson:
        button(page, "Iris lesson's table").click().run()
    button(page, "Leave the lesson").click().run()
    assert page.session_state.settings == Settings("moons", noise=0.35)


def test_compare_takes_its_choices_from_the_address(visit):
    knobs = {"knob_forest_n_estimators": "10", "knob_tree_max_depth": "?"}
    page = visit("compare", data="iris", with_mlp="off", **knobs)
    assert not page.checkbox("with_mlp").value
    assert page.selectbox("knob_forest_n_estimators").value == "10"
    assert page.selectbox("knob_tree_max_depth").value == "no limit"
