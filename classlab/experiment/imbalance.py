"""What an accuracy hides: the baseline below it, and a rare class that is missed."""

import numpy as np

import mlcore
from classlab.tables.wording import quoted
from mlcore.arrays import Array

RARE = 1 / 3  # Of the commonest class's rows.
SCARCE = 5  # Training rows.
SHORTFALL = 0.2  # How much less often than the commonest class a missed one is found.


def missed_class(sizes: Array, recalls: Array, shortfall: float = SHORTFALL) -> int | None:
    """The rare class that is found least often, if that is clearly less than the commonest is."""
    behind = (sizes <= RARE * sizes.max()) & (recalls < recalls[sizes.argmax()] - shortfall)
    return int(np.where(behind, recalls, np.inf).argmin()) if behind.any() else None


def scarce_class(sizes: Array) -> int | None:
    """The rarest class, if it has so few rows that no trial can say whether it is found."""
    k = int(np.where(sizes > 0, sizes, np.inf).argmin())
    return k if sizes[k] < SCARCE and sizes[k] <= RARE * sizes.max() else None


def always(train: mlcore.Dataset) -> str:
    """The baseline, in words."""
    return f"always answering “{train.class_names[mlcore.metrics.commonest(train.y)]}”"


def misses(train: mlcore.Dataset, y: Array, said: Array, side: str, any_rare: bool = False) -> str:
    """A sentence on the rare class that these answers miss, if there is one.

    `side` says which rows they are for, such as "held-out". With `any_rare`, the rare class that
    fares worst is reported even if it is found well.
    """
    K = len(train.class_names)
    counts, sizes = mlcore.confusion(y, said, K), np.bincount(train.y, minlength=K)
    recalls = mlcore.precision_recall(counts)[1]
    if (k := missed_class(sizes, recalls, -np.inf if any_rare else SHORTFALL)) is None:
        return ""
    of, name = counts[k].sum(), train.class_names[k]
    rows = f"{of:,} {side} row{'s' * int(of != 1)}"
    return f"It misses {of - counts[k, k]:,} of the {rows} of the rare class “{name}”."


def untested(train: mlcore.Dataset, held: Array) -> str:
    """A sentence on the classes that are not among these held-out ones, if there are any."""
    names = [train.class_names[k] for k in np.setdiff1d(train.y, held)]
    if not (names and len(held)):
        return ""
    return (
        f"No held-out row is labelled {quoted(names, last='or')}, so the held-out figures say "
        f"nothing of {'those classes' if names[1:] else 'that class'}."
    )


def against_baseline(
    train: mlcore.Dataset, y: Array, said: Array, balanced: bool
) -> tuple[float, float]:
    """These answers' accuracy and the baseline's, or else their balanced accuracies."""
    measure = mlcore.metrics.balanced_accuracy if balanced else mlcore.accuracy
    return measure(y, said), measure(y, np.full_like(y, mlcore.metrics.commonest(train.y)))
