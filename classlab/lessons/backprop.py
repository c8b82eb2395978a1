"""One flower through a 4-3-3 network and back, small enough to show every number."""

from functools import cache
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

import mlcore
from classlab import catalog
from classlab.figures.colours import GREY, NEGATIVE, POSITIVE
from classlab.figures.templates import render
from classlab.lessons.figures import minus
from mlcore.arrays import Array
from mlcore.gradcheck import numerical_slope

SIZES, FLOWER, EPSILON = (4, 3, 3), 0, 1e-4
NAMES = ("x", "a", "h")


class Weight(NamedTuple):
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
        iris = catalog.built_in("iris")
        X = mlcore.Standardizer().fit(iris.X).transform(iris.X)
        self.X, self.Y = X[[FLOWER]], mlcore.one_hot(iris.y)[[FLOWER]]
        self.model = mlcore.NeuralNet(SIZES[1:2], "sigmoid").build(SIZES[0], np.unique(iris.y))
        self.theta = self.model.initial(np.random.default_rng(1))
        self.Thetas = self.model.unpack(self.theta)
        self.slopes = self.model.unpack(self.model.gradient(self.theta, self.X, self.Y))
        Z, inputs = self.model.forward(self.Thetas, self.X)
        self.values = [A[0] for A in [*inputs, self.model.loss.probabilities(Z)]]
        self.deltas = [Slope[:, 0] for Slope in self.slopes]  # A bias's slope is its unit's δ.
        self.whole_gap = mlcore.gradient_check(mlcore.NeuralNet((3,), "sigmoid", lam=1), X, iris.y)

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
            hue, width = (POSITIVE, 8) if w == chosen else (NEGATIVE, 4) if route else (GREY, 1)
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
