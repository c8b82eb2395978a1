"""The questions that can be asked of a judged model, one to a tab."""

import json
from typing import NamedTuple

import numpy as np
import streamlit as st

from classlab.catalog.measures import DEFAULT_MEASURE, MEASURES
from classlab.evaluate import groups, importance
from classlab.evaluate.judged import Judged
from classlab.evaluate.report import Choices
from classlab.evaluate.subjects import Subject
from classlab.evaluate.views import calibration, features, overview, threshold
from classlab.evaluate.views import groups as group_view
from classlab.export import report
from classlab.figures import examples, matrix
from classlab.ui.common import show
from classlab.ui.evaluate import choice, cost_tab, one_row, work
from classlab.ui.evaluate.choice import chosen
from mlcore.data.datasets import ASSETS
from mlcore.refusal import Refusal

_SCRIPT = (ASSETS / "threshold.js").read_text(encoding="utf-8")


class Case(NamedTuple):
    """The model, its answers, the positive class, and the models to set beside it."""

    subject: Subject
    judged: Judged
    k: int
    others: list[Subject]


def _models(case: Case) -> dict[str, Judged] | None:
    """The judged model and then the others, by title, once all have answered."""
    models, name = {case.subject.title: case.judged}, case.judged.names[case.k]
    for other in case.others:
        try:
            if not (found := work.judged(other)):
                return None
            found.model.column_of(name)
            models[other.title] = found
        except Refusal as refusal:
            st.warning(show.plain(f"{other.title} is left out. {refusal}"))
    return models


def line(case: Case) -> None:
    if models := _models(case):
        table = threshold.figure(models, case.k) | {"id": f"{hash(case.subject)} {case.k}"}
        mount = st.components.v2.component(
            "classlab_threshold",
            html='<div class="cl-figure"></div>',
            js=_SCRIPT,
            isolate_styles=False,
        )
        mount(key="threshold", data=json.dumps(table).encode())


def confusion(case: Case) -> None:
    judged, cell = case.judged, f"cell of {hash(case.subject)}"
    picked, said = chosen().get(cell, ""), judged.answers.predicted
    left, right = st.columns(2, gap="large")
    with left:
        st.write("**Click a cell to see its examples.**")
        show.figure(
            matrix.confusion(judged.confusion, judged.names, picked),
            "confusion",
            lambda pick: chosen().update({cell: "" if pick == chosen().get(cell) else pick}),
        )
        st.html(overview.per_class(judged))
    found, title = np.flatnonzero(said != judged.y), "Mistakes"
    if picked:
        true, answer = map(int, picked.split(","))
        found = np.flatnonzero((judged.y == true) & (said == answer))
        title = show.plain(f"Labelled {judged.names[true]} and called {judged.names[answer]}")
    more = f" Here are {examples.MOST_EXAMPLES}." * (len(found) > examples.MOST_EXAMPLES)
    with right:
        legend = " Each says label → answer." * judged.data.images
        st.write(f"**{title}: {len(found):,}.**{more}{legend}")
        rows = overview.rows(judged, found[: examples.MOST_EXAMPLES], clickable=True)
        show.figure(rows, "examples", lambda row: one_row.open_row(judged, int(row)))


def promises(case: Case) -> None:
    judged, k = case.judged, case.k
    about = {"answer": "Whichever class it answers", "class": f"The class {judged.names[k]}"}
    many = len(judged.names) > 2
    of_answer = many and choice.select("The probability of", "about", about, width=260) == "answer"
    show.figure(calibration.figure(judged, None if of_answer else k), "calibration")


def matters(case: Case) -> None:
    titles = {name: measure.title for name, measure in MEASURES.items()}
    hint = MEASURES[choice.current("measure", titles, DEFAULT_MEASURE)].help
    measure = choice.select("Measure", "measure", titles, DEFAULT_MEASURE, width=220, help=hint)
    if found := work.result(
        "importance",
        measure,
        lambda progress: importance.importance(case.judged, measure, progress),
        "Shuffling one part at a time…",
    ):
        show.figure(features.importance(case.judged, found), "importance")


def _column_choice(judged: Judged) -> str:
    """Its name among the choices, which only data with the same columns shares."""
    return f"column of {hash(judged.data.feature_names)}"


def failures(case: Case) -> None:
    judged, (left, right) = case.judged, st.columns(2, gap="large")
    with left:
        with st.container(horizontal=True):
            hint = "A column of numbers is cut into bands of about equal size."
            ways = groups.ways_to_split(judged)
            column = choice.select("Split by", _column_choice(judged), ways, width=190, help=hint)
            usual = group_view.usual_rate(judged, case.k)
            rate = choice.select("Measure", "rate", group_view.RATES, usual, width=150)
        show.figure(group_view.figure(judged, column, case.k, rate), "groups")
    with right:
        surest = overview.surest_mistakes(judged, clickable=True)
        show.figure(surest, "mistakes", lambda row: one_row.open_row(judged, int(row)))


def take_away(case: Case) -> None:
    st.write("Every tab as one file, with your choices. It needs no network, and its line moves.")
    if not (models := _models(case)):
        return
    judged, title = case.judged, case.subject.title
    row = one_row.chosen_row(judged, case.k)
    choices = Choices(
        case.k,
        cost_tab.prices(),
        chosen().get("measure", DEFAULT_MEASURE),
        chosen().get(_column_choice(judged)),
        row,
        one_row.chosen_class(judged, row, case.k),
        tuple(one_row.changes(judged, row).items()),
    )
    if html := work.result(
        "report",
        (choices, *models),
        lambda progress: report.of_evaluation(title, models, choices, progress),
        "Writing the report…",
    ):
        show.download("Download the report", lambda: html, "evaluation.html", type="primary")


VIEWS = {
    "threshold": ("Threshold", line),
    "confusion": ("Confusion", confusion),
    "costs": ("Costs", lambda case: cost_tab.tab(case.subject, case.judged, case.k)),
    "calibration": ("Calibration", promises),
    "importance": ("What matters", matters),
    "row": ("One row", lambda case: one_row.tab(case.judged, case.k)),
    "failures": ("Where it fails", failures),
    "report": ("Report", take_away),
}


def show_tabs(case: Case) -> None:
    ids, state = {title: id for id, (title, _) in VIEWS.items()}, st.session_state
    if state.get("evaluate_view") != chosen().get("view") and chosen().get("view") in VIEWS:
        state.evaluate_tab = VIEWS[chosen()["view"]][0]  # An address or a click on a row asked.
    title, pane = show.tabs(list(ids), "evaluate_tab")
    state.evaluate_view = chosen()["view"] = ids[title]
    with pane, show.sentences():
        VIEWS[ids[title]][1](case)
