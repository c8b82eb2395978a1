"""Model files: a zip of NumPy arrays with a JSON header, and never any code."""

import json
from os import PathLike
from typing import IO, Any

import numpy as np

from mlcore.classifier import Classifier
from mlcore.convnet import ConvNet
from mlcore.course import from_thetas
from mlcore.datasets import ASSETS
from mlcore.linear import OneVsAll, Softmax
from mlcore.network import NeuralNet
from mlcore.plan import choice

VERSION = 1
KINDS: dict[str, type[Classifier]] = {
    kind.__name__: kind for kind in (OneVsAll, Softmax, NeuralNet, ConvNet)
}
PRETRAINED = ("reader", "network", "softmax", "one-vs-all")


def save(model: Classifier, path: str | PathLike[str]) -> None:
    header = {
        "version": VERSION,
        "kind": type(model).__name__,
        "keywords": model.get_params(),
        "inputs": model.n_features_in_,
        "classes": model.classes_.tolist(),
    }
    with open(path, "wb") as file:
        np.savez_compressed(file, header=json.dumps(header), theta=model.theta_)


def load(path: str | PathLike[str] | IO[bytes]) -> Any:
    if str(path).endswith(".mat"):
        from scipy.io import loadmat

        return from_thetas(loadmat(path))
    with np.load(path) as file:
        header = json.loads(file["header"].item())
        model = KINDS[header["kind"]](**header["keywords"])
        return model.build(header["inputs"], np.array(header["classes"])).at(file["theta"])


def pretrained(name: str = "reader") -> Classifier:
    """A model that ships with the project: "reader", "network", "softmax" or "one-vs-all"."""
    return load(ASSETS / "models" / f"{choice('The pretrained model', name, PRETRAINED)}.npz")
