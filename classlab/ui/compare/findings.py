"""What a comparison found: the winner, the pictures, the table, times and disagreements."""

from collections.abc import Callable

import numpy as np
import streamlit as st

import mlcore
from classlab.catalog.measures import MEASURES
from classlab.compare import results, script, verdict, views
from classlab.compare.comparison import Comparison
from classlab.compare.entries import Choice
from classlab.compare.scoring import Score
from classlab.export import report
from classlab.figures import charts, examples, matrix
from classlab.figures.text import percent
from classlab.tables import to_csv
from classlab.ui.common import session, show
from classlab.ui.common.axes import axes_control, chosen_axes

REPAINT = 0.5  # Seconds between paints while models are being fitted.


def summary(comparison: Comparison, choices: list[Choice], folds: bool, measure: str) -> None:
    """The winner so far, and what is still to do."""
    missing, done = comparison.missing(choices, folds), comparison.done(choices)
    if comparison.is_lesson:
        st.write(
            "The lesson scores each model on **the rows that it was fitted to**, so a tree that "
            "learns them by heart gets 100%. The 5-fold column scores it on rows it has not seen. "
            "With only 3 hidden neurons, the perceptron's score is mostly the luck of its seed."
        )
    elif done:
        given = comparison.rows, done, measure, len(choices) - len(done)
        st.html(comparison.painted("winner", given, lambda: views.winner(*given)))
    if comparison.running:
        share = 1 - len(missing) / max(len(choices), 1)
        st.progress(share, comparison.progress.doing)
    elif not choices:
        st.write("Tick a model under **Models and their settings**.")
    elif len(done) < len(choices):
        so_far = f"{len(done)} of the {len(choices)} models are fitted. " * bool(done)
        which, m = "the rest" if done else "the models", len(comparison.rows.y)
        st.write(f"{so_far}Press **Compare** to fit {which} to the same {m:,} rows.")
    elif missing:
        st.write("Press **Compare** to add the cross-validation to the table.")
    if warning := comparison.warning(choices, folds):
        st.warning(warning)
    for choice, why in comparison.progress.failures.items():
        if choice in choices:
            st.error(f"{choice.title} could not be fitted: {show.plain(why)}")


def details(comparison: Comparison, choices: list[Choice], measure: str, running: bool) -> None:
    """A tab for each view. The pictures and the table fill in as models finish."""
    rows, lesson = comparison.rows, comparison.is_lesson

    def live(draw: Callable[[], object]) -> None:
        show.live(draw, lambda: comparison.running, running, REPAINT)

    def pictures() -> None:
        axes = chosen_axes(comparison.settings, rows) if rows.train.holds == "table" else None

        def cards(done: dict[Choice, Score]) -> str:
            if not rows.train.visual:
                comparison.draw(done, axes)
            return views.pictures(rows, done, measure, axes, len(choices) - len(done))

        def draw() -> None:
            if done := comparison.done(choices):
                what = done, choices, measure, axes
                show.figure(comparison.painted("pictures", what, lambda: cards(done)), "pictures")

        live(draw)
        if axes:
            axes_control()

    def table() -> None:
        with st.container(key="scores"):
            live(lambda: st.html(views.table(comparison, choices, measure)))

    def when_done(view: Callable[[Comparison, list[Choice], str], None]) -> Callable[[], object]:
        if running or not comparison.done(choices):
            return lambda: st.write("This appears when the fitting has ended.")
        return lambda: view(comparison, choices, measure)

    shows = {"table": "Boundaries", "text": "Telling words"}.get(rows.train.holds, "Hard examples")
    first = [(shows, pictures), ("Table", table)]
    tabs = dict(first[::-1] if lesson else first) | {
        "Score against time": when_done(_against_time),
        "Two models' mistakes": when_done(_pair),
        "Take it away": when_done(_downloads),
    }
    name, pane = show.tabs(list(tabs), "lesson_tab" if lesson else "compare_tab")
    with pane:
        tabs[name]()


def _against_time(comparison: Comparison, choices: list[Choice], measure: str) -> None:
    rows, title = comparison.rows, MEASURES[measure].title
    baseline = percent(results.baseline_measures(rows)[measure], 1)
    st.caption(
        "The best place is the top left. Our models are filled dots and scikit-learn's are rings, "
        f"and a line joins twins. The baseline gets {baseline}."
    )
    if dots := views.against_time(comparison.done(choices), measure):
        option = charts.labelled_dots(dots, views.SECONDS, f"{title} on {rows.judged_on}")
        show.chart(option, "against_time", f"{title} against time", 440)


def _pair(comparison: Comparison, choices: list[Choice], measure: str) -> None:
    data, done, said = comparison.rows.judged[0], comparison.done(choices), {}
    answers = {c.title: done[c].answers.predicted for c in verdict.ranked(done, measure)}
    best = next(iter(answers.values()))
    furthest = np.argmax([np.sum(predicted != best) for predicted in answers.values()])
    for side, column in enumerate(st.columns(2, gap="large")):
        title = column.selectbox(
            ("First model", "Second model")[side],
            list(answers),
            side * int(furthest),
            key=f"pair_{side}",
            persist_state="session",
        )
        said[("First", "Second")[side]] = predicted = answers[title]
        counts = mlcore.confusion(data.y, predicted, len(data.class_names))
        column.html(matrix.confusion(counts, data.class_names, clickable=False))
    differ = np.flatnonzero(said["First"] != said["Second"])
    first, second = (int(np.sum(y[differ] == data.y[differ])) for y in said.values())
    st.write(
        f"**They disagree on {len(differ):,} of {comparison.rows.judged_on}:** the first is right "
        f"on {first:,}, the second on {second:,}."
        + " Each says label → first / second."
        * data.visual
    )
    show.figure(examples.examples(comparison.rows, differ, said), "disagreements")


def _downloads(comparison: Comparison, choices: list[Choice], measure: str) -> None:
    records, rows = results.records(comparison, choices, measure), comparison.rows
    data = session.workspace().data_titles().get(comparison.settings.data, "deleted data")
    with st.container(horizontal=True):
        show.download(
            "Comparison as CSV",
            lambda: to_csv(records[0], (record.values() for record in records)),
            "comparison.csv",
        )
        show.download(
            "Report as HTML",
            lambda: report.of_comparison(data, comparison, choices, measure),
            "comparison.html",
        )
        show.download("The script's rows", lambda: script.rows_file(rows), script.ROWS_FILE)
    st.write("**Copy as Python.** Beside its rows, this script prints the same accuracies.")
    st.code(script.python(map(comparison.call, comparison.done(choices)), rows))
