"""A class that draws the teacher's own prompts, and the models that learn from it live."""

import json

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from classlab import tables
from classlab.classroom import datasets, figures, folds, live, prompts, shared_class
from classlab.classroom.folds import Entrant
from classlab.pictures import examples, network
from mlcore.refusal import Refusal
from tests.classroom.conftest import on_the_wall

PROMPTS = ("ring", "<b>x</b>", "سمكة")
TURN = np.linspace(0, 2 * np.pi, 16)
SHAPES = (
    [500 + 300 * np.c_[np.cos(TURN), np.sin(TURN)]],
    [[[200, 200], [800, 800]], [[800, 200], [200, 800]]],
    [[[200, 200], [800, 200]], [[500, 200], [500, 800]]],
)


def strokes(shape, seed=0):
    rng = np.random.default_rng(seed)
    return [(path + rng.uniform(-25, 25, np.shape(path))).tolist() for path in SHAPES[shape]]


@pytest.fixture
def real_network():
    return network.find()


@pytest.fixture(autouse=True)
def on_pixels(real_network, teacher, monkeypatch):
    monkeypatch.setattr(network, "find", lambda: None)
    monkeypatch.setattr(live, "REST", 0), monkeypatch.setattr(live, "GIVE_WAY", 0)
    monkeypatch.setattr(folds, "KINDS", ("softmax", "knn"))
    teacher.set_prompts(PROMPTS)


def draw_round(teacher, *devices, token=0, shift=0):
    """Each device draws every prompt, or with a `shift` the wrong thing for each."""
    for device in devices:
        for label in range(3):
            seed = len(teacher.room.drawings())
            teacher.room.add(device, f"{token}{label}", label, strokes((label + shift) % 3, seed))
    return trained(teacher)


def trained(teacher):
    teacher.catch_up()
    teacher.live.job.wait()
    assert teacher.live.job.error == ""
    return teacher.live.folds


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" cat,ice cream , fish,, cat,", ("cat", "ice cream", "fish")),
        ("α β  γ", ("α", "β", "γ")),
        ("猫，房子、鱼", ("猫", "房子", "鱼")),
        ("قطة، بيت", ("قطة", "بيت")),
        ("a, A, \u00e9, e\u0301", ("a", "A", "\u00e9")),
        (" , ", ()),
    ],
)
def test_prompts_are_read_as_people_type_them(typed, meant):
    assert prompts.parse(typed) == meant


@pytest.mark.parametrize(
    "typed", ["cat", "cat, cat", "a," + "b" * 41, ",".join(map(str, range(61)))]
)
def test_too_few_or_too_many_are_refused(typed):
    with pytest.raises(Refusal, match=r"at least two|may have"):
        prompts.parse(typed)


def test_a_phone_is_told_the_prompts_and_gets_a_guess_once_there_is_enough(teacher, send):
    assert send(path="/join").json()["prompts"] == list(PROMPTS)
    assert send(digit=0, strokes=strokes(0)).json()["read"] is None
    assert send(number=2, digit=3).status_code == 400
    assert "Nothing drawn" in send(number=3, digit=0, strokes=[[[5, 5], [9, 9]]]).json()["error"]
    draw_round(teacher, "a", "b")
    answer = send(number=4, digit=0, strokes=strokes(1)).json()
    assert (answer["digit"], answer["read"]) == (0, 1) and answer["ask"] in (1, 2)


def test_nobody_is_guessed_by_a_model_that_learnt_from_them(teacher):
    teacher.choose_reader("knn/pixels")
    draw_round(teacher, "a", "b", "c")
    for token in range(6):  # One student outdraws the rest, always with the wrong picture.
        result = draw_round(teacher, "odd", token=token, shift=1)
    own = teacher.room.drawings_of("odd")
    assert teacher.live.read(own) == [(one.label + 1) % 3 for one in own]
    assert len(result.tested) == 27 and result.right[Entrant("knn", False)] <= 9


def test_the_score_is_cross_validation_by_device(teacher):
    draw_round(teacher, "a", "b", "c"), draw_round(teacher, "a", "b", "c", token=1)
    result = draw_round(teacher, "d", "a", token=2, shift=1)
    data, peer = teacher.dataset(), KNeighborsClassifier(5)
    said = cross_val_predict(
        peer, data.X[:, :400], data.y, groups=data.groups, cv=LeaveOneGroupOut()
    )
    assert result.right[Entrant("knn", False)] == (said == data.y).sum() < len(said)


def test_someone_alone_is_scored_on_their_other_drawings(teacher):
    results = [draw_round(teacher, "a", token=token) for token in range(3)]
    assert [len(result.tested) for result in results] == [0, 0, 9]
    assert results[-1].accuracy(teacher.live.chosen) == 1


def test_a_wrong_label_is_suspect_and_can_be_corrected_and_undone(teacher, monkeypatch):
    monkeypatch.setattr(live, "FEWEST_TESTED", 12)
    teacher.room.add("odd", "1", 0, strokes(1))
    draw_round(teacher, *"abcdefg")
    assert teacher.suspect_labels() == {"odd-1": 1}
    html = figures.wall(teacher.room.drawings(), teacher.live, teacher.suspect_labels())
    assert html.count("cl-marked") == 1 and "&lt;b&gt;x" in html and "<b>" not in html
    teacher.relabel(teacher.suspect_labels())
    assert trained(teacher).accuracy(teacher.live.chosen) == 1 and not teacher.suspect_labels()
    teacher.undo(teacher.room.state.edits[0].id)
    assert trained(teacher).right[teacher.live.chosen] == 21
    assert teacher.suspect_labels() == {"odd-1": 1}


def test_the_result_is_an_ordinary_data_set_and_model(teacher):
    draw_round(teacher, "a", "b", "c"), draw_round(teacher, "rude", shift=1)
    teacher.remove(["rude"])
    teacher.keep_live_model(), teacher.keep_live_model()
    (kept,), data = teacher.workspace.items("models"), teacher.workspace.dataset(teacher.publish())
    assert (data.holds, data.class_names, len(set(data.groups))) == ("doodles", PROMPTS, 3)
    new = np.array([examples.from_strokes(strokes(k, 99), None).row for k in range(3)])
    assert tuple(teacher.workspace.model(kept.id).predict(new)) == PROMPTS
    assert kept.id not in teacher.models.titles()  # Those read digits.
    lines = [json.loads(line) for line in datasets.strokes_file(teacher.room).splitlines()]
    assert [line["label"] for line in lines] == [*PROMPTS] * 3
    again = [examples.from_strokes(line["strokes"], None).row for line in lines]
    assert np.array_equal(again, tables.unpack(tables.pack(teacher.dataset())).X, equal_nan=True)


def test_a_model_cannot_be_kept_before_it_knows_every_prompt(teacher):
    draw_round(teacher, "a")
    with pytest.raises(Refusal, match="2 drawings of every prompt"):
        teacher.keep_live_model()


def test_a_large_class_becomes_a_data_set_in_the_background(teacher, reopen, monkeypatch):
    draw_round(teacher, "a", "b")
    monkeypatch.setattr(shared_class, "BATCH", -1), monkeypatch.setattr(live, "BATCH", 2)
    (again := reopen()).end()
    again.publishing.wait()
    assert [len(again.workspace.dataset(id).y) for id in again.workspace.titles("data")] == [6]
    assert len(trained(again).sample) == 6


def test_the_prompts_outlast_a_restart_and_a_lost_state(teacher, reopen, home):
    assert reopen().room.prompts == PROMPTS
    draw_round(teacher, "a")
    (home / "class/state.json").write_text("")
    again = reopen()
    assert (again.room.prompts, on_the_wall(again.room)) == (PROMPTS, on_the_wall(teacher.room))


def test_other_prompts_begin_a_new_class_and_keep_the_old_data(teacher, add):
    draw_round(teacher, "a")
    teacher.set_prompts(PROMPTS)
    assert len(teacher.room.drawings()) == 3
    teacher.set_prompts(())
    assert (teacher.live, teacher.reader()[1].read([add("a", 1)])) == (None, [7])
    (old,) = teacher.workspace.items("data")
    assert teacher.workspace.dataset(old.id).class_names == PROMPTS
    teacher.start("127.0.0.1", 0)
    with pytest.raises(Refusal, match="End the class first"):
        teacher.set_prompts(PROMPTS)


def test_in_a_rush_a_phone_is_answered_from_pixels(teacher, real_network, monkeypatch):
    if not real_network:
        pytest.skip("The picture network has not been downloaded.")
    monkeypatch.setattr(network, "find", lambda: real_network)
    monkeypatch.setattr(live, "NETWORK_BURST", 1), monkeypatch.setattr(live, "NETWORK_RATE", 0)
    draw_round(teacher, "a", "b")
    assert teacher.live.chosen == Entrant("softmax", learnt=True)
    monkeypatch.setattr(teacher.live, "keep_up", lambda: None)
    new = [teacher.room.add("c", str(k), k, strokes(k, 99)) for k in range(2)]
    assert [guess.label for guess in teacher.live.guess(new)] == [0, 1]
    assert [one in teacher.live.doodles for one in new] == [True, False]
