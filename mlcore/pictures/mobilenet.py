"""MobileNetV3-small (Howard and others, 2019): a network that has learnt to see on ImageNet.

It is only ever run forwards here, with weights that are handed in under timm's names. Each layer
turns maps A, of height × width × channels, into the next. Later maps are smaller and have more
channels, and a channel answers to a larger thing: first an edge, then a texture, then an object.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from mlcore.arrays import Array

SIDE = 224  # Of the square pictures that it learnt from.
# The mean and spread of ImageNet's red, green and blue, on a scale from 0 to 255.
MEAN = 255 * np.array([0.485, 0.456, 0.406], np.float32)
SPREAD = 255 * np.array([0.229, 0.224, 0.225], np.float32)
EPSILON = 1e-5  # Added to a variance in batch normalisation.
BLOCKS = (1, 2, 3, 2, 3)  # In each of the five stages.
STRIDES = (2, 2, 2, 1, 2)  # Of each stage's first block. A stride of 2 halves the maps' sides.
RELU_STAGES = 2  # The first two stages use ReLU, and the rest hard swish.


# These three write over Z, and the layers add their biases in place. A new array for each step
# would take as long as the arithmetic.
def relu(Z: Array) -> Array:
    return Z.clip(0, np.inf, out=Z)


def hard_sigmoid(Z: Array) -> Array:
    """The sigmoid as three straight lines: z/6 + ½, kept within 0 to 1."""
    Z *= 1 / 6
    Z += 0.5
    return Z.clip(0, 1, out=Z)


def hard_swish(Z: Array) -> Array:
    Z *= hard_sigmoid(Z.copy())
    return Z


class Layer(NamedTuple):
    """Filters W, of size × size × inputs × outputs, and a bias for each output."""

    W: Array
    b: Array

    def mix(self, A: Array) -> Array:
        """A 1 × 1 convolution, which is one dense layer applied at every place."""
        Z = A.reshape(-1, A.shape[-1]) @ self.W.reshape(-1, len(self.b))
        return self._biased(Z.reshape(*A.shape[:2], -1))

    def convolve(self, A: Array, stride: int) -> Array:
        """An ordinary convolution: a dense layer on all that lies around each place."""
        windows = self._windows(A, stride)
        return self.mix(windows.reshape(*windows.shape[:2], -1))

    def filter_each(self, A: Array, stride: int) -> Array:
        """A depthwise convolution, in which each channel has one filter of its own."""
        return self._biased(np.einsum("yxijc,ijc->yxc", self._windows(A, stride), self.W[:, :, 0]))

    def _windows(self, A: Array, stride: int) -> Array:
        """height × width × size × size × channels: what lies around each place, or 0 outside."""
        size, (height, width, channels) = len(self.W), A.shape
        edge = size // 2
        padded = np.zeros((height + 2 * edge, width + 2 * edge, channels), A.dtype)
        padded[edge:-edge, edge:-edge] = A
        down, across, deep = padded.strides
        shape, steps = (height, width, size, size, channels), (down, across, down, across, deep)
        return np.ndarray(shape, A.dtype, padded, strides=steps)[::stride, ::stride]

    def _biased(self, Z: Array) -> Array:
        lines = Z.reshape(len(Z), -1)
        lines += _along(self.b, Z)
        return Z


def _along(values: Array, A: Array) -> Array:
    """A value for each channel, repeated for a whole line of A. NumPy is slow on short runs."""
    return values[None].repeat(A.shape[1], axis=0).ravel()


class Block(NamedTuple):
    """Widen to more channels, filter each, turn each up or down, and narrow again."""

    widen: Layer | None
    depthwise: Layer
    gate: tuple[Layer, Layer] | None  # "Squeeze and excite": it looks at the whole picture.
    narrow: Layer
    stride: int
    g: Callable[[Array], Array]

    @property
    def adds_its_input(self) -> bool:
        """A block that keeps the shape of its maps has only to learn a correction to them."""
        inputs = (self.widen or self.depthwise).W.shape[2]
        return self.stride == 1 and inputs == len(self.narrow.b)

    def forward(self, A: Array) -> Array:
        H = self.g(self.widen.mix(A)) if self.widen else A
        H = self.g(self.depthwise.filter_each(H, self.stride))
        if self.gate:
            squeeze, excite = self.gate
            H *= hard_sigmoid(excite.mix(relu(squeeze.mix(H.mean(axis=(0, 1), keepdims=True)))))
        return self.narrow.mix(H) + A if self.adds_its_input else self.narrow.mix(H)


class MobileNet:
    """The network without its last two layers, which name ImageNet's thousand classes."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.stem = _layer(weights, "conv_stem", "bn1")
        self.stages = [
            [_block(weights, stage, number) for number in range(count)]
            for stage, count in enumerate(BLOCKS)
        ]
        self.top = _layer(weights, "blocks.5.0.conv", "blocks.5.0.bn1")

    def maps(self, picture: Array) -> list[Array]:
        """A height × width × 3 picture, from 0 to 255 → the maps of each stage, and the top's."""
        lines = picture.reshape(len(picture), -1) - _along(MEAN, picture)
        lines /= _along(SPREAD, picture)
        A = hard_swish(self.stem.convolve(lines.reshape(picture.shape), stride=2))
        found = []
        for stage in self.stages:
            for block in stage:
                A = block.forward(A)
            found.append(A)
        return [*found, hard_swish(self.top.mix(A))]


def _layer(weights: Mapping[str, Array], name: str, norm: str = "") -> Layer:
    """A convolution, with the batch normalisation γ·(z − μ)/σ + β that follows it folded in."""
    W = weights[f"{name}.weight"].transpose(2, 3, 1, 0)
    if not norm:
        return Layer(np.ascontiguousarray(W), weights[f"{name}.bias"])
    gain = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + EPSILON)
    b = weights[f"{norm}.bias"] - gain * weights[f"{norm}.running_mean"]
    return Layer(np.ascontiguousarray(W * gain), b)


def _block(weights: Mapping[str, Array], stage: int, number: int) -> Block:
    def layer(name: str, norm: str = "") -> Layer:
        return _layer(weights, at + name, norm and at + norm)

    at = f"blocks.{stage}.{number}."
    gated = f"{at}se.conv_reduce.weight" in weights
    gate = (layer("se.conv_reduce"), layer("se.conv_expand")) if gated else None
    stride, g = 1 if number else STRIDES[stage], relu if stage < RELU_STAGES else hard_swish
    if stage == 0:  # The first block does not widen.
        return Block(None, layer("conv_dw", "bn1"), gate, layer("conv_pw", "bn2"), stride, g)
    widen, narrow = layer("conv_pw", "bn1"), layer("conv_pwl", "bn3")
    return Block(widen, layer("conv_dw", "bn2"), gate, narrow, stride, g)
