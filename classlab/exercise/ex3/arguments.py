"""Values for the parameters that the starter lacks, and right answers to a student's own calls."""

from typing import Any

import numpy as np

from classlab.exercise.conventions import Attempt
from classlab.exercise.ex3.habits import K, has_ones
from classlab.exercise.ex3.names import LAYERS
from classlab.exercise.tasks import Task, Values


class _Layers(list[Any]):
    """The two layers as a list, which also answers to their names, as the course's file does."""

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(LAYERS.index(key) if key in LAYERS else key)


def extras_for(values: Values) -> Values:
    extras: Values = {"rate": 0.8, "steps": 300, "tolerance": 1e-9, "method": "CG", "quiet": False}
    extras |= {"unknown": 1, "num_labels": K, "classes": np.arange(1, K + 1)}
    schedule = ("rate", "steps") if "steps" in values else ()
    extras |= {"wants_gradient": True, "overruled": ("wants_gradient", *schedule)}
    if "X" in values:
        m, n = len(values["X"]), values["X"].shape[-1]
        ones = has_ones(values["X"])
        extras |= {"m": m, "n": n - ones, "theta": np.zeros(n + (not ones))}
        extras["y"] = np.ones(m)
        pixels, labels = np.asarray(values["X"])[..., int(ones) :], values.get("y", np.ones(m))
        extras["mat"] = values | {"X": pixels, "y": np.reshape(np.asarray(labels), (-1, 1))}
    if "all_theta" in values:
        extras["theta"] = values["all_theta"]
    if "Theta1" in values:
        extras["Thetas"] = _Layers([values["Theta1"], values["Theta2"]])
    return extras


def stand_in(attempt: Attempt, task: Task, values: Values) -> Any:
    """The right answer, whether or not X has its ones, and for one example or many."""
    values = {"lam": 0.0} | values
    if "Thetas" in values:
        values["Theta1"], values["Theta2"] = values["Thetas"]
    if "X" in values and "X" in task.parameters:
        X = np.atleast_2d(np.asarray(values["X"]).squeeze())
        takes_ones = task.parameters[0] == "theta"
        weights = values[task.parameters[0]]
        width = np.size(weights) if takes_ones else np.shape(weights)[1] - 1
        X = np.insert(X, 0, 1, axis=1) if X.shape[1] == width - 1 else X
        values = values | {"X": X[:, 1:] if X.shape[1] == width + 1 else X}
    return task.references[0](*(values[role] for role in task.parameters))
