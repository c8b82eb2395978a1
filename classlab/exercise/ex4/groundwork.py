"""What backpropagation needs first: the sigmoid's slope, and random weights to start from."""

import numpy as np

from classlab.exercise.conventions import Attempt
from classlab.exercise.ex3 import habits as H
from classlab.exercise.ex3.reference import Made, sigmoid
from classlab.exercise.ex3.regression import SIGMOID
from classlab.exercise.mistakes import Mistake as M
from classlab.exercise.report import Status, Verdict
from classlab.exercise.tasks import Habit, Task, Values
from mlcore.arrays import Array

# A standard deviation. The course's is 0.07, and the usual rules give up to 0.2.
WIDEST_START = 0.5
EPSILON = 0.12  # The course's limit, which the starter repeats.
MOST_CORRELATION = 0.3  # Among a thousand random weights, that is ten standard deviations.


def sigmoid_gradient(z: Array, made: Made = ()) -> Array:
    g = z if M.SLOPE_OF_Z in made else sigmoid(z)
    rest = {M.SLOPE_PLUS: 1 + g, M.SLOPE_IS_SIGMOID: 1, M.SLOPE_BRACKETS: 0}
    rest[M.SLOPE_NEGATED_Z] = sigmoid(1 - z)
    return g * next((rest[mistake] for mistake in made if mistake in rest), 1 - g)


def _shape(case: Values) -> tuple[int, int]:
    return case["outputs"], case["inputs"] + 1


def _has_pattern(weights: Array) -> bool:
    """Whether a weight follows from the one before it, in its row or in its column."""
    pairs = ((W[:, :-1].ravel(), W[:, 1:].ravel()) for W in (weights, weights.T))
    return any(abs(np.corrcoef(*pair)[0, 1]) > MOST_CORRELATION for pair in pairs)


def _fills_range(Theta: Array) -> bool:
    """Whether all lie within the starter's limits, with some, but not most, in each sixth of it."""
    counts, _ = np.histogram(Theta, 6, (-EPSILON - 1e-6, EPSILON + 1e-6))
    reach = min(-Theta.min(), Theta.max()) / EPSILON  # 1,000 draws fall short once in 10¹⁰ times.
    even = counts.all() and counts.sum() == Theta.size and counts.max() < 0.4 * Theta.size
    return bool(even and reach > 0.95)


def _judge_start(attempt: Attempt) -> Verdict:
    """Any small random numbers on both sides of 0 will do, unless the starter told their range.

    The biases may start at 0.
    """
    Theta, shape = attempt.first.answer, _shape(attempt.cases[0])
    assert Theta is not None
    if Theta.shape != shape:
        known = {shape[::-1]: (M.TRANSPOSED,), (shape[0], shape[1] - 1): (M.NO_BIAS_COLUMN,)}
        detail = f"For {shape[1] - 1} inputs and {shape[0]} outputs, the shape is {Theta.shape}"
        return Verdict(Status.WRONG, known.get(Theta.shape, ()), [f"{detail}, not {shape}."])
    weights = Theta[:, 1:]
    faults = {
        M.SAME_START: len(np.unique(weights, axis=0)) < len(weights),
        M.ONE_SIDED_START: weights.min() >= 0 or weights.max() <= 0,
        M.LARGE_START: not weights.std() < WIDEST_START,
        M.PATTERNED_START: _has_pattern(weights) or not np.ptp(weights, axis=0).all(),
        M.OTHER_RANGE: attempt.candidate.as_in_starter and not _fills_range(Theta),
    }
    made = tuple(mistake for mistake, found in faults.items() if found)[:1]
    extent = f"Yours run from {Theta.min():.3g} to {Theta.max():.3g}."
    return Verdict(Status.WRONG, made, [extent]) if made else Verdict(Status.RIGHT)


TAKES_ACTIVATION = Habit(
    "It takes the sigmoid's output, not z.",
    M.SLOPE_OF_Z,
    lambda v: {"z": sigmoid(v["z"])},
    parameter="[^zZ].*",
)
SLOPE = Task(
    "sigmoid_gradient",
    ("z",),
    [sigmoid_gradient],
    SIGMOID.cases,
    names="sigmoid(grad|gradient|prime|deriv|derivative|slope)|(d|grad|deriv|derivative)sigmoid",
    mistakes=[M.SLOPE_OF_Z, M.SLOPE_PLUS, M.SLOPE_IS_SIGMOID, M.SLOPE_BRACKETS, M.SLOPE_NEGATED_Z],
    habits=[[TAKES_ACTIVATION], [H.VECTORS_ONLY]],
    is_helper=True,
    variations=SIGMOID.variations,
    misfit=lambda message: M.ELEMENTWISE_NEEDED,
)
START = Task(
    "random_weights",
    ("inputs", "outputs"),
    [],
    [{"inputs": 60, "outputs": 17}],
    names="rand(om)?(init|initiali[sz]e)?weights",
    shape=_shape,
    judge=_judge_start,
)
