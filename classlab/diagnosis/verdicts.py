"""A finding in words, with the figures that bear it out."""

from typing import NamedTuple

import numpy as np

from classlab.diagnosis import signs
from classlab.diagnosis.causes import LARGE_GAIN, LEAST_GAIN, LUCK, Cause, Finding, too_few
from classlab.diagnosis.remedies import Remedy
from classlab.diagnosis.trials import Trial
from classlab.experiment import Experiment
from classlab.experiment.imbalance import against_baseline, always, misses, scarce_class, untested
from classlab.experiment.notes import leaked, outvoted
from classlab.experiment.settings import Settings
from classlab.figures.text import percent
from classlab.runs import naming
from classlab.runs.naming import steps
from classlab.runs.record import Run
from classlab.runs.replay import Answers
from mlcore.arrays import Array
from mlcore.metrics import accuracy_interval

TITLES: dict[Cause, str] = {
    "stopped": "Stopped",
    "leak": "Copies have leaked across the split",
    "rate_too_high": "The learning rate is too high",
    "rate_too_low": "The learning rate is too low",
    "too_much_penalty": "The regularisation (λ) is too strong",
    "unscaled": "The features need standardising",
    "pixels": "Learnt features do better than pixels",
    "too_few_epochs": "Too few epochs",
    "too_simple": "Underfitting",
    "overfitting": "Overfitting",
    "other_model": "Another model can do better on this data",
    "rare_class": "A rare class is missed",
    "scarce_class": "Too few rows of a rare class",
    "not_converged": "Not converged",
    "too_few_rows": "Too few rows to tell",
    "needs_more_rows": "It needs more rows",
    "nothing_learnt": "No better than guessing",
    "noise": "Near the limit of this data",
    "sound": "No fault found",
    "untried": "Trained",
}
EXPLANATIONS: dict[Cause, str] = {
    "rate_too_high": "Its steps overshoot.",
    "rate_too_low": "Its steps are too small to get far.",
    "too_much_penalty": "The penalty keeps the weights too small to fit the data.",
    "unscaled": "Their scales differ too much for this model.",
    "pixels": "Every pixel changes when a thing moves or the light does.",
    "too_simple": "The model is too simple for this data.",
    "overfitting": "Part of what it has learnt holds only for its own examples.",
    "noise": "As far as these models can tell, the classes overlap.",
    "nothing_learnt": "No model that was tried finds a clear pattern in these features.",
}
LEAK = 0.05  # Copies of a smaller share of the held-out rows can add only a few points.
NO_TROUBLE: set[Cause] = {"stopped", "noise", "sound", "untried", "other_model"}


class Verdict(NamedTuple):
    """What is said of a run, why, and the settings that may do better."""

    id: Cause
    title: str
    sentence: str  # What this run did, and why.
    evidence: str  # What the trials showed.
    trouble: bool
    remedy: Settings | None
    remedy_label: str


def verdict(run: Run, finding: Finding, rows: Experiment | None, said: Answers | None) -> Verdict:
    """`said` are the run's last answers for its `rows`. Both are None if its data is gone."""
    cause, remedy = finding.cause, finding.remedy
    trained = run.outcome != "stopped" and not signs.rose(run)
    if rows and trained and (copied := leaked(rows, run.settings)) > LEAK * run.held_rows:
        return _leak(run, copied)
    label = _label(remedy, run.settings) if remedy else ""
    missed, rare, unjudged, scores = "", "", "", _accuracy(run) + "."
    if rows and said:
        judged = rows.train, rows.judged[0].y[said.places], said.said
        missed, rare = misses(*judged, _side(run)), misses(*judged, _side(run), any_rare=True)
        scores, unjudged = _scores(run, rows, *judged[1:]), untested(rows.train, rows.held.y)
        if cause == "rare_class" and not missed and finding.bench and finding.own:
            answers = np.asarray(finding.own.said)
            missed = misses(rows.train, finding.bench.y, answers, "validation")
    hold_out = "Hold some rows out to judge the model." * (not run.held_rows)
    title = "Training diverged" if run.outcome == "diverged" else TITLES[cause]
    if cause == "other_model" and not missed:  # Nothing is wrong, so how well it did comes first.
        title, scores = scores.removesuffix("."), f"{title}."
    why = outvoted(run.settings, run.rows) or _explanation(run, cause, rows)
    if cause in ("rare_class", "scarce_class") and not remedy:  # It may not be the only trouble.
        why = f"{why} {_memorised(run)}".strip()
    if cause == "noise" and ((memorised := _memorised(run)) or _trails(finding)):
        title, why = "No change clearly helps", f"{memorised} {why}".strip()
    if cause == "too_few_rows" and not too_few(run):  # Only the trials were left in doubt.
        title, why = "No change clearly helps", f"{_memorised(run)} {why}".strip()
    sentences = missed or rare, why, scores, unjudged, signs.ending(run), hold_out
    return Verdict(
        cause,
        title,
        " ".join(filter(None, sentences)),
        _evidence(finding, label),
        bool(missed or unjudged) or cause not in NO_TROUBLE,
        remedy.settings if remedy else None,
        label,
    )


def _leak(run: Run, copied: int) -> Verdict:
    """Trials would be misled by the same copies, so none is quoted."""
    sentence = (
        f"{_accuracy(run)}, but {copied:,} of those {run.held_rows:,} have a copy among the "
        "training rows, so part of that score may be memory."
    )
    together = run.settings.but(group_copies=True)
    return Verdict("leak", TITLES["leak"], sentence, "", True, together, "keeping copies together")


def _memorised(run: Run) -> str:
    last = run.history[-1]
    if last.held_accuracy is None or last.accuracy - last.held_accuracy < LARGE_GAIN:
        return ""
    return (
        f"It gets {percent(last.accuracy, 1)} on its own training rows, which is much more than on "
        "others, so it has learnt some of their noise."
    )


def _trails(finding: Finding) -> bool:
    """Whether a quick model was ahead, even if only by luck."""
    own, ceiling = finding.own, finding.ceiling
    return bool(own and ceiling and ceiling.score - own.score >= LEAST_GAIN)


def _label(remedy: Remedy, own: Settings) -> str:
    words = {name: naming.describe(name, remedy.settings, {}) for name in remedy.names}
    if "model" in words and remedy.settings.model == own.model:
        words["model"] = "this model's usual settings"
    return " and ".join(words.values())


def _side(run: Run) -> str:
    return "held-out" if run.held_rows else "training"


def _explanation(run: Run, cause: Cause, rows: Experiment | None) -> str:
    first, last = run.history[0], run.history[-1]
    if cause == "stopped":
        return f"It has not finished after {steps(last.epoch, run.step_name)}: press Continue."
    if cause == "rate_too_high" and signs.rose(run):
        return run.message or f"The cost rose from {first.cost:.3g} to {last.cost:.3g}."
    if cause == "scarce_class" and rows:
        k = scarce_class(sizes := np.bincount(rows.train.y)) or 0
        has = f"“{rows.train.class_names[k]}” has {steps(int(sizes[k]), 'training row')}"
        return f"{has}, which is too few to tell whether it has been learnt."
    if cause == "too_few_rows":
        if last.held_accuracy is None:
            return f"{run.rows:,} rows cannot show how it would do on new ones."
        m = len(rows.distinct) if rows else run.held_rows
        low, high = accuracy_interval(last.held_accuracy, m)
        copies = f" ({m:,} without copies)" * (m < run.held_rows)
        return (
            f"With {run.rows:,} to learn from and {run.held_rows:,} held out{copies}, its true "
            f"accuracy may be anywhere from {low:.0%} to {high:.0%}."
        )
    return EXPLANATIONS.get(cause, "")


def _accuracy(run: Run) -> str:
    last = run.history[-1]
    accuracy = last.accuracy if last.held_accuracy is None else last.held_accuracy
    return f"It gets {percent(accuracy, 1)} on {_side(run)} rows"


def _scores(run: Run, rows: Experiment, y: Array, said: Array) -> str:
    """Equal class weights give up plain accuracy on purpose, so it is no way to judge them."""
    score, baseline = against_baseline(rows.train, y, said, run.settings.balanced)
    gets = _accuracy(run)
    if run.settings.balanced:
        gets = f"Its balanced accuracy on {_side(run)} rows is {percent(score, 1)}"
    if score <= baseline:
        link = "which is no better than"
    elif accuracy_interval(score, min(len(y), len(rows.distinct)))[0] <= baseline:
        link = "which is not clearly better than"
    else:
        link = "against"
    return f"{gets}, {link} {percent(baseline, 1)} for {always(rows.train)}."


def _evidence(finding: Finding, label: str) -> str:
    _, bench, own, ceiling, _, better, halved = finding
    if not (bench and own and ceiling):
        return ""
    even = bench.counts[bench.counts > 0].min() >= 0.98 * bench.counts.max()
    trials = f"In trials on {bench.rows:,} training rows, judged on others that were set aside,"
    got = f"got {percent(own.score, 1)}{' balanced accuracy' * (not even)}"
    start = f"{trials} these settings {'failed' if own.said is None else got}"
    if better:
        besides = _besides(finding.cause, own, better)
        return f"{start}, and “{label}” got {percent(better.score, 1)}{besides}."
    best = f"the best of four quick models ({ceiling.settings.kind.title})"
    if ceiling.settings.sees_learnt and not own.settings.sees_learnt:
        best = "the same model on learnt features"
    curve = (
        f" With half those rows, the better one got {percent(halved.score, 1)}." if halved else ""
    )
    ahead = _trails(finding) and bench.luck(ceiling, own) >= LUCK
    luck = " That gap may be luck." * ahead
    return f"{start}, and {best} got {percent(ceiling.score, 1)}.{luck}{curve}"


def _besides(cause: Cause, own: Trial, better: Trial) -> str:
    """What else a remedy changes, where its score does not tell the whole story."""
    if cause == "rare_class" and better.accuracy < own.accuracy:
        return ", at the price of more false alarms"
    if cause in ("rate_too_high", "rate_too_low") and own.said is not None:
        return f", at a cost of {better.cost:.3g} instead of {own.cost:.3g}"
    return ""
