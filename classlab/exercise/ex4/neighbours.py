"""Nearest neighbours: a right version in which mistakes can be switched on, and its probes."""

from functools import partial

import numpy as np

from classlab.exercise.conventions import Attempt
from classlab.exercise.ex3.habits import K
from classlab.exercise.ex3.reference import Made
from classlab.exercise.ex4.corners import try_corners
from classlab.exercise.mistakes import Mistake as M
from classlab.exercise.report import Verdict
from classlab.exercise.tasks import Habit, Task, Values
from classlab.exercise.variations import MANY_FEATURES, Variation, more_rows
from mlcore.arrays import Array

LABELS = np.arange(1, K + 1)
CLEAR_GAP = 0.01  # Between the last voter's squared distance and the next, far beyond rounding.


def _distances(X_train: Array, X_new: Array, made: Made = ()) -> Array:
    differences = X_new[:, None] - X_train
    if M.SIGNED_DIFFERENCES in made or M.SQUARED_TOTAL in made:
        return differences.sum(axis=2) ** (2 if M.SQUARED_TOTAL in made else 1)
    return (np.abs(differences) if M.MANHATTAN in made else differences**2).sum(axis=2)


def _voters(X_train: Array, y_train: Array, X_new: Array, k: int, made: Made = ()) -> Array:
    order = _distances(X_train, X_new, made).argsort(axis=1)
    order = order[:, ::-1] if M.FARTHEST in made else order
    k = 1 if M.K_IGNORED in made else k + (M.ONE_TOO_MANY in made) - (M.ONE_TOO_FEW in made)
    first = int(M.NEAREST_SKIPPED in made)
    return y_train[order[:, first : first + k]]


def _votes(voters: Array) -> Array:
    return (voters[..., None] == LABELS).sum(axis=1)


def predict(X_train: Array, y_train: Array, X_new: Array, k: int, made: Made = ()) -> Array:
    voters = _voters(X_train, y_train, X_new, k, made)
    votes = _votes(voters)
    if M.LABELS_AVERAGED in made:
        return voters.mean(axis=1).round()
    if M.LARGEST_LABEL in made or M.VOTES_RETURNED in made:
        return (voters if M.LARGEST_LABEL in made else votes).max(axis=1)
    if M.PLACE_RETURNED in made:
        return (votes > 0).cumsum(axis=1)[np.arange(len(votes)), votes.argmax(axis=1)] - 1
    return LABELS[votes.argmax(axis=1)]


def _probe(k: int) -> Values:
    """Labels at random, so that every voter matters, and only new rows at which nothing is tied."""
    rng = np.random.default_rng(k)
    X_train, y_train = rng.normal(0.4, (1, 1.6, 0.7), (37, 3)), rng.choice(LABELS[:3], 37)
    X_new = rng.normal(0.4, 1, (240, 3))
    nearest = np.sort(_distances(X_train, X_new))
    clear = nearest[:, k] - nearest[:, k - 1] > CLEAR_GAP
    for made in ((), (M.MANHATTAN,), (M.FARTHEST,)):  # So that any rule for ties will do.
        votes = np.sort(_votes(_voters(X_train, y_train, X_new, k, made)))
        clear &= votes[:, -1] > votes[:, -2]
    return {"X_train": X_train, "y_train": y_train, "X_new": X_new[clear][:60], "k": k}


def _in_triples(case: Values, attempt: Attempt) -> Values:
    """Each row three times, of which one has another label. So two votes of three always win."""
    rows, labels = case["X_train"][:12], case["y_train"][:12, None]
    y_train = np.where(np.resize(np.eye(3), (12, 3)), labels % 3 + 1, labels).ravel()
    return {"X_train": rows.repeat(3, axis=0), "y_train": y_train, "X_new": rows + 0.001, "k": 3}


def _with_ten_labels(case: Values, attempt: Attempt) -> Values:
    """The voters have the labels 4, 7 and 10, and each label has a row that is too far to vote."""
    far = 20.0 + np.outer(LABELS, np.ones(case["X_train"].shape[1]))
    return {
        "X_train": np.r_[case["X_train"], far],
        "y_train": np.r_[3 * case["y_train"] + 1, LABELS],
    }


def _scaled(factor: float, case: Values, attempt: Attempt) -> Values:
    return {role: factor * case[role] for role in ("X_train", "X_new")}


def _widened(case: Values, attempt: Attempt) -> Values:
    """Features that tell nothing, before and after the real ones."""
    margins = [(0, 0), (MANY_FEATURES, MANY_FEATURES)]
    return {role: np.pad(case[role], margins) for role in ("X_train", "X_new")}


def _review(attempt: Attempt, verdict: Verdict) -> None:
    """Voters who all agree, a single one, and a tie, which may go either way."""
    rows = {
        "X_train": np.c_[[0.0, 1, 2, 7, 9, 12], np.zeros((6, 2))],
        "y_train": np.array([2, 2, 2, 1, 3, 3]),
    }
    rows["X_new"] = np.c_[[0.8, 7.2, 11, 1.9], np.zeros((4, 2))]

    def is_right(case: Values, answer: Array) -> bool:
        votes = _votes(_voters(**case))
        winners = (LABELS[row == row.max()] for row in votes)
        return answer.shape == (4,) and all(map(np.isin, answer, winners))

    try_corners(attempt, verdict, ({**rows, "k": k} for k in (3, 1, 2)), is_right)


NEIGHBOURS = Task(
    "nearest_neighbours",
    ("X_train", "y_train", "X_new", "k"),
    [predict],
    [_probe(5), _probe(8)],
    names="(predict|classify|my)?(knn|k?nearestneighbou?rs?)(predict|classify|classifier)?",
    likely_names="(?!.*(prob|plot|show)).*(predict|classify).*",
    mistakes=[
        M.FARTHEST, M.MANHATTAN, M.SIGNED_DIFFERENCES, M.SQUARED_TOTAL, M.K_IGNORED,
        M.ONE_TOO_MANY, M.ONE_TOO_FEW, M.NEAREST_SKIPPED, M.LABELS_AVERAGED, M.LARGEST_LABEL,
        M.VOTES_RETURNED, M.PLACE_RETURNED,
    ],
    habits=[[Habit("It takes one new row at a time.", M.ONE_ROW_ONLY, each="X_new")]],
    variations=[
        more_rows("X_train", "y_train", counts=("k",)),
        more_rows("X_new"),
        Variation(M.FEW_LABELS, _with_ten_labels, asked_for=True),
        *(Variation(M.OWN_SCALE, partial(_scaled, by), asked_for=True) for by in (1e3, 1e-3)),
        Variation(M.EQUAL_ROW_SKIPPED, lambda case, _: {"X_new": case["X_train"][:20], "k": 1}),
        Variation(M.COLUMNS_LEFT_OUT, _widened),
        Variation(M.EQUALS_MERGED, _in_triples),
    ],
    review=_review,
    misfit=lambda message: None,
    most_at_once=2,
)  # fmt: skip
