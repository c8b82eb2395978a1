"""Earlier runs, side by side."""

import streamlit as st

from classlab.figures import charts
from classlab.runs import naming, record, views
from classlab.runs.record import Run
from classlab.ui.common import item_menu, session, show
from classlab.ui.train import actions

LISTED, MOST_OVERLAID = 50, 8


def tab() -> None:
    workspace, state = session.workspace(), st.session_state
    runs = {run.id: record.with_baseline(run, workspace) for run in record.saved(workspace)}
    item_menu.damaged("runs")
    if not runs:
        st.write("Every run is kept here. Train twice with one setting changed, and compare them.")
        return
    titles, current = workspace.data_titles(), actions.shown()
    names = naming.names(list(runs.values()), titles)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = current.id if current and current.id in runs else None
        show.select(
            "Run on show",
            "run_choice",
            names,
            shown,
            lambda id: state.update(shown=id),
            disabled=actions.running(),
            help="Bring back an earlier run, to replay it or take it away.",
        )
        if current and current.id in runs and not actions.running():
            st.button(
                "Use its settings",
                on_click=session.attempt,
                args=(lambda: session.use(current.settings_to_repeat),),
            )
            item_menu.manage(current.id, current.name, "run")

    if chosen := _overlay_control(runs, names):
        _overlay(chosen, names)
    st.html(views.summary({names[id]: run for id, run in list(runs.items())[:LISTED]}))


def _overlay_control(runs: dict[str, Run], names: dict[str, str]) -> list[Run]:
    """The runs to overlay: the user's choice and any run made since, or else the latest three.

    The choice is kept by the moment each run began, which outlasts a new name and Continue.
    """
    state, newest = st.session_state, next(iter(runs.values()))
    if "overlaid" in state:
        picked, known = state.overlaid
        by_start = {run.created: id for id, run in runs.items()}
        since = sorted(start for start in by_start if start > known)
        ids = [by_start[start] for start in picked + since if start in by_start][-MOST_OVERLAID:]
    else:
        ids = [id for id, run in runs.items() if run.settings.data == newest.settings.data][:3]

    def keep(picked: list[str]) -> None:
        state.overlaid = [runs[id].created for id in picked], newest.created

    key = session.key_showing("overlay", ids, names.values())
    st.multiselect(
        "Overlay",
        list(runs),
        ids,
        format_func=names.__getitem__,
        max_selections=MOST_OVERLAID,
        key=key,
        on_change=session.when_changed(key, ids, keep),
        help="Runs with the same seed share their split and, if alike in shape, starting weights.",
    )
    return [runs[id] for id in ids]


def _overlay(runs: list[Run], names: dict[str, str]) -> None:
    held = all(run.held_rows for run in runs)
    figures = [f for f in views.charted(runs[0]) if all(f in views.charted(run) for run in runs)]
    lines, axis = {f: views.overlay(runs, f, held) for f in figures}, views.step_axis(*runs)
    baseline = runs[0].baseline if len({run.baseline for run in runs}) == 1 else None
    st.html(views.legend(lines["accuracy"], [names[run.id] for run in runs]))
    for column, figure in zip(st.columns(len(figures)), figures, strict=True):
        title, share = f"{'Held-out' if held else 'Training'} {figure}", figure == "accuracy"
        steps = [x for line in lines[figure] for x in line.x]
        option = charts.lines(
            lines[figure] + charts.baseline(steps, baseline if share else None),
            axis.title,
            title,
            log_x=axis.log,
            share=share,
            may_soar=not share,
            legend=False,
        )
        with column:
            show.chart(option, f"overlay_{figure}", f"{title} of each run")
    if baseline:
        st.caption("The level grey line is the baseline: always answering the commonest class.")
    if len({run.settings.split() for run in runs}) > 1:
        st.caption("These runs were not split in the same way, so part of any gap may be luck.")
