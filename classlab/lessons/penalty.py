"""A curved boundary under each λ, with the bias left out of the penalty and with it put in."""

from functools import cache
from typing import NamedTuple

import numpy as np

import mlcore
from classlab.experiment.settings import Settings
from classlab.figures.boundary import Plane
from mlcore.activations import sigmoid
from mlcore.arrays import Array
from mlcore.optim.objective import Objective

LAMBDAS = (0.001, 0.01, 0.1, 1, 10, 100, 1000, 10_000)
SETTINGS = Settings(data="blobs", size=180, noise=0.25, degree=8, held_out=0.5, epochs=1000)


class _BiasPenalised(mlcore.OneVsAll):
    def weights_only(self, theta: Array) -> Array:
        return theta.copy()


class Fit(NamedTuple):
    """The boundary at one λ, and the figures that the lesson quotes."""

    figure: str
    loss: float
    squares: float  # Σ w²
    bias: float
    training: float  # Accuracies.
    held_out: float
    mean_h: float
    mean_h_if_penalised: float


@cache
def rows() -> tuple[mlcore.Dataset, mlcore.Dataset]:
    """The training and held-out points that the Train page gets from the same settings."""
    data = mlcore.make_toy(SETTINGS.data, SETTINGS.size, SETTINGS.noise, SETTINGS.seed)
    train, held = mlcore.split(data.y, SETTINGS.held_out, SETTINGS.seed)
    return data.take(train), data.take(held)


@cache
def fit(lam: float) -> Fit:
    """The boundary and accuracies of all three classifiers, and the numbers of class B's."""
    train, held = rows()
    model = mlcore.OneVsAll(lam)
    pipeline = mlcore.Pipeline(mlcore.Features(degree=SETTINGS.degree), model).fit(train)
    X, Y = pipeline.prepare(train.X), 1.0 * (train.y[:, None] == 1)
    theta = model.unpack(model.theta_)[0][1]

    # The linear models' own problem always spares the bias, so this takes the general one.
    other = _BiasPenalised(lam).build(X.shape[1], np.array([1]))
    problem = mlcore.Classifier.problem(other, theta.copy(), Objective(other, X, Y))
    penalised = [theta, *problem.descend(1e-8)][-1]  # It may need no step at all.
    Z, Z_penalised = other.scores_at(theta, X), other.scores_at(penalised, X)
    plane = Plane(train, held)
    return Fit(
        plane.of(pipeline) + plane.legend(),
        float(model.loss.value(Z, Y).mean()),
        float(theta[1:] @ theta[1:]),
        float(theta[0]),
        pipeline.score(train.X, train.y),
        pipeline.score(held.X, held.y),
        float(sigmoid(Z).mean()),
        float(sigmoid(Z_penalised).mean()),
    )
