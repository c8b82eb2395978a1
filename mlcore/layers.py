"""One fully connected layer, forward and backward.

As in the course, a layer is a matrix Theta with a row for each unit: its bias, then its weights.
"""

from mlcore.arrays import Array


def dense(Theta: Array, A: Array) -> Array:
    """Z = A·Wᵀ + b, for inputs A with a row for each example."""
    b, W = Theta[:, 0], Theta[:, 1:]
    return A @ W.T + b


def dense_gradient(delta: Array, A: Array, out: Array) -> None:
    """From delta = ∂J/∂Z, write ∂J/∂b = Σᵢ δ and ∂J/∂W = δᵀ·A into `out`, shaped like Theta."""
    out[:, 0] = delta.sum(axis=0)
    out[:, 1:] = delta.T @ A


def dense_back(Theta: Array, delta: Array) -> Array:
    """∂J/∂A = δ·W: the blame passed on to the layer's inputs."""
    return delta @ Theta[:, 1:]
