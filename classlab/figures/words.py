"""Messages and their words: which pushed an answer, and which tell the classes apart."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.figures.colours import colour
from classlab.figures.templates import render
from classlab.figures.text import count, signed
from mlcore.arrays import Array
from mlcore.data.features import side_by_side
from mlcore.models.linear import is_logistic_regression
from mlcore.text.pushes import WordPushes

MOST_PUSHES, MOST_UNKNOWN, MOST_CHARACTERS = 10, 8, 2000
MOST_LISTS = 8  # Classes whose words are listed.
CANDIDATES = 1000  # The commonest words, among which the most telling are sought.
SURE = 1e-6  # A probability counts as no nearer than this to 0 or 1.


class WordList(NamedTuple):
    """One class's words, each with the length of its bar, from 0 to 1, and a figure."""

    name: str
    hue: str
    words: Sequence[tuple[str, float, str]]


def shown(word: str) -> str:
    """A word of the vocabulary, as a reader would know it."""
    return f"{len(word)}-digit number" if set(word) == {"#"} else word


def lists(columns: Sequence[WordList]) -> Markup:
    return render("words/lists.html", columns=columns)


def pushes(found: WordPushes, class_names: Sequence[str]) -> Markup:
    """The message with its words coloured, and how their pushes add up to the answer's lead."""
    sides = [(name, colour(class_names.index(name))) for name in (found.rival, found.answer)]
    marked = {column: _clipped(found.marked(column)) for column in found.texts}
    strongest = max((abs(push) for text in marked.values() for _, push in text), default=0) or 1
    first, rest = found.words[:MOST_PUSHES], found.words[MOST_PUSHES:]
    lines = [("Without any words", "", found.start)]
    lines += [(f"“{shown(p.word)}”", f"{p.times} times" * (p.times > 1), p.push) for p in first]
    lines += [(count(len(rest), "other word"), "", sum(p.push for p in rest))] * bool(rest)
    lines.append(("Total", "", sum(amount for *_, amount in lines)))
    reach = max(abs(amount) for *_, amount in lines) or 1
    return render(
        "words/pushes.html",
        messages=marked,
        strongest=strongest,
        sides=sides,
        rows=[(name, times, signed(amount), amount / reach) for name, times, amount in lines],
        unknown=[shown(word) for word in found.unknown[:MOST_UNKNOWN]],
        more=len(found.unknown[MOST_UNKNOWN:]),
    )


def how_pushes_are_found(model: mlcore.Model) -> str:
    if is_logistic_regression(model, len(model.classes_)):
        return "A push is what the word adds to the log-odds of the answer."
    meaning = "A push is what the word adds to the gap between the two classes' scores."
    estimated = " In this model that depends on the other words too, so it is an estimate."
    return meaning + estimated * (not model.additive)


def _clipped(pieces: list[tuple[str, float]]) -> list[tuple[str, float]]:
    kept: list[tuple[str, float]] = []
    room = MOST_CHARACTERS
    for text, push in pieces:
        if len(text) > room:
            return [*kept, (f"{text[:room]}…", push)]
        kept.append((text, push))
        room -= len(text)
    return kept


def telling(pipeline: mlcore.Pipeline, X: Any, most: int = 8) -> Markup:
    """For any model: the common words of the rows X that, on their own, most favour each class."""
    from scipy import sparse

    features, model = pipeline.features, pipeline.model
    assert features
    vocabulary = features.vocabulary
    first = X.shape[1] - len(vocabulary)
    messages = np.bincount(X.indices, minlength=X.shape[1])[first:]
    common = np.argsort(-messages, kind="stable")[:CANDIDATES]
    empty: Any = features.transform(np.full((1, len(features.names)), np.nan))
    rows = np.zeros(len(common) + 1, int)  # A message of each word, and then one of none.
    single = sparse.eye_array(len(vocabulary) + 1, len(vocabulary), format="csr")
    trials = side_by_side([empty[rows][:, :first], single[np.r_[common, len(vocabulary)]]])
    odds = _log_odds(model.predict_proba(trials))
    gains, columns = odds[:-1] - odds[-1], []
    for k, name in enumerate(pipeline.classes_[:MOST_LISTS].tolist()):
        best = [j for j in np.argsort(-gains[:, k], kind="stable")[:most] if gains[j, k] > SURE]
        words = [(shown(vocabulary[common[j]][1]), gains[j, k] / gains.max(), "") for j in best]
        columns.append(WordList(name, colour(model.classes_[k]), words))
    return lists(columns)


def _log_odds(P: Array) -> Array:
    P = P.clip(SURE, 1 - SURE)
    return np.log(P / (1 - P))
