"""A model's estimate of its memory is true, and what would not fit is refused before it starts."""

import tracemalloc
from itertools import islice

import numpy as np
import pytest
from scipy import sparse

import mlcore
from classlab import experiment
from mlcore.optim.linear_solver import problem


def table(m, n, K):
    return np.random.default_rng(0).standard_normal((m, n)), np.arange(m) % K


@pytest.mark.parametrize(
    ("model", "shape"),
    [
        (mlcore.Softmax(), (6000, 4, 60)),
        (mlcore.Softmax(), (700, 1500, 40)),
        (mlcore.NeuralNet((200,)), (60, 1000, 2)),
        (mlcore.NeuralNet((200,), optimizer="lbfgs"), (60, 1000, 2)),
        (mlcore.DecisionTree(), (400, 2500, 2)),
    ],
)
def test_the_estimate_is_near_the_peak(model, shape):
    X, y = table(*shape)
    tracemalloc.start()
    for _ in islice(mlcore.train(model, X, y), 2 if model.step_name == "level" else 11):
        pass
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak / 1.5 < model.training_bytes(X, shape[2]) < 4 * peak


@pytest.mark.parametrize(
    ("model", "shape"),
    [
        (mlcore.Softmax(), (400_000, 1, 200)),
        (mlcore.SVM(), (400_000, 1, 200)),
        (mlcore.SVM("linear"), (200, 2400, 200)),
        (mlcore.NeuralNet((100_000, 100_000)), (10, 2, 2)),
    ],
)
def test_too_much_is_refused(model, shape):
    with pytest.raises(mlcore.Refusal, match="GB of memory"):
        model.fit(*table(*shape))


def test_a_wide_sparse_table_counts_by_its_weights():
    X = sparse.eye_array(100, 20_000, format="csr")
    with pytest.raises(mlcore.Refusal, match="GB of memory"):
        mlcore.NeuralNet((1024,) * 6, optimizer="lbfgs").fit(X, np.arange(100) % 2)


def test_the_rows_in_memory_count_too(iris):
    rows, model = experiment.split_and_prepare(iris, experiment.Settings("iris")), mlcore.SVM()
    model.most_bytes = model.training_bytes(rows.X, 3) + 1000
    model.fit(rows.X, rows.y)
    with pytest.raises(mlcore.Refusal, match="120 rows of 4 features and 3 classes"):
        rows.check_room(model)


def test_without_room_for_newton_the_optimum_is_still_found(monkeypatch):
    X, y = table(800, 5, 3)
    best = mlcore.Softmax().fit(X, y)
    monkeypatch.setattr(problem, "MOST_NEWTON_BYTES", 0)
    monkeypatch.delattr(problem, "Newton")
    assert mlcore.Softmax().fit(X, y).theta_ == pytest.approx(best.theta_, abs=1e-3)
    X[0, 0] = 1e15
    assert not mlcore.Softmax().fit(X, y).converged_
