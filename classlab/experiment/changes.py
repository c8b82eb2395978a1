"""What follows when one setting changes: the others adapt, unless the user chose them by hand."""

from collections import defaultdict
from typing import Any

import mlcore
from classlab.catalog import TEXT_MODEL, gradient
from classlab.experiment.presets import PRESETS
from classlab.experiment.rows import load, training_rows
from classlab.experiment.settings import DATA_NAMES, Settings
from classlab.workspace.items import Workspace
from mlcore.pictures.rows import has_learnt

# The values that the − and + buttons go through. Any other value can be typed.
_ONE_THREE_TEN = [float(f"{digit}e{power}") for power in range(-8, 7) for digit in (1, 3)]
LADDERS = {
    "lam": [0.0, *(value for value in _ONE_THREE_TEN if 1e-4 <= value <= 1e6)],
    "learning_rate": [value for value in _ONE_THREE_TEN if value <= 1e4],
}


def climb(name: str, value: float, rungs: int) -> float:
    """The value this many rungs up the setting's ladder, or down it, as far as it goes."""
    further = [rung for rung in LADDERS[name] if (rung - value) * rungs > 0]
    return [value, *sorted(further, reverse=rungs < 0)][min(abs(rungs), len(further))]


def presumed_by_hand(new: Settings, old: Settings, by_hand: set[str]) -> set[str]:
    """Which of the settings from a link or a run were somebody's choice. A classic's are not."""
    if new == old:
        return by_hand
    if any(new == preset.settings for preset in PRESETS.values()):
        return set()
    usual = _usual(new)
    if issubclass(model := new.kind.model, mlcore.Classifier):
        usual["optimizer"] = model.usual_optimizer
    unusual = {name for name, value in usual.items() if new.value(name) != value}
    shared = by_hand & new.offered.keys() & old.offered.keys()
    return unusual | {name for name in shared if new.value(name) == old.value(name)}


def _usual(settings: Settings) -> dict[str, Any]:
    """What a new model or data set goes back to, unless it was chosen by hand."""
    lam = {"lam": settings.kind.defaults["lam"]} if settings.kind.by_gradient else {}
    return lam | {"held_out": Settings.held_out}


def changed(
    old: Settings, by_hand: set[str], name: str, value: Any, workspace: Workspace
) -> tuple[Settings, set[str]]:
    """The settings after this change, and the names of those that were chosen by hand.

    A new data set, model or optimiser brings training settings that suit it.
    """
    new, by_hand = old.but(**{name: value}, last_step=Settings.last_step), by_hand | {name}
    if name not in ("data", "model", "optimizer"):
        return new, by_hand
    if name == "data":
        new = _for_new_data(new, workspace)
    data = load(new, workspace)
    if data.pictured and not has_learnt(data.X):
        new = new.but(learnt_features=False)
    if data.messages and (name == "data" or not new.kind.suits(data)):
        new = new.but(model=TEXT_MODEL)
    elif not new.kind.suits(data):
        new = new.but(model="bayes" if new.kind.text_only else "network")
    if new.model != old.model:
        by_hand = (by_hand & new.offered.keys()) - {"optimizer", *dict(old.own)}
    if name != "optimizer":
        new = new.but(**{key: usual for key, usual in _usual(new).items() if key not in by_hand})
    optimizer = new.optimizer if "optimizer" in by_hand else None
    return new.recommended(training_rows(data, new), optimizer), by_hand


class Typed:
    """Settings chosen by hand, which wait while a model that has no use for them is in place."""

    def __init__(self) -> None:
        self._waiting: defaultdict[str, dict[str, Any]] = defaultdict(dict)

    def _of(self, settings: Settings) -> dict[str, Any]:
        """Models that learn by gradient share their settings. Any other has its own."""
        return self._waiting["" if settings.kind.by_gradient else settings.model]

    def set_aside(self, settings: Settings, by_hand: set[str]) -> None:
        adapting = {setting.keyword for setting in gradient.DESCENT}
        names = (by_hand & settings.kind.defaults.keys()) - adapting
        self._of(settings).update({name: settings.value(name) for name in names})

    def bring_back(self, settings: Settings, by_hand: set[str]) -> tuple[Settings, set[str]]:
        waiting = self._of(settings)
        back = {name: waiting.pop(name) for name in settings.kind.defaults if name in waiting}
        return settings.but(**back), by_hand | back.keys()


def _for_new_data(settings: Settings, workspace: Workspace) -> Settings:
    """Nothing that was said of the last data set's rows carries over, but a share to hold out."""
    kept = ("data", "size", "noise", "held_out", "seed")
    usual = {name: getattr(Settings, name) for name in DATA_NAMES if name not in kept}
    saved = {item.id: item.details for item in workspace.items("data")}.get(settings.data, {})
    usual |= {name: saved[name] for name in ("standardize", "fill") if name in saved}
    return settings.but(held_out=settings.held_out or Settings.held_out, **usual)
