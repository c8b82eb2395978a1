"""A model's answers for the rows of a new file."""

from dataclasses import dataclass, replace

import numpy as np

from classlab.tables.building import checked_numbers, stray_words
from classlab.tables.decisions import left_out, propose
from classlab.tables.limits import MOST_BYTES
from classlab.tables.pixels import COUNTS, Pixels, could_be_pixels, guess_pixels, usual_order
from classlab.tables.readers.formats import mat_variables, read
from classlab.tables.spreadsheet import to_csv
from classlab.tables.table import Column, Table, counted, is_unnamed, quoted
from mlcore import Classifier, Features, Pipeline
from mlcore.arrays import Array
from mlcore.data.columns import finder, positions
from mlcore.data.datasets import DIGIT_NAMES
from mlcore.data.images import PIXELS
from mlcore.data.pipeline import core_of
from mlcore.io import archive, matlab, model_files
from mlcore.io.course import from_thetas
from mlcore.refusal import Refusal


@dataclass(frozen=True, eq=False)
class Predictions:
    labels: list[str]  # The most likely class of each row.
    classes: list[str]
    probabilities: Array  # Rows × classes.
    carried: list[Column]  # The columns that the model does not use, such as identifiers.
    notes: list[str]

    def to_csv(self) -> bytes:
        header = ["row", *(column.name for column in self.carried), "prediction", "probability"]
        P = self.probabilities.round(6)
        columns = [
            range(1, len(P) + 1),
            *(column.texts() for column in self.carried),
            self.labels,
            P.max(axis=1).tolist(),
            *P.T.tolist(),
        ]
        return to_csv(header + [f"P({name})" for name in self.classes], zip(*columns, strict=True))


def load_model(file: bytes | archive.File) -> Classifier | Pipeline:
    """As `mlcore.load`, and also the course's Thetas as MATLAB 7.3 saves them."""
    content = archive.read_bytes(file, model_files.MOST_BYTES)
    if not matlab.is_hdf5(content):
        return model_files.load(content)
    with archive.or_else(model_files.DAMAGED):
        return from_thetas(mat_variables(content))


@np.errstate(over="ignore", invalid="ignore")  # An overflow is refused below.
def predict(
    model: Classifier | Pipeline, file: bytes | archive.File, encoding: str | None = None
) -> Predictions:
    """Columns are matched by name. Without names, they must stand as they did in training."""
    content = archive.read_bytes(file, MOST_BYTES)
    table, core = read(content, encoding=encoding), core_of(model)
    notes: list[str] = []
    if isinstance(model, Pipeline) and model.features:
        table = _with_right_header(table, content, model.features)
        table = table.with_absent(model.features.names)
        used = _matched(table, model.features.names, notes)
        X = model.features.transform(_encoded(used, model.features, notes))
    elif core.n_features_in_ == PIXELS:
        used, pixels = _pixels(table, model)
        X = pixels.rows(used)
        notes += [pixels.describe(len(used)), *stray_words(used)]
    else:
        used = _unnamed(table, core.n_features_in_)
        X = np.array([checked_numbers(column) for column in used]).T
    P, classes = core.predict_proba(X), [str(name) for name in model.classes_]
    if not np.isfinite(P).all():
        raise Refusal("The model's scores overflow: it has diverged, or its file is damaged.")
    labels = [classes[k] for k in core.class_scores(X).argmax(axis=1)]
    taken = set(used)
    carried = [column for column in table.columns if column not in taken]
    return Predictions(labels, classes, P, carried, table.notes + notes)


def _with_right_header(table: Table, content: bytes, features: Features) -> Table:
    """A few rows of text say little about a header, but the model knows its names and values."""
    names = finder(features.names)
    if table.header is False and any(names(c.texts(1)[0]) is not None for c in table.columns):
        return read(content, True, encoding=table.encoding)
    if table.header and all(names(name) is None for name in table.names):
        values = finder(value for known in features.categories.values() for value in known)
        if any(values(name) is not None for name in table.names):
            return read(content, False, encoding=table.encoding)
    return table


def _matched(table: Table, names: tuple[str, ...], notes: list[str]) -> list[Column]:
    if all(map(is_unnamed, table.names)) or all(map(is_unnamed, names)):
        columns = [column for column in table.columns if column.name != table.label]
        if len(columns) == len(names):
            notes.append("The columns have no names to go by, so they are taken in order.")
            return columns
        if not all(map(is_unnamed, names)):
            raise Refusal(
                f"The file has no column names, so it needs just these {len(names):,} columns "
                f"in this order: {quoted(names, 12)}."
            )
    return [table.columns[j] for j in positions(names, table.names)]


def _encoded(columns: list[Column], features: Features, notes: list[str]) -> Array:
    X = np.empty((len(columns), len(columns[0].numbers)))
    for values, column, name in zip(X, columns, features.names, strict=True):
        if name not in features.categories:
            values[:] = checked_numbers(column)
            notes += stray_words([column])
            continue
        known, (codes, texts) = features.categories[name], column.spellings
        places = list(map(finder(known), texts))
        pairs = list(zip(texts, places, strict=True))
        recoded = [np.nan if not text else len(known) if k is None else k for text, k in pairs]
        values[:] = np.array(recoded)[codes]
        if unseen := [text for text, k in pairs if text and k is None]:
            notes.append(
                f"The model never saw {quoted(unseen)} in {quoted([name])}: it is ignored."
            )
    if missing := int(np.isnan(X).sum()):
        notes.append(f"{counted(missing, 'missing value')}, treated as in training.")
    return X.T


def _pixels(table: Table, model: Classifier | Pipeline) -> tuple[list[Column], Pixels]:
    label, columns = None, table.columns
    if len(columns) not in COUNTS:
        reasons = left_out(table)
        columns = [column for column in columns if column.name not in reasons]
    if len(columns) not in COUNTS:
        if len(table.columns) - 1 in COUNTS and table.rows == 1:
            name = table.label or table.names[0 if table.columns[0].numbers[0] else -1]
        else:
            name = propose(table).label or ""
        columns = [column for column in columns if column.name != name]
        label = table[name] if name else None
    if not could_be_pixels(columns):
        raise Refusal(
            "The model reads images, so it needs 400 or 784 columns of pixels, but the table has "
            f"{counted(len(table.columns), 'column')}: use a model trained on such a table."
        )
    guess = guess_pixels(columns, label)
    trained = model.notes.get("pixels") if isinstance(model, Pipeline) else None
    if trained in ([len(columns), "rows"], [len(columns), "columns"]):
        return columns, replace(guess, order=trained[1])
    if not set(map(str, model.classes_)) <= set(DIGIT_NAMES):  # Only digits show their way up.
        return columns, replace(guess, order=usual_order(len(columns)))
    return columns, guess


def _unnamed(table: Table, n: int) -> list[Column]:
    """A bare model knows only how many numbers it takes."""
    if len(table.columns) == n:
        return table.columns
    columns = [table[name] for name in propose(table).features]
    if len(columns) != n:
        raise Refusal(f"The model takes {n:,} features, but the table has {len(columns):,}.")
    return columns
