"""A model as an ONNX file."""

from classlab.export.mat import exportable
from mlcore import Classifier, Pipeline


def to_onnx(model: Classifier | Pipeline) -> bytes:
    """A graph from "X", float32 rows as in a `Dataset`, to "label" and "probabilities"."""
    from classlab.export.onnx_graph import graph_of  # Only now: onnx is slow to import.

    core, features = exportable(model)
    return graph_of(core, features, [str(name) for name in model.classes_])
