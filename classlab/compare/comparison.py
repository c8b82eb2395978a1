"""The results so far for one split of one data set, and the job that adds those still missing."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from time import monotonic

from classlab import experiment
from classlab.catalog.calls import Call
from classlab.compare import drawing, scoring
from classlab.compare.entries import Choice
from classlab.compare.progress import RecentSplits
from classlab.compare.scoring import Score
from classlab.experiment import waiting
from classlab.experiment.presets import ALL_ROWS_IRIS
from classlab.experiment.settings import Settings
from classlab.runtime import failures, pool
from classlab.runtime.jobs import Job, result_of
from classlab.workspace.items import Workspace
from mlcore.training import Stopped

AT_ONCE = 0.5  # Seconds. A model that is quicker is fitted without being asked for.
GLANCE = 0.2  # Seconds. The quickest model is usually fitted by then.


def warm_up() -> None:
    """Have a worker ready, since scikit-learn takes seconds to load."""
    parts = "ensemble", "linear_model", "multiclass", "naive_bayes", "neural_network"
    pool.shared().warm_up("brief", scoring.__name__, *(f"sklearn.{part}" for part in parts))


class Comparison:
    """One viewer's hold on a split. Work on it goes on while any viewer is `present`."""

    def __init__(
        self, settings: Settings, workspace: Workspace, present: Callable[[], bool], owner: str = ""
    ) -> None:
        self.settings, self.rows = settings, experiment.prepare(settings, workspace)
        self.progress = workspace.in_memory(RecentSplits).progress(settings)
        self.scores, self.folds = self.progress.scores, self.progress.folds
        self._present, self._owner = present, owner
        self._calls: dict[Choice, Call] = {}
        self._painted: dict[str, tuple[object, str]] = {}
        self.progress.viewers.join(present)

    def leave(self) -> None:
        self.progress.viewers.leave(self._present)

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
        once = choice.seconds(*self.rows.workload(dict(choice.knobs)))
        return once * ((choice not in self.scores) + 4 * (folds and choice not in self.folds))

    def quick(self, choices: Sequence[Choice]) -> list[Choice]:
        """The missing models that would be done at once."""
        return [c for c in self.missing(choices, False) if self.seconds(c, False) < AT_ONCE]

    def warning(self, choices: Sequence[Choice], folds: bool) -> str:
        """What to say first, if the missing work will take long."""
        times = {c.title: self.seconds(c, folds) for c in self.missing(choices, folds)}
        if not (wait := waiting.warning(sum(times.values()))):
            return ""
        slowest = max(times, key=times.__getitem__)
        return (
            f"The models that are left {wait}. The slowest is {slowest}, which goes last. "
            "Cancel stops the work, and keeps what is done."
        )

    def start(self, choices: Sequence[Choice], folds: bool) -> None:
        """Compute what is missing, quickest first. Work that is under way is left to go on."""

        def wait(choice: Choice) -> float:  # Our quick ones need not wait for scikit-learn to load.
            return self.seconds(choice, folds) + AT_ONCE * (choice.side != "ours")

        queue = sorted(self.missing(choices, folds), key=wait)
        if queue and not self.running:
            self.progress.viewers.join(self._present)  # A sleeping computer is forgotten.
            self.progress.failures = {}
            self.progress.job = Job(
                lambda job: self._work(job, queue, folds), self.progress.viewers.wanted, self._owner
            )

    def await_first(self, choices: Sequence[Choice]) -> None:
        """If there is no result yet, wait a moment for one, so that the page opens with it."""
        job, deadline = self.progress.job, monotonic() + GLANCE
        while job and job.running and not self.done(choices) and monotonic() < deadline:
            job.wait(0.01)

    def cancel(self) -> None:
        if job := self.progress.job:
            job.cancel()
            job.wait(0.1)

    def _work(self, job: Job[Choice], queue: list[Choice], folds: bool) -> Iterator[Choice]:
        fit = pool.shared().fit
        for place, choice in enumerate(queue, 1):
            self.progress.current = f"{choice.title} ({place} of {len(queue)})"
            try:
                call, seconds = self.call(choice), self.seconds(choice, folds)
                if choice not in self.scores:
                    score = fit(job, seconds, scoring.score, call, self.rows)
                    drawing.first_picture(self.rows, choice, score, partial(fit, job, AT_ONCE))
                    self.scores[choice] = score
                if folds:
                    self.folds[choice] = fit(
                        job, seconds, scoring.cross_validate, call, self.rows.train, self.settings
                    )
            except Stopped:
                return
            except Exception as error:  # The other models still get their turn.
                self.progress.failures = self.progress.failures | {choice: failures.report(error)}
            yield choice

    def draw(self, scores: dict[Choice, Score], axes: drawing.Axes) -> None:
        """Have a worker draw the boundaries over these axes, and wait for those that are new."""

        def work(job: Job[None]) -> None:
            compute = partial(pool.shared().fit, job, AT_ONCE)
            for choice, score in scores.items():
                drawing.picture(self.rows, choice, score, axes, compute)

        if any(axes not in score.pictures for score in scores.values()):
            result_of(work, self._owner)

    def painted(self, place: str, what: object, paint: Callable[[], str]) -> str:
        """A figure, which is made afresh only when `what` it shows has changed."""
        if (kept := self._painted.get(place)) is None or kept[0] != what:
            kept = self._painted[place] = what, paint()
        return kept[1]

    def done(self, choices: Sequence[Choice]) -> dict[Choice, Score]:
        return {choice: self.scores[choice] for choice in choices if choice in self.scores}
