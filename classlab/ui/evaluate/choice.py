"""What is being judged: the model, its rows, the positive class, and the models laid over it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from classlab import catalog
from classlab.evaluate import matching, subjects
from classlab.evaluate.costs import Prices
from classlab.evaluate.judged import Judged
from classlab.evaluate.subjects import EXAMPLE, Subject
from classlab.evaluate.views.threshold import MOST_OVERLAID
from classlab.experiment.settings import Settings
from classlab.runs import record
from classlab.tables.wording import quoted
from classlab.ui.common import address, controls, session, show
from classlab.ui.evaluate import work
from classlab.ui.train import actions
from mlcore.data.pipeline import as_pipeline
from mlcore.refusal import Refusal

T = TypeVar("T")
GONE = "That model is no longer in this workspace, so another is judged here."
IN_ADDRESS = ("judge", "rows", "positive", "beside", "view", *Prices._fields)


def chosen() -> dict[str, Any]:
    """This tab's choices by name. They begin as those in its address, and outlast a page switch."""
    if "evaluate_chosen" not in st.session_state:
        linked = st.query_params.to_dict()
        st.session_state.evaluate_chosen = {n: linked[n] for n in IN_ADDRESS if n in linked}
    return st.session_state.evaluate_chosen


def write_address() -> None:
    address.write(IN_ADDRESS, {name: chosen()[name] for name in IN_ADDRESS if chosen().get(name)})


def current(name: str, options: Mapping[T, str], usual: T | None = None) -> T:
    """The choice of this name if it is on offer, or else the usual one, or the first."""
    value: Any = chosen().get(name)
    return value if value in options else next(iter(options)) if usual is None else usual


def select(
    label: str,
    name: str,
    titles: Mapping[T, str],
    usual: T | None = None,
    action: Callable[[T], object] | None = None,
    **more: Any,
) -> T:
    """A menu that is known by its value, whatever happens to the titles."""
    value = current(name, titles, usual)
    key = session.key_showing(f"evaluate_{name}", value, titles.values())
    on_change = session.when_changed(key, value, action or (lambda v: chosen().update({name: v})))
    at = list(titles).index(value)
    st.selectbox(label, list(titles), at, titles.__getitem__, key, on_change=on_change, **more)
    return value


def judge(id: str) -> None:
    """Turn to this model, and stay with it until Train has something new."""
    chosen().update(judge=id, follows=None)


def offered() -> dict[str, Subject]:
    return subjects.offered(session.workspace(), session.settings())


def subject() -> Subject | None:
    """The menus for the model and, where there is a choice, its rows."""
    on_offer, data, shown = offered(), session.settings().data, actions.shown()
    alike = [id for id, s in on_offer.items() if s.settings and s.settings.data == data]
    on_show = shown.id if shown and shown.id in on_offer else None
    latest, follows = on_show or alike[0], chosen().get("follows")
    if latest == EXAMPLE and not follows and data == Settings().data:  # No data has been chosen.
        latest = next(id for id, s in on_offer.items() if s.settings)
    wanted = record.followed(chosen().get("judge", latest), on_offer)
    if wanted not in on_offer:
        st.toast(GONE, duration="infinite")
    # Only what happens in this tab turns it to another model.
    was, had = follows or (on_show, data)
    news = had != data or on_show not in (None, record.followed(was, on_offer))
    chosen()["judge"] = latest if news else wanted
    titles = {id: subject.title for id, subject in on_offer.items()}
    hint = "Any run or saved model. The example is fitted on the spot, and is not saved."
    id = select("Model to judge", "judge", titles, latest, width=380, help=hint)
    chosen().update(judge=id, follows=(on_show, data))
    if id == EXAMPLE:
        _example_data(data)
    return on_offer[id] if on_offer[id].settings else _with_rows(on_offer[id])


def _example_data(data: str) -> None:
    def change(new: str) -> None:
        controls.change("data", new)
        judge(EXAMPLE)

    select("Data set", "example", session.workspace().data_titles(), data, change, width=180)


def _with_rows(subject: Subject) -> Subject | None:
    workspace, data = session.workspace(), session.settings().data
    titles = workspace.data_titles() | {"mnist": "MNIST's test set"}
    found = work.result(
        "suitable",
        (subject.id, data, *titles),
        lambda _: matching.suitable(as_pipeline(workspace.model(subject.id)), workspace, data),
        "Looking for rows that suit it…",
    )
    if found is None:
        return None
    ids, refused = found
    own = data in refused and data not in catalog.DATA
    why_not = f" {quoted([titles[data]])} does not suit it. {refused[data]}" if own else ""
    if not ids:
        raise Refusal(
            "No data set here has this model's columns, units and classes: add its labelled rows "
            f"on the Data page.{why_not}"
        )
    hint = "The data sets that have this model's columns, units and classes."
    rows = select("Labelled rows", "rows", {id: titles[id] for id in ids}, width=200, help=hint)
    if why_not:
        st.caption(show.plain(why_not.strip()), width=300)
    return replace(subject, data=rows)


def positive(judged: Judged, subject: Subject) -> int:
    """A class that was chosen for one data set is not carried to another."""
    data = subject.settings.data if subject.settings else subject.data
    if chosen().setdefault("positive_in", data) != data:
        chosen().update(positive_in=data, positive=None)
    names = {judged.names[k]: judged.names[k] for k in judged.positives}
    hint = "The class to look for, against all the rest. At first it is the rarest."
    usual = judged.names[judged.usual_positive]
    return judged.names.index(
        select("Positive class", "positive", names, usual, width=130, help=hint)
    )


def overlaid(subject: Subject) -> list[Subject]:
    """Other models that have the very same rows."""
    others = {}
    for id, other in offered().items():
        other = other if other.settings else replace(other, data=subject.data)
        if id != subject.id and other.shares_rows_with(subject):
            others[id] = other
    wanted = {record.followed(id, others): None for id in chosen().get("beside", "").split()}
    value = [id for id in wanted if id and id in others][:MOST_OVERLAID]
    key = session.key_showing("evaluate_beside", value, (s.title for s in others.values()))
    st.multiselect(
        "Overlay other models",
        list(others),
        value,
        lambda id: others[id].title,
        key,
        "Only models with the same data set, held-out share and seed have the same rows.",
        session.when_changed(key, value, lambda ids: chosen().update(beside=" ".join(ids))),
        max_selections=MOST_OVERLAID,
        placeholder="None" if others else "No other has these rows",
        disabled=not others,
        width="stretch",
    )
    return [others[id] for id in value]
