"""A figure that carries its own styles, and leaves the notebook around it alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from markupsafe import Markup

from classlab.figures.colours import css_variables
from classlab.figures.templates import render
from classlab.inside.subject import Panel
from mlcore.data.datasets import ASSETS

SHEETS = ("figures.css", "inside.css", "words.css", "data.css", "notebook.css")


@dataclass(frozen=True)
class Figure:
    """What a cell shows. `html` needs no script, no other file and no network."""

    summary: str  # For a terminal, which cannot show HTML.
    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return f"<Figure: {self.summary}>"


def figure(summary: str, *blocks: str) -> Figure:
    """These blocks of HTML, one below another."""
    return Figure(summary, str(render("notebook/figure.html", style=_style(), blocks=blocks)))


def panels(some: Sequence[Panel]) -> Markup:
    """Figures under their titles, two abreast where there is room."""
    return render("inside/view.html", panels=some, number=None, clickable=False)


def paragraph(words: str, lead: str = "") -> Markup:
    return render("notebook/paragraph.html", lead=lead, words=words)


@cache
def _style() -> Markup:
    """The dashboard's sheets, to be nested in the figure's rule.

    A cell is narrower than its window, so it is the figure's own width that decides the layout.
    """
    css = css_variables() + "".join((ASSETS / name).read_text("utf-8") for name in SHEETS)
    css = re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL)
    return Markup(" ".join(css.replace(":root", "&").replace("@media", "@container").split()))
