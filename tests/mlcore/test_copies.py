"""Copies of a row are told from coincidences, and groups stay on one side of every split."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlcore
from mlcore.data.copies import find_copies, group_copies


def votes(rng, m=400):
    """Two parties that mostly follow their line, some members more loyally than others."""
    party, loyalty = rng.integers(0, 2, m), rng.uniform(0.7, 1, (m, 1))
    return 1.0 * ((rng.random((m, 14)) < loyalty) == party[:, None]), party


def dice(rng, m=200, sides=6):
    X = rng.integers(0, sides, (m, 2))
    return 1.0 * X, 1 * (X.sum(axis=1) >= sides)


def dummies(rng):
    codes = rng.integers(0, 4, (300, 4))
    return np.eye(4)[codes].reshape(300, -1), codes[:, 0] % 2


def xor(rng):
    X = np.tile([[0.0, 0], [0, 1], [1, 0], [1, 1]], (25, 1))
    return X, 1 * (X[:, 0] != X[:, 1])


@pytest.mark.parametrize("make", [votes, dice, lambda rng: dice(rng, 150, 30), dummies, xor])
def test_rows_that_merely_coincide_are_not_copies(make):
    for seed in range(20):
        X, y = make(np.random.default_rng(seed))
        assert len(np.unique(X, axis=0)) < len(X)
        assert find_copies(X, y) is None


def test_the_built_in_data_has_no_copies(iris, digits):
    assert len(np.unique(iris.X, axis=0)) == 149
    for data in (iris, iris.select([2, 3]), digits):
        assert group_copies(data) is data


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("how", ["all", "a tenth", "the rare class"])
def test_copies_are_found(seed, how):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(200, 4)).round(1), 1 * (np.arange(200) < 20)
    X[rng.random(X.shape) < 0.03] = np.nan
    again = {
        "all": np.tile(np.arange(200), 3),
        "a tenth": rng.choice(200, 20),
        "the rare class": rng.choice(20, 160),
    }
    rows = rng.permutation(np.r_[:200, again[how]])
    groups = find_copies(X[rows], y[rows])
    assert np.array_equal(X[rows][groups], X[rows], equal_nan=True)
    assert len(set(zip(rows, groups, strict=True))) == 200


def test_a_table_of_few_values_that_is_written_out_twice_has_copies():
    X, y = votes(np.random.default_rng(0))
    assert find_copies(np.tile(X, (2, 1)), np.tile(y, 2)) is not None


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 20)), min_size=2, max_size=80),
    st.floats(0, 0.9),
    st.integers(0, 99),
)
def test_groups_are_never_parted(pairs, share, seed):
    y, groups = np.array(pairs).T
    splits = [mlcore.split(y, share, seed, groups)]
    assert set(y[splits[0][0]]) == set(y)
    if len(set(groups)) >= 3:
        splits += mlcore.folds(y, 3, seed, groups)
        assert sorted(np.concatenate([held for _, held in splits[1:]])) == list(range(len(y)))
        assert all(len(held) for _, held in splits[1:])
    for train, held in splits:
        assert sorted([*train, *held]) == list(range(len(y)))
        assert not set(groups[train]) & set(groups[held])


def test_grouped_splits_keep_the_classes_in_proportion():
    groups = np.repeat(np.arange(300), np.random.default_rng(0).integers(1, 6, 300))
    y = np.digitize(groups, [30, 120])
    parts = [mlcore.split(y, groups=groups), *mlcore.folds(y, groups=groups.astype(str))]
    for _, held in parts:
        assert np.bincount(y[held]) == pytest.approx(np.bincount(y) / 5, abs=5)
    assert set(mlcore.split(y, seed=1, groups=groups)[1]) != set(parts[0][1])


def test_a_class_that_lies_only_in_another_classs_group_is_still_trained_on():
    y, groups = np.array([0, 0, 1, 1, 1]), [0, 1, 1, 1, 1]
    assert all(set(y[mlcore.split(y, 0.9, seed, groups)[0]]) == {0, 1} for seed in range(8))


def test_groups_that_cannot_work_are_refused():
    with pytest.raises(mlcore.Refusal, match="each of the 4 rows"):
        mlcore.split([0, 0, 1, 1], groups=[1, 2])
    with pytest.raises(mlcore.Refusal, match="3 folds need"):
        mlcore.folds([0, 0, 1, 1], 3, groups=[1, 1, 2, 2])


@pytest.mark.parametrize("seed", range(4))
def test_each_class_of_two_recordings_has_one_held_out(seed):
    groups = np.repeat(range(4), 13)
    _, held = mlcore.split(groups // 2, 0.2, seed, groups)
    assert np.bincount(groups[held] // 2).tolist() == [13, 13]
