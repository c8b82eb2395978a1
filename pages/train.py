"""Train: choose the settings, and watch a model learn."""

import streamlit as st

from classlab import catalog
from classlab.experiment.presets import PRESETS
from classlab.ui.common import address, controls, session, show
from classlab.ui.common.controls import control
from classlab.ui.train import actions, inside, models, results, runs, sweep, takeaway, trials, watch

data, settings = session.data(), session.settings()
kinds = {
    name: kind.title
    for name, kind in catalog.MODELS.items()
    if kind.suits(data) or name == settings.model
}

with st.container(horizontal=True, vertical_alignment="bottom"):
    controls.data_control(width=170)
    control("model", kinds, width=190, help=settings.kind.summary)
    controls.model_controls(main=True, width=140)

running, target = actions.running(), actions.continue_to()
trying = trials.keep_going(None if running else actions.shown())
with st.container(horizontal=True, vertical_alignment="center"):
    st.button("Train", type="primary", on_click=actions.start, width=100)
    st.button("Stop", on_click=actions.stop, disabled=not (running or trying))
    st.button("Continue", on_click=actions.resume, disabled=not target)
    results.evaluate_button()
    st.toggle(
        "Full speed",
        key="full_speed",
        persist_state="session",
        on_change=actions.pace,
        help="A quick run is slowed down to be watched. Reported times never include that.",
    )
    with st.popover("More settings"), st.container(horizontal=True, width=620):
        controls.model_controls(main=False, width=170)
        controls.row_controls(data)
        control("balanced")
    st.space("stretch")
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        st.markdown("Or run a classic:", width="content")
        for preset in PRESETS.values():
            hint = "Run it, and compare with its published figure."
            st.button(preset.title, on_click=actions.start, args=(preset.settings,), help=hint)

controls.split_notes(data)
with show.sentences():
    watch.forewarn()
watch.show_run(running, trying)

with st.container(key="details"):
    views = {
        "Inside": inside.tab,
        "Steps": results.tab,
        "Runs": runs.tab,
        "Sweep": sweep.tab,
        "Take it away": takeaway.tab,
        "Models and new files": models.tab,
    }
    name, pane = show.tabs(list(views), "train_tab")
    with pane, show.sentences():
        views[name]()

run = actions.shown()
address.write(["run"], {"run": run.id} if run else {})
