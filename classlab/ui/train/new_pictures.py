"""A model's answers for uploaded pictures or doodles."""

from collections.abc import Sequence

import streamlit as st

from classlab.figures import pictures, text, tiles
from classlab.pictures.answers import Answer, with_notes
from classlab.tables import to_csv
from classlab.tables.wording import count, shortened
from classlab.ui.common import show, uploads
from classlab.ui.data.upload.pictures import in_background
from mlcore import Pipeline

SHOWN = 60
STORE = "new_pictures_kept"
ASKS = {"pictures": "a picture, or a zip of them", "doodles": "a .jsonl file of doodles"}


def panel(model: Pipeline) -> None:
    file = st.file_uploader(f"Classify {ASKS[model.holds]}", key="new_pictures")
    if file is None:
        return
    uploads.hold(STORE, file)
    call = with_notes, model, file.getvalue(), file.name
    if not (result := in_background(STORE, (file.file_id, model), "Getting the answers…", *call)):
        return
    found, notes = result
    if found:
        title = f"Download {count(len(found), 'prediction')} as CSV"
        show.download(title, lambda: _csv(model, found), "predictions.csv")
    some = found[:SHOWN]
    grid = tiles.tiles(
        [pictures.thumbnail(answer.picture) for answer in some],
        [f"{shortened(answer.prediction)} ({text.chance(answer.probability)})" for answer in some],
        alts=[answer.item.name for answer in some],
        size=110,
    )
    show.figure(grid, "new_answers")
    notes = [f"These are the first {SHOWN}."] * (len(found) > SHOWN) + notes
    st.caption(show.plain(" ".join(notes)))


def _csv(model: Pipeline, found: Sequence[Answer]) -> bytes:
    header = ["file", "prediction", "probability", *(f"P({name})" for name in model.classes_)]
    lines = (
        [a.item.name, a.prediction, round(a.probability, 6), *a.probabilities.round(6).tolist()]
        for a in found
    )
    return to_csv(header, lines)
