import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial.distance import cdist
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

import mlcore


def table(seed, n, scales=0, offset=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(260) % rng.integers(2, 9))
    X = rng.normal(size=(260, n)) + rng.normal(size=(9, n))[y]
    X = X * 10 ** rng.uniform(0, scales, n) + offset
    return X[:200], y[:200], X[200:]


@given(st.integers(0, 999), st.sampled_from([1, 3, 20, 90]), st.sampled_from([1, 4, 15, 200]))
def test_neighbours_vote_as_scikit_learns_do(seed, n, k):
    X, y, new = table(seed, n, scales=seed % 4)
    ours, twin = mlcore.KNeighbors(k).fit(X, y), KNeighborsClassifier(k).fit(X, y)
    assert ours.predict_proba(new) == approx(twin.predict_proba(new))
    assert np.array_equal(ours.predict(new), twin.predict(new))


def test_neighbours_are_right_in_small_clusters_far_apart():
    X, y, new = table(0, 30, offset=1e9)
    X[::2, 0] += 1e5
    new[::2, 0] += 1e5
    nearest, _ = mlcore.KNeighbors().fit(X, y).neighbours(new)
    assert np.array_equal(nearest, cdist(new, X).argsort(axis=1)[:, :5])


def test_neighbours_at_equal_distances_are_as_near_as_any():
    X, y, new = table(1, 20)
    X, new = 1.0 * (X > 1), 1.0 * (new > 1)
    nearest, _ = mlcore.KNeighbors().fit(X, y).neighbours(new)
    distances = cdist(new, X)
    assert np.take_along_axis(distances, nearest, 1) == approx(np.sort(distances)[:, :5])
    assert all(len(set(rows)) == 5 for rows in nearest)


def test_more_neighbours_than_rows_lets_every_row_vote():
    model = mlcore.KNeighbors(10).fit([[0], [1], [2]], ["a", "b", "b"])
    assert model.predict_proba([0])[0] == approx([1 / 3, 2 / 3])


@given(st.integers(0, 999), st.sampled_from([1, 5, 70]), st.sampled_from([1e-9, 0.05]))
def test_bayes_equals_scikit_learns(seed, n, smoothing):
    X, y, new = table(seed, n, scales=seed % 5, offset=seed % 2 * 1e6)
    ours = mlcore.NaiveBayes(smoothing).fit(X, y)
    twin = GaussianNB(var_smoothing=smoothing).fit(X, y)
    assert ours.predict_proba(new) == approx(twin.predict_proba(new), abs=1e-6)


def test_the_evidence_is_each_features_log_density_and_adds_up_to_the_score(iris):
    model, x = mlcore.NaiveBayes().fit(iris.X, iris.y), iris.X[70]
    expected = norm.logpdf(x, model.means_, model.variances_**0.5)
    assert model.evidence(x) == approx(expected)
    assert model.class_scores(x)[0] == approx(np.log(1 / 3) + expected.sum(axis=1))
    assert model.score(iris.X, iris.y) == 0.96


@pytest.mark.parametrize(("smoothing", "published"), [(1e-9, 0.612), (0.05, 0.816)])
def test_bayes_on_pixels_that_never_vary(digits, mnist_test, smoothing, published):
    model = mlcore.NaiveBayes(smoothing).fit(digits.X, digits.y)
    assert model.score(mnist_test.X, mnist_test.y) == approx(published, abs=0.001)


def test_weights_that_add_up_to_1_do_not_give_every_row_a_vote(iris):
    model = mlcore.KNeighbors().fit(iris.X, iris.y, np.full(150, 1 / 150))
    assert model.score(iris.X, iris.y) == mlcore.KNeighbors().fit(iris.X, iris.y).score(
        iris.X, iris.y
    )


def test_automatic_smoothing_suits_pixels_and_spares_columns_in_small_units(
    digits, mnist_test, iris
):
    model = mlcore.NaiveBayes("auto").fit(digits.X, digits.y)
    assert model.score(mnist_test.X, mnist_test.y) > 0.8
    grams, flag = np.random.default_rng(0).normal(4000, 800, 150), iris.y == 0
    X = np.column_stack([iris.X, grams, flag])
    assert mlcore.NaiveBayes("auto").fit(X, iris.y).score(X, iris.y) > 0.94
