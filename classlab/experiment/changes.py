"""What follows when one setting changes: the others adapt, unless the user chose them by hand."""

from typing import Any

from classlab import catalog
from classlab.experiment.presets import PRESETS
from classlab.experiment.rows import load
from classlab.experiment.settings import Settings
from classlab.workspace.items import Workspace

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
    model = catalog.MODELS[new.model].model
    usual = {"lam": model.lam, "optimizer": model.usual_optimizer, "held_out": Settings.held_out}
    unusual = {name for name, value in usual.items() if getattr(new, name) != value}
    return unusual | {name for name in by_hand if getattr(new, name) == getattr(old, name)}


def changed(
    old: Settings, by_hand: set[str], name: str, value: Any, workspace: Workspace
) -> tuple[Settings, set[str]]:
    """The settings after this change, and the names of those that were chosen by hand.

    A new data set, model or optimiser brings training settings that suit it.
    """
    new, by_hand = old.but(**{name: value}), by_hand | {name}
    if name not in ("data", "model", "optimizer"):
        return new, by_hand
    if name == "data":
        new = _for_new_data(new, workspace)
    data = load(new, workspace)
    if catalog.MODELS[new.model].images_only and not data.images:
        new = new.but(model="network")
    if new.model != old.model:
        by_hand -= {"optimizer"}
    if name != "optimizer":
        usual = {"lam": catalog.MODELS[new.model].model.lam, "held_out": Settings.held_out}
        new = new.but(**{key: usual[key] for key in usual.keys() - by_hand})
    m = catalog.MNIST_TRAINING_ROWS if new.data == "mnist" else len(data.y) * (1 - new.held_out)
    optimizer = new.optimizer if "optimizer" in by_hand else None
    return new.recommended(max(1, round(m)), optimizer), by_hand


def _for_new_data(settings: Settings, workspace: Workspace) -> Settings:
    """Nothing that was said of the last data set's rows carries over, but a share to hold out."""
    names = ("columns", "degree", "iris_lesson", "augment", "group_copies", "standardize", "fill")
    usual = {name: getattr(Settings, name) for name in names}
    saved = {item.id: item.details for item in workspace.items("data")}.get(settings.data, {})
    usual |= {name: saved[name] for name in ("standardize", "fill") if name in saved}
    return settings.but(held_out=settings.held_out or Settings.held_out, **usual)
