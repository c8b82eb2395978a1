"""Published values: the course's exercise 3 and the Iris lesson."""

import json

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import mlcore
from mlcore import iris_lesson
from mlcore.metrics import binary_cross_entropy


def cost(model, data):
    return model.cost(model.theta_, data.X, mlcore.one_hot(data.y))


def test_the_course_digits_are_rebuilt_exactly(digits):
    assert digits.X.shape == (5000, 400)
    assert (digits.X.min(), digits.X.max()) == approx((-0.13196323, 1.12768830), abs=5e-9)
    assert digits.X.sum() == approx(262678.260, abs=5e-4)
    assert digits.y.tolist() == np.repeat(range(10), 500).tolist()


def test_digits_are_column_major_and_shown_upright(digits):
    one = mlcore.as_images(digits.X[digits.y == 1].mean(axis=0))
    assert (one.max(axis=1) > 0.3).sum() > 1.5 * (one.max(axis=0) > 0.3).sum()
    assert one[7, 10] == approx(digits.X[digits.y == 1, 10 * 20 + 7].mean())


def test_mnist(mnist_test):
    assert mnist_test.X.sum(dtype=float) == approx(530134.77, abs=0.01)
    train = mlcore.load_mnist("train")
    assert train.X.shape == (60_000, 400)
    assert np.bincount(train.y)[:3].tolist() == [5923, 6742, 5958]


def test_iris_is_the_corrected_version(iris):
    assert np.array_equal(iris.X, load_iris().data)
    assert np.array_equal(iris.y, load_iris().target)


def test_the_course_network(shared, digits, mnist_test):
    network = mlcore.load(shared / "course/ex3weights.mat")
    assert network.score(digits.X, digits.y) == approx(0.9752)
    assert network.score(mnist_test.X, mnist_test.y) == approx(0.9339)
    assert cost(network.set_params(lam=0), digits) == approx(0.287629, abs=5e-7)
    assert cost(network.set_params(lam=1), digits) == approx(0.383770, abs=5e-7)


def test_the_course_logistic_cost_and_gradient():
    model = mlcore.OneVsAll(lam=3).build(3, np.array([1]))
    theta, X = np.array([-2.0, -1, 1, 2]), np.arange(1, 16).reshape(3, 5).T / 10
    Y = np.array([[1.0], [0], [1], [0], [1]])
    assert model.cost(theta, X, Y) == approx(2.534819, abs=5e-7)
    assert model.gradient(theta, X, Y) == approx(
        [0.146561, -0.548558, 0.724722, 1.398003], abs=5e-7
    )


@pytest.mark.parametrize(
    ("kind", "lam", "optimum", "accuracy"),
    [
        (mlcore.OneVsAll, 0.1, 0.41613868, 0.9646),
        (mlcore.OneVsAll, 1, 0.57973075, 0.9446),
        (mlcore.Softmax, 0.1, 0.10728353, 0.9882),
        (mlcore.Softmax, 1, 0.21362256, 0.9624),
    ],
)
def test_linear_optima(digits, kind, lam, optimum, accuracy):
    default = kind(lam).fit(digits.X, digits.y)
    assert cost(default, digits) == approx(optimum, rel=1e-4)
    assert default.score(digits.X, digits.y) == approx(accuracy, abs=0.00021)
    exact = kind(lam, tol=1e-10).fit(digits.X, digits.y)
    assert cost(exact, digits) == approx(optimum, abs=2e-8)
    assert exact.score(digits.X, digits.y) == approx(accuracy)


def test_one_vs_all_without_a_penalty_beats_the_published_figure(digits):
    assert mlcore.OneVsAll(lam=0).fit(digits.X, digits.y).score(digits.X, digits.y) >= 0.99


@pytest.mark.parametrize(
    ("name", "least"), [("network", 0.9752), ("softmax", 0.962), ("one-vs-all", 0.964)]
)
def test_pretrained_models(digits, name, least):
    assert mlcore.pretrained(name).score(digits.X, digits.y) >= least


def test_the_iris_lesson_prints_its_published_table():
    losses, accuracies = zip(*iris_lesson.printed_table(), strict=True)
    assert [round(loss, 2) for loss in losses] == list(iris_lesson.PUBLISHED_LOSS)
    assert [round(100 * share, 2) for share in accuracies] == list(iris_lesson.PUBLISHED_ACCURACY)


def test_the_iris_lesson_ends_on_its_published_weights(shared, iris):
    published = json.loads((shared / "iris/workshop.json").read_text())
    train, held = iris.take(iris_lesson.TRAINING_ROWS), iris.take(iris_lesson.HELD_OUT_ROWS)
    model = mlcore.Softmax(0, optimizer="gd", learning_rate=0.01, epochs=20, passes=100)
    model.fit(train.X, train.y, start=iris_lesson.START)
    assert model.coef_ == approx(np.array(published["final_weights"]), abs=1e-6)
    assert model.intercept_ == approx(published["final_biases"], abs=1e-6)
    assert model.score(held.X, held.y) == approx(29 / 30)


def test_the_iris_lesson_with_liblinear(iris):
    train, held = iris.take(iris_lesson.TRAINING_ROWS), iris.take(iris_lesson.HELD_OUT_ROWS)
    peer = OneVsRestClassifier(LogisticRegression(solver="liblinear")).fit(train.X, train.y)
    assert [peer.score(d.X, d.y) for d in (train, held)] == approx([0.9667, 0.9333], abs=5e-5)
    losses = [
        binary_cross_entropy(mlcore.one_hot(d.y), peer.predict_proba(d.X)).mean()
        for d in (train, held, iris)
    ]
    assert losses == approx([0.2199, 0.1911, 0.2141], abs=5e-5)
