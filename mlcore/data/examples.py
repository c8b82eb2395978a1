"""Labelled rows as a model learns from them: checked, numbered by class, and perhaps weighted."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcore import scikit_learn
from mlcore.arrays import Array, Rows
from mlcore.refusal import Refusal, number

ClassWeight = Mapping[Any, float] | Literal["balanced"] | None
MANY_CLASSES = 20  # More numbers than this, as labels, are suspected of being a measurement.
FEW_ROWS = 5  # A class needs about this many rows to look like one.
GROWTH = 1.5  # Of each sample over the one before, for a model that is watched as rows are added.


class Examples(NamedTuple):
    """Rows X, and their classes y as the numbers 0 to K − 1. Every class has a row."""

    X: Array
    y: Array
    weights: Array | None = None  # All above 0. A row of weight 3 counts as three copies of it.

    def take(self, rows: Rows) -> "Examples":
        return Examples(
            self.X[rows], self.y[rows], None if self.weights is None else self.weights[rows]
        )


def check_examples(
    X: Array, labels: ArrayLike, sample_weight: ArrayLike | None, class_weight: ClassWeight
) -> tuple[Array, Examples]:
    """The classes and the examples. A row of weight 0 is left out."""
    m = X.shape[0]
    classes, y = encode_labels(labels, m)
    if sample_weight is None and class_weight is None:
        return classes, Examples(X, y)
    weights = np.ones(m) if sample_weight is None else _sample_weights(sample_weight, m)
    weights = weights * _class_weights(class_weight, classes, np.bincount(y, weights))[y]
    if weights.all():
        return classes, Examples(X, y, weights)
    kept = np.flatnonzero(weights)
    if not len(kept):
        raise Refusal("Every row's weight is zero, so there is nothing to learn from.")
    classes, y = encode_labels(classes[y[kept]], len(kept))
    return classes, Examples(X[kept], y, weights[kept])


def encode_labels(labels: ArrayLike, m: int) -> tuple[Array, Array]:
    """The distinct labels in order, and each row's position among them."""
    y = np.asarray(labels)
    # In a list with text, NumPy turns NaN into the text "nan".
    if y.dtype.kind == "U" and isinstance(labels, list) and any(k != k for k in labels):
        raise Refusal("Some labels are missing: remove those rows first.")
    if y.shape not in ((m,), (m, 1)):
        raise Refusal(f"y should be a 1d array, and must hold {m} labels, not shape {y.shape}.")
    if y.ndim == 2:
        scikit_learn.warn_of_a_column_of_labels()
    try:
        classes, positions, sizes = np.unique(y.ravel(), return_inverse=True, return_counts=True)
    except TypeError:
        raise Refusal("The labels mix text with numbers or missing values.") from None
    if (classes != classes).any() or (classes.dtype.kind == "f" and np.isinf(classes).any()):
        raise Refusal("Some labels are missing or infinite: remove those rows first.")
    if len(classes) < 2:
        raise Refusal(f"There is only one class, {classes[0]}, and learning needs two classes.")
    if _is_measurement(np.array(classes.tolist()), sizes):
        raise Refusal(
            f"y looks like a continuous measurement, with {len(classes):,} different values in "
            f"{m:,} rows: group it into a few classes, or pass it as text if these are classes."
        )
    return classes, positions


def _is_measurement(values: Array, sizes: Array) -> bool:
    if values.dtype.kind not in "iuf" or len(values) <= FEW_ROWS:
        return False
    many, rare = len(values) > MANY_CLASSES, np.median(sizes) < FEW_ROWS
    if (values % 1).any():
        return many or np.median(sizes) == 1
    counted_off = float(values[-1]) - float(values[0]) < 2 * len(values)  # Such as 0, 1, 2, …
    return many and rare and not counted_off


def _sample_weights(given: ArrayLike, m: int) -> Array:
    weights = np.asarray(given)
    if weights.shape != (m,) or weights.dtype.kind not in "biuf":
        raise Refusal(f"sample_weight must be {m} numbers, one for each row.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise Refusal("Every sample_weight must be finite, and 0 or more.")
    return weights.astype(np.float64)


def _class_weights(class_weight: ClassWeight, classes: Array, totals: Array) -> Array:
    """Each class's factor. "balanced" gives every class the same total weight."""
    if class_weight is None:
        return np.ones(len(classes))
    if isinstance(class_weight, Mapping):
        labels = classes.tolist()
        if set(class_weight) - set(labels) and set(labels) - set(class_weight):
            raise Refusal(f"class_weight must be given by label, such as {labels[0]!r}.")
        return np.array([number("A class's weight", class_weight.get(k, 1)) for k in labels])
    if not isinstance(class_weight, str) or class_weight != "balanced":
        raise Refusal(f'class_weight must be "balanced" or a dict, not {class_weight!r:.40}.')
    return totals.sum() / max(np.count_nonzero(totals), 1) / np.where(totals > 0, totals, np.inf)


def first_examples(y: Array, count: int) -> Array:
    """The numbers of `count` rows: the earliest of each class, in the classes' proportions."""
    by_class, sizes = np.argsort(y, kind="stable"), np.bincount(y)
    place = np.arange(len(y)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return np.sort(by_class[np.argsort(place / np.repeat(sizes, sizes), kind="stable")[:count]])


def growing_samples(examples: Examples, watched: bool) -> Iterator[Examples]:
    """More and more of the examples, from one of each class to all of them.

    A model that learns in one go can be watched this way. Unwatched, it gets only the whole.
    """
    count = int(examples.y.max()) + 1
    while watched and count < len(examples.y):
        yield examples.take(first_examples(examples.y, count))
        count = int(np.ceil(GROWTH * count))
    yield examples
