"""Removals and corrections, the data sets that follow them, and two dashboards on one folder."""

import json
import subprocess
import sys
from pathlib import Path
from threading import Event

import pytest

from classlab import experiment
from classlab.classroom import datasets, figures
from classlab.classroom.claim import Elsewhere
from classlab.experiment.settings import Settings
from classlab.runs.live import Training
from tests.classroom.conftest import on_the_wall

RUN_A_CLASS = """
from classlab.classroom.teacher import Teacher
from classlab.workspace.items import Workspace, home
from classlab.workspace.store import FolderStore

teacher = Teacher(Workspace(FolderStore(home())))
teacher.start("127.0.0.1", 0)
for token in "12":
    teacher.room.add("b", token, 1, [[[500, 100], [500, 900]]])
    print(flush=True)
    input()
"""


def suspects(teacher):
    teacher.suspects.found()
    teacher.suspects.job.wait()
    return teacher.suspects.found()


def test_every_edit_can_be_undone_in_any_order_and_after_a_restart(teacher, add, reopen):
    for device, token in ["a1", "b1", "a2", "c1"]:
        add(device, token)
    whole, data = on_the_wall(teacher.room), teacher.publish()
    for _ in range(2):  # The second time, there is nothing to do.
        teacher.remove(["a"]), teacher.remove(["b-1"]), teacher.relabel({"c-1": 2})
    again = reopen()
    device, drawing, label = again.room.state.edits
    assert (on_the_wall(again.room), again.room.phones()) == ({"c-1": 2}, ["b", "c"])
    again.undo(device.id), again.undo(device.id)
    assert on_the_wall(again.room) == {"a-1": 7, "a-2": 7, "c-1": 2}
    again.undo(label.id), again.undo(drawing.id)
    assert list(on_the_wall(again.room).items()) == list(whole.items())
    assert (again.room.phones(), list(again.workspace.titles("data"))) == (["a", "b", "c"], [data])


def test_a_device_removed_while_its_drawing_is_written_shows_nothing(teacher, add, monkeypatch):
    write = teacher.room.store.write

    def interrupted(name, content):
        if name.startswith("drawings"):
            teacher.remove(["a"])
        write(name, content)

    monkeypatch.setattr(teacher.room.store, "write", interrupted)
    add("a", 1)
    assert teacher.room.drawings() == []


def test_clearing_the_wall_deletes_what_was_removed_too(teacher, add, home):
    add("a", 1)
    teacher.remove(["a"])
    teacher.empty(keep_data=True)
    assert [*home.glob("drawings/*"), *home.glob("devices/*"), *home.glob("data/*")] == []


def test_a_7_drawn_whatever_is_asked_is_flagged_until_the_teacher_decides(teacher, add):
    for digit in range(10):
        add("a", digit, digit, looks=7)
    assert suspects(teacher) == {f"a-{digit}": 7 for digit in range(10) if digit != 7}
    html = figures.wall(teacher.room.drawings(), teacher.reader()[1], suspects(teacher))
    assert html.count("cl-suspect") == 9
    teacher.relabel({"a-0": 0})
    teacher.relabel(suspects(teacher))
    assert suspects(teacher) == {}
    lines = datasets.strokes_file(teacher.room).splitlines()
    labels = teacher.workspace.dataset(teacher.publish()).y.tolist()
    assert labels == [json.loads(line)["label"] for line in lines] == [0] + [7] * 9


@pytest.mark.parametrize("finished", [True, False])
def test_a_data_set_is_never_replaced_under_a_run(teacher, add, reopen, monkeypatch, finished):
    for token in range(12):
        add("abc"[token % 3], token, (1, 7)[token % 2])
    first, go, prepare = teacher.publish(), Event(), experiment.prepare
    monkeypatch.setattr(experiment, "prepare", lambda *given: go.wait(60) and prepare(*given))
    training = Training(Settings(data=first, epochs=1), reopen().workspace, False, lambda: True)
    if finished:
        go.set(), training.job.wait()
        teacher.workspace.store.delete(f"{first}.trained")  # Version 1 left no mark.
    teacher.remove(["a"])
    assert sorted(
        len(teacher.workspace.dataset(id).y) for id in teacher.workspace.titles("data")
    ) == [8, 12]
    teacher.empty(keep_data=False)
    go.set(), training.job.wait()
    assert (list(teacher.workspace.titles("data")), training.job.error) == ([first], "")


def test_a_new_class_leaves_the_last_ones_data_set_and_name_alone(teacher, add):
    add("a", 1)
    first = teacher.publish()
    teacher.workspace.rename(first, "Year 9")
    teacher.start("127.0.0.1", 0, new=True)
    add("a", 1, 1)
    teacher.end()
    newer, older = teacher.workspace.items("data")
    assert (older.id, older.name, newer.name[:8]) == (first, "Year 9", "Class of")
    assert teacher.workspace.dataset(newer.id).y.tolist() == [1]


def test_a_class_that_runs_elsewhere_is_left_alone_until_that_dashboard_dies(teacher, add, reopen):
    add("a", 1)
    command, pipe = [sys.executable, "-c", RUN_A_CLASS], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=Path(__file__).parents[2]) as other:
        assert other.stdout.readline()
        for action in (
            teacher.catch_up,
            lambda: teacher.start("127.0.0.1", 0),
            lambda: teacher.empty(keep_data=False),
            lambda: teacher.remove(["a"]),
        ):
            with pytest.raises(Elsewhere):
                action()
        latecomer = reopen()
        other.stdin.write(b"\n"), other.stdin.flush(), other.stdout.readline()
        other.kill()
    for one in (teacher, latecomer):
        one.catch_up()
        assert one.interrupted and list(on_the_wall(one.room)) == ["a-1", "b-1", "b-2"]


def test_two_idle_dashboards_lose_none_of_each_others_changes(teacher, reopen):
    other, line = reopen(), [[[150, 40], [150, 260]]]
    teacher.draw("1", 1, line, 300), other.draw("2", 1, line, 300), other.draw("2", 1, line, 300)
    teacher.remove(["canvas-2"])
    other.decide(hidden=True)
    again = reopen()
    assert (on_the_wall(again.room), again.room.state.hidden) == ({"canvas-1": 1}, True)
    assert len(again.workspace.items("data")) == 1
