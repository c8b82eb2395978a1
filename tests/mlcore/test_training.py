"""The training generator, and what every model promises."""

from dataclasses import FrozenInstanceError
from itertools import islice

import numpy as np
import pytest
from pytest import approx
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mlcore
from mlcore.optim.descent import batches

KINDS = [mlcore.OneVsAll, mlcore.Softmax, mlcore.NeuralNet]


@pytest.mark.parametrize("decay", [None, 0.3])
def test_gradient_descent_is_the_textbook_update(iris, decay):
    X, Y, Theta = np.column_stack([np.ones(150), iris.X]), np.eye(3)[iris.y], np.zeros((3, 5))
    for t in range(25):
        rate = 0.05 / (1 + (decay or 0) * t)
        errors = 1 / (1 + np.exp(-X @ Theta.T)) - Y
        Theta -= rate * (errors.T @ X + 2 * Theta * [0, 1, 1, 1, 1]) / 150
    model = mlcore.OneVsAll(2, optimizer="gd", learning_rate=0.05, decay=decay, epochs=25)
    assert model.fit(iris.X, iris.y).theta_ == approx(Theta.ravel(), abs=1e-12)


def test_each_pass_deals_all_the_rows_into_new_batches():
    dealt = list(islice(batches(10, 4, np.random.default_rng(0)), 6))
    first, second = np.concatenate(dealt).reshape(2, 10).tolist()
    assert [len(batch) for batch in dealt] == [4, 4, 2] * 2
    assert sorted(first) == sorted(second) == list(range(10))
    assert first != second


@pytest.mark.parametrize("optimizer", [None, "gd", "momentum", "adam", "lbfgs"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_optimiser_trains_every_model(iris, kind, optimizer):
    X = mlcore.Standardizer().fit(iris.X).transform(iris.X)
    assert kind(optimizer=optimizer).fit(X, iris.y).score(X, iris.y) > 0.85


def test_a_convnet_beats_both_linear_models(digits, mnist_test):
    convnet, *linear = (
        model.fit(digits.X, digits.y).score(mnist_test.X[:2000], mnist_test.y[:2000])
        for model in (mlcore.ConvNet(epochs=3), mlcore.OneVsAll(lam=1), mlcore.Softmax(lam=1))
    )
    assert convnet > 0.95
    assert all(0.85 < accuracy < convnet - 0.04 for accuracy in linear)


@pytest.mark.parametrize("kind", KINDS)
def test_it_works_inside_scikit_learn_with_any_labels(iris, kind):
    names = np.array(iris.class_names, object)[iris.y]
    pipeline = make_pipeline(StandardScaler(), kind(epochs=60))
    assert cross_val_score(pipeline, iris.X, names, scoring="roc_auc_ovr").mean() > 0.95
    search = GridSearchCV(kind(epochs=60), {"lam": [1e5, 0.1]}, cv=3).fit(iris.X, names)
    assert search.best_params_ == {"lam": 0.1}
    assert search.predict(iris.X[:1]).tolist() == ["setosa"]


def test_steps_are_immutable_and_watching_changes_nothing(digits):
    X, y = digits.X[::10], digits.y[::10]
    watched = list(mlcore.train(mlcore.NeuralNet(epochs=3, batch_size=50), X, y, glimpse=0))
    fitted = mlcore.NeuralNet(epochs=3, batch_size=50).fit(X, y)
    assert [step.epoch for step in watched] == approx(np.arange(31) / 10)
    assert np.array_equal(watched[-1].theta, fitted.theta_)
    assert watched[-1].accuracy == fitted.score(X, y) > watched[0].accuracy
    assert not np.array_equal(fitted.theta_, fitted.at(0).set_params(seed=1).fit(X, y).theta_)
    with pytest.raises(FrozenInstanceError):
        watched[0].epoch = 9
    with pytest.raises(ValueError, match="read-only"):
        watched[0].theta[0] = 9


def test_a_step_keeps_its_figures_when_its_model_is_used_again(iris):
    model = mlcore.Softmax(lam=1)
    step = list(mlcore.train(model, iris.X, iris.y))[-1]
    expected = model.cost(step.theta, iris.X, mlcore.one_hot(iris.y))
    model.set_params(lam=100).fit(iris.X[:, :2], iris.y)
    assert step.loss == approx(expected)


def test_divergence_says_why_and_keeps_the_history(iris):
    model, steps = mlcore.Softmax(1000, optimizer="gd", learning_rate=10), []
    with pytest.raises(mlcore.Diverged, match=r"λ = 1000, a learning rate of 10 overshoots"):
        steps.extend(mlcore.train(model, iris.X, iris.y))
    assert len(steps) > 3
    assert np.isfinite([step.loss for step in steps]).all()
    assert np.array_equal(model.theta_, steps[-1].theta)


@pytest.mark.parametrize("kind", [*KINDS, mlcore.ConvNet])
@pytest.mark.parametrize("optimizer", [None, "adam"])
def test_pixels_left_at_255_give_finite_figures(digits, kind, optimizer):
    X, y, model = digits.X[::25] * 255, digits.y[::25], kind(optimizer=optimizer)
    assert np.isfinite([step.loss for step in islice(mlcore.train(model, X, y), 4)]).all()
    assert model.predict_proba(X).sum(axis=1) == approx(1)


@pytest.mark.parametrize("kind", KINDS[:2])
def test_scores_of_a_thousand(kind):
    Z = np.array([[1000.0, -1000], [-1000, 1000], [-1000, -1001]], np.float32)
    losses = kind.loss.value(Z, np.array([[1, 0], [1, 0], [1, 0]]))
    assert losses[:2] == approx([0, 2000])
    assert kind.loss.probabilities(Z)[2] == approx([0.7311, 0.2689], abs=1e-4)


def test_one_vs_alls_probabilities_are_its_sigmoids_as_shares_of_one():
    Z = np.log([[1, 3, 1 / 3]])  # The odds of 1/2, 3/4 and 1/4.
    assert mlcore.OneVsAll.loss.probabilities(Z)[0] == approx([2 / 6, 3 / 6, 1 / 6])


@pytest.mark.parametrize(
    ("keywords", "sentence"),
    [
        ({"lam": -1}, "lam must be 0 or more"),
        ({"lam": float("nan")}, "lam must be 0 or more"),
        ({"learning_rate": 0}, "learning_rate must be above 0"),
        ({"epochs": 2.5}, "epochs must be a whole number"),
        ({"batch_size": 0}, "batch_size must be a whole number"),
        ({"optimizer": "sgd"}, "optimizer must be one of gd, momentum, adam, lbfgs"),
        ({"hidden": (4, 0)}, "size must be a whole number"),
        ({"activation": "step"}, "activation must be one of"),
    ],
)
def test_bad_settings_get_a_sentence(iris, keywords, sentence):
    with pytest.raises(ValueError, match=sentence):
        mlcore.NeuralNet(**keywords).fit(iris.X, iris.y)


@pytest.mark.parametrize(
    ("X", "y", "sentence"),
    [
        ([[1], [2]], [1, 1], "two classes"),
        ([[1], [2]], [0, 1, 1], "must hold 2 labels"),
        ([[1], [np.nan]], [0, 1], "missing"),
        ([["a"], ["b"]], [0, 1], "table of numbers"),
        ([1, 2], [0, 1], "rows of examples"),
        ([[1], [2]], [0, np.nan], "labels are missing"),
        ([[1], [2]], ["a", None], "mix text"),
    ],
)
def test_bad_data_gets_a_sentence(X, y, sentence):
    with pytest.raises(ValueError, match=sentence):
        mlcore.Softmax().fit(X, y)


def test_prediction_checks_its_input(iris):
    with pytest.raises(ValueError, match="not trained"):
        mlcore.Softmax().predict(iris.X)
    with pytest.raises(ValueError, match="X has 3 features, but Softmax is expecting 4"):
        mlcore.Softmax().fit(iris.X, iris.y).predict(iris.X[:, :3])


def test_a_steps_seconds_leave_out_the_watchers_time(iris, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(mlcore.training, "perf_counter", lambda: clock[0])
    for step in mlcore.train(mlcore.Softmax(), iris.X, iris.y):
        clock[0] += 100
        assert step.seconds == 0
