"""What every kind of classifier promises."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import check_estimator

import mlcore
from mlcore.activations import softmax
from mlcore.training import Stopped

TABLE_MODELS = [
    mlcore.OneVsAll(),
    mlcore.Softmax(),
    mlcore.NeuralNet((16,), epochs=40),
    mlcore.KNeighbors(),
    mlcore.NaiveBayes(),
    mlcore.DecisionTree(),
    mlcore.RandomForest(5),
    mlcore.SVM(),
    mlcore.SVM("linear"),
]
every_model = pytest.mark.parametrize(
    "model", TABLE_MODELS, ids=lambda model: f"{type(model).__name__}{getattr(model, 'kernel', '')}"
)


def fresh(model):
    return type(model)(**model.get_params())


def reloaded(model):
    file = BytesIO()
    mlcore.save(model, file)
    return mlcore.load(file.getvalue())


@every_model
@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit", "ignore:Skipping check")
def test_scikit_learns_checks_pass_but_for_accepting_a_single_row(model):
    results = check_estimator(model, on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert len(results) > 55
    assert failed.pop("check_fit2d_predict1d")
    assert failed == {}


@every_model
def test_columns_are_matched_by_name(model, iris):
    table = pd.DataFrame(iris.X, columns=iris.feature_names)
    model = fresh(model).fit(table, iris.y)
    expected, backwards = model.predict_proba(iris.X), table.iloc[:, ::-1]
    for same in (model, reloaded(model)):
        assert same.predict_proba(backwards.assign(note="extra")) == approx(expected)
        assert same.predict_proba(backwards.iloc[70]) == approx(expected[70:71])
        with pytest.raises(mlcore.Refusal, match=r"missing column “sepal length"):
            same.predict(table.rename(columns={iris.feature_names[0]: "other"}))
    assert not hasattr(model.fit(iris.X, iris.y), "feature_names_in_")


def test_numbered_columns_are_matched_by_number(iris):
    table = pd.DataFrame(iris.X)
    model = mlcore.Softmax().fit(table, iris.y)
    assert model.predict_proba(table[[3, 1, 0, 2]]) == approx(model.predict_proba(iris.X))


@every_model
def test_a_file_keeps_the_answers_and_the_keywords(model, iris):
    model = fresh(model).set_params(class_weight={0: 2, 2: 0.5}).fit(iris.X, iris.y)
    again = reloaded(model)
    assert again.get_params() == model.get_params()
    assert np.array_equal(again.predict_proba(iris.X + 0.2), model.predict_proba(iris.X + 0.2))


@every_model
def test_steps_end_where_fit_does_and_can_be_replayed(model, iris):
    watched = fresh(model)
    steps = list(mlcore.train(watched, iris.X, iris.y))
    assert len(steps) > 3
    assert (np.diff([step.epoch for step in steps]) > 0).all()
    assert steps[-1].accuracy == watched.score(iris.X, iris.y)
    fitted = reloaded(fresh(model).fit(iris.X, iris.y))
    assert watched.predict_proba(iris.X) == approx(fitted.predict_proba(iris.X))
    for step in steps[:: len(steps) // 3]:
        assert np.isfinite(step.loss)
        earlier = fitted.rewind(step.model.frame(), iris.X, iris.y)
        assert earlier.predict_proba(iris.X) == approx(step.model.predict_proba(iris.X), abs=1e-5)
    *_, cut_short = mlcore.train(fresh(model), iris.X, iris.y, epochs=steps[2].epoch)
    assert cut_short.model.predict_proba(iris.X) == approx(steps[2].model.predict_proba(iris.X))


@every_model
def test_a_sparse_table_gives_the_same_model(model, iris):
    X = np.where(iris.X > 2, iris.X, 0)
    sparse = fresh(model).fit(csr_matrix(X), iris.y).predict_proba(csr_matrix(X))
    assert sparse == approx(fresh(model).fit(X, iris.y).predict_proba(X), abs=1e-3)


@pytest.mark.parametrize("class_weight", ["balanced", {1: 5}])
def test_weights_mean_what_scikit_learns_do(iris, class_weight):
    X, y, weights = iris.X[:110], iris.y[:110], np.random.default_rng(0).uniform(0.1, 3, 110)
    peer = LogisticRegression(class_weight=class_weight, solver="newton-cholesky", tol=1e-10)
    ours = mlcore.Softmax(class_weight=class_weight).fit(X, y, weights)
    assert ours.predict_proba(X) == approx(peer.fit(X, y, weights).predict_proba(X), abs=2e-3)


def test_a_two_class_decision_is_logistic_regressions(iris):
    X, y = iris.X[50:], iris.y[50:]
    expected = LogisticRegression(tol=1e-10).fit(X, y).decision_function(X)
    assert mlcore.OneVsAll().fit(X, y).decision_function(X) == approx(expected, abs=0.01)


@pytest.mark.parametrize(
    "y", [np.linspace(0, 1, 150), np.arange(150) // 2 * 25 + 2700, np.arange(150) % 30 / 10]
)
def test_a_measurement_is_refused_as_a_label(iris, y):
    with pytest.raises(mlcore.Refusal, match="continuous measurement"):
        mlcore.Softmax().fit(iris.X, y)
    assert len(mlcore.NaiveBayes().fit(iris.X, y.astype(str)).classes_) == len(set(y))


@pytest.mark.parametrize("y", [np.arange(150) // 2, np.arange(150) % 10 / 2])
def test_counted_classes_and_half_stars_are_labels(iris, y):
    assert len(mlcore.NaiveBayes().fit(iris.X, y).classes_) == len(set(y))


def define_nearest_mean(sign):
    @dataclass
    class NearestMean(mlcore.Model):
        def learn(self, examples, schedule):
            X, y, _ = examples
            self.means_ = np.array([X[y == k].mean(axis=0) for k in range(len(self.classes_))])
            yield 1

        def scores(self, X):
            return sign * np.linalg.norm(X[:, None] - self.means_, axis=2)

    return NearestMean


def test_a_class_that_is_defined_again_loads_as_it_is_now(iris):
    define_nearest_mean(+1)
    current = define_nearest_mean(-1)
    again = reloaded(current().fit(iris.X, iris.y))
    assert type(again) is current
    assert again.score(iris.X, iris.y) == approx(139 / 150)  # As NearestCentroid's.


def test_a_students_class_does_not_replace_ours_of_the_same_name(iris):
    class Softmax(mlcore.OneVsAll):
        pass

    assert type(reloaded(Softmax().fit(iris.X, iris.y))) is Softmax
    assert type(reloaded(mlcore.Softmax().fit(iris.X, iris.y))) is mlcore.Softmax
    assert type(mlcore.pretrained("softmax")) is mlcore.Softmax


def test_a_loss_supplies_its_own_slope(iris):
    class SquaredHinge:
        independent, probabilities = True, staticmethod(softmax)

        def value(self, Z, Y):
            return (np.maximum(0, 1 - (2 * Y - 1) * Z) ** 2).sum(axis=1)

        def slope(self, Z, Y):
            return -2 * (2 * Y - 1) * np.maximum(0, 1 - (2 * Y - 1) * Z)

    class Hinged(mlcore.OneVsAll):
        loss = SquaredHinge()

    assert mlcore.gradient_check(Hinged(), iris.X, iris.y) < 1e-6
    assert Hinged().fit(iris.X, iris.y).score(iris.X, iris.y) > 0.95


def test_a_long_step_can_be_given_up(digits):
    looks = iter(range(99))
    model = mlcore.ConvNet(optimizer="lbfgs")
    steps = mlcore.train(model, digits.X[::5], digits.y[::5], stop=lambda: next(looks) == 2)
    assert next(steps).epoch == 0
    with pytest.raises(Stopped):
        next(steps)


@pytest.mark.parametrize("optimizer", ["lbfgs", "adam"])
def test_a_linear_model_never_makes_a_sparse_table_dense(optimizer):
    m, y = 2000, np.arange(2000) % 3
    X = csr_matrix((np.ones(m), (np.arange(m), y * 1000 + np.arange(m) % 7)), (m, 200_000))
    model = mlcore.Softmax(optimizer=optimizer, epochs=5, batch_size=500)
    assert model.fit(X, y).score(X, y) == 1


def test_a_gap_among_text_labels_is_no_class():
    with pytest.raises(mlcore.Refusal, match="labels are missing"):
        mlcore.Softmax().fit([[1], [2], [3]], ["a", np.nan, "b"])
