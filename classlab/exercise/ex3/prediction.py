"""The tasks that predict: from one-vs-all's classifiers, from the network, and softmax."""

from functools import cache, partial

import numpy as np

from classlab.exercise.ex3 import habits as H
from classlab.exercise.ex3 import probes, reference, reviews
from classlab.exercise.ex3.habits import K
from classlab.exercise.ex3.probes import COURSE_HIDDEN, COURSE_PIXELS, COURSE_ROWS
from classlab.exercise.ex3.regression import VERSUS
from classlab.exercise.mistakes import Mistake as M
from classlab.exercise.tasks import Task
from classlab.exercise.variations import more_rows, whole_numbers

_EXAMPLES = [
    [H.GIVEN_ONES],
    [H.ONE_EXAMPLE, H.ONE_ROW, H.ONE_COLUMN, H.MATRICES, H.TABLES, H.EXAMPLES_IN_COLUMNS],
]
_OF_SOFTMAX = [
    M.SOFTMAX_AXIS, M.SOFTMAX_WHOLE, M.NO_KEEPDIMS, M.SHIFT_AXIS, M.SHIFT_NO_KEEPDIMS,
    M.EXPONENT_SIGN, M.NO_EXP, M.NOT_NORMALISED,
]  # fmt: skip
_OF_LABELS = [
    M.OFF_BY_ONE, M.NO_ONES, M.ONES_LAST, M.ARGMIN, M.ARGMAX_AXIS, M.ARGMAX_FLAT, M.MAX_NOT_ARGMAX,
]  # fmt: skip
_OF_LAYERS = [
    M.NO_HIDDEN_ONES, M.HIDDEN_ONES_LAST, M.ONES_SQUASHED, M.NO_HIDDEN_SIGMOID, M.EXPONENT_SIGN,
]  # fmt: skip
_OF_OUTPUTS = [M.NO_ONES, M.ONES_LAST, M.NO_OUTPUT_SIGMOID, M.SOFTMAX_OUTPUT, M.TRANSPOSED]

_network_task = partial(
    Task,
    parameters=("Theta1", "Theta2", "X"),
    cases=[probes.network(300, 5, 14), probes.network(32, 3, 6)],
    optional=("Theta1", "Theta2"),
    variations=[more_rows("X")],
    course_sized=cache(lambda: [probes.network(COURSE_ROWS, COURSE_PIXELS, COURSE_HIDDEN)]),
)
PREDICT_ONE_VS_ALL = Task(
    "predict_one_vs_all",
    ("all_theta", "X"),
    [reference.predict_one_vs_all],
    [probes.classifiers(300, 5), probes.classifiers(32, 3)],
    names=f"pred(ict|iction)?({VERSUS}|all)|{VERSUS}pred(ict|iction)?",
    likely_names="(?!.*(prob|nn|net|plot|show|display)).*(predict|classify).*",
    mistakes=_OF_LABELS,
    habits=[
        [H.READS_ZERO_FIRST, *H.SPARE_ROWS.values()],
        [H.READS_COLUMNS, *H.READS_DICT],
        [H.SCORES_COLUMN],
        *_EXAMPLES,
        [H.FROM_ZERO],
    ],
    optional=("all_theta",),
    trace="argmax",
    follows="one_vs_all",
    variations=[more_rows("X")],
    course_sized=cache(lambda: [probes.classifiers(COURSE_ROWS, COURSE_PIXELS)]),
    labels=K,
)
FEED_FORWARD = _network_task(
    name="feed_forward",
    references=[reference.feed_forward],
    names="(nn)?(feed|propagate)?forward(prop|propagate|propagation|pass)?(nn)?",
    likely_names=".*forward.*",
    mistakes=_OF_OUTPUTS + _OF_LAYERS,
    habits=[[H.LAYERS_TURNED], *_EXAMPLES, [H.WRITES_COLUMNS]],
)
PREDICT = _network_task(
    name="predict",
    references=[reference.predict],
    names="(nn|neural|network|net)+predict(ion)?|predict(ion)?(nn|neural|network|net)*",
    likely_names="(?!.*(prob|plot|show|display)).*(predict|classify).*",
    mistakes=_OF_LABELS + _OF_LAYERS,
    habits=[[H.SCORES_COLUMN, H.LAYERS_TURNED], *_EXAMPLES, [H.FROM_ZERO]],
    trace="argmax",
    follows="feed_forward",
    labels=K,
)
SOFTMAX = Task(
    "softmax",
    ("Z",),
    [reference.softmax, partial(reference.softmax, shift=False)],
    # Only on a square matrix does a missing keepdims give an answer to recognise.
    [{"Z": np.random.default_rng(7).uniform(-2, 3, s).round(1)} for s in [(3, 3), (2, 5)]],
    names="(my|stable)?softmax(fn|func|function)?",
    mistakes=_OF_SOFTMAX,
    review=partial(reviews.try_huge, probes.HUGE_SOFTMAX),
    variations=[whole_numbers("Z")],
    shown_by="exp",
)
