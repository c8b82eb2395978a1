"""What surrounds every page."""

import gc
from functools import cache
from pathlib import Path

import streamlit as st
from markupsafe import Markup
from threadpoolctl import threadpool_limits

from classlab.experiment.settings import every_name
from classlab.figures.templates import render, styles
from classlab.runtime import failures, memory
from classlab.ui.common import address, component, session, show, uploads
from classlab.ui.hosting import arrival
from mlcore.data.datasets import ASSETS

# The parts of Streamlit that a browser fetches only once a page shows them.
ELEMENTS = ["BidiComponent", "Button", "ButtonGroup", "Checkbox", "Selectbox", "NumberInput"]
ELEMENTS += ["Slider", "Multiselect", "TextInput", "FileUploader", "DownloadButton", "EChartsChart"]


@cache
def _set_up_process() -> str:
    # A browser shares the cores, and BLAS threads that wait for each other are then far slower.
    threadpool_limits(1)
    gc.freeze()  # Imported modules never die, so the collector need not walk them.
    sheets = styles("frame.css", "hosting.css") + _growing_widths()
    return "<style>{}</style>".format(sheets.replace("\n", " "))  # Streamlit works line by line.


@cache
def _script(look_ahead: bool) -> str:
    """With `look_ahead`, which would be a burden on a class's network, it fetches `ELEMENTS`."""
    folder = Path(st.__file__).parent / "static/static/js"
    files = [file.name for name in ELEMENTS * look_ahead for file in folder.glob(f"{name}.*.js")]
    code = Markup(component.assets("frame.js", "canvas-fonts.js"))
    return render("common/frame.html", code=code, files=files)


def _growing_widths() -> str:
    """Streamlit takes a control's width in pixels. These rules let it grow with its text."""
    rule = 'div[width="{}px"] {{ min-width: min({:g}rem, 100%); }}'
    return "".join(rule.format(pixels, pixels / 16) for pixels in range(60, 805, 5))


def run(folder: Path, titles: dict[str, str]) -> None:
    """Show the navigation and the chosen page. The first page is the one at the root address."""
    logo = str(ASSETS / "logo.svg")
    if "has_icon" not in st.session_state:  # The browser would load it again at every click.
        st.set_page_config(page_icon=logo, layout="wide")
    st.logo(logo, size="large")
    st.html(_set_up_process())
    arrival.check()
    if "pages" not in st.session_state:  # A new tab, which often means that an old one has gone.
        memory.tidy_soon()
    st.session_state.pages = {
        name: st.Page(folder / f"{name}.py", default=i == 0, **arrival.listing(name, title))
        for i, (name, title) in enumerate(titles.items())
    }
    page = st.navigation(list(st.session_state.pages.values()), position="top")
    st.set_page_config(f"{page.title} · Classifier Lab")
    session.settings()
    show.company()
    if notice := st.session_state.pop("notice", ""):
        st.toast(show.plain(notice), duration="long")
    with show.sentences():
        page.run()
    uploads.release_unshown()
    st.html(_script(session.is_owner()), unsafe_allow_javascript=True)
    arrival.listen()
    address.write(sorted(every_name()), session.settings().changed())
    st.session_state.has_icon = True


def show_failure(error: Exception) -> None:
    """Stand in for the traceback of a page or a callback, which Streamlit has already logged."""
    st.error(show.plain(failures.sentence(error)))
    st.button("Back to the page", key=f"after_failure_{id(error)}")
