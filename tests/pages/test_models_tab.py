"""The tab "Models and new files" on the Train page."""

from dataclasses import replace

from classlab.runs import record
from classlab.ui.train import actions
from tests.pages.test_main_pages import train


def test_it_follows_a_run_that_it_first_saw_in_training(visit, monkeypatch):
    test = visit("train", data="iris")
    first = train(test)
    second = train(test)
    test.session_state.train_tab = "Models and new files"
    with monkeypatch.context() as patch:  # The second run is on show, but is not saved yet.
        patch.setattr(record, "saved", lambda workspace: [first])
        patch.setattr(actions, "shown", lambda: replace(second, outcome="running"))
        assert test.run().session_state.model_choice == first.id
    test.session_state.train_tab = "Models and new files"
    assert test.run().session_state.model_choice == second.id
