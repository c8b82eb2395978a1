"""A model as the course's .mat of Thetas."""

import re
from io import BytesIO
from itertools import pairwise
from typing import Any

import numpy as np

from classlab.export.mat_text import cell_of_texts
from mlcore import Model, NeuralNet, OneVsAll, Pipeline, Softmax
from mlcore.arrays import Array
from mlcore.data.datasets import PICTURED
from mlcore.data.pipeline import core_of, features_of, threshold_of
from mlcore.data.steps import Fill, MarkMissing, Standardizer, Tame
from mlcore.io.course import course_order, to_thetas
from mlcore.refusal import Refusal

MAT_VARIABLE = re.compile(
    r"Theta\d+|all_theta|outputs|class_names|feature_names|fills|missing_codes|lowest|highest|unit"
)


def check_kind(core: Model) -> None:
    """Refuse a kind of model that has no Thetas, which can be told before it is trained."""
    if type(core) not in (OneVsAll, Softmax, NeuralNet):  # A subclass may differ.
        raise Refusal(
            f"The course's Thetas hold a linear model or a network, not {type(core).__name__}: "
            "export it to ONNX."
        )


def to_mat(model: Model | Pipeline) -> bytes:
    """Theta1, Theta2, …, or all_theta for a linear model, which take the file's own numbers."""
    from scipy.io import savemat

    core, features = core_of(model), features_of(model)
    if features and features.messages:
        raise Refusal("The course's Thetas cannot split text into words: save the model as .npz.")
    if isinstance(model, Pipeline) and model.holds in PICTURED:
        raise Refusal(f"The course's Thetas cannot read {model.holds}: export the model to ONNX.")
    check_kind(core)
    core.require_trained()
    if features and (features.categories or features.degree > 1):
        extra = "text columns" if features.categories else "polynomial terms"
        raise Refusal(f"The course's Thetas cannot hold {extra}: export the model to ONNX.")
    activation = core.activation if isinstance(core, NeuralNet) and core.shapes_[1:] else None
    if activation == "relu":
        raise Refusal(
            "The course's code would misread ReLU units as sigmoids: train with sigmoid or tanh, "
            "or export the model to ONNX."
        )
    names, Thetas = [str(name) for name in model.classes_], to_thetas(core)
    order = course_order(core.n_features_in_, len(names))
    if activation == "tanh":  # tanh z = 2·g(2z) − 1
        for before, after in pairwise(Thetas):
            before *= 2
            after[:, 0] -= after[:, 1:].sum(axis=1)
            after[:, 1:] *= 2
    if features and (scaler := features.step(Standardizer)):
        # w·(x − mean)/scale + b = (w/scale)·x + (b − (w/scale)·mean)
        W = Thetas[0][:, 1:] / scaler.scale
        Thetas[0] = np.column_stack([Thetas[0][:, 0] - W @ scaler.mean, W])
    if threshold := threshold_of(model):
        _fold_threshold(threshold.at, names.index(threshold.positive), Thetas[-1], core)
    variables: dict[str, Any] = {}
    texts = cell_of_texts("class_names", [names[k] for k in order])
    if features and (fill := features.step(Fill)):
        variables["fills"] = fill.values
        texts += cell_of_texts("feature_names", features.names)
    if features and (marking := features.step(MarkMissing)):
        variables["missing_codes"] = marking.codes
    if features and (tame := features.step(Tame)) and len(tame.columns):
        variables |= {"lowest": tame.low, "highest": tame.high, "unit": tame.unit}
    if isinstance(core, NeuralNet):
        variables |= {f"Theta{layer}": Theta for layer, Theta in enumerate(Thetas, 1)}
        variables["outputs"] = core.outputs
    else:
        outputs = "softmax" if isinstance(core, Softmax) else "sigmoid"
        variables |= {"all_theta": Thetas[0], "outputs": outputs}
    file = BytesIO()
    savemat(file, variables, do_compression=True)
    return file.getvalue() + texts


def _fold_threshold(at: float, k: int, Theta: Array, core: Any) -> None:
    """Move the last layer's biases, so that class k has the highest score just when p ≥ `at`.

    Between two softmax outputs, log(p / (1 − p)) is the gap in scores. Between two sigmoids that
    mirror each other, as in logistic regression, it is half of the gap.
    """
    sigmoids = core.loss.independent
    if len(Theta) > 2 or (sigmoids and not np.allclose(Theta[0], -Theta[1], atol=1e-6)):
        raise Refusal(
            "The course's code answers with the highest score, and cannot hold this model's "
            "threshold: export it to ONNX."
        )
    shift = np.log(at / (1 - at)) / (1 if sigmoids else 2)
    Theta[k, 0] -= shift
    Theta[1 - k, 0] += shift
