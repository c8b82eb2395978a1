"""Networks beside scikit-learn and PyTorch, prediction, and the cost of importing mlcore."""

import subprocess
import sys
import warnings
from collections.abc import Iterator
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits
from torch import nn

import mlcore
from benchmarks.measure import Row, best, duration, in_turns, versus
from mlcore.arrays import Array


def torch_fit(network: Any, model: mlcore.Classifier, X: Array, y: Array) -> Any:
    """The same steps as `model` takes, with PyTorch's fused Adam."""
    plan, rows, labels = model.plan(len(X)), torch.from_numpy(X), torch.from_numpy(y)
    optimizer = torch.optim.Adam(network.parameters(), plan.learning_rate, fused=True)
    batches = (b for _ in range(plan.epochs) for b in torch.randperm(len(X)).split(plan.batch_size))
    for t, batch in enumerate(batches):
        optimizer.param_groups[0]["lr"] = plan.learning_rate / (1 + plan.decay * t)
        optimizer.zero_grad()
        nn.functional.cross_entropy(network(rows.index_select(0, batch)), labels[batch]).backward()
        optimizer.step()
    return network


def torch_score(network: Any, data: mlcore.Dataset) -> float:
    with torch.no_grad():
        return mlcore.accuracy(data.y, network(torch.from_numpy(data.X)).argmax(1).numpy())


def same_steps(units: int, train: mlcore.Dataset, test: mlcore.Dataset) -> Row:
    X, y = train.X[:20_000], train.y[:20_000]
    ours = mlcore.NeuralNet((units,), optimizer="adam", learning_rate=0.003, epochs=5)
    mlp = MLPClassifier((units,), alpha=0, learning_rate_init=0.003, max_iter=5, random_state=0)

    def torch_run() -> Any:
        layers = nn.Sequential(nn.Linear(400, units), nn.ReLU(), nn.Linear(units, 10))
        return torch_fit(layers, ours, X, y)

    W, batch = np.ones((units, 400), np.float32), X[:200]
    with threadpool_limits(2):
        torch.set_num_threads(2)
        seconds, *others = in_turns(partial(ours.fit, X, y), partial(mlp.fit, X, y), torch_run)
        floor = 500 * best(lambda: batch.T @ (batch @ W.T), 200)  # The first layer's two products.
    fastest, peer = min(zip(others, ("scikit-learn", "PyTorch"), strict=True))
    row = versus(f"400-{units}-10, 5 epochs of 20,000, two threads", seconds, fastest, peer, 2)
    theirs = max(mlp.score(test.X, test.y), torch_score(torch_run(), test))
    accuracies = f"{ours.score(test.X, test.y):.1%} against {theirs:.1%}"
    return row._replace(measured=f"{row.measured}; {accuracies}; products alone {duration(floor)}")


def to_target(train: mlcore.Dataset, test: mlcore.Dataset, seed: int) -> tuple[float, float]:
    """Seconds until an epoch ends with 97.5% on MNIST test: ours, and scikit-learn's MLP."""
    steps = mlcore.train(model := mlcore.NeuralNet(seed=seed), train.X, train.y)
    ours = next((s.seconds for s in steps if model.score(test.X, test.y) >= 0.975), np.inf)
    mlp, theirs = MLPClassifier(random_state=np.random.RandomState(seed)), 0.0
    while not theirs or mlp.score(test.X, test.y) < 0.975:
        began = perf_counter()
        mlp.partial_fit(train.X, train.y, classes=range(10))
        theirs += perf_counter() - began
    return ours, theirs


def prediction(train: mlcore.Dataset, test: mlcore.Dataset) -> Iterator[Row]:
    X, y = train.X[:2000], train.y[:2000]
    for ours, peer in (
        (mlcore.Softmax(), LogisticRegression(solver="newton-cg")),
        (mlcore.NeuralNet((100,), epochs=3), MLPClassifier(max_iter=3)),
    ):
        for rows, speedup in ((1, 2), (10_000, 1)):
            mine, theirs = (
                best(partial(m.fit(X, y).predict, test.X[:rows]), 200) for m in (ours, peer)
            )
            yield versus(
                f"{type(ours).__name__}.predict, {rows:,}", mine, theirs, "scikit-learn", speedup
            )


def importing() -> Row:
    def run(code: str) -> float:
        return best(partial(subprocess.check_call, [sys.executable, "-c", code]))

    extra = run("import mlcore; mlcore.load_digits()") - run("import numpy")
    return Row(
        "`import mlcore` and the course set, beyond NumPy", duration(extra), "0.3 s", extra <= 0.3
    )


def cases() -> Iterator[Row]:
    warnings.simplefilter("ignore")
    torch.manual_seed(0)
    train, test = mlcore.load_mnist(), mlcore.load_mnist("test")
    yield from (same_steps(units, train, test) for units in (25, 100))
    ours, theirs = np.median([to_target(train, test, seed) for seed in range(3)], axis=0)
    yield versus("Default NeuralNet to 97.5%, median of 3 seeds", ours, theirs, "scikit-learn", 4)
    yield from prediction(train, test)
    yield importing()
