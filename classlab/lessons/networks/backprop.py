"""One flower through a 4-3-3 network and back, small enough to show every number."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.experiment.settings import Settings
from classlab.figures import text
from classlab.figures.colours import ACCENT, GREY, WRONG
from classlab.figures.templates import render
from classlab.lessons.figures import minus
from classlab.lessons.lesson import Control, Lab, Lesson, Prediction, Scene
from classlab.lessons.trained import rows_of, trained
from mlcore.arrays import Array
from mlcore.gradcheck import numerical_slope
from mlcore.layers import dense_back, dense_gradient

SIZES, FLOWER, EPSILON = (4, 3, 3), 0, 1e-4
ONE_STEP = Settings(
    data="iris",
    model="network",
    hidden=(3,),
    activation="sigmoid",
    optimizer="gd",
    lam=0.0,
    epochs=1,
)

NAMES = ("x", "a", "h")


@dataclass(frozen=True)
class Weight:
    """One weight of the small network: from `source` to `unit`, in a layer."""

    layer: int
    unit: int  # Where it leads to.
    source: int

    def __str__(self) -> str:
        return f"{name(self.layer, self.source)} → {name(self.layer + 1, self.unit)}"


def name(layer: int, unit: int) -> str:
    return NAMES[layer] + "₁₂₃₄"[unit]


# The output layer comes first, as it does on the way back.
WEIGHTS = [
    Weight(layer, unit, source)
    for layer in (1, 0)
    for unit in range(SIZES[layer + 1])
    for source in range(SIZES[layer])
]


class Trip:
    """Every value on the way forward, and every δ on the way back."""

    def __init__(self) -> None:
        rows = rows_of(ONE_STEP)
        self.X, self.Y = rows.X[[FLOWER]], mlcore.one_hot(rows.y)[[FLOWER]]
        self.model = ONE_STEP.make_model()
        start = next(mlcore.train(self.model, rows.X, rows.y))
        self.theta, self.first_cost = start.theta, start.loss
        self.Thetas = self.model.unpack(self.theta)
        self.slopes = self.model.unpack(self.model.gradient(self.theta, self.X, self.Y))
        Z, inputs = self.model.forward(self.Thetas, self.X)
        self.values = [A[0] for A in [*inputs, self.model.loss.probabilities(Z)]]
        self.deltas = [Slope[:, 0] for Slope in self.slopes]  # A bias's slope is its unit's δ.

    def cost(self, theta: Array) -> float:
        return self.model.cost(theta, self.X, self.Y)

    def slope(self, w: Weight) -> float:
        return float(self.slopes[w.layer][w.unit, 1 + w.source])

    def nudged(self, w: Weight) -> tuple[float, float, float]:
        """J with the weight a little higher and a little lower, and the slope between them."""
        d = np.zeros_like(self.theta)
        self.model.unpack(d)[w.layer][w.unit, 1 + w.source] = 1
        higher, lower = (self.cost(self.theta + step * d) for step in (EPSILON, -EPSILON))
        return higher, lower, numerical_slope(self.cost, self.theta, d, EPSILON)

    def figure(self, chosen: Weight) -> Markup:
        """The network, with the routes by which the error reaches the chosen weight."""

        def place(layer: int, unit: int) -> tuple[float, float]:
            return 70 + 195 * layer, 200 + (unit - (SIZES[layer] - 1) / 2) * (112 if layer else 88)

        links, units = [], []
        for w in sorted(WEIGHTS, key=lambda w: w == chosen):  # The chosen one goes on top.
            route = w.layer > chosen.layer and w.source == chosen.unit
            hue, width = (ACCENT, 9) if w == chosen else (WRONG, 4) if route else (GREY, 1)
            links.append((place(w.layer, w.source), place(w.layer + 1, w.unit), hue, width))
        heads = enumerate(("flower", "hidden", "softmax"))
        notes = [(place(layer, 0)[0], 20.0, head) for layer, head in heads]
        for layer, values in enumerate(self.values):
            for unit, value in enumerate(values):
                x, y = place(layer, unit)
                units.append(((x, y), name(layer, unit), minus(f"{value:.2f}")))
                if layer:
                    notes.append((x, y + 56, minus(f"δ = {self.deltas[layer - 1][unit]:.3f}")))
                if layer == 2:
                    notes.append((x + 66, y + 6, f"y = {self.Y[0, unit]:g}"))
        return render("lessons/network.html", chosen=chosen, links=links, units=units, notes=notes)


trip = cache(Trip)


def scene(w: Weight) -> Scene:
    way, after = trip(), trained(ONE_STEP)
    exact, (higher, lower, nudged) = way.slope(w), way.nudged(w)
    delta, given = way.deltas[w.layer][w.unit], way.values[w.layer][w.source]
    out = way.values[w.layer + 1][w.unit]
    if w.layer:
        blame = "δ = h − y", f"= {out:.4f} − {way.Y[0, w.unit]:g} = {delta:.4f}"
    else:
        back = dense_back(way.Thetas[1], way.deltas[1][None])[0, w.unit]
        blame = (
            "δ = (Σ w·δ of the outputs) · a(1 − a)",
            f"= {back:.4f} · {out * (1 - out):.4f} = {delta:.4f}",
        )
    both = text.headline(
        (minus(f"{exact:.7f}"), "∂J/∂w by backpropagation"),
        (minus(f"{nudged:.7f}"), "∂J/∂w by nudging the weight"),
    )
    return Scene(
        way.figure(w) + both,
        "One trip back gives every slope, whereas nudging takes two trips for each weight. One "
        f"step down the slopes of all {len(after.rows.y)} training flowers takes J from "
        f"{way.first_cost:.4f} to **{after.figures.cost:.4f}**.",
        [
            blame,
            (
                f"∂J/∂w = δ · {name(w.layer, w.source)}",
                f"= {delta:.4f} · {given:.4f} = **{exact:.4f}**",
            ),
            (
                "(J(w + ε) − J(w − ε)) / 2ε",
                f"= ({higher:.9f} − {lower:.9f}) / {2 * EPSILON:g} = **{nudged:.4f}**",
            ),
        ],
        Lab("Take that step", ONE_STEP, text.decimal(after.figures.cost), "as the cost J"),
    )


def prediction() -> Prediction:
    near, far = WEIGHTS[0], next(w for w in WEIGHTS if w.layer == 0)
    first, second = abs(trip().slope(near)), abs(trip().slope(far))
    return Prediction(
        f"The weight {far} is a layer further from the error than {near}. How steep is its slope?",
        {"Steeper": second >= first, "Gentler": 0 < second < first, "Zero": second == 0},
        far,
        f"The slope of {far} has size {second:.4f}, against {first:.4f}. The error reaches it "
        "through all three outputs, but is multiplied by the sigmoid's slope a(1 − a), which is at "
        "most ¼. Not every slope of this layer is so gentle, but through many such layers the "
        "error can fade away.",
    )


LESSON = Lesson(
    id="8",
    title="Backpropagation",
    question="How much of the error is one weight's fault?",
    setting="One flower goes forward through an untrained network. Its error, **δ**, starts at the "
    "outputs and flows back along the weights, which gives each weight its slope.",
    controls=(
        Control(
            "Weight",
            WEIGHTS,
            WEIGHTS[0],
            "The weight to trace: the output layer's first, and then the hidden layer's.",
        ),
    ),
    scene=scene,
    prediction=prediction,
    source=(mlcore.NeuralNet.backward, dense_gradient, dense_back, numerical_slope),
    cover=lambda: trip().figure(WEIGHTS[-7]),
)
