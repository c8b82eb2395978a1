"""Every tab as one file, with the choices that were made on each."""

import streamlit as st

from classlab.catalog.measures import DEFAULT_MEASURE
from classlab.evaluate.report import Choices
from classlab.export import report
from classlab.ui.common import show
from classlab.ui.evaluate import cost_tab, one_row, work
from classlab.ui.evaluate.case import Case
from classlab.ui.evaluate.choice import chosen
from classlab.ui.evaluate.mistake_tabs import column_choice


def tab(case: Case) -> None:
    st.write("Every tab as one file, with your choices. It needs no network, and its line moves.")
    if not (models := case.models()):
        return
    judged, title = case.judged, case.subject.title
    row = one_row.chosen_row(judged, case.k)
    choices = Choices(
        case.k,
        cost_tab.prices(),
        chosen().get("measure", DEFAULT_MEASURE),
        chosen().get(column_choice(judged)),
        row,
        one_row.chosen_class(judged, row, case.k),
        tuple(one_row.changes(judged, row).items()),
    )
    if html := work.result(
        "report",
        (choices, *models),
        lambda task: task.compute(report.of_evaluation, title, models, choices),
        "Writing the report…",
    ):
        show.download("Download the report", lambda: html, "evaluation.html", type="primary")
