"""Text on the Data page: each class's commonest words, and one message as a model sees it."""

from collections import Counter
from functools import lru_cache
from typing import cast

import numpy as np
from markupsafe import Markup

import mlcore
from classlab.explore.classes import keys
from classlab.explore.survey import Survey
from classlab.figures import words
from classlab.figures.examples import cell
from classlab.figures.templates import render
from classlab.figures.text import percent
from classlab.tables.wording import shortened
from mlcore.text.messages import Bags, Messages, text_at

LISTED, MOST_IN_A_BAG = 12, 60
MOST_MEASURED = 20_000  # Rows.


@lru_cache(4)
def word_lists(survey: Survey, classes: tuple[int, ...], name: str, telling: bool) -> Markup:
    """The words in most of a class's messages or, if `telling`, in far more than of the others."""
    data, rows = survey.data, survey.sample(survey.classes, MOST_MEASURED)
    messages = cast(Messages, data.categories[name])
    bags, y = messages.bags(data.X[rows, data.feature_names.index(name)]), data.y[rows]
    everywhere, columns = bags.messages_with(), []
    drawn = survey.leading(classes, words.MOST_LISTS)
    for k, key in zip(drawn, keys(survey, drawn), strict=True):
        own, size = Bags(bags.words, bags.counts[y == k]).messages_with(), np.sum(y == k)
        share, others = own / size, (everywhere - own + 1) / (len(y) - size + 2)
        merit = share * np.log((own + 1) / (size + 2) / others) if telling else share
        best = [j for j in np.argsort(-merit, kind="stable")[:LISTED] if merit[j] > 0]
        lines = [(words.shown(bags.words[j]), share[j], percent(share[j], 0)) for j in best]
        columns.append(words.WordList(key.name, key.hue, lines))
    return words.lists(columns)


def example(survey: Survey, row: int) -> Markup:
    """A row's messages with their counted words, and its other values."""
    data, messages, others = survey.data, [], []
    for j, name in enumerate(data.feature_names):
        if name in data.messages:
            text = text_at(data.categories[name], data.X[row, j])
            bag = Counter(map(words.shown, mlcore.words_of(text))).most_common()
            shown = shortened(text, words.MOST_CHARACTERS), bag[:MOST_IN_A_BAG]
            messages.append((name, *shown, len(bag[MOST_IN_A_BAG:])))
        else:
            others.append((name, cell(data, j, data.X[row, j])))
    (key,) = keys(survey, [int(data.y[row])])
    return render(
        "words/example.html",
        number=data.number(row),
        key=key,
        messages=messages,
        others=others[:LISTED],
    )
