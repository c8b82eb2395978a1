"""A model and its preparation as an ONNX file."""

from math import inf
from typing import Any

from classlab.catalog import MODELS
from mlcore import Model, Pipeline, Refusal
from mlcore.data.datasets import PICTURED
from mlcore.data.pipeline import core_of, features_of, threshold_of
from mlcore.evaluation.thresholds import ROUNDING
from mlcore.text.word_counts import NO_ONNX


def to_onnx(model: Model | Pipeline) -> bytes:
    """A graph from "X", float32 rows as in a `Dataset`, to "label" and "probabilities".

    For a model of pictures or doodles, "X" holds the pictures themselves.
    """
    from classlab.export import onnx_models  # Only now: onnx is slow to import.
    from classlab.export.onnx_graph import Graph

    core, features = core_of(model), features_of(model)
    if features and features.messages:
        raise Refusal(NO_ONNX)
    # A subclass may differ from its parent, so it needs an `export` of its own.
    listed = {kind.model: kind.onnx for kind in MODELS.values()}.get(type(core))
    operators = getattr(onnx_models, listed) if listed else vars(type(core)).get("export")
    if not operators:
        raise Refusal(
            f"Only a model with ONNX operators can be exported, not {type(core).__name__}."
        )
    core.require_trained()
    add, X = Graph(), "X"
    shape: tuple[int, ...] = (core.n_features_in_,)
    facts: dict[str, Any] = {"class_names": [str(name) for name in model.classes_]}
    if isinstance(model, Pipeline) and model.holds in PICTURED:
        from classlab.export import onnx_pictures

        X, shape = onnx_pictures.prepared(add, model, X), onnx_pictures.SHAPE
        facts |= onnx_pictures.facts(model)
    elif features:
        parts = []
        for columns, steps in features.branches:
            parts.append(add("Gather", "X", columns, axis=1))
            for step in steps:
                parts[-1] = step.export(add, parts[-1])
        X, shape = add("Concat", *parts, axis=1), (len(features.names),)
        facts |= {"feature_names": features.names, "categories": features.categories}
    scores, P = operators(core, add, X)
    if threshold := threshold_of(model):  # Its class's score becomes ∞ or −∞, and so wins or loses.
        names = facts["class_names"]
        k = names.index(threshold.positive)
        p = add.widened(add("Gather", P, [k], axis=1))
        reached = add("GreaterOrEqual", p, add.exact(threshold.at * ROUNDING))
        verdict = add("Where", reached, add.exact(inf), add.exact(-inf))
        scores = add("Where", add("Equal", range(len(names)), k), verdict, add.widened(scores))
        facts["threshold"] = {"positive": threshold.positive, "at": float(threshold.at)}
    return add.finished(type(core).__name__, shape, scores, P, facts)
