"""What the lessons share."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache
from textwrap import dedent
from typing import Any

import streamlit as st

from classlab import catalog
from classlab.experiment.settings import Settings
from classlab.figures import tiles
from classlab.lessons import digits, figures
from classlab.ui.common import session, show
from classlab.ui.train import actions


def slider(label: str, options: Sequence[Any], start: Any, help: str, **more: Any) -> Any:
    """The lesson's one thing to move."""
    key = f"learn_{st.session_state.lesson_shown}_{label}"  # Two lessons may share a label.
    return st.select_slider(
        label, options, start, key=key, help=help, persist_state="session", **more
    )


def digit() -> int:
    """Digits to click on. Returns the chosen one's row in the course set."""
    rows, labels = digits.samples(), catalog.built_in("digits").y
    chosen = st.session_state.get("learn_digit", rows[3])
    grid = tiles.tiles(
        map(digits.picture, rows),
        columns=10,
        size=52,
        picks=rows,
        alts=[f"Row {row + 1}, a {labels[row]}" for row in rows],
        marked=[row == chosen for row in rows],
    )
    show.figure(
        figures.captioned("Click a digit. The second row is harder.", grid),
        "learn_digits",
        on_pick=lambda row: st.session_state.update(learn_digit=int(row)),
    )
    return chosen


def formula(*steps: tuple[str, str]) -> None:
    st.html(figures.formula(*steps))


def notice(text: str) -> None:
    st.html(figures.notice(text))


def button(label: str, page: str, settings: Settings | None = None) -> None:
    if st.button(label, type="primary", key="learn_open"):
        if page == "train":
            actions.start(settings)
        session.open_page(page, settings)


@cache
def _source(function: Callable[..., Any]) -> str:
    file = function.__module__.replace(".", "/")
    return f"# {file}.py\n{dedent(inspect.getsource(function))}"


def source(functions: Sequence[Callable[..., Any]]) -> None:
    st.subheader("The code that computes it", anchor=False)
    st.code("\n\n".join(map(_source, functions)))
