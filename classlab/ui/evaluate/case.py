"""What every tab is asked about."""

from typing import NamedTuple

import streamlit as st

from classlab.evaluate.judged import Judged
from classlab.evaluate.subjects import Subject
from classlab.ui.common import show
from classlab.ui.evaluate import work
from mlcore.refusal import Refusal


class Case(NamedTuple):
    """The model, its answers, the positive class, and the models to set beside it."""

    subject: Subject
    judged: Judged
    k: int
    others: list[Subject]

    def models(self) -> dict[str, Judged] | None:
        """The judged model and then the others, by title, once all have answered."""
        models, name = {self.subject.title: self.judged}, self.judged.names[self.k]
        for other in self.others:
            try:
                if not (found := work.judged(other)):
                    return None
                found.model.column_of(name)
                models[other.title] = found
            except Refusal as refusal:
                st.warning(show.plain(f"{other.title} is left out. {refusal}"))
        return models
