"""A run in progress, as the dashboard knows it. A worker trains, and sends the step on show."""

from collections.abc import Callable
from dataclasses import replace
from time import time
from weakref import ref

import numpy as np

import mlcore
from classlab import experiment
from classlab.experiment import waiting
from classlab.experiment.settings import Settings
from classlab.runs import record, replay, trainer
from classlab.runs.record import Run
from classlab.runs.trainer import Ending, News
from classlab.runtime import pool
from classlab.runtime.jobs import Job
from classlab.workspace.items import Workspace, new_id
from mlcore.refusal import Refusal
from mlcore.training import Stopped


class Training:
    """Trains in the background and saves the run. With `earlier`, it is that run made longer."""

    def __init__(
        self,
        settings: Settings,
        workspace: Workspace,
        paced: bool,
        wanted: Callable[[], bool],
        earlier: Run | None = None,
        owner: str = "",
    ) -> None:
        number = earlier.number if earlier else record.next_number(workspace)
        id = record.continued_id(earlier.id) if earlier else new_id("runs")
        self.run = Run(id, number, earlier.created if earlier else time(), settings)
        self.workspace, self.paced, self._earlier = workspace, paced, earlier
        record.reserve_data(workspace, settings.data)
        self.model: mlcore.Pipeline | None = None  # As it is at the step on show.
        self.scoring = False  # Whether the steps have ended, and the last is being measured.
        self.busy = True  # Whether steps are being computed, rather than only shown at a pace.
        self._rows: Callable[[], experiment.Experiment | None] = lambda: None
        self.job: Job[None] = Job(self._watch, wanted, owner)

    @property
    def resumable(self) -> bool:
        return self.run.outcome in ("stopped", "finished") and not self.job.error

    def make_room(self) -> None:
        """Once the run is saved, let go of its model, which the workspace has."""
        if not (self.job.running or self.job.error):
            self.model = None

    def resume(self, target: float) -> None:
        """Go on until this step: from where it is, or else by retracing its steps."""
        self.model = self.model or self.workspace.model(self.run.id)
        # Under a new id, so that the run as saved stays whole until the longer one is.
        id, settings = record.continued_id(self.run.id), self.run.settings.until(target)
        self.run = replace(self.run, id=id, outcome="running", settings=settings)
        self.job = Job(self._watch, self.job.wanted, self.job.owner)

    def _watch(self, job: Job[None]) -> None:
        self.scoring, self.busy = False, True
        rows = experiment.prepare(self.run.settings, self.workspace)
        self.run = replace(
            self.run,
            rows=len(rows.train.y),
            held_rows=len(rows.held.y),
            features=(rows.X if rows.train.pictured else rows.train.X).shape[1],
            images=rows.train.images,
            digits=rows.train.holds == "digits",
            text=bool(rows.train.messages),
            pictured=rows.train.holds if rows.train.pictured else None,
            classes=len(np.unique(rows.y)),
            baseline=rows.baseline,
        )
        failure: Exception | None = None
        try:
            ending = self._follow(job, rows)
        except Stopped:
            ending = Ending()
        except Exception as error:  # Even if its worker has died, the step on show is kept.
            ending, failure = Ending(), error
        self.busy = False
        if self.run.history:
            self._finish(ending)
        if failure:
            raise failure
        if ending.error or not self.run.history:
            stopped = "It was stopped before its first step, so there is no run to keep."
            raise Refusal(ending.error or stopped)

    def _follow(self, job: Job[None], rows: experiment.Experiment) -> Ending:
        def hear(news: News) -> None:
            self.scoring, self.busy = news.scoring, news.busy
            if news.model:
                history = self.run.history[: news.unchanged] + news.points
                self.model = rows.pipeline(news.model)
                self.run = replace(self.run, history=history, sample=news.sample)

        size = waiting.memory_on(self.run.settings, rows)
        blank, earlier = replace(self.run, history=()), self._earlier
        saved_step = earlier.history[-1].epoch if earlier else 0
        # A worker may still have that run as it was left, but needs the very rows that it was lent.
        paused = earlier.id if earlier and rows is self._rows() else ""
        self._rows = ref(rows)
        return pool.shared().steer(
            job,
            pool.lane_for(size),
            trainer.train,
            *(blank, rows, size, paused, saved_step),
            hear=hear,
            orders=lambda: self.paced,
        )

    def _finish(self, ending: Ending) -> None:
        earlier, reached = self._earlier, self.run.history[-1].epoch
        if earlier and not ending.frames and reached <= earlier.history[-1].epoch:
            # It got no further than the run as saved.
            self.run, self.model = earlier, self.workspace.model(earlier.id)
            return
        names = {run.id: run.name for run in record.saved(self.workspace)}
        self.run = replace(
            self.run,
            outcome=ending.outcome,
            message=ending.message,
            name=names.get(earlier.id, "") if earlier else "",
        )
        assert self.model
        frames = ending.frames or replay.Frames()
        replay.save(self.workspace, self.run, self.model, frames, ending.answers)
        self._earlier = self.run
        if earlier:
            self.workspace.delete(earlier.id)
