"""Earlier runs, side by side."""

import streamlit as st

from classlab.figures import charts
from classlab.runs import record, views
from classlab.ui.common import item_menu, session, show
from classlab.ui.train import actions

LISTED = 50


def tab() -> None:
    workspace, state = session.workspace(), st.session_state
    runs = {run.id: run for run in record.saved(workspace)}
    item_menu.damaged("runs")
    if not runs:
        st.write("Every run is kept here. Train twice with one setting changed, and compare them.")
        return
    titles, current = workspace.data_titles(), actions.shown()
    names = record.names(list(runs.values()), titles)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = current.id if current and current.id in runs else None
        key = session.key_showing("run_choice", shown, names.values())
        st.selectbox(
            "Run on show",
            list(runs),
            list(runs).index(shown) if shown else None,
            format_func=names.__getitem__,
            key=key,
            on_change=session.when_changed(key, shown, lambda id: state.update(shown=id)),
            disabled=actions.running(),
            help="Bring back an earlier run, to replay it or take it away.",
        )
        if current and current.id in runs and not actions.running():
            st.button(
                "Use its settings",
                on_click=session.attempt,
                args=(lambda: session.use(current.settings),),
            )
            item_menu.manage(current.id, current.name, "run")

    newest = next(iter(runs.values()))
    alike = [id for id, run in runs.items() if run.settings.data == newest.settings.data]
    ids = st.multiselect(
        "Overlay",
        list(runs),
        alike[:3],
        format_func=names.__getitem__,
        max_selections=8,
        key=f"overlay_{hash(tuple(names.items()))}",
        persist_state="session",
        help="Runs with the same seed share their split and, if alike in shape, starting weights.",
    )
    if chosen := [runs[id] for id in ids]:
        named = {names[run.id]: run for run in chosen}
        held = all(run.held_rows for run in chosen)
        for column, figure in zip(st.columns(2), ("loss", "accuracy"), strict=True):
            title = f"{'Held-out' if held else 'Training'} {figure}"
            lines = views.overlay(named, figure, held)
            option = charts.lines(lines, "Epoch", title, share=figure == "accuracy")
            with column:
                show.chart(option, f"overlay_{figure}", f"{title} of each run")
        if len({run.settings.split() for run in chosen}) > 1:
            st.caption("These runs do not share one split, so part of any gap may be luck.")
    st.html(views.summary({names[id]: run for id, run in list(runs.items())[:LISTED]}))
