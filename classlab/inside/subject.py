"""What a view is given, a model and one example, and what it gives back, a list of panels."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from markupsafe import Markup

import mlcore
from classlab import catalog
from classlab.experiment import Experiment
from classlab.figures.boundary import Plane, best_axes, plane
from classlab.figures.colours import colour
from classlab.figures.templates import render
from classlab.inside.inputs import Inputs
from classlab.runs.replay import Answers
from mlcore.arrays import Array, written_out

NO_ANSWERS = Answers(np.zeros(0, int), np.zeros(0, int), "no rows")
MOST_KEPT = 16  # Results that a subject remembers from one click to the next.
T = TypeVar("T")


class Choice(NamedTuple):
    """A menu that belongs to a view. The chosen option's position comes back as a pick."""

    name: str
    label: str
    options: Sequence[str]
    chosen: int


class Panel(NamedTuple):
    """A figure under a title and a sentence on what to notice."""

    title: str
    sentence: str
    figure: Markup
    note: str = ""  # Small print, below the figure.
    hint: str = ""  # What can be clicked. A report leaves it out.
    wide: bool = False
    choices: Sequence[Choice] = ()


class Subject:
    """A trained model and the rows of its run. Classes are counted as the model counts them.

    The rows that it has `answers` for are on offer as examples. In mid-training there are none.
    """

    def __init__(
        self, pipeline: mlcore.Pipeline, rows: Experiment, answers: Answers = NO_ANSWERS
    ) -> None:
        self.answers = answers
        self.pipeline, self.model, self.rows = pipeline, pipeline.model, rows
        self.images, self.pictured = rows.train.images, rows.train.pictured
        learnt = pipeline.features and pipeline.features.needs_network
        self.pixels = self.images or (self.pictured and not learnt)  # Its weights make a picture.
        self.text = bool(rows.train.messages)
        self.has_plane = rows.train.holds == "table"  # Two of its columns can be the axes.
        self.names: list[str] = pipeline.classes_.tolist()
        self.colours = [colour(k) for k in self.model.classes_]
        self.inputs = Inputs(pipeline.features, rows.train)
        self._kept: dict[Hashable, Any] = {}

    @cached_property
    def mistakes(self) -> Array:
        """The places among `answers` at which the model is wrong."""
        return np.flatnonzero(self.answers.said != self.rows.judged[0].y[self.answers.places])

    @property
    def first_example(self) -> int:
        """The judged row of the first mistake, or else the first that has an answer."""
        return int(self.answers.places[self.mistakes[0] if len(self.mistakes) else 0])

    def kept(self, make: Callable[..., T], *arguments: Hashable) -> T:
        """`make(self, *arguments)`, which is worked out only once."""
        key = make, arguments
        self._kept[key] = self._kept.pop(key) if key in self._kept else make(self, *arguments)
        if len(self._kept) > MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        return self._kept[key]


@dataclass(frozen=True, eq=False)
class Focus:
    """A subject, the judged row that is the example, and whatever else the user has picked."""

    subject: Subject
    row: int
    picks: Mapping[str, int] = field(default_factory=dict)
    axes: tuple[int, int] | None = None
    clickable: bool = True

    def picked(self, name: str, among: int, default: int) -> int:
        """The pick of this name if it is one of so many, which after a replay it may not be."""
        pick = self.picks.get(name, default)
        return pick if 0 <= pick < among else default

    def render(self, template: str, /, **values: object) -> Markup:
        return render(f"inside/{template}.html", clickable=self.clickable, **values)

    @cached_property
    def x(self) -> Array:
        """The example as the model takes it."""
        return written_out(self.subject.rows.judged[1][[self.row]])[0]

    @cached_property
    def example(self) -> mlcore.Dataset:
        """The example as it was given, as a data set of one row."""
        return self.subject.rows.judged[0].take(np.array([self.row]))

    @property
    def label(self) -> str:
        return self.example.class_names[self.example.y[0]]

    @cached_property
    def scores(self) -> Array:
        return self.subject.model.class_scores(self.x)[0].astype(float)

    @cached_property
    def probabilities(self) -> Array:
        return self.subject.model.probabilities(self.scores[None])[0]

    @cached_property
    def ranking(self) -> list[int]:
        """The classes from the likeliest down, but with the example's own no lower than second."""
        best, *others = np.argsort(-self.scores, kind="stable").tolist()
        classes, label = self.subject.model.classes_, self.example.y[0]
        return [best, *sorted(others, key=lambda k: classes[k] != label)]

    @property
    def answer(self) -> int:
        return self.ranking[0]

    @property
    def rival(self) -> int:
        """The example's own class if the answer is wrong, and otherwise the runner-up."""
        return self.ranking[1]

    @cached_property
    def plane(self) -> Plane:
        rows = self.subject.rows
        flat = plane(rows.train, rows.held, self.axes or best_axes(rows.train))
        return self.subject.kept(_suited, flat)

    @property
    def drawn_columns(self) -> Sequence[int]:
        """Those along the plane's axes, if there is a plane."""
        return self.plane.axes if self.subject.has_plane else ()

    @property
    def own_plane(self) -> Plane:
        """The slice through the example. In it, a tree's cuts are straight and match its path."""
        usual = self.plane
        return self.subject.kept(_through, usual, self.row) if usual.is_slice else usual


def suited(flat: Plane, pipeline: mlcore.Pipeline) -> Plane:
    """The slice that shows this kind of model best."""
    kind = catalog.kind_of(pipeline.model)
    return flat.suiting(kind.by_area) if kind else flat


def _suited(subject: Subject, flat: Plane) -> Plane:
    return suited(flat, subject.pipeline)


def _through(subject: Subject, usual: Plane, row: int) -> Plane:
    return usual.through(subject.rows.judged[0].X[row])
