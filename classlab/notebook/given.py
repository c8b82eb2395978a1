"""Whatever a notebook hands over, as the data sets and pipelines that the figures take."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

import mlcore
from classlab.experiment import Experiment
from mlcore.arrays import Array, as_rows, is_sparse
from mlcore.data.columns import as_text, column_names, in_order
from mlcore.data.datasets import PIXEL_NAMES
from mlcore.data.pipeline import as_pipeline, core_of, presumed_holds
from mlcore.refusal import Refusal

Rows = mlcore.Dataset | tuple[Any, Any]  # The pair is X and y.
AnyModel = mlcore.Model | mlcore.Pipeline
PIXEL_RANGE = -1, 2  # The course's pixels stray a little beyond 0 and 1.


def core(model: Any) -> mlcore.Model:
    if not isinstance(found := core_of(model), mlcore.Model):
        raise Refusal(f"Only mlcore's data sets and models are drawn, not {type(found).__name__}.")
    return found


def pair(rows: Any) -> tuple[Any, Array]:
    """X as it was given, and a label for each of its rows."""
    if not (isinstance(rows, tuple) and len(rows) == 2):
        raise Refusal("Give rows as a Dataset, or as one pair in brackets: (X, y).")
    X, labels = rows[0], np.ravel(rows[1])
    if (m := X.shape[0] if hasattr(X, "shape") else len(X)) != len(labels):
        raise Refusal(f"There are {m:,} rows, but {len(labels):,} labels.")
    return X, labels


def as_dataset(rows: Rows) -> mlcore.Dataset:
    if isinstance(rows, mlcore.Dataset):
        if not len(rows.y):
            raise Refusal("This data set has no rows.")
        return rows
    given, labels = pair(rows)
    if is_sparse(given):  # Written out in full, word counts could fill the memory.
        raise Refusal("Sparse rows are not drawn: give the Pipeline and the data behind them.")
    X, (classes, y) = as_rows(given, False), np.unique(labels, return_inverse=True)
    are_pixels = PIXEL_RANGE[0] <= X.min() and X.max() <= PIXEL_RANGE[1]
    holds = presumed_holds(X.shape[1], classes) if are_pixels else "table"
    names = _names(column_names(given), X.shape[1])
    return mlcore.Dataset(X, y, tuple(map(str, classes)), names, holds=holds)


def _names(known: Sequence[str] | Array | None, n: int) -> tuple[str, ...]:
    return tuple(f"feature {j}" for j in range(n)) if known is None else tuple(known)


def in_columns_of(model: mlcore.Model, X: Any) -> Any:
    return in_order(X, model.feature_names_in_) if hasattr(model, "feature_names_in_") else X


def fitted(model: AnyModel, train: Rows, held: Rows | None) -> tuple[mlcore.Pipeline, Experiment]:
    """The model as a pipeline, and its rows with their classes numbered as the pipeline's are."""
    core(model).require_trained()
    pipeline = model if isinstance(model, mlcore.Pipeline) else _around(model, train)
    first = _matched(train, pipeline, model)
    second = first.take(slice(0)) if held is None else _matched(held, pipeline, model)
    X = pipeline.prepare(first)
    X_held = X[:0] if held is None else pipeline.prepare(second)
    origins = np.arange(len((first if held is None else second).y))
    return pipeline, Experiment(first, second, pipeline.features, X, first.y, X, X_held, origins)


def _around(model: mlcore.Model, rows: Rows) -> mlcore.Pipeline:
    """A pipeline that hands a bare model the rows' numbers as they are."""
    if not (named := isinstance(rows, mlcore.Dataset)):
        X, labels = pair(rows)
        rows = in_columns_of(model, X), labels
    data = as_dataset(rows)
    if data.categories or data.pictured:
        raise Refusal("These rows need preparing, so fit and draw a Pipeline(Features(), model).")
    model.class_scores(data.X[:1])  # Refused if it takes other columns.
    pipeline = replace(as_pipeline(model), features=_as_they_are(data), holds=data.holds)
    if named and np.isin(model.classes_, range(len(data.class_names))).all():
        pipeline.model.classes_ = model.classes_.astype(np.intp)  # It learnt data.y.
        pipeline.class_names = data.class_names
    return pipeline


def _as_they_are(data: mlcore.Dataset) -> mlcore.Features | None:
    return None if data.images else mlcore.Features(standardize=False, tame=False).fit(data)


def _matched(rows: Rows, pipeline: mlcore.Pipeline, model: AnyModel) -> mlcore.Dataset:
    """The rows in the pipeline's own columns and classes."""
    if isinstance(rows, mlcore.Dataset):
        data, labels = as_dataset(rows), None
    else:
        X, labels = pair(rows)
        classes, y = np.unique(labels, return_inverse=True)
        names = (str(k) if str(k) in pipeline.class_names else as_text(k) for k in classes)
        data = replace(_columns(pipeline, X), y=y, class_names=tuple(names))
    places = np.zeros(len(data.class_names), np.intp)
    numbered = labels is not None and labels.dtype.kind in "iu"
    for k in np.unique(data.y):
        if (name := data.class_names[k]) in pipeline.class_names:
            places[k] = pipeline.class_names.index(name)
        elif numbered and int(name) in core(model).classes_:  # A data set's own y, in a pair.
            places[k] = int(name)
        else:
            raise Refusal(f"These rows have the class “{name}”, which the model does not know.")
    holds = "table" if pipeline.features and data.images else data.holds  # No longer pixels.
    return replace(data, y=places[data.y], class_names=pipeline.class_names, holds=holds)


def _columns(pipeline: mlcore.Pipeline, X: Any) -> mlcore.Dataset:
    """X under the names that the pipeline knows, and as yet without classes."""
    if features := pipeline.features:
        cells, names = features.cells_of(X), features.names
        X, categories = cells.X, cast(Any, cells.categories)
    else:
        X, categories = as_rows(pipeline.prepare(X), False), {}
        names = _names(None, X.shape[1]) if pipeline.holds == "table" else PIXEL_NAMES
    return mlcore.Dataset(X, np.zeros(0, np.intp), (), names, categories, pipeline.holds)


def without_rows(model: AnyModel) -> tuple[mlcore.Pipeline, Experiment]:
    """The model as a pipeline, and a data set with the names that it knows, but no rows."""
    pipeline, n = as_pipeline(model), core(model).n_features_in_
    features, X, y = pipeline.features, np.zeros((0, n)), np.zeros(0, np.intp)
    names = features.names if features else _names(getattr(model, "feature_names_in_", None), n)
    categories = features.categories if features else {}
    data = mlcore.Dataset(
        np.zeros((1, len(names))), y, pipeline.class_names, names, categories, pipeline.holds
    )
    if not features:
        pipeline = replace(pipeline, features=_as_they_are(data))
    elif data.images:
        data = replace(data, holds="table")
    data = data.take(slice(0))
    return pipeline, Experiment(data, data, pipeline.features, X, y, X, X, y)
