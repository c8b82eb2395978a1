"""A challenge's hidden rows stay hidden, and its scores and entries are counted rightly."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

import mlcore
from classlab.hosting import challenges, handouts, starts
from classlab.hosting.lab import Lab
from classlab.hosting.roster import Limits
from classlab.make import studio
from classlab.make.samples import shape_picture
from classlab.pictures import examples
from classlab.play import starts as play_starts
from classlab.play.scene import Scene, to_link
from classlab.workspace import moving
from mlcore.data.datasets import text_set
from mlcore.refusal import Refusal


def begin(lab, data, entries=3, measure="accuracy"):
    id = data if isinstance(data, str) else lab.teachers.add_dataset("Ours", data)
    challenges.begin(lab, id, measure, entries)
    handout = challenges.current(lab).handout
    return id, lab.handouts.dataset(handout), challenges.hidden_rows(lab)


def trained(lab, student, data, k=1):
    model = mlcore.Pipeline(mlcore.Features(), mlcore.KNeighbors(k)).fit(data)
    return lab.students.workspace(student.id).add_model(f"{k} neighbours", model)


def rows(data):
    return {row.tobytes() for row in data.X}


@pytest.fixture(scope="module")
def wine():
    return mlcore.load_wine()


@pytest.mark.parametrize("measure", challenges.MEASURES)
def test_a_score_is_scikit_learns_on_the_hidden_rows(lab, wine, measure):
    from sklearn import metrics, neighbors, pipeline, preprocessing

    _, given, hidden = begin(lab, wine, measure=measure)
    assert len(given.y) + len(hidden.y) == 178 and not rows(given) & rows(hidden)
    theirs = pipeline.make_pipeline(
        preprocessing.StandardScaler(), neighbors.KNeighborsClassifier(1)
    )
    answers = theirs.fit(given.X[:, :2], given.y).predict(hidden.X[:, :2])
    student = lab.enrol()
    entry = challenges.enter(lab, student.id, trained(lab, student, given.select([0, 1])), "mine")
    assert entry.score == pytest.approx(getattr(metrics, f"{measure}_score")(hidden.y, answers))


def test_no_hidden_text_or_note_is_in_what_students_get(lab):
    messages = [f"{'win' if n % 2 else 'hello'} number{n}x" for n in range(80)]
    data = replace(text_set(messages, [n % 2 for n in range(80)]), notes={"range": "of all rows"})
    _, given, hidden = begin(lab, data)
    assert given.holds == "text" and given.notes == {}
    assert set(given.categories["message"]) == set(messages) - set(hidden.values("message"))
    assert [text.startswith("win") for text in given.values("message")] == list(given.y == 1)
    student = lab.enrol()
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(given)
    id = lab.students.workspace(student.id).add_model("words", model)
    assert challenges.enter(lab, student.id, id, "mine").score == 1


def test_a_challenge_on_pictures(lab):
    rng = np.random.default_rng(0)
    files = [shape_picture(shape, rng) for shape in ("circle", "star") for _ in range(20)]
    made = [examples.from_file(file, None) for file in files]
    _, given, hidden = begin(
        lab, examples.dataset(made, [0] * 20 + [1] * 20, ("circle", "star"), "pictures")
    )
    assert len(given.pictures) == 30 and not set(given.pictures) & set(hidden.pictures)
    student, prepared = lab.enrol(), mlcore.Features(learnt=False)
    model = mlcore.Pipeline(prepared, mlcore.Softmax()).fit(given)
    id = lab.students.workspace(student.id).add_model("mine", model)
    assert challenges.enter(lab, student.id, id, "mine").score == model.score(hidden.X, hidden.y)


def test_copies_of_a_hidden_row_are_hidden_too(lab, wine):
    _, given, hidden = begin(lab, wine.take(np.tile(np.arange(178), 3)))
    assert not rows(given) & rows(hidden)


def test_the_hidden_rows_cannot_be_had_another_way(lab, wine, iris):
    id, given, hidden = begin(lab, wine)
    student = lab.enrol()
    workspace = lab.students.workspace(student.id)
    altered = wine.take(slice(5, None)).select(range(1, 13))
    starts.send(lab, "data", {"data": lab.teachers.add_dataset("Nearly the same", altered)})
    starts.take(lab, student)
    assert [rows(workspace.dataset(item.id)) for item in workspace.items("data")] == [rows(given)]
    for name in (id, "../../hidden-rows", f"../../../{id}"):
        with pytest.raises(Refusal, match="not in this workspace"):
            workspace.dataset(name)
    assert b"hidden" not in moving.pack(lab.teachers.store)
    challenges.end(lab)
    assert rows(begin(lab, id)[2]) == rows(hidden)  # So two challenges give away no more than one.
    challenges.end(lab)
    starts.send(lab, "data", {"data": id})
    for data, words in [
        (id, "already been sent"),
        (altered, "already been sent"),
        ("iris", "your own"),
        (iris.take([0, 60]), "small"),
    ]:
        with pytest.raises(Refusal, match=words):
            begin(lab, data)


def test_a_shapes_points_are_new_each_time(lab):
    first = begin(lab, "moons")[2]
    challenges.end(lab)
    assert len(first.y) == 1000 and not rows(first) & rows(begin(lab, "moons")[2])


def test_entries_are_limited_across_servers_and_survive_a_restart(lab, home, wine, iris):
    _, given, _ = begin(lab, wine, entries=2)
    keen, other, idle = lab.enrol(), lab.enrol(), lab.enrol()
    with pytest.raises(Refusal, match="does not fit"):
        challenges.enter(lab, keen.id, trained(lab, keen, iris), "other data")

    def enter(id):
        with suppress(Refusal):
            return challenges.enter(Lab(home), keen.id, id, "mine")

    with ThreadPoolExecutor(4) as pool:
        counted = list(
            filter(None, pool.map(enter, [trained(lab, keen, given, k) for k in (1, 3, 5, 7)]))
        )
    poor = trained(lab, other, given, k=len(given.y))
    challenges.enter(lab, other.id, poor, "theirs")
    with pytest.raises(Refusal, match="already entered"):
        challenges.enter(lab, other.id, poor, "a double click")
    lab.students.workspace(keen.id).clear()
    with pytest.raises(Refusal, match="used all"):
        challenges.enter(lab, keen.id, trained(lab, keen, given, 9), "after starting afresh")
    challenges.end(lab)
    with pytest.raises(Refusal, match="has ended"):
        challenges.enter(lab, idle.id, trained(lab, idle, given), "late")
    challenge = challenges.current(restarted := Lab(home))
    assert [
        (s.place, s.student, s.best, s.entries) for s in challenges.standings(restarted, challenge)
    ] == [
        (1, keen.id, max(entry.score for entry in counted), 2),
        (2, other.id, challenge.baseline, 1),
    ]


def test_a_handout_that_would_fill_the_quota_is_refused(lab, digits):
    lab.change(limits=Limits(megabytes=1))
    with pytest.raises(Refusal, match="over half of a student's 1 MB"):
        handouts.publish(lab, "Large", digits.take(slice(200)), {})


def test_plays_link_does_not_carry_the_hidden_rows(lab, wine):
    id, _, _ = begin(lab, wine)
    points = play_starts.table(wine, id)[0]
    link = "points=" + to_link(Scene(points))
    with pytest.raises(Refusal, match="include the challenge's hidden rows"):
        starts.send(lab, "play", {}, link)
    two_columns = lab.teachers.add_dataset("From Play", points.dataset())
    sent = starts.send(lab, "train", {"data": two_columns})
    assert sent.handout == challenges.current(lab).handout
    moons = "points=" + to_link(Scene(play_starts.shape("moons")))
    assert starts.send(lab, "play", {}, moons).link == f"play#{moons}"
    challenges.end(lab)
    starts.send(lab, "play", {}, link)
    with pytest.raises(Refusal, match="already been sent"):
        begin(lab, id)


def test_a_project_on_make_is_sent_as_a_new_one_of_its_kind(lab):
    bench = studio.bench_at(lab.teachers, "text")
    bench.saved.change(lambda project: project.with_named([("spam", b"win")]))
    sent = starts.send(lab, "make", {}, f"project={bench.address}")
    assert sent.link == "make#project=text"
    assert "examples are not sent" in sent.caution
