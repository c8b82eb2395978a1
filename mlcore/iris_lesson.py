"""The classic softmax lesson on Iris: its split, its starting point and what it printed.

The lesson descends the softmax cross-entropy, but prints the binary cross-entropy summed over the
classes, and does so just before each epoch's last step.
"""

import numpy as np

from mlcore.classifier import Classifier
from mlcore.data.datasets import Dataset, load_iris
from mlcore.data.splits import one_hot
from mlcore.metrics import binary_cross_entropy
from mlcore.models.linear import Softmax
from mlcore.training import train

LEARNING_RATE, EPOCHS, STEPS_PER_EPOCH = 0.01, 20, 100

# fmt: off
HELD_OUT_ROWS = np.array([
    1, 70, 107, 149, 76, 75, 15, 67, 130, 74, 129, 93, 140, 64, 44, 54, 27, 2, 101, 87, 43, 5,
    39, 79, 120, 20, 33, 6, 4, 69,
])
TRAINING_ROWS = np.array([
    10, 102, 73, 34, 63, 116, 47, 7, 29, 53, 106, 104, 94, 24, 121, 30, 112, 58, 131, 60, 132,
    115, 108, 136, 127, 59, 41, 143, 100, 119, 109, 9, 134, 148, 122, 28, 55, 56, 144, 51, 19,
    36, 95, 91, 88, 72, 142, 118, 78, 99, 114, 89, 3, 126, 86, 83, 61, 46, 105, 81, 97, 117, 57,
    26, 80, 42, 92, 110, 133, 17, 90, 135, 111, 124, 141, 145, 96, 71, 113, 49, 35, 45, 21, 32,
    128, 68, 125, 25, 37, 98, 147, 0, 137, 82, 66, 31, 62, 138, 123, 77, 22, 18, 139, 48, 85,
    50, 38, 23, 84, 8, 14, 13, 11, 103, 146, 65, 16, 40, 12, 52,
])
# A row for each species: its bias, then its four weights.
START = np.array([
    [0, 0.91057411, -1.73159604, 0.25916453, 0.65316311],
    [0, -0.19227925, -0.28523107, -0.78849773, 0.02460387],
    [0, -0.15662074, -0.57448763, -1.70533646, -0.71892338],
])
PUBLISHED_LOSS = (
    2.48, 1.56, 1.23, 1.09, 1.0, 0.94, 0.89, 0.85, 0.81, 0.78, 0.75, 0.73, 0.7, 0.68, 0.66,
    0.64, 0.63, 0.61, 0.6, 0.58,
)
PUBLISHED_ACCURACY = (  # per cent
    13.33, 66.67, 67.5, 70.83, 75.83, 83.33, 89.17, 90.0, 92.5, 94.17, 95.0, 95.83, 95.83,
    96.67, 96.67, 96.67, 96.67, 96.67, 96.67, 96.67,
)
# fmt: on


def printed_loss(model: Classifier, data: Dataset) -> float:
    """The mean over rows of −Σₖ [y log p + (1 − y) log(1 − p)]"""
    losses = binary_cross_entropy(one_hot(data.y), model.predict_proba(data.X))
    return float(losses.sum(axis=1).mean())


def printed_table() -> list[tuple[float, float]]:
    """Run the lesson, and return each epoch's loss and accuracy as the lesson measures them."""
    data = load_iris().take(TRAINING_ROWS)
    steps = EPOCHS * STEPS_PER_EPOCH
    model = Softmax(lam=0, optimizer="gd", learning_rate=LEARNING_RATE, epochs=steps)
    table = []
    for step in train(model, data.X, data.y, start=START):
        if (step.epoch + 1) % STEPS_PER_EPOCH == 0:
            table.append((printed_loss(model, data), step.accuracy))
    return table
