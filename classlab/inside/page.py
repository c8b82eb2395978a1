"""A model's whole view, with the way to choose its example: for Train, and for the report."""

from collections.abc import Sequence
from dataclasses import replace
from types import ModuleType

import numpy as np
from markupsafe import Markup

import mlcore
from classlab import catalog
from classlab.experiment import Experiment
from classlab.figures import pictures
from classlab.figures.boundary import Plane
from classlab.figures.text import chance
from classlab.inside import pictured, text
from classlab.inside.subject import Focus, Panel, Subject, suited
from mlcore.arrays import Array

PAGE = 12  # Examples on offer at a time.
MISTAKES, ALL = 0, 1  # The values of the pick "among".


def family(pipeline: mlcore.Pipeline) -> ModuleType | None:
    """The module that shows this model's workings, if it has one."""
    kind = catalog.kind_of(pipeline.model)
    return kind.inside_view() if kind else None


def boundary(pipeline: mlcore.Pipeline, plane: Plane) -> Markup:
    """A model's decision regions, under whatever workings it draws on them."""
    module, plane = family(pipeline), suited(plane, pipeline)
    if module and hasattr(module, "workings") and (over := module.workings(pipeline, plane)):
        return plane.of(pipeline, module.WORKINGS_TITLE, over)
    return plane.of(pipeline)


def after(picks: dict[str, int], pick: str) -> dict[str, int]:
    """The picks after a click on "name=number". Another list of examples opens at its start."""
    name, _, number = pick.partition("=")
    return picks | ({"page": 0} if name == "among" else {}) | {name: int(number)}


def chooser(focus: Focus) -> Markup:
    """A page of the examples on offer, which are the mistakes until all are asked for."""
    subject, data = focus.subject, focus.subject.rows.judged[0]
    mistakes, (places, said, on) = subject.mistakes, subject.answers
    among = focus.picked("among", 2, MISTAKES) if len(mistakes) else ALL
    listed = np.arange(len(places)) if among == ALL else mistakes
    pages = -(-len(listed) // PAGE)
    page = focus.picked("page", pages, 0)
    cards = [
        {
            "row": (row := int(places[i])),
            "number": subject.rows.number(row),
            "label": data.class_names[data.y[row]],
            "said": data.class_names[said[i]],
            "wrong": said[i] != data.y[row],
            "picture": pictures.sources(data, np.array([row]))[0] if data.visual else "",
        }
        for i in listed[page * PAGE : (page + 1) * PAGE]
    ]
    lists = [(MISTAKES, "Mistakes", len(mistakes)), (ALL, "All", len(places))]
    paging = {"lists": lists, "among": among, "page": page, "pages": pages}
    return focus.render("chooser", cards=cards, row=focus.row, on=on, **paging)


def panels_of(module: ModuleType, focus: Focus) -> list[Panel]:
    """A family's view, after the words or the parts of a picture that counted."""
    subject = focus.subject
    first = text.pushes if subject.text else pictured.panel if subject.pictured else None
    return [first(focus), *module.view(focus)] if first else module.view(focus)


def figure(focus: Focus, panels: Sequence[Panel], among: str = "") -> Markup:
    """A line on the example and the model's answer, and then the panels.

    `among` names the rows in which its number counts, if they are not the whole data set.
    """
    answer = focus.subject.names[focus.answer]
    return focus.render(
        "view",
        panels=panels,
        number=focus.subject.rows.number(focus.row),
        among=among and f" of the {among}",
        label=focus.label,
        answer=answer,
        chance=chance(focus.probabilities[focus.answer]),
    )


def for_drawing(pipeline: mlcore.Pipeline, rows: Experiment, row: Array) -> Markup | None:
    """Why a model of images answers as it does for a new image, which has no label."""
    if not (module := family(pipeline)) or not hasattr(module, "reasons"):
        return None
    X = row[None].astype(rows.X.dtype)
    drawing = replace(rows.train, X=X, y=pipeline.model.predict(X), groups=None, row_numbers=None)
    focus = Focus(Subject(pipeline, replace(rows, held=drawing, X_held=X)), 0, clickable=False)
    return focus.render("view", panels=module.reasons(focus), number=None)


def for_report(subject: Subject, among: str = "") -> Markup | None:
    """The view of the first mistake, with nothing to click."""
    if not (module := family(subject.pipeline)):
        return None
    focus = Focus(subject, subject.first_example, clickable=False)
    return figure(focus, panels_of(module, focus), among)
