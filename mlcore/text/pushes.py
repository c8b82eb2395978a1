"""Which words of a message pushed a model's answer, and which way. It works for any classifier.

Start from an empty message, put the words back one at a time, and note how far each moves the
answer's score ahead of its rival's. Where words act together, as in a tree, the move depends on the
order, so it is averaged over several orders. That estimates each word's Shapley value.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from mlcore.arrays import Array
from mlcore.data.pipeline import Pipeline
from mlcore.evaluation.shares import shapley
from mlcore.metrics import best_other
from mlcore.models.linear import is_logistic_regression
from mlcore.refusal import Refusal
from mlcore.text.messages import text_at
from mlcore.text.words import places_of_words

TRIALS = 600  # About so many part-messages are scored.


class Push(NamedTuple):
    """One word of a message. A positive `push` is towards the answer, and away from its rival."""

    word: str
    times: int
    push: float
    column: str  # The name of the message's column.


@dataclass(frozen=True)
class WordPushes:
    """`start` and all the words' pushes add up to how far `answer` scores above `rival`.

    For a logistic regression of two classes, they add up to the log-odds of `answer`.
    """

    answer: str
    rival: str  # The best of the other classes.
    probability: float  # Of the answer.
    start: float  # The lead with no words: the classes' sizes, and any other columns.
    words: list[Push]  # The strongest first.
    unknown: list[str]  # Words that no training message had, which count for nothing.
    texts: dict[str, str]  # The message, by the name of its column.

    def marked(self, column: str | None = None) -> list[tuple[str, float]]:
        """The whole message as it was typed, in pieces, each with its push or with 0."""
        column = column or next(iter(self.texts))
        text = self.texts[column]
        each = {p.word: p.push / p.times for p in self.words if p.column == column}
        pushes = np.zeros(len(text))
        for word, start, end in places_of_words(text):
            pushes[start:end] += each.get(word, 0)
        edges = [0, *(np.flatnonzero(np.diff(pushes)) + 1).tolist(), len(text)]
        return [(text[a:b], float(pushes[a])) for a, b in pairwise(edges) if a < b]


def word_pushes(pipeline: Pipeline, row: Any) -> WordPushes:
    """For one message, a dict of one row's values by column, or a `Dataset` of one row."""
    features, model = pipeline.features, pipeline.model
    if not (features and features.messages):
        raise Refusal("This model was not trained on text, so no word pushes its answer.")
    cells = features.cells_of(row)
    if len(cells.X) != 1:
        raise Refusal("Give one message at a time.")
    x: Any = features.transform(cells)
    Z = model.class_scores(x)
    answer = int(pipeline.choose(Z)[0])
    rival = int(best_other(Z, answer)[0])

    vocabulary = features.vocabulary
    first_word = x.shape[1] - len(vocabulary)
    is_word = x.indices >= first_word
    scale = 0.5 if is_logistic_regression(model, Z.shape[1]) else 1  # Half the gap is its log-odds.

    def lead(kept: Array) -> Array:
        """The answer's lead, for each row of `kept`, which says which words are in."""
        scores = model.class_scores(_with_only(x, is_word, kept)).astype(float)
        return scale * (scores[:, answer] - scores[:, rival])

    n = int(is_word.sum())
    start = float(lead(np.zeros((1, n), bool))[0])
    if model.additive or not 0 < n <= TRIALS / 2:
        pushes = _each_alone(lead, n, start, scale * float(Z[0, answer] - Z[0, rival]))
    else:
        empty = np.zeros((TRIALS // (2 * n), n), bool)
        pushes = shapley(lead, np.ones(n, bool), empty, np.arange(n)).shares
    found = []
    for j, times, push in zip(x.indices[is_word], x.data[is_word], pushes.tolist(), strict=True):
        column, word = vocabulary[j - first_word]
        found.append(Push(word, int(times), push, column))
    codes = dict(zip(features.names, cells.X[0].tolist(), strict=True))
    texts = {name: text_at(cells.categories[name], codes[name]) for name in features.messages}
    known = {(push.column, push.word) for push in found}
    unknown = (
        word
        for name, text in texts.items()
        for word, _, _ in places_of_words(text)
        if (name, word) not in known
    )
    names = pipeline.classes_.tolist()
    return WordPushes(
        names[answer],
        names[rival],
        float(model.probabilities(Z.astype(float))[0, answer]),
        start,
        sorted(found, key=lambda push: -abs(push.push)),
        list(dict.fromkeys(unknown)),
        texts,
    )


def _with_only(x: Any, is_word: Array, kept: Array) -> Any:
    """Copies of the sparse row x, each with only some of its words, and all its other cells."""
    present = np.ones((len(kept), len(is_word)), bool)
    present[:, is_word] = kept
    rows, cells = np.nonzero(present)
    return type(x)((x.data[cells], (rows, x.indices[cells])), shape=(len(kept), x.shape[1]))


def _each_alone(lead: Callable[[Array], Array], n: int, start: float, whole: float) -> Array:
    """Exact where a score is a sum over words. Otherwise what is left over is shared equally."""
    blocks = (np.eye(min(TRIALS, n - i), n, i, bool) for i in range(0, n, TRIALS))
    pushes = np.concatenate([np.zeros(0), *map(lead, blocks)]) - start
    return pushes + (whole - start - pushes.sum()) / max(n, 1)
