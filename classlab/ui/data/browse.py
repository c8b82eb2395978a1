"""The Data page's views. A picture of the rows is on the left, and the open row beside it."""

from functools import lru_cache

import streamlit as st

import mlcore
from classlab import experiment
from classlab.experiment import Settings
from classlab.explore.survey import Survey
from classlab.figures.boundary import MOST_KEYS
from classlab.ui.common import session, show
from classlab.ui.data import images, messages, pictures, table
from classlab.ui.data.visit import Visit

MOST_LETTERS = 50  # In all the names of the classes, if each is to have a button.
VIEWS = {
    "text": messages,
    "images": images,
    "digits": images,
    "pictures": pictures,
    "doodles": pictures,
}


@lru_cache(2)
def _survey(data: mlcore.Dataset, settings: Settings) -> Survey:
    return Survey(data, experiment.kept_rows(data, settings))


def survey(data: mlcore.Dataset) -> Survey:
    """The rows that the settings leave of this data."""
    return _survey(data, session.settings().split())


def class_filter(survey: Survey) -> tuple[int, ...]:
    """The classes to show."""
    names, label = survey.data.class_names, "Show only"
    key = f"classes_{session.settings().data}"
    hint = "Choose one or more classes. With none chosen, all are shown."
    if len(names) <= MOST_KEYS and sum(map(len, names)) <= MOST_LETTERS:
        wanted = st.pills(
            label,
            survey.classes,
            selection_mode="multi",
            format_func=lambda k: show.plain(names[k]),
            key=key,
            persist_state="session",
            help=hint,
        )
    else:
        wanted = st.multiselect(
            label,
            survey.classes,
            format_func=names.__getitem__,
            placeholder="All classes",
            key=key,
            persist_state="session",
            help=hint,
            width=280,
        )
    return tuple(sorted(wanted)) or survey.classes


@st.fragment
def views(survey: Survey, classes: tuple[int, ...]) -> None:
    """A click in here reruns only this."""
    visit = Visit(survey, classes)
    with show.sentences():
        VIEWS.get(survey.data.holds, table).views(visit)
