"""The shapes and numberings that students use for one-vs-all and the network."""

import numpy as np

from classlab.exercise.mistakes import Mistake as M
from classlab.exercise.tasks import Habit, Values
from mlcore.arrays import Array

K = 10  # As in the course, so that the label 10 can stand for the digit 0.


def _reshaped(role: str, form: str, *shape: int) -> Habit:
    remark = f"It takes {role} as a {form}."
    return Habit(remark, M.BROADCAST, lambda v: {role: v[role].reshape(shape)})


def _matrices(values: Values) -> Values:
    return {role: value.view(np.matrix) for role, value in values.items() if np.ndim(value) == 2}


def _tables(values: Values) -> Values:
    import pandas as pd

    data = {role: values[role] for role in ("X", "y") if role in values}
    return {role: pd.DataFrame(v) if v.ndim == 2 else pd.Series(v) for role, v in data.items()}


def _start_column(values: Values) -> Values:
    X = values["X"]
    return {"theta": np.zeros((X.shape[1] + (not has_ones(X)), 1))}


def has_ones(X: Array) -> bool:
    return bool(np.all(np.asarray(X)[..., 0] == 1))


def _rolled(values: Values) -> Values:
    return {"all_theta": np.roll(values["all_theta"], 1, axis=0)}


THETA_COLUMN, THETA_ROW = _reshaped("theta", "column", -1, 1), _reshaped("theta", "row", 1, -1)
Y_COLUMN, Y_ROW = _reshaped("y", "column", -1, 1), _reshaped("y", "row", 1, -1)
MATRICES = Habit("It takes np.matrix arguments.", M.ELEMENTWISE, _matrices)
TABLES = Habit(
    "It takes pandas tables.",
    M.SIGNATURE,
    _tables,
    shown_by="values|to_numpy|i?loc|columns|idxmax|apply",
)
SCORES_COLUMN = Habit(
    Y_COLUMN.remark, M.BROADCAST, lambda v: {"y": np.ones((len(v["X"]), 1))}, needs="y"
)
START_COLUMN = Habit("It starts from a column.", M.BROADCAST, _start_column, needs="theta")

VECTORS_ONLY = Habit("It takes vectors, not matrices.", M.ONE_NUMBER, each="z")
NUMBERS_ONLY = Habit(
    "It takes one number at a time, not an array.",
    M.ONE_NUMBER,
    lambda v: {"z": v["z"].ravel()},
    each="z",
)

ADDS_ONES = Habit(
    "It adds the column of ones itself.", M.EXTRA_ONES, lambda v: {"X": v["X"][:, 1:]}
)
GIVEN_ONES = Habit(
    "It expects X to have its column of ones already.",
    M.NO_ONES,
    lambda v: {"X": np.insert(v["X"], 0, 1, axis=1)},
    lacking=M.EXTRA_ONES,
)

N_COUNTS_ONES = Habit(
    "Its n counts the column of ones.", M.EXTRA_ONES, lambda v: {"n": v["X"].shape[1]}, needs="n"
)
EXAMPLES_IN_COLUMNS = Habit(
    "It takes X with a column for each example.", M.TRANSPOSED, lambda v: {"X": v["X"].T}
)

_ONE_EXAMPLE = "It takes one example at a time."
ONE_EXAMPLE = Habit(_ONE_EXAMPLE, M.ARGMAX_FLAT, each="X")
ONE_ROW = Habit(_ONE_EXAMPLE, M.ARGMAX_FLAT, lambda v: {"X": v["X"][:, None]}, each="X")
ONE_COLUMN = Habit(_ONE_EXAMPLE, M.ARGMAX_FLAT, lambda v: {"X": v["X"][..., None]}, each="X")

TEN_AS_ZERO = Habit("Its labels run from 0 to 9.", M.OFF_BY_ONE, lambda v: {"y": v["y"] % K})
LABELS_LISTED = Habit(
    "It takes a list of the labels.",
    M.SIGNATURE,
    lambda v: {"num_labels": np.unique(v["y"])},
    parameter="(class_?)?labels|classes|digits",
)
ONE_HOT = Habit(
    "It takes y with a column for each label.",
    M.SIGNATURE,
    lambda v: {"y": 1 * (v["y"].reshape(-1, 1) == np.unique(v["y"]))},
    parameter="Y.*|y_?(mat|one_?hot|enc|k).*",
)
FROM_ZERO = Habit("Its labels count from 0.", M.OFF_BY_ONE, take=lambda labels: labels + 1)

_ZERO_FIRST = "The first row of all_theta is for the digit 0."
WRITES_ZERO_FIRST = Habit(_ZERO_FIRST, M.OFF_BY_ONE, take=lambda rows: np.roll(rows, -1, axis=0))
READS_ZERO_FIRST = Habit(_ZERO_FIRST, M.OFF_BY_ONE, _rolled)

WRITES_COLUMNS = Habit("Its result has a column for each row.", M.TRANSPOSED, take=np.transpose)
LAYERS_TURNED = Habit(
    "It takes Theta1 and Theta2 with a column for each unit.",
    M.TRANSPOSED,
    lambda v: {role: v[role].T for role in ("Theta1", "Theta2")},
)
READS_COLUMNS = Habit(
    "It takes all_theta with a column for each label.",
    M.TRANSPOSED,
    lambda v: {"all_theta": v["all_theta"].T},
)


def _with_spare_row(bias: float) -> tuple[Habit, Habit]:
    """Writing and reading an unused row 0, which is left at 0 or trained to say no."""

    def drop(rows: Array) -> Array:
        return rows[1:] if len(rows) > K and bool(np.any(rows[0])) == bool(bias) else rows[:0]

    def add(values: Values) -> Values:
        rows = values["all_theta"]
        return {"all_theta": np.vstack([bias * np.eye(1, rows.shape[1]), rows])}

    remark = "Row 0 of all_theta is unused."
    return Habit(remark, M.OFF_BY_ONE, take=drop), Habit(remark, M.OFF_BY_ONE, add)


def _by_label(first: int) -> Habit:
    remark = "It takes all_theta as a dict."
    return Habit(
        remark, M.SIGNATURE, lambda v: {"all_theta": dict(enumerate(v["all_theta"], first))}
    )


SPARE_ROWS = dict(map(_with_spare_row, (0.0, -50.0)))
READS_DICT = [_by_label(1), _by_label(0)]
