"""A network that trains a few epochs whenever it is asked to, and the diagram of its neurons."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from math import inf

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.figures import tiles
from classlab.figures.colours import NEGATIVE, POSITIVE
from classlab.inside import parts
from classlab.inside.parts import Stroke
from classlab.play.board import REACH, Board, cell_centres
from classlab.play.scene import INPUTS, MOST_NEURONS, Scene
from mlcore.arrays import Array
from mlcore.training import Step

TILE = 24  # Cells a side of a neuron's picture.
THICKEST, STRONG = 5, 2.5  # A wire's width in pixels, and the weight at which it is reached.


def inputs_of(X: Array, names: Sequence[str]) -> Array:
    """The features that are switched on, in the diagram's order."""
    return np.column_stack([feature(*X.T) for name, feature in INPUTS.items() if name in names])


class Learner:
    """One network's training. It goes on from its weights when points or settings change.

    Nothing runs between two calls, so the work stops as soon as the browser stops asking.
    """

    _latest: Step

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self.epoch = 0
        self._layout: object = None
        self._task: object = None
        self._steps: Iterator[Step] = iter(())

    def advance(
        self, scene: Scene, board: Board, model: mlcore.NeuralNet, epochs: int
    ) -> mlcore.NeuralNet:
        """The network after this many more epochs. `model` says how it is to be trained."""
        layout = scene.hidden, set(scene.inputs), model.activation, set(board.data.y.tolist())
        task = layout, scene.points, model.get_params()
        if task != self._task:
            start = self._latest.theta if layout == self._layout else None
            self.epoch = 0 if start is None else self.epoch
            X = inputs_of(board.features.transform(board.data.X), scene.inputs)
            self._steps = mlcore.train(model, X, board.data.y, start=start, epochs=inf)
            self._latest = next(self._steps)
            self._layout, self._task = layout, task
        for step in islice(self._steps, epochs):
            self._latest, self.epoch = step, self.epoch + 1
        assert isinstance(self._latest.model, mlcore.NeuralNet)
        return self._latest.model


def responses(network: mlcore.NeuralNet, inputs: Sequence[str]) -> str:
    """One image of square tiles, top to bottom: every possible input, then every hidden neuron."""
    X = REACH * (2 * cell_centres(TILE) - 1)
    _, layers = network.forward(network.unpack(network.theta_), inputs_of(X, inputs))
    outputs = np.hstack([inputs_of(X, list(INPUTS)), *layers[1:]])
    outputs = outputs / np.abs(outputs).max(axis=0).clip(1)
    return tiles.signed(outputs.T.reshape(-1, TILE), 1)


def places(hidden: Sequence[int], outputs: int) -> list[list[tuple[float, float]]]:
    """Where each input, neuron and output stands in the diagram, as shares across and down."""
    sizes = [len(INPUTS), *hidden, outputs]
    return [
        [((i + 0.5) / len(sizes), 0.5 + (j - (size - 1) / 2) / MOST_NEURONS) for j in range(size)]
        for i, size in enumerate(sizes)
    ]


def wires(network: mlcore.NeuralNet, scene: Scene) -> Markup:
    """A line for each weight, in a unit square. Its width shows size, and its colour sign."""
    columns = places(scene.hidden, len(network.classes_))
    columns[0] = [at for at, name in zip(columns[0], INPUTS, strict=True) if name in scene.inputs]
    paths: dict[tuple[float, str], str] = {}
    for (left, right), Theta in zip(pairwise(columns), network.unpack(network.theta_), strict=True):
        for (x2, y2), weights in zip(right, Theta[:, 1:].tolist(), strict=True):
            for (x1, y1), weight in zip(left, weights, strict=True):
                width = max(0.25, round(2 * THICKEST * min(abs(weight) / STRONG, 1)) / 2)
                look = width, POSITIVE if weight > 0 else NEGATIVE
                paths[look] = paths.get(look, "") + f"M{x1:.3f} {y1:.3f}L{x2:.3f} {y2:.3f}"
    looks = sorted(paths.items())
    return parts.strokes([Stroke(path, hue, width, opacity=0.65) for (width, hue), path in looks])
