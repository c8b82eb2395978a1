"""Any lesson, on the screen."""

import inspect
from collections.abc import Callable
from functools import cache, partial
from textwrap import dedent
from typing import Any

import streamlit as st

from classlab.lessons import ahead, figures
from classlab.lessons.lesson import Control, Lesson, Upload
from classlab.ui.common import component, show
from classlab.ui.learn import ending, navigation, picture
from mlcore.refusal import Refusal


def show_lesson(lesson: Lesson) -> None:
    with st.container(key="learn_top"):
        navigation.top_bar(lesson.id)
        st.subheader(lesson.question, anchor=False)
        st.html(figures.notice(lesson.setting, "setting"))
    _stage(lesson)
    for i, aside in enumerate(lesson.asides):
        fold = st.expander(aside.title, key=f"learn_{lesson.id}_aside_{i}", on_change="rerun")
        if fold.open:
            with fold:
                show.figure(aside.html(), f"aside_{i}")
    st.subheader("The code that computes it", anchor=False)
    st.code("\n\n".join(map(_source, lesson.source)))
    navigation.onward(lesson.id)


def key_of(lesson: Lesson, control: Control) -> str:
    return f"learn_{lesson.id}_{lesson.controls.index(control)}"


@st.fragment
def _stage(lesson: Lesson) -> None:
    """The picture on the left, and the rest on the right. A move redraws only these."""
    state, prediction = st.session_state, lesson.prediction()
    positions = [state.setdefault(key_of(lesson, c), c.start) for c in lesson.controls]
    own = {"own": state[kept]} if (kept := f"learn_{lesson.id}_own") in state else {}
    scene, main = lesson.scene(*positions, **own), lesson.controls[0]

    left, right = st.columns([7, 5], gap="medium")
    with left:
        picture.show_scene(scene, f"picture_{lesson.id}", partial(_clicked, lesson))
    with right:
        with st.container(key="learn_predict", gap=None):
            st.html(figures.notice(f"**Predict first.** {prediction.ask}", "asking"))
            guess = st.pills(
                "Your prediction",
                list(prediction.answers),
                key=f"learn_{lesson.id}_guess",
                label_visibility="collapsed",
                persist_state="session",
            )
        with st.container(key="learn_controls"):
            if scene.picker:
                show.figure(scene.picker, f"picker_{lesson.id}", partial(_clicked, lesson))
            for control in lesson.controls:
                _control(control, key_of(lesson, control))
        if guess and main.has_reached(positions[0], prediction.at):
            navigation.done().add(lesson.id)
        with st.container(key="learn_outcome"):
            if guess and lesson.id in navigation.done():
                st.html(figures.verdict(prediction, guess))
            elif guess:
                _invite(main, partial(state.update, {key_of(lesson, main): prediction.at}))
            show.figure(ahead.parts(scene)["words"], f"words_{lesson.id}")
        ending.offer(scene.lab)
        if lesson.upload:
            _upload(lesson.upload, kept)
        if not own:  # Last, so that nothing waits for it.
            scenes = ahead.packed(lesson, *positions[1:])
            scripts = "plot.js", "ahead.js"
            component.mount(f"learn_ahead_{lesson.id}", "<div></div>", scripts, scenes)


def _control(control: Control, key: str) -> None:
    if control.kind == "clicks":
        return
    more: dict[str, Any] = {"key": key, "format_func": control.write, "persist_state": "session"}
    if control.kind == "slider":
        st.select_slider(control.label, control.positions, help=control.help, **more)
    else:
        more |= {"required": True, "label_visibility": "collapsed", "width": "stretch"}
        st.segmented_control(control.label, control.positions, **more)


def _clicked(lesson: Lesson, pick: str) -> None:
    [control] = (each for each in lesson.controls if each.kind == "clicks")
    st.session_state[key_of(lesson, control)] = control.positions[int(pick)]


def _invite(control: Control, move: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        action = "move the slider" if control.kind == "slider" else "try it"
        st.markdown(f"Now {action}, to find out.", width="content")
        st.button("Show me", on_click=move, key="learn_show")


def _upload(upload: Upload, kept: str) -> None:
    """Take a file, and keep what it holds in the session under the name `kept`."""
    state = st.session_state
    key = f"learn_file_{state.get('learn_uploads', 0)}"

    def read() -> None:
        state.learn_uploads = state.get("learn_uploads", 0) + 1  # A new key empties the uploader.
        try:
            state[kept] = upload.read(state[key])
        except Refusal as error:
            state.learn_refusal = str(error)

    if kept in state:
        st.button(upload.undo, on_click=lambda: state.pop(kept, None))
        return
    st.file_uploader(
        upload.label,
        upload.extension,
        key=key,
        help=upload.help,
        on_change=read,
        max_upload_size=10,
    )
    if refusal := state.pop("learn_refusal", ""):
        st.error(show.plain(refusal))


@cache
def _source(function: Callable[..., Any]) -> str:
    file = function.__module__.replace(".", "/")
    return f"# {file}.py\n{dedent(inspect.getsource(function))}"
