"""A model's answers for an uploaded table."""

from functools import partial
from typing import Any

import streamlit as st

from classlab.figures import text
from classlab.tables import Predictions, predictions
from classlab.tables.wording import count, shortened
from classlab.ui.common import session, show, uploads
from classlab.ui.data import source
from classlab.workspace.reading import read

SHOWN_ROWS, SHOWN_COLUMNS, SHOWN_WARNINGS = 100, 12, 3
STORE = "new_rows_kept"


def panel(model: Any) -> None:
    file = st.file_uploader(
        "Classify a new table with it",
        key="new_rows",
        help="Columns are matched by name, in any order, and are read as in the training file.",
        max_upload_size=session.upload_megabytes(),
    )
    if file is None:
        return
    uploads.hold(STORE, file)
    key = f"new_rows_{file.file_id}"
    row, choice = st.container(horizontal=True, vertical_alignment="bottom"), source.chosen(key)
    given = partial(predictions.read_for, model), file.getvalue(), choice.encoding, choice.part
    try:
        table = source.kept(STORE, key, (model, choice), partial(read, session.workspace(), *given))
    finally:  # Even after a refusal, so that a choice that caused it can be undone.
        st.session_state[STORE] = {k: v for k, v in st.session_state[STORE].items() if key in k}
        source.controls(row, key, st.session_state[STORE].get(key, (None, None))[1])
    answers = source.kept(STORE, f"{key}_answers", table, lambda: predictions.answer(model, table))
    with row:
        title = f"Download {count(len(answers.labels), 'prediction')} as CSV"
        show.download(title, partial(answers.to_csv, like_file=True), "predictions.csv")
    _warnings(answers)
    if answers.notes:
        st.caption(show.plain(" ".join(answers.notes)))
    st.html(_first_rows(answers))


def _warnings(answers: Predictions) -> None:
    if not (warnings := list(answers.warnings.items())):
        return
    numbers = answers.table.row_numbers
    lines = [f"- Row {numbers[i]}: {show.plain(why)}" for i, why in warnings[:SHOWN_WARNINGS]]
    lines += ["- The download gives the reason for each row."] * (len(warnings) > SHOWN_WARNINGS)
    st.warning("\n".join([f"**Check {count(len(warnings), 'row')} marked ⚠.**", "", *lines]))


def _first_rows(answers: Predictions) -> str:
    """Each answer beside its row's number, and then the row itself, identifiers first."""
    columns = list(dict.fromkeys([*answers.carried, *answers.table.columns]))[:SHOWN_COLUMNS]
    labels = answers.labels[:SHOWN_ROWS]
    rows = zip(
        answers.table.row_numbers,
        (label + " ⚠" * (i in answers.warnings) for i, label in enumerate(labels)),
        map(text.percent, answers.confidence),
        *(map(shortened, column.texts(SHOWN_ROWS)) for column in columns),
        strict=False,
    )
    names = (shortened(column.name) for column in columns)
    return text.table(["Row", "Prediction", "Probability", *names], rows, height=300)
