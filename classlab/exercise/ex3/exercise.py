"""The course's exercise 3: its eight tasks."""

from functools import cache, partial
from typing import Any

import numpy as np

from classlab.exercise.conventions import Attempt
from classlab.exercise.ex3 import habits as H
from classlab.exercise.ex3 import names, probes, reference, reviews, top_level, training
from classlab.exercise.ex3.examiner import Ex3Examiner
from classlab.exercise.ex3.habits import K
from classlab.exercise.ex3.names import LAYERS
from classlab.exercise.mistakes import Mistake as M
from classlab.exercise.tasks import Exercise, Task, Values

COURSE_ROWS, COURSE_PIXELS, COURSE_HIDDEN = 5000, 400, 25


class _Layers(list[Any]):
    """The two layers as a list, which also answers to their names, as the course's file does."""

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(LAYERS.index(key) if key in LAYERS else key)


def _extras(values: Values) -> Values:
    extras: Values = {"rate": 0.8, "steps": 300, "tolerance": 1e-9, "method": "CG", "quiet": False}
    extras |= {"unknown": 1, "num_labels": K, "wants_gradient": True}
    extras["overruled"] = (
        ("wants_gradient", "rate", "steps") if "steps" in values else ("wants_gradient",)
    )
    if "X" in values:
        m, n = len(values["X"]), values["X"].shape[-1]
        has_ones = H.has_ones(values["X"])
        extras |= {"m": m, "n": n - has_ones, "theta": np.zeros(n + (not has_ones))}
        extras["y"] = np.ones(m)
        pixels, labels = np.asarray(values["X"])[..., int(has_ones) :], values.get("y", np.ones(m))
        extras["mat"] = values | {"X": pixels, "y": np.reshape(np.asarray(labels), (-1, 1))}
    if "all_theta" in values:
        extras["theta"] = values["all_theta"]
    if "Theta1" in values:
        extras["Thetas"] = _Layers([values["Theta1"], values["Theta2"]])
    return extras


def _stand_in(attempt: Attempt, task: Task, values: Values) -> Any:
    """The right answer, whether or not X has its ones, and for one example or many."""
    values = {"lam": 0.0} | values
    if "Thetas" in values:
        values["Theta1"], values["Theta2"] = values["Thetas"]
    if "X" in values and "X" in task.parameters:
        X = np.atleast_2d(np.asarray(values["X"]).squeeze())
        takes_ones = task.parameters[0] == "theta"
        weights = values[task.parameters[0]]
        width = np.size(weights) if takes_ones else np.shape(weights)[1] - 1
        X = np.insert(X, 0, 1, axis=1) if X.shape[1] == width - 1 else X
        values = values | {"X": X[:, 1:] if X.shape[1] == width + 1 else X}
    return task.references[0](*(values[role] for role in task.parameters))


_FIT = ("theta", "X", "y", "lam")
_SHAPES = [[H.THETA_COLUMN, H.THETA_ROW], [H.Y_COLUMN, H.Y_ROW], [H.ADDS_ONES]]
_SHAPES += [[H.MATRICES, H.TABLES], [H.N_COUNTS_ONES]]
_EXAMPLES = [
    [H.GIVEN_ONES],
    [H.ONE_EXAMPLE, H.ONE_ROW, H.ONE_COLUMN, H.MATRICES, H.TABLES, H.EXAMPLES_IN_COLUMNS],
]
_REGRESSION = [probes.logistic(7, 3, 3.0), probes.logistic(8, 3, 0.0), probes.logistic(13, 5, 10.5)]
_AROUND = "(lr|logistic|logreg|regression|compute|calc|calculate|get|my|reg|regulari[sz]ed|with"
_AROUND += "|func|function|fn|fun|vec|vectori[sz]ed|loop|loops|cost|and|j|\\d)*"
_VERSUS = "((one|1)(vs?|versus)(all|rest)|ov[ar])"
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
_OF_SOFTMAX = [
    M.SOFTMAX_AXIS, M.SOFTMAX_WHOLE, M.NO_KEEPDIMS, M.SHIFT_AXIS, M.SHIFT_NO_KEEPDIMS,
    M.EXPONENT_SIGN, M.NO_EXP, M.NOT_NORMALISED,
]  # fmt: skip
_OF_SIGMOID = [M.EXPONENT_SIGN, M.DENOMINATOR_SIGN, M.NO_BRACKETS]
_OF_LABELS = [
    M.OFF_BY_ONE, M.NO_ONES, M.ONES_LAST, M.ARGMIN, M.ARGMAX_AXIS, M.ARGMAX_FLAT, M.MAX_NOT_ARGMAX,
]  # fmt: skip
_OF_LAYERS = [
    M.NO_HIDDEN_ONES, M.HIDDEN_ONES_LAST, M.ONES_SQUASHED, M.NO_HIDDEN_SIGMOID, M.EXPONENT_SIGN,
]  # fmt: skip
_OF_OUTPUTS = [M.NO_ONES, M.ONES_LAST, M.NO_OUTPUT_SIGMOID, M.SOFTMAX_OUTPUT, M.TRANSPOSED]

_regression_task = partial(
    Task,
    parameters=_FIT,
    cases=_REGRESSION,
    habits=_SHAPES,
    optional=("lam",),
    course_sized=cache(lambda: [probes.logistic(COURSE_ROWS, COURSE_PIXELS, 300.0)]),
    misfit=reviews.penalty_misfit,
    review=reviews.keeps_theta,
    hint=reviews.penalty_hint,
)
_network_task = partial(
    Task,
    parameters=("Theta1", "Theta2", "X"),
    cases=probes.network(300, 5, 14),
    optional=("Theta1", "Theta2"),
    course_sized=cache(lambda: probes.network(COURSE_ROWS, COURSE_PIXELS, COURSE_HIDDEN)),
)
SIGMOID = Task(
    "sigmoid",
    ("z",),
    [reference.sigmoid],
    [{"z": np.array([[-2.0, 0.0, 0.5], [1.0, 3.0, -6.0]])}],
    names="(my|compute|calc)?sigmoid(f|fn|func|function)?",
    likely_names="g|sig|sigm|logistic(function)?",
    mistakes=_OF_SIGMOID,
    habits=[[H.VECTORS_ONLY, H.NUMBERS_ONLY]],
    review=partial(reviews.try_huge, {"z": np.array([[-700.0, 1000.0], [-50.0, 50.0]])}),
)
TASKS = [
    SIGMOID,
    Task(
        "hypothesis",
        ("theta", "X"),
        [reference.hypothesis],
        [{"theta": case["theta"], "X": case["X"]} for case in _REGRESSION],
        names="",
        mistakes=_OF_SIGMOID,
        habits=_SHAPES[:1],
        part_of="sigmoid",
        review=reviews.keeps_theta,
    ),
    _regression_task(
        name="cost",
        references=[reference.cost, partial(reference.cost, by_mean=True)],
        names=f"{_AROUND}(cost|loss|j|objective){_AROUND}",
        likely_names="(?!.*(grad|nn|plot|hist)).*(cost|loss|entropy).*",
        mistakes=_OF_BOTH + _OF_COST,
        paired_with="gradient",
    ),
    _regression_task(
        name="gradient",
        references=[reference.gradient],
        names=f"{_AROUND}(grad|gradients?|derivative|jac|dj){_AROUND}",
        likely_names="(?!.*(desc|step|check|numer|update|nn|plot)).*(grad|deriv).*",
        mistakes=_OF_BOTH + _OF_GRADIENT,
        paired_with="cost",
    ),
    Task(
        "one_vs_all",
        ("X", "y", "num_labels", "lam"),
        [],
        [*probes.groups(4 * K, 5), probes.uneven_groups()],
        names=f"(train|fit|my|learn)?{_VERSUS}(train|training|fit|classifiers?)?",
        likely_names=f"(?!.*pred).*{_VERSUS}.*|buildtheta|(train|fit)(all|multi|classifiers).*",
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
    ),
    Task(
        "predict_one_vs_all",
        ("all_theta", "X"),
        [reference.predict_one_vs_all],
        probes.classifiers(300, 5),
        names=f"pred(ict|iction)?({_VERSUS}|all)|{_VERSUS}pred(ict|iction)?",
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
        course_sized=cache(lambda: probes.classifiers(COURSE_ROWS, COURSE_PIXELS)),
        labels=K,
    ),
    _network_task(
        name="feed_forward",
        references=[reference.feed_forward],
        names="(nn)?(feed|propagate)?forward(prop|propagate|propagation|pass)?(nn)?",
        likely_names=".*forward.*",
        mistakes=_OF_OUTPUTS + _OF_LAYERS,
        habits=[[H.LAYERS_TURNED], *_EXAMPLES, [H.WRITES_COLUMNS]],
    ),
    _network_task(
        name="predict",
        references=[reference.predict],
        names="(nn|neural|network|net)+predict(ion)?|predict(ion)?(nn|neural|network|net)*",
        likely_names="(?!.*(prob|plot|show|display)).*(predict|classify).*",
        mistakes=_OF_LABELS + _OF_LAYERS,
        habits=[[H.SCORES_COLUMN, H.LAYERS_TURNED], *_EXAMPLES, [H.FROM_ZERO]],
        labels=K,
    ),
    Task(
        "softmax",
        ("Z",),
        [reference.softmax, partial(reference.softmax, shift=False)],
        # Only on a square matrix does a missing keepdims give an answer to recognise.
        [{"Z": np.random.default_rng(7).uniform(-2, 3, s).round(1)} for s in [(3, 3), (2, 5)]],
        names="(my|stable)?softmax(fn|func|function)?",
        mistakes=_OF_SOFTMAX,
        review=partial(
            reviews.try_huge,
            {"Z": np.array([[1000.0, 999, -1000], [997, 1000, 998], [-998, -1000, -997]])},
        ),
    ),
]
EX3 = Exercise(
    3,
    TASKS,
    names.VOCABULARY,
    _extras,
    bind=names.bind,
    examiner=Ex3Examiner,
    stand_in=_stand_in,
    is_ambiguous=names.is_ambiguous,
    is_unlikely=names.is_unlikely,
    lift=top_level.lift,
    course_sizes=frozenset(
        {COURSE_ROWS, COURSE_PIXELS, COURSE_PIXELS + 1, COURSE_HIDDEN, COURSE_HIDDEN + 1}
    ),
)
