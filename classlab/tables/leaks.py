"""Columns that give the label away, so that a score says nothing about new rows."""

from math import lgamma, log

import numpy as np

from classlab.tables.limits import MOST_CLASSES
from classlab.tables.table import Column
from classlab.tables.wording import quoted
from mlcore.arrays import Array

LUCK = 0.01  # A match that chance would give more often than this shows nothing.
SAMPLE = 2000  # Rows that are enough to judge a column by.
FEWEST_MISTAKES = 10  # Of always naming the commonest class. With fewer, any column may shine.
FILLED = 0.25  # The share of rows in which a copy must have a value.
NEARLY = 0.1  # The share of those mistakes that is left by a column that nearly tells the label.


def copies_of(label: Column, columns: list[Column]) -> list[str]:
    """The columns that have one value for each class, and are the label under another name."""
    y, classes, _ = label.categories()
    K, labelled = len(classes), ~np.isnan(y)
    # The variety leaves out "NA", and counts "Cat" beside "cat".
    rivals = [
        column for column in columns if 2 <= K <= MOST_CLASSES and K - 1 <= column.variety <= 3 * K
    ]
    copies = []
    for column in rivals:
        codes = _values(column)
        if column.variety < K:  # One class may be told by an empty cell.
            codes = np.nan_to_num(codes, nan=np.inf)
        both = labelled & ~np.isnan(codes)
        if both.sum() < max(FILLED * labelled.sum(), 10, 3 * K):
            continue
        own = np.full(K, np.nan)  # A value of each class, which a copy has in all of its rows.
        own[found := y[both].astype(int)] = codes[both]
        if (own[found] == codes[both]).all() and len(set(own[~np.isnan(own)])) == K:
            counts = np.bincount(found)
            alike = sum(other.variety == column.variety for other in rivals)
            copies += [column.name] * (_log_chance(counts) + log(alike) < log(LUCK))
    return copies


def _values(column: Column) -> Array:
    return column.numbers if column.numeric else column.categories()[0]


def _log_chance(counts: Array) -> float:
    """The log of the chance that a shuffled column with these counts matches the label."""
    swaps = np.unique(counts, return_counts=True)[1]  # Classes of one size can change places.
    return sum(lgamma(n + 1) for n in [*counts, *swaps]) - lgamma(counts.sum() + 1)


def giveaways(label: Column, columns: list[Column]) -> dict[str, str]:
    """A sentence for each column that alone tells the label of nearly every row."""
    codes, classes, _ = label.categories()
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(codes)))[:SAMPLE]
    y, K = codes[rows].astype(int), len(classes)
    guessing = len(y) - np.bincount(y, minlength=1).max()
    if guessing < FEWEST_MISTAKES or K > MOST_CLASSES or len(columns) < 2:
        return {}
    found, thresholds = {}, {}
    for column in columns:
        name, measured = quoted([column.name]), column.numeric and column.variety > max(10, K)
        values = _values(column)[rows]
        missing = np.isnan(values)
        if missing.any() and _mistakes(missing, y, K) <= NEARLY * guessing:
            found[column.name] = f"Whether {name} is empty"
        elif measured and 0 in values and _mistakes(values == 0, y, K) <= NEARLY * guessing:
            found[column.name] = f"Whether {name} is 0"
        elif not measured and _tells(values, y, K):
            found[column.name] = name
        elif measured and np.count_nonzero(np.diff(y[np.argsort(values)])) < K + guessing / 50:
            thresholds[column.name] = name
    # Where one measurement of two parts the classes, or several do, the task is just easy.
    if len(thresholds) == 1 and len(columns) > 2:
        found |= thresholds
    return {
        name: f"{subject} nearly gives the label away. If it is only known once the label is, "
        "leave it out, or the score will be too good."
        for name, subject in found.items()
    }


def _tells(values: Array, y: Array, K: int) -> bool:
    """Whether the values nearly tell the label, or do so still better where they are not empty."""
    for rows, share in ((np.ones(len(y), bool), NEARLY), (~np.isnan(values), NEARLY / 1.5)):
        guessing = rows.sum() - np.bincount(y[rows], minlength=1).max()
        enough = rows.mean() >= FILLED and guessing >= FEWEST_MISTAKES
        if enough and _mistakes(values[rows], y[rows], K) <= share * guessing:
            return True
        if not np.isnan(values).any():
            break
    return False


def _mistakes(values: Array, y: Array, K: int) -> int:
    """How many rows are not of the commonest class among the other rows with their value."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    groups = np.where(sizes[groups] > 1, groups, len(sizes))  # Values seen once form one group.
    votes = np.bincount(groups * K + y, minlength=(len(sizes) + 1) * K).reshape(-1, K)[groups]
    votes[np.arange(len(y)), y] -= 1
    return int(np.count_nonzero(votes.argmax(axis=1) != y))
