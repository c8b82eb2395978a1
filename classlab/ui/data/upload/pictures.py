"""Pictures and doodles that are uploaded: read under a progress bar, and shown before use."""

from collections.abc import Sequence
from functools import partial
from io import BytesIO
from typing import Any

import numpy as np
import streamlit as st

from classlab.figures import pictures, tiles
from classlab.pictures import folders, sources
from classlab.tables.dataset_files import saved_pictures
from classlab.tables.wording import shortened
from classlab.ui.common import show
from classlab.ui.common.task import Task
from classlab.ui.data.source import kept
from mlcore import Dataset
from mlcore.pictures.rows import has_learnt

MOST_CLASSES = 20  # That are shown.
GLANCE = 0.4  # Seconds that the page waits for a result before it shows progress instead.


def found_in(file: Any) -> sources.Source | Dataset | None:
    """What an uploaded file holds, unless it is a table."""
    return sources.find(file.getvalue(), file.name) or saved_pictures(file.getvalue())


def folder_of(files: Sequence[Any]) -> sources.Source:
    given = [folders.File(file.name, partial(BytesIO, file.getvalue())) for file in files]
    return sources.of_files(folders.tidy(given))


def in_background(store: str, key: object, doing: str, *call: Any) -> Any:
    """A call's result or, until then, a progress bar. A click elsewhere does not restart it."""

    def start() -> Task[Any]:
        task = Task[Any](lambda task: task.unless_alone(*call))
        task.job.wait(GLANCE)
        return task

    task = kept(store, "task", key, start)
    if task.job.running:
        task.show_progress(doing, was_running=True)
        return None
    return task.job.result()


def review(source: sources.Source | Dataset, key: object) -> Dataset | None:
    """The data set, on the run in which the user accepts it."""
    if isinstance(source, Dataset):
        data, notes = source, []
    else:
        doing = f"Reading {len(source.items):,} {source.holds}…"
        if not (read := in_background("upload_kept", key, doing, source.with_notes)):
            return None
        data, notes = read[0], [*read[1]]
    accepted = st.button("Use this data", type="primary")
    classes, firsts, counts = np.unique(data.y, return_index=True, return_counts=True)
    st.write(f"**{len(data.y):,} {data.holds}, in {len(classes)} classes.**")
    captions = [
        f"{shortened(data.class_names[k])} ({count:,})"
        for k, count in zip(classes, counts, strict=True)
    ]
    shown = pictures.sources(data, firsts[:MOST_CLASSES])
    show.figure(tiles.tiles(shown, captions, size=96), "upload_tiles")
    if not has_learnt(data.X):
        notes.append("Models will see only the pixels, until you add learnt features on Train.")
    st.markdown("\n".join(f"- {show.plain(note)}" for note in notes))
    return data if accepted else None
