"""A starting point: a link to a page with its settings, and any data set of the teacher's."""

import re
from collections.abc import Mapping
from time import time
from typing import Literal
from urllib.parse import urlencode

import msgspec

import mlcore
from classlab import catalog
from classlab.hosting import challenges, handouts, records
from classlab.hosting.lab import Lab
from classlab.hosting.people import Person
from classlab.play.scene import Points, from_link
from mlcore.refusal import Refusal

FILE = "start.json"
NOT_FOR_SENDING = ("classroom", "class", "workspace")  # The teacher's versions are not students'.
POINTS = "points="  # What Play's address has after the #.
PROJECT = "project="  # And Make's.
CAUTIONS = {
    "evaluate": "Your runs and models are not sent, so students judge their own, or an example.",
    "make": "Your classes and examples are not sent, so students collect their own.",
}


class Start(msgspec.Struct, frozen=True):
    """What the teacher last sent."""

    version: Literal[1]
    sent: float
    link: str  # Such as "train?data=iris".
    title: str  # Such as "Train, with Iris".
    handout: str = ""

    @property
    def caution(self) -> str:
        """What the teacher should know, where students will not see just what was sent."""
        return CAUTIONS.get(re.split("[?#]", self.link)[0], "")


def current(lab: Lab) -> Start | None:
    return records.read(lab.store, FILE, Start)


def send(lab: Lab, page: str, query: Mapping[str, str], fragment: str = "") -> Start:
    """Make a page and its link's values the class's starting point. The home page is ""."""
    if page in NOT_FOR_SENDING or not re.fullmatch("[a-z]*", page):
        raise Refusal("Students do not have this page: go to the one that they should start on.")
    values = {name: value for name, value in query.items() if name != "run"}  # Runs stay private.
    if page == "play" and fragment.startswith(POINTS):
        _let_out(lab, from_link(fragment.removeprefix(POINTS)).points)
    if page == "make":  # A student can open only a new project of the same kind.
        for item in lab.teachers.items("projects"):
            if fragment == PROJECT + item.id:
                fragment = f"{PROJECT}{item.details.get('kind', '')}"
    data, handout = values.get("data", ""), ""
    name = catalog.DATA.get(data, "")
    if data and not name:
        handout = values["data"] = _hand_out(lab, data)
        name = lab.handouts.card(handout).name
    title = (page or "home").title() + (f", with {name}" if name else "")
    link = f"{page}?{urlencode(values)}".rstrip("?") + (f"#{fragment}" if fragment else "")
    start = Start(1, time(), link, title, handout)
    with records.changing(lab.store):
        records.write(lab.store, FILE, start)
    return start


def withdraw(lab: Lab) -> None:
    with records.changing(lab.store):
        lab.store.delete(FILE)


def take(lab: Lab, student: Person) -> str:
    """Give a student what the starting point needs, and return its link."""
    if not (start := current(lab)):
        return ""
    if start.handout:
        handouts.deliver(lab, start.handout, lab.students.workspace(student.id))
    lab.students.note_start(student.id, start.sent)
    return start.link


def supply(lab: Lab, student: Person, data: str) -> None:
    """If a link names the data of the starting point or of the challenge, give a student that."""
    on_offer = (one.handout for one in (current(lab), challenges.current(lab)) if one)
    if data and data in on_offer:
        handouts.deliver(lab, data, lab.students.workspace(student.id))


def _hand_out(lab: Lab, id: str) -> str:
    """Of the data set behind a running challenge, only the training rows go out."""
    if challenge := _spoilt_by(lab, data := lab.teachers.dataset(id)):
        return challenge.handout
    card = lab.teachers.card(id)
    return handouts.publish(lab, card.name, data, card.details)


def _let_out(lab: Lab, points: Points) -> None:
    """Play's link holds its points. Those of a table count as sent, so none can be hidden later."""
    if points.source in ("", *catalog.DATA):
        return
    plotted = points.dataset()
    is_kept = points.source in lab.teachers.titles("data")  # Play shows a sample of a large table.
    if _spoilt_by(lab, lab.teachers.dataset(points.source) if is_kept else plotted):
        raise Refusal(
            "Nothing was sent, because these points include the challenge's hidden rows. "
            "Students can start Play from the challenge's own data."
        )
    handouts.publish(lab, "Points on Play", plotted, {})


def _spoilt_by(lab: Lab, data: mlcore.Dataset) -> challenges.Challenge | None:
    """The running challenge, if `data` would give its hidden rows away."""
    challenge = challenges.current(lab)
    if challenge and not challenge.ended and handouts.gives_away(data, challenges.hidden_rows(lab)):
        return challenge
    return None
