"""The tasks of logistic regression: the sigmoid, the cost, its gradient, and training."""

from functools import cache, partial

import numpy as np

from classlab.exercise.ex3 import habits as H
from classlab.exercise.ex3 import probes, reference, reviews, training
from classlab.exercise.ex3.habits import K
from classlab.exercise.ex3.probes import COURSE_PIXELS, COURSE_ROWS
from classlab.exercise.mistakes import Mistake as M
from classlab.exercise.tasks import Task
from classlab.exercise.variations import (
    SMALL_PENALTY,
    SURE_LEEWAY,
    Variation,
    more_rows,
    whole_numbers,
)

_SHAPES = [[H.THETA_COLUMN, H.THETA_ROW], [H.Y_COLUMN, H.Y_ROW], [H.ADDS_ONES]]
_SHAPES += [[H.MATRICES, H.TABLES], [H.N_COUNTS_ONES]]
_REGRESSION = [probes.logistic(7, 3, 3.0), probes.logistic(8, 3, 0.0), probes.logistic(13, 5, 10.5)]
_AROUND = "(lr|logistic|logreg|regression|compute|calc|calculate|get|my|reg|regulari[sz]ed|with"
_AROUND += "|func|function|fn|fun|vec|vectori[sz]ed|loop|loops|cost|and|j|\\d)*"
VERSUS = "((one|1)(vs?|versus)(all|rest)|ov[ar])"
_OF_BOTH = [
    M.BIAS_PENALISED, M.NO_MEAN, M.NO_PENALTY, M.PENALTY_NO_MEAN, M.PENALTY_SIGN, M.WEIGHT_SKIPPED,
    M.WRONG_COUNT, M.HALVED_MEAN, M.PENALTY_TWO_MEANS, M.BIAS_ERASED, M.NO_SIGMOID,
]  # fmt: skip
_OF_COST = [
    M.NO_HALF, M.COST_SIGN, M.TERM_SIGN, M.FIRST_TERM_SIGN, M.ONE_TERM, M.TERMS_SWAPPED,
    M.PENALTY_TIMES_M, M.NOT_SQUARED, M.SQUARED_SUM, M.LOG_10, M.LOG_2, M.SQUARED_ERROR,
    M.NOT_SUMMED, M.BROADCAST,
]  # fmt: skip
_OF_GRADIENT = [
    M.ERROR_SIGN, M.EXTRA_HALF, M.EXTRA_TWO, M.PENALTY_SUMMED, M.BIAS_FROZEN, M.BIAS_DROPPED,
    M.EXTRA_SLOPE, M.EXPONENT_SIGN,
]  # fmt: skip
_OF_SIGMOID = [M.EXPONENT_SIGN, M.DENOMINATOR_SIGN, M.NO_BRACKETS]

LOGARITHM = "log|log1p|log2|log10|logaddexp|xlogy|log_expit"


def _variations(leeway: float) -> list[Variation]:
    sure = Variation(M.CLIPPED, lambda case, _: probes.sure_and_wrong(case), leeway)
    return [SMALL_PENALTY, sure, more_rows("X", "y")]


_regression_task = partial(
    Task,
    parameters=("theta", "X", "y", "lam"),
    cases=_REGRESSION,
    habits=_SHAPES,
    optional=("lam",),
    course_sized=cache(lambda: [probes.logistic(COURSE_ROWS, COURSE_PIXELS, 300.0)]),
    misfit=reviews.penalty_misfit,
    review=reviews.keeps_theta,
    hint=reviews.penalty_hint,
)
SIGMOID = Task(
    "sigmoid",
    ("z",),
    [reference.sigmoid],
    [{"z": np.array([[-2.0, 0.0, 0.5], [1.0, 3.0, -6.0]])}],
    names="(my|compute|calc)?sigmoid(f|fn|func|function)?",
    likely_names="g|sig|sigm|logistic(function)?",
    shown_by="exp|expit|tanh|e",
    mistakes=_OF_SIGMOID,
    habits=[[H.VECTORS_ONLY, H.NUMBERS_ONLY]],
    review=partial(reviews.try_shapes, probes.HUGE_SIGMOID),
    variations=[whole_numbers("z")],
)
HYPOTHESIS = Task(
    "hypothesis",
    ("theta", "X"),
    [reference.hypothesis],
    [{"theta": case["theta"], "X": case["X"]} for case in _REGRESSION],
    names="",
    mistakes=_OF_SIGMOID,
    habits=_SHAPES[:1],
    part_of="sigmoid",
    review=reviews.keeps_theta,
)
COST = _regression_task(
    name="cost",
    references=[reference.cost, partial(reference.cost, by_mean=True)],
    names=f"{_AROUND}(cost|loss|j|objective){_AROUND}",
    likely_names="(?!.*(grad|nn|plot|hist)).*(cost|loss|entropy).*",
    shown_by="(?i).*(log|entropy|softplus).*|ln",
    mistakes=_OF_BOTH + _OF_COST,
    paired_with="gradient",
    trace=LOGARITHM,
    variations=_variations(SURE_LEEWAY),
)
GRADIENT = _regression_task(
    name="gradient",
    references=[reference.gradient],
    names=f"{_AROUND}(grad|gradients?|derivative|jac|dj){_AROUND}",
    likely_names="(?!.*(desc|step|check|numer|update|nn|plot)).*(grad|deriv).*",
    mistakes=_OF_BOTH + _OF_GRADIENT,
    paired_with="cost",
    variations=_variations(0),
)
ONE_VS_ALL = Task(
    "one_vs_all",
    ("X", "y", "num_labels", "lam"),
    [],
    [*probes.groups(4 * K, 5), probes.uneven_groups()],
    names=f"(train|fit|my|learn)?{VERSUS}(train|training|fit|classifiers?)?",
    likely_names=f"(?!.*pred).*{VERSUS}.*|buildtheta|(train|fit)(all|multi|classifiers).*",
    habits=[
        [H.Y_COLUMN],
        [H.GIVEN_ONES],
        [H.N_COUNTS_ONES],
        [H.TEN_AS_ZERO],
        [H.LABELS_LISTED, H.ONE_HOT],
        [H.START_COLUMN],
        [H.TABLES],
        [H.WRITES_ZERO_FIRST, *H.SPARE_ROWS],
        [H.WRITES_COLUMNS],
    ],
    optional=("num_labels", "lam", "X", "y"),
    course_sized=cache(lambda: probes.groups(COURSE_ROWS, COURSE_PIXELS)),
    shape=lambda case: (K, case["X"].shape[1] + 1),
    judge=training.judge,
)
