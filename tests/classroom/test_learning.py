import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.naive_bayes import GaussianNB

import mlcore
from benchmarks import classroom as benchmark
from classlab import catalog
from classlab.classroom import figures, learning
from classlab.classroom.models import Reader
from classlab.classroom.submission import Submission, arrays
from classlab.draw import digit_models
from classlab.experiment.settings import Settings
from classlab.runs.live import Training
from mlcore import finetune
from mlcore.refusal import Refusal


def standings(teacher):
    for _ in range(2):
        teacher.league.standings()
        for job in filter(None, [teacher.league.job, teacher.league.testing]):
            job.wait()
    return dict(teacher.league.standings())


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 9)), min_size=10), st.integers(0, 9))
def test_no_device_is_on_both_sides_unless_it_is_alone(pairs, seed):
    drawings = [Submission(f"{d}-{i}", k, 0, np.zeros(1)) for i, (d, k) in enumerate(pairs)]
    devices = len({device for device, _ in pairs})
    try:
        split = learning.split(drawings, seed)
    except Refusal:
        assert devices > 1
        return
    assert len(split.train) >= 7 and len(split.held) >= 3
    train, held = ({one.device for one in part} for part in split)
    assert sorted(split.train + split.held, key=drawings.index) == drawings
    assert len(held) == max(1, round(devices / 3))
    assert bool(train & held) == (devices == 1) == ("in the same hand" in split.sentence)


def test_too_few_drawings(teacher, add):
    add("a", 1)
    with pytest.raises(ValueError, match="needs 10 drawings, and there are 1"):
        teacher.learn("network")


@pytest.mark.parametrize("seed", range(6))
def test_one_drawing_is_never_a_side_of_its_own(seed):
    def drawn(*counts):
        ids = [f"{device}-{i}" for device, count in enumerate(counts) for i in range(count)]
        return [Submission(id, 7, 0, np.zeros(1)) for id in ids]

    with pytest.raises(Refusal, match="7 drawings to train on and 3"):
        learning.split(drawn(12, 1), seed)
    assert [len(part) for part in learning.split(drawn(1, 9, 9), seed)] == [10, 9]


def test_the_courses_network_halves_its_errors_on_other_writers(shared, mnist_test):
    model = mlcore.load(shared / "course/ex3weights.mat")
    lesson = learning.Learning(
        "", Reader(model), benchmark.pen_class(benchmark.pen_lines(), 50), 50
    )
    lesson.job.wait()
    assert (len(lesson.split.train), len(lesson.split.held)) == (200, 100)
    assert lesson.after.errors <= lesson.before.errors / 2
    assert lesson.before.mnist == pytest.approx(0.9339)
    assert lesson.after.mnist == lesson.model.score(mnist_test.X, mnist_test.y) > 0.9239


@pytest.mark.parametrize("name", ["softmax", "network"])
def test_a_new_hand_is_learnt_and_the_old_is_kept(name, digits, mnist_test, monkeypatch):
    monkeypatch.setattr(finetune, "MOST_ROUNDS", 60)
    model, sevens = mlcore.pretrained(name), mnist_test.X[mnist_test.y == 7].copy()
    mlcore.as_images(sevens)[:, 10:12, 5:16] = 1  # Crossed, as in much of Europe.
    theta, y = model.theta_.copy(), np.full(100, 7)
    shares, models = zip(
        *finetune.finetune(model, sevens[:100], y, digits.X, digits.y), strict=True
    )
    assert shares[-1] == 1 and np.array_equal(model.theta_, theta)
    assert model.score(sevens[100:200], y) < 0.6 < 0.9 < models[-1].score(sevens[100:200], y)
    assert models[-1].score(mnist_test.X, mnist_test.y) > 0.85


def test_only_whole_digit_models_and_labels_are_taken(digits, iris):
    X, y = digits.X[:3], digits.y[:3]
    with pytest.raises(ValueError, match="all ten digits"):
        next(finetune.finetune(mlcore.Softmax().fit(iris.X, iris.y), X, y, X, y))
    with pytest.raises(ValueError, match="one digit from 0 to 9"):
        next(finetune.finetune(catalog.pretrained("softmax"), X, [1, 2, 10], X, y))


def test_the_league_scores_each_drawing_once_and_follows_removals(teacher, add, digits, mnist_test):
    peer, seen = GaussianNB(var_smoothing=0.05).fit(digits.X, digits.y), []
    predict = peer.predict
    peer.predict = lambda X: seen.append(len(X)) or predict(X)
    digit_models.peers().results.append(digit_models.FittedPeer("<b>x</b>", peer, 0.8))
    add("a", 1), add("a", 2, 1)
    standings(teacher)
    add("b", 1, digit=4, looks=1)
    table, (X, y) = standings(teacher), arrays(teacher.room.drawings())
    assert (table["<b>x</b>"].right, seen) == ((predict(X) == y).sum(), [2, 1])
    mnist = catalog.pretrained("softmax").score(mnist_test.X, mnist_test.y)
    assert table["Softmax regression"][:3] == (2, 3, mnist)
    assert "&lt;b&gt;x" in figures.table(list(table.items()), None)
    teacher.remove(["a-1"])
    assert (standings(teacher)["Softmax regression"].accuracy, seen) == (0.5, [2, 1])


@pytest.fixture
def learnt(teacher, add, monkeypatch):
    """The class has drawn, and a model has learnt from it."""
    monkeypatch.setattr(finetune, "MOST_ROUNDS", 2)
    for token in range(12):
        add("abc"[token % 3], token, (1, 7)[token % 2])
    teacher.learn("softmax")
    teacher.learning.job.wait()


@pytest.fixture
def taught(teacher, learnt):
    teacher.keep_model()


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("edit", ["device", "drawing", "label"])
def test_a_result_is_withdrawn_with_its_drawings_until_that_is_undone(teacher, learnt, edit, side):
    one = teacher.learning.split[side][0]
    if edit == "label":
        teacher.relabel({one.id: 3})
    else:
        teacher.remove([one.device if edit == "device" else one.id])
    with pytest.raises(Refusal, match="withdrawn"):
        teacher.keep_model()
    assert teacher.workspace.items("models") == []
    teacher.undo(teacher.room.state.edits[-1].id)
    teacher.keep_model(), teacher.keep_model()
    assert len(teacher.workspace.items("models")) == 1


def test_a_kept_model_is_named_by_its_class_and_can_be_kept_again(teacher, learnt):
    teacher.workspace.rename(teacher.publish(), "Year 9")
    teacher.keep_model()
    teacher.workspace.delete(teacher.learning.kept)
    teacher.keep_model()
    teacher.empty(keep_data=True)
    assert not standings(teacher)["Softmax regression, taught by Year 9"].taught


def test_a_model_kept_by_version_1_takes_its_classes_name(teacher, taught):
    teacher.workspace.rename(teacher.publish(), "Year 9")
    teacher.workspace.rename(teacher.learning.kept, "Softmax regression, taught by the class")
    teacher.empty(keep_data=False)
    assert list(teacher.workspace.titles("models").values()) == [
        "Softmax regression, taught by Year 9"
    ]


def test_a_run_that_reads_is_one_model_everywhere(teacher, add, send):
    settings = Settings(optimizer="gd", epochs=1)
    training = Training(settings, teacher.workspace, False, lambda: True)
    training.job.wait()
    teacher.choose_reader(training.run.id)
    first = send(number=1).json()["probability"]
    training.resume(5)
    training.job.wait()
    longer = teacher.workspace.model(training.run.id)
    expected = longer.predict_proba(teacher.room.drawings()[0].row[None]).max()
    assert first != pytest.approx(expected) == send(number=2).json()["probability"]
    assert teacher.reader()[0] == training.run.id
    teacher.workspace.rename(training.run.id, "Mine")
    assert "#1 Mine" in standings(teacher)
    teacher.workspace.delete(training.run.id)
    expected = catalog.pretrained("network").predict_proba(teacher.room.drawings()[0].row[None])
    assert send(number=3).json()["probability"] == pytest.approx(expected.max())
    assert "#1 Mine" not in dict(teacher.league.standings())


def test_a_model_without_a_gradient_reads_and_is_ranked_but_cannot_learn(teacher, send, digits):
    model = mlcore.KNeighbors().fit(digits.X[::10], digits.y[::10])
    id = teacher.workspace.add_model("Neighbours", model)
    teacher.choose_reader(id)
    answer, (X, _) = send().json(), arrays(teacher.room.drawings())
    assert answer["read"] == model.predict(X)[0]
    assert answer["probability"] == pytest.approx(model.predict_proba(X).max())
    assert standings(teacher)["Neighbours"].tried == 1 and id not in teacher.pupils()
    with pytest.raises(Refusal, match="cannot learn"):
        teacher.learn(id)


@pytest.mark.usefixtures("taught")
def test_no_model_is_scored_on_drawings_that_it_learnt_from(teacher, reopen):
    settings = Settings(data=teacher.publish(), epochs=1)
    Training(settings, teacher.workspace, False, lambda: True).job.wait()
    again = reopen()
    assert sorted(row.tried for row in standings(again).values() if row.taught) == [0, 4]
    assert list(again.pupils()) == list(catalog.PRETRAINED_TITLES)
    assert np.array_equal(again.reader()[1].model.theta_, teacher.learning.model.theta_)
    again.workspace.delete(teacher.learning.kept)
    assert again.reader()[0] == teacher.reader()[0] == "network"


@pytest.mark.usefixtures("taught")
def test_the_next_class_is_not_read_by_the_model_that_the_last_one_taught(teacher):
    teacher.empty(keep_data=False)
    assert teacher.room.state.reader == "network"
