"""Splits and metrics, against scikit-learn and SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import binomtest
from sklearn import metrics

import mlcore
from mlcore.metrics import accuracy_interval

class_sizes = st.lists(st.integers(1, 60), min_size=2, max_size=8)


@given(class_sizes, st.floats(0, 0.9), st.integers(0, 99))
def test_splits_are_stratified_seeded_and_complete(sizes, share, seed):
    y = np.repeat(range(len(sizes)), sizes)
    train, held = mlcore.split(y, share, seed)
    assert sorted([*train, *held]) == list(range(len(y)))
    assert set(y[train]) == set(y)
    assert np.bincount(y[held], minlength=len(sizes)) == approx(np.array(sizes) * share, abs=1.9)
    assert np.array_equal(mlcore.split(y, share, seed)[1], held)


def test_rows_sorted_by_class_come_out_shuffled(iris):
    train, held = mlcore.split(iris.y)
    assert np.bincount(iris.y[held]).tolist() == [10, 10, 10]
    assert len(set(iris.y[train[:12]])) == 3
    assert set(held) != set(mlcore.split(iris.y, seed=1)[1])


@given(class_sizes)
def test_folds_hold_each_row_out_once(sizes):
    y = np.repeat(range(len(sizes) + 1), [*sizes, 5])
    folds = mlcore.folds(y)
    assert sorted(np.concatenate([held for _, held in folds])) == list(range(len(y)))
    assert all(len({*train, *held}) == len(train) + len(held) == len(y) for train, held in folds)
    counts = [np.bincount(y[held], minlength=len(sizes) + 1) for _, held in folds]
    assert np.ptp(counts, axis=0).max() <= 1


@given(st.integers(0, 999), st.integers(2, 6))
def test_metrics_are_scikit_learns(seed, K):
    rng = np.random.default_rng(seed)
    y, P = rng.integers(K, size=15), rng.dirichlet(np.ones(K), 15)
    said, labels = P.argmax(axis=1), range(K)
    counts = mlcore.confusion(y, said, K)
    expected = metrics.precision_recall_fscore_support(y, said, labels=labels, zero_division=np.nan)
    assert np.array_equal(counts, metrics.confusion_matrix(y, said, labels=labels))
    assert np.array(mlcore.precision_recall(counts)) == approx(np.array(expected[:2]), nan_ok=True)
    assert mlcore.log_loss(y, P) == approx(metrics.log_loss(y, P, labels=labels))
    assert mlcore.accuracy(y, said) == metrics.accuracy_score(y, said)
    assert np.array_equal(mlcore.one_hot(y, K), np.eye(K)[y])


@given(st.integers(0, 30))
def test_the_interval_is_wilsons(right):
    expected = binomtest(right, 30).proportion_ci(method="wilson")
    assert accuracy_interval(right / 30, 30) == approx(tuple(expected), abs=1e-6)


@pytest.mark.parametrize("measure", [mlcore.accuracy, mlcore.balanced_accuracy, mlcore.f1])
def test_class_numbers_beside_class_names_are_refused(measure):
    with pytest.raises(mlcore.Refusal, match="one form"):
        measure([0, 1], ["cat", "dog"])


def test_log_loss_takes_the_second_class_alone():
    y, p = [0, 1, 1], [0.2, 0.7, 0.4]
    assert mlcore.log_loss(y, p) == approx(metrics.log_loss(y, p))
