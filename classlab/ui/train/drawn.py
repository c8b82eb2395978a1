"""Pictures of the model on show, which are not drawn again until something has changed."""

from collections.abc import Callable
from time import monotonic
from typing import Any, NamedTuple, TypeVar
from weakref import ref

import streamlit as st

import mlcore
from classlab.ui.common import show
from classlab.ui.train import actions

DRAWING_SHARE = 0.25  # Of the time, while a model trains. Everyone present divides it.
T = TypeVar("T")


class Drawn(NamedTuple):
    """The latest picture in one place. It does not keep its model, which may be large, alive."""

    what: object
    model: ref[mlcore.Pipeline]
    picture: Any
    fresh_until: float


def once(place: str, what: object, model: mlcore.Pipeline, draw: Callable[[], T]) -> T:
    """A picture of a model, made once. While it trains, drawing takes a fair share of the time."""
    kept = st.session_state.get(key := f"drawn_{place}")
    if kept and kept.what == what:
        too_soon = actions.running() and monotonic() < kept.fresh_until
        if kept.model() is model or too_soon:
            return kept.picture
    began, picture = monotonic(), draw()
    fresh_until = began + (monotonic() - began) * show.company() / DRAWING_SHARE
    st.session_state[key] = Drawn(what, ref(model), picture, fresh_until)
    return picture
