"""The pages of a served lab, as the teacher, a student and a guest see them."""

import pytest

import mlcore
from classlab.experiment.settings import Settings
from classlab.hosting import challenges, lab, starts
from classlab.hosting.people import Person
from classlab.hosting.site import CLASS
from classlab.ui.common import session
from classlab.ui.common.server import SITE


@pytest.fixture
def ours(monkeypatch):
    for name, value in {"mode": CLASS, "address": "127.0.0.1", "port": 8501}.items():
        monkeypatch.setattr(SITE, name, value)
    return lab.current()


def press(test, label):
    next(button for button in test.button if button.label == label).click().run()
    assert not test.exception


def html(test):
    return " ".join(element.proto.body for element in test.get("html"))


def test_the_teacher_sets_and_a_student_enters(visit, ours):
    ours.teachers.add_dataset("Wines", mlcore.load_wine())
    teacher = visit("class", data="moons", model="tree")
    press(teacher, "Send to everyone")
    assert starts.current(ours).link.endswith("data=moons&model=tree")
    teacher.session_state.lab_view = "Challenge"
    teacher.run().session_state.lab_view = "Challenge"
    press(teacher, "Set the challenge")

    person, data = ours.enrol(), ours.handouts.dataset(challenges.current(ours).handout)
    model = mlcore.Pipeline(mlcore.Features(), mlcore.NaiveBayes()).fit(data)
    ours.students.workspace(person.id).add_model("<b>mine</b>", model)
    student = visit("class", person)
    assert [button.label for button in student.button] == [
        "Train on the challenge's data",
        "Enter it",
    ]
    press(student, "Enter it")
    name = ours.students.seat(person.id).name
    assert name in html(student) and "&lt;b&gt;mine" in html(student)
    teacher.session_state.lab_view = "Challenge"
    assert name in html(teacher.run()) and "mine" not in html(teacher)

    challenges.end(ours)
    line = challenges.leaderboard_csv(ours, finished := challenges.current(ours)).splitlines()[1]
    assert line.decode() == f"1,{name},{finished.entries[0].score},1"
    teacher.session_state.lab_view = "Challenge"
    buttons = {button.label: button for button in teacher.run().button}
    assert "Set the challenge" not in buttons and buttons["Yes, set the challenge"].disabled


def test_a_classmates_link_brings_the_challenges_data_and_no_other(visit, ours, iris):
    withdrawn = starts.send(ours, "evaluate", {"data": ours.teachers.add_dataset("Old", iris)})
    assert "not sent" in withdrawn.caution and not starts.send(ours, "train", {}).caution
    challenges.begin(ours, "moons", "accuracy", 3)
    for data, arrives in (challenges.current(ours).handout, True), (withdrawn.handout, False):
        student = visit("workspace", ours.enrol(), data=data)
        assert (student.session_state.settings.data == data) == arrives


def test_a_run_too_large_to_save_says_so_even_after_a_reload(visit, ours, monkeypatch):
    monkeypatch.setattr("classlab.hosting.roster.MEGABYTE", 10)
    monkeypatch.setattr(session.Presence, "connected", False)
    monkeypatch.setattr(session, "GRACE", 600)
    first = visit("train", person := ours.enrol(), data="iris", model="bayes", speed="full")
    press(first, "Train")
    first.session_state.training.job.wait()
    again = visit("train", person, data="iris", model="bayes")
    assert "whole workspace may hold only" in again.error[0].value
    assert "Delete" not in again.error[0].value
    assert "Download the unsaved model" in [one.proto.label for one in again.get("download_button")]


def test_the_teachers_link_to_their_own_data_opens_nothing_for_a_student(visit, ours, iris):
    student = visit("workspace", ours.enrol(), data=ours.teachers.add_dataset("Marks", iris))
    assert student.session_state.settings == Settings()
    assert any("not in this workspace" in toast.value for toast in student.toast)


def test_a_guests_work_survives_a_reload_until_they_start_afresh(visit, iris):
    guest = Person("guest", "BCDFGHJKLMNP")
    id = visit("workspace", guest).session_state.workspace.add_dataset("Mine", iris)
    again = visit("workspace", guest, data=id)
    assert again.session_state.settings.data == id
    assert visit("workspace", Person("guest", "B" * 12)).session_state.workspace.items("data") == []
    again.checkbox[0].check().run()
    press(again, "Yes, start afresh")
    assert again.session_state.workspace.items("data") == []
    assert "ends when you reload" in visit("workspace", Person("guest")).warning[0].value


def test_a_closed_menu_costs_a_class_nothing_and_its_choices_hold(visit, ours):
    page = visit("compare", ours.enrol(), data="iris", with_tree="off")
    assert not [box for box in page.selectbox if box.key.startswith("knob_")]
    wanted = {choice.entry.title for choice in page.session_state.compared[1]}
    assert "Nearest neighbours" in wanted and "Decision tree" not in wanted
    page.session_state.comparison.cancel()


def test_a_student_whose_run_is_training_is_told_to_wait(visit, ours, monkeypatch):
    challenges.begin(ours, "moons", "accuracy", 5)
    monkeypatch.setattr("classlab.ui.train.actions.running", lambda: True)
    assert any("still training" in note.value for note in visit("class", ours.enrol()).caption)
