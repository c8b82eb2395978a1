"""Backpropagation: right versions in which mistakes can be switched on, probes and conventions."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from classlab.exercise import answers
from classlab.exercise.conventions import Attempt
from classlab.exercise.ex3 import habits as H
from classlab.exercise.ex3.habits import K
from classlab.exercise.ex3.probes import COURSE_HIDDEN, COURSE_PIXELS, COURSE_ROWS
from classlab.exercise.ex3.reference import Made, factor, sigmoid
from classlab.exercise.ex3.reviews import penalty_hint
from classlab.exercise.mistakes import Mistake as M
from classlab.exercise.report import Status, Verdict
from classlab.exercise.tasks import Habit, Task, Values
from classlab.exercise.variations import SMALL_PENALTY, SURE, SURE_LEEWAY, Variation, more_rows
from mlcore.arrays import Array

LAYERS = ("Theta1", "Theta2")


def _forward(Thetas: list[Array], X: Array, y: Array, made: Made) -> tuple[Array, ...]:
    """The inputs and the hidden layer, each with its ones, the outputs, and what they should be."""
    if M.BIASES_ERASED in made:
        Thetas = [np.c_[np.zeros(len(Theta)), Theta[:, 1:]] for Theta in Thetas]
    a1 = np.c_[np.ones(len(X)), X]
    z2 = a1 @ Thetas[0].T
    one = factor(made, {M.NO_HIDDEN_ONES: 0, M.ONES_SQUASHED: 1 / (1 + 1 / np.e)})
    a2 = np.c_[np.full(len(X), one), z2 if M.NO_HIDDEN_SIGMOID in made else sigmoid(z2)]
    Y = y[:, None] if M.LABELS_NOT_ENCODED in made else np.eye(K)[y - 1]
    return a1, a2, sigmoid(a2 @ Thetas[1].T), Y


def _penalised(Thetas: list[Array], lam: float, m: int, made: Made) -> tuple[list[Array], float]:
    """The layers with 0 for whatever the penalty leaves out, and the penalty's strength."""
    counted = [Theta.copy() for Theta in Thetas]
    for Theta, spared in zip(counted, (M.THETA1_UNPENALISED, M.THETA2_UNPENALISED), strict=True):
        Theta *= spared not in made
        Theta[0 if M.FIRST_ROW_SPARED in made else np.s_[:, 0]] *= M.BIASES_PENALISED in made
    factors = {M.NO_PENALTY: 0, M.PENALTY_SIGN: -1, M.NO_HALF: 2, M.EXTRA_HALF: 0.5}
    factors |= {M.PENALTY_NO_MEAN: m, M.PENALTY_TWO_MEANS: 1 / m, M.PENALTY_TIMES_M: m * m}
    return counted, factor(made, factors) * lam / m


def _mean(m: int, made: Made) -> float:
    signs = {M.COST_SIGN: -1, M.ERROR_SIGN: -1}
    return factor(made, {M.NO_MEAN: m, M.MEAN_OVER_OUTPUTS: 1 / K, **signs}) / m


def cost(Theta1: Array, Theta2: Array, X: Array, y: Array, lam: float, made: Made = ()) -> float:
    *_, h, Y = _forward([Theta1, Theta2], X, y, made)
    second = factor(made, {M.TERM_SIGN: -1, M.ONE_TERM: 0})
    losses = -Y * np.log(h) - second * (1 - Y) * np.log(1 - h)
    losses = losses[-1] if M.LAST_EXAMPLE_ONLY in made else losses
    weights, strength = _penalised([Theta1, Theta2], lam, len(X), made)
    size = sum((W if M.NOT_SQUARED in made else W**2).sum() for W in weights)
    return float(_mean(len(X), made) * losses.sum() + strength / 2 * size)


def gradient(
    Theta1: Array,
    Theta2: Array,
    X: Array,
    y: Array,
    lam: float,
    made: Made = (),
    by_columns: bool = False,
) -> Array:
    """Both layers' slopes, row by row. `by_columns` alters only what a mixed order gives."""
    a1, a2, h, Y = _forward([Theta1, Theta2], X, y, made)
    delta3 = (h - Y) * (h * (1 - h) if M.EXTRA_SLOPE in made else 1)
    g = sigmoid(a2[:, 1:]) if M.SLOPE_OF_ACTIVATION in made else a2[:, 1:]
    z2 = a1 @ Theta1.T
    slopes = {M.NO_HIDDEN_SLOPE: 1, M.SIGMOID_FOR_SLOPE: g, M.SLOPE_OF_Z: z2 * (1 - z2)}
    slope = next((slopes[mistake] for mistake in made if mistake in slopes), g * (1 - g))
    delta2 = delta3 @ (Theta2[:, :-1] if M.WRONG_COLUMN_DROPPED in made else Theta2[:, 1:]) * slope
    rows = slice(-1 if M.LAST_EXAMPLE_ONLY in made else 0, None)
    weights, strength = _penalised([Theta1, Theta2], lam, len(X), made)
    layers = []
    for delta, a, W in zip((delta2, delta3), (a1, a2), weights, strict=True):
        G = _mean(len(X), made) * delta[rows].T @ a[rows] + strength * W
        G[:, 0] *= M.BIAS_SLOPES_ZERO not in made
        if M.MIXED_ORDER in made:
            G = G.ravel().reshape(G.shape, order="F") if by_columns else G.T
        layers.append(G)
    return _unrolled(layers[::-1] if M.LAYERS_SWAPPED in made else layers)


def _unrolled(layers: list[Array], order: Any = "C") -> Array:
    return np.concatenate([np.ravel(layer, order) for layer in layers])


def _slopes_in(result: Any, given: Values) -> Array | None:
    """Two matrices or one unrolled vector, anywhere in the result, as `gradient` has it."""
    shapes = [given[role].shape for role in LAYERS]
    first, second = (rows * columns for rows, columns in shapes)
    parts = list(answers.parts(result))
    matrices = [part for part in parts if part.shape in shapes]
    if flat := [part for part in parts if part.shape == (first + second,)]:
        pieces = zip(np.split(flat[-1], [first]), shapes, strict=True)
        matrices = [piece.reshape(shape, order=given.get("order", "C")) for piece, shape in pieces]
    return _unrolled(matrices[-2:]) if matrices else max(parts, key=np.size, default=None)


def _probe(m: int, n: int, hidden: int, lam: float) -> Values:
    """Every label occurs, and no two sizes are alike or one apart, so nothing fits by chance."""
    rng = np.random.default_rng(m)
    Theta1 = rng.normal(0.1, 1, (hidden, n + 1)) * np.r_[1, np.full(n, np.sqrt(2 / n))]
    Theta2 = rng.normal(-0.2, 0.7, (K, hidden + 1))
    X, y = rng.normal(0.3, 1, (m, n)), rng.permutation(np.arange(m) % K) + 1
    params = _unrolled([Theta1, Theta2])
    return {"Theta1": Theta1, "Theta2": Theta2, "X": X, "y": y, "lam": lam, "params": params}


def _outputs_near(score: float, case: Values, attempt: Attempt) -> Values:
    """Every output says yes by a wide margin, or every output says no."""
    Theta2 = np.c_[np.full(K, score), case["Theta2"][:, 1:] / 20]
    return {"Theta2": Theta2, "params": _unrolled([case["Theta1"], Theta2]), "lam": 0.0}


def _without_two_labels(case: Values, attempt: Attempt) -> Values | None:
    return None if attempt.habits else {"y": np.where(np.isin(case["y"], [2, K]), 3, case["y"])}


def _variations(leeway: float) -> list[Variation]:
    sure = [Variation(M.CLIPPED, partial(_outputs_near, z), leeway) for z in (SURE, -SURE)]
    absent = Variation(M.LABELS_SEEN, _without_two_labels, asked_for=True)
    return [SMALL_PENALTY, *sure, more_rows("X", "y"), absent]


def _review_slopes(attempt: Attempt, verdict: Verdict) -> None:
    """The slopes are compared as one vector, whose length would tell the student nothing."""
    case, first = attempt.cases[0], attempt.first
    if first.answer is not None and first.answer.shape != case["params"].shape:
        theirs = " and ".join(str(part.shape) for part in answers.parts(first.result))
        ours = " and ".join(str(case[role].shape) for role in LAYERS)
        verdict.details = [f"For Theta1 and Theta2 of shapes {ours}, it returns {theirs}."]
    _keeps_weights(attempt, verdict)


def _keeps_weights(attempt: Attempt, verdict: Verdict) -> None:
    if verdict.status == Status.RIGHT and {*LAYERS, "params"} & set(attempt.first.changed):
        verdict.refute(M.BIASES_ERASED)


BY_COLUMNS = Habit(
    "It unrolls the weights column by column.",
    M.MIXED_ORDER,
    lambda v: {"params": _unrolled([v[role] for role in LAYERS], "F"), "order": "F"},
)
LISTED = Habit(
    "It takes the layers as a list.",
    M.SIGNATURE,
    lambda v: {"params": [v[role] for role in LAYERS]},
    needs="params",
)
FROM_ZERO = Habit(H.FROM_ZERO.remark, M.OFF_BY_ONE, lambda v: {"y": v["y"] - 1})
TEN_FIRST = Habit(
    "Its first output is for the label 10.", M.OFF_BY_ONE, lambda v: {"y": (v["y"] - 2) % K + 1}
)
ONE_HOT = replace(H.ONE_HOT, mistake=M.LABELS_NOT_ENCODED, parameter="")
Y_COLUMN = replace(H.Y_COLUMN, give=lambda v: {"y": v["y"].reshape(len(v["y"]), -1)})

_OF_BOTH = [
    M.BIASES_PENALISED, M.FIRST_ROW_SPARED, M.THETA1_UNPENALISED, M.THETA2_UNPENALISED,
    M.NO_PENALTY, M.PENALTY_NO_MEAN, M.PENALTY_TWO_MEANS, M.PENALTY_SIGN, M.NO_MEAN,
    M.MEAN_OVER_OUTPUTS, M.LABELS_NOT_ENCODED, M.BIASES_ERASED, M.NO_HIDDEN_ONES, M.ONES_SQUASHED,
    M.NO_HIDDEN_SIGMOID, M.LAST_EXAMPLE_ONLY,
]  # fmt: skip
_OF_COST = [M.NO_HALF, M.PENALTY_TIMES_M, M.NOT_SQUARED, M.COST_SIGN, M.TERM_SIGN, M.ONE_TERM]
_OF_GRADIENT = [
    M.ERROR_SIGN, M.EXTRA_HALF, M.EXTRA_SLOPE, M.NO_HIDDEN_SLOPE, M.SLOPE_OF_ACTIVATION,
    M.SIGMOID_FOR_SLOPE, M.SLOPE_OF_Z, M.WRONG_COLUMN_DROPPED, M.BIAS_SLOPES_ZERO, M.MIXED_ORDER,
    M.LAYERS_SWAPPED,
]  # fmt: skip
_NET = "(nn|net|network|neuralnet(work)?)"
_network_task = partial(
    Task,
    parameters=(*LAYERS, "X", "y", "lam"),
    cases=[_probe(23, 3, 6, 2.5), _probe(19, 4, 7, 0.0)],
    habits=[[BY_COLUMNS, LISTED], [FROM_ZERO, ONE_HOT, TEN_FIRST], [Y_COLUMN], [H.GIVEN_ONES]],
    course_sized=cache(lambda: [_probe(COURSE_ROWS, COURSE_PIXELS, COURSE_HIDDEN, 300.0)]),
    misfit=lambda message: None if "broadcast" in message else M.ONES_MISCOUNTED,
    review=_keeps_weights,
    hint=penalty_hint,
    most_at_once=2,
    readings=(16, 8),  # Each order of the weights and numbering of the labels answers differently.
)
COST = _network_task(
    name="nn_cost",
    references=[cost],
    names=f"(compute)?({_NET}(cost|loss)(function|func|fn)?|cost(function)?{_NET})(reg)?",
    likely_names="(?!.*(grad|plot|hist)).*(cost|loss).*",
    mistakes=_OF_BOTH + _OF_COST,
    paired_with="backpropagation",
    trace="log|log1p",
    variations=_variations(SURE_LEEWAY),
)
GRADIENT = _network_task(
    name="backpropagation",
    references=[gradient, partial(gradient, by_columns=True)],
    names=f"{_NET}?back(ward)?prop(agate|agation)?(reg)?|{_NET}grad(ients?)?(function)?",
    likely_names="(?!.*(desc|step|check|numer|update|plot|sigm)).*(grad|backward).*",
    mistakes=_OF_BOTH + _OF_GRADIENT,
    paired_with="nn_cost",
    variations=_variations(0),
    read=_slopes_in,
    results=2,
    review=_review_slopes,
)
