"""The models that can be compared: their main settings, and roughly how long each will take."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from classlab.catalog import MODELS, Kind
from classlab.catalog.calls import Call
from classlab.experiment.settings import write
from mlcore.arrays import Array


class Knob(NamedTuple):
    label: str
    options: tuple[Any, ...]
    default: Any
    none: str = "auto"  # What None means.

    def spell(self, value: Any) -> str:
        return self.none if value is None else write(value)


@dataclass(frozen=True)
class Entry:
    title: str
    call: Callable[..., Call]  # (X, y, seed, **knobs) → how to make the model for these rows
    knobs: dict[str, Knob]
    seconds: Callable[[int, int, int], float]  # (m, n, K) → a laptop's time, within a factor of 3
    images_only: bool = False

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: knob.default for name, knob in self.knobs.items()}


def _ours(kind: Kind) -> Entry:
    knobs = {
        "lam": Knob("λ", (0.0, 0.01, 0.1, 1.0, 10.0, 100.0), kind.defaults["lam"]),
        "epochs": Knob("Epochs", (None, 1, 3, 10, 30, 100, 300), None),
    }
    if hidden := getattr(kind.model, "hidden", None):
        knobs["hidden"] = Knob("Hidden units", tuple(sorted({hidden, (25,), *_LAYERS})), hidden)
    return Entry(
        f"{kind.title} (ours)",
        lambda X, y, seed, **keywords: Call(f"mlcore.{kind.model.__name__}", **keywords, seed=seed),
        knobs,
        kind.seconds,
        kind.images_only,
    )


def _bayes(X: Array, y: Array, seed: int, smoothing: Any) -> Call:
    if smoothing == "auto":  # A feature that never varies in a class would decide everything.
        frozen = any(np.ptp(X[y == k], axis=0).min() < 1e-6 for k in np.unique(y))
        smoothing = 0.05 if frozen else 1e-9
    return Call("sklearn.naive_bayes.GaussianNB", var_smoothing=smoothing)


def _tree(X: Array, y: Array, seed: int, depth: int | None) -> Call:
    return Call("sklearn.tree.DecisionTreeClassifier", max_depth=depth, random_state=seed)


def _forest(X: Array, y: Array, seed: int, trees: int, depth: int | None) -> Call:
    path = "sklearn.ensemble.RandomForestClassifier"
    return Call(path, n_estimators=trees, max_depth=depth, random_state=seed)


def _svm(X: Array, y: Array, seed: int, **keywords: Any) -> Call:
    kernel = "rbf" if "gamma" in keywords else "linear"
    # With break_ties, the answer is the class of the highest score, and so the most probable.
    svc = Call("sklearn.svm.SVC", kernel=kernel, **keywords, break_ties=True)
    return Call("classlab.compare.svm.WithProbabilities", svc)


def _mlp(X: Array, y: Array, seed: int, hidden: tuple[int, ...]) -> Call:
    epochs = 1000 if len(X) < 1000 else 200  # A small table makes only a few steps in each epoch.
    path = "sklearn.neural_network.MLPClassifier"
    return Call(path, hidden_layer_sizes=hidden, max_iter=epochs, random_state=seed)


def _logistic(X: Array, y: Array, seed: int, C: float, scheme: str) -> Call:
    path = "sklearn.linear_model.LogisticRegression"
    if scheme == "softmax":
        return Call(path, C=C, solver="newton-cg")  # The default solver stops short on digits.
    each = Call(path, C=C, solver="liblinear", random_state=seed)
    return Call("sklearn.multiclass.OneVsRestClassifier", each)


_C = Knob("C, which is 1/λ", (0.01, 0.1, 1.0, 10.0, 100.0), 1.0)
_DEPTH = Knob("Greatest depth", (None, 1, 2, 3, 5, 10, 20), None, "no limit")
_LAYERS = ((3,), (100,), (300,), (25, 50, 25))

ENTRIES = {name: _ours(kind) for name, kind in MODELS.items() if kind.by_gradient} | {
    "sklearn-bayes": Entry(
        "Naive Bayes",
        _bayes,
        {"smoothing": Knob("Smoothing", ("auto", 1e-9, 0.001, 0.05, 0.5), "auto")},
        lambda m, n, K: 1e-8 * m * n,
    ),
    "sklearn-tree": Entry("Decision tree", _tree, {"depth": _DEPTH}, lambda m, n, K: 8e-7 * m * n),
    "linear-svm": Entry("Linear SVM", _svm, {"C": _C}, lambda m, n, K: 1e-10 * m * m * (n + 300)),
    "rbf-svm": Entry(
        "RBF SVM",
        _svm,
        {"C": _C, "gamma": Knob("Gamma", ("scale", "auto", 0.01, 0.1, 1.0, 10.0), "scale")},
        lambda m, n, K: 1e-10 * m * m * (n + 100),
    ),
    "sklearn-forest": Entry(
        "Random forest",
        _forest,
        {"trees": Knob("Trees", (10, 30, 100, 300), 100), "depth": _DEPTH},
        lambda m, n, K: 5e-5 * m * n**0.5,
    ),
    "mlp": Entry(
        "MLP",
        _mlp,
        {"hidden": Knob("Hidden units", _LAYERS, (100,))},
        lambda m, n, K: 1.5e-6 * m * (n + 200),
    ),
    "logistic": Entry(
        "Logistic regression",
        _logistic,
        {"C": _C, "scheme": Knob("Scheme", ("softmax", "one-vs-rest"), "softmax")},
        lambda m, n, K: 3e-8 * m * (n + 50) * K,
    ),
}
PEERS = [name for name in ENTRIES if name not in MODELS]


class Choice(NamedTuple):
    """An entry with its knobs set."""

    entry: str
    knobs: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, entry: str, **knobs: Any) -> "Choice":
        return cls(entry, tuple((ENTRIES[entry].defaults | knobs).items()))

    @property
    def title(self) -> str:
        entry = ENTRIES[self.entry]
        changed = (
            f"{name.replace('lam', 'λ')} {entry.knobs[name].spell(value)}"
            for name, value in self.knobs
            if value != entry.knobs[name].default or self.entry == "mlp"
        )
        return ", ".join([entry.title, *changed])

    def call(self, X: Array, y: Array, seed: int) -> Call:
        return ENTRIES[self.entry].call(X, y, seed, **dict(self.knobs))

    def fit(self, X: Array, y: Array, seed: int) -> Any:
        return self.call(X, y, seed).build().fit(X, y)


# The Iris lesson's closing table, with the accuracy that it printed for each row.
IRIS_TABLE = {
    Choice.of("sklearn-bayes"): 0.96,
    Choice.of("sklearn-tree"): 1.0,
    Choice.of("linear-svm"): 0.9933,
    Choice.of("rbf-svm", gamma="auto"): 0.9867,
    Choice.of("sklearn-forest"): 1.0,
    Choice.of("mlp", hidden=(3,)): 0.633,
    Choice.of("mlp", hidden=(100,)): 0.98,
    Choice.of("mlp", hidden=(300,)): 0.98,
    Choice.of("mlp", hidden=(25, 50, 25)): 0.98,
}
