"""Train: choose the settings, and watch a model learn."""

import streamlit as st

from classlab import catalog
from classlab.experiment.presets import PRESETS
from classlab.ui.common import address, controls, learnt, session, show
from classlab.ui.common.controls import control
from classlab.ui.train import actions, inside, models, results, runs, sweep, takeaway, trials, watch
from mlcore.data.datasets import ASSETS

data, settings = session.data(), session.settings()
kinds = {
    name: kind.title
    for name, kind in catalog.MODELS.items()
    if kind.suits(data) or name == settings.model
}

running, target = actions.running(), actions.continue_to()
trying = trials.keep_going(None if running else actions.shown())
sweep.resume()
st.session_state.setdefault("full_speed", st.query_params.get("speed") == "full")

st.html(ASSETS / "train.css")
bench = st.container(key="bench")
with bench.container(key="choice", horizontal=True, gap="xsmall"):
    controls.data_control(width=170)
    control("model", kinds, width=170, help=settings.kind.summary)
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Train", type="primary", on_click=actions.start, width="stretch")
        st.button("Stop", on_click=actions.stop, disabled=not (running or trying))
        st.button("Continue", on_click=actions.resume, disabled=not target)

with bench.container(key="settings", gap="xsmall"):
    with st.container(horizontal=True, gap="xsmall"):
        controls.model_controls(main=True, width=130)
    learnt.switch(data, settings.kind.images_only)
    with st.container(horizontal=True, gap="xsmall"):
        show.menu("More settings", lambda: controls.further_controls(data), width="stretch")
        results.evaluate_button()
    full_speed = st.toggle(
        "Full speed",
        key="full_speed",
        persist_state="session",
        on_change=actions.pace,
        help="A quick run is slowed down to be watched. Reported times never include that.",
    )
    with st.container(key="classics", horizontal=True, vertical_alignment="center"):
        st.markdown("Or run a classic:", width="content")
        for preset in PRESETS.values():
            hint, more = "Run it, and compare with its published figure.", (preset.settings,)
            st.button(preset.title, None, hint, actions.start, more, type="tertiary")

views = {
    "Inside": inside.tab,
    "Steps": results.tab,
    "Runs": runs.tab,
    "Sweep": sweep.tab,
    "Take it away": takeaway.tab,
    "Models and new files": models.tab,
}
with st.container(key="details"):
    name, pane = show.tabs(list(views), "train_tab")


def show_tab() -> None:
    with pane, show.sentences():
        views[name]()


with bench.container(key="watch"):
    watch.show_run(running, trying, show_tab if name == "Inside" else lambda: None)
if name != "Inside":  # Only that one follows the replay. The others' controls rerun the whole page.
    show_tab()

run = actions.shown()
kept = {"run": run.id if run else "", "speed": "full" * full_speed}
address.write(kept, {name: value for name, value in kept.items() if value})
