"""The projector's figures and the phones' page, which fill in assets/templates/classroom."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

import numpy as np
import segno

import mlcore
from classlab.classroom.folds import Entrant, Folds
from classlab.classroom.languages import languages
from classlab.classroom.league import Standing
from classlab.classroom.learning import Learning
from classlab.classroom.models import Guesser
from classlab.classroom.prompts import Prompts, named, names
from classlab.classroom.submission import Submission
from classlab.figures import colours, text, tiles
from classlab.figures.templates import render
from mlcore.handwriting.strokes import square_around

COLUMNS, WALL = 6, 24
DOODLE_TILE = 1.2  # The side of a tile, in sizes of its doodle.
MNIST_BASELINE = 0.1135  # 1,135 of its 10,000 test digits are 1s.


@cache
def phone_page(language: str) -> str:
    spoken = languages()[language]
    return render(
        "classroom/phone.html",
        language=language,
        direction=spoken.direction,
        words=spoken.page,
        colours=colours,
    )


@lru_cache(2)
def invitation(link: str, address: str, code: str) -> str:
    picture = segno.make(link, micro=False).svg_data_uri(border=4, light="#fff", omitsize=True)
    return render("classroom/invitation.html", picture=picture, address=address, code=code)


def prompt(label: int, prompts: Prompts) -> str:
    return render(
        "classroom/prompt.html", label=label, prompts=prompts, named=named(label, prompts)
    )


def counts(joined: int, drawings: int) -> str:
    return render("classroom/counts.html", joined=f"{joined:,}", drawn=f"{drawings:,}")


def page_of(drawings: Sequence[Submission], back: int = 0) -> tuple[Submission, ...]:
    """A wall's worth, `back` walls before the newest. A newcomer takes the oldest one's place."""
    end = max(len(drawings) - back * WALL, min(len(drawings), WALL))
    return tuple(drawings[i] for i in sorted(range(end)[-WALL:], key=lambda i: i % WALL))


@lru_cache(4 * WALL)
def _picture(one: Submission) -> str:
    """A digit as the models see it, or a doodle as it was drawn."""
    if not one.prompts:
        return tiles.ink(mlcore.as_images(one.row))
    paths = one.paths
    middle, size = square_around(np.concatenate(paths))
    side = DOODLE_TILE * size
    left, top = middle - side / 2
    # Each stroke ends in a line of no length, without which a tap would not be drawn.
    path = "".join(f"M{' '.join(f'{x},{y}' for x, y in stroke)}h0" for stroke in paths)
    svg = render("classroom/doodle.svg", left=left, top=top, side=side, path=path)
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


def wall(
    drawings: Sequence[Submission],
    reader: Guesser,
    suspects: Mapping[str, int],
    selected: str = "",
    covered: bool = False,
) -> str:
    """Each drawing above its label. A misread one has a ring, and says what it was taken for.

    A covered wall has the same tiles in the same places, without their pictures.
    """
    prompts = drawings[0].prompts if drawings else ()
    return render(
        "classroom/wall.html",
        names=names(prompts),
        worded=bool(prompts),
        tiles=zip(drawings, reader.read(drawings), strict=True),
        picture=_picture,
        columns=COLUMNS,
        suspects=suspects,
        selected=selected,
        covered=covered,
    )


def table(
    standings: Sequence[tuple[str, Standing]], baseline: float | None, digits: bool = True
) -> str:
    """The league, above what always answering the commonest label would get."""
    return render(
        "classroom/league.html",
        standings=standings,
        baseline=baseline,
        digits=digits,
        mnist_baseline=MNIST_BASELINE,
        percent=text.percent,
    )


def live_table(folds: Folds) -> str:
    """The league of a class with prompts."""
    ranked = sorted(folds.right, key=folds.right.__getitem__, reverse=True)
    tried = len(folds.tested)
    rows = [(one.title, Standing(folds.right[one], tried, None, False)) for one in ranked]
    return table(rows, folds.baseline, digits=False)


def guesser(folds: Folds, entrant: Entrant) -> str:
    return render(
        "classroom/guesser.html",
        name=entrant.title,
        right=folds.right[entrant],
        tried=len(folds.tested),
        baseline=folds.baseline,
        percent=text.percent,
    )


def outcome(name: str, lesson: Learning) -> str:
    baseline = mlcore.baseline_accuracy(*([one.label for one in side] for side in lesson.split))
    return render(
        "classroom/outcome.html", name=name, lesson=lesson, baseline=baseline, percent=text.percent
    )
