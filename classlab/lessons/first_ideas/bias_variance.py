"""Bias and variance, measured against the rule that made the data."""

from functools import cache
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.figures.axes import Axis
from classlab.figures.charts import Line
from classlab.figures.colours import colour
from classlab.figures.contours import level_line
from classlab.figures.templates import render
from classlab.lessons import figures, graphs
from classlab.lessons.lesson import Control, Lesson, Prediction, Scene
from classlab.lessons.trained import Trained, trained
from mlcore.arrays import Array
from mlcore.data.toys import SHAPES

DEGREES, SAMPLES, CELLS = (1, 2, 3, 5, 7, 9), 8, 48
SETTINGS = Settings(data="moons", size=120, noise=0.3, held_out=0.5, lam=0.003, epochs=1000)
ACROSS, UP = Axis("x₁", -1.9, 2.9), Axis("x₂", -1.4, 1.9)
ALONG = 60  # Points along each half moon, over which its density is averaged.
BIAS, VARIANCE = colour(2), colour(3)  # The classes have the first two colours.


def fit(degree: int, sample: int) -> Trained:
    return trained(SETTINGS.but(degree=degree, seed=sample))


@cache
def truth() -> tuple[Array, Array]:
    """At each cell: the true chance of class B, and the share of all points that fall there."""
    cells = graphs.cells(ACROSS, UP, CELLS) @ [1, 1j]
    along, (_, place) = (np.arange(ALONG) + 0.5) / ALONG, SHAPES[SETTINGS.data]
    gaps = (np.abs(cells[:, None] - place(along, np.array(k))) for k in (0, 1))
    a, b = (np.exp(-(gap**2) / (2 * SETTINGS.noise**2)).mean(axis=1) for gap in gaps)
    return b / (a + b), (a + b) / (a + b).sum()


@cache
def answers(degree: int) -> Array:
    """Each sample's model's chance of class B, at each cell."""
    cells = graphs.cells(ACROSS, UP, CELLS)
    return np.array([fit(degree, i).pipeline.predict_proba(cells)[:, 1] for i in range(SAMPLES)])


class Error(NamedTuple):
    """The mean squared gap between a model's probability and the true one, and its two parts."""

    total: float
    bias: float  # Squared.
    variance: float


def error(H: Array, p: Array, weights: Array) -> Error:
    """mean (h − p)² = (h̄ − p)² + mean (h − h̄)², where H has a row for each sample's model."""
    average = H.mean(axis=0)
    total = ((H - p) ** 2).mean(axis=0)
    bias = (average - p) ** 2
    variance = ((H - average) ** 2).mean(axis=0)
    return Error(total @ weights, bias @ weights, variance @ weights)


@cache
def errors() -> list[Error]:
    return [error(answers(degree), *truth()) for degree in DEGREES]


def _borders(degree: int) -> Markup:
    H = np.clip([truth()[0], *answers(degree)], 1e-15, 1 - 1e-15).reshape(-1, CELLS, CELLS)
    true, *lines = (level_line(z, 0) for z in np.log(H / (1 - H)))  # z is smoother than h.
    first = fit(degree, 0).rows.train
    over = render("lessons/borders.html", truth=true, lines=lines, hue=VARIANCE)
    keys = [Line(f"{SAMPLES} models", [], [], VARIANCE), Line("the truth", [], [], figures.INK)]
    points = graphs.examples(graphs.spots(ACROSS, UP, *first.X.T), first.y)
    return graphs.frame(ACROSS, UP, points + over) + graphs.key(keys)


def scene(degree: int) -> Scene:
    at, first = DEGREES.index(degree), fit(degree, 0)
    now, parts = errors()[at], np.transpose(errors()[: at + 1])
    styles = ("error", figures.INK, False), ("bias²", BIAS, True), ("variance", VARIANCE, False)
    lines = [
        Line(name, range(at + 1), part, hue, dashed, dots=True)
        for part, (name, hue, dashed) in zip(parts, styles, strict=True)
    ]
    across = graphs.evenly("Degree", [str(each) for each in DEGREES])
    graph = graphs.graph(across, Axis("Squared error", 0, 1.1 * np.max(errors())), lines)
    scores = text.headline(
        (f"{now.bias:.4f}", "bias²: how far their average is from the truth"),
        (f"{now.variance:.4f}", "variance: how much they disagree"),
    )
    return Scene(
        figures.pair(_borders(degree), graph, scores),
        "Most of the error is **bias**: the models are too stiff, and all miss in the same way."
        if now.bias > now.variance
        else "Most of the error is **variance**: each model follows the chance in its own sample.",
        [
            ("h is a model's answer, h̄ their average, and p the truth.", ""),
            (
                "mean (h − p)² = (h̄ − p)² + mean (h − h̄)²",
                f"= {now.bias:.4f} + {now.variance:.4f} = **{now.total:.4f}**",
            ),
            ("On held-out points, the first model gets", text.percent(first.held_out)),
        ],
        first.lab("Train the first model"),
    )


def prediction() -> Prediction:
    best, (stiff, *_, loose) = int(np.argmin([each.total for each in errors()])), errors()
    last = len(DEGREES) - 1
    return Prediction(
        "A higher degree can bend more. Which degree will come closest to the truth?",
        {"The lowest": best == 0, "One in between": 0 < best < last, "The highest": best == last},
        DEGREES[-1],
        f"Degree {DEGREES[best]} does. Degree {DEGREES[0]} has a bias² of {stiff.bias:.3f} and a "
        f"variance of {stiff.variance:.3f}. Degree {DEGREES[-1]} has less bias², {loose.bias:.3f}, "
        f"but more variance, {loose.variance:.3f}. The best model balances the two.",
    )


LESSON = Lesson(
    id="bias-and-variance",
    title="Bias and variance",
    question="Would the model be different if we had collected other data?",
    setting=f"We made this data, so we know the true border. Here {SAMPLES} models each learn from "
    "a different random sample, and the dots show the first sample.",
    controls=(
        Control(
            "Degree", DEGREES, 1, "The highest power of x₁ and x₂. Degree 1 is a straight line."
        ),
    ),
    scene=scene,
    prediction=prediction,
    source=(error,),
    cover=lambda: _borders(3),
)
