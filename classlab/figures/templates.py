"""HTML from the Jinja2 templates in assets/templates, in which every value is escaped."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from classlab.figures.colours import css_variables
from mlcore.data.datasets import ASSETS


@cache
def _environment() -> Environment:
    return Environment(
        loader=FileSystemLoader(ASSETS / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def render(name: str, /, **values: object) -> Markup:
    """The template at this path, filled in. Another template can take the result as it is."""
    return Markup(_environment().get_template(name).render(values))


def compile_all() -> None:
    """Get every template ready, which each would otherwise be when it is first wanted."""
    for name in _environment().list_templates(["html"]):
        _environment().get_template(name)


def styles(*more: str) -> str:
    """The CSS that figures need, on a page or in a report, and any further sheets by name."""
    sheets = (
        ASSETS / name for name in ("figures.css", "inside.css", "evaluate.css", "words.css", *more)
    )
    return css_variables() + "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
