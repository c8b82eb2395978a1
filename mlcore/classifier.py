"""Models that are trained by gradient: one flat vector gives scores, a cost and a gradient.

theta holds every layer's matrix Theta, end to end. A subclass says what shapes they have, how to go
forward through them, and how to go back. It knows no optimiser.
"""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array, pieces
from mlcore.data.examples import Examples
from mlcore.data.splits import one_hot
from mlcore.losses import Loss
from mlcore.model import Model
from mlcore.optim import lbfgs
from mlcore.optim.descent import follow_the_gradient
from mlcore.optim.objective import Objective
from mlcore.optim.plan import TrainingKeywords
from mlcore.refusal import Refusal
from mlcore.schedule import Schedule

SMALL = 50_000  # Up to this many values, float64 costs nothing. Above, float32 is twice as fast.
LBFGS_COPIES, DESCENT_COPIES = 32, 15  # Of theta, which the optimiser and the latest steps hold.


@dataclass(kw_only=True, eq=False)
class Classifier(TrainingKeywords, Model):
    """A model that learns by going down the gradient of its cost J."""

    step_name = "epoch"
    piece: ClassVar[int] = 4096  # Rows that go through at a time.

    @property
    @abstractmethod
    def loss(self) -> Loss:
        """How the scores are judged."""

    @abstractmethod
    def shapes(self, n: int, K: int) -> list[tuple[int, int]]:
        """Each layer's (units, 1 + inputs), for n features and K classes."""

    @abstractmethod
    def forward(self, Thetas: list[Array], X: Array) -> tuple[Array, Any]:
        """The scores Z, and whatever `backward` needs to know of how they came about."""

    @abstractmethod
    def backward(self, Thetas: list[Array], trace: Any, delta: Array, out: list[Array]) -> Any:
        """From delta = ∂J/∂Z, write each layer's ∂J/∂Theta into `out`."""

    def initial(self, rng: np.random.Generator) -> Array:
        """Zero biases, and random weights within ±√(6 / (inputs + units)), so that units differ."""
        layers = []
        for units, width in self.shapes_:
            limit = np.sqrt(6 / (width - 1 + units))
            W = rng.uniform(-limit, limit, (units, width - 1))
            layers.append(np.column_stack([np.zeros(units), W]).ravel())
        return np.concatenate(layers)

    def unpack(self, theta: Array) -> list[Array]:
        """Each layer's Theta, as a view into the flat vector."""
        Thetas, start = [], 0
        for units, width in self.shapes_:
            Thetas.append(theta[start : start + units * width].reshape(units, width))
            start += units * width
        return Thetas

    def weights_only(self, theta: Array) -> Array:
        """A copy of theta with 0 for every bias, because the penalty leaves biases out."""
        weights = theta.copy()
        for Theta in self.unpack(weights):
            Theta[:, 0] = 0
        return weights

    def scores_at(self, theta: Array, X: Array) -> Array:
        """Z: one score for each example and class."""
        Thetas = self.unpack(theta)
        parts = pieces(X.shape[0], self.piece)
        return np.concatenate([self.forward(Thetas, X[rows])[0] for rows in parts])

    def penalty(self, theta: Array, m: float) -> float:
        """λ/2m · Σ w²"""
        w = self.weights_only(theta).astype(np.float64)
        return float(self.lam / (2 * m) * (w @ w))

    def cost(self, theta: Array, X: Array, Y: Array) -> float:
        """J = 1/m · Σᵢ loss(zᵢ, yᵢ) + λ/2m · Σ w²"""
        losses = self.loss.value(self.scores_at(theta, X), Y)
        return float(losses.mean(dtype=np.float64)) + self.penalty(theta, len(Y))

    def gradient(
        self, theta: Array, X: Array, Y: Array, m: float | None = None, emphasis: Array | float = 1
    ) -> Array:
        """∂J/∂θ: the loss's slopes sent backward, plus λ/m · w.

        For a mini-batch, m is the size of the whole training set, so that λ means the same.
        `emphasis` is a column that makes some rows count for more than others.
        """
        Thetas, g = self.unpack(theta), np.empty_like(theta)
        Z, trace = self.forward(Thetas, X)
        delta = self.loss.slope(Z, Y) * (emphasis / len(Y))
        self.backward(Thetas, trace, delta, self.unpack(g))
        if self.lam:
            g += float(self.lam) / (m or len(Y)) * self.weights_only(theta)
        return g

    def problem(self, theta: Array, objective: Objective) -> lbfgs.Problem:
        """This model's cost, in the form that L-BFGS takes."""
        return lbfgs.AnyProblem(objective.cost, objective.gradient, theta)

    # The rest is what `Model` asks of every classifier.

    def learn(self, examples: Examples, schedule: Schedule) -> Iterator[float]:
        X, y, weights = examples
        plan, rng = self.plan(len(y)), np.random.default_rng(self.seed)
        Y = one_hot(y, len(self.classes_), _precision(X))
        first = self.initial(rng) if schedule.start is None else schedule.start
        theta = np.array(first, dtype=Y.dtype).ravel()
        if theta.size != self.n_parameters:
            raise Refusal(f"The starting parameters do not fit layers of shapes {self.shapes_}.")
        objective = Objective(self, X, Y, weights, schedule.check_stop)
        self.converged_ = False
        for epoch, self.theta_ in follow_the_gradient(objective, theta, plan, schedule, rng):
            yield epoch
        self.converged_ = objective.converged

    def scores(self, X: Array) -> Array:
        dtype = min(X.dtype, self.theta_.dtype)  # Where either is float32, float64 adds nothing.
        return self.scores_at(self.theta_.astype(dtype, copy=False), X.astype(dtype, copy=False))

    def probabilities(self, Z: Array) -> Array:
        return self.loss.probabilities(Z)

    def mean_loss(self, Z: Array, y: Array) -> float:
        return float(self.loss.value(Z, one_hot(y, Z.shape[1], Z.dtype)).mean(dtype=float))

    def training_cost(self, examples: Examples) -> float:
        X, y, weights = examples
        return Objective(self, X, one_hot(y, len(self.classes_)), weights).cost(self.theta_)

    def decision_function(self, X: ArrayLike) -> Array:
        scores = super().decision_function(X)
        # Two independent classes mirror each other, so the gap is twice the second one's score.
        return scores / 2 if scores.ndim == 1 and self.loss.independent else scores

    def check_keywords(self) -> None:
        self.plan(1)

    def training_bytes(self, X: Array, K: int) -> float:
        m, n = X.shape
        copies = LBFGS_COPIES if self.plan(m).optimizer == "lbfgs" else DESCENT_COPIES
        return _precision(X).itemsize * (2 * X.size + m * K + copies * self.count_parameters(n, K))

    def build(self, n: int, classes: Array) -> Self:
        self.shapes_ = self.shapes(n, len(classes))
        return super().build(n, classes)

    @property
    def n_parameters(self) -> int:
        return self.count_parameters(self.n_features_in_, len(self.classes_))

    def count_parameters(self, n: int, K: int) -> int:
        """The length that theta has for n features and K classes."""
        return sum(units * width for units, width in self.shapes(n, K))

    def at(self, theta: Array) -> Self:
        """A copy of this model with other parameters."""
        model = copy(self)
        model.theta_ = theta
        return model

    def restore(self, state: Mapping[str, Array]) -> Self:
        if state["theta"].shape != (self.n_parameters,) or state["theta"].dtype.kind != "f":
            raise ValueError("theta does not fit the layers.")
        self.theta_ = state["theta"]
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "theta_")

    def frame(self) -> Array:
        return self.theta_

    def rewind(self, frame: Array, X: Array, y: Array) -> Self:
        return self.at(frame)


def _precision(X: Array) -> np.dtype:
    return np.dtype(np.float64 if X.size <= SMALL else np.float32)
