"""Model files: a classifier's state and its preparation's steps. See docs/reference/formats.md."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

import numpy as np

from mlcore.arrays import Array, written_out
from mlcore.data.datasets import ASSETS, DIGIT_NAMES, PICTURED, Holds
from mlcore.data.images import PIXELS
from mlcore.data.pipeline import Pipeline, core_of, presumed_holds
from mlcore.evaluation.thresholds import Threshold
from mlcore.io import archive, matlab, stored_features, version_1
from mlcore.io.archive import File, or_else, plain, require, texts
from mlcore.io.course import from_thetas
from mlcore.io.sparse_parts import from_parts, in_parts
from mlcore.model import Model
from mlcore.pictures import rows as picture_rows
from mlcore.refusal import Refusal, choice, whole

VERSION = 2
MOST_BYTES = 512 * 2**20
WORTH_COMPRESSING = 4 * 2**20  # Larger models would take a noticeable time to compress.
MOST_INPUTS = 10_000_000
PRETRAINED = ("reader", "network", "softmax", "one-vs-all")
DAMAGED = "The file is damaged, or is not a Classifier Lab model."


@dataclass
class Header:
    """All of a model file but its arrays."""

    version: int
    kind: str
    keywords: dict[str, Any]
    inputs: int
    classes: list[Any]
    class_type: str | None = None
    module: str = ""
    input_names: list[str] | None = None
    class_names: list[str] | None = None  # Only a pipeline has these last five.
    notes: dict[str, Any] = field(default_factory=dict)
    features: dict[str, Any] | None = None
    holds: Holds | None = None  # Version 1 does not say.
    threshold: dict[str, Any] | None = None


def save(model: Model | Pipeline, path: File) -> None:
    """Write a trained model or pipeline to a path, or to a file opened in binary."""
    core = core_of(model)
    if not isinstance(core, Model):
        raise Refusal(f"A file holds one of mlcore's models, not {type(core).__name__}.")
    core.require_trained()
    labels = core.classes_
    arrays = {f"model.{name}": array for name, array in in_parts(core.state()).items()}
    header = Header(
        version=VERSION,
        kind=type(core).__name__,
        keywords={name: _keyword(value) for name, value in core.get_params().items()},
        inputs=int(core.n_features_in_),
        classes=plain(_spelt(labels)),
        class_type=labels.dtype.kind if labels.dtype.kind in "US" else labels.dtype.name,
        module=type(core).__module__,
        input_names=list(core.feature_names_in_) if hasattr(core, "feature_names_in_") else None,
    )
    if isinstance(model, Pipeline):
        header.class_names, header.notes = plain(list(model.class_names)), plain(model.notes)
        header.holds = model.holds
        header.features = stored_features.store(model.features, arrays) if model.features else None
        if model.threshold:
            model.column_of(model.threshold.positive)  # Or the file could never be opened.
            header.threshold = plain(vars(model.threshold))
    size = sum(array.nbytes for array in arrays.values())
    archive.check_size(size, MOST_BYTES, "The model")
    content = archive.pack(vars(header), arrays, compress=size < WORTH_COMPRESSING)
    archive.write_bytes(path, content)


def load(path: File | bytes) -> Any:
    """The model or pipeline that was saved, or the model in a .mat file of the course's Thetas."""
    content = archive.read_bytes(path, MOST_BYTES)
    with or_else(DAMAGED):
        if matlab.is_mat(content):
            return from_thetas(matlab.variables(content, MOST_BYTES))
        stored, arrays = archive.unpack(content, MOST_BYTES, VERSION)
        if stored["kind"] == "Dataset":
            raise Refusal("The file holds data, not a model.")
        if stored["version"] == 1:
            stored, arrays = version_1.upgrade(stored, arrays)
        header = Header(**stored)
        kind = _definition(header)
        try:
            return _rebuilt(kind, header, arrays)
        except Refusal as about_a_keyword:
            raise Refusal(DAMAGED) from about_a_keyword


def pretrained(name: str = "reader") -> Any:
    """A model that ships with the project: "reader", "network", "softmax" or "one-vs-all"."""
    return load(ASSETS / "models" / f"{choice('The pretrained model', name, PRETRAINED)}.npz")


def _keyword(value: Any) -> Any:
    """A keyword as JSON. A dict becomes pairs, because its keys are labels of any type."""
    if isinstance(value, Mapping):
        return {"pairs": plain([list(pair) for pair in value.items()])}
    return plain(list(value) if np.ndim(value) else value)


def _spelt(labels: Array) -> Array:
    """Labels that JSON can hold: dates as text, and bytes as the characters of the same number."""
    if labels.dtype.kind == "S":
        return np.strings.decode(labels, "latin-1")
    return labels.astype(str) if labels.dtype.kind == "M" else labels


def _definition(header: Header) -> type[Model]:
    """The newest class of that name, from the same module if there is one, or else from mlcore."""
    named = [kind for (_, name), kind in Model.definitions.items() if name == header.kind]
    if not named:
        raise Refusal(f"The file holds a {header.kind!r:.40} model: import that class first.")
    ours = [kind for kind in named if kind.__module__.startswith("mlcore.")]
    return ([kind for kind in named if kind.__module__ == header.module] or ours or named)[-1]


@np.errstate(all="ignore")
def _rebuilt(kind: type[Model], header: Header, arrays: dict[str, Array]) -> Model | Pipeline:
    """The model, once it has shown that it can answer for a row."""
    require(all(a.dtype.kind in "biuf" and not np.isnan(a).any() for a in arrays.values()))
    keywords: dict[str, Any] = {
        name: dict(v["pairs"]) if isinstance(v, dict) else tuple(v) if isinstance(v, list) else v
        for name, v in header.keywords.items()
    }
    require(whole("inputs", header.inputs) <= MOST_INPUTS and isinstance(header.notes, dict))
    state = archive.under("model.", arrays)
    require(all(np.isfinite(array).all() for array in state.values()))
    model = kind(**keywords).build(header.inputs, _classes(header)).restore(from_parts(state))
    require(model.scores(np.zeros((1, header.inputs))).shape == (1, len(model.classes_)))
    if header.input_names:
        require(len(header.input_names) == header.inputs)
        model.feature_names_in_ = np.array(texts(header.input_names), object)
    return model if header.class_names is None else _in_pipeline(model, header, arrays)


def _in_pipeline(model: Model, header: Header, arrays: dict[str, Array]) -> Pipeline:
    """The model with its preparation, once that has shown that it can prepare a row."""
    names = texts(header.class_names)
    require(np.isin(model.classes_, np.arange(len(names))).all())
    require(model.classes_.dtype.kind in "iu")
    features = None
    if header.features is not None:
        features = stored_features.restore(header.features, arrays, header.holds or "table")
        pictured = header.holds in PICTURED  # Such rows have no gaps.
        require(not pictured or features.names == picture_rows.names(features.holds))
        row = features.transform(np.full((1, len(features.names)), 0 if pictured else np.nan))
        require(row.shape[1] == len(features.output_names) == header.inputs)
        require(np.isfinite(written_out(row)).all())
    holds = header.holds or ("table" if features else presumed_holds(header.inputs, names))
    require(holds in get_args(Holds))
    require(holds != "digits" or set(names) <= set(DIGIT_NAMES))
    require((holds == "text") == bool(features and features.messages))
    require(holds == "table" or features or (header.inputs == PIXELS and holds not in PICTURED))
    pipeline = Pipeline(features, model, names, header.notes, holds)
    if header.threshold is not None:
        pipeline.threshold = Threshold(**header.threshold)
        pipeline.column_of(pipeline.threshold.positive)
    return pipeline


def _classes(header: Header) -> Array:
    classes, kind = np.array(header.classes, object), header.class_type
    require(classes.ndim == 1 and len(set(classes)) == len(classes) > 1)
    require(4 * len(classes) * max(len(str(label)) for label in classes) <= MOST_BYTES)
    if kind == "S":
        return np.strings.encode(classes.astype(str), "latin-1")
    require(kind in (None, "U") or np.dtype(kind).kind in "biufMO")
    return np.array(header.classes, kind)
