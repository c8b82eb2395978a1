"""Permutation importance: shuffle one column among the rows, and see how much worse the model does.

The column keeps its values but loses its link to the label. So what the model then loses is what it
took from that column, and could not make up for with the others.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mlcore.arrays import Array

Scores = Callable[[Array], Array]  # Rows → their scores Z, each row on its own.
Part = Sequence[int]  # Columns that are shuffled together, such as one text column's flags.


def permutation_importance(
    scores_after: Callable[[Part], Scores],
    measure: Callable[[Array], float],
    X: Array,
    parts: Sequence[Part],
    repeats: int = 5,
    seed: int = 0,
) -> Iterator[Array]:
    """For each part, how far the measure of the scores falls in each of its shuffles.

    `scores_after(part)` scores copies of X that differ from it in that part alone. The plainest is
    `lambda part: model.class_scores`, and rescoring.py has quicker ones.
    """
    intact, orders = measure(scores_after([])(X)), shuffles(len(X), repeats, seed)
    shuffled = X.copy()
    for part in parts:
        own, scores, falls = X[:, part], scores_after(part), []
        for order in orders:
            shuffled[:, part] = own.take(order, axis=0)
            falls.append(intact - measure(scores(shuffled)))
        shuffled[:, part] = own
        yield np.array(falls)


def shuffles(m: int, repeats: int, seed: int) -> list[Array]:
    """Orders of m rows. They are scikit-learn's for `random_state=seed`, so that results agree."""
    rng = np.random.RandomState(np.random.RandomState(seed).randint(2**31, dtype=np.int64))
    step, orders = np.arange(m), [np.arange(m)]
    for _ in range(repeats):
        rng.shuffle(step)
        orders.append(orders[-1][step])
    return orders[1:]
