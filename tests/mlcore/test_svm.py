"""The SVM against scikit-learn's, and against the conditions that define its optimum."""

from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_breast_cancer, make_classification, make_moons
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

import mlcore
from mlcore import SVM
from mlcore.optim.svm_solver import kernels
from mlcore.training import Stopped

both_kernels = pytest.mark.parametrize("kernel", ["rbf", "linear"])


def table(m, n, K, seed=0, **more):
    shape = {"n_informative": min(n, 6), "n_redundant": 0, "n_clusters_per_class": 1}
    return make_classification(m, n, n_classes=K, random_state=seed, **shape, **more)


def assert_optimal(model, X, y, slack=2e-3):
    """The Karush-Kuhn-Tucker conditions, which only the optimum meets."""
    assert model.converged_
    for first, second in combinations(range(len(model.classes_)), 2):
        pair, beta = model.pair(first, second), np.zeros(len(y))
        beta[model.support_[pair.support]] = pair.coefficients
        sign = 1.0 * (y == second) - (y == first)
        alpha, margin = (v[sign != 0] for v in sign * [beta, model.pair_score(X, first, second)])
        assert beta.sum() == approx(0, abs=1e-8 * model.C)
        assert 0 <= alpha.min() <= alpha.max() <= model.C * (1 + 1e-12)
        assert (margin[alpha > 0] < 1 + slack).all()
        assert (margin[alpha < model.C * (1 - 1e-12)] > 1 - slack).all()


@both_kernels
@pytest.mark.parametrize(("m", "n", "K"), [(900, 3, 2), (90, 300, 3), (500, 8, 12), (700, 20, 3)])
def test_every_duel_and_prediction_is_scikit_learns(kernel, m, n, K):
    X, y = table(m + 200, n, K)
    ours = SVM(kernel, tol=1e-5).fit(X[:m], y[:m])
    peer = SVC(kernel=kernel, tol=1e-5).fit(X[:m], y[:m])
    assert np.array_equal(ours.predict(X), peer.predict(X))
    expected = peer.set_params(decision_function_shape="ovo").decision_function(X)
    if K == 2:
        assert ours.decision_function(X) == approx(expected, abs=2e-3)
    else:
        scores = [ours.pair_score(X, c, a) for a, c in combinations(range(K), 2)]
        np.testing.assert_allclose(np.transpose(scores), expected, atol=5e-3)


@both_kernels
def test_digits(digits, kernel):
    X, y, new = digits.X[::5], digits.y[::5], digits.X[1::10]
    ours = SVM(kernel).fit(X, y)
    assert_optimal(ours, X, y)
    expected = SVC(kernel=kernel).fit(X, y).predict(new)
    assert (ours.predict(new) != expected).sum() <= 1


def test_the_published_accuracies_on_iris(iris):
    for model, right in (SVM("linear"), 149), (SVM(gamma="auto"), 148):
        assert model.fit(iris.X, iris.y).score(iris.X, iris.y) == approx(right / 150)


@both_kernels
@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 4}])
def test_weights_scale_c(kernel, class_weight):
    X, y = table(200, 4, 2, weights=[0.8], flip_y=0.1)
    weights = None if class_weight else np.random.default_rng(0).uniform(0.1, 3, 200)
    keywords = {"class_weight": class_weight, "gamma": "scale" if class_weight else 0.3}
    ours, peer = (
        kind(kernel=kernel, tol=1e-6, **keywords).fit(X, y, weights) for kind in (SVM, SVC)
    )
    assert ours.decision_function(X) == approx(peer.decision_function(X), abs=1e-3)


@pytest.mark.parametrize("seed", range(30))
def test_awkward_tables_reach_the_optimum(seed):
    rng = np.random.default_rng(seed)
    m, n, K = rng.choice([6, 40, 400]), rng.choice([1, 2, 7, 150]), rng.choice([2, 2, 3, 5])
    y = np.r_[np.arange(K), rng.choice(K, m, p=rng.dirichlet(np.ones(K)))]
    X = rng.normal(size=(len(y), n)) + rng.choice([0, 1, 5]) * rng.normal(size=(K, n))[y]
    X = [X, X.round(), X * 10 ** rng.uniform(-2, 2, n), X + 1e6, X.astype(np.float32)][seed % 5]
    model = SVM(["rbf", "linear"][seed % 2], C=10 ** rng.uniform(-3, 3))
    assert_optimal(model.fit(X, y), X, y)


def test_unscaled_data_and_a_large_c_reach_the_optimum():
    X, y = load_breast_cancer(return_X_y=True)
    assert_optimal(SVM("linear", C=100).fit(X, y), X, y)
    X, y = make_moons(600, noise=0.4, random_state=0)
    assert_optimal(SVM(C=1e5).fit(X, y), X, y)


def test_many_copies_of_a_few_rows_reach_the_optimum():
    rng = np.random.default_rng(0)
    X, y = 1.0 * (rng.random((900, 6)) < 0.2), 1 * (rng.random(900) < 0.1)
    assert_optimal(SVM(C=40, gamma="auto").fit(X, y), X, y, slack=1.1e-3)


def test_what_rounding_prevents_is_not_claimed():
    X, y = table(200, 4, 2, flip_y=0.3)
    model = SVM("linear", tol=1e-20).fit(X, y)
    assert not model.converged_
    assert np.array_equal(model.predict(X), SVC(kernel="linear").fit(X, y).predict(X))


@pytest.mark.parametrize("scale", [1e-30, 1e9, 1e100])
def test_extreme_scales_end_and_say_whether_they_were_solved(iris, scale):
    X, y = iris.X * scale, iris.y
    assert SVM("linear").fit(X[:100], y[:100]).converged_  # These two can be separated.
    model = SVM("linear").fit(X[50:], y[50:])
    assert model.converged_ == (scale < 1)
    assert scale < 1 or model.score(X[50:], y[50:]) > 0.9


@both_kernels
def test_rows_that_are_all_equal(kernel):
    model = SVM(kernel).fit(np.ones((5, 2)), [0, 1, 1, 1, 0])
    assert model.converged_
    assert model.predict([[1, 1]]) == [1]


def test_a_small_store_of_kernel_values_changes_nothing(monkeypatch):
    monkeypatch.setattr(kernels, "KEPT_BYTES", 50_000)
    X, y = table(900, 5, 3, flip_y=0.2)
    assert_optimal(SVM().fit(X, y), X, y)


@both_kernels
def test_one_answer_even_where_duels_go_round_in_a_circle(kernel):
    X, y = table(120, 4, 7, flip_y=0.5)
    new = np.random.default_rng(0).normal(size=(2000, 4)) * np.geomspace(1, 1e3, 2000)[:, None]
    for step in mlcore.train(SVM(kernel), X, y):
        answers = step.model.predict(new)
        assert np.array_equal(step.model.predict_proba(new).argmax(axis=1), answers)
        assert np.array_equal(step.model.decision_function(new).argmax(axis=1), answers)


@both_kernels
@pytest.mark.parametrize(("n", "K"), [(4, 2), (200, 2), (10, 5)])
def test_probabilities_are_nearly_as_good_as_cross_validated_ones(kernel, n, K):
    X, y = table(1300, n, K, flip_y=0.05)
    peer = CalibratedClassifierCV(SVC(kernel=kernel), ensemble=False)
    ours, theirs = (
        mlcore.log_loss(y[300:], model.fit(X[:300], y[:300]).predict_proba(X[300:]))
        for model in (SVM(kernel), peer)
    )
    assert ours < 1.1 * theirs


@both_kernels
def test_a_pair_can_be_rebuilt_from_its_parts(iris, kernel):
    weights = np.arange(150) % 3  # Rows of weight 0 keep their numbers.
    model = SVM(kernel).fit(iris.X, iris.y, weights)
    assert np.array_equal(model.support_vectors_, iris.X[model.support_])
    assert np.array_equal(model.support_classes_, iris.y[model.support_])
    assert weights[model.support_].all()
    pair, f = model.pair(2, 1), model.pair_score(iris.X, 2, 1)
    vectors = model.support_vectors_[pair.support]
    k = iris.X @ vectors.T if kernel == "linear" else rbf_kernel(iris.X, vectors, model.gamma_)
    assert k @ pair.coefficients + pair.intercept == approx(f)
    if kernel == "linear":
        assert iris.X @ pair.weights + pair.intercept == approx(f)


def test_a_few_dozen_steps_and_any_round_can_be_the_last():
    X, y = make_moons(600, noise=0.4, random_state=0)
    steps = list(mlcore.train(SVM(C=1000), X, y))
    assert 12 < len(steps) < 60
    assert [step.model.converged_ for step in steps] == [False] * (len(steps) - 1) + [True]
    every = list(mlcore.train(SVM(C=1000), X, y, glimpse=0))
    assert len(every) == steps[-1].epoch
    assert np.array_equal(every[-1].model.alphas_, steps[-1].model.alphas_)
    with pytest.raises(Stopped):
        next(mlcore.train(SVM(), X, y, stop=lambda: True))


@pytest.mark.parametrize(
    "keywords",
    [{"kernel": "poly"}, {"C": 0}, {"gamma": "wide"}, {"gamma": -1}, {"tol": 0}],
    ids=str,
)
def test_senseless_keywords_are_refused(iris, keywords):
    with pytest.raises(mlcore.Refusal, match=next(iter(keywords))):
        SVM(**keywords).fit(iris.X, iris.y)


@pytest.mark.parametrize("damage", [lambda a: a[1:], lambda a: -1 - a], ids=["short", "negative"])
@pytest.mark.parametrize("name", ["support", "support_classes", "alphas", "intercepts", "gamma"])
def test_a_damaged_file_is_refused(iris, name, damage):
    model, file = SVM().fit(iris.X, iris.y), BytesIO()
    state = model.state()
    model.state = lambda: state | {name: damage(state[name])}
    mlcore.save(model, file)
    with pytest.raises(mlcore.Refusal, match="damaged"):
        mlcore.load(file.getvalue())


def test_a_tied_vote_ends_as_scikit_learns_does_with_either_rule():
    rng = np.random.default_rng(0)
    X, y, new = rng.normal(size=(120, 8)), np.arange(120) % 6, rng.normal(size=(400, 8))
    answers = []
    for break_ties in (False, True):
        ours = mlcore.SVM("linear", tol=1e-6, break_ties=break_ties).fit(X, y)
        answers.append(ours.predict(new))
        peer = SVC(kernel="linear", tol=1e-6, break_ties=break_ties).fit(X, y)
        assert np.mean(answers[-1] == peer.predict(new)) > 0.995
        assert np.array_equal(ours.predict_proba(new).argmax(axis=1), answers[-1])
    assert np.mean(answers[0] != answers[1]) > 0.05
