"""The pages of a served lab, as the teacher, a student and a guest see them."""

import pytest

import mlcore
from classlab.experiment.settings import Settings
from classlab.hosting import challenges, lab, starts
from classlab.hosting.people import Person
from classlab.hosting.site import CLASS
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
