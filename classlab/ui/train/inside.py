"""The Inside tab: the workings of the run on show, for an example that the user chooses."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from classlab import experiment
from classlab.inside import page
from classlab.inside.subject import Choice, Focus, Subject
from classlab.runs import replay
from classlab.runs.record import Run
from classlab.ui.common import session, show
from classlab.ui.common.axes import chosen_axes
from classlab.ui.train import actions, drawn

LIVE_FRAME = 0.5  # Seconds between paints while a model trains, which needs the processor more.


def tab() -> None:
    if (run := actions.shown()) and not actions.has_data(run):
        st.write(
            "This run's data set has been deleted, so there are no examples to explain. Its "
            "history and its model can still be downloaded under **Take it away**."
        )
    elif run and actions.running():
        show.live(_view, actions.running, True, LIVE_FRAME)
    elif run:  # It is in the replay's fragment, whose rerun would cut off a fragment of its own.
        _view()
    else:
        st.write(
            "Press **Train**, and the model opens up here: what it learnt, and how it decides."
        )


def _subject(run: Run, running: bool) -> Subject | None:
    """The model at the step on show. A finished one is kept, with all that it has worked out."""
    state, rows = st.session_state, partial(experiment.prepare, run.settings, session.workspace())
    if running:
        state.pop("inside_subject", None)
        model = (latest := actions.training()) and latest.model
        return Subject(model, rows()) if model else None
    _, point, model = actions.view(run)
    if state.get("inside_subject", [None])[0] != (run.id, point):
        answers = replay.answers(run, point, model, rows(), actions.kept_answers(run))
        state.inside_subject = (run.id, point), Subject(model, rows(), answers)
    return state.inside_subject[1]


def _view() -> None:
    run, running = actions.shown(), actions.running()
    if not (run and (subject := _subject(run, running))):
        st.write("The model opens up here after its first step.")
        return
    if not (family := page.family(subject.pipeline)):
        st.write("This model has no picture of its workings. Press Evaluate to see its answers.")
        return
    key = f"inside_{run.id}"
    picks = st.session_state.setdefault(key, {})

    def pick(text: str) -> None:
        st.session_state[key] = page.after(st.session_state[key], text)

    if not running:
        picks.setdefault("example", subject.first_example)  # It then stays under the replay.
    axes = chosen_axes(run.settings, subject.rows) if subject.has_plane else None

    def draw() -> tuple[str, list[Choice], str]:
        focus = Focus(subject, picks.get("example", 0), picks, axes)
        panels = page.panels_of(family, focus)
        choices = [choice for panel in panels for choice in panel.choices]
        return "" if running else page.chooser(focus), choices, page.figure(focus, panels)

    what = run.id, running, axes, dict(picks)
    examples, choices, figure = drawn.once("inside", what, subject.pipeline, draw)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if examples:
            show.figure(examples, "inside_examples", pick)
        for choice in choices:
            _menu(choice, pick)
    show.figure(figure, "inside_view", pick)


def _menu(choice: Choice, pick: Callable[[str], None]) -> None:
    name, label, options, chosen = choice
    titles = dict(enumerate(options))
    show.select(label, f"inside_{name}", titles, chosen, lambda at: pick(f"{name}={at}"), width=150)
