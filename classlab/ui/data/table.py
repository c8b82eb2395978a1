"""A table or a toy shape on the Data page."""

import streamlit as st

from classlab.explore import example, maps, rows
from classlab.explore.pairs import scatter_matrix
from classlab.ui.common import session, show
from classlab.ui.data.visit import Visit

MOST_IN_PAIRS = 600  # Rows, each of which is drawn once for every pair of features.


def views(visit: Visit) -> None:
    n, opened = len(visit.data.feature_names), visit.opened()
    pictures = {"Points": _points, "Map": _map} if n <= 2 else {"Map": _map, "Pairs": _pairs}
    tabs = pictures | {"Rows": rows_view, "One-hot labels": _one_hot}
    left, right = st.columns(2, gap="medium")
    with left:
        name, pane = show.tabs(list(tabs), f"view_of_{'few' if n <= 2 else 'many'}_features")
        with pane:
            tabs[name](visit)
    with right:
        figure = example.figure(visit.survey, opened, visit.classes, visit.at.get("values", 0))
        visit.show(figure, "chosen")
    st.subheader("Each feature, class by class")
    visit.distributions(range(n))


def _points(visit: Visit) -> None:
    visit.points(maps.own_features(visit.survey), visit.opened())


def _map(visit: Visit) -> None:
    with st.spinner("Making the map…"):
        layout = maps.principal_components(visit.survey)
    visit.points(layout, visit.opened())


def _pairs(visit: Visit) -> None:
    data, chart = visit.data, st.container()
    names = data.feature_names
    columns = st.multiselect(
        "Features in the scatter matrix",
        range(len(names)),
        default=sorted(range(len(names)), key=lambda j: names[j] in data.categories)[:4],
        format_func=names.__getitem__,
        max_selections=5,
        key=f"scatter_{visit.id}",
        persist_state="session",
    )
    with chart:
        if len(columns) < 2:
            st.info("Choose at least two features.")
        else:
            some = data.take(visit.survey.sample(visit.classes, MOST_IN_PAIRS))
            option = scatter_matrix(some, columns)
            show.chart(option, "scatter", "Each pair of features, by class", 440)


def rows_view(visit: Visit, one_hot: bool = False) -> None:
    opened, at = visit.opened(), visit.at.get("columns", 0)
    visit.show(rows.figure(visit.survey, visit.rows, opened, at, one_hot), "rows")
    key = session.key_showing("go_to_row", opened + 1)
    st.number_input(
        "Click a row to open it, or type its number",
        value=opened + 1,
        key=key,
        on_change=session.when_changed(key, opened + 1, lambda number: visit.go_to(number - 1)),
        help="Rows keep their numbers in the whole data set. Hidden ones are skipped.",
        width=300,
    )


def _one_hot(visit: Visit) -> None:
    st.write("Each label becomes a row of zeros, with a 1 in its class's place.")
    rows_view(visit, one_hot=True)
