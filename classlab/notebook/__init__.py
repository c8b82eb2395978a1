"""The dashboard's figures in a notebook.

Once this is imported, a data set or a model at the end of a cell draws itself.
"""

import sys
from contextlib import suppress
from typing import Any

import mlcore
from classlab.notebook import data_view, model_view
from classlab.notebook.figure import Figure
from classlab.notebook.given import Rows, as_dataset
from classlab.notebook.history import draw_history
from classlab.notebook.model_view import draw_boundary

__all__ = ["Figure", "draw", "draw_boundary", "draw_history"]


def draw(
    thing: Rows | mlcore.Model | mlcore.Pipeline,
    train: Rows | None = None,
    held: Rows | None = None,
) -> Figure:
    """A data set, or a model. With the rows that it was fitted to, a model is opened up.

    Rows are a `Dataset` or a pair `(X, y)`. A model is judged on the `held` rows, if there are any.
    """
    if isinstance(thing, mlcore.Dataset | tuple):
        if train is not None or held is not None:
            raise mlcore.Refusal("Give the model first, as in draw(model, train, held).")
        return data_view.of(as_dataset(thing))
    if train is None and held is not None:
        raise mlcore.Refusal("Give the training rows too, as in draw(model, train, held).")
    return model_view.alone(thing) if train is None else model_view.at_work(thing, train, held)


def _html(thing: Any) -> str | None:
    """What cannot be drawn, such as a pipeline round another library's model, stays as text."""
    with suppress(mlcore.Refusal):
        return draw(thing).html
    return None


def _register() -> None:
    """IPython is no dependency: if a notebook is running, it has been imported already."""
    if (ipython := sys.modules.get("IPython")) and (shell := ipython.get_ipython()):
        for kind in (mlcore.Dataset, mlcore.Model, mlcore.Pipeline):
            shell.display_formatter.formatters["text/html"].for_type(kind, _html)


_register()
