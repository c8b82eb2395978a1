import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from classlab.classroom import figures, network
from classlab.draw import digit_models
from classlab.runtime.jobs import Job
from mlcore import finetune


@pytest.fixture(autouse=True)
def quick_and_local(monkeypatch):
    job = Job(lambda job: [])
    monkeypatch.setattr(digit_models, "peers", lambda: job)
    monkeypatch.setattr(network, "addresses", lambda: {"127.0.0.1": "this computer only"})
    monkeypatch.setattr("classlab.classroom.teacher.PORTS", [0])
    monkeypatch.setattr(finetune, "MOST_ROUNDS", 2)
    # The canvas can be imported only inside a running app.
    AppTest.from_string("import classlab.ui.common.canvas", default_timeout=60).run()
    seven = [[[80, 60], [220, 60], [130, 250]]]
    monkeypatch.setattr("classlab.ui.common.canvas.canvas", lambda key: seven)


def press(page, label):
    next(button for button in page.button if button.label == label).click()
    assert not page.run().exception


def view(page, name):
    page.session_state.class_view = name
    assert not page.run().exception


def html(page):
    return "".join(element.proto.body for element in page.get("html"))


def test_someone_alone_draws_learns_and_deletes(visit):
    page = visit("classroom")
    teacher = page.session_state.teacher
    for _ in range(10):
        press(page, "Add to the wall")
    (data,) = teacher.workspace.items("data")
    assert sorted(teacher.workspace.dataset(data.id).y) == list(range(10))
    view(page, "Learn from this class")
    press(page, "Learn")
    teacher.learning.job.wait()
    view(page, "Learn from this class")
    assert "learnt from 7 and was tested on the other 3, in the same hand" in html(page)
    press(page, "Keep this model")
    assert next(box for box in page.selectbox if box.label == "Read by").value.startswith("models/")
    page.session_state.settings = page.session_state.settings.but(data=data.id)
    view(page, "Data")
    press(page, "Delete the drawings and the data set")
    assert (teacher.room.drawings(), teacher.workspace.items("data")) == ([], [])
    assert page.session_state.settings.data == "digits"


def test_a_tab_that_uses_the_data_set_moves_on_to_its_successor(visit):
    page = visit("classroom")
    press(page, "Add to the wall")
    teacher = page.session_state.teacher
    page.session_state.settings = page.session_state.settings.but(data=teacher.publish())
    press(page, "Add to the wall")
    assert len(teacher.workspace.dataset(page.session_state.settings.data).y) == 2


def test_an_older_wall_holds_still(visit, monkeypatch):
    shown = []
    monkeypatch.setattr(figures, "WALL", 2)
    monkeypatch.setattr(figures, "wall", lambda drawings, reader: shown.append(drawings) or "")
    page = visit("classroom")
    for label in [*["Add to the wall"] * 4, "Older", "Add to the wall"]:
        press(page, label)
    drawings = page.session_state.teacher.room.drawings()
    assert list(shown[-1]) == drawings[:2]
    press(page, "Newer")
    assert set(shown[-1]) == set(drawings[3:])


def test_two_tabs_share_one_class(visit):
    first, second = visit("classroom"), visit("classroom")
    teacher = first.session_state.teacher
    assert teacher.server is None
    press(first, "Start")
    try:
        press(first, "Pause")
        press(second.run(), "Resume")
        assert teacher.server.host == "127.0.0.1" and not teacher.room.state.paused
        press(second, "End")
        assert teacher.server is None
    finally:
        teacher.end()


def test_a_visitor_may_draw_but_not_start(visit, home):
    press(visit("classroom"), "Add to the wall")
    st.config.set_option("server.address", "school.example")  # Only a setting: nothing listens.
    page = visit("classroom")
    assert "Start" not in [button.label for button in page.button]
    assert page.session_state.teacher.room.drawings() == []
    press(page, "Add to the wall")
    assert (
        len(page.session_state.teacher.room.drawings()) == len(list(home.glob("drawings/*"))) == 1
    )
