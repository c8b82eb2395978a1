"""A support vector machine: the boundary that leaves the widest margin between two classes.

    f(x) = Σᵢ yᵢαᵢ k(xᵢ, x) + b,  with y = ±1

Training minimises ½‖w‖² + C · Σᵢ max(0, 1 − yᵢf(xᵢ)). The margin is where f lies between −1 and 1,
and only the rows on it, inside it or beyond it have α > 0. Those are the support vectors. The
kernel k is x·z, which draws a straight boundary, or exp(−γ‖x − z‖²), which can draw any curve.

With more classes, every pair has a machine of its own, and the class that wins most duels is the
answer. A step of training is a round of the solver.
"""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.activations import softmax
from mlcore.arrays import (
    CACHE_CELLS,
    Array,
    as_rows,
    is_sparse,
    pieces,
    squared_lengths,
    stored_like,
)
from mlcore.data.examples import Examples
from mlcore.data.fingerprints import distinct_rows
from mlcore.model import Model
from mlcore.optim.svm_solver import calibration
from mlcore.optim.svm_solver.duels import Duels
from mlcore.optim.svm_solver.kernels import PIECE_CELLS, Kernel, Linear, Radial
from mlcore.optim.svm_solver.sparse_kernels import SparseLinear, SparseRadial
from mlcore.refusal import Refusal, choice, number
from mlcore.schedule import Schedule

STEP_GROWTH = 1.15  # Of the rounds, from one step that is shown to the next.
USUAL_SHARPNESS = 2.0  # Of the probabilities, until the last step calibrates them.
SCORE_ERROR = 1e-4  # The most that rounding may add to a score, for the sake of speed.
MOST_WEIGHTS = 100_000_000  # Of all the linear machines together, which bounds the memory.
LEAST_LEAD = 1e-9  # Of the winner over the other classes, so that it is also the most probable.


class Pair(NamedTuple):
    """The machine of two classes. Its score is positive for the second, and ±1 on the margin."""

    support: Array  # Its support vectors, as positions in the model's `support_vectors_`.
    coefficients: Array  # yα for each of them.
    intercept: float
    weights: Array | None  # With the linear kernel, the score is weights·x + intercept.


@dataclass(eq=False)
class SVM(Model):
    """One machine for each pair of classes, as in scikit-learn's `SVC`.

    `support_vectors_` are the training rows numbered `support_`, sorted by `support_classes_`:
    positions in `classes_`. `alphas_[i, c]` is the α of vector i in its class's duel with c.
    """

    kernel: Literal["rbf", "linear"] = "rbf"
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

    def begin(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Examples:
        """Also note each example's row number, and how often it counts towards gamma="scale"."""
        examples = super().begin(X, y, sample_weight)
        labels = np.asarray(y).ravel()
        counts = np.ones(len(labels)) if sample_weight is None else np.asarray(sample_weight, float)
        self._numbers = np.flatnonzero((counts > 0) & np.isin(labels, self.classes_))
        self._counts = counts[self._numbers]
        return examples

    def learn(self, examples: Examples, schedule: Schedule) -> Iterator[float]:
        X, y, weights = examples
        if self.kernel == "linear" and len(self.classes_) ** 2 * X.shape[1] > MOST_WEIGHTS:
            raise Refusal(
                "So many classes and features are too much for a linear SVM: try Softmax."
            )
        weights = np.ones(len(y)) if weights is None else weights
        # Copies become one heavier row, so neither they nor the order of rows alter the machine.
        distinct, copy_of = distinct_rows(X, y)
        totals = np.bincount(copy_of, weights)
        centre, variance = _spread(X, distinct, np.bincount(copy_of, self._counts))
        named = {"auto": 1 / X.shape[1], "scale": 1 / (X.shape[1] * variance) if variance else 1}
        gamma = named[self.gamma] if isinstance(self.gamma, str) else self.gamma
        # Rounding errors in k add up over the rows, unless the scores come from exact weights.
        errors = 10 if self.kernel == "linear" else 2 * np.sqrt(len(totals))
        slack = self.tol / (errors * self.C * totals.max())
        kernel = self._kernel(X, distinct, y[distinct], centre, gamma, slack)
        duels = Duels(kernel, self.C * totals, self.tol, schedule.check_stop)

        def adopt(sharpness: float) -> None:
            alphas, intercepts = duels.machines()
            state = _support(alphas[copy_of] * (weights / totals[copy_of])[:, None], X, y)
            state["support"] = self._numbers[state["support"]]
            state |= _as_arrays(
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

    def _kernel(
        self, X: Array, rows: Array, y: Array, centre: Array, gamma: float, slack: float
    ) -> Kernel:
        if is_sparse(X):
            same = X[rows].astype(float), y, len(self.classes_)
            return SparseLinear(*same) if self.kernel == "linear" else SparseRadial(*same, gamma)
        shared = X, rows, y, len(self.classes_), centre, slack
        return Linear(*shared) if self.kernel == "linear" else Radial(*shared, gamma)

    def _duels(self, X: Array) -> Iterator[Array]:
        """K × K × rows, for some rows at a time: f of each class against each other."""
        K, width = len(self.classes_), 1 if is_sparse(self.support_vectors_) else X.shape[1]
        cells = max(K**2, width, len(self.support_) // K)
        for rows in pieces(X.shape[0], max(16, PIECE_CELLS // cells)):
            pulls = self._pulls(self._centred(X[rows]))
            yield pulls - pulls.swapaxes(0, 1) + self.intercepts_[:, :, None]

    def _centred(self, X: Array) -> Array:
        X = stored_like(X, self.support_vectors_)
        return X if is_sparse(X) else X - self.centre_

    def scores(self, X: Array) -> Array:
        """The winner of the vote comes first, and each other class trails by its worst defeat."""
        return np.vstack([_standings(f, self.break_ties) for f in self._duels(X)])

    def probabilities(self, Z: Array) -> Array:
        return softmax(self.sharpness_ * Z)

    def pair_score(self, X: ArrayLike, first: int = 0, second: int = 1) -> Array:
        """f(x) of two classes, given as positions in `classes_`. It is positive for the second."""
        self.require_trained()
        duels = self._only(first, second)._duels(as_rows(X, True, lone_row=True))
        return np.concatenate([f[int(second > first), int(first > second)] for f in duels])

    def _only(self, first: int, second: int) -> Self:
        """This model with just two of its classes, so that no other duel is fought."""
        both, kept = np.sort([first, second]), self.pair(first, second).support
        state = self.state() | {
            "support": self.support_[kept],
            "support_vectors": self.support_vectors_[kept],
            "support_classes": (self.support_classes_[kept] == both[1]).astype(int),
            "alphas": self.alphas_[np.ix_(kept, both)],
            "intercepts": self.intercepts_[np.ix_(both, both)],
        }
        return copy(self).build(self.n_features_in_, self.classes_[both]).restore(state)

    def duels(self, x: ArrayLike) -> Array:
        """K × K, for one row: f of each class against each other. It is positive for a win."""
        self.require_trained()
        return next(self._duels(as_rows(x, True, lone_row=True)))[:, :, 0]

    def pair(self, first: int = 0, second: int = 1) -> Pair:
        """The machine of two classes, given as positions in `classes_`."""
        self.require_trained()
        if first == second:
            raise Refusal("A pair needs two different classes.")
        own, alphas = self.support_classes_, self.alphas_
        signed = (own == second) * alphas[:, first] - (own == first) * alphas[:, second]
        support, b = np.flatnonzero(signed), float(self.intercepts_[second, first])
        if self.kernel != "linear":
            return Pair(support, signed[support], b, None)
        w = signed[support] @ self._centred(self.support_vectors_[support])
        return Pair(support, signed[support], b - float(w @ self.centre_), w)

    def state(self) -> dict[str, Array]:
        return super().state() | _as_arrays(
            rows=self.rows_, gamma=self.gamma_, sharpness=self.sharpness_, converged=self.converged_
        )

    def restore(self, state: Mapping[str, Array]) -> Self:
        self.support_, self.support_vectors_ = state["support"], state["support_vectors"]
        self.support_classes_, self.alphas_ = state["support_classes"], state["alphas"]
        self.centre_, self.intercepts_ = state["centre"], state["intercepts"]
        self.gamma_ = float(state["gamma"].item())
        self.sharpness_ = float(state["sharpness"].item())
        self.rows_ = int(state["rows"].item())
        self.converged_ = bool(state["converged"].item())
        own, n = self.support_classes_, self.n_features_in_
        S, K = len(own), len(self.classes_)
        shapes = {
            "support": (S,),
            "support_classes": (S,),
            "support_vectors": (S, n),
            "alphas": (S, K),
            "centre": (n,),
            "intercepts": (K, K),
        }
        if not (
            all(state[name].shape == shape for name, shape in shapes.items())
            and own.dtype.kind == self.support_.dtype.kind == "i"
            and (np.diff(own, prepend=0, append=K - 1) >= 0).all()
            and ((self.support_ >= 0) & (self.support_ < self.rows_)).all()
            and (self.alphas_ >= 0).all()
            and np.array_equal(self.intercepts_, -self.intercepts_.T)
            and (self.kernel != "linear" or K * K * n <= MOST_WEIGHTS)
            and self.gamma_ >= 0
            and self.sharpness_ > 0
        ):
            raise ValueError("The support vectors do not fit the model.")
        slack = SCORE_ERROR / (np.linalg.norm(self.alphas_, axis=0).max() or 1)
        kernel = self._kernel(
            self.support_vectors_, np.arange(S), own, self.centre_, self.gamma_, slack
        )
        self._pulls = kernel.pulls(self.alphas_)
        return self

    def frame(self) -> Array:
        """The sharpness, `converged_`, the intercepts, and the alphas of every training row."""
        alphas = np.zeros((self.rows_, len(self.classes_)))
        alphas[self.support_] = self.alphas_
        return np.concatenate(
            [[self.sharpness_, self.converged_], self.intercepts_.ravel(), alphas.ravel()]
        )

    def rewind(self, frame: Array, X: Array, y: Array) -> Self:
        K = len(self.classes_)
        sharpness, converged, table = np.split(frame.astype(float), [1, 2])
        intercepts, alphas = np.split(table.reshape(-1, K), [K])
        step = {"sharpness": sharpness, "converged": converged, "intercepts": intercepts}
        support = _support(alphas, as_rows(X, True), np.searchsorted(self.classes_, y))
        return copy(self).restore(self.state() | step | support)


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


def _as_arrays(**numbers: float) -> dict[str, Array]:
    return {name: np.array([value]) for name, value in numbers.items()}


def _support(alphas: Array, X: Array, y: Array) -> dict[str, Array]:
    """The rows that have any α, sorted by class."""
    rows = np.flatnonzero(alphas.any(axis=1))
    rows = rows[np.argsort(y[rows], kind="stable")]
    return {
        "support": rows,
        "support_vectors": X[rows],
        "support_classes": y[rows],
        "alphas": alphas[rows],
    }


def _spread(X: Array, rows: Array, counts: Array) -> tuple[Array, float]:
    """The mean of these rows, and the variance of all their cells together.

    Sparse rows are measured from 0 instead of their mean.
    """
    if is_sparse(X):
        X, shares, n = X[rows], counts / counts.sum(), X.shape[1]
        return np.zeros(n), shares @ squared_lengths(X) / n - (shares @ X).mean() ** 2
    shares, origin = counts / counts.sum(), X[rows[0]].astype(float)
    mean, square = np.zeros(X.shape[1]), 0.0
    for piece in pieces(len(rows), CACHE_CELLS // X.shape[1]):
        D = X[rows[piece]] - origin
        mean += shares[piece] @ D
        square += shares[piece] @ np.vecdot(D, D)
    return origin + mean, (square - mean @ mean) / len(mean) + (origin + mean).var()
