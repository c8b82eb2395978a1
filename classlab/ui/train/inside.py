"""The Inside tab: the workings of the run on show, for an example that the user chooses."""

from collections.abc import Callable

import streamlit as st

import mlcore
from classlab import experiment
from classlab.inside import page
from classlab.inside.subject import Choice, Focus, Subject
from classlab.runs.record import Run
from classlab.ui.common import controls, session, show
from classlab.ui.train import actions

LIVE_FRAME = 0.5  # Seconds between paints while a model trains, which needs the processor more.


def tab() -> None:
    if actions.shown():
        show.live(_view, actions.running, actions.running(), LIVE_FRAME)
    else:
        st.write(
            "Press **Train**, and the model opens up here: what it learnt, and how it decides."
        )


def _subject(run: Run) -> Subject | None:
    """The model at the step on show. It is kept from click to click, with all it has worked out."""
    latest = actions.training()
    if latest and actions.running():
        return _kept(run, latest.model, lambda: latest.model)
    step = run.id, run.history[-1], st.session_state.get(actions.replay_key(run))
    return _kept(run, step, lambda: actions.view(run).model)


def _kept(run: Run, step: object, model: Callable[[], mlcore.Pipeline | None]) -> Subject | None:
    if st.session_state.get("inside_subject", [()])[0] != step:
        pipeline = model()
        subject = pipeline and Subject(
            pipeline, experiment.prepare(run.settings, session.workspace())
        )
        st.session_state.inside_subject = step, subject
    return st.session_state.inside_subject[1]


def _view() -> None:
    run, running = actions.shown(), actions.running()
    if not (run and (subject := _subject(run))):
        st.write("Preparing the rows…")
        return
    if not (family := page.family(subject.pipeline)):
        st.write("This model has no picture of its workings. Its answers are under Results.")
        return
    key = f"inside_{run.id}"
    picks = st.session_state.setdefault(key, {})

    def pick(text: str) -> None:
        st.session_state[key] = page.after(st.session_state[key], text)

    # Finding the mistakes waits for the end of training. The example then stays under the replay.
    if not running and "example" not in picks:
        with st.spinner("Looking for mistakes…"):
            picks["example"] = subject.first_example
    axes = None if subject.images else controls.axes(run.settings, subject.rows)
    focus = Focus(subject, picks.get("example", 0), picks, axes)
    panels = family.view(focus)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if not running:
            show.figure(page.chooser(focus), "inside_examples", pick)
        for choice in (choice for panel in panels for choice in panel.choices):
            _menu(choice, pick)
    show.figure(page.figure(focus, panels), "inside_view", pick)


def _menu(choice: Choice, pick: Callable[[str], None]) -> None:
    name, label, options, chosen = choice
    key = session.key_showing(f"inside_{name}", chosen, options)
    changed = session.when_changed(key, chosen, lambda number: pick(f"{name}={number}"))
    st.selectbox(
        label,
        range(len(options)),
        chosen,
        options.__getitem__,
        key=key,
        on_change=changed,
        width=150,
    )
