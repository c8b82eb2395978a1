import pytest
import streamlit as st

from classlab.classroom import figures, network
from classlab.classroom.teacher import Teacher
from classlab.draw import digit_models
from classlab.runtime.jobs import Job
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore
from mlcore import finetune


@pytest.fixture(autouse=True)
def quick_and_local(monkeypatch):
    job = Job(lambda job: [])
    monkeypatch.setattr(digit_models, "peers", lambda: job)
    monkeypatch.setattr(network, "addresses", lambda: {"127.0.0.1": "this computer only"})
    monkeypatch.setattr("classlab.classroom.teacher.PORTS", [0])
    monkeypatch.setattr(finetune, "MOST_ROUNDS", 2)
    seven = [[[80, 60], [220, 60], [130, 250]]]
    monkeypatch.setattr("classlab.ui.common.canvas.canvas", lambda key: seven)


def press(page, label):
    next(button for button in page.button if button.label == label).click()
    assert not page.run().exception


def labels(page):
    return [button.label for button in page.button]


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
    press(page, "Clear the wall")
    assert len(teacher.room.drawings()) == 10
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
    monkeypatch.setattr(figures, "wall", lambda drawings, *more: shown.append(drawings) or "")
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
        press(first.run(), "End")
        press(second, "End")
        assert teacher.server
        press(second, "End the class")
        assert "End the class" not in labels(first.run())
        assert teacher.server is None
    finally:
        teacher.end()


@pytest.mark.parametrize(("answer", "left"), [("Continue this class", 1), ("Start a new class", 0)])
def test_start_asks_whether_it_is_the_same_class(visit, answer, left):
    page = visit("classroom")
    teacher = page.session_state.teacher
    for label in ("Add to the wall", "Start", "Cancel", "Start"):
        press(page, label)
    assert teacher.server is None
    press(page, answer)
    try:
        assert teacher.server and len(teacher.room.drawings()) == left
        assert len(teacher.workspace.items("data")) == 1
    finally:
        teacher.end()


def test_a_second_dashboard_offers_nothing_while_the_class_runs(visit, home):
    other = Teacher(Workspace(FolderStore(home)))
    other.start("127.0.0.1", 0)
    try:
        page = visit("classroom")
        assert "running in another" in page.info[0].value and labels(page) == []
        other.draw("1", 1, [[[150, 40], [150, 260]]], 300)
    finally:
        other.end()
    assert "Start" in labels(page.run()) and '"drawn">1<' in html(page)


def test_a_visitor_may_draw_but_not_start(visit, home):
    press(visit("classroom"), "Add to the wall")
    st.config.set_option("server.address", "school.example")  # Only a setting: nothing listens.
    page = visit("classroom")
    assert "Start" not in labels(page)
    assert page.session_state.teacher.room.drawings() == []
    press(page, "Add to the wall")
    assert (
        len(page.session_state.teacher.room.drawings()) == len(list(home.glob("drawings/*"))) == 1
    )


def type_prompts(page, typed):
    page.text_input[0].set_value(typed)
    return page


def test_prompts_take_the_place_of_the_digits(visit, monkeypatch):
    monkeypatch.setattr("classlab.pictures.network.find", lambda: None)
    monkeypatch.setattr("classlab.classroom.live.REST", 0)
    monkeypatch.setattr("classlab.classroom.folds.KINDS", ("softmax",))
    page = visit("classroom")
    teacher = page.session_state.teacher
    press(page, "Add to the wall")
    press(type_prompts(page, "cat"), "Start")
    assert "at least two" in page.toast[0].value and page.text_input[0].value == "cat"
    press(type_prompts(page, "<b>x</b>, ![](y)"), "Start")
    assert teacher.server is None and len(teacher.room.drawings()) == 1
    press(page, "Cancel")
    assert page.text_input[0].value == "<b>x</b>, ![](y)"
    press(page, "Start")
    press(page, "Begin a new class")
    assert "Draw: " in html(page) and "<b>x" not in html(page)
    for _ in range(6):
        press(page, "Add to the wall")
    teacher.live.job.wait()
    view(page, "The class's model")
    assert "3 of 6 were guessed right" in html(page)  # Every drawing is the same.
    press(page, "Keep this model")
    assert "Kept" in labels(page) and len(teacher.workspace.items("models")) == 1
    assert len(teacher.workspace.items("data")) == 2
