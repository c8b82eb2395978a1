"""A fitted `Features` as part of a model file: its steps, each with its kind and its fields."""

from dataclasses import fields
from typing import Any

import numpy as np

from mlcore.arrays import Array
from mlcore.data.datasets import Holds
from mlcore.data.features import Branch, Features
from mlcore.data.one_hot import OneHot
from mlcore.data.polynomial import Polynomial
from mlcore.data.steps import Centre, Fill, MarkMissing, Standardizer, Tame
from mlcore.io.archive import plain, require, texts, under
from mlcore.text.messages import Messages
from mlcore.text.word_counts import WordCounts

KINDS: dict[str, type[Any]] = {
    "mark-missing": MarkMissing,
    "tame": Tame,
    "fill": Fill,
    "standardize": Standardizer,
    "centre": Centre,
    "polynomial": Polynomial,
    "one-hot": OneHot,
    "words": WordCounts,
}


def store(features: Features, arrays: dict[str, Array]) -> dict[str, Any]:
    """The header's account of these features. Their steps' arrays are added to `arrays`."""
    kinds, branches = {kind: name for name, kind in KINDS.items()}, []
    for b, (columns, steps) in enumerate(features.branches):
        accounts = [{"kind": kinds[type(step)]} for step in steps]
        for s, step in enumerate(steps):
            for name, value in vars(step).items():
                if isinstance(value, np.ndarray):
                    arrays[f"features.{b}.{s}.{name}"] = value
                else:
                    accounts[s][name] = value
        branches.append({"columns": columns, "steps": accounts})
    seldom = {"messages": features.messages, "missing_codes": features.missing_codes}
    return {
        "keywords": {f.name: plain(getattr(features, f.name)) for f in fields(features)},
        "names": features.names,
        "categories": features.categories,
        "branches": branches,
    } | {name: value for name, value in seldom.items() if value}


def restore(stored: dict[str, Any], arrays: dict[str, Array], holds: Holds) -> Features:
    """The features again, if their steps are those that their keywords and columns call for."""
    features = Features(**stored["keywords"])
    features.holds = holds
    features.names = texts(stored["names"])
    features.categories = {name: texts(known) for name, known in stored["categories"].items()}
    features.categories |= dict.fromkeys(texts(stored.get("messages", [])), Messages())
    features.missing_codes = {n: float(c) for n, c in stored.get("missing_codes", {}).items()}
    features.branches = []
    pairs = zip(stored["branches"], features.unfitted_branches(), strict=True)
    for b, (branch, expected) in enumerate(pairs):
        steps = [
            KINDS[step.pop("kind")](**step, **under(f"features.{b}.{s}.", arrays))
            for s, step in enumerate(branch["steps"])
        ]
        require(branch["columns"] == expected.columns)
        require([*map(type, steps)] == [*map(type, expected.steps)])
        features.branches.append(Branch(expected.columns, steps))
    texts(list(features.output_names))
    return features
