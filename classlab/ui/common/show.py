"""Put figures, charts and messages on the page."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Literal, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from classlab.figures.charts import Option
from classlab.runtime.audience import Audience
from classlab.ui.common import component, session
from classlab.ui.common.server import SITE
from mlcore.refusal import Refusal

FIGURE = '<div class="cl-figure"></div>'
FRAME = 0.1  # Seconds between paints of anything that moves, for someone who is alone.
T = TypeVar("T")
_audience = Audience()


def figure(html: str, key: str, on_pick: Callable[[str], object] | None = None) -> None:
    """Show HTML that has images or clickable parts, without a flicker when it changes.

    Text alone, such as a table, can go through `st.html`.
    """

    def picked() -> None:
        # A quick click may come from a figure that has just left the page, and has no state.
        if on_pick and (pick := st.session_state.get(key, {}).get("pick")) is not None:
            on_pick(pick)

    component.mount(key, FIGURE, ("figure.js",), html.encode(), on_pick_change=picked)


def chart(option: Option, key: str, alt: str, height: int | Literal["stretch"] = 300) -> None:
    st.echarts_chart(option, key=key, alt=alt, height=height)


def plain(text: object) -> str:
    """Users' text, made safe for anything that Streamlit reads as Markdown."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(str(text).split()))
    # Emoji codes, icons, arrows and bare links are found after unescaping; a joiner stops them.
    return re.sub(r"\\[:@](?=\S)|\\[-<>~](?=\\[->=])|www(?=\\\.)", "\\g<0>\u2060", escaped)


@contextmanager
def sentences() -> Iterator[None]:
    """Show a Refusal from the block as one sentence, and carry on after the block."""
    try:
        yield
    except Refusal as error:
        st.error(plain(error))


def tabs(names: list[str], key: str) -> tuple[str, DeltaGenerator]:
    """The open tab's name and container, so that only its content is computed.

    At first it is the one that the address names as `tab`.
    """
    wanted = st.session_state.get(f"{key}_kept", st.query_params.get("tab"))
    if key not in st.session_state and wanted in names:
        st.session_state[key] = wanted
    panes = st.tabs(names, key=key, on_change="rerun")
    at = next((i for i, pane in enumerate(panes) if pane.open), 0)
    st.session_state[f"{key}_kept"] = names[at]
    return names[at], panes[at]


def select(
    label: str,
    name: str,
    titles: Mapping[T, str],
    value: T | None,
    action: Callable[[T], object],
    **more: Any,
) -> None:
    """A list that shows `value`, whatever happens to the titles, and gives `action` a new one."""
    key, options = session.key_showing(name, value, titles.values()), list(titles)
    at = None if value is None else options.index(value)
    on_change = session.when_changed(key, value, action)
    st.selectbox(label, options, at, titles.__getitem__, key, on_change=on_change, **more)


def menu(label: str, draw: Callable[[], object], **more: Any) -> None:
    """A popover with many controls, which must report their changes through callbacks.

    Streamlit copies the tab's whole state for each control. So for a class, whose clicks share one
    core, they are drawn only while it is open. Alone, it opens without asking the server.
    """
    popover = st.popover(label, on_change="rerun" if SITE.has_class else "ignore", **more)
    if popover.open is not False:
        with popover, st.container(horizontal=True, width=620):
            draw()


def company() -> int:
    """How many people have lately been using the dashboard, and so share its time."""
    return _audience.present.count(session.visitor())


def fair_share() -> AbstractContextManager[None]:
    """Around an answer that the page follows with another request. The teacher never waits."""
    return nullcontext() if session.is_owner() else _audience.share(session.visitor())


def live(
    draw: Callable[[], object], running: Callable[[], bool], was_running: bool, every: float = FRAME
) -> None:
    """Draw something, again and again while it is running, and then rerun the whole page.

    The page reads `was_running` before it draws anything that depends on it. Otherwise work that
    ended in between would leave the page showing it as running for good.
    """
    person = session.visitor()
    period = _audience.period(person, every) if was_running else None

    @st.fragment(run_every=period)
    def repaint() -> None:
        if period and (not running() or _audience.outgrew(person, every, period)):
            st.rerun()
        with sentences():
            draw()

    repaint()


def download(label: str, content: Callable[[], bytes | str], name: str, **more: Any) -> None:
    """A download that is only made when it is asked for."""
    st.download_button(label, content, name, on_click="ignore", **more)
