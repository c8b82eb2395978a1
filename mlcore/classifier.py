"""What every model offers its user: fit, predict and score, in scikit-learn's manner."""

from copy import copy
from dataclasses import dataclass, fields
from math import ceil
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array, as_rows
from mlcore.metrics import accuracy
from mlcore.model import Model
from mlcore.optim import lbfgs
from mlcore.optim.optimizers import OPTIMIZERS
from mlcore.optim.plan import Plan
from mlcore.refusal import Refusal, choice, number, whole
from mlcore.training import train


@dataclass(kw_only=True, eq=False)
class Classifier(Model):
    """A model with its training keywords. None leaves the choice to the model."""

    lam: float = 0.0
    optimizer: str | None = None
    learning_rate: float | None = None
    decay: float | None = None
    epochs: int | None = None
    batch_size: int | None = None  # None is the full batch.
    passes: int = 1
    tol: float = 1e-5
    seed: int | None = 0

    usual_optimizer: ClassVar[str] = "adam"
    usual_rate: ClassVar[float] = 0.01
    usual_decay: ClassVar[float] = 0.0
    usual_updates: ClassVar[int] = 2000
    least_epochs: ClassVar[int] = 4
    kinds: ClassVar[dict[str, type["Classifier"]]] = {}  # By name, for model files.

    def __init_subclass__(cls) -> None:
        cls.kinds.setdefault(cls.__name__, cls)

    def plan(self, m: int) -> Plan:
        """How this model trains on m rows. A named optimiser keeps a constant rate by default."""
        number("lam", self.lam)
        if self.seed is not None:
            whole("seed", self.seed, least=0)
        name = self.usual_optimizer if self.optimizer is None else self.optimizer
        choice("optimizer", name, [*OPTIMIZERS, "lbfgs"])
        rate, decay = self.usual_rate, self.usual_decay
        if self.optimizer in OPTIMIZERS:
            rate, decay = OPTIMIZERS[name].usual_rate, 0.0
        if self.learning_rate is not None:
            rate = number("learning_rate", self.learning_rate, zero=False)
        batch = m if self.batch_size is None else whole("batch_size", self.batch_size)
        passes = whole("passes", self.passes)
        epochs = max(
            self.least_epochs, min(500, ceil(self.usual_updates / (passes * ceil(m / batch))))
        )
        if name == "lbfgs":
            epochs = 500
        return Plan(
            name,
            rate,
            decay if self.decay is None else number("decay", self.decay),
            batch,
            passes,
            epochs if self.epochs is None else whole("epochs", self.epochs),
            number("tol", self.tol),
        )

    def build(self, n: int, classes: Array) -> Self:
        """Fix the layers' shapes, for n features and these classes."""
        self.shapes_ = self.shapes(n, len(classes))
        self.n_features_in_, self.classes_ = n, classes
        return self

    def problem(self, theta: Array, X: Array, Y: Array) -> lbfgs.Problem:
        """This model's cost, in the form that L-BFGS takes."""
        X = X.astype(Y.dtype, copy=False)
        return lbfgs.AnyProblem(
            lambda theta: self.cost(theta, X, Y), lambda theta: self.gradient(theta, X, Y), theta
        )

    def fit(self, X: ArrayLike, y: ArrayLike, start: ArrayLike | None = None) -> Self:
        """Train to the end, from the parameters `start` if they are given."""
        for step in train(self, X, y, start=start):
            self.epochs_ = step.epoch
        return self

    def at(self, theta: Array) -> Self:
        """A copy of this model with other parameters, such as an earlier step's."""
        model = copy(self)
        model.theta_ = theta
        return model

    def class_scores(self, X: ArrayLike) -> Array:
        """The scores Z. A single row may be given on its own."""
        if not hasattr(self, "theta_"):
            raise Refusal("This model is not trained yet: call fit first.")
        X = as_rows(np.atleast_2d(X))
        if X.shape[1] != self.n_features_in_:
            raise Refusal(f"The model takes {self.n_features_in_} features, not {X.shape[1]}.")
        dtype = min(X.dtype, self.theta_.dtype)  # Where either is float32, float64 adds nothing.
        return self.scores(self.theta_.astype(dtype, copy=False), X.astype(dtype, copy=False))

    def predict(self, X: ArrayLike) -> Array:
        """The class with the highest score, for each row."""
        best = self.class_scores(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: ArrayLike) -> Array:
        """m × K probabilities, in the order of `classes_`. Each row sums to 1."""
        return self.loss.probabilities(self.class_scores(X).astype(np.float64))

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The accuracy on these rows."""
        return accuracy(y, self.predict(X))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {keyword.name: getattr(self, keyword.name) for keyword in fields(self)}

    def set_params(self, **keywords: Any) -> Self:
        for name, value in keywords.items():
            setattr(self, choice("The keyword", name, self.get_params()), value)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags  # Only scikit-learn calls this.

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())
