"""A default `fit` on the course set, beside scikit-learn's newton-cg, with two threads each.

scikit-learn gets float32 rows and its own default tolerance; we get the rows as they are loaded.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

import mlcore
from benchmarks.measure import Row, in_turns, versus
from mlcore.arrays import Array
from mlcore.models.linear import Linear


def peer_fit(model: Linear, X: Array, y: Array, solver: str, tol: float) -> Array:
    """scikit-learn's theta for the same cost. A plain loop is its fastest one-vs-rest."""
    K, C = y.max() + 1, 1 / model.lam
    one_each = isinstance(model, mlcore.OneVsAll) and K > 2
    halves = K == 2 and isinstance(model, mlcore.Softmax)
    rows = []
    for labels in [y == k for k in range(K)] if one_each else [y]:
        peer = LogisticRegression(C=C * (1 + halves), solver=solver, tol=tol, max_iter=1000)
        rows.append(np.column_stack([peer.fit(X, labels).intercept_, peer.coef_]))
    Theta = np.vstack(rows).astype(float)
    return (Theta * np.array([[-1], [1]]) / (1 + halves) if K == 2 else Theta).ravel()


def default_fit(model: Linear, X: Array, y: Array, speedup: float) -> Row:
    """The row also says how far above the least cost each side stops."""
    peer = partial(peer_fit, model, X.astype(np.float32), y, "newton-cg", 1e-4)
    with threadpool_limits(2):
        ours, theirs = in_turns(partial(model.fit, X, y), peer)
    cost = partial(model.cost, X=X, Y=mlcore.one_hot(y))
    least = cost(type(model)(model.lam, tol=1e-7).fit(X, y).theta_)
    above = f"{cost(model.theta_) / least - 1:.3%} and {cost(peer()) / least - 1:.3%}"
    case = f"{type(model).__name__}, λ = {model.lam}, two threads"
    row = versus(case, ours, theirs, "newton-cg", speedup)
    return row._replace(measured=f"{row.measured}; {above} above the least cost")


def cases() -> Iterator[Row]:
    course = mlcore.load_digits()
    for kind, speedup in ((mlcore.OneVsAll, 8), (mlcore.Softmax, 3)):
        for lam in (0.1, 1):
            yield default_fit(kind(lam), course.X, course.y, speedup)
