"""Each hidden neuron draws one straight line, and the output combines them."""

from functools import cache

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment.settings import Settings
from classlab.figures import contours, text, tiles
from classlab.figures.templates import render
from classlab.lessons import figures
from classlab.lessons.lesson import Control, Lesson, Prediction, Scene
from classlab.lessons.trained import Trained, plane_of, rows_of, trained
from mlcore.arrays import Array
from mlcore.layers import dense

NEURONS = range(1, 7)
ENCLOSED = 0.95  # No open shape gets near this accuracy on the rings.
SETTINGS = Settings(
    data="circles", size=200, noise=0.12, held_out=0.4, standardize=False, seed=2
).but(model="network", activation="tanh", lam=0.03, epochs=100.0)


def fit(neurons: int) -> Trained:
    return trained(SETTINGS.but(hidden=(neurons,)))


def hidden(neurons: int, X: Array) -> Array:
    """Rows × neurons: a = tanh(w·x + b)."""
    model = fit(neurons).model
    return model.forward(model.unpack(model.theta_), X)[1][1]


def output(neurons: int) -> Array:
    """The bias and the weights of z: B's score less A's."""
    model = fit(neurons).model
    for_a, for_b = model.unpack(model.theta_)[1]
    return for_b - for_a


@cache
def _picture(neurons: int) -> Markup:
    now, blanks = fit(neurons), NEURONS[-1] - neurons
    plane = now.plane
    maps = hidden(neurons, plane.grid).T.reshape(neurons, plane.side, plane.side)
    lines = [contours.level_line(each, 0) for each in maps]
    over = render("lessons/borders.html", lines=lines, hue=figures.INK, truth="M0 0")
    grid = tiles.tiles(
        [*(tiles.signed(each, 1.5) for each in maps), *[figures.BLANK] * blanks],
        [*(f"× {text.signed(v)}" for v in output(neurons)[1:]), *"–" * blanks],
        columns=3,
        size=200,
    )
    caption = "Each neuron's output over the plane, green for +1 and pink for −1, and its weight:"
    left = plane.of(now.pipeline, over=over) + plane.legend()
    return figures.pair(left, figures.captioned(caption, grid), now.scores())


def scene(neurons: int) -> Scene:
    now, theta = fit(neurons), output(neurons)
    a = hidden(neurons, np.zeros((1, 2)))[0]
    z = theta[0] + theta[1:] @ a
    return Scene(
        _picture(neurons),
        f"With {text.count(neurons, 'straight line')} to combine, it gets "
        f"**{round((1 - now.training) * len(now.rows.y))}** of its training points wrong.",
        [
            ("At the centre, a = tanh(w·x + b)", f"= {', '.join(f'{each:.2f}' for each in a)}"),
            ("z = Σ weight × a + bias", f"= {figures.score(theta, a)} = **{z:.2f}**"),
            ("p(B) = 1 / (1 + e^{−z})", f"= **{text.chance(1 / (1 + np.exp(-z)))}**"),
        ],
        now.lab("Train this network"),
    )


def prediction() -> Prediction:
    fewest = min(n for n in NEURONS if fit(n).training > ENCLOSED)
    return Prediction(
        "How few neurons can fence in the inner of these made-up rings?",
        {str(n): n == fewest for n in NEURONS[1:]},
        fewest,
        "One line makes a half-plane, and two make a wedge or a strip, which is still open. Three "
        "close a triangle, and the soft edges of tanh round its corners. More can add more sides.",
    )


LESSON = Lesson(
    id="neurons",
    title="Hidden neurons",
    question="How can straight lines add up to a curve?",
    setting="A **hidden neuron** draws one straight line, and says which side of it a point is on, "
    "from −1 to +1. The network weighs those answers, and adds them up.",
    controls=(Control("Hidden neurons", NEURONS, 1, "The network is trained afresh for each."),),
    scene=scene,
    prediction=prediction,
    source=(mlcore.NeuralNet.forward, dense),
    cover=lambda: plane_of(rows_of(SETTINGS)).draw(),
)
