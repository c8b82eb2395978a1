"""A model's answers for the rows of a new file, which is read as its training file was."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from classlab.tables import matching, remarks
from classlab.tables.answers import Predictions
from classlab.tables.building import checked_numbers
from classlab.tables.far_values import far_values
from classlab.tables.limits import MOST_BYTES, check_scores
from classlab.tables.message_files import read_messages
from classlab.tables.new_values import (
    category_codes,
    new_units,
    percentages_for_marks,
    reordered_dates,
    unproved_dates,
    unread_values,
    unseen_values,
)
from classlab.tables.readers.formats import mat_variables, read
from classlab.tables.readers.sparse import lined_up
from classlab.tables.saved_reading import Reading, reading_of
from classlab.tables.table import Column, Table, is_unnamed, without_count
from classlab.tables.wording import count, quoted
from mlcore import Classifier, Features, Pipeline
from mlcore.arrays import Array
from mlcore.data.cells import Cells
from mlcore.data.columns import finder
from mlcore.data.datasets import PICTURED
from mlcore.data.images import PIXELS
from mlcore.data.pipeline import as_pipeline, core_of, features_of, holds_of, threshold_of
from mlcore.io import archive, matlab, model_files
from mlcore.io.course import from_thetas
from mlcore.refusal import Refusal
from mlcore.text.messages import encode

MOST_SHEETS = 5  # That are each read, to find the one with new rows.
Doubts = defaultdict[int, list[str]]  # Sentences, by the position of their row.


def load_model(file: bytes | archive.File) -> Classifier | Pipeline:
    """As `mlcore.load`, and also the course's Thetas as MATLAB 7.3 saves them."""
    content = archive.read_bytes(file, model_files.MOST_BYTES)
    if not matlab.is_hdf5(content):
        return model_files.load(content)
    with archive.or_else(model_files.DAMAGED):
        return from_thetas(mat_variables(content))


def predict(
    model: Classifier | Pipeline,
    file: bytes | archive.File,
    encoding: str | None = None,
    part: str | None = None,
) -> Predictions:
    """Columns are matched by name. Without names, they must stand as they did in training."""
    return answer(model, read_for(model, archive.read_bytes(file, MOST_BYTES), encoding, part))


def _reads_only_a_message(features: Features) -> bool:
    return len(features.names) == len(features.messages) == 1


def read_for(
    model: Classifier | Pipeline, content: bytes, encoding: str | None, part: str | None
) -> Table:
    """A few rows say little about their encoding and header, but the model knows its own."""
    if (holds := holds_of(model)) in PICTURED:
        raise Refusal(f"This model was trained on {holds}, so it cannot read a table.")
    if (features := features_of(model)) and _reads_only_a_message(features):
        classes = list(as_pipeline(model).class_names)
        return read_messages(content, features.names[0], classes, encoding, part)
    table, trained = read(content, None, part, encoding), reading_of(model).encoding
    if not encoding and trained and table.encoding not in (None, trained):
        table = read(content, None, part, encoding := trained)
    if not features:
        return table
    if part is None and (new := _sheet_to_answer(content, table, reading_of(model))):
        table, part = new, new.part
    names = finder(features.names)
    title = content[:1000].decode(encoding or "utf-8-sig", "replace").partition("\n")[0]
    if len(table.columns) > len(features.names) == 1 and names(title.strip()) is not None:
        return read(b"sep=;\n" + content, True, part, encoding)  # Its commas are decimal marks.
    if table.header is False and any(names(c.texts(1)[0]) is not None for c in table.columns):
        return read(content, True, part, encoding)
    if table.header and all(names(name) is None for name in table.names):
        values = finder(value for known in features.categories.values() for value in known)
        if any(values(name) is not None for name in table.names):
            return read(content, False, part, encoding)
        with suppress(Refusal):  # A row of words below the names may have been taken for them.
            upper = read(content, True, part, encoding)
            return upper if any(names(name) is not None for name in upper.names) else table
    return table


def _sheet_to_answer(content: bytes, largest: Table, reading: Reading) -> Table | None:
    """If the largest sheet has its labels, as last year's does, the only one that lacks them."""

    def has(table: Table, wanted: list[str]) -> bool:
        places = map(finder(table.names), wanted)
        return all(j is not None and table.columns[j].variety for j in places)

    if not (
        largest.header and 1 < len(largest.parts) <= MOST_SHEETS and has(largest, reading.labels)
    ):
        return None
    others = []
    for part in set(largest.parts) - {largest.part}:
        with suppress(Refusal):
            others.append(read(content, None, part))
    fitting = [t for t in others if has(t, reading.features) and not has(t, reading.labels)]
    return fitting[0] if len(fitting) == 1 else None


@np.errstate(over="ignore", invalid="ignore")  # The model refuses an overflow.
def answer(model: Classifier | Pipeline, table: Table) -> Predictions:
    """An answer for every row, even for one that looks like a total."""
    from classlab.tables.rereading import with_footer  # Its library is slow to load.

    table, core, notes = with_footer(table), core_of(model), list(table.notes)
    classes, doubts = [str(name) for name in model.classes_], Doubts(list)
    check_scores(table.rows, len(classes))
    if isinstance(model, Pipeline) and model.features:
        used, X = _prepared(model, model.features, table, notes, doubts)
    elif core.n_features_in_ == PIXELS:
        used, pixels = matching.pixel_columns(table, model)
        X = pixels.rows(used)
        notes += [pixels.describe(len(used)), *remarks.stray_words(used)]
    else:
        used = matching.by_count(table, core.n_features_in_)
        X = np.array([checked_numbers(column) for column in used]).T
    chosen, P = as_pipeline(model).answer_prepared(X)
    labels = [classes[k] for k in chosen]
    if threshold := threshold_of(model):
        notes.append(
            f"The model keeps a threshold: it answers {quoted([threshold.positive])} where that "
            f"has a probability of {100 * threshold.at:.12g}% or more."
        )
    taken = {column.name for column in used}
    carried = [column for column in table.columns if column.name not in taken]
    warnings = {row: " ".join(doubts[row][:3]) for row in sorted(doubts)}
    return Predictions(table, labels, classes, P, carried, warnings, notes)


def _prepared(
    model: Pipeline, features: Features, table: Table, notes: list[str], doubts: Doubts
) -> tuple[list[Column], Array]:
    """The columns that the model takes, and their rows as its classifier takes them."""
    from classlab.tables.rereading import as_trained

    reading, names = reading_of(model), list(features.names)
    table, undated = lined_up(table, reading.columns or names, notes), []
    if _reads_only_a_message(features) and names[0] in table.names:
        used = [table[names[0]]]
    elif all(map(is_unnamed, table.names)) or all(map(is_unnamed, names)):
        used = matching.by_place(table, names, reading, list(model.class_names))
        notes.append("The columns have no names to go by, so they are taken in order.")
    else:
        dates = [
            name for name in names if name in reading.numbers and reading.numbers[name].date_order
        ]
        undated = [name for name in dates if finder(table.names)(name) is None and names != dates]
        names = [name for name in names if name not in undated]
        used = matching.by_name(table, names, reading)
        others = set(table.names) - {*reading.columns, *names}
        repeated = {without_count(name) for name in others} - others
        if twice := [column.name for column in used if column.name in repeated]:
            raise Refusal(f"Two columns are called {quoted(twice[:1])}: rename or remove one.")
    values, numbers = dict.fromkeys(features.names, np.full(table.rows, np.nan)), []
    texts = dict(features.categories)
    for name, column in zip(names, used, strict=True):
        if name in features.messages:
            values[name], texts[name] = encode(column.texts())
            continue
        if name in features.categories:
            values[name] = category_codes(column, features.categories[name], notes)
            for row, sentence in unseen_values(column, values[name], features.categories[name]):
                doubts[row].append(sentence)
            continue
        numbers.append(column := as_trained(column, reading.numbers.get(name), table.mark))
        values[name] = checked_numbers(column)
        for row, sentence in unread_values(column):
            doubts[row].append(sentence)
        if trained := reading.numbers.get(name):
            notes += new_units(column, trained)
            reordered = (
                unproved_dates(column)
                if trained.any_order
                else reordered_dates(column, trained.date_order, notes)
            )
            for row, sentence in [
                *reordered,
                *percentages_for_marks(column, trained),
                *far_values(column, trained),
            ]:
                doubts[row].append(sentence)
    notes += remarks.stray_words(numbers) + remarks.as_read(numbers)
    missing = np.isnan([values[name] for name in names])
    missing[[len(features.categories.get(name, ())) == 1 for name in names]] = False  # Unticked.
    if missing.any():
        notes.append(f"{count(int(missing.sum()), 'missing value')}, treated as in training.")
    for row in np.flatnonzero(missing.mean(axis=0) > 0.5).tolist():
        doubts[row].append("Most of this row's values are missing, so the answer is a guess.")
    known = finder(value for category in features.categories.values() for value in category)
    for place, cells in table.footer.items():
        row = int(np.searchsorted(table.row_numbers, place))
        if sum(map(bool, cells)) > 1 and known(next(filter(None, cells))) is None:
            doubts[row].insert(0, "This row may be a total or a remark, and no example.")
    if undated:
        notes.append(f"The file has no {quoted(undated)}, so a typical date is used.")
        for row in _depending_on(undated, values, texts, model, reading):
            doubts[row].append(f"The answer depends on the missing {quoted(undated)}.")
    X: Any = model.prepare(Cells(np.array(list(values.values())).T, texts))
    if list(features.messages) == names:
        for row in np.flatnonzero(np.diff(X.indptr) == 0).tolist():
            doubts[row] = ["The model knows none of these words, so the answer is a guess."]
    return used, X


def _depending_on(
    dates: list[str],
    values: dict[str, Array],
    texts: Mapping[str, Sequence[str]],
    model: Pipeline,
    reading: Reading,
) -> list[int]:
    """The rows whose answer turns on absent dates. Often a date only says when a row was noted."""
    X, answers = np.array(list(values.values())).T, []
    places = [list(values).index(name) for name in dates]
    for end in zip(
        *((reading.numbers[n].low, reading.numbers[n].high) for n in dates), strict=True
    ):
        X[:, places] = end
        answers.append(model.predict(Cells(X, texts)))
    rows = np.flatnonzero(answers[0] != answers[1])
    if len(rows) > len(X) / 2:
        raise Refusal(f"The model needs the missing column {quoted(dates)}.")
    return rows.tolist()
