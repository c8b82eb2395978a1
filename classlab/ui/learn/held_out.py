"""Training score against held-out score."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from classlab.figures import text
from classlab.lessons import figures, iris
from classlab.ui.common import session
from classlab.ui.compare import choices
from classlab.ui.learn import shared
from mlcore.data.splits import split
from mlcore.metrics import accuracy, accuracy_interval

TITLE = "Held-out"
QUESTION = "A decision tree scores 100% on Iris. Is it any good?"
SOURCE = (accuracy, accuracy_interval, split)


def play(picture: DeltaGenerator) -> None:
    help = "The share of training flowers that get a random species before the tree is grown."
    scrambled = shared.slider("Random labels", iris.SCRAMBLED, 0, help, format_func="{}%".format)
    numbers = st.container()
    shared.notice(
        "That score cannot tell you. A tree keeps splitting until it has memorised its training "
        "rows, so it gets 100% even when the labels are nonsense.\n"
        "Only rows that it has never seen show whether it learnt anything. Always naming one "
        "species gets a third."
    )
    if st.button("Compare all the algorithms", type="primary", key="learn_open"):
        choices.enter_lesson()
        session.open_page("compare")

    with picture:  # Last, because the first tree waits for scikit-learn to load.
        with st.spinner("Loading scikit-learn's tree"):
            train, held = iris.tree(scrambled)
        st.html(
            text.headline((f"{train.mean():.1%}", f"on its own {len(train)} training flowers"))
            + figures.marks(train, held_out=False)
            + text.headline((f"{held.mean():.1%}", f"on {len(held)} held-out flowers"))
            + figures.marks(held, held_out=True)
        )
    low, high = accuracy_interval(held.mean(), len(held))
    with numbers:
        shared.formula(
            (
                "training accuracy = right / m",
                f"= {train.sum()} / {len(train)} = **{train.mean():.1%}**",
            ),
            (
                "held-out accuracy = right / m",
                f"= {held.sum()} / {len(held)} = **{held.mean():.1%}**",
            ),
            (f"95% interval, from only {len(held)} flowers:", f"{low:.0%} to {high:.0%}"),
        )
