"""The parts of the page that show a project and its model, as HTML."""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

import numpy as np

from classlab.figures import text
from classlab.figures.colours import colour
from classlab.figures.templates import render
from classlab.make import storage, studio
from classlab.make.intake import Intake
from classlab.make.learner import Learner, Marks
from classlab.make.messages import View
from classlab.make.project import LONGEST_NAME, MOST_CLASSES, MOST_EXAMPLES, Kind, Project
from classlab.make.score import group_counts
from classlab.make.thumbnails import Thumbnails
from classlab.make.tryout import LONGEST_TEXT
from classlab.pictures import network
from classlab.workspace.items import Workspace

KINDS: dict[Kind, str] = {"pictures": "Pictures", "doodles": "Doodles", "text": "Text"}
# What a class shows at first: its newest recordings, a few frames of each, and its newest others.
RECORDINGS, FRAMES, OTHERS = 4, 4, {"pictures": 18, "doodles": 18, "text": 4}
PAGE = 100  # The examples that "Show more" adds.
MOST_NAMED = 200  # Skipped files.
FEW = 30  # A score on fewer independent examples than this is called rough.


class Group(NamedTuple):
    """A recording, or with no `recording` the examples of a class that belong to none."""

    recording: str
    title: str
    ids: list[int]
    shown: list[int]
    chosen: bool


class Card(NamedTuple):
    """A class, as its card shows it."""

    label: int
    name: str
    colour: str
    size: str
    groups: list[Group]
    hidden: int
    page: int


def bar(workspace: Workspace, bench: studio.Bench, undo: str) -> str:
    saved, kinds = bench.saved, {item.id: kind for item, kind in studio.projects(workspace)}
    newest = {kind: id for id, kind in reversed(kinds.items())}
    titles = workspace.titles(storage.GROUP)
    return render(
        "make/bar.html",
        project=saved.project,
        id=saved.id,
        saved=not saved.is_draft,
        kinds={kind: (title, newest.get(kind, kind)) for kind, title in KINDS.items()},
        projects={id: f"{titles[id]} · {KINDS[kind]}" for id, kind in kinds.items()},
        undo=undo,
        longest=LONGEST_NAME,
    )


def intake(intake: Intake | None, damaged: int) -> str:
    return render("make/intake.html", intake=intake, most=MOST_NAMED, damaged=damaged)


def stage(kind: Kind, view: View) -> str:
    """Where a new input is given."""
    return render("make/stage.html", kind=kind, camera=view.camera, longest=LONGEST_TEXT)


def classes(project: Project, view: View, marks: Marks | None, thumbnails: Thumbnails) -> str:
    members: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for id, example in project.examples.items():
        members[example.label][example.recording].append(id)
    selected = [id for id in view.selected if id in project.examples]
    cards = []
    for place, (label, name) in enumerate(project.classes.items()):
        page, count = view.pages.get(label, 0), project.counts[label]
        groups = _groups(members[label], OTHERS[project.kind], page, set(selected))
        hidden = count - sum(len(group.shown) for group in groups)
        counted = text.count(count, "example") if count else ""
        cards.append(Card(label, name, colour(place), counted, groups, hidden, page))
    return render(
        "make/classes.html",
        project=project,
        cards=cards,
        open=_open(project, view),
        selected=set(selected),
        selected_in=project.examples[selected[-1]].label if selected else None,
        missed=_missed(marks) if marks else {},
        example=partial(thumbnails.of, project),
        longest=LONGEST_NAME,
        most=(MOST_EXAMPLES[project.kind], MOST_CLASSES),
    )


def _open(project: Project, view: View) -> int | None:
    """A project of doodles always has one canvas out."""
    if project.kind == "doodles" and view.open not in project.classes:
        return next(iter(project.classes), None)
    return view.open


def _groups(
    members: dict[str, list[int]], others: int, page: int, selected: set[int]
) -> list[Group]:
    """The newest first, so that what has just been added is in sight."""
    numbers = {name: n for n, name in enumerate(filter(None, members), 1)}
    groups, room = [], page * PAGE
    for recording in sorted(members, key=lambda name: -members[name][-1]):
        ids = members[recording]
        newest = numbers.get(recording, len(numbers)) > len(numbers) - RECORDINGS
        usual = min(len(ids), (FRAMES if newest else 0) if recording else others)
        room -= (more := min(room, len(ids) - usual))
        places = np.linspace(0, len(ids) - 1, usual + more).round().astype(int)
        shown = [ids[i] for i in places] if recording else ids[::-1][: usual + more]
        title = f"Recording {numbers.get(recording)} · {text.count(len(ids), 'frame')}"
        if shown:
            groups.append(Group(recording, title, ids, shown, selected.issuperset(ids)))
    return groups


def _missed(marks: Marks) -> dict[int, str]:
    """The wrong answers that examples got while they were held out."""
    if not (score := marks.honest):
        return {}
    ids, names = marks.trained.ids, marks.trained.data.class_names
    return {ids[i]: names[score.answers[i]] for i in np.flatnonzero(score.answers != score.y)}


def model(project: Project, learner: Learner, is_owner: bool, fetching: bool) -> str:
    lesson = learner.lesson
    return render(
        "make/model.html",
        project=project,
        learner=learner,
        empty=[name for label, name in project.classes.items() if not project.counts[label]],
        has_network=bool(lesson and lesson.network),
        learnt=bool(lesson and lesson.learnt_features),
        is_owner=is_owner,
        fetching=fetching,
        network=network,
        score=_score(learner.marks) if learner.marks else "",
        count=text.count,
    )


def _score(marks: Marks) -> str:
    data, project = marks.trained.data, marks.trained.lesson.project
    recorded = {example.label for example in project.examples.values() if example.recording}
    lacking = [project.taught[k] for k in marks.lacking]
    values: dict[str, object] = {
        "to_record": [project.classes[label] for label in lacking if label in recorded],
        "to_add": [project.classes[label] for label in lacking if label not in recorded],
        "headline": "",
    }
    if score := marks.honest:
        percent, places = partial(text.percent, digits=1), list(project.classes)
        shares = zip(project.taught, score.of_classes.tolist(), strict=True)
        rows = [(project.classes[k], s, colour(places.index(k)), percent(s)) for k, s in shares]
        flattered = marks.shuffled and marks.shuffled.accuracy > score.accuracy + 0.01
        values |= {
            "headline": text.headline(
                (percent(score.accuracy), f"right on {len(data.y):,} held-out examples"),
                (percent(score.baseline), "by always saying the commonest class"),
            ),
            "bars": render("figures/class_bars.html", bars=rows, best=-1),
            "recorded": bool(recorded),
            "rough": group_counts(data).sum() < FEW,
            "missed": score.accuracy < 1,
            "shuffled": percent(marks.shuffled.accuracy) if flattered and marks.shuffled else "",
        }
    return render("make/score.html", **values)
