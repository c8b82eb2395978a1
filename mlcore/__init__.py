"""Classifiers in plain NumPy, written to be read. Start with `model.py` and `linear.py`."""

from mlcore import significance
from mlcore.classifier import Classifier
from mlcore.data.copies import group_copies
from mlcore.data.datasets import (
    Dataset,
    load_breast_cancer,
    load_digits,
    load_iris,
    load_mnist,
    load_penguins,
    load_wine,
    table_set,
    text_set,
)
from mlcore.data.features import Features
from mlcore.data.images import as_images
from mlcore.data.pca import PCA
from mlcore.data.pipeline import Pipeline
from mlcore.data.rarity import make_rare
from mlcore.data.splits import folds, one_hot, split
from mlcore.data.steps import Standardizer
from mlcore.data.toys import make_toy
from mlcore.evaluation.thresholds import Threshold
from mlcore.gradcheck import gradient_check
from mlcore.handwriting import from_picture, from_strokes
from mlcore.io.model_files import load, pretrained, save
from mlcore.metrics import (
    accuracy,
    auc,
    balanced_accuracy,
    baseline_accuracy,
    confusion,
    f1,
    log_loss,
    precision_recall,
)
from mlcore.model import Model
from mlcore.models.bayes import NaiveBayes
from mlcore.models.convnet import ConvNet
from mlcore.models.forest import RandomForest
from mlcore.models.linear import OneVsAll, Softmax
from mlcore.models.neighbours import KNeighbors
from mlcore.models.network import NeuralNet
from mlcore.models.svm import SVM
from mlcore.models.tree import DecisionTree
from mlcore.models.word_bayes import WordBayes
from mlcore.optim.descent import Diverged
from mlcore.refusal import Refusal
from mlcore.text.pushes import word_pushes
from mlcore.text.words import words_of
from mlcore.training import Step, train

__all__ = [
    "PCA",
    "SVM",
    "Classifier",
    "ConvNet",
    "Dataset",
    "DecisionTree",
    "Diverged",
    "Features",
    "KNeighbors",
    "Model",
    "NaiveBayes",
    "NeuralNet",
    "OneVsAll",
    "Pipeline",
    "RandomForest",
    "Refusal",
    "Softmax",
    "Standardizer",
    "Step",
    "Threshold",
    "WordBayes",
    "accuracy",
    "as_images",
    "auc",
    "balanced_accuracy",
    "baseline_accuracy",
    "confusion",
    "f1",
    "folds",
    "from_picture",
    "from_strokes",
    "gradient_check",
    "group_copies",
    "load",
    "load_breast_cancer",
    "load_digits",
    "load_iris",
    "load_mnist",
    "load_penguins",
    "load_wine",
    "log_loss",
    "make_rare",
    "make_toy",
    "one_hot",
    "precision_recall",
    "pretrained",
    "save",
    "significance",
    "split",
    "table_set",
    "text_set",
    "train",
    "word_pushes",
    "words_of",
]
