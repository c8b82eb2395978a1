"""A neural network of any depth, and backpropagation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from mlcore.activations import ACTIVATIONS
from mlcore.arrays import Array
from mlcore.classifier import Classifier
from mlcore.layers import dense, dense_back, dense_gradient
from mlcore.losses import LOSSES, CrossEntropy
from mlcore.refusal import choice, whole


@dataclass(eq=False)
class NeuralNet(Classifier):
    """Fully connected layers. The course's is NeuralNet((25,), "sigmoid", outputs="sigmoid")."""

    hidden: Sequence[int] = (128,)
    activation: str = "relu"
    outputs: str = "softmax"
    batch_size: int | None = field(default=200, kw_only=True)

    keeps_sparse = True
    usual_rate = 0.012
    usual_decay = 0.005
    usual_updates = 900

    @property
    def loss(self) -> CrossEntropy:
        return LOSSES[self.outputs]

    def shapes(self, n: int, K: int) -> list[tuple[int, int]]:
        choice("activation", self.activation, ACTIVATIONS)
        choice("outputs", self.outputs, LOSSES)
        hidden = [whole("A layer's size", size) for size in np.ravel(self.hidden).tolist()]
        return [(units, 1 + inputs) for inputs, units in pairwise([n, *hidden, K])]

    def forward(self, Thetas: list[Array], X: Array) -> tuple[Array, list[Array]]:
        """a⁽ˡ⁺¹⁾ = g(a⁽ˡ⁾·Wᵀ + b), from a⁽¹⁾ = X. Returns the scores, and every layer's input."""
        g = ACTIVATIONS[self.activation].apply
        inputs = [X]
        for Theta in Thetas[:-1]:
            inputs.append(g(dense(Theta, inputs[-1])))
        return dense(Thetas[-1], inputs[-1]), inputs

    def backward(
        self, Thetas: list[Array], trace: list[Array], delta: Array, out: list[Array]
    ) -> Array:
        """∂J/∂W⁽ˡ⁾ = δ⁽ˡ⁺¹⁾ᵀ·a⁽ˡ⁾, and δ⁽ˡ⁾ = δ⁽ˡ⁺¹⁾·W⁽ˡ⁾ ⊙ g′. Returns the first layer's δ."""
        slope = ACTIVATIONS[self.activation].slope
        for layer in reversed(range(len(Thetas))):
            dense_gradient(delta, trace[layer], out[layer])
            if layer > 0:
                delta = dense_back(Thetas[layer], delta)
                delta *= slope(trace[layer])
        return delta
