"""The picture that leads the Train page."""

import numpy as np

import mlcore
from classlab import experiment
from classlab.figures import examples, words
from classlab.figures.boundary import plane
from classlab.figures.templates import render
from classlab.inside.page import boundary
from classlab.runs import views
from classlab.runs.record import Run
from classlab.ui.common import session
from classlab.ui.common.axes import chosen_axes
from classlab.ui.train import actions, drawn

MOST_WORDS, MOST_MESSAGES = 12, 8


def html(run: Run, model: mlcore.Pipeline | None) -> str:
    """A glance at a model of images, or else the decision boundary."""
    if not model and session.data().visual:
        return _titled(*views.some_examples(session.data()))
    if not model and actions.running():
        return "Getting ready for the first step…"
    if model and (run.images or (run.pictured and actions.has_data(run))):
        return _titled(*drawn.once("stage", run.id, model, lambda: _glance(run, model)))
    if not actions.has_data(run):
        return "Its data set has been deleted, so there are no rows to draw."
    rows = experiment.prepare(run.settings, session.workspace())
    if rows.train.messages:
        return _titled(*_words(run, model, rows))
    area = plane(rows.train, rows.held, chosen_axes(run.settings, rows))
    figure = (
        drawn.once("stage", (run.id, area), model, lambda: boundary(model, area))
        if model
        else area.figure()
    )
    return _titled("", figure + area.legend(with_slice=bool(model)))


def _titled(title: str, figure: str) -> str:
    return render("runs/picture.html", title=title, figure=figure)


def _words(run: Run, model: mlcore.Pipeline | None, rows: experiment.Experiment) -> tuple[str, str]:
    if model:
        lists = drawn.once("stage", run.id, model, lambda: words.telling(model, rows.X, MOST_WORDS))
        return "The common words that push hardest towards each class", lists
    data, some = rows.judged[0], np.arange(min(MOST_MESSAGES, len(rows.origins)))
    return "Some of the messages", examples.rows_table(data, some, rows.origins, height=360)


def _glance(run: Run, model: mlcore.Pipeline) -> tuple[str, str]:
    view = None if run.pictured else run.settings.kind.inside_view()
    if view and hasattr(view, "glance_with_rows") and actions.has_data(run):
        rows = experiment.prepare(run.settings, session.workspace())
        return view.glance_with_rows(model, rows.train)
    if view:
        return view.glance(model)
    return views.some_answers(model, experiment.prepare(run.settings, session.workspace()))
