"""A model as an ONNX file."""

from classlab.export.mat import exportable
from mlcore import Classifier, Pipeline
from mlcore.refusal import Refusal


def to_onnx(model: Classifier | Pipeline) -> bytes:
    """A graph from "X", float32 rows as in a `Dataset`, to "label" and "probabilities"."""
    core, features = exportable(model)
    try:
        from classlab.export.onnx_graph import graph_of
    except ModuleNotFoundError:
        raise Refusal("Export to ONNX needs one more package: pip install onnx.") from None
    return graph_of(core, features, [str(name) for name in model.classes_])
