"""A support vector machine: the boundary that leaves the widest margin between two classes.

    f(x) = Σᵢ yᵢαᵢ k(xᵢ, x) + b,  with y = ±1

Training minimises ½‖w‖² + C · Σᵢ max(0, 1 − yᵢf(xᵢ)). The margin is where f lies between −1 and 1,
and only the rows on it, inside it or beyond it have α > 0. Those are the support vectors. The
kernel k is x·z, which draws a straight boundary, or exp(−γ‖x − z‖²), which can draw any curve.

With more classes, every pair has a machine of its own, and the class that wins most duels is the
answer. A step of training is a round of the solver.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from mlcore.activations import softmax
from mlcore.arrays import Array
from mlcore.data.examples import Examples
from mlcore.data.fingerprints import distinct_rows
from mlcore.models.support_vectors import MOST_WEIGHTS, SupportVectors, as_arrays, support_of
from mlcore.optim.svm_solver import calibration
from mlcore.optim.svm_solver.duels import Duels
from mlcore.optim.svm_solver.kernel_choice import kernel_for, spread
from mlcore.refusal import Refusal, choice, number
from mlcore.schedule import Schedule

STEP_GROWTH = 1.15  # Of the rounds, from one step that is shown to the next.
USUAL_SHARPNESS = 2.0  # Of the probabilities, until the last step calibrates them.
LEAST_LEAD = 1e-9  # Of the winner over the other classes, so that it is also the most probable.


@dataclass(eq=False)
class SVM(SupportVectors):
    """One machine for each pair of classes, as in scikit-learn's `SVC`. `kernel` comes first."""

    C: float = 1
    gamma: float | Literal["scale", "auto"] = "scale"
    tol: float = field(default=1e-3, kw_only=True)
    break_ties: bool = field(default=False, kw_only=True)

    step_name = "round"
    keeps_sparse = True

    def check_keywords(self) -> None:
        choice("kernel", self.kernel, ("rbf", "linear"))
        number("C", self.C, zero=False)
        number("tol", self.tol, zero=False)
        if isinstance(self.gamma, str):
            choice("gamma, unless it is a number,", self.gamma, ("scale", "auto"))
        else:
            number("gamma", self.gamma)

    def training_bytes(self, X: Array, K: int) -> float:
        m, n = X.shape
        return 30 * X.size + 70 * m * K + (32 * K**2 * n if self.kernel == "linear" else 0)

    def begin(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Examples:
        """Also note each example's row number, and how often it counts towards gamma="scale"."""
        examples = super().begin(X, y, sample_weight)
        labels = np.asarray(y).ravel()
        counts = np.ones(len(labels)) if sample_weight is None else np.asarray(sample_weight, float)
        self._numbers = np.flatnonzero((counts > 0) & np.isin(labels, self.classes_))
        self._counts = counts[self._numbers]
        return examples

    def learn(self, examples: Examples, schedule: Schedule) -> Iterator[float]:
        (X, y, weights), K = examples, len(self.classes_)
        if self.kernel == "linear" and K**2 * X.shape[1] > MOST_WEIGHTS:
            raise Refusal(
                "So many classes and features are too much for a linear SVM: try Softmax."
            )
        weights = np.ones(len(y)) if weights is None else weights
        # Copies become one heavier row, so neither they nor the order of rows alter the machine.
        distinct, copy_of = distinct_rows(X, y)
        totals = np.bincount(copy_of, weights)
        centre, variance = spread(X, distinct, np.bincount(copy_of, self._counts))
        named = {"auto": 1 / X.shape[1], "scale": 1 / (X.shape[1] * variance) if variance else 1}
        gamma = named[self.gamma] if isinstance(self.gamma, str) else self.gamma
        # Rounding errors in k add up over the rows, unless the scores come from exact weights.
        errors = 10 if self.kernel == "linear" else 2 * np.sqrt(len(totals))
        slack = self.tol / (errors * self.C * totals.max())
        kernel = kernel_for(self.kernel, X, distinct, y[distinct], K, centre, gamma, slack)
        duels = Duels(kernel, self.C * totals, self.tol, schedule.check_stop)

        def adopt(sharpness: float) -> None:
            alphas, intercepts = duels.machines()
            state = support_of(alphas[copy_of] * (weights / totals[copy_of])[:, None], X, y)
            state["support"] = self._numbers[state["support"]]
            state |= as_arrays(
                rows=self._numbers[-1] + 1,
                gamma=gamma,
                sharpness=sharpness,
                converged=duels.converged,
            )
            self.restore(state | {"centre": centre, "intercepts": intercepts})

        rounds, next_step = 0, 1.0
        for rounds, _ in enumerate(duels.rounds(), 1):
            if schedule.watched and (rounds >= next_step or schedule.due(rounds)):
                adopt(USUAL_SHARPNESS)
                yield rounds
            if rounds >= next_step:
                next_step = STEP_GROWTH * rounds
        adopt(calibration.sharpness(duels, totals))
        yield rounds + 1

    def scores(self, X: Array) -> Array:
        """The winner of the vote comes first, and each other class trails by its worst defeat."""
        return np.vstack([_standings(f, self.break_ties) for f in self._duels(X)])

    def probabilities(self, Z: Array) -> Array:
        return softmax(self.sharpness_ * Z)


def _standings(f: Array, break_ties: bool) -> Array:
    """Scores from the duels f. A tied vote goes to the first class, or to the largest sum of f."""
    wins = (f > 0).sum(axis=1)
    merit = f.sum(axis=1) if break_ties else 0
    winner = np.where(wins == wins.max(axis=0), merit, -np.inf).argmax(axis=0)
    Z = np.minimum(f.min(axis=1), -LEAST_LEAD).T
    Z[np.arange(len(Z)), winner] = -np.inf
    lead = -Z.max(axis=1)
    Z[np.arange(len(Z)), winner] = 0
    return Z + lead[:, None] / 2
