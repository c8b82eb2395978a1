"""Building an ONNX graph, one operator at a time."""

import json
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from mlcore.refusal import Refusal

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

    def second_output(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """For an operator with two outputs, such as TopK's values and their places."""
        second = self(operator, *inputs, **attributes) + "_second"
        self.nodes[-1].output.append(second)
        return second

    def exact(self, value: Any) -> str:
        """A constant in float64. All others are in float32."""
        return self._constant(np.asarray(value, float), np.float64)

    def widened(self, name: str) -> str:
        return self("Cast", name, to=TensorProto.DOUBLE)

    def _constant(self, value: Any, floats: type = np.float32) -> str:
        array, name = np.asarray(value), f"constant_{len(self.constants)}"
        kind = {"f": floats, "i": np.int64, "U": object}[array.dtype.kind]
        if kind is np.float32 and (abs(array[np.isfinite(array)]) > np.finfo(kind).max).any():
            raise Refusal("The model holds numbers that are too large for ONNX's 32 bits.")
        self.constants.append(numpy_helper.from_array(array.astype(kind), name))
        return name

    def finished(
        self, title: str, shape: tuple[int, ...], scores: str, P: str, facts: dict[str, Any]
    ) -> bytes:
        """The file, from "X", whose rows have this shape, to "label" and "probabilities"."""
        classes, tensor = facts["class_names"], helper.make_tensor_value_info
        self("Gather", classes, self("ArgMax", scores, axis=1, keepdims=0), out="label")
        self("Cast", P, to=TensorProto.FLOAT, out="probabilities")
        inputs = [tensor("X", TensorProto.FLOAT, ["rows", *shape])]
        outputs = [
            tensor("label", TensorProto.STRING, ["rows"]),
            tensor("probabilities", TensorProto.FLOAT, ["rows", len(classes)]),
        ]
        result = helper.make_model(
            helper.make_graph(self.nodes, title, inputs, outputs, self.constants),
            producer_name="classlab",
            ir_version=IR_VERSION,
            opset_imports=[helper.make_opsetid("", OPSET)],
        )
        helper.set_model_props(result, {key: json.dumps(value) for key, value in facts.items()})
        return result.SerializeToString()
