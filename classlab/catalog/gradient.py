"""The settings that models trained by gradient have in common, and the time that they take."""

from collections.abc import Callable
from dataclasses import replace

import mlcore
from classlab.catalog.kinds import Setting
from mlcore.activations import ACTIVATIONS
from mlcore.losses import LOSSES
from mlcore.optim import optimizers

OPTIMIZERS = {"lbfgs": "Automatic"} | {
    name: kind.title for name, kind in optimizers.OPTIMIZERS.items()
}
MOST_EPOCHS = 5000.0
EPOCHS_TO_OPTIMUM = 100  # A linear model's work until its optimum, as passes through the rows.

LAYERS = (
    Setting(
        "hidden",
        "Hidden neurons",
        "How many neurons each hidden layer has: 25 makes one layer, and 25-50-25 makes three.",
        (128,),
        main=True,
    ),
    Setting(
        "activation",
        "Activation",
        "The activation function lets the network draw curved boundaries.",
        "relu",
        options=tuple(ACTIVATIONS),
        words=(("relu", "ReLU"),),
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
    "Regularisation (λ)",
    "The penalty on large weights. More gives a simpler model.",
    1.0,
    range=(0.0, 1e6),
    usual=(0.0, 0.01, 0.1, 1.0, 10.0, 100.0),
    sweep=(100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03),
    symbol="λ",
    main=True,
)
OPTIMIZER = Setting(
    "optimizer",
    "Optimiser",
    "How the weights go downhill. Automatic is L-BFGS, which picks the size of its own steps.",
    "lbfgs",
    options=tuple(OPTIMIZERS),
    main=True,
)
LEARNING_RATE = Setting(
    "learning_rate",
    "Learning rate",
    "The size of each step downhill.",
    0.5,
    range=(1e-8, 1e4),
    main=True,
)
DESCENT = (
    OPTIMIZER,
    LEARNING_RATE,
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
        "Passes through the training rows. The automatic optimiser stops once it can go no lower.",
        200.0,
        range=(0.0, MOST_EPOCHS),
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


def work(model: mlcore.Classifier, m: int, n: int, K: int) -> float:
    """The rows that it sees in all, times its weights and an allowance for each row."""
    plan, size = model.plan(m), model.count_parameters(n, K)
    linear = len(model.shapes(n, K)) == 1 and plan.optimizer == "lbfgs"
    epochs = min(plan.epochs, EPOCHS_TO_OPTIMUM) if linear else plan.epochs * plan.passes
    return epochs * m * (size + 1000)


def seconds_of(kind: type[mlcore.Classifier], reuse: int = 1) -> Callable[[int, int, int], float]:
    """The time at its default settings, where each weight is used about `reuse` times a row."""
    return lambda m, n, K: 1e-10 * reuse * work(kind(), m, n, K)
