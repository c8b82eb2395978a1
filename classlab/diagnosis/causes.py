"""Find a run's cause of trouble, by trying the remedy for each in turn.

A remedy is offered if it beat the run's own settings on the same bench, and if its own bench would
be no smaller. Following remedies therefore climbs, and cannot lead in a circle. The only one here
that needs no trial is a lower rate for a cost that blew up.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

import mlcore
from classlab.diagnosis import remedies, signs
from classlab.diagnosis.remedies import Remedy
from classlab.diagnosis.trials import Bench, Trial, affordable_rows, bench_for, seconds
from classlab.experiment import waiting
from classlab.experiment.imbalance import missed_class, scarce_class
from classlab.runs.record import Run
from classlab.runtime import pool
from classlab.runtime.jobs import Job
from classlab.runtime.turns import Turn
from mlcore.metrics import accuracy_interval

Cause = Literal[
    "stopped",
    "leak",
    "rate_too_high",
    "rate_too_low",
    "too_much_penalty",
    "unscaled",
    "pixels",
    "too_few_epochs",
    "too_simple",
    "overfitting",
    "other_model",
    "rare_class",
    "scarce_class",
    "not_converged",
    "too_few_rows",
    "needs_more_rows",
    "nothing_learnt",
    "noise",
    "sound",
    "untried",
]
LEAST_GAIN = 0.025  # In balanced accuracy. Less is not worth a user's click.
LARGE_GAIN = 0.1
LUCK = 0.02  # Stricter than the usual 5%, since several remedies get their chance.
FEW_ROWS, FEW_HELD_ROWS = 50, 15  # On 15 rows, a 95% interval is about 40 points wide.
HIGH = 0.9  # A score below this needs explaining, even if no model does better.
SMALL_SAMPLE = 0.25  # What helps on a smaller share of the rows may not help on all of them.
CLIMB = 0.04  # The gain from twice the rows, above which more rows are worth getting.
FAR = 4  # A rate, or a number of epochs, is suspect if it is so many times from the usual one.
MUCH_LOWER = 0.7  # Of the cost.


class Finding(NamedTuple):
    """A cause, and the trials that show it."""

    cause: Cause
    bench: Bench | None = None
    own: Trial | None = None  # The run's settings.
    ceiling: Trial | None = None  # The best of the quick models.
    remedy: Remedy | None = None
    better: Trial | None = None  # The remedy's trial.
    halved: Trial | None = None  # The best settings, on half as many rows.


def at_once(run: Run) -> Finding:
    """What the run's record shows by itself."""
    if signs.rose(run):
        return Finding("rate_too_high")
    if run.outcome == "stopped":
        return Finding("stopped")
    if run.outcome == "stalled":
        return Finding("not_converged")
    return Finding("too_few_rows" if too_few(run) else "untried")


def needs_trials(run: Run) -> bool:
    """After Stop, the processor is left alone."""
    return run.outcome != "stopped"


def find(run: Run, train: mlcore.Dataset, stop: Callable[[], bool] = bool) -> Finding:
    """The cause, from trials on the run's training rows. Once `stop()` is true, it is `Stopped`."""
    bench = bench_for(run.settings, train) if needs_trials(run) else None
    found = _Inquiry(run, train, bench, stop).finding() if bench else at_once(run)
    if signs.rose(run) and not found.remedy:  # That is reason enough for much smaller steps.
        lowest = remedies.lower_rates(run.settings, run.rows)[-1:]
        return found._replace(remedy=next(iter(lowest), None))
    return found


def find_in_pool(job: Job[Finding], run: Run, train: mlcore.Dataset) -> Finding:
    """As `find`, in a worker. Runs that differ only in their name and their times share it."""
    untimed = tuple(point._replace(seconds=0) for point in run.history)
    bare = replace(run, id="", number=0, created=0, name="", history=untimed)
    return pool.shared().run(job, "shared", _find_in_turns, bare, train)


def _find_in_turns(turn: Turn, run: Run, train: mlcore.Dataset) -> Finding:
    return find(run, train, turn.stop)


def too_few(run: Run) -> bool:
    return run.rows < FEW_ROWS or 0 < run.held_rows < FEW_HELD_ROWS


class _Inquiry:
    """One run's trials, made only as far as they are needed."""

    def __init__(
        self, run: Run, train: mlcore.Dataset, bench: Bench, stop: Callable[[], bool]
    ) -> None:
        self.run, self.train, self.bench, self.stop = run, train, bench, stop
        self.own = bench.trial(run.settings, stop)
        self.learnt = remedies.learnt_features(run.settings, train)
        self.quick = remedies.quick_models(run.settings)
        self.ceiling = max(map(self._trial, self.quick + self.learnt), key=lambda one: one.score)
        self.gap = self.ceiling.score - self.own.score

    def finding(self) -> Finding:
        if self.own.said is None and not remedies.usual_rate(self.run.settings, self.run.rows):
            return at_once(self.run)  # It cannot have diverged, so the bench's rows do not suit it.
        return self._bad_steps() or self._rare_class() or self._curable() or self._incurable()

    def _bad_steps(self) -> Finding | None:
        """Trouble with the rate shows in the cost, even where the accuracy survives it."""
        run, rate = self.run, self.run.settings.learning_rate
        if not (usual := remedies.usual_rate(run.settings, run.rows)):
            return None
        cause: Cause
        if signs.rose(run) or signs.bounces(run) or rate > FAR * usual:
            cause, rates = "rate_too_high", remedies.lower_rates(run.settings, run.rows)
        elif rate < usual / FAR and signs.crept(run):
            cause, rates = "rate_too_low", remedies.higher_rates(run.settings, run.rows)
        else:
            return None
        for remedy in self._affordable(rates):
            trial = self._trial(remedy)
            lower = trial.cost < MUCH_LOWER * self.own.cost
            if (lower and trial.score >= self.own.score) or self._helps(cause, remedy):
                return self._found(cause, remedy)
        return self._found("rate_too_high") if signs.rose(run) else None

    def _rare_class(self) -> Finding | None:
        """A missed class is the cause, if weights make up at least half of the gap."""
        if not self._misses_a_class(self.own):
            return None
        for remedy in self._affordable(remedies.equal_weights(self.run.settings)):
            trial = self._trial(remedy)
            if trial.score < self.own.score + self.gap / 2:
                continue
            if remedy.settings.model == self.run.settings.model:  # Longer training may be the gain.
                plain = self.bench.trial(remedy.settings.but(balanced=False), self.stop)
                if trial.score - plain.score < (trial.score - self.own.score) / 2:
                    continue
            if self._clearly_above(trial, self.own):
                return self._found("rare_class", remedy)
        return None

    def _curable(self) -> Finding | None:
        """The first remedy that makes up much of the gap to the ceiling, or else the best one."""
        if self.gap < LEAST_GAIN:
            return None
        found = []
        for cause, group in self._suspects():
            if best := self._best(cause, group):
                found.append(self._found(cause or self._direction(best), best))
                if self._trial(best).score - self.own.score >= min(self.gap / 2, LARGE_GAIN):
                    return found[-1]
        return max(found, key=lambda one: one.better.score if one.better else 0, default=None)

    def _suspects(self) -> Iterator[tuple[Cause | None, list[Remedy]]]:
        """Each cause with its remedies, the most specific first. None leaves it to the trial."""
        run, settings = self.run, self.run.settings
        if settings.learning_rate < (remedies.usual_rate(settings, run.rows) or 0) / FAR:
            yield "rate_too_low", remedies.higher_rates(settings, run.rows)
        yield "too_much_penalty", remedies.lower_penalties(settings)
        yield "pixels", self.learnt
        yield "unscaled", remedies.standardising(settings, run.holds)
        brief = settings.epochs < settings.recommended(run.rows, settings.optimizer).epochs / FAR
        unfinished = signs.falling(run) or (brief and run.outcome == "finished")
        longer = remedies.more_epochs(settings, run.rows) if unfinished else []
        if brief:
            yield "too_few_epochs", longer
            yield "too_few_epochs", remedies.full_training(settings, run.rows) * unfinished
        if too_few(run) and self.own.training_accuracy > self.ceiling.accuracy:
            return  # It fits what it has, and finer choices cannot be told from luck.
        for group in remedies.other_sizes(settings, run.holds, run.features):
            yield None, group
        yield "too_few_epochs", longer
        yield "rate_too_high", remedies.lower_rates(settings, run.rows)[:1]
        yield "rate_too_low", remedies.higher_rates(settings, run.rows)[:1]
        if run.history[-1].accuracy > self.ceiling.accuracy + LEAST_GAIN:
            yield "overfitting", remedies.distortions(settings, run.holds)
        short = run.history[-1].accuracy < self.ceiling.accuracy and not unfinished
        others = [remedy for remedy in self.quick if remedy.settings.model != settings.model]
        yield "too_simple" if short else "other_model", others

    def _best(self, cause: Cause | None, group: list[Remedy]) -> Remedy | None:
        """The one that helps most. One that reaches the ceiling spares the rest their trials."""
        helpful = []
        for remedy in self._affordable(group):
            if self._helps(cause, remedy):
                helpful.append(remedy)
                if self._trial(remedy).score > self.ceiling.score - LEAST_GAIN / 2:
                    break
        return max(helpful, key=lambda remedy: self._trial(remedy).score, default=None)

    def _direction(self, remedy: Remedy) -> Cause:
        """A change that helps by fitting the training rows better cures underfitting."""
        fits_better = self._trial(remedy).training_accuracy > self.own.training_accuracy
        return "too_simple" if fits_better else "overfitting"

    def _helps(self, cause: Cause | None, remedy: Remedy) -> bool:
        trial, accuracy = self._trial(remedy), self.run.history[-1].accuracy
        if not self._clearly_above(trial, self.own):
            return False
        if self.run.settings.balanced or accuracy < trial.accuracy:
            return True  # It does better on new rows than the run does on its own.
        cause = cause or self._direction(remedy)
        if cause in ("overfitting", "other_model", "unscaled", "pixels"):
            return self.bench.share >= SMALL_SAMPLE or trial.score > self.own.score + LARGE_GAIN
        # A trial has fewer rows and steps, so it may have fallen short where the run did not.
        return self.bench.share >= SMALL_SAMPLE and accuracy < trial.training_accuracy

    def _incurable(self) -> Finding:
        """No remedy helps, so whatever limits the run lies in its rows."""
        if self.run.rows < FEW_ROWS:  # Then every class is short of rows, and not just the rarest.
            return self._found(at_once(self.run).cause)
        if self._misses_a_class(self.own):
            return self._found("rare_class")
        if scarce_class(self.bench.counts) is not None:
            return self._found("scarce_class")
        if (plain := at_once(self.run).cause) != "untried":
            return self._found(plain)
        if self._clearly_above(self.ceiling, self.own) and self.bench.share >= SMALL_SAMPLE:
            return self._found("other_model")
        lead = self.ceiling.score - max(self.own.score, self.bench.guess.score)
        if lead >= LARGE_GAIN and not self._clearly_above(self.ceiling, self.own):
            return self._found("too_few_rows")
        best = max(self.own, self.ceiling, key=lambda trial: trial.score)
        sampled = self.bench.size < self.bench.m
        held = self.run.history[-1].held_accuracy or 0
        at_least = accuracy_interval(held, self.run.held_rows)[0] if held else 0
        beyond_trials = at_least > max(HIGH, best.accuracy)
        if best.score >= HIGH or beyond_trials or (sampled and held > best.accuracy + LEAST_GAIN):
            return self._found("sound")
        halved = self.bench.trial(best.settings, self.stop, part=0.5)
        if not sampled and best.score - halved.score > CLIMB and self._clearly_above(best, halved):
            return self._found("needs_more_rows")._replace(halved=halved)
        learnt = self._clearly_above(best, self.bench.guess)
        return self._found("noise" if learnt else "nothing_learnt")

    def _misses_a_class(self, trial: Trial) -> bool:
        if trial.said is None:
            return False
        return missed_class(self.bench.counts, self.bench.recalls(trial.said)) is not None

    def _clearly_above(self, first: Trial, second: Trial) -> bool:
        """The best of several trials flatters itself, so a standard error is taken off its gain."""
        gain = first.score - second.score - self.bench.standard_error(first, second)
        return gain >= LEAST_GAIN and self.bench.luck(first, second) < LUCK

    def _affordable(self, group: list[Remedy]) -> Iterable[Remedy]:
        """Those that can be tried on this bench, and would not make a short run long."""
        longest = max(waiting.LONG, 3 * seconds(self.run.settings, self.train, self.run.rows))
        for remedy in group:
            quick = seconds(remedy.settings, self.train, self.run.rows) <= longest
            if quick and affordable_rows(remedy.settings, self.train) >= self.bench.size:
                yield remedy

    def _trial(self, remedy: Remedy) -> Trial:
        return self.bench.trial(remedy.settings, self.stop)

    def _found(self, cause: Cause, remedy: Remedy | None = None) -> Finding:
        better = self._trial(remedy) if remedy else None
        return Finding(cause, self.bench, self.own, self.ceiling, remedy, better)
