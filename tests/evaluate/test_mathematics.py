"""mlcore/evaluation, against scikit-learn, SciPy and brute force."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.inspection import permutation_importance as their_importance

import mlcore
from mlcore.evaluation import calibration, groups, rescoring, thresholds
from mlcore.evaluation.importance import permutation_importance
from mlcore.evaluation.shares import shapley


@st.composite
def forecasts(draw):
    """Both outcomes, with probabilities that tie if they have few digits."""
    rng, m = np.random.default_rng(draw(st.integers(0, 999))), draw(st.integers(2, 200))
    p = rng.beta(0.5, 1, m).round(draw(st.sampled_from([0, 1, 2, 9])))
    return np.r_[True, False, rng.random(m - 2) < p[2:]], p


@given(forecasts())
def test_curves(forecast):
    cuts, counts = thresholds.curve(*forecast)
    expected = metrics.roc_curve(*forecast, drop_intermediate=False)
    np.testing.assert_allclose([counts.false_alarm_rate, counts.recall, cuts], expected)
    precision, _, _ = metrics.precision_recall_curve(*forecast)
    np.testing.assert_allclose(counts.precision[:0:-1], precision[:-1])
    area = metrics.average_precision_score(*forecast)
    assert thresholds.average_precision(counts) == pytest.approx(area)


@given(forecasts(), st.sampled_from([0, 0.1, 0.5, 1]))
def test_counts(forecast, at):
    positive, p = forecast
    (cleared, alarms), (missed, found) = metrics.confusion_matrix(positive, p >= at)
    assert thresholds.counts_at(positive, p, at) == (found, missed, alarms, cleared)
    assert thresholds.Counts.of(positive, p >= at) == (found, missed, alarms, cleared)


@given(forecasts(), st.sampled_from([0, 0.1, 1, 7, 1000]))
def test_no_threshold_is_cheaper_than_the_cheapest(forecast, miss):
    positive, p = forecast

    def cost(at):
        return miss * np.sum(positive & (p < at)) + np.sum(~positive & (p >= at))

    best = thresholds.cheapest(positive, p, miss, 1)
    assert cost(best) == pytest.approx(min(map(cost, [*p, np.inf])))
    assert best in (0, np.inf) or best not in p


def test_of_two_cheapest_thresholds_the_one_nearer_to_the_theorys_is_taken():
    positive, p = np.array([0, 1, 0, 0, 1], bool), np.array([0.05, 0.4, 0.5, 0.6, 0.95])
    assert 0.05 < thresholds.cheapest(positive, p, 2, 1) < 0.4  # Above 0.6, the cost is 2 as well.


def test_a_probability_that_falls_short_only_by_rounding_reaches_the_threshold():
    p = np.array([0.7 - 0.4, 0.2999])
    P = np.c_[1 - p, p]
    assert p[0] < 0.3
    assert mlcore.Threshold("yes", 0.3).choose(np.log(P), P, 1).tolist() == [1, 0]


def test_true_probabilities_give_the_threshold_of_decision_theory():
    rng = np.random.default_rng(0)
    p = rng.random(100_000)
    assert thresholds.cheapest(rng.random(len(p)) < p, p, 9, 1) == pytest.approx(0.1, abs=0.02)
    with pytest.raises(mlcore.Refusal, match="must cost something"):
        thresholds.cheapest(p > 0.5, p, 0, 0)


@given(forecasts())
def test_calibration(forecast):
    bands = calibration.reliability(*forecast)
    true, promised = calibration_curve(*forecast, n_bins=10)
    np.testing.assert_allclose([band.came_true.share for band in bands], true)
    np.testing.assert_allclose([band.promised for band in bands], promised)
    assert calibration.brier(*forecast) == pytest.approx(metrics.brier_score_loss(*forecast))


def test_calibration_error_weighs_bands_by_their_rows():
    bands = calibration.reliability(np.array([0, 0, 0, 1], bool), np.array([0.1, 0.1, 0.1, 0.5]))
    assert calibration.calibration_error(bands) == pytest.approx((3 * 0.1 + 0.5) / 4)


def test_rates_have_wilsons_interval():
    some, none = groups.rates(np.arange(20) < 7, np.zeros(20, int), 2)
    assert some.interval == pytest.approx(binomtest(7, 20).proportion_ci(method="wilson"))
    assert np.isnan([none.share, *none.interval]).all()


@given(st.lists(st.floats(-1e12, 1e12) | st.sampled_from([0, 1, np.nan]), min_size=1))
def test_no_band_is_empty(values):
    known = np.array([0.5, *(value for value in values if value == value)])
    edges = groups.band_edges(np.array([0.5, *values]))
    assert np.bincount(edges.searchsorted(known, "right"), minlength=len(edges) + 1).all()
    assert bool(len(edges)) == (len(set(known)) > 1)


def test_bands_have_round_edges():
    assert groups.band_edges(np.linspace(1.3, 80.7, 500)).tolist() == [20, 40, 60]


MODELS = [
    mlcore.Softmax(),
    mlcore.KNeighbors(),
    mlcore.DecisionTree(),
    mlcore.DecisionTree(max_depth=2),
    mlcore.RandomForest(n_estimators=50),
    mlcore.RandomForest(n_estimators=27, max_depth=3),
]


@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
def test_importance_is_scikit_learns(iris, model):
    X = np.column_stack([iris.X, iris.X[:, 2] > 4, np.ones(150)])
    model.fit(X[::2], iris.y[::2])
    X, y = X[1::2], iris.y[1::2]
    falls = permutation_importance(
        rescoring.for_model(model, X, winner_only=True),
        lambda Z: np.mean(Z.argmax(1) == y),
        X,
        np.c_[:6],
        4,
        seed=3,
    )
    expected = their_importance(model, X, y, n_repeats=4, random_state=3).importances
    np.testing.assert_allclose(list(falls), expected, atol=1e-12)


def test_a_forest_is_rescored_right_after_several_columns_change(digits):
    forest, X = mlcore.RandomForest(44).fit(digits.X[::20], digits.y[::20]), digits.X[1::50]
    new, part = X.copy(), list(range(180, 230))
    new[:, part] = X[::-1, part]
    found = rescoring.for_model(forest, X)(part)(new)
    np.testing.assert_allclose(found, forest.class_scores(new), atol=1e-9)
    quick = rescoring.for_model(forest, X, winner_only=True)(part)(new)
    assert np.array_equal(quick.argmax(axis=1), found.argmax(axis=1))


def test_shares_add_up_and_approach_shapleys_values():
    def f(X):
        return X[:, 0] * X[:, 1] * X[:, 2] + np.sin(X[:, 0])

    x, start, exact = np.array([1.0, 2, 3, 4]), np.array([0.5, 0, -1, 7]), np.zeros(4)
    for order in permutations(range(4)):
        row = start[None].copy()
        for j in order:
            before, row[0, j] = f(row)[0], x[j]
            exact[j] += (f(row)[0] - before) / 24
    found = shapley(f, x, np.tile(start, (3000, 1)), np.arange(4))
    np.testing.assert_allclose(found.shares, exact, atol=0.03)
    assert found.shares[3] == 0
    assert found.answer == pytest.approx(f(x[None])[0])


def test_a_linear_functions_shares_are_its_terms():
    starts, w = np.random.default_rng(0).normal(size=(9, 3)), np.array([2.0, -1, 5])
    found = shapley(lambda X: X @ w, np.ones(3), starts, np.array([0, 1, 1]))
    terms = w * (1 - starts.mean(axis=0))
    np.testing.assert_allclose(found.shares, [terms[0], terms[1:].sum()])


def test_copies_leave_a_groups_interval_as_wide_as_it_was():
    hit, group = np.arange(30) % 3 > 0, np.arange(30) % 2
    rows = np.repeat(np.arange(30), 4)
    copied = groups.rates(hit[rows], group[rows], 2, rows)
    for once, four_times in zip(groups.rates(hit, group, 2), copied, strict=True):
        assert four_times.rows == 60 and four_times.interval == pytest.approx(once.interval)
