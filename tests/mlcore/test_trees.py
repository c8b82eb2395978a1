from io import BytesIO

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import mlcore
from mlcore.models.growing.nodes import LEAF
from mlcore.models.tree import gini


def table(seed, m=300, n=6, K=4):
    """Values that float32 holds exactly, since scikit-learn's trees round to it."""
    X, y = make_classification(
        m, n, n_informative=n - 1, n_redundant=0, n_classes=K, random_state=seed
    )
    return X.astype(np.float32).astype(float), y


def impurity(y, weights, K):
    counts = np.bincount(y, weights, K)
    return counts.sum() * gini(counts)


@pytest.mark.parametrize("leaf", [1, 3])
@pytest.mark.parametrize("weighted", ["none", "whole", "any"])
@pytest.mark.parametrize("yes_or_no", [0, 3, 6])
def test_every_node_asks_the_best_question_that_scikit_learn_finds_for_its_rows(
    yes_or_no, weighted, leaf
):
    rng = np.random.default_rng([yes_or_no, leaf])
    X, y = table(rng.integers(999), m=60)
    X[:, :4] = X[:, :4].round()  # Equal values cannot be parted.
    X[:, :yes_or_no] = np.where(X[:, :yes_or_no] > 0, 2, -5)
    weights = {"none": np.ones(60), "whole": rng.integers(1, 4, 60), "any": rng.uniform(0.1, 9, 60)}
    w = weights[weighted]
    tree = mlcore.DecisionTree(min_samples_leaf=leaf).fit(X, y, None if weighted == "none" else w)
    nodes = tree.nodes_
    for depth in range(tree.depth_ + 1):
        at = tree.node_of(X, depth)
        for node in np.unique(at):
            rows = np.flatnonzero(at == node)
            assert nodes.counts(node, 4)[0] == approx(np.bincount(y[rows], w[rows], 4))
            stump = DecisionTreeClassifier(max_depth=1, min_samples_leaf=leaf)
            stump = stump.fit(X[rows], y[rows], w[rows]).tree_
            assert (nodes.feature[node] == LEAF) == (
                stump.node_count == 1 or len(set(y[rows])) == 1
            )
            if nodes.feature[node] != LEAF:
                right = X[rows, nodes.feature[node]] > nodes.threshold[node]
                ours = sum(impurity(y[rows][side], w[rows][side], 4) for side in (right, ~right))
                assert ours == approx((stump.impurity * stump.weighted_n_node_samples)[1:].sum())


@pytest.mark.parametrize(("m", "n", "K"), [(70_000, 4, 2), (1500, 40, 30), (1000, 8, 3)])
def test_without_ties_a_tree_equals_scikit_learns(m, n, K):
    X, y = table(1, m + 500, n, K)
    ours = mlcore.DecisionTree(max_depth=3, min_samples_leaf=20).fit(X[:m], y[:m])
    twin = DecisionTreeClassifier(max_depth=3, min_samples_leaf=20, random_state=0).fit(
        X[:m], y[:m]
    )
    assert ours.predict_proba(X[m:]) == approx(twin.predict_proba(X[m:]))


@pytest.mark.parametrize("yes_or_no", [False, True])
def test_weighted_rows_and_a_least_weight_give_scikit_learns_tree(yes_or_no):
    X, y = table(3, 3000, 12, 9)
    X, w = 1.0 * (X > 1) if yes_or_no else X, np.random.default_rng(0).lognormal(size=3000)
    keywords = {"max_depth": 4, "min_weight_fraction_leaf": 0.06}
    ours = mlcore.DecisionTree(**keywords).fit(X, y, w)
    twin = DecisionTreeClassifier(**keywords, random_state=0).fit(X, y, w)
    assert ours.predict_proba(X) == approx(twin.predict_proba(X))


@pytest.mark.parametrize("ratio", [1e7, 1e30, 1e-300])
def test_very_uneven_weights_do_not_stop_a_tree_early(ratio):
    X, y = table(4)
    assert mlcore.DecisionTree().fit(X, y, np.where(np.arange(300) % 7, 1, ratio)).score(X, y) == 1


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("around", [-3, 0, 1])
def test_values_that_differ_in_their_last_bit_are_told_apart(around, dtype):
    steps = np.random.default_rng(0).permutation(np.r_[-20:20, [3] * 9])
    X = (around + steps * np.spacing(dtype(around))).astype(dtype)[:, None]
    assert mlcore.DecisionTree().fit(X, steps % 3).score(X, steps % 3) == 1


def test_the_iris_lessons_tree_and_forest_learn_every_row(iris):
    for model in (mlcore.DecisionTree(), mlcore.RandomForest()):
        assert model.fit(iris.X, iris.y).score(iris.X, iris.y) == 1


def test_a_path_leads_to_the_rows_leaf(iris):
    tree = mlcore.DecisionTree().fit(iris.X, iris.y)
    path = tree.path(iris.X[70])
    assert path == [tree.node_of(iris.X[70:71], depth)[0] for depth in range(len(path))]
    assert tree.nodes_.counts(path[-1], 3)[0, [0, 2]].tolist() == [0, 0]


def test_equal_rows_with_different_labels_share_a_leaf():
    X, y = np.ones((4, 9)), [0, 0, 0, 1]
    assert mlcore.DecisionTree().fit(X, y).predict_proba(X[0])[0] == approx([0.75, 0.25])
    assert mlcore.RandomForest(300).fit(X, y).predict_proba(X[0])[0, 0] == approx(0.75, abs=0.05)


def test_timestamps_a_second_apart_are_told_apart():
    X = 1.7e9 + np.arange(8.0)[:, None]
    assert mlcore.DecisionTree().fit(X, np.arange(8) % 2).score(X, np.arange(8) % 2) == 1


@pytest.mark.parametrize("sparse", [False, True])
def test_a_forest_is_within_the_spread_of_scikit_learns(sparse):
    X, y = table(2, 2500, 16, 3)
    X = np.hstack([X > 1, np.zeros((2500, 30))]) if sparse else X

    def scores(make):
        return [make(seed).fit(X[:500], y[:500]).score(X[500:], y[500:]) for seed in range(5)]

    twin = scores(lambda seed: RandomForestClassifier(30, random_state=seed))
    ours = scores(lambda seed: mlcore.RandomForest(30, seed=seed))
    assert len(set(ours)) > 1
    assert np.mean(ours) == approx(np.mean(twin), abs=2.5 * np.std(twin, ddof=1))


def test_a_forest_is_the_mean_of_trees_on_bootstrap_samples(iris):
    forest = mlcore.RandomForest(7, max_depth=3).fit(iris.X, iris.y)
    trees = [forest.tree(number) for number in range(7)]
    each = [tree.predict_proba(iris.X) for tree in trees]
    assert forest.predict_proba(iris.X) == approx(np.mean(each, axis=0))
    samples = forest.nodes_.counts(forest.roots_, 3)
    assert samples.sum(axis=1).tolist() == [150] * 7
    assert len(np.unique(samples, axis=0)) > 4
    assert max(tree.depth_ for tree in trees) == 3


def test_a_forest_draws_the_same_rows_where_the_last_digits_differ():
    moons = mlcore.make_toy("moons", noise=0.3)
    here, elsewhere = (
        mlcore.RandomForest(5).fit(X, moons.y) for X in (moons.X, np.nextafter(moons.X, 9))
    )
    drawn = [forest.nodes_.counts(forest.roots_, 2).tolist() for forest in (here, elsewhere)]
    assert drawn[0] == drawn[1]


def test_a_file_whose_nodes_lead_in_a_circle_is_refused(iris):
    tree, file = mlcore.DecisionTree().fit(iris.X, iris.y), BytesIO()
    tree.nodes_.children[0] = 0
    mlcore.save(tree, file)
    with pytest.raises(mlcore.Refusal, match="damaged"):
        mlcore.load(file.getvalue())
