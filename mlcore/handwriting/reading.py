"""A model's answer for one drawing, including the answers that are no digit."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcore.arrays import Array, as_rows
from mlcore.data.images import PIXELS
from mlcore.data.pipeline import threshold_of
from mlcore.refusal import Refusal

SURE = 0.7  # The least probability that counts as an answer.

Verdict = Literal["digit", "not sure", "nothing drawn"]


class Reading(NamedTuple):
    """A model's answer for one drawing."""

    digit: int | None  # The best guess, even when not sure. None if nothing is drawn.
    probabilities: Array  # Of the digits 0 to 9.
    verdict: Verdict

    @property
    def probability(self) -> float:
        """That of the best guess."""
        return float(self.probabilities[self.digit or 0])


def read(model: Any, row: ArrayLike) -> Reading:
    """What any model with `predict_proba` and digits for `classes_` makes of a row of 400."""
    X = as_rows(np.atleast_2d(row))
    if X.shape != (1, PIXELS):
        raise Refusal(f"A drawing is one row of {PIXELS} pixels, not shape {np.shape(row)}.")
    if not X.any():
        return Reading(None, np.full(10, 0.1), "nothing drawn")
    answer = model.predict_proba(X)[0]
    classes = np.asarray(model.classes_)
    if not np.isin(classes, np.arange(10).astype(classes.dtype)).all():
        raise Refusal("This model's classes are not the digits 0 to 9.")
    probabilities = np.zeros(10)
    probabilities[classes.astype(int)] = answer
    digit = int(model.predict(X)[0] if threshold_of(model) else probabilities.argmax())
    return Reading(digit, probabilities, "digit" if probabilities[digit] >= SURE else "not sure")
