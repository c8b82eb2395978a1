"""Neighbours, Bayes, trees, forests and SVMs beside their scikit-learn twins: fit and predict.

`python -m benchmarks.twins forest svm --seed 3` runs some of the models, on other tables.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from time import process_time
from typing import Any, NamedTuple

import numpy as np
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import mlcore
from benchmarks.measure import Row, versus
from mlcore.arrays import Array

TWINS: dict[str, tuple[Callable[[], Any], Callable[[], Any]]] = {
    "knn": (mlcore.KNeighbors, KNeighborsClassifier),
    "bayes": (mlcore.NaiveBayes, GaussianNB),
    "tree": (mlcore.DecisionTree, DecisionTreeClassifier),
    "forest": (mlcore.RandomForest, RandomForestClassifier),
    "svm": (mlcore.SVM, partial(SVC, cache_size=1000)),
    "linear-svm": (partial(mlcore.SVM, "linear"), partial(SVC, kernel="linear", cache_size=1000)),
}
# Rows, features and classes. The slow models get a share of the rows.
SHAPES = {
    "tall": (100_000, 30, 3),
    "wide": (400, 5000, 3),
    "few features": (50_000, 3, 2),
    "many classes": (20_000, 40, 60),
    "small": (600, 12, 2),
    "yes-or-no": (20_000, 100, 2),
    "one-hot": (10_000, 12, 3),
    "mostly zero": (4000, 1000, 4),
}
RECODINGS: dict[str, Callable[[Array], Array]] = {
    "yes-or-no": lambda X: 1.0 * (X > 1),
    "one-hot": lambda X: np.eye(25)[(4 * X + 12.5).clip(0, 24).astype(int)].reshape(len(X), -1),
    "mostly zero": lambda X: np.maximum(X - 2, 0),
}
QUICK = 0.02  # Seconds under which nobody would notice a difference.
SHARE_OF_ROWS = {"forest": 0.15, "svm": 0.12, "linear-svm": 0.06}


class Timed(NamedTuple):
    fit: float
    predict: float
    predicted: Array

    @property
    def seconds(self) -> float:
        return self.fit + self.predict


def timed(make: Callable[[], Any], X: Array, y: Array, new: Array) -> Timed:
    """The best of as many tries as fit in half a second."""
    tries: list[Timed] = []
    while sum(each.seconds for each in tries) < 0.5:
        began = process_time()
        model = make().fit(X, y)
        fitted = process_time()
        predicted = model.predict(new)
        tries.append(Timed(fitted - began, process_time() - fitted, predicted))
    return min(tries, key=lambda each: each.seconds)


def tables(model: str, seed: int) -> Iterator[tuple[str, Array, Array]]:
    digits = mlcore.load_digits()
    yield "digits", digits.X, digits.y
    for name, (m, n, K) in SHAPES.items():
        m = max(min(m, 1000), int(m * SHARE_OF_ROWS.get(model, 1)))
        useful = {"n_informative": min(n, 12), "n_redundant": 0}
        X, y = make_classification(m, n, n_classes=K, random_state=seed, **useful)
        X = (X - X.mean(axis=0)) / X.std(axis=0)
        X = RECODINGS[name](X) if name in RECODINGS else X
        yield f"{name}, {m:,} × {X.shape[1]:,}", X, y


def cases(models: Sequence[str] = tuple(TWINS), seed: int = 0, only: str = "") -> Iterator[Row]:
    for model in models:
        ours, twin = TWINS[model]
        for name, X, y in tables(model, seed):
            if only not in name:
                continue
            train, held = mlcore.split(y, seed=seed)
            we, they = (timed(make, X[train], y[train], X[held]) for make in (ours, twin))
            if they.seconds < 1:  # float32 can be its best. A long run is tried only once.
                narrow = X.astype(np.float32)
                again = timed(twin, narrow[train], y[train], narrow[held])
                they = min(they, again, key=lambda each: each.seconds)
            target = 2 if name == "digits" else 1
            row = versus(f"{model}, {name}", we.seconds, they.seconds, "scikit-learn", target)
            right = (f"{np.mean(each.predicted == y[held]):.1%}" for each in (we, they))
            more = (
                f"; prediction {they.predict / we.predict:.1f}×; agree "
                f"{np.mean(we.predicted == they.predicted):.2%}; right {' and '.join(right)}"
            )
            quick = max(we.seconds, they.seconds) < QUICK and name != "digits"
            yield row._replace(measured=row.measured + more, met=None if quick else row.met)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=list(TWINS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a part of the tables' names")
    args = parser.parse_args()
    with threadpool_limits(1):
        for row in cases(args.models, args.seed, args.only):
            print(f"{row.case}: {row.measured}", flush=True)
