"""The league stays quick and small, whatever models the workspace holds."""

import gc
from threading import Event
from weakref import ref

import mlcore
from classlab.classroom import figures, league, wall
from classlab.classroom.models import Reader
from classlab.draw import digit_models
from classlab.workspace import open_models


def read(teacher):
    teacher.league.standings()
    teacher.league.job.wait()
    return dict(teacher.league.standings())


def neighbours(teacher, digits, name):
    model = mlcore.KNeighbors().fit(digits.X[::50], digits.y[::50])
    pipeline = mlcore.Pipeline(None, model, digits.class_names, {}, digits.holds)
    return teacher.workspace.add_model(name, pipeline)


def test_only_the_answering_model_and_the_latest_stay_open(teacher, add, digits, monkeypatch):
    monkeypatch.setattr(open_models, "MOST_BYTES", 1)
    monkeypatch.setattr(Reader, "mnist_accuracy", 0.5)
    opened, load = [], mlcore.load

    def watched(file):
        opened.append(ref((pipeline := load(file)).model.X_))
        return pipeline

    monkeypatch.setattr(mlcore, "load", watched)
    ids = [neighbours(teacher, digits, f"near {i}") for i in range(6)]
    teacher.choose_reader(ids[2])
    teacher.reader(), add("a", 1)
    assert all(read(teacher)[f"near {i}"].tried == 1 for i in range(6))
    gc.collect()
    assert sum(X() is not None for X in opened) <= 3 and opened[0]() is not None


def test_the_class_is_scored_while_the_mnist_test_drags_on(teacher, add, monkeypatch):
    done = Event()
    monkeypatch.setattr(Reader, "mnist_accuracy", property(lambda self: done.wait(60) / 2))
    for count in (1, 2):
        add("a", count)
        table = read(teacher)
        assert {(row.tried, row.mnist) for row in table.values()} == {(count, None)}
    assert "…" in figures.table(list(table.items()), None)
    done.set(), teacher.league.testing.wait()
    assert read(teacher)["Softmax regression"].mnist == 0.5


def test_a_slow_model_rests_and_says_what_it_has_not_read(teacher, add, monkeypatch):
    monkeypatch.setattr(Reader, "mnist_accuracy", 0.5)
    monkeypatch.setattr(league, "SLOW", -1), monkeypatch.setattr(league, "REST", 1e12)
    monkeypatch.setattr(league, "thread_time", iter(range(1000)).__next__)
    add("a", 1), read(teacher), add("a", 2)
    row = read(teacher)["Reader"]
    assert (row.tried, row.waiting) == (1, 1)
    assert "1 still to read" in figures.table([("Reader", row)], None)
    teacher.remove(["a-1"])
    assert read(teacher)["Reader"].tried == 0


def test_in_a_rush_the_models_fall_behind_and_say_so_and_then_catch_up(teacher, add, monkeypatch):
    monkeypatch.setattr(Reader, "mnist_accuracy", 0.5)
    monkeypatch.setattr(league, "MOST_IN_A_RUSH", 2), monkeypatch.setattr(wall, "RUSH", 3)
    monkeypatch.setattr(league, "thread_time", iter(range(1000)).__next__)
    last = [add("a", token, digit=(7, 7, 4)[token % 3], looks=7) for token in range(6)][-1]
    monkeypatch.setattr(wall, "time", lambda: last.time)
    monkeypatch.setattr(wall, "LATELY", 1000)
    for _ in range(2):
        table = read(teacher)
        assert {(row.right, row.tried, row.waiting) for row in table.values()} == {(2, 2, 4)}
    assert "4 still to read" in figures.table(list(table.items()), None)
    monkeypatch.setattr(wall, "time", lambda: last.time + 1000)
    assert "4 still to read" in figures.table(teacher.league.standings(), None)
    teacher.league.job.wait()
    assert {(row.right, row.tried, row.waiting) for row in read(teacher).values()} == {(4, 6, 0)}


def test_a_damaged_model_leaves_the_league_and_stops_no_other(teacher, add, digits, monkeypatch):
    monkeypatch.setattr(Reader, "mnist_accuracy", 0.5)
    teacher.workspace.store.write(f"{neighbours(teacher, digits, 'near')}.model.npz", b"torn")
    add("a", 1)
    table = read(teacher)
    assert "near" not in table and table["Reader"].right == 1 and not teacher.league.error
    assert "reader" in teacher.pupils()


def test_scikit_learn_is_left_alone_until_a_class_begins(teacher, add, monkeypatch):
    monkeypatch.setattr(Reader, "mnist_accuracy", 0.5)
    asked, job = [], digit_models.peers()
    monkeypatch.setattr(digit_models, "peers", lambda: asked.append(1) or job)
    assert teacher.league.standings() and not asked
    add("a", 1), read(teacher)
    assert asked


def test_drafts_left_by_a_kill_go_when_the_page_opens(reopen, add, home):
    add("a", 1)
    drafts = [home / group / ".0123456789abcdef.part" for group in ("class", "drawings", "devices")]
    for draft in drafts:
        draft.parent.mkdir(exist_ok=True), draft.write_bytes(b"{")
    (again := reopen()).catch_up()
    assert not any(draft.exists() for draft in drafts) and len(again.room.drawings()) == 1


def test_a_repaint_looks_only_at_new_drawings(teacher, add, monkeypatch):
    monkeypatch.setattr(Reader, "mnist_accuracy", 0.5)
    old = [add("a", token) for token in range(5)]
    read(teacher), teacher.suspects.found(), teacher.suspects.job.wait(), teacher.suspects.found()
    looked_at = set()
    monkeypatch.setattr(type(old[0]), "__hash__", lambda one: looked_at.add(one.id) or id(one))
    add("b", 1, digit=4, looks=1)
    assert read(teacher)["Reader"][:2] == (5, 6)
    teacher.suspects.found(), teacher.suspects.job.wait()
    assert (teacher.suspects.found(), looked_at) == ({"b-1": 1}, {"b-1"})
