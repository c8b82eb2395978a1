"""Each function of the exercise, written so that mistakes can be switched on, alone or together.

With none switched on, it is the right answer.
"""

import math
from collections.abc import Collection
from typing import Any

import numpy as np

from classlab.exercise.mistakes import Mistake as M
from mlcore import activations
from mlcore.arrays import Array

Made = Collection[M]


def factor(made: Made, factors: dict[M, float]) -> float:
    """The product of the factors of those mistakes that are made."""
    return math.prod(factors.get(mistake, 1) for mistake in made)


def _exponent(made: Made) -> int:
    return -1 if M.EXPONENT_SIGN in made else 1


def sigmoid(z: Array, made: Made = ()) -> Array:
    if not made:
        return activations.sigmoid(np.asanyarray(z))
    e = np.exp(z if M.EXPONENT_SIGN in made else -z) * (-1 if M.DENOMINATOR_SIGN in made else 1)
    return 1 + e if M.NO_BRACKETS in made else 1 / (1 + e)


def hypothesis(theta: Array, X: Array, made: Made = ()) -> Array:
    return sigmoid(np.asarray(X) @ np.ravel(theta), made)


def _parts(theta: Array, X: Array, lam: float, made: Made) -> tuple[Array, float, Array, float]:
    """What the cost and gradient share: h, the mean's factor, the weights and their factor."""
    theta, X = np.ravel(theta).astype(float), np.asarray(X)
    m = X.shape[1] if M.WRONG_COUNT in made else len(X)
    if M.BIAS_ERASED in made:
        theta[0] = 0
    h = X @ theta if M.NO_SIGMOID in made else sigmoid(_exponent(made) * X @ theta)
    first = 0 if M.BIAS_PENALISED in made else 2 if M.WEIGHT_SKIPPED in made else 1
    mean = factor(made, {M.NO_MEAN: m, M.HALVED_MEAN: 0.5, M.COST_SIGN: -1, M.ERROR_SIGN: -1}) / m
    strength = factor(
        made,
        {M.NO_PENALTY: 0, M.PENALTY_SIGN: -1, M.NO_HALF: 2, M.EXTRA_HALF: 0.5, M.EXTRA_TWO: 2}
        | {M.PENALTY_NO_MEAN: m, M.PENALTY_TWO_MEANS: 1 / m, M.PENALTY_TIMES_M: m * m},
    )
    return h, mean, theta * (np.arange(len(theta)) >= first), strength * lam / m


def cost(
    theta: Array, X: Array, y: Array, lam: float, made: Made = (), by_mean: bool = False
) -> Array:
    """`by_mean` uses np.mean rather than a sum and 1/m, which matters only after a broadcast."""
    h, mean, w, strength = _parts(theta, X, lam, made)
    y = np.ravel(y).astype(float)
    h = 1 - h if M.TERMS_SWAPPED in made else h
    h = h[:, None] if M.BROADCAST in made else h
    losses = -y * np.log(h) * factor(made, {M.FIRST_TERM_SIGN: -1})
    losses -= (1 - y) * np.log(1 - h) * factor(made, {M.TERM_SIGN: -1, M.ONE_TERM: 0})
    losses /= factor(made, {M.LOG_10: np.log(10), M.LOG_2: np.log(2)})
    if M.SQUARED_ERROR in made:
        losses = (h - y) ** 2
    losses *= len(y) / losses.size if by_mean else 1
    size = w.sum() if M.NOT_SQUARED in made else w.sum() ** 2 if M.SQUARED_SUM in made else w @ w
    return mean * (losses if M.NOT_SUMMED in made else losses.sum()) + strength / 2 * size


def gradient(theta: Array, X: Array, y: Array, lam: float, made: Made = ()) -> Array:
    h, mean, w, strength = _parts(theta, X, lam, made)
    errors = (h - np.ravel(y)) * (h * (1 - h) if M.EXTRA_SLOPE in made else 1)
    if M.PENALTY_SUMMED in made:
        w = (w != 0) * w.sum()
    slopes = mean * (errors @ np.asarray(X)) + strength * w
    if M.BIAS_FROZEN in made:
        slopes[0] = 0
    return slopes[1:] if M.BIAS_DROPPED in made else slopes.reshape(np.shape(theta))


def _layer(Theta: Array, A: Array, one: float, last: bool) -> Array:
    """[1, A]·Thetaᵀ, where the column of ones holds `one` instead, and may come `last`."""
    A = np.asarray(A)
    return np.insert(A, A.shape[1] if last else 0, one, axis=1) @ np.asarray(Theta).T


def _labels(outputs: Array, made: Made) -> Any:
    axis = None if M.ARGMAX_FLAT in made else 0 if M.ARGMAX_AXIS in made else 1
    pick = np.max if M.MAX_NOT_ARGMAX in made else np.argmin if M.ARGMIN in made else np.argmax
    counts_from_0 = (M.OFF_BY_ONE in made) != (M.MAX_NOT_ARGMAX in made)
    return pick(outputs, axis=axis) + (not counts_from_0)


def predict_one_vs_all(all_theta: Array, X: Array, made: Made = ()) -> Array:
    return _labels(sigmoid(_layer(all_theta, X, M.NO_ONES not in made, M.ONES_LAST in made)), made)


def feed_forward(Theta1: Array, Theta2: Array, X: Array, made: Made = ()) -> Array:
    Z = _layer(Theta1, X, M.NO_ONES not in made, M.ONES_LAST in made)
    hidden = Z if M.NO_HIDDEN_SIGMOID in made else sigmoid(_exponent(made) * Z)
    one = factor(made, {M.NO_HIDDEN_ONES: 0, M.ONES_SQUASHED: 1 / (1 + 1 / np.e)})
    Z = _layer(Theta2, hidden, one, M.HIDDEN_ONES_LAST in made)
    Z = _exponent(made) * Z
    A = Z if M.NO_OUTPUT_SIGMOID in made else softmax(Z) if M.SOFTMAX_OUTPUT in made else sigmoid(Z)
    return A.T if M.TRANSPOSED in made else A


def predict(Theta1: Array, Theta2: Array, X: Array, made: Made = ()) -> Array:
    return _labels(feed_forward(Theta1, Theta2, X, made), made)


def softmax(Z: Array, made: Made = (), shift: bool = True) -> Array:
    """`shift` subtracts each row's largest score first, which alters what some mistakes give."""
    Z = np.asarray(Z) * _exponent(made)
    if shift:
        axis = 0 if M.SHIFT_AXIS in made else 1
        Z = Z - Z.max(axis=axis, keepdims=M.SHIFT_NO_KEEPDIMS not in made)
    E = Z if M.NO_EXP in made else np.exp(Z)
    if M.NOT_NORMALISED in made:
        return E
    along = None if M.SOFTMAX_WHOLE in made else 0 if M.SOFTMAX_AXIS in made else 1
    return E / E.sum(axis=along, keepdims=M.NO_KEEPDIMS not in made)
