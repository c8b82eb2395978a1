import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.naive_bayes import GaussianNB

import mlcore
from benchmarks import classroom as benchmark
from classlab import catalog
from classlab.classroom import figures, learning
from classlab.classroom.drawing import Drawing, arrays
from classlab.draw import digit_models
from classlab.experiment.settings import Settings
from classlab.runs.live import Training
from mlcore import finetune


def standings(teacher):
    for _ in range(2):
        teacher.league.standings()
        teacher.league.job.wait()
    return {row.title: row for row in teacher.league.standings()}


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 9)), min_size=10), st.integers(0, 9))
def test_no_device_is_on_both_sides_unless_it_is_alone(pairs, seed):
    drawings = [Drawing(f"{d}-{i}", digit, 0, np.zeros(1)) for i, (d, digit) in enumerate(pairs)]
    split, devices = learning.split(drawings, seed), len({device for device, _ in pairs})
    train, held = ({one.device for one in part} for part in split)
    assert sorted(split.train + split.held, key=drawings.index) == drawings
    assert len(held) == max(1, round(devices / 3))
    assert bool(train & held) == (devices == 1) == ("in the same hand" in split.sentence)


def test_too_few_drawings(teacher, add):
    add("a", 1)
    with pytest.raises(ValueError, match="needs 10 drawings, and there are 1"):
        teacher.learn("network")


def test_the_courses_network_halves_its_errors_on_other_writers(shared, mnist_test):
    model = mlcore.load(shared / "course/ex3weights.mat")
    lesson = learning.Learning("", model, benchmark.pen_class(benchmark.pen_lines(), 50), 50)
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
    digit_models.peers().results.append(digit_models.Judge("<b>x</b>", peer, 0.8))
    add("a", 1), add("a", 2, 1)
    standings(teacher)
    add("b", 1, digit=4, looks=1)
    table, (X, y) = standings(teacher), arrays(teacher.room.drawings())
    assert (table["<b>x</b>"].right, seen) == ((predict(X) == y).sum(), [2, 1])
    mnist = catalog.pretrained("softmax").score(mnist_test.X, mnist_test.y)
    assert table["Softmax (pretrained)"][1:4] == (2, 3, mnist)
    assert "&lt;b&gt;x" in figures.table(list(table.values()))
    teacher.remove(["a-1"])
    assert (standings(teacher)["Softmax (pretrained)"].accuracy, seen) == (0.5, [2, 1])


@pytest.fixture
def taught(teacher, add, monkeypatch):
    """The class has drawn, and a model that learnt from it has been kept."""
    monkeypatch.setattr(finetune, "MOST_ROUNDS", 2)
    for token in range(12):
        add("abc"[token % 3], token, (1, 7)[token % 2])
    teacher.learn("softmax")
    teacher.learning.job.wait()
    teacher.keep_model()


@pytest.mark.usefixtures("taught")
def test_no_model_is_scored_on_drawings_that_it_learnt_from(teacher, reopen):
    settings = Settings(data=teacher.publish(), epochs=1)
    Training(settings, teacher.workspace, False, lambda: True).job.wait()
    again = reopen()
    assert sorted(row.tried for row in standings(again).values() if row.taught) == [0, 4]
    assert list(again.pupils()) == list(catalog.PRETRAINED_TITLES)
    assert np.array_equal(again.room.reader.theta_, teacher.learning.model.theta_)
    again.workspace.delete(teacher.learning.kept)
    assert reopen().room.state.reader == "network"


@pytest.mark.usefixtures("taught")
def test_the_next_class_is_not_read_by_the_model_that_the_last_one_taught(teacher):
    teacher.empty(keep_data=False)
    assert teacher.room.state.reader == "network"
