"""Labelled rows for a saved model: a data set whose columns and classes are the model's own."""

from contextlib import suppress
from dataclasses import replace
from typing import cast

import numpy as np

import mlcore
from classlab import catalog, experiment
from classlab.experiment.settings import Settings
from classlab.workspace.items import Workspace
from mlcore.arrays import Array
from mlcore.data.columns import positions, value_finder
from mlcore.data.datasets import PICTURED
from mlcore.refusal import Refusal
from mlcore.text.messages import Messages

UNSEEN = "(another value)"  # A category that the model never met.


def labelled_rows(id: str, workspace: Workspace) -> tuple[mlcore.Dataset, Array]:
    """A data set's rows and their places in it. Of MNIST, only the test set is for judging."""
    data = experiment.load(Settings(data=id), workspace)
    rows = catalog.MNIST_PARTS[1] if id == "mnist" else slice(None)
    return data.take(rows), np.arange(len(data.y))[rows]


def suitable(model: mlcore.Pipeline, workspace: Workspace) -> list[str]:
    """The ids of the data sets that the model can be judged on, first the one its notes name."""
    found = []
    for id in workspace.data_titles():
        with suppress(Refusal):  # MNIST is slow to load, and has the columns of the course's set.
            data = experiment.load(Settings(data="digits" if id == "mnist" else id), workspace)
            as_inputs(data.take(experiment.sample(len(data.y), 100)), model)
            found.append(id)
    settings = model.notes.get("settings")
    noted = settings.get("data") if isinstance(settings, dict) else None
    return sorted(found, key=lambda id: (id != noted, id in catalog.DATA))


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
        wanted = [data.feature_names[j] for j in positions(features.names, data.feature_names)]
        X, found = features.cells_of({name: data.values(name) for name in wanted})
        texts = {name: (*known, UNSEEN) for name, known in features.categories.items()}
        texts |= {name: cast(Messages, found[name]) for name in features.messages}
        return replace(data, X=X, feature_names=features.names, categories=texts, holds="table")
    if hasattr(model.model, "feature_names_in_"):
        data = data.select(positions(model.model.feature_names_in_, data.feature_names))
    if data.categories or data.X.shape[1] != model.model.n_features_in_:
        raise Refusal(f"The model takes {model.model.n_features_in_:,} columns of numbers.")
    return data
