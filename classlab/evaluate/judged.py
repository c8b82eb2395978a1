"""A model's answers for the rows that it is judged on. Every finding starts from these."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from time import thread_time
from typing import Any

import numpy as np

import mlcore
from classlab import experiment
from classlab.catalog.measures import Answers
from classlab.evaluate import matching
from classlab.evaluate.subjects import EXAMPLE, Subject
from classlab.experiment import Experiment, Settings
from classlab.tables.wording import quoted
from classlab.workspace.items import Workspace
from mlcore.arrays import Array, pieces
from mlcore.data.cells import Cells
from mlcore.data.copies import originals
from mlcore.data.examples import first_examples
from mlcore.data.pipeline import as_pipeline
from mlcore.evaluation.thresholds import Counts
from mlcore.metrics import commonest
from mlcore.refusal import Refusal

# Slow work tells this what share of it is done. It raises `Stopped` if the work is not wanted.
Progress = Callable[[float], object]
PIECE = 2048  # Rows that are scored between two reports of progress.
FEW_ROWS = 30  # With fewer rows on a side, another sample would give quite different figures.


def unwatched(share: float) -> None:
    """The progress of work that nobody watches."""


def stage(progress: Progress, number: int, count: int) -> Progress:
    """The progress of one of `count` equal stages."""
    return lambda share: progress((number + share) / count)


@dataclass(frozen=True, eq=False)
class Judged:
    """Labelled rows, and what a model said of each."""

    model: mlcore.Pipeline
    inputs: mlcore.Dataset  # In the model's own columns.
    data: mlcore.Dataset  # The same rows, with any columns that the model does not use.
    origins: Array  # Each row's place in its data set.
    answers: Answers
    seconds: float  # That the answers took.
    settings: Settings | None = None  # These two are known only of a model that was trained here.
    rows: Experiment | None = None
    rarity: str = ""  # What was done to the data, if a class was made rare.

    def number(self, row: int) -> int:
        """What people call one of the rows."""
        return self.data.number(row, self.origins[row])

    @property
    def y(self) -> Array:
        return self.inputs.y

    @property
    def names(self) -> tuple[str, ...]:
        return self.inputs.class_names

    @property
    def on(self) -> str:
        """Such as "1,000 held-out rows"."""
        return self.rows.judged_on if self.rows else f"{len(self.y):,} labelled rows"

    @cached_property
    def caveat(self) -> str:
        """Why its figures may mislead, unless the rows are known to be held out."""
        if self.rows:
            has_held = len(self.rows.held.y)
            return "" if has_held else "No rows were held out, so its figures are too good."
        if warning := matching.other_label(self.data, self.model):
            return warning
        if strange := matching.unfamiliar(self.inputs, self.model):
            return (
                f"Most values of {quoted(strange)} are unlike those that the model learnt from. If "
                "they are only written in another way, its figures are too bad."
            )
        return "The model may have learnt from these rows. If it did, its figures are too good."

    @cached_property
    def commonest(self) -> int:
        """The class that the baseline always answers."""
        return int(commonest(self.rows.train.y if self.rows else self.y))

    @cached_property
    def originals(self) -> Array:
        """A number for each row, which its copies share."""
        return originals(self.inputs)

    @cached_property
    def confusion(self) -> Array:
        return mlcore.confusion(self.y, self.answers.predicted, len(self.names))

    @cached_property
    def positives(self) -> list[int]:
        """The classes that can be set against the rest: the model's, if they have rows here."""
        return np.intersect1d(self.model.model.classes_, self.y).tolist() or [int(self.y[0])]

    @cached_property
    def usual_positive(self) -> int:
        """A kept threshold's class, or the rarest. In a tie, the second of two, or the hardest."""
        kept = self.model.threshold
        if kept and self.names.index(kept.positive) in self.positives:
            return self.names.index(kept.positive)
        labels = np.r_[self.rows.train.y, self.rows.held.y] if self.rows else self.y
        sizes, right = np.bincount(labels), self.confusion.diagonal() * (len(self.names) > 2)
        return min(self.positives, key=lambda k: (sizes[k], right[k], -k))

    def sample(self, count: int) -> Array:
        """Up to `count` rows with the classes in proportion: the same random ones every time."""
        order = np.random.default_rng(0).permutation(len(self.y))
        return order[first_examples(self.y[order], count)]

    def against_rest(self, k: int) -> tuple[Array, Array]:
        """Whether each row is of class k, and the probability that it was given of being so."""
        return self.y == k, self.answers.P[:, k]

    def baseline_against_rest(self, k: int) -> tuple[str, bool]:
        """The commoner answer to "Is it class k?": in words, and as yes or no."""
        if len(self.names) == 2:
            return f"always “{self.names[self.commonest]}”", self.commonest == k
        yes = bool(np.mean((self.rows.train.y if self.rows else self.y) == k) > 0.5)
        return f"{'always' if yes else 'never'} “{self.names[k]}”", yes

    def counts(self, k: int) -> Counts:
        """Of the model's own answers."""
        return Counts.of(self.y == k, self.answers.predicted == k)


def here(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*arguments, unwatched)


def judge(subject: Subject, workspace: Workspace, compute: Callable[..., Any] = here) -> Judged:
    """`compute(function, *arguments)` does the slow parts, and gives each a `Progress`."""
    if not (settings := subject.settings):
        model = as_pipeline(workspace.model(subject.id))
        data, origins = matching.labelled_rows(subject.data, workspace)
        inputs = matching.as_inputs(data, model)
        data = replace(data, y=inputs.y, class_names=inputs.class_names)
        answers, seconds = compute(_timed, model, inputs)
        return Judged(model, inputs, data, origins, answers, seconds)
    rows = experiment.prepare(settings, workspace)
    model = compute(fit, settings, rows) if subject.id == EXAMPLE else workspace.model(subject.id)
    judged, whole = of_run(model, settings, rows, compute), experiment.load(settings, workspace)
    data = whole.take(rows.origins) if settings.columns else judged.data
    return replace(judged, data=data, rarity=experiment.rarity_note(whole, settings))


def of_run(
    model: mlcore.Pipeline, settings: Settings, rows: Experiment, compute: Callable[..., Any] = here
) -> Judged:
    data = rows.judged[0]
    answers, seconds = compute(_timed, model, data)
    return Judged(model, data, data, rows.origins, answers, seconds, settings, rows)


def fit(settings: Settings, rows: Experiment, progress: Progress) -> mlcore.Pipeline:
    """A model trained as a run with these settings would be, to its last finite step."""
    model, done, start = settings.make_model(), 0.0, experiment.start(settings)

    def stop() -> bool:
        progress(done)
        return False

    with suppress(mlcore.Diverged):
        for step in mlcore.train(
            model, rows.X, rows.y, start=start, epochs=settings.end, stop=stop
        ):
            progress(done := min(1, step.epoch / (settings.end or 1)))
    return rows.pipeline(model)


def answers_from(model: mlcore.Pipeline, Z: Array, K: int) -> Answers:
    """From a model's scores. Of the K classes, one that it never met has a probability of 0."""
    core, P = model.model, np.zeros((len(Z), K), order="F")
    P[:, core.classes_] = core.probabilities(Z.astype(np.float64, order="F"))
    return Answers(core.classes_[model.choose(Z)], P)


@np.errstate(all="ignore")  # An overflow is refused below.
def ask(
    model: mlcore.Pipeline, given: Array | mlcore.Dataset, K: int, progress: Progress = unwatched
) -> Answers:
    """The answers for rows in the model's own columns. Only a data set can hold messages."""
    X, texts = (given.X, given.categories) if isinstance(given, mlcore.Dataset) else (given, {})
    scores = []
    for rows in pieces(len(X), PIECE):
        progress(rows.start / len(X))
        scores.append(model.model.class_scores(model.prepare(Cells(X[rows], texts))))
    answers = answers_from(model, np.concatenate(scores), K)
    if not np.isfinite(answers.P).all():
        raise Refusal("The model's scores overflow, so it cannot be judged: it has diverged.")
    return answers


def _timed(
    model: mlcore.Pipeline, data: mlcore.Dataset, progress: Progress
) -> tuple[Answers, float]:
    began = thread_time()
    return ask(model, data, len(data.class_names), progress), thread_time() - began
