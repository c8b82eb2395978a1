"""Model files. docs/formats.md describes them."""

from typing import Any

import numpy as np

from mlcore.arrays import Array
from mlcore.classifier import Classifier
from mlcore.data.datasets import ASSETS
from mlcore.data.features import FILLS, MISSING, Features, Standardizer, terms
from mlcore.data.pipeline import Pipeline, core_of
from mlcore.io import archive, matlab
from mlcore.io.archive import File, or_else, plain, require, texts
from mlcore.io.course import from_thetas
from mlcore.refusal import Refusal, choice, whole

VERSION = 1
MOST_BYTES = 256 * 2**20
PRETRAINED = ("reader", "network", "softmax", "one-vs-all")
DAMAGED = "The file is damaged, or is not a Classifier Lab model."
SCALERS = ("scaler", "term_scaler")


def save(model: Classifier | Pipeline, path: File) -> None:
    """Write a trained model or pipeline to a path, or to a file opened in binary."""
    core = core_of(model)
    if not isinstance(core, Classifier):
        raise Refusal(f"A file holds one of mlcore's models, not {type(core).__name__}.")
    if not hasattr(core, "theta_"):
        raise Refusal("This model is not trained yet: call fit first.")
    labels = core.classes_
    header = {
        "version": VERSION,
        "kind": type(core).__name__,
        "keywords": {
            name: plain(list(value) if np.ndim(value) else value)
            for name, value in core.get_params().items()
        },
        "inputs": int(core.n_features_in_),
        "classes": plain(_spelt(labels)),
        "class_type": labels.dtype.kind if labels.dtype.kind in "US" else labels.dtype.name,
    }
    arrays = {"theta": core.theta_}
    if isinstance(model, Pipeline):
        header["class_names"], header["notes"] = plain(list(model.class_names)), plain(model.notes)
        if model.features:
            header["features"] = _describe(model.features, arrays)
    archive.check_size(sum(array.nbytes for array in arrays.values()), MOST_BYTES, "The model")
    archive.write_bytes(path, archive.pack(header, arrays, compress=True))


def load(path: File | bytes) -> Any:
    """The model or pipeline that was saved, or the model in a .mat file of the course's Thetas."""
    content = archive.read_bytes(path, MOST_BYTES)
    with or_else(DAMAGED):
        if matlab.is_mat(content):
            return from_thetas(matlab.variables(content, MOST_BYTES))
        header, arrays = archive.unpack(content, MOST_BYTES, VERSION)
        if header["kind"] == "Dataset":
            raise Refusal("The file holds data, not a model.")
        model = _classifier(header, arrays["theta"])
        if "class_names" not in header:
            return model
        names, classes = texts(header["class_names"]), model.classes_
        require(classes.dtype.kind in "iu" and classes.min() >= 0 and classes.max() < len(names))
        require(isinstance(header["notes"], dict))
        features = _features(header["features"], arrays) if "features" in header else None
        require(not features or len(features.output_names) == model.n_features_in_)
        return Pipeline(features, model, names, header["notes"])


def pretrained(name: str = "reader") -> Classifier:
    """A model that ships with the project: "reader", "network", "softmax" or "one-vs-all"."""
    return load(ASSETS / "models" / f"{choice('The pretrained model', name, PRETRAINED)}.npz")


def _spelt(labels: Array) -> Array:
    """Labels that JSON can hold: dates as text, and bytes as the characters of the same number."""
    if labels.dtype.kind == "S":
        return np.strings.decode(labels, "latin-1")
    return labels.astype(str) if labels.dtype.kind == "M" else labels


def _classifier(header: dict[str, Any], theta: Array) -> Classifier:
    keywords = header["keywords"]
    keywords |= {name: tuple(value) for name, value in keywords.items() if isinstance(value, list)}
    classes, kind = np.array(header["classes"], object), header.get("class_type")
    require(classes.ndim == 1 and len(set(classes)) == len(classes) > 1)
    archive.check_size(4 * len(classes) * max(len(str(c)) for c in classes), MOST_BYTES)
    if kind == "S":
        classes = np.strings.encode(classes.astype(str), "latin-1")
    else:
        require(kind in (None, "U") or np.dtype(kind).kind in "biufMO")
        classes = np.array(header["classes"], kind)
    if header["kind"] not in Classifier.kinds:
        raise Refusal(f"The file holds a {header['kind']!r:.40} model: import that class first.")
    model = Classifier.kinds[header["kind"]](**keywords)
    try:
        model.build(whole("inputs", header["inputs"]), classes).plan(1)
    except Refusal as wrong_keyword:
        raise Refusal(DAMAGED) from wrong_keyword
    return model.at(_floats(theta, sum(units * width for units, width in model.shapes_)))


def _describe(features: Features, arrays: dict[str, Array]) -> dict[str, Any]:
    """The header's account of fitted features. Their numbers are added to `arrays`."""
    arrays["fills"] = features.fills
    for name in SCALERS:
        if scaler := getattr(features, name):
            arrays[f"{name}_mean"], arrays[f"{name}_scale"] = scaler.mean, scaler.scale
    return {
        "standardize": bool(features.standardize),
        "degree": int(features.degree),
        "fill": features.fill,
        "names": list(features.names),
        "categories": {name: list(known) for name, known in features.categories.items()},
        "flags": features.flags,
    }


def _features(header: dict[str, Any], arrays: dict[str, Array]) -> Features:
    features = Features(header["standardize"], header["degree"], header["fill"])
    features.names = names = texts(header["names"])
    features.categories = {name: texts(known) for name, known in header["categories"].items()}
    features.flags = [(whole("j", j, 0), whole("code", c, MISSING)) for j, c in header["flags"]]
    require(features.fill in FILLS and set(features.categories) <= set(names))
    require(all(code < len(features.categories[names[j]]) for j, code in features.flags))
    n = len(features.number_columns)
    features.fills = _floats(arrays["fills"], n)
    features.scaler = features.term_scaler = None
    if features.standardize:
        features.scaler = _scaler(arrays, "scaler", n)
    if features.standardize and features.degree > 1:
        features.term_scaler = _scaler(arrays, "term_scaler", len(terms(n, features.degree)))
    return features


def _scaler(arrays: dict[str, Array], name: str, n: int) -> Standardizer:
    scaler = Standardizer(_floats(arrays[f"{name}_mean"], n), _floats(arrays[f"{name}_scale"], n))
    require((scaler.scale > 0).all())
    return scaler


def _floats(array: Array, n: int) -> Array:
    require(array.shape == (n,) and array.dtype in (np.float32, np.float64))
    require(np.isfinite(array).all())
    return array
