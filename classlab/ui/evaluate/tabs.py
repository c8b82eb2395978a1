"""The questions that can be asked of a judged model, one to a tab."""

import streamlit as st

from classlab.ui.common import show
from classlab.ui.evaluate import (
    cost_tab,
    finding_tabs,
    mistake_tabs,
    one_row,
    report_tab,
    threshold_tab,
)
from classlab.ui.evaluate.case import Case
from classlab.ui.evaluate.choice import chosen

VIEWS = {
    "threshold": ("Threshold", threshold_tab.tab),
    "confusion": ("Confusion", mistake_tabs.confusion),
    "costs": ("Costs", cost_tab.tab),
    "calibration": ("Calibration", finding_tabs.promises),
    "importance": ("What matters", finding_tabs.matters),
    "row": ("One row", one_row.tab),
    "failures": ("Where it fails", mistake_tabs.failures),
    "report": ("Report", report_tab.tab),
}


def show_tabs(case: Case) -> None:
    ids, state = {title: id for id, (title, _) in VIEWS.items()}, st.session_state
    # A threshold sets one class against the rest, so it is not how a model of many answers.
    chosen().setdefault("view", "confusion" if len(case.judged.names) > 2 else "threshold")
    if state.get("evaluate_view") != chosen()["view"] and chosen()["view"] in VIEWS:
        state.evaluate_tab = VIEWS[chosen()["view"]][0]  # An address or a click on a row asked.
    title, pane = show.tabs(list(ids), "evaluate_tab")
    state.evaluate_view = chosen()["view"] = ids[title]
    with pane, show.sentences():
        VIEWS[ids[title]][1](case)
