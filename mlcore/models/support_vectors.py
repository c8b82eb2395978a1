"""What a trained SVM keeps, and how each pair of its classes fights a duel over a row.

`support_vectors_` are the training rows numbered `support_`, sorted by `support_classes_`:
positions in `classes_`. `alphas_[i, c]` is the α of vector i in its class's duel with c.
"""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array, as_rows, is_sparse, pieces, stored_like
from mlcore.model import Model
from mlcore.optim.svm_solver.kernel_choice import kernel_for
from mlcore.optim.svm_solver.kernels import PIECE_CELLS
from mlcore.refusal import Refusal

SCORE_ERROR = 1e-4  # The most that rounding may add to a score, for the sake of speed.
MOST_WEIGHTS = 100_000_000  # Of all the linear machines together, which bounds the memory.


class Pair(NamedTuple):
    """The machine of two classes. Its score is positive for the second, and ±1 on the margin."""

    support: Array  # Its support vectors, as positions in the model's `support_vectors_`.
    coefficients: Array  # yα for each of them.
    intercept: float
    weights: Array | None  # With the linear kernel, the score is weights·x + intercept.


@dataclass(eq=False)
class SupportVectors(Model):
    """A machine for each pair of classes. `SVM` adds how they are trained, and how they vote."""

    kernel: Literal["rbf", "linear"] = "rbf"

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
        return super().state() | as_arrays(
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
        kernel = kernel_for(
            self.kernel,
            self.support_vectors_,
            np.arange(S),
            own,
            K,
            self.centre_,
            self.gamma_,
            slack,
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
        support = support_of(alphas, as_rows(X, True), np.searchsorted(self.classes_, y))
        return copy(self).restore(self.state() | step | support)


def as_arrays(**numbers: float) -> dict[str, Array]:
    return {name: np.array([value]) for name, value in numbers.items()}


def support_of(alphas: Array, X: Array, y: Array) -> dict[str, Array]:
    """The rows that have any α, sorted by class."""
    rows = np.flatnonzero(alphas.any(axis=1))
    rows = rows[np.argsort(y[rows], kind="stable")]
    return {
        "support": rows,
        "support_vectors": X[rows],
        "support_classes": y[rows],
        "alphas": alphas[rows],
    }
