"""The catalog's models that can learn from points, and the settings that stand beside each."""

from dataclasses import replace
from typing import Any

import numpy as np

import mlcore
from classlab.catalog import MODELS, Kind, Setting, gradient
from classlab.catalog.kinds import write
from classlab.play.scene import Scene

STOPS = 9  # On the slider of a setting that names no values of its own.
# A small network that is watched as it learns wants smooth neurons, and a rate to play with.
NETWORK_RATE = replace(
    gradient.LEARNING_RATE,
    default=0.01,
    usual=(0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0),
)
NETWORK_ACTIVATION = "tanh"


def kinds() -> dict[str, Kind]:
    return {name: kind for name, kind in MODELS.items() if kind.for_tables}


def is_network(kind: Kind) -> bool:
    return issubclass(kind.model, mlcore.NeuralNet)


def knobs(kind: Kind) -> list[Setting]:
    """Its main settings. How it goes downhill is left to the model, and layers to the diagram."""
    apart = {setting.keyword for setting in (*gradient.DESCENT, *gradient.LAYERS)}
    own = [s for s in kind.settings if not (kind.by_gradient and s.keyword in apart)]
    shown = [s for s in own if s.main] or own[:2]
    if is_network(kind):
        activation = next(s for s in gradient.LAYERS if s.keyword == "activation")
        shown += [NETWORK_RATE, replace(activation, default=NETWORK_ACTIVATION)]
    return shown


def stops(setting: Setting) -> dict[str, Any]:
    """The values that its control offers, by their text. The default is always among them."""
    values = list(setting.usual or setting.sweep)
    if not values and setting.range:
        whole = isinstance(setting.range[0], int)
        evenly = np.linspace(*setting.range, STOPS).tolist()
        values = [round(value, None if whole else 6) for value in evenly]
    if isinstance(setting.default, bool):
        values = [False, True]
    values = [*values, *setting.options, setting.default]
    if all(isinstance(value, int | float) for value in values):
        values.sort()
    return {write(value): value for value in values}


def make_model(scene: Scene, name: str) -> Any:
    """The unfitted model. A setting that its control does not offer stays at its default."""
    kind, chosen = MODELS[name], scene.settings.get(name, {})
    keywords = {} if kind.by_gradient else kind.defaults
    keywords |= {s.keyword: stops(s).get(chosen.get(s.keyword, ""), s.default) for s in knobs(kind)}
    if is_network(kind):
        keywords |= {"hidden": scene.hidden, "optimizer": "adam", "batch_size": None}
    return kind.model(**keywords)
