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
from classlab.make import fitting, score
from classlab.make.project import Project
from classlab.make.rows import Rows
from classlab.make.storage import Saved
from classlab.pictures import examples, network
from classlab.runtime import failures
from classlab.runtime.jobs import Job
from mlcore.pictures.mobilenet import MobileNet
from mlcore.pictures.why import Likeness
from mlcore.refusal import Refusal
from mlcore.schedule import Stopped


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


@dataclass(frozen=True, eq=False)
class Trained:
    """A model of all of a lesson's examples, which are the rows of `data` in the same order."""

    lesson: Lesson
    data: mlcore.Dataset
    model: mlcore.Pipeline
    likeness: Likeness | None  # Of pictures and doodles.
    counts: Any  # Of the words in texts.

    @cached_property
    def ids(self) -> list[int]:
        return list(self.lesson.project.examples)


@dataclass(frozen=True, eq=False)
class Marks:
    """How a model fares on examples that it has not seen."""

    trained: Trained
    lacking: list[int]  # The positions of the classes that have too few groups for a score.
    honest: score.Score | None = None
    shuffled: score.Score | None = None  # With each recording's frames on both sides of the split.


class Learner:
    """One thread works towards the latest lesson: first its rows, then its model, then its marks.

    It hands what is heavy to the pool. The last model goes on answering until the next is ready.
    """

    def __init__(self, saved: Saved) -> None:
        self.lesson: Lesson | None = None
        self.trained: Trained | None = None
        self.marks: Marks | None = None
        self.error = ""
        self.busy = False
        self.rows = Rows(saved)
        self._job: Job[None] | None = None  # The one that may be waiting for the pool.
        self._finish = False
        self._news = Condition()

    def follow(self, project: Project, owner: str, finish: bool = True) -> None:
        """While more examples are on their way, it need not `finish`, and only makes their rows."""
        found = None if project.kind == "text" else network.find()
        with self._news:
            last = self.lesson
            is_new = not last or (last.project, last.network) != (project, found)
            if is_new or (finish and not self._finish):
                self.lesson, self._finish, self.error = Lesson(project, found), finish, ""
                if len(project.taught) < 2:
                    self.trained = self.marks = None
                if not self.busy:
                    self.busy = True
                    Job(self._work, owner=owner)
                elif self._job:
                    self._job.wake()

    @property
    def waiting(self) -> str:
        return self._job.waiting if self._job else ""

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
                self._learn(job, done := lesson, finish)
            except Stopped:  # There is a newer lesson.
                continue
            except Exception as error:
                self._publish(lesson, error=failures.report(error), trained=None, marks=None)

    def _learn(self, job: Job[None], lesson: Lesson, finish: bool) -> None:
        def stop() -> bool:
            return self.lesson is not lesson

        self._job = job
        if lesson.project.kind != "text":
            self.rows.look(job, lesson.project, bool(lesson.network), finish, stop)
        if finish and len(lesson.project.taught) > 1:
            # A newer lesson cancels this job, but never a look at pictures, which it needs too.
            self._job = training = Job(partial(self._train, lesson), lambda: not stop(), job.owner)
            training.wait()
            if training.error:
                raise Refusal(training.error)
        if finish:
            self.rows.keep(stop)

    def _train(self, lesson: Lesson, job: Job[None]) -> None:
        data, settings, last = self._data(lesson.project), lesson.settings, self.trained
        recordings = [example.recording for example in lesson.project.examples.values()]
        near = last.model if last and data.pictured else None
        groups, model, reach, counts = fitting.run(
            job, fitting.fit_all, data, recordings, settings, near
        )
        data = replace(data, groups=groups)
        likeness = None if reach is None else Likeness(model, model.prepare(data.X), reach)
        self._publish(lesson, trained=(trained := Trained(lesson, data, model, likeness, counts)))
        marks = Marks(trained, np.flatnonzero(score.group_counts(data) < 2).tolist())
        validate = partial(fitting.in_pool, job, fitting.validate)
        if not marks.lacking:
            marks = replace(marks, honest=validate(data, settings))
        self._publish(lesson, marks=marks)
        if marks.honest and marks.honest.accuracy < 1 and lesson.project.has_recordings:
            shuffled = validate(replace(data, groups=None), settings)
            self._publish(lesson, marks=replace(marks, shuffled=shuffled))

    def _publish(self, lesson: Lesson, **results: object) -> None:
        with self._news:
            if self.lesson is lesson:
                vars(self).update(results)
                self._news.notify_all()

    def _data(self, project: Project) -> mlcore.Dataset:
        given = project.examples.values()
        names = [project.classes[label] for label in project.taught]
        if project.kind == "text":
            labels = (project.classes[example.label] for example in given)
            return mlcore.text_set((example.content.decode() for example in given), labels, names)
        y = [project.taught.index(example.label) for example in given]
        seen = [examples.Example(self.rows.of[e.content], e.content) for e in given]
        data = examples.dataset(seen, y, names, project.kind)
        self.rows.of = {e.content: row for e, row in zip(given, data.X, strict=True)}  # No copies.
        return data
