"""What a comparison found: the table, the trade against time, boundaries and disagreements."""

import numpy as np
import streamlit as st

import mlcore
from classlab.compare import script, views
from classlab.compare.comparison import Comparison
from classlab.compare.entries import Choice
from classlab.compare.scoring import BOUNDARY_ROWS
from classlab.export import report
from classlab.figures import charts, examples, matrix
from classlab.tables import to_csv
from classlab.ui.common import controls, session, show

SLOW = 60  # Seconds beyond which a model is announced before it starts.


def scores(comparison: Comparison, choices: list[Choice], folds: bool) -> None:
    missing, rows = comparison.missing(choices, folds), comparison.rows
    if comparison.running:
        st.progress(
            1 - len(missing) / max(len(choices), 1), f"Fitting {comparison.progress.current}"
        )
    elif comparison.is_lesson:
        st.write(
            "The lesson scores each model on **the rows that it was fitted to**, so a tree that "
            "learns them by heart gets 100%. The 5-fold column scores it on rows it has not seen. "
            "With only 3 hidden units, the MLP's score is mostly the luck of its seed."
        )
    elif missing:
        which = "these models" if missing == choices else "the other models"
        st.write(f"Press **Compare** to fit {which} to the same {len(rows.y):,} rows.")
    else:
        st.write("Where two models' intervals overlap, the gap between them may be luck.")
    slow = [c for c in missing if comparison.seconds(c, folds) > SLOW]
    if slow:
        times = (f"{c.title} about {comparison.seconds(c, folds) / 60:.0f} min" for c in slow)
        st.warning(f"Slow at this size: {'; '.join(times)}. They go last, and Cancel stops them.")
    st.html(views.table(comparison, choices))
    for choice, why in comparison.progress.failures.items():
        st.error(f"{choice.title} could not be fitted: {show.plain(why)}")


def details(comparison: Comparison, choices: list[Choice]) -> None:
    done, rows = comparison.done(choices), comparison.rows
    if not done:
        return
    names = ["Accuracy against time", "Two models' mistakes", "Take it away"]
    name, pane = show.tabs(names if rows.train.images else ["Boundaries", *names], "compare_tab")
    with pane:
        if name == "Boundaries":
            _boundaries(comparison, choices)
        elif name == "Accuracy against time":
            y = f"Accuracy on {rows.judged_on}"
            option = charts.labelled_dots(views.against_time(done), "Seconds to fit", y)
            show.chart(option, "against_time", "Accuracy against time to fit", 420)
        elif name == "Two models' mistakes":
            _pair(comparison, list(done))
        else:
            _downloads(comparison, choices)


def _boundaries(comparison: Comparison, choices: list[Choice]) -> None:
    rows = comparison.rows
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.axes_control()
    axes = controls.axes(comparison.settings, rows)
    fewer = f" These are refitted to {BOUNDARY_ROWS:,} rows." * (len(rows.y) > BOUNDARY_ROWS)
    st.caption(f"Accuracy is on {rows.judged_on}.{fewer}")
    show.figure(views.boundaries(rows, comparison.done(choices), axes), "boundaries")


def _pair(comparison: Comparison, done: list[Choice]) -> None:
    data, said = comparison.rows.judged[0], {}
    titles = {choice.title: choice for choice in done}
    base = comparison.scores[done[0]].predicted
    furthest = np.argmax([np.sum(comparison.scores[c].predicted != base) for c in done])
    for side, column in enumerate(st.columns(2, gap="large")):
        title = column.selectbox(
            ("First model", "Second model")[side],
            list(titles),
            side * int(furthest),
            key=f"pair_{side}",
            persist_state="session",
        )
        said[("First", "Second")[side]] = predicted = comparison.scores[titles[title]].predicted
        counts = mlcore.confusion(data.y, predicted, len(data.class_names))
        column.html(matrix.confusion(counts, data.class_names, clickable=False))
    differ = np.flatnonzero(said["First"] != said["Second"])
    first, second = (int(np.sum(y[differ] == data.y[differ])) for y in said.values())
    st.write(
        f"**They disagree on {len(differ):,} of {comparison.rows.judged_on}:** the first is right "
        f"on {first:,}, the second on {second:,}."
        + " Each says label → first / second."
        * data.images
    )
    show.figure(examples.examples(comparison.rows, differ, said), "disagreements")


def _downloads(comparison: Comparison, choices: list[Choice]) -> None:
    records, rows = comparison.records(choices), comparison.rows
    data = session.workspace().data_titles().get(comparison.settings.data, "deleted data")
    with st.container(horizontal=True):
        show.download(
            "Comparison as CSV",
            lambda: to_csv(records[0], (record.values() for record in records)),
            "comparison.csv",
        )
        show.download(
            "Report as HTML",
            lambda: report.of_comparison(data, comparison, choices),
            "comparison.html",
        )
        show.download("The script's rows", lambda: script.rows_file(rows), script.ROWS_FILE)
    st.write("**Copy as Python.** Beside its rows, this script prints the same accuracies.")
    st.code(script.python(map(comparison.call, comparison.done(choices)), rows))
