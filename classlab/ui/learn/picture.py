"""A scene's picture, with its Plotly chart if it has one."""

import json
from collections.abc import Callable

import streamlit as st

from classlab.lessons.lesson import Plot, Scene
from classlab.ui.common import show
from mlcore.data.datasets import ASSETS

_SCRIPT = (ASSETS / "plot.js").read_text(encoding="utf-8")


def show_scene(scene: Scene, key: str, on_pick: Callable[[str], None]) -> None:
    if not scene.plot:
        show.figure(scene.picture, key, on_pick)
        return
    left, right = st.columns([7, 5], gap="small", vertical_alignment="center")
    with left:
        _plot(scene.plot)
    with right, st.container(key="learn_beside_plot"):
        show.figure(scene.picture, f"{key}_beside", on_pick)


def _plot(plot: Plot) -> None:
    config = {"displayModeBar": False, "scrollZoom": False}
    st.plotly_chart(dict(plot.figure), key="learn_plot", height=360, config=config, alt=plot.alt)
    mount = st.components.v2.component("classlab_plot", js=_SCRIPT, isolate_styles=False)
    mount(key="learn_plot_moves", data=json.dumps(plot.moves).encode())
