"""A scene's picture, with its Plotly chart if it has one."""

from collections.abc import Callable

import streamlit as st

from classlab.lessons.lesson import Plot, Scene
from classlab.ui.common import show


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
    # Plotly would draw four pixels for each one shown, which is slow without a graphics card.
    config = {"displayModeBar": False, "scrollZoom": False, "plotGlPixelRatio": 1}
    st.plotly_chart(dict(plot.figure), key="learn_plot", height=360, config=config, alt=plot.alt)
