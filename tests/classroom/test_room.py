import json
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classlab import tables
from classlab.classroom import datasets, figures, room, submission
from classlab.classroom.teacher import Teacher
from classlab.workspace.items import Workspace
from classlab.workspace.store import MemoryStore
from mlcore.handwriting import from_strokes
from mlcore.refusal import Refusal
from tests.classroom.conftest import on_the_wall

SEVEN = [[[250, 200], [750, 200], [450, 850]]]


def ids(teacher):
    return [one.id for one in teacher.room.drawings()]


def test_a_drawing_is_prepared_as_on_every_other_page_and_outlasts_a_restart(add, reopen):
    first, _ = add("a", 1), add("b", 1, 1)
    again = reopen()
    assert ids(again) == ["a-1", "b-1"]
    assert np.array_equal(again.room.drawings()[0].row, first.row)
    assert first.row == pytest.approx(from_strokes(SEVEN, frame=1000), abs=1e-3)


def test_copies_sent_together_or_after_a_restart_count_once(teacher, add, reopen):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: add("a", 1), range(8)))) == 1
    again = reopen()
    assert again.room.add("a", "1", 3, SEVEN).label == 7
    assert ids(teacher) == ids(again) == ["a-1"]


def test_digits_are_balanced_over_the_class_and_over_each_device(teacher):
    devices = [f"d{i}" for i in range(30)]
    first = [teacher.room.ask(device) for device in devices]
    assert Counter(first) == dict.fromkeys(range(10), 3)
    assert first == [teacher.room.ask(device) for device in devices]
    for turn in range(10):
        for device in devices:
            one = submission.Submission(f"{device}-{turn}", teacher.room.ask(device), 0, np.ones(1))
            teacher.room.keep(one, b"")
    assert len({(one.device, one.label) for one in teacher.room.drawings()}) == 300


def test_what_is_removed_stays_removed(teacher, add, reopen):
    for device, token in ["a1", "a2", "b1", "b2"]:
        add(device, token)
    teacher.remove(["a", "b-1"])
    for current in (teacher, reopen()):
        with pytest.raises(ValueError, match="removed this device"):
            current.room.add("a", "3", 7, SEVEN)
        with pytest.raises(ValueError, match="removed that drawing"):
            current.room.add("b", "1", 7, SEVEN)
        assert (ids(current), current.room.phones()) == (["b-2"], ["b"])


def test_a_full_class_still_takes_drawings_from_those_who_came_first(add, monkeypatch):
    for name, limit in {"SEATS": 2, "MOST_DRAWINGS": 4, "MOST_EACH": 2}.items():
        monkeypatch.setattr(room, name, limit)
    for device in "abcd":
        add(device, 1)
    with pytest.raises(ValueError, match="all the drawings"):
        add("e", 1)
    assert add("a", 2).id == "a-2"
    with pytest.raises(ValueError, match="the most from one phone"):
        add("a", 3)


def test_the_data_set_follows_the_wall(teacher, add):
    workspace = teacher.workspace
    add("a", 1), add("b", 1, 1)
    teacher.end()
    (first,) = workspace.items("data")
    assert (workspace.dataset(first.id).y.tolist(), teacher.publish()) == ([7, 1], first.id)
    teacher.remove(["a"])
    (second,) = workspace.items("data")
    assert (workspace.dataset(second.id).y.tolist(), workspace.dataset(second.id).images) == (
        [1],
        True,
    )
    teacher.remove(["b-1"])
    assert workspace.store.names("data") == {}


def test_a_renamed_data_set_keeps_its_name_as_the_wall_grows(teacher, add):
    add("a", 1)
    teacher.workspace.rename(teacher.publish(), "Year 9")
    add("b", 1)
    newer = teacher.publish()
    assert teacher.workspace.titles("data") == {newer: "Year 9"}


def test_a_restart_makes_no_second_data_set(teacher, add, reopen):
    add("a", 1)
    assert teacher.publish() == reopen().publish()


@pytest.mark.parametrize("keep_data", [True, False])
def test_clearing_the_wall(teacher, add, reopen, keep_data):
    add("a", 1)
    teacher.publish()
    teacher.empty(keep_data)
    assert ids(teacher) == ids(reopen()) == []
    add("b", 1)
    teacher.publish()
    assert len(teacher.workspace.items("data")) == 1 + keep_data


def test_downloads(teacher, add):
    add("a", 1), add("b", 1), add("a", 2)
    lines = [json.loads(line) for line in datasets.strokes_file(teacher.room).splitlines()]
    assert lines == [{"label": 7, "writer": writer, "strokes": SEVEN} for writer in (1, 2, 1)]
    with np.load(BytesIO(tables.pack(datasets.dataset(teacher.room.drawings())))) as file:
        assert (file["X"].shape, file["y"].tolist()) == ((3, 400), [7, 7, 7])


def test_a_class_saved_in_version_1_opens(home, reopen):
    shutil.copytree(Path(__file__).parent / "saved", home)
    teacher = reopen()
    opened = teacher.room
    assert (
        list(on_the_wall(opened).values()) == teacher.reader()[1].read(opened.drawings()) == [7, 1]
    )
    assert opened.phones() == ["5f1c0a9e77d2b344", "c83e61d04ab97f25"]
    assert teacher.publish() == "data/b0f56a88c9da"  # As 0.1.0 names it, so links still lead there.
    assert (opened.state.reader, opened.state.hidden) == ("reader", True)
    with pytest.raises(ValueError, match="removed this device"):
        opened.ask("0badbadbadbadbad")


@pytest.mark.parametrize("content", ["", "[]", '{"version": 1}', "\0\0"])
def test_damaged_files_cost_no_other_drawing(add, home, reopen, content):
    add("a", 1)
    (home / "class").mkdir()
    for name in ("drawings/b-1.json", "class/state.json"):
        (home / name).write_text(content)
    again = reopen()
    assert (ids(again), again.room.damaged) == (["a-1"], ["drawings/b-1.json"])


def test_a_newer_class_is_refused(teacher, home, reopen):
    (home / "class").mkdir(parents=True)
    (home / "class/state.json").write_text('{"version": 3}')
    with pytest.raises(ValueError, match="newer Classifier Lab"):
        reopen()


def test_a_visitor_draws_in_memory_however_long_the_stroke(home):
    teacher = Teacher(Workspace(MemoryStore()))
    line = np.linspace([150, -20], [140, 320], 5000).tolist()
    assert teacher.reader()[1].read([teacher.draw("1", 1, [line], 300)]) == [1]
    assert teacher.publish() and not home.exists()


points = st.tuples(st.floats(0, 1000), st.floats(0, 1000))


@given(st.lists(st.lists(points, min_size=1)))
def test_any_strokes_give_a_drawing_that_reopens_or_a_sentence(strokes):
    try:
        one, content = submission.prepare("a-1", 3, strokes)
    except Refusal as error:
        assert str(error).startswith(("Nothing drawn", "That is too", "A drawing"))
    else:
        assert np.array_equal(submission.unpack("a-1", content).row, one.row)


@given(st.integers(1, 200))
def test_the_walls_pages_reach_every_drawing_and_a_newcomer_moves_no_other(count):
    pages = [figures.page_of(range(count), back) for back in range((count - 1) // figures.WALL + 1)]
    assert set().union(*pages) == set(range(count))
    moved = [a != b for a, b in zip(pages[0], figures.page_of(range(count + 1)), strict=False)]
    assert sum(moved) == (count >= figures.WALL)


def test_the_wall_marks_the_misread(teacher, add):
    html = figures.wall((add("a", 1), add("a", 2, digit=4, looks=1)), teacher.reader()[1], {})
    assert html.count("cl-marked") == 1
    assert '"a-2" class="cl-marked"' in html and "<span>4 → 1</span>" in html
