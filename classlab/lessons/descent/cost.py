"""The sigmoid, the cost and its slope, along one weight."""

from functools import cache

import numpy as np
from markupsafe import Markup

from classlab.figures import text
from classlab.figures.axes import Axis
from classlab.figures.charts import Line
from classlab.figures.colours import GREY, TRAINING
from classlab.lessons import figures, graphs
from classlab.lessons.descent import vectorising
from classlab.lessons.descent.tumours import RADIUS, bowl
from classlab.lessons.lesson import Aside, Control, Lesson, Prediction, Scene
from mlcore.activations import sigmoid
from mlcore.arrays import Array
from mlcore.classifier import Classifier
from mlcore.layers import dense, dense_gradient
from mlcore.losses import SigmoidLoss

WEIGHTS = tuple(halves / 2 for halves in range(-2, 41))
FIRST = 0.5
SIZE = Axis("x: cell radius (0 is average)", -2.3, 4.2)
CHANCE = Axis("h: chance of malignant", -0.06, 1.06, form=".0%")


@cache
def costs() -> Array:
    return bowl(RADIUS).costs(np.array(WEIGHTS)[:, None])


@cache
def _tumours() -> Markup:
    """The malignant ones along the top, and the benign ones along the bottom."""
    cells = bowl(RADIUS)
    return graphs.examples(graphs.spots(SIZE, CHANCE, cells.X[:, 0], cells.y), cells.fit.rows.y)


def _curve(w: float) -> Markup:
    x = np.linspace(SIZE.low, SIZE.high, 200)
    h = Line("", x, sigmoid(w * x + bowl(RADIUS).bias), figures.INK)
    legend = graphs.class_key(bowl(RADIUS).fit.rows.train.class_names)
    return graphs.frame(SIZE, CHANCE, _tumours() + graphs.strokes(SIZE, CHANCE, [h])) + legend


def _costs_up_to(w: float, J: float, slope: float) -> Markup:
    seen, near = WEIGHTS.index(w) + 1, np.array([w - 3, w + 3])
    lines = [
        Line("cost so far", WEIGHTS[:seen], costs()[:seen], TRAINING),
        Line("slope", near, J + slope * (near - w), GREY, dashed=True),
        Line("", [w], [J], TRAINING),
    ]
    return graphs.graph(Axis("Weight w", -2, 21), Axis("Cost J", 0, 1.05 * max(costs())), lines)


def scene(w: float) -> Scene:
    cells = bowl(RADIUS)
    J, slope, z = costs()[WEIGHTS.index(w)], float(cells.slope(w)[0]), w + cells.bias
    way = "negative, so a **larger**" if slope < 0 else "positive, so a **smaller**"
    scores = text.headline(
        (text.decimal(J), f"cost on {len(cells.y)} training tumours"),
        (figures.minus(f"{slope:.4f}"), "its slope"),
    )
    return Scene(
        figures.pair(_curve(w), _costs_up_to(w, J, slope), scores),
        f"The slope is {way} w costs less. Gradient descent takes a small step that way, and "
        "then measures the slope again.",
        [
            (
                "At x = 1, h = 1 / (1 + e^{−(wx + b)})",
                f"= 1 / (1 + e^{{{-z:.2f}}}) = **{sigmoid(np.array(z)):.3f}**",
            ),
            ("J = mean of −y log h − (1 − y) log(1 − h)", f"= **{J:.4f}**"),
            ("∂J/∂w = mean of (h − y)·x", f"= **{slope:.4f}**"),
        ],
        cells.lab("gd", 2.0, 200),
    )


def prediction() -> Prediction:
    cells, falls = bowl(RADIUS), np.diff(costs()[WEIGHTS.index(FIRST) :]) < 0
    return Prediction(
        f"A larger w makes the curve steeper. What does the cost do on the way to {WEIGHTS[-1]:g}?",
        {
            "It keeps falling": bool(falls.all()),
            "It falls, then rises": bool(falls[0] and not falls[-1]),
            "It keeps rising": not falls.any(),
        },
        WEIGHTS[-1],
        "The classes overlap, so a steep curve is sure and wrong about some tumours, and that "
        f"costs the most. The lowest cost is {cells.lowest:.4f}, at w = {cells.best[0]:.2f}.",
    )


LESSON = Lesson(
    id="2",
    title="Cost",
    question="How does a classifier know which way to change a weight?",
    setting="The S-shaped **sigmoid** turns the size of a tumour's cells into a probability, h. "
    "The **cost** J says how badly h misses the truth, y, which is 1 for malignant and 0 "
    "for benign.",
    controls=(
        Control(
            "Weight w",
            WEIGHTS,
            FIRST,
            "How strongly large cells count towards malignant. The bias b stays at its best value.",
            "{:g}".format,
        ),
    ),
    scene=scene,
    prediction=prediction,
    source=(
        sigmoid,
        SigmoidLoss.value,
        SigmoidLoss.slope,
        Classifier.gradient,
        dense,
        dense_gradient,
        vectorising.gradient_by_loop,
    ),
    cover=lambda: _curve(2),
    asides=(Aside("Why the code uses a matrix product, and not a loop", vectorising.result),),
)
