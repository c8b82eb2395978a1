"""scikit-learn's models, each listed once: the twins of ours, and the peers that we have none of.

Each function takes a model's keywords and the rows to be fitted, and gives a constructor call.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

import mlcore
from classlab.catalog.calls import Call
from classlab.catalog.kinds import ByArea, Setting, Twin
from mlcore.arrays import Array
from mlcore.models.bayes import NaiveBayes
from mlcore.refusal import Refusal

Keywords = Mapping[str, Any]
LAYERS = ((3,), (25,), (100,), (300,), (25, 50, 25))  # The sizes of network that are on offer.
_MLP = "sklearn.neural_network.MLPClassifier"


@cache
def _has_alpha() -> bool:
    """From 1.10 on, scikit-learn takes λ itself, as alpha, and deprecates C."""
    return tuple(map(int, version("scikit-learn").split(".")[:2])) >= (1, 10)


def _logistic(lam: float) -> Call:
    C = 1 / lam if lam else Call("builtins.float", "inf")
    penalty = {"alpha": lam} if _has_alpha() else {"C": C}
    # The default solver stops short of the optimum on digits.
    return Call("sklearn.linear_model.LogisticRegression", **penalty, solver="newton-cg")


def one_vs_all(ours: Keywords, X: Array, y: Array) -> Call:
    return Call("sklearn.multiclass.OneVsRestClassifier", _logistic(ours["lam"]))


def softmax(ours: Keywords, X: Array, y: Array) -> Call:
    """For two classes scikit-learn keeps one w where we keep ±w/2, so its C is 2/λ."""
    return _logistic(ours["lam"] / 2 if len(np.unique(y)) == 2 else ours["lam"])


def network(ours: Keywords, X: Array, y: Array) -> Call:
    """scikit-learn divides its penalty by the rows of a batch, and we by all m rows."""
    plan = mlcore.NeuralNet(**ours).plan(len(y))
    batch = min(plan.batch_size, len(y))
    return Call(
        _MLP,
        hidden_layer_sizes=ours["hidden"],
        activation="logistic" if ours["activation"] == "sigmoid" else ours["activation"],
        alpha=ours["lam"] * batch / len(y),
        batch_size=batch,
        learning_rate_init=plan.learning_rate,
        max_iter=plan.epochs,
        n_iter_no_change=plan.epochs,  # Ours does not stop early either.
        random_state=ours["seed"],
    )


def neighbours(ours: Keywords, X: Array, y: Array) -> Call:
    k = min(ours["n_neighbors"], len(y))
    return Call("sklearn.neighbors.KNeighborsClassifier", n_neighbors=k)


def bayes(ours: Keywords, X: Array, y: Array) -> Call:
    if (smoothing := ours["var_smoothing"]) == "auto":  # scikit-learn needs to be told the number.
        smoothing = float(NaiveBayes("auto").fit(X, y).smoothing_)
    return Call("sklearn.naive_bayes.GaussianNB", var_smoothing=smoothing)


def word_bayes(ours: Keywords, X: Array, y: Array) -> Call:
    if X.min() < 0:
        raise Refusal("scikit-learn's MultinomialNB takes only counts, and no columns of numbers.")
    return Call("sklearn.naive_bayes.MultinomialNB", alpha=ours["alpha"])


def tree(ours: Keywords, X: Array, y: Array) -> Call:
    path = "sklearn.tree.DecisionTreeClassifier"
    return Call(path, max_depth=ours["max_depth"], random_state=ours["seed"])


def forest(ours: Keywords, X: Array, y: Array) -> Call:
    same = {word: ours[word] for word in ("n_estimators", "max_depth")}
    return Call("sklearn.ensemble.RandomForestClassifier", **same, random_state=ours["seed"])


def svm(ours: Keywords, X: Array, y: Array) -> Call:
    gamma = {"gamma": ours["gamma"]} if ours["kernel"] == "rbf" else {}
    keywords = {"kernel": ours["kernel"], "C": ours["C"], **gamma, "break_ties": ours["break_ties"]}
    return Call("sklearn.svm.SVC", **keywords)


@dataclass(frozen=True)
class Peer:
    """A model of scikit-learn's that is no twin. Its keywords are its settings, and `seed`."""

    title: str
    call: Twin
    settings: tuple[Setting, ...]
    seconds: Callable[[int, int, int], float]  # As for a `Kind`.
    by_area: ByArea = "none"
    takes_sparse: bool = True

    def suits(self, data: mlcore.Dataset) -> bool:
        return self.takes_sparse or not data.messages


def _boosting(given: Keywords, X: Array, y: Array) -> Call:
    path = "sklearn.ensemble.HistGradientBoostingClassifier"
    # Stopping early would set rows aside, and it refuses a class of one row.
    return Call(path, max_iter=given["rounds"], early_stopping=False, random_state=given["seed"])


def _mlp(given: Keywords, X: Array, y: Array) -> Call:
    epochs = 1000 if len(y) < 1000 else 200  # A small table makes only a few steps in each epoch.
    layers, seed = given["hidden"], given["seed"]
    return Call(_MLP, hidden_layer_sizes=layers, max_iter=epochs, random_state=seed)


PEERS = {
    "boosting": Peer(
        "Gradient boosting",
        _boosting,
        (
            Setting(
                "rounds",
                "Rounds",
                "Each round adds small trees that correct the mistakes of those before.",
                100,
                usual=(10, 30, 100, 300),
                scales_time=True,
                main=True,
            ),
        ),
        lambda m, n, K: 100 * (K if K > 2 else 1) * (5e-4 + 4e-5 * n + 4e-9 * m * (n + 30)),
        by_area="all",
        takes_sparse=False,
    ),
    "mlp": Peer(
        "Multi-layer perceptron",
        _mlp,
        (
            Setting(
                "hidden",
                "Hidden neurons",
                "The neurons in each layer of scikit-learn's network, trained in its usual way.",
                (100,),
                usual=LAYERS,
                main=True,
            ),
        ),
        lambda m, n, K: 1.5e-6 * m * (n + 200),
    ),
}
