"""The settings that models trained by gradient have in common, and the time that they take."""

from collections.abc import Callable
from dataclasses import replace

import mlcore
from classlab.catalog.kinds import Setting
from mlcore.activations import ACTIVATIONS
from mlcore.losses import LOSSES
from mlcore.optim import optimizers

OPTIMIZERS = {"lbfgs": "L-BFGS"} | {
    name: kind.title for name, kind in optimizers.OPTIMIZERS.items()
}

LAYERS = (
    Setting(
        "hidden",
        "Hidden layers",
        "The number of neurons in each hidden layer, such as 25 or 25-50-25.",
        (128,),
        main=True,
    ),
    Setting(
        "activation",
        "Activation",
        "The activation function lets the network draw curved boundaries.",
        "relu",
        options=tuple(ACTIVATIONS),
    ),
    Setting(
        "outputs",
        "Outputs",
        "Softmax shares out one probability; the course uses a sigmoid for each class.",
        "softmax",
        options=tuple(LOSSES),
    ),
)
PENALTY = Setting(
    "lam",
    "λ",
    "The penalty on large weights. More gives a simpler model.",
    1.0,
    range=(0.0, 1e6),
    usual=(0.0, 0.01, 0.1, 1.0, 10.0, 100.0),
    sweep=(100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03),
    main=True,
)
DESCENT = (
    Setting(
        "optimizer",
        "Optimiser",
        "How the weights go downhill. L-BFGS picks its own steps, on the full batch.",
        "lbfgs",
        options=tuple(OPTIMIZERS),
        main=True,
    ),
    Setting(
        "learning_rate",
        "Learning rate",
        "The size of each step. L-BFGS picks its own, so it ignores this.",
        0.5,
        range=(1e-8, 1e4),
        main=True,
    ),
    Setting(
        "decay",
        "Rate decay",
        "After t steps, the learning rate is divided by 1 + decay × t.",
        0.0,
        range=(0.0, 1.0),
    ),
    Setting(
        "epochs",
        "Epochs",
        "Passes through the training rows. L-BFGS stops early once it can go no lower.",
        200.0,
        range=(0.0, 5000.0),
        main=True,
    ),
    Setting(
        "batch_size", "Batch size", "Rows for each step. 0 uses all of them.", 0, range=(0, 10**6)
    ),
    Setting(
        "passes",
        "Passes per epoch",
        "How many passes through the rows are counted as one epoch.",
        1,
        range=(1, 1000),
    ),
)


def settings_of(model: type[mlcore.Classifier]) -> tuple[Setting, ...]:
    """Those of the settings above that this model takes, with its own default for λ."""
    layers = tuple(setting for setting in LAYERS if hasattr(model, setting.keyword))
    return (replace(PENALTY, default=model.lam), *layers, *DESCENT)


def seconds_of(kind: type[mlcore.Classifier], reuse: int = 1) -> Callable[[int, int, int], float]:
    """The time follows the rows seen, times the weights, each of which is used `reuse` times."""

    def seconds(m: int, n: int, K: int) -> float:
        model = kind()
        size = sum(units * width for units, width in model.shapes(n, K))
        return 1e-10 * min(model.plan(m).epochs, 100) * m * (size * reuse + 1000)

    return seconds
