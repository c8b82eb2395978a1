"""Where one visitor is in a data set, and the views that tables and images share."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from classlab.explore import distributions, maps
from classlab.explore.survey import Survey
from classlab.ui.common import session, show


class Visit:
    """The classes on show, the open row, and the page that each list is turned to."""

    def __init__(self, survey: Survey, classes: tuple[int, ...]) -> None:
        self.survey, self.data, self.classes = survey, survey.data, classes
        self.rows, self.id = survey.rows_of(classes), session.settings().data
        self.at: dict[str, int] = st.session_state.setdefault(f"visit_{self.id}", {})

    def opened(self) -> int:
        """The open row or, if that is not on show, the next one that is."""
        place = int(np.searchsorted(self.rows, self.at.get("row", 0)))
        return int(self.rows[min(place, len(self.rows) - 1)])

    def go_to(self, row: int) -> None:
        """Open this row or, if it is not on show, the first beyond it in the same direction."""
        if row < self.opened():
            row = int(self.rows[max(int(np.searchsorted(self.rows, row, "right")) - 1, 0)])
        self.at["row"] = row

    def pick(self, pick: str) -> None:
        """Take a click: "row=7", "place=7" among the rows on show, or the page of another list."""
        name, _, number = pick.partition("=")
        if name == "place":
            self.at["row"] = int(self.rows[min(int(number), len(self.rows) - 1)])
        else:
            self.at[name] = int(number)

    def show(self, figure: str, key: str) -> None:
        show.figure(figure, key, on_pick=self.pick)

    def points(self, layout: maps.Layout, opened: int) -> None:
        self.show(maps.points(self.survey, layout, self.classes).figure(opened), "map")

    def distributions(self, features: Sequence[int]) -> None:
        """These features by class. Where they fill several pages, they can be found by name."""
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.markdown(
                "A feature helps where the classes' shapes differ. Each class is drawn to its own "
                "height, so that a rare one shows as well as a common one.",
                width="stretch",
            )
            if len(features) > distributions.FEATURES_A_PAGE:
                features = self._found(features)
        if features:
            at = self.at.get("features", 0)
            self.show(distributions.figure(self.survey, self.classes, features, at), "features")
        else:
            st.info("No feature has that in its name.")

    def _found(self, features: Sequence[int]) -> Sequence[int]:
        wanted = st.text_input(
            "Find a feature",
            key=f"find_{self.id}",
            on_change=self.pick,
            args=("features=0",),
            help="Type part of its name, and press Enter.",
            width=220,
        )
        names, wanted = self.data.feature_names, wanted.strip().casefold()
        return tuple(j for j in features if wanted in names[j].casefold()) if wanted else features
