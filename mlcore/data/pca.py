"""Principal component analysis: the few directions along which the rows spread the most.

Centre the m × n rows X, and let Σ = XᵀX / (m − 1) be their covariance. Along a unit vector v they
have the variance vᵀΣv. It is largest for Σ's first eigenvector, where it equals the eigenvalue;
at right angles to that it is largest for the second, and so on.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array
from mlcore.data.columns import column_names, in_order
from mlcore.refusal import Refusal, whole

ROUNDING = 1e-12  # An eigenvalue below this share of their sum is rounding error, not spread.


@dataclass(eq=False)
class PCA:
    """Gives each row its place along the first `n_components` directions.

    `components_` has a direction in each row, and `explained_variance_ratio_` the share of all the
    variance that lies along it. If the rows spread in fewer directions, the rest are all zeros.
    """

    n_components: int = 2

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """y is ignored. scikit-learn's pipelines pass it to every step."""
        self.names_ = column_names(X)
        X, k = np.asarray(X, float), whole("n_components", self.n_components)
        if X.ndim != 2 or not len(X) or not np.isfinite(X).all():
            raise Refusal("PCA needs rows of numbers, with no gaps.")
        self.mean_ = X.mean(axis=0)
        X = X - self.mean_
        total = np.sum(X**2) or 1.0
        spreads, V = _eigenvectors(X, k)
        real = np.flatnonzero(spreads > ROUNDING * total)

        self.components_, self.explained_variance_ratio_ = np.zeros((k, X.shape[1])), np.zeros(k)
        for i in real:
            v = V[:, i] / np.linalg.norm(V[:, i])
            self.components_[i] = v * np.sign(v[np.abs(v).argmax()])  # −v would do as well as v.
            self.explained_variance_ratio_[i] = spreads[i] / total
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Z = (X − mean) Vᵀ"""
        X = X if self.names_ is None else in_order(X, self.names_)
        return (np.asarray(X, float) - self.mean_) @ self.components_.T

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        return self.fit(X).transform(X)


def _eigenvectors(X: Array, k: int) -> tuple[Array, Array]:
    """The k largest eigenvalues of XᵀX, and an eigenvector for each as a column.

    With more columns than rows, XXᵀ is the smaller matrix. It has the same eigenvalues, and if
    XXᵀu = λu, then XᵀX(Xᵀu) = λ(Xᵀu).
    """
    wide = X.shape[1] > len(X)
    values, vectors = np.linalg.eigh(X @ X.T if wide else X.T @ X)  # From the smallest up.
    values, vectors = values[::-1][:k], vectors[:, ::-1][:, :k]
    return values, X.T @ vectors if wide else vectors
