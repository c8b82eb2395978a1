"""Take a run away: as a link, a script, a spreadsheet or a report."""

from functools import partial
from urllib.parse import urlencode

import streamlit as st

from classlab import catalog, experiment, tables
from classlab.export import report, script
from classlab.runs import naming, views
from classlab.runtime import aside
from classlab.ui.common import session, show
from classlab.ui.train import actions
from classlab.workspace.items import model_bytes


def tab() -> None:
    run, workspace = actions.shown(), session.workspace()
    if not run or actions.running():
        st.write("When a run ends, take it away from here as a link, a script or a report.")
        return
    titles, name = workspace.data_titles(), f"run-{run.number}"
    own_data = run.settings.data not in catalog.DATA

    with st.container(horizontal=True):
        show.download("History as CSV", lambda: views.history_csv(run), f"{name}.csv")
        model = actions.final_model(run)
        show.download("Model", lambda: model_bytes(model), f"{name}.npz")
        if run.settings.data not in titles:
            st.write("Its data set has been deleted, so there is no report, link or script.")
            return
        rows = experiment.prepare(run.settings, workspace)
        title, data = naming.names([run], titles)[run.id], titles[run.settings.data]
        about = title, data, run, model, rows, actions.kept_answers(run)
        write = partial(aside.unless_alone, session.visitor(), report.of_run, *about)
        show.download("Report as HTML", write, f"{name}.html")
        if own_data:
            whole = workspace.dataset(run.settings.data)
            show.download("The script's data", lambda: tables.pack(whole), script.DATA_FILE)
    where = "in this workspace" if own_data else "on any computer with Classifier Lab"
    st.write(f"**Link.** It restores these settings {where}, and Train then gives the same run.")
    query = urlencode(run.settings_to_repeat.changed())
    st.code(f"{st.context.url or ''}?{query}", None, wrap_lines=True)
    st.write("**Copy as Python.** This script prints the same figures.")
    st.code(script.python(run))
