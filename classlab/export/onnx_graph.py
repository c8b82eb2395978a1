"""A model and its preparation as an ONNX graph."""

import json
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from mlcore import Classifier, ConvNet, Features
from mlcore.arrays import Array
from mlcore.data.images import SIDE
from mlcore.losses import SoftmaxLoss
from mlcore.models.convnet import KERNELS

OPSET, IR_VERSION = 17, 8  # Old enough for any runtime in use.


class Graph:
    """Calling it adds a node, and returns its output's name. Other inputs become constants."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def __call__(self, operator: str, *inputs: Any, out: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        out = out or f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [out], **attributes))
        return out

    def _constant(self, value: Any) -> str:
        array, name = np.asarray(value), f"constant_{len(self.constants)}"
        kind = {"f": np.float32, "i": np.int64, "U": object}[array.dtype.kind]
        self.constants.append(numpy_helper.from_array(array.astype(kind), name))
        return name


def graph_of(model: Classifier, features: Features | None, class_names: list[str]) -> bytes:
    add, Thetas = Graph(), model.unpack(model.theta_)
    activation = getattr(model, "activation", "").capitalize()
    A = _prepared(add, features) if features else "X"
    if isinstance(model, ConvNet):
        A, Thetas = _convolved(add, A, Thetas[:2], activation), Thetas[2:]
    for layer, Theta in enumerate(Thetas):
        if layer > 0:
            A = add(activation, A)
        A = add("Gemm", A, Theta[:, 1:], Theta[:, 0], transB=1)  # A·Wᵀ + b
    add("Gather", class_names, add("ArgMax", A, axis=1, keepdims=0), out="label")
    if not isinstance(model.loss, SoftmaxLoss):  # Sigmoids scaled to sum to 1: softmax(log g(z)).
        A = add("Neg", add("Softplus", add("Neg", A)))
    add("Softmax", A, axis=1, out="probabilities")

    n = len(features.names) if features else model.n_features_in_
    tensor = helper.make_tensor_value_info
    inputs = [tensor("X", TensorProto.FLOAT, ["rows", n])]
    outputs = [
        tensor("label", TensorProto.STRING, ["rows"]),
        tensor("probabilities", TensorProto.FLOAT, ["rows", len(class_names)]),
    ]
    result = helper.make_model(
        helper.make_graph(add.nodes, type(model).__name__, inputs, outputs, add.constants),
        producer_name="classlab",
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET)],
    )
    facts: dict[str, Any] = {"class_names": class_names}
    if features:
        facts |= {"feature_names": features.names, "categories": features.categories}
    helper.set_model_props(result, {key: json.dumps(value) for key, value in facts.items()})
    return result.SerializeToString()


def _prepared(add: Graph, features: Features) -> str:
    """`Features.transform`, step by step."""
    parts = []
    for columns, steps in features.branches:
        parts.append(add("Gather", "X", columns, axis=1))
        for step in steps:
            parts[-1] = step.export(add, parts[-1])
    return add("Concat", *parts, axis=1)


def _convolved(add: Graph, X: str, Thetas: list[Array], activation: str) -> str:
    """ONNX keeps channels before height and width, where mlcore keeps them after."""
    A = add("Transpose", add("Reshape", X, [-1, 1, SIDE, SIDE]), perm=[0, 1, 3, 2])
    for Theta, k in zip(Thetas, KERNELS, strict=True):
        W = Theta[:, 1:].reshape(len(Theta), k, k, -1).transpose(0, 3, 1, 2)
        A = add("MaxPool", add("Conv", A, W, Theta[:, 0]), kernel_shape=[2, 2], strides=[2, 2])
        A = add(activation, A)
    return add("Flatten", add("Transpose", A, perm=[0, 2, 3, 1]))
