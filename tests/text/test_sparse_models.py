import io

import numpy as np
import pytest
from scipy import sparse
from sklearn import neighbors, svm, tree

import mlcore


@pytest.fixture(scope="module")
def rows():
    """Signed values, mostly zeros, of three classes."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(240, 30)) * (rng.random((240, 30)) < 0.3)
    y = (X[:, :9].reshape(-1, 3, 3).sum(axis=2) + rng.normal(0, 0.1, (240, 3))).argmax(axis=1)
    return sparse.csr_array(X[:180]), y[:180], sparse.csr_array(X[180:])


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (mlcore.KNeighbors(3), neighbors.KNeighborsClassifier(3)),
        (mlcore.SVM("linear"), svm.SVC(kernel="linear")),
        (mlcore.SVM("rbf", tol=1e-7), svm.SVC(tol=1e-7)),
        (mlcore.DecisionTree(3), tree.DecisionTreeClassifier(max_depth=3, random_state=0)),
    ],
    ids=lambda model: type(model).__name__,
)
def test_sparse_rows_give_the_answers_of_scikit_learn(rows, ours, theirs):
    X, y, new = rows
    expected = theirs.fit(X.toarray(), y).predict(new.toarray())
    assert (ours.fit(X, y).predict(new) == expected).all()
    assert (ours.predict(new.toarray()) == expected).all()
    mlcore.save(ours, file := io.BytesIO())
    assert (mlcore.load(file.getvalue()).predict(new) == expected).all()
    assert (ours.fit(X.toarray(), y).predict(new) == expected).all()


def test_a_sparse_forest_differs_from_a_dense_one_only_by_chance(rows):
    X, y, new = rows
    ours, dense, other = (
        mlcore.RandomForest(40, seed=seed).fit(form, y).predict_proba(new)
        for seed, form in enumerate([X, X.toarray(), X.toarray()])
    )
    assert np.abs(ours - dense).mean() < 1.3 * np.abs(other - dense).mean()


def test_a_network_has_the_same_gradient_on_sparse_rows(rows):
    X, y, _ = rows
    model = mlcore.NeuralNet((5,), epochs=1).fit(X, y)
    ours, dense = (model.gradient(model.theta_, A, mlcore.one_hot(y)) for A in (X, X.toarray()))
    assert ours == pytest.approx(dense)
