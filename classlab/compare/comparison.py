"""The results so far for one split of one data set, and the job that adds those still missing."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from classlab import experiment
from classlab.catalog.calls import Call
from classlab.compare import scoring
from classlab.compare.entries import ENTRIES, IRIS_TABLE, Choice
from classlab.compare.progress import RecentSplits
from classlab.compare.scoring import Score
from classlab.experiment.presets import ALL_ROWS_IRIS
from classlab.experiment.settings import Settings
from classlab.figures.text import decimal, duration, percent
from classlab.runtime import failures, worker
from classlab.runtime.jobs import Job
from classlab.workspace.items import Workspace
from mlcore.metrics import accuracy_interval


class Comparison:
    """One viewer's hold on a split. Work on it goes on while any viewer is `present`."""

    def __init__(
        self, settings: Settings, workspace: Workspace, present: Callable[[], bool]
    ) -> None:
        self.settings, self.rows = settings, experiment.prepare(settings, workspace)
        self.progress = workspace.in_memory(RecentSplits).progress(settings)
        self.scores, self.folds = self.progress.scores, self.progress.folds
        self._present = present
        self._calls: dict[Choice, Call] = {}
        self.progress.join(present)

    def leave(self) -> None:
        self.progress.viewers.discard(self._present)

    @property
    def running(self) -> bool:
        return bool(self.progress.job and self.progress.job.running)

    @property
    def is_lesson(self) -> bool:
        """Whether this is the Iris lesson's table, on all four features or on fewer."""
        return self.settings.but(seed=0, columns=()) == ALL_ROWS_IRIS.for_data()

    def call(self, choice: Choice) -> Call:
        """The constructor call behind all of this model's figures, its folds included."""
        if choice not in self._calls:
            self._calls[choice] = choice.call(self.rows.X, self.rows.y, self.settings.seed)
        return self._calls[choice]

    def missing(self, choices: Sequence[Choice], folds: bool) -> list[Choice]:
        return [c for c in choices if c not in self.scores or (folds and c not in self.folds)]

    def seconds(self, choice: Choice, folds: bool) -> float:
        """A rough guess at the time still needed for this model."""
        (m, n), K = self.rows.X.shape, len(self.rows.train.class_names)
        once = ENTRIES[choice.entry].seconds(m, n, K)
        return once * ((choice not in self.scores) + 4 * (folds and choice not in self.folds))

    def quick(self, choices: Sequence[Choice]) -> list[Choice]:
        """The missing models that would be done at once."""
        return [c for c in self.missing(choices, False) if self.seconds(c, False) < 0.3]

    def start(self, choices: Sequence[Choice], folds: bool) -> None:
        """Compute what is missing, quickest first. Work that is under way is left to go on."""
        queue = sorted(self.missing(choices, folds), key=lambda choice: self.seconds(choice, folds))
        if queue and not self.running:
            self.progress.join(self._present)  # It is forgotten if its computer slept meanwhile.
            self.progress.failures = {}
            self.progress.job = Job(lambda job: self._work(job, queue, folds), self.progress.wanted)

    def cancel(self) -> None:
        if job := self.progress.job:
            job.cancel()
            job.wait(0.1)

    def _work(self, job: Job[Choice], queue: list[Choice], folds: bool) -> Iterator[Choice]:
        compute: Callable[..., Any] = partial(worker.call, lambda: job.cancelled)
        for place, choice in enumerate(queue, 1):
            self.progress.current = f"{choice.title} ({place} of {len(queue)})"
            try:
                call, data = self.call(choice), self.rows.train
                if choice not in self.scores:
                    self.scores[choice] = compute(scoring.score, call, self.rows)
                if folds:
                    self.folds[choice] = compute(scoring.cross_validate, call, data, self.settings)
            except worker.Cancelled:
                return
            except Exception as error:  # The other models still get their turn.
                self.progress.failures = self.progress.failures | {choice: failures.report(error)}
            yield choice

    def done(self, choices: Sequence[Choice]) -> dict[Choice, Score]:
        return {choice: self.scores[choice] for choice in choices if choice in self.scores}

    def records(self, choices: Sequence[Choice]) -> list[dict[str, Any]]:
        """Each finished model's figures as numbers, for a spreadsheet."""
        records = []
        for choice, score in self.done(choices).items():
            held, m = score.held_accuracy, len(self.rows.held.y)
            low, high = (None, None) if held is None else accuracy_interval(held, m)
            folds = self.folds.get(choice)
            records.append(
                {
                    "model": choice.title,
                    "training_accuracy": score.accuracy,
                    "held_out_accuracy": held,
                    "interval_low": low,
                    "interval_high": high,
                    "cross_validation_mean": folds and float(np.mean(folds)),
                    "cross_validation_sd": folds and float(np.std(folds)),
                    "log_loss": score.log_loss,
                    "fit_seconds": score.fit_seconds,
                    "predict_seconds": score.predict_seconds,
                    "call": repr(self.call(choice)),
                }
            )
        return records

    def table(self, choices: Sequence[Choice]) -> tuple[list[str], list[list[str]]]:
        """The same figures as a header and rows of text, with dashes for a model still to come."""
        m, held = min(len(self.rows.train.y), scoring.SCORED_ROWS), len(self.rows.held.y)
        columns: dict[str, Callable[[Choice, Score], str]] = {}
        if self.is_lesson and not self.settings.columns:
            columns["Published"] = lambda choice, _: percent(IRIS_TABLE.get(choice))
        columns[f"Training ({m:,} rows)"] = lambda _, score: percent(score.accuracy)
        if held:
            columns[f"Held out ({held:,} rows)"] = lambda _, score: percent(score.held_accuracy)
            columns["95% interval"] = lambda _, score: _interval(score.held_accuracy or 0, held)
        if any(choice in self.folds for choice in choices):
            columns["5-fold, on unseen rows"] = lambda choice, _: _spread(self.folds.get(choice))
        side = "held out" if held else "training"
        columns[f"Log loss, {side}"] = lambda _, score: decimal(score.log_loss)
        columns["Fit"] = lambda _, score: duration(score.fit_seconds)
        columns["Predict"] = lambda _, score: duration(score.predict_seconds)
        done = self.done(choices)
        lines = [
            [c.title, *(cell(c, done[c]) if c in done else "–" for cell in columns.values())]
            for c in choices
        ]
        return ["Model", *columns], lines


def _interval(accuracy: float, m: int) -> str:
    low, high = accuracy_interval(accuracy, m)
    return f"{low * 100:.1f}–{high:.1%}"


def _spread(folds: list[float] | None) -> str:
    return f"{np.mean(folds):.2%} ± {np.std(folds) * 100:.1f}" if folds else "–"
