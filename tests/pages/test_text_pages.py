import mlcore
from classlab.ui.evaluate import work
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore


def test_a_message_is_reworded_on_evaluate(visit, home, monkeypatch):
    monkeypatch.setattr(work, "GLANCE", 60)
    spam = [f"win {i} free {thing}" for i in range(8) for thing in ("cash", "prizes")]
    ham = [f"see you at {i} for {meal}" for i in range(8) for meal in ("tea", "lunch")]
    data = mlcore.text_set(spam + ham, ["spam"] * 16 + ["ham"] * 16)
    id = Workspace(FolderStore(home)).add_dataset("mail", data)
    assert "Telling words" in [tab.label for tab in visit("data", data=id).tabs]

    page = visit("evaluate", data=id, model="word-bayes", view="row")
    page.text_area[0].set_value("lunch for you").run()
    assert not page.exception and not page.error
    assert page.text_area[0].value == "lunch for you"
