"""The chapters in order, and the page that lists them."""

from collections.abc import Container
from functools import cache
from typing import NamedTuple

from markupsafe import Markup

from classlab.figures.templates import render
from classlab.lessons import descent, families, first_ideas, judging, networks
from classlab.lessons.lesson import Lesson

CHAPTERS = (
    first_ideas.CHAPTER,
    descent.CHAPTER,
    judging.CHAPTER,
    families.CHAPTER,
    networks.CHAPTER,
)
LESSONS = {lesson.id: lesson for chapter in CHAPTERS for lesson in chapter.lessons}
CONTENTS, EXERCISE = "contents", "exercise"  # The two addresses that are no lesson's.
TITLES = {CONTENTS: "Contents", **{id: each.title for id, each in LESSONS.items()}}
TITLES[EXERCISE] = "Exercise"


class Card(NamedTuple):
    """An entry on the contents page."""

    id: str
    title: str
    question: str
    cover: str
    done: bool = False


def neighbours(id: str) -> tuple[str, str]:
    """The addresses before and after this one. Both ends lead to the contents."""
    order = list(TITLES)
    return order[order.index(id) - 1], order[(order.index(id) + 1) % len(order)]


def place(id: str) -> str:
    """Such as "First ideas · Lesson 2 of 6"."""
    for title, _, lessons in CHAPTERS:
        if LESSONS.get(id) in lessons:
            return f"{title} · Lesson {lessons.index(LESSONS[id]) + 1} of {len(lessons)}"
    return TITLES[id]


@cache
def _cover(lesson: Lesson) -> str:
    return lesson.cover()


def prepare() -> None:
    """Fit the models that each lesson's first visitor would have to wait for."""
    for lesson in LESSONS.values():
        lesson.prediction()


def page(done: Container[str] = ()) -> Markup:
    """A picture and a question for each lesson, with a tick on those that are done."""
    chapters = [
        (
            title,
            summary,
            [Card(x.id, x.title, x.question, _cover(x), x.id in done) for x in lessons],
        )
        for title, summary, lessons in CHAPTERS
    ]
    exercise = Card(
        EXERCISE, TITLES[EXERCISE], "Can you write it yourself?", Markup("<code>def</code>")
    )
    chapters.append(("Your own code", "A checker names the usual mistakes.", [exercise]))
    return render("lessons/contents.html", chapters=chapters)
