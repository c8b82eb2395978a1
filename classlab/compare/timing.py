"""Time a model in the same way, whichever side it is from."""

import os
import sys
import time
from typing import Any, NamedTuple

from classlab.catalog.calls import Call
from mlcore.arrays import Array

# Processor time leaves out other programs' work, but on Windows it ticks only every 16 ms.
CLOCK = time.perf_counter if os.name == "nt" else time.process_time
MOST_TRIES = 3
BRIEF = 0.1  # Seconds. A shorter try is repeated, because cold caches are much of its time.
LONG = 20  # Seconds. An import adds too little to a longer try to be worth another.


class Timed(NamedTuple):
    """A fitted model, its predictions, and how long each took."""

    model: Any
    predicted: Array
    fit_seconds: float
    predict_seconds: float


def fit_and_predict(call: Call, X: Array, y: Array, X_new: Array) -> Timed:
    """Fit the model and predict new rows. The times are the best of a few tries, less imports."""
    fits, predictions = [], []
    for _ in range(MOST_TRIES):
        model, modules, began = call.build(), len(sys.modules), CLOCK()
        model.fit(X, y)
        fitted = CLOCK()
        predicted = model.predict(X_new)
        ended = CLOCK()
        fits.append(fitted - began)
        predictions.append(ended - fitted)
        if ended - began > (BRIEF if len(sys.modules) == modules else LONG):
            break
    return Timed(model, predicted, min(fits), min(predictions))
