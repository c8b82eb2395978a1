"""Classifiers in plain NumPy, written to be read. Start with `model.py` and `linear.py`."""

from mlcore.classifier import Classifier
from mlcore.convnet import ConvNet
from mlcore.datasets import Dataset, load_digits, load_iris, load_mnist
from mlcore.features import Features, Standardizer
from mlcore.files import load, pretrained, save
from mlcore.gradcheck import gradient_check
from mlcore.handwriting import from_picture, from_strokes
from mlcore.images import as_images
from mlcore.linear import OneVsAll, Softmax
from mlcore.metrics import accuracy, confusion, log_loss, precision_recall
from mlcore.network import NeuralNet
from mlcore.pipeline import Pipeline
from mlcore.preprocessing import folds, one_hot, split
from mlcore.toys import make_toy
from mlcore.training import Diverged, Step, train

__all__ = [
    "Classifier",
    "ConvNet",
    "Dataset",
    "Diverged",
    "Features",
    "NeuralNet",
    "OneVsAll",
    "Pipeline",
    "Softmax",
    "Standardizer",
    "Step",
    "accuracy",
    "as_images",
    "confusion",
    "folds",
    "from_picture",
    "from_strokes",
    "gradient_check",
    "load",
    "load_digits",
    "load_iris",
    "load_mnist",
    "log_loss",
    "make_toy",
    "one_hot",
    "precision_recall",
    "pretrained",
    "save",
    "split",
    "train",
]
