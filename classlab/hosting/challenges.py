"""A challenge: students train on the rows that they are given, and are scored on hidden ones."""

from dataclasses import replace
from hashlib import sha256
from secrets import randbits
from time import time
from typing import Literal, NamedTuple

import msgspec
import numpy as np

import mlcore
from classlab import catalog, tables
from classlab.catalog.measures import Answers
from classlab.evaluate import remote
from classlab.evaluate.judged import ask, unwatched
from classlab.evaluate.matching import as_inputs
from classlab.hosting import handouts, records
from classlab.hosting.lab import Lab
from classlab.runtime.jobs import Job, result_of
from mlcore import metrics
from mlcore.arrays import Array
from mlcore.data.copies import group_copies
from mlcore.data.pipeline import as_pipeline
from mlcore.data.toys import SHAPES
from mlcore.refusal import Refusal

FILE, HIDDEN = "challenge.json", "hidden-rows.npz"
HIDDEN_SHARE = 0.25  # Fixed, so that a second challenge on a data set hides the same rows.
FEWEST_HIDDEN, MOST_HIDDEN = 10, 2000  # Scoring more would keep the class waiting.
SHAPE_POINTS = 300, 1000  # For training, and hidden.
SHAPE_NOISE = 0.25
MOST_ENTRIES = 20
Measure = Literal["accuracy", "balanced_accuracy"]
MEASURES = {"accuracy": metrics.accuracy, "balanced_accuracy": metrics.balanced_accuracy}


class Entry(msgspec.Struct, frozen=True):
    """One model's score on the hidden rows."""

    student: str
    model: str  # A digest of its file.
    title: str  # Its name in the student's workspace, which only that student is shown.
    score: float
    time: float


class Challenge(msgspec.Struct, frozen=True):
    """The latest challenge, without its hidden rows."""

    version: Literal[1]
    began: float
    name: str
    handout: str
    training_rows: int
    hidden_rows: int
    measure: Measure
    baseline: float
    most_entries: int
    entries: tuple[Entry, ...] = ()
    ended: bool = False

    def entries_of(self, student: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.student == student]


class Standing(NamedTuple):
    """One student's line on the leaderboard. Equal scores share a place."""

    place: int
    student: str
    name: str
    best: float
    entries: int


def current(lab: Lab) -> Challenge | None:
    return records.read(lab.store, FILE, Challenge)


def hidden_rows(lab: Lab) -> mlcore.Dataset:
    return tables.unpack(lab.store.read(HIDDEN))


def offered(lab: Lab) -> dict[str, str]:
    """The data that can have hidden rows. Every student has the built-in sets whole."""
    return lab.teachers.titles("data") | {shape: catalog.DATA[shape] for shape in SHAPES}


def begin(lab: Lab, data: str, measure: Measure, most_entries: int) -> None:
    if data not in (titles := offered(lab)):
        raise Refusal("A challenge needs one of your own data sets, or a shape.")
    training, hidden = _shape(data) if data in SHAPES else _own(lab, lab.teachers.dataset(data))
    commonest = np.full(len(hidden.y), metrics.commonest(training.y))
    baseline = float(MEASURES[measure](hidden.y, commonest))
    handout = handouts.publish(lab, f"Challenge: {titles[data]}", training, {})
    with records.changing(lab.store):
        if (running := current(lab)) and not running.ended:
            raise Refusal("A challenge is running: end it before you set another.")
        lab.store.write(HIDDEN, tables.pack(hidden))
        rows = len(training.y), len(hidden.y)
        challenge = Challenge(
            1, time(), titles[data], handout, *rows, measure, baseline, most_entries
        )
        records.write(lab.store, FILE, challenge)


def _shape(name: str) -> tuple[mlcore.Dataset, mlcore.Dataset]:
    """New points, from seeds that are kept nowhere."""
    training, hidden = (mlcore.make_toy(name, n, SHAPE_NOISE, randbits(128)) for n in SHAPE_POINTS)
    return training, hidden


def _own(lab: Lab, data: mlcore.Dataset) -> tuple[mlcore.Dataset, mlcore.Dataset]:
    seed = int(lab.seal(handouts.id_for(data)), 16)
    inner, outer = mlcore.split(data.y, HIDDEN_SHARE, seed, group_copies(data).groups)
    if len(outer) < FEWEST_HIDDEN or len(set(data.y[outer])) < 2:
        raise Refusal(
            f"This data set is too small: a quarter of it must be at least {FEWEST_HIDDEN} rows, "
            "of two classes or more."
        )
    training, hidden = _alone(data.take(inner)), data.take(outer[:MOST_HIDDEN])
    for id in lab.handouts.titles("data").keys() - {handouts.id_for(training)}:
        if handouts.gives_away(lab.handouts.dataset(id), hidden):
            raise Refusal("Students have already been sent these rows, so they cannot be hidden.")
    return training, hidden


def _alone(rows: mlcore.Dataset) -> mlcore.Dataset:
    """The rows without a trace of any others: no text that only those had, and no file's ranges."""
    X, categories = rows.X.copy(), {}
    for name, texts in rows.categories.items():
        column = X[:, rows.feature_names.index(name)]
        known = column >= 0
        used, column[known] = np.unique(column[known].astype(int), return_inverse=True)
        categories[name] = type(texts)(texts[code] for code in used)  # Messages stay such.
    return replace(rows, X=X, categories=categories, notes={})


def end(lab: Lab) -> None:
    with records.changing(lab.store):
        if challenge := current(lab):
            records.write(lab.store, FILE, msgspec.structs.replace(challenge, ended=True))


def enter(lab: Lab, student: str, id: str, title: str) -> Entry:
    """Score a student's run or model. Nothing is learnt of a score that is not counted."""
    workspace = lab.students.workspace(student)
    digest = sha256(workspace.part(id, "model")).hexdigest()[:16]
    before = _open_to(lab, student, digest)
    model, hidden = as_pipeline(workspace.model(id)), hidden_rows(lab)
    try:
        rows = as_inputs(hidden, model)
    except Refusal:  # Its own sentence might quote a hidden value.
        raise Refusal("This model does not fit the challenge: train it on that data.") from None
    score = float(MEASURES[before.measure](rows.y, _answers(model, rows, student)))
    entry = Entry(student, digest, title, score, time())
    with records.changing(lab.store):
        if (challenge := _open_to(lab, student, digest)).began != before.began:
            raise Refusal("Your teacher has just set another challenge.")
        entries = (*challenge.entries, entry)
        records.write(lab.store, FILE, msgspec.structs.replace(challenge, entries=entries))
    return entry


def _answers(model: mlcore.Pipeline, rows: mlcore.Dataset, student: str) -> Array:
    """Worked out in the pool, on this student's share."""

    def work(job: Job[Answers]) -> Answers:
        return remote.compute(job, unwatched, ask, model, rows, len(rows.class_names))

    return result_of(work, student).predicted


def _open_to(lab: Lab, student: str, model: str) -> Challenge:
    if not (challenge := current(lab)) or challenge.ended:
        raise Refusal("The challenge has ended.")
    entries = challenge.entries_of(student)
    if any(entry.model == model for entry in entries):
        raise Refusal("You have already entered this model, so it was not counted again.")
    if len(entries) >= challenge.most_entries:
        raise Refusal("You have used all your entries.")
    return challenge


def standings(lab: Lab, challenge: Challenge) -> list[Standing]:
    """Each student's best entry, highest first, and among equals the earliest first."""
    names = {member.id: member.name for member in lab.students.members()}
    best: dict[str, float] = {}
    for entry in sorted(challenge.entries, key=lambda entry: (-entry.score, entry.time)):
        if entry.student in names:
            best.setdefault(entry.student, entry.score)
    scores = list(best.values())
    return [
        Standing(scores.index(score) + 1, id, names[id], score, len(challenge.entries_of(id)))
        for id, score in best.items()
    ]


def leaderboard_csv(lab: Lab, challenge: Challenge) -> bytes:
    lines = ((one.place, one.name, one.best, one.entries) for one in standings(lab, challenge))
    return tables.to_csv(("place", "name", f"best_{challenge.measure}", "entries"), lines)
