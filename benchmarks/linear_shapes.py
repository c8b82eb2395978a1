"""Linear models on tables of many shapes, to 0.1% of the optimum, beside the fastest other solver.

Each side gets the loosest tolerance that still gets there, and is timed over a whole `fit`.
scikit-learn gets float32 rows unless it needs float64; we get the rows as they are loaded.
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer, load_wine, make_classification
from sklearn.linear_model import LogisticRegression

import mlcore
from benchmarks.linear import peer_fit
from benchmarks.measure import Row, best, duration, versus
from classlab.catalog.gradient import PENALTY
from classlab.experiment.settings import Settings
from classlab.runs import sweeps
from mlcore.arrays import Array
from mlcore.models.linear import Linear

TOLERANCES = np.geomspace(1e-1, 1e-8, 15)


def loosest(fit: Callable[[float], Array], enough: Callable[[Array], bool], limit: float) -> float:
    """The time at the loosest sufficient tolerance, or infinity once it takes over `limit`."""
    first = perf_counter()
    for tol in TOLERANCES:
        began = perf_counter()
        theta, seconds = fit(tol), perf_counter() - began
        if enough(theta):
            return best(partial(fit, tol), repeats=7 if seconds > 0.05 else 30)
        if seconds > limit or perf_counter() - first > 6 * limit:
            break
    return np.inf


def race(case: str, model: Linear, X: Array, y: Array, speedup: float, *solvers: str) -> Row:
    Y, usual = mlcore.one_hot(y), model.tol

    def fit(tol: float) -> Array:
        return model.set_params(tol=tol).fit(X, y).theta_

    goal = 1.001 * model.cost(fit(1e-9), X, Y)

    def enough(theta: Array) -> bool:
        return model.cost(theta, X, Y) <= goal

    ours, default = loosest(fit, enough, np.inf), best(partial(fit, usual))
    theirs, winner = np.inf, ""
    for dtype in (np.float32, np.float64):
        for solver in solvers:
            peer = partial(peer_fit, model, X.astype(dtype), y, solver)
            if (seconds := loosest(peer, enough, min(1.5 * theirs, 50 * ours))) < theirs:
                theirs, winner = seconds, solver
        if np.isfinite(theirs) and X.size > 1e6:
            break
    row = versus(f"{type(model).__name__}, {case}", ours, theirs, winner, speedup)
    return row._replace(measured=f"{row.measured}; default `tol` {duration(default)}")


def tables(seed: int) -> Iterator[tuple[Any, ...]]:
    made = partial(make_classification, n_clusters_per_class=1, flip_y=0.03, random_state=seed)
    yield "tall 100,000 × 40", *made(100_000, 40, n_informative=15, n_redundant=10, n_classes=5)
    yield "tall 200,000 × 12, 2 classes", *made(200_000, 12, n_informative=6)
    yield "wide 300 × 5,000", *made(300, 5000, n_informative=60, n_redundant=200, n_classes=4)
    yield "wide 150 × 4,000, 2 classes", *made(150, 4000, n_informative=20)
    yield "square 1,200 × 1,000", *made(1200, 1000, n_informative=40, n_classes=3)
    tangled = made(500, 1000, n_informative=30, n_redundant=20, n_clusters_per_class=2)
    yield "tangled 500 × 1,000, 2 classes", *tangled
    yield "wide, unscaled 250 × 1,500", *made(250, 1500, n_informative=20, n_classes=3, scale=None)
    X, y = made(20_000, 30, n_informative=12, n_classes=4, scale=None, shift=None)
    yield "unscaled 20,000 × 30", X * np.geomspace(1e-3, 100, 30), y
    yield "unscaled wine", *load_wine(return_X_y=True)
    yield "unscaled breast cancer", *load_breast_cancer(return_X_y=True)


def sweep(course: mlcore.Dataset) -> Row:
    """The peer also starts each λ from the last one's answer, and only has to get within 0.1%."""
    ours = best(lambda: list(sweeps.sweep("lam", Settings(), course)))
    inner, outer = mlcore.split(course.y, sweeps.VALIDATION)
    X, y, Y = course.X[inner].astype(np.float32), course.y[inner], mlcore.one_hot(course.y[inner])
    models = [mlcore.OneVsAll(lam).fit(X, y) for lam in PENALTY.sweep]

    def path(tol: float) -> Array:
        Thetas = np.empty((len(models), 10, 401))
        for k in range(10):
            peer = LogisticRegression(solver="newton-cg", tol=tol, warm_start=True)
            for Theta, lam in zip(Thetas, PENALTY.sweep, strict=True):
                peer.set_params(C=1 / lam).fit(X, y == k)
                Theta[k] = np.r_[peer.intercept_, peer.coef_[0]]
        for W in Thetas[:, :, 1:].astype(np.float32):
            (X @ W.T).argmax(axis=1), (course.X[outer] @ W.T).argmax(axis=1)
        return Thetas

    def enough(Thetas: Array) -> bool:
        pairs = zip(models, Thetas, strict=True)
        return all(m.cost(T.ravel(), X, Y) <= 1.001 * m.cost(m.theta_, X, Y) for m, T in pairs)

    return versus("λ sweep of 8, one-vs-all", ours, loosest(path, enough, 60), "newton-cg", 4)


def cases() -> Iterator[Row]:
    warnings.simplefilter("ignore")
    course, mnist, iris = mlcore.load_digits(), mlcore.load_mnist(), mlcore.load_iris()
    for kind, speedup in ((mlcore.OneVsAll, 10), (mlcore.Softmax, 4)):
        yield race("MNIST, λ = 1", kind(), mnist.X, mnist.y, speedup, "newton-cg")
        every = ("newton-cholesky", "newton-cg", "lbfgs")
        yield race("Iris", kind(), iris.X, iris.y, 1, *every)
        for name, X, y in tables(seed=2028):
            solvers = every if X.shape[1] < 1000 else ("newton-cg", "lbfgs")
            yield race(name, kind(), X, y, 2, *solvers)
    yield sweep(course)
