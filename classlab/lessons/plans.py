"""Plans to teach from. The lab shows those in assets/plans, and the manual has a copy of each.

Their text is Markdown, and their links are relative to the lab's own address.
"""

import re
from functools import cache
from itertools import accumulate

import msgspec
from msgspec import Struct

from classlab.figures.templates import render
from mlcore.data.datasets import ASSETS

NAMES = ("class-plan", "first-hour", "six-weeks")  # Of their files, and in Learn's address.
USUAL_ADDRESS = "http://localhost:8501/"


class Step(Struct, frozen=True, forbid_unknown_fields=True):
    """A page that is ready to go, what to do there, what the room will see, and what to ask."""

    minutes: int
    title: str
    link: str
    do: str
    see: str
    ask: str
    answer: str

    @property
    def lines(self) -> dict[str, str]:
        return {"Do": self.do, "See": self.see, "Ask": self.ask, "Answer": self.answer}


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    """One meeting of the class."""

    steps: tuple[Step, ...]
    after: str
    title: str = ""

    @property
    def timed(self) -> list[tuple[str, Step]]:
        """Each step with its minutes, such as "4–7"."""
        ends = accumulate(step.minutes for step in self.steps)
        return [(f"{end - s.minutes}–{end}", s) for end, s in zip(ends, self.steps, strict=True)]


class Plan(Struct, frozen=True, forbid_unknown_fields=True):
    """Whom it is for, what to prepare, and its meetings."""

    title: str
    audience: str
    before: str
    parts: tuple[Part, ...]


@cache
def plan(name: str) -> Plan:
    return msgspec.toml.decode((ASSETS / f"plans/{name}.toml").read_bytes(), type=Plan)


def manual_page(name: str) -> str:
    """The plan as a page of the manual, whose links lead to a lab at the usual address."""
    page = str(render("lessons/plan.md", name=name, plan=plan(name)))
    return re.sub(r"(?<=\]\()", USUAL_ADDRESS, page)
