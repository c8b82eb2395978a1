"""A plan to teach from, whose links open this very lab in new tabs."""

import streamlit as st

from classlab.lessons import plans
from classlab.lessons.contents import CONTENTS
from classlab.ui.common import show
from classlab.ui.learn import navigation


def show_plan(name: str) -> None:
    plan = plans.plan(name)
    st.button("Contents", on_click=navigation.go, args=(CONTENTS,), key="learn_contents")
    st.subheader(plan.title, anchor=False)
    st.markdown(f"{plan.audience}\n\n{plan.before}")
    st.caption(
        "Each step's button opens its page in a new tab, ready to go. Close that tab to come back. "
        "This page has the answers, so read it before the class does."
    )
    parts = {part.title: part for part in plan.parts}
    title, pane = show.tabs(list(parts), name) if len(parts) > 1 else ("", st.container())
    with pane:
        for minutes, step in parts[title].timed:
            _step(minutes, step)
        st.markdown(parts[title].after)


def _step(minutes: str, step: plans.Step) -> None:
    link, words = st.container(border=True).columns([1, 4], gap="medium")
    link.link_button(step.title, step.link, type="primary", width="stretch")
    link.caption(f"Minutes {minutes}", text_alignment="center")
    words.markdown("  \n".join(f"**{label}.** {text}" for label, text in step.lines.items()))
