import pytest

import mlcore
from classlab.ui.evaluate import work
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore


@pytest.fixture
def mail(home):
    spam = [f"win {i} free {thing}" for i in range(8) for thing in ("cash", "prizes")]
    ham = [f"see you at {i} for {meal}" for i in range(8) for meal in ("tea", "lunch")]
    data = mlcore.text_set(spam + ham, ["spam"] * 16 + ["ham"] * 16)
    return Workspace(FolderStore(home)).add_dataset("mail", data)


def test_text_has_its_own_views_and_its_own_model(visit, mail):
    assert "Telling words" in [tab.label for tab in visit("data", data=mail).tabs]
    page = visit("train", data="iris")
    next(box for box in page.selectbox if box.label == "Data").set_value(mail).run()
    assert next(box for box in page.selectbox if box.label == "Model").value == "word-bayes"
    page.session_state.train_tab = "Sweep"
    sweep = next(button for button in page.run().button if button.label.startswith("Sweep"))
    sweep.click().run().session_state.sweep.job.wait()
    assert not page.run().exception and not page.error
    assert any(button.label.startswith("Apply smoothing") for button in page.button)


def test_a_message_is_reworded_on_evaluate(visit, mail, monkeypatch):
    monkeypatch.setattr(work, "GLANCE", 60)
    page = visit("evaluate", data=mail, model="word-bayes", view="row")
    page.text_area[0].set_value("lunch for you").run()
    assert not page.exception and not page.error
    assert page.text_area[0].value == "lunch for you"
