"""Labelled rows for a saved model: a data set whose columns and classes are the model's own."""

from dataclasses import replace
from typing import cast

import numpy as np

import mlcore
from classlab import catalog, experiment
from classlab.experiment.settings import Settings
from classlab.tables.new_values import FEW, category_places
from classlab.tables.saved_reading import Notation, notation_in, reading_of
from classlab.tables.table import is_unnamed
from classlab.tables.units import check_units
from classlab.tables.wording import quoted
from classlab.workspace.items import Workspace
from mlcore.arrays import Array
from mlcore.data.columns import as_text, loosely, positions, value_finder
from mlcore.data.datasets import PICTURED
from mlcore.refusal import Refusal
from mlcore.text.messages import Messages

UNSEEN = "(another value)"  # A category that the model never met.


def labelled_rows(id: str, workspace: Workspace) -> tuple[mlcore.Dataset, Array]:
    """A data set's rows and their places in it. Of MNIST, only the test set is for judging."""
    data = experiment.load(Settings(data=id), workspace)
    rows = catalog.MNIST_PARTS[1] if id == "mnist" else slice(None)
    return data.take(rows), np.arange(len(data.y))[rows]


def suitable(
    model: mlcore.Pipeline, workspace: Workspace, current: str = ""
) -> tuple[list[str], dict[str, str]]:
    """The ids of the data sets that the model can be judged on, and why each other one cannot.

    The likeliest comes first: the one that its notes name, or else the `current` one.
    """
    relabelled, refused = {}, {}
    for id in workspace.data_titles():
        try:  # MNIST is slow to load, and has the columns of the course's set.
            data = experiment.load(Settings(data="digits" if id == "mnist" else id), workspace)
            as_inputs(data.take(experiment.sample(len(data.y), 100)), model)
            relabelled[id] = bool(other_label(data, model))
        except Refusal as refusal:
            refused[id] = str(refusal)
    settings = model.notes.get("settings")
    noted = settings.get("data") if isinstance(settings, dict) else None

    def rank(id: str) -> tuple[bool, ...]:
        return id != noted, relabelled[id], id in catalog.DATA, id != current

    return sorted(relabelled, key=rank), refused


def other_label(data: mlcore.Dataset, model: mlcore.Pipeline) -> str:
    """A warning, if the rows are labelled by another column than the model was trained on."""
    ours, theirs = (str(one.notes.get("label") or "") for one in (model, data))
    named = all(name and not is_unnamed(name) for name in (ours, theirs))
    if not named or loosely(ours) == loosely(theirs):
        return ""
    return (
        f"The model answers {quoted([ours])}, but these rows are labelled by {quoted([theirs])}. "
        "Unless those mean the same, its figures mean nothing."
    )


def as_inputs(data: mlcore.Dataset, model: mlcore.Pipeline) -> mlcore.Dataset:
    """The rows in the model's columns. Its classes come first, then any that it does not know."""
    find, names, places = value_finder(model.class_names), list(model.class_names), []
    for name in data.class_names:
        places.append(len(names) if (place := find(name)) is None else place)
        names += [name] * (place is None)
    if sum(place < len(model.class_names) for place in places) < 2:
        raise Refusal("This data set's classes are not the model's.")
    data = replace(data, y=np.array(places)[data.y], class_names=tuple(names))
    if data.pictured or model.holds in PICTURED:
        if data.holds != model.holds:
            raise Refusal("This data set does not hold the kind of example that the model takes.")
        model.prepare(data.X[:1])  # It may lack the learnt features.
        return data
    if features := model.features:
        columns = zip(features.names, positions(features.names, data.feature_names), strict=True)
        numbers = reading_of(model).numbers
        values = {n: _as_trained(data, j, features, n, numbers.get(n)) for n, j in columns}
        X, found = features.cells_of(values)
        texts = {name: (*known, UNSEEN) for name, known in features.categories.items()}
        texts |= {name: cast(Messages, found[name]) for name in features.messages}
        return replace(data, X=X, feature_names=features.names, categories=texts, holds="table")
    if hasattr(model.model, "feature_names_in_"):
        data = data.select(positions(model.model.feature_names_in_, data.feature_names))
    if data.categories or data.X.shape[1] != model.model.n_features_in_:
        raise Refusal(f"The model takes {model.model.n_features_in_:,} columns of numbers.")
    return data


def _as_trained(
    data: mlcore.Dataset, j: int, features: mlcore.Features, name: str, trained: Notation | None
) -> Array:
    """Column j, written as the model's column of that name was: by the rules for a new file."""
    values, known = data.values(data.feature_names[j]), features.categories.get(name)
    if known is not None and name not in features.messages:
        texts, rows = np.unique([as_text(value) for value in values.tolist()], return_inverse=True)
        places = np.nan_to_num(category_places(texts.tolist(), known), nan=-1).astype(int)
        return np.array([*known, UNSEEN, ""], object)[places[rows]]
    given = notation_in(data, j)
    if not (given and trained):
        return values
    if given.form != trained.form:
        raise Refusal(f"{quoted([name])} must hold {trained.form or 'number'}s, as in training.")
    check_units(name, (given.unit,) if given.unit else (), trained.unit)
    return values * 100 if given.in_shares and trained.counts_percent else values


def unfamiliar(inputs: mlcore.Dataset, model: mlcore.Pipeline) -> list[str]:
    """The columns in which most values are unlike any that the model learnt from."""
    numbers, found = reading_of(model).numbers, []
    for name, values in zip(inputs.feature_names, inputs.X.T, strict=True):
        texts = inputs.categories.get(name, ())
        if name in numbers:
            strange = numbers[name].is_far(values)
        elif name not in inputs.messages and 0 < len(texts) <= FEW and texts[-1] == UNSEEN:
            strange = values == len(texts) - 1
        else:
            continue
        found += [name] * bool(strange.mean() > 0.5)
    return found
