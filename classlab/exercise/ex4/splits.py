"""Impurity and the best split: right versions in which mistakes can be switched on, and probes."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from classlab.exercise import answers
from classlab.exercise.conventions import Attempt, Candidate
from classlab.exercise.ex3.reference import Made
from classlab.exercise.ex4.corners import try_corners
from classlab.exercise.matching import contrast
from classlab.exercise.mistakes import Mistake as M
from classlab.exercise.report import Status, Verdict
from classlab.exercise.running import TooSlow
from classlab.exercise.tasks import Habit, Task, Values
from classlab.exercise.variations import MANY_FEATURES, Variation, more_rows
from mlcore.arrays import Array

FEATURES = 4
# The probes' values lie on a grid, so that a threshold is right within half a step of the middle
# of its gap. None is whole or small, so that it cannot be taken for a feature or an impurity.
LOWEST, STEP, VALUES = 10.25, 0.5, 9
# With these, one split is clearly best by Gini and by entropy, and each feature and each end wins.
SEEDS = (1, 2, 3, 5, 9, 10, 11, 12, 21, 31)
MANY_VALUES = 300
NOT_LABELS = "(?![yY]$|labels$).*"
LOGARITHM = re.compile(r"log(2|10)?|entropy|entr|xlogy")

Measure = Callable[..., float]


def _shares(y: Array, made: Made) -> Array:
    counts = np.unique(y, return_counts=True)[1]
    return counts if M.COUNTS_NOT_SHARES in made else counts / max(1, counts.sum())


def gini(y: Array, made: Made = ()) -> float:
    p = _shares(y, made)
    purity = (
        p.max() if M.ERROR_RATE in made else np.sum(p if M.SHARES_NOT_SQUARED in made else p**2)
    )
    return float(purity if M.PURITY in made else 1 - purity)


def entropy(y: Array, made: Made = (), base: float = 2) -> float:
    p = _shares(y, made)
    return float((1 if M.ENTROPY_SIGN in made else -1) * p @ np.log(p) / np.log(base))


@lru_cache(maxsize=4096)  # The search for mistakes measures the same sides again and again.
def _measured(measure: Measure, labels: bytes) -> float:
    return measure(np.frombuffer(labels, np.int64))


def splits(X: Array, y: Array, measure: Measure, made: Made = ()) -> list[tuple[float, int, float]]:
    """The impurity that each split leaves, with its feature and threshold."""
    found, y = [], y.astype(np.int64)
    tried = {
        M.FIRST_FEATURE_ONLY: np.s_[:1], M.LAST_FEATURE_ONLY: np.s_[-1:],
        M.LAST_FEATURE_SKIPPED: np.s_[:-1], M.FIRST_FEATURE_SKIPPED: np.s_[1:],
    }  # fmt: skip
    for feature in range(X.shape[1])[next((tried[m] for m in made if m in tried), np.s_[:])]:
        x = X[:, feature]
        values = np.unique(x)
        for threshold in [x.mean()] if M.MEAN_THRESHOLD in made else (values[:-1] + values[1:]) / 2:
            left = x <= threshold
            share = 0.5 if M.SIDES_UNWEIGHTED in made else np.count_nonzero(left) / len(x)
            share = 1 - share if M.WEIGHTS_SWAPPED in made else share
            below, above = (_measured(measure, y[side].tobytes()) for side in (left, ~left))
            score = below if M.ONE_SIDE_ONLY in made else share * below + (1 - share) * above
            found.append((score, feature, threshold))
    return found


def best_split(X: Array, y: Array, made: Made = (), measure: Measure = gini) -> tuple[int, float]:
    found = splits(X, y, measure, made)
    pick = max if M.WORST_SPLIT in made else min
    _, feature, threshold = (
        found[-1] if M.BEST_NOT_KEPT in made else pick(found, key=lambda s: s[0])
    )
    return feature + (M.FEATURE_FROM_1 in made), threshold


def probe(seed: int) -> Values:
    """Labels at random, and every value of the grid in each feature, most of them repeated."""
    rng = np.random.default_rng(seed)
    columns = [np.r_[np.arange(VALUES), rng.integers(VALUES, size=14)] for _ in range(FEATURES)]
    X = LOWEST + STEP * rng.permuted(np.transpose(columns), axis=0)
    return {"X": X, "y": rng.choice([1, 2, 3], len(X), p=[0.45, 0.35, 0.2])}


def _uneven(seed: int) -> Values:
    """Each feature has values of its own, in tight clusters that lie far apart."""
    rng, m = np.random.default_rng(seed), 30
    gaps = rng.choice([1, 100], (m, FEATURES), p=[0.8, 0.2])
    X = LOWEST + STEP * rng.permuted(gaps.cumsum(axis=0), axis=0)
    return {"X": X, "y": rng.integers(1, 4, m)}


def _many_values() -> Values:
    """More different values than a shortcut would try, with the best split near their end."""
    ranks = np.random.default_rng(0).permutation(MANY_VALUES)
    is_second = (ranks > MANY_VALUES - 18) | (ranks == 40)  # An impurity of 0 looks like a feature.
    return {"X": LOWEST + STEP * np.c_[ranks % 2, ranks], "y": 1 + is_second}


def _try_uneven(attempt: Attempt, verdict: Verdict) -> None:
    """On a grid, even a search that misses gaps finds the best. Here any of the best will do."""
    with suppress(TooSlow):
        for case in [*map(_uneven, SEEDS), _many_values()]:
            answer = attempt.call(case).answer if verdict.status == Status.RIGHT else None
            if answer is None or answer.shape != (2,):
                continue
            if not _is_best(case, *answer):
                verdict.refute(M.GAPS_MISSED, contrast(attempt.candidate.task, case, answer))
            elif attempt.candidate.as_in_starter and _is_above_its_gap(case, *answer):
                verdict.refute(M.WRONG_SIDE, contrast(attempt.candidate.task, case, answer))


def _tiny_tables() -> Iterator[Values]:
    """Tables of a few rows, some with a constant column, that some split makes purer."""
    rng = np.random.default_rng(0)
    for m in np.repeat([4, 5, 6], 25):
        scale, lowest = rng.choice([1, 0.001]), rng.choice([0, 1, -5])
        X = scale * (lowest + rng.integers(rng.choice([1, 4, 4], 2), size=(m, 2)))
        y = rng.integers(1, 3, m)
        if any(score < gini(y) - 0.01 for score, *_ in splits(X, y, gini)):
            yield {"X": X, "y": y}


def _parts_best(case: Values, answer: Array) -> bool:
    """Whether it sends the same rows left as a best split does, by either measure."""
    X = case["X"]
    if answer.shape != (2,) or answer[0] not in range(X.shape[1]):
        return False
    left = X[:, int(answer[0])] <= answer[1]
    return any(np.array_equal(left, X[:, j] <= middle) for j, middle in _best_splits(case))


def _answers_in_order(attempt: Attempt) -> bool:
    """Otherwise the threshold is known by its size, which only the probes' grid allows."""
    return not attempt.habits and not isinstance(attempt.first.result, Mapping)


def _widened(case: Values, attempt: Attempt) -> Values | None:
    """Features that hardly tell anything, before the real ones."""
    dull = np.full((len(case["y"]), MANY_FEATURES), LOWEST)
    dull[0] += STEP
    return {"X": np.c_[dull, case["X"]]} if _answers_in_order(attempt) else None


def _review(attempt: Attempt, verdict: Verdict) -> None:
    _try_uneven(attempt, verdict)
    if _answers_in_order(attempt):
        try_corners(attempt, verdict, _tiny_tables(), _parts_best)


def _is_above_its_gap(case: Values, feature: float, threshold: float) -> bool:
    """Whether the split is the best only if the rows that equal the threshold go right."""
    x = case["X"][:, int(feature)]
    above = x[x > threshold]
    middle = (threshold + above.min()) / 2 if len(above) else np.inf
    return threshold in x and not _is_best(case, feature, middle)


def _is_best(case: Values, feature: float, threshold: float) -> bool:
    """By either measure, with the threshold anywhere in its gap, the ends included."""
    for j, middle in _best_splits(case):
        half_gap = np.abs(case["X"][:, j] - middle).min()
        if j == feature and abs(threshold - middle) < half_gap + STEP / 4:
            return True
    return False


def _best_splits(case: Values) -> Iterator[tuple[int, float]]:
    """The feature and the gap's middle, of each split that is best by either measure."""
    for measure in (gini, entropy):
        found = splits(case["X"], case["y"], measure)
        least = min(found)[0]
        yield from ((j, middle) for score, j, middle in found if score < least + 1e-9)


def _split_in(result: Any, given: Values) -> Array | None:
    """The feature and the threshold, which may come with the impurity or the two sides."""
    several = isinstance(result, tuple | list | Mapping | np.ndarray)
    items = (result.values() if isinstance(result, Mapping) else result) if several else [result]
    numbers = [float(n) for n in map(answers.numbers, items) if n is not None and not n.ndim]
    if given.get("any_order") or isinstance(result, Mapping):
        features = [n for n in numbers if n.is_integer() and n <= FEATURES]
        numbers = features[:1] + [n for n in numbers if n >= LOWEST - STEP]
    return np.array(numbers[:2]) if numbers else None


def _impurity_as_stated(candidate: Candidate) -> Task | None:
    """A logarithm says that it is the entropy, to either base, unless its name says Gini."""
    name = candidate.name.lower()
    if "gini" in name or not ("entropy" in name or candidate.reach.mentions(LOGARITHM)):
        return None
    references: list[Measure] = [entropy, partial(entropy, base=np.e)]
    references += [gini] * ("entropy" not in name)  # A parameter may choose between the two.
    return replace(IMPURITY, references=references, mistakes=[M.ENTROPY_SIGN, M.COUNTS_NOT_SHARES])


def _split_as_stated(candidate: Candidate) -> Task | None:
    if not candidate.reach.mentions(LOGARITHM):
        return None
    return replace(SPLIT, references=[partial(best_split, measure=entropy), best_split])


def _try_few_labels(attempt: Attempt, verdict: Verdict) -> None:
    """A split leaves sides as small as these."""
    task = attempt.candidate.task

    def is_right(case: Values, answer: Array) -> bool:
        return any(answers.same(task, answer, np.asarray(by(**case))) for by in task.references)

    try_corners(attempt, verdict, ({"y": np.array(y)} for y in ([2], [1, 2], [3, 3, 1])), is_right)


def _counted(values: Values) -> Array:
    return np.unique(values["y"], return_counts=True)[1]


IMPURITY = Task(
    "impurity",
    ("y",),
    [gini],
    [
        {"y": np.array(y)}
        for y in ([1, 3, 1, 2, 1, 3, 1], [3, 1, 3, 3, 3], [2, 2, 2], [4, 2, 1, 3, 4])
    ],
    names="(compute|calc|calculate|get|node)?(gini(impurity|index)?|impurity|entropy)",
    mistakes=[M.PURITY, M.SHARES_NOT_SQUARED, M.COUNTS_NOT_SHARES, M.ERROR_RATE],
    habits=[
        [
            Habit(
                "It takes each label's count.",
                M.SIGNATURE,
                lambda v: {"y": _counted(v)},
                parameter=NOT_LABELS,
            ),
            Habit(
                "It takes each label's share.",
                M.SIGNATURE,
                lambda v: {"y": _counted(v) / len(v["y"])},
                parameter=NOT_LABELS,
            ),
        ]
    ],
    misfit=lambda message: None,
    variations=[
        more_rows("y"),
        Variation(M.FEW_LABELS, lambda case, _: {"y": 11 - case["y"]}, asked_for=True),
    ],
    is_helper=True,
    review=_try_few_labels,
    as_stated=_impurity_as_stated,
    most_at_once=2,
)
SPLIT = Task(
    "best_split",
    ("X", "y"),
    [best_split],
    [probe(seed) for seed in SEEDS],
    names="(find|get|choose|compute)?(the)?bestsplit|(find|choose)split",
    mistakes=[
        M.SIDES_UNWEIGHTED,
        M.WEIGHTS_SWAPPED,
        M.ONE_SIDE_ONLY,
        M.WORST_SPLIT,
        M.FIRST_FEATURE_ONLY,
        M.LAST_FEATURE_ONLY,
        M.LAST_FEATURE_SKIPPED,
        M.FIRST_FEATURE_SKIPPED,
        M.BEST_NOT_KEPT,
        M.MEAN_THRESHOLD,
        M.FEATURE_FROM_1,
    ],
    habits=[
        [Habit("Its results are in another order.", M.SPLIT_ORDER, lambda v: {"any_order": 1})]
    ],
    misfit=lambda message: None,
    read=_split_in,
    results=2,
    review=_review,
    leeway=STEP / 2,
    variations=[more_rows("X", "y"), Variation(M.COLUMNS_LEFT_OUT, _widened)],
    as_stated=_split_as_stated,
    most_at_once=2,
)
