"""Draw's choice of model, without a browser."""

import pytest

from classlab import catalog
from classlab.draw import digit_models
from classlab.draw.sketch import Sketch
from classlab.runtime.jobs import Job


@pytest.fixture
def titles(monkeypatch):
    """The models on offer, which are all the pretrained softmax."""
    titles, job = {"reader": "Reader", "run": "#1 Softmax"}, Job(lambda job: [])
    monkeypatch.setattr(digit_models, "titles", lambda workspace: dict(titles))
    monkeypatch.setattr(digit_models, "model", lambda id, workspace: catalog.pretrained("softmax"))
    monkeypatch.setattr(digit_models, "peers", lambda: job)
    return titles


def test_the_chosen_model_outlasts_a_new_title_and_its_loss_is_told(visit, titles):
    page = visit("draw")
    page.selectbox[0].set_value("run").run()
    titles["run"] = "#1 Softmax, λ 1"
    assert page.run().selectbox[0].value == "run"
    del titles["run"]
    assert page.run().selectbox[0].value == "reader"
    assert "is gone" in page.toast[0].value


def test_every_model_has_a_row(visit, titles):
    titles |= {f"run {i}": "The same name" for i in range(25)}
    page, sketch = visit("draw"), Sketch()
    sketch.replace([[[90, 60], [205, 62], [135, 245]]])
    page.session_state.pad_sketch, page.session_state.why = sketch, "Every model"
    assert sum(html.proto.body.count("The same name") for html in page.run().get("html")) == 25


def drawn(page, strokes):
    page.session_state.pad_sketch = sketch = Sketch()
    sketch.replace(strokes)
    assert not page.run().exception
    return "".join(html.proto.body for html in page.get("html"))


def test_a_model_that_is_sure_of_a_house_is_doubted_and_a_reload_keeps_it(visit, titles):
    walls = [[70, 240], [70, 130], [210, 130], [210, 240], [70, 240]]
    page = visit("draw", read_by="run")
    assert page.selectbox[0].value == "run"
    assert "may not be a digit" in drawn(page, [walls, [[70, 130], [140, 50], [210, 130]]])
    assert "may not be" not in drawn(page, [[[90, 60], [205, 62], [135, 245]]])
