"""What a run's own figures say about it, and the one change that is most likely to help."""

from typing import Any, NamedTuple

import numpy as np

from classlab.catalog import DATA
from classlab.experiment.settings import GRADIENT, MOST_UNITS
from classlab.figures.text import percent
from classlab.runs.record import Run, steps
from mlcore.metrics import accuracy_interval

GOOD = 0.9  # The training accuracy of a model that has room for its data.
HOLD_OUT = "Hold some rows out to judge the model."


class Diagnosis(NamedTuple):
    verdict: str
    sentence: str
    change: dict[str, Any]
    trouble: bool = True


def diagnose(run: Run) -> Diagnosis:
    """The first verdict that applies. Trouble with the steps hides everything else."""
    if not run.settings.kind.by_gradient:
        return _stalled(run) or _without_gradient(run)
    checks = _unstable, _slow, _overfitting, _stalled, _improving, _underfit
    if not (found := next(filter(None, (check(run) for check in checks)), None)):
        cost = f"The cost has settled at {run.history[-1].cost:.4g}"
        rest = f", with {_scores(run)}." if run.held_rows else f". {HOLD_OUT}"
        local = " That is a local minimum at best." * (not run.settings.kind.one_minimum)
        return Diagnosis("Converged", cost + rest + local, {}, trouble=False)
    change = {name: _within_range(name, value) for name, value in found.change.items()}
    return found._replace(change={n: v for n, v in change.items() if v != run.settings.value(n)})


def _within_range(name: str, value: Any) -> Any:
    if name not in GRADIENT or not (limits := GRADIENT[name].range):
        return value
    return type(limits[0])(float(f"{np.clip(value, *limits):.3g}"))


def _without_gradient(run: Run) -> Diagnosis:
    """What the accuracies show, and no more. Which setting would help is for a sweep to find."""
    last, scores = run.history[-1], f"gets {_scores(run)}."
    if run.outcome == "stopped":
        so_far = f"After {steps(last.epoch, run.step_name)} it {scores} Press Continue."
        return Diagnosis("Not finished", so_far, {}, trouble=False)
    if last.held_accuracy is None:
        return Diagnosis("Trained", f"It {scores} {HOLD_OUT}", {}, trouble=False)
    can_sweep = any(setting.sweep for setting in run.settings.kind.settings)
    advice = " The Sweep tab looks for better settings." * can_sweep
    if _ahead_beyond_luck(run) and last.accuracy > last.held_accuracy + 0.1:
        why = "Part of what it has learnt holds only for its own examples."
        return Diagnosis("Overfitting", f"It {scores} {why}{advice}", {})
    return Diagnosis("Trained", f"It {scores}{advice}", {}, trouble=False)


def _stalled(run: Run) -> Diagnosis | None:
    if run.outcome != "stalled":
        return None
    sentence = (
        f"After {steps(run.history[-1].epoch, run.step_name)} it found no way to go on, and could "
        f"not show that it had reached a minimum. It gets {_scores(run)}."
    )
    unscaled = not (run.images or run.settings.standardize)
    return Diagnosis("Stalled", sentence, {"standardize": True} if unscaled else {})


def _ahead_beyond_luck(run: Run) -> bool:
    """Whether the training accuracy lies above the held-out accuracy's 95% interval."""
    last, m = run.history[-1], min(run.held_rows, run.sample or run.held_rows)
    return last.accuracy > accuracy_interval(last.held_accuracy or 0, m)[1]


def _another_model(run: Run, model: str) -> dict[str, Any]:
    other = run.settings.but(model=model).recommended(run.rows)
    names = ("model", "optimizer", "learning_rate", "decay", "epochs", "batch_size", "passes")
    return {name: getattr(other, name) for name in names}


def _scores(run: Run) -> str:
    last = run.history[-1]
    held = f" and {percent(last.held_accuracy, 1)} on held-out rows" if run.held_rows else ""
    return f"{percent(last.accuracy, 1)} on training rows{held}"


def _cost_at(run: Run, share: float) -> float:
    epochs, costs = zip(*((point.epoch, point.cost) for point in run.history), strict=True)
    return float(np.interp(share * epochs[-1], epochs, costs))


def _unstable(run: Run) -> Diagnosis | None:
    settings, costs = run.settings, np.array([point.cost for point in run.history])
    if settings.optimizer == "lbfgs":
        return None
    rate = settings.learning_rate
    if run.outcome == "diverged" or costs[-1] > 2 * costs[0]:
        why = run.message or (
            f"The cost rose from {costs[0]:.3g} to {costs[-1]:.3g}: "
            f"steps of {rate:g} overshoot the bottom and land higher up."
        )
        # The penalty alone multiplies each weight by 1 − rate·λ/m at every step.
        safe = 0.5 * run.rows / settings.lam if settings.lam else np.inf
        usual = settings.recommended(run.rows, settings.optimizer).learning_rate
        return Diagnosis("Diverged", why, {"learning_rate": min(rate / 10, safe, usual)})
    late = costs[len(costs) // 3 :]
    rises = np.diff(late)[np.diff(late) > np.maximum(0.03 * late[:-1], 0.01 * costs[0])]
    if len(rises) >= max(2, 0.15 * len(late)):
        sentence = (
            f"The cost went up in {len(rises)} of the last {len(late) - 1} epochs: "
            f"steps of {rate:g} bounce across the valley."
        )
        return Diagnosis("Oscillating", sentence, {"learning_rate": rate / 5})
    return None


def _slow(run: Run) -> Diagnosis | None:
    first, middle, last = (_cost_at(run, share) for share in (0, 0.5, 1))
    steady = middle - last >= 0.4 * (first - middle) >= 0
    usual = run.settings.recommended(run.rows, run.settings.optimizer).learning_rate
    if run.settings.optimizer == "lbfgs" or run.settings.learning_rate > usual / 3:
        return None
    if not (steady and last > 0.4 * first):
        return None
    sentence = (
        f"The cost only crept from {first:.4g} to {last:.4g}, in nearly a straight line: "
        f"steps of {run.settings.learning_rate:g} are too small."
    )
    rate = max(10 * run.settings.learning_rate, usual / 10)
    return Diagnosis("Too slow", sentence, {"learning_rate": rate})


def _overfitting(run: Run) -> Diagnosis | None:
    last = run.history[-1]
    if last.held_accuracy is None or last.held_loss is None:
        return None
    best = min(run.history, key=lambda point: point.held_loss or 0)
    rising = last.held_loss > 1.15 * (best.held_loss or 0)
    linear = "hidden" in run.settings.ignored()
    wide = last.accuracy > last.held_accuracy + 0.1 and (last.accuracy > GOOD or not linear)
    if not (_ahead_beyond_luck(run) and (rising or wide)):
        return None
    since = f", and the held-out loss has risen since epoch {round(best.epoch, 2):g}" * rising
    sentence = f"It gets {_scores(run)}{since}. It is learning these examples by heart."
    if run.digits and not linear and not run.settings.augment:
        return Diagnosis("Overfitting", sentence, {"augment": True})
    if run.images and linear and not rising:  # Few examples: shared filters need fewer of them.
        return Diagnosis("Overfitting", sentence, _another_model(run, "convnet"))
    return Diagnosis("Overfitting", sentence, {"lam": max(1.0, 5 * run.settings.lam)})


def _improving(run: Run) -> Diagnosis | None:
    before, last, epochs = _cost_at(run, 0.75), run.history[-1].cost, run.history[-1].epoch
    falling = before - last > max(0.02 * before, 0.001 * run.history[0].cost)
    if run.outcome in ("optimum", "settled") or not (falling or epochs < 2):
        return None
    sentence = (
        f"The cost was still falling at the end, from {before:.4g} to {last:.4g} "
        "over the last quarter of the run."
        if epochs
        else "It was stopped before its first step."
    )
    if run.outcome == "stopped":
        return Diagnosis("Still improving", f"{sentence} Press Continue.", {}, trouble=False)
    return Diagnosis("Still improving", sentence, {"epochs": 3 * run.settings.epochs}, False)


def _underfit(run: Run) -> Diagnosis | None:
    settings, last = run.settings, run.history[-1]
    if last.accuracy >= GOOD:
        return None
    linear, own = "hidden" in settings.ignored(), settings.data not in DATA
    if own and not linear and last.accuracy > (last.held_accuracy or 1) + 0.03:
        return None  # It already fits more than it can repeat, so the limit lies in the data.
    change: dict[str, Any]
    if settings.lam > 1 and (settings.lam >= 30 or last.cost > 1.1 * last.loss):
        why, change = (
            f"λ = {settings.lam:g} keeps the weights too small",
            {"lam": settings.lam / 10},
        )
    elif linear and run.features <= 3 and settings.degree < 7:
        why, change = "its boundary cannot bend enough", {"degree": settings.degree + 3}
    elif linear:
        why, change = "a linear model may be too simple", _another_model(run, "network")
    else:
        wider = tuple(min(MOST_UNITS, max(32, 2 * units)) for units in settings.hidden or (1,))
        why, change = "the network may be too small", {"hidden": wider}
    if own and "lam" not in change:
        why += ", or else these features cannot tell the classes apart"
    sentence = f"The cost has settled, yet it gets only {_scores(run)}: {why}."
    return Diagnosis("Underfitting", sentence, change)
