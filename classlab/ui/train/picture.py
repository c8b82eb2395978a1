"""The picture that leads the Train page."""

from collections.abc import Callable
from time import monotonic
from typing import Any, NamedTuple, TypeVar
from weakref import ref

import numpy as np
import streamlit as st

import mlcore
from classlab import experiment
from classlab.figures import examples, words
from classlab.figures.boundary import plane
from classlab.figures.templates import render
from classlab.inside.page import boundary
from classlab.runs import views
from classlab.runs.record import Run
from classlab.ui.common import controls, session
from classlab.ui.train import actions

DRAWING_SHARE = 0.25  # Of the time, while a model trains.
MOST_WORDS, MOST_MESSAGES = 12, 8
T = TypeVar("T")


class Drawn(NamedTuple):
    """The stage's latest picture. It does not keep its model, which may be large, alive."""

    what: object
    model: ref[mlcore.Pipeline]
    picture: Any
    fresh_until: float


def html(run: Run, model: mlcore.Pipeline | None) -> str:
    """A glance at a model of images, or else the decision boundary."""
    if not model and session.data().images:
        title, picture = views.some_examples(session.data())
        return render("runs/picture.html", title=title, figure=picture)
    if not model and actions.running():
        return "Getting ready for the first step…"
    if model and run.images:
        title, picture = _drawn(run.id, model, lambda: _glance(run, model))
        return render("runs/picture.html", title=title, figure=picture)
    if not actions.has_data(run):
        return "Its data set has been deleted, so there are no rows to draw a boundary over."
    rows = experiment.prepare(run.settings, session.workspace())
    if rows.train.messages:
        title, picture = _words(run, model, rows)
        return render("runs/picture.html", title=title, figure=picture)
    area = plane(rows.train, rows.held, controls.axes(run.settings, rows))
    figure = (
        _drawn((run.id, area), model, lambda: boundary(model, area)) if model else area.figure()
    )
    return render(
        "runs/picture.html",
        title="",
        figure=figure + area.legend(with_slice=bool(model)),
    )


def _words(run: Run, model: mlcore.Pipeline | None, rows: experiment.Experiment) -> tuple[str, str]:
    if model:
        lists = _drawn(run.id, model, lambda: words.telling(model, rows.X, MOST_WORDS))
        return "The common words that push hardest towards each class", lists
    data, some = rows.judged[0], np.arange(min(MOST_MESSAGES, len(rows.origins)))
    return "Some of the messages", examples.rows_table(data, some, rows.origins, height=360)


def _drawn(what: object, model: mlcore.Pipeline, draw: Callable[[], T]) -> T:
    """A picture of a model, made once. While it trains, drawing takes a fair share of the time."""
    kept = st.session_state.get("drawn")
    if kept and kept.what == what:
        too_soon = actions.running() and monotonic() < kept.fresh_until
        if kept.model() is model or too_soon:
            return kept.picture
    began, picture = monotonic(), draw()
    fresh_until = began + (monotonic() - began) / DRAWING_SHARE
    st.session_state.drawn = Drawn(what, ref(model), picture, fresh_until)
    return picture


def _glance(run: Run, model: mlcore.Pipeline) -> tuple[str, str]:
    view = run.settings.kind.inside_view()
    if view and hasattr(view, "glance_with_rows") and actions.has_data(run):
        rows = experiment.prepare(run.settings, session.workspace())
        return view.glance_with_rows(model, rows.train)
    if view:
        return view.glance(model)
    return views.some_answers(model, experiment.prepare(run.settings, session.workspace()))
