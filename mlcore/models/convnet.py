"""A convolutional network for 20 × 20 images, in grey or in three colours.

Small filters slide over the image, so a stroke learnt in one place is known everywhere:

    20 × 20 → 5 × 5 filters → 16 × 16 → pool → 8 × 8 → 3 × 3 filters → 6 × 6 → pool → 3 × 3

An ordinary network then reads those last maps.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from mlcore.activations import ACTIVATIONS
from mlcore.arrays import Array
from mlcore.data.images import PIXELS, as_images
from mlcore.layers import dense_back
from mlcore.models.convolution import patches, patches_back, pool, pool_back
from mlcore.models.network import NeuralNet
from mlcore.refusal import Refusal, whole

KERNELS = (5, 3)
LAST_SIDE = 3


class Stage(NamedTuple):
    """What one round of filtering and pooling saw and made."""

    patches: Array
    winners: tuple[Array, Array]
    maps: Array


@dataclass(eq=False)
class ConvNet(NeuralNet):
    """Two rounds of filtering and pooling, and then fully connected layers."""

    channels: Sequence[int] = (32, 64)
    batch_size: int | None = field(default=64, kw_only=True)

    keeps_sparse = False
    usual_rate = 0.003
    usual_decay = 0.002
    usual_updates = 800
    least_epochs = 7
    piece = 64  # Few enough rows that their patches stay in the processor's cache.

    def shapes(self, n: int, K: int) -> list[tuple[int, int]]:
        if n not in (PIXELS, 3 * PIXELS):
            raise Refusal(
                f"A ConvNet reads 20 × 20 images, so it needs 400 features, not {n} "
                "(or 400 for each of red, green and blue)."
            )
        if np.shape(self.channels) != (2,):
            raise Refusal(f"channels must be two numbers of filters, not {self.channels!r}.")
        first, second = (whole("A number of filters", count) for count in self.channels)
        colours = n // PIXELS
        filters = [(first, 1 + KERNELS[0] ** 2 * colours), (second, 1 + KERNELS[1] ** 2 * first)]
        return filters + super().shapes(LAST_SIDE**2 * second, K)

    def forward(self, Thetas: list[Array], X: Array) -> tuple[Array, Any]:
        """maps = g(pool(W·patches) + b), twice, and then the fully connected layers."""
        g = ACTIVATIONS[self.activation].apply
        A = np.ascontiguousarray(as_images(X.reshape(len(X), -1, PIXELS)).transpose(2, 3, 1, 0))
        stages = []
        for Theta, k in zip(Thetas, KERNELS, strict=False):
            windows = patches(A, k)
            # Neither the bias nor g changes which value is largest, so they wait until pooling has
            # left a quarter of the work.
            largest, winners = pool(Theta[:, 1:] @ windows)
            A = g(largest + Theta[:, :1])
            stages.append(Stage(windows, winners, A))
        Z, inputs = super().forward(Thetas[2:], A.reshape(-1, len(X)).T)
        return Z, (stages, inputs)

    def backward(self, Thetas: list[Array], trace: Any, delta: Array, out: list[Array]) -> Array:
        """A filter is used at every position, so its gradient is the sum over all of them."""
        slope = ACTIVATIONS[self.activation].slope
        stages, inputs = trace
        delta = super().backward(Thetas[2:], inputs, delta, out[2:])
        delta = np.ascontiguousarray(dense_back(Thetas[2], delta).T).reshape(stages[1].maps.shape)
        for layer in (1, 0):
            windows, winners, maps = stages[layer]
            delta = delta * slope(maps)
            out[layer][:, 0] = delta.sum(axis=(0, 1)).sum(axis=1)
            delta = pool_back(delta, winners)
            out[layer][:, 1:] = (delta @ windows.mT).sum(axis=(0, 1))
            if layer > 0:
                delta = patches_back(Thetas[layer][:, 1:].T @ delta, KERNELS[layer])
        return delta

    @property
    def filters_(self) -> Array:
        """The first layer's filters, as upright 5 × 5 images. Any colours are added up."""
        W = self.unpack(self.theta_)[0][:, 1:]
        return W.reshape(len(W), KERNELS[0], KERNELS[0], -1).sum(axis=3)
