"""The model that keeps up with a project, in the background, however fast the project changes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from threading import Condition
from typing import Any

import numpy as np

import mlcore
from classlab.catalog import TEXT_MODEL
from classlab.experiment.settings import Settings
from classlab.make import score
from classlab.make.project import Project
from classlab.pictures import examples, network
from classlab.runtime import failures
from classlab.runtime.jobs import Job
from mlcore.arrays import Array
from mlcore.pictures.mobilenet import MobileNet
from mlcore.pictures.why import Likeness
from mlcore.schedule import Schedule, Stopped


@dataclass(frozen=True, eq=False)
class Lesson:
    """All that a model depends on."""

    project: Project
    network: MobileNet | None

    @property
    def learnt_features(self) -> bool:
        return bool(self.network) and not self.project.pixels

    @property
    def settings(self) -> Settings:
        """Those with which Train makes the same model."""
        if self.project.kind == "text":
            return Settings(model=TEXT_MODEL)
        return Settings(model="softmax", learnt_features=self.learnt_features)

    def fit(
        self, data: mlcore.Dataset, stop: Callable[[], bool], near: mlcore.Pipeline | None = None
    ) -> mlcore.Pipeline:
        """The cost is a single bowl, so starting `near` the end changes only the time taken."""
        features, model = mlcore.Features(learnt=self.learnt_features), self.settings.make_model()
        X, start = features.fit(data).transform(data), None
        if near and data.pictured and near.model.coef_.shape == (len(set(data.y)), X.shape[1]):
            start = near.model.theta_
        schedule = Schedule(start, watched=False, stop=stop)
        schedule.check_stop()
        *_, model.epochs_ = model.learn(model.begin(X, data.y, None), schedule)
        return mlcore.Pipeline(features, model, data.class_names, holds=data.holds)


@dataclass(frozen=True, eq=False)
class Trained:
    """A model of all of a lesson's examples, which are the rows of `data` in the same order."""

    lesson: Lesson
    data: mlcore.Dataset
    model: mlcore.Pipeline
    likeness: Likeness | None  # Of pictures and doodles.

    @cached_property
    def ids(self) -> list[int]:
        return list(self.lesson.project.examples)

    @cached_property
    def prepared(self) -> Any:
        return self.model.prepare(self.data)


@dataclass(frozen=True, eq=False)
class Marks:
    """How a model fares on examples that it has not seen."""

    trained: Trained
    lacking: list[int]  # The positions of the classes that have too few groups for a score.
    honest: score.Score | None = None
    shuffled: score.Score | None = None  # With each recording's frames on both sides of the split.


class Learner:
    """One thread works towards the latest lesson: first its rows, then its model, then its marks.

    The last model goes on answering until the next is ready.
    """

    def __init__(self) -> None:
        self.lesson: Lesson | None = None
        self.trained: Trained | None = None
        self.marks: Marks | None = None
        self.error = ""
        self.busy = False
        self.unseen = 0  # The examples that have no row yet.
        self._rows: dict[bytes, Array] = {}
        self._rows_network: MobileNet | None = None
        self._finish = False
        self._news = Condition()

    def follow(self, project: Project, finish: bool = True) -> None:
        """While more examples are on their way, it need not `finish`, and only makes their rows."""
        found = None if project.kind == "text" else network.find()
        with self._news:
            is_new = not self.lesson or (self.lesson.project, self.lesson.network) != (
                project,
                found,
            )
            if is_new or (finish and not self._finish):
                self.lesson, self._finish, self.error = Lesson(project, found), finish, ""
                if len(project.taught) < 2:
                    self.trained = self.marks = None
                if not self.busy:
                    self.busy = True
                    Job(self._work)

    @property
    def is_current(self) -> bool:
        """Whether the model is that of the latest lesson."""
        return bool(self.trained and self.trained.lesson is self.lesson)

    def wait(self, seconds: float | None = None, until: Callable[[], bool] = bool) -> None:
        with self._news:
            self._news.wait_for(lambda: not self.busy or until(), seconds)

    def _work(self, job: Job[None]) -> None:
        done = None
        while True:
            with self._news:
                lesson, finish = self.lesson, self._finish
                if lesson is done or not lesson:
                    self.busy = False
                    self._news.notify_all()
                    return
            try:
                self._learn(done := lesson, finish)
            except Stopped:  # There is a newer lesson.
                continue
            except Exception as error:
                self._publish(lesson, error=failures.report(error), trained=None, marks=None)

    def _learn(self, lesson: Lesson, finish: bool) -> None:
        def stop() -> bool:
            return self.lesson is not lesson

        if lesson.project.kind != "text":
            self._look(lesson, stop)
        if not finish or len(lesson.project.taught) < 2:
            return
        data = self._data(lesson.project)
        model = lesson.fit(data, stop, self.trained.model if self.trained else None)
        trained = Trained(lesson, data, model, Likeness.of(model, data) if data.pictured else None)
        self._publish(lesson, trained=trained)
        marks = Marks(trained, np.flatnonzero(score.group_counts(data) < 2).tolist())
        # Each fold starts from zero, since this model has seen the examples that it holds out.
        validate = partial(score.cross_validate, fit=partial(lesson.fit, stop=stop))
        if not marks.lacking:
            marks = replace(marks, honest=validate(data))
        self._publish(lesson, marks=marks)
        if marks.honest and marks.honest.accuracy < 1 and lesson.project.has_recordings:
            shuffled = validate(replace(data, groups=None))
            self._publish(lesson, marks=replace(marks, shuffled=shuffled))

    def _publish(self, lesson: Lesson, **results: object) -> None:
        with self._news:
            if self.lesson is lesson:
                vars(self).update(results)
                self._news.notify_all()

    def _look(self, lesson: Lesson, stop: Callable[[], bool]) -> None:
        """Make the rows that are missing, and forget those of removed examples."""
        known = self._rows if self._rows_network is lesson.network else {}
        pictures = dict.fromkeys(example.content for example in lesson.project.examples.values())
        self._rows = {picture: known[picture] for picture in pictures if picture in known}
        self._rows_network = lesson.network
        for picture in pictures:
            self.unseen = len(pictures) - len(self._rows)
            if stop():
                raise Stopped
            if picture not in self._rows:
                self._rows[picture] = examples.view(
                    picture, lesson.project.kind, lesson.network
                ).row
        self.unseen = 0

    def _data(self, project: Project) -> mlcore.Dataset:
        given = project.examples.values()
        names = [project.classes[label] for label in project.taught]
        if project.kind == "text":
            labels = (project.classes[example.label] for example in given)
            data = mlcore.text_set((example.content.decode() for example in given), labels, names)
        else:
            y = [project.taught.index(example.label) for example in given]
            seen = [examples.Example(self._rows[e.content], e.content) for e in given]
            data = examples.dataset(seen, y, names, project.kind)
            self._rows = {
                e.content: row for e, row in zip(given, data.X, strict=True)
            }  # No copies.
        return score.grouped(data, [example.recording for example in given])
