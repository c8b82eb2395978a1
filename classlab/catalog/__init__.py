"""What the lab offers, each listed once: data sets in `data`, and models in `models`."""

from classlab.catalog.data import (
    DATA,
    LOADERS,
    MNIST_PARTS,
    MNIST_TRAINING_ROWS,
    all_of_mnist,
    built_in,
    mnist_parts,
)
from classlab.catalog.gradient import OPTIMIZERS
from classlab.catalog.kinds import Kind, Setting
from classlab.catalog.models import MODELS, PRETRAINED_TITLES, TEXT_MODEL, kind_of, pretrained

__all__ = [
    "DATA",
    "LOADERS",
    "MNIST_PARTS",
    "MNIST_TRAINING_ROWS",
    "MODELS",
    "OPTIMIZERS",
    "PRETRAINED_TITLES",
    "TEXT_MODEL",
    "Kind",
    "Setting",
    "all_of_mnist",
    "built_in",
    "kind_of",
    "mnist_parts",
    "pretrained",
]
