"""Which columns hold messages, whose words count, as opposed to names, codes or categories.

A category comes again whole. A code is one word. A name or an address is a few words, and begins
each with a capital. What is left is written in phrases or sentences: that is free text.
"""

import re
from typing import NamedTuple

from classlab.tables.table import Column
from mlcore.text.words import UNSPACED

SAMPLE, SAMPLE_LENGTH = 300, 300  # Different cells, and characters of each, enough to judge by.
PHRASE = 3  # Words in the average cell.
SENTENCE = 5.5  # Longer than people's names with their titles, which average 4 on the Titanic.
LOWER_CASE = 0.3  # The share of a phrase's words, at least, that begin with a small letter.
FEW_ANSWERS = 20  # So many sentences, each used again and again, are a survey's set answers.
_WORD = re.compile(
    rf"[{UNSPACED}]{{1,2}}|(?<![^\s{UNSPACED}])\W*([^\W\d_])[^\s\d{UNSPACED}]*+(?!\d)"
)
_THAI = re.compile("[\u0e01-\u17d3]")  # And its neighbours, whose words have more letters.


class Style(NamedTuple):
    """How a column's different cells are written."""

    words: float  # In the average cell, without numbers and codes.
    capitals: float  # The share of those words that begin with a capital.
    small: float  # And with a small letter. Many scripts have neither.


def style_of(column: Column) -> Style:
    distinct = column.words.unique()
    step = 1 + len(distinct) // SAMPLE
    cells = [text[:SAMPLE_LENGTH] for text in distinct[::step].to_pylist()]
    found = [word for cell in cells for word in _WORD.finditer(cell)]
    firsts, count = [word[1] or "" for word in found], max(len(found), 1)
    words = sum(1 if word[1] or not _THAI.match(word[0]) else 0.4 for word in found)
    capitals, small = sum(map(str.isupper, firsts)), sum(map(str.islower, firsts))
    return Style(words / max(len(cells), 1), capitals / count, small / count)


def is_free_text(column: Column) -> bool:
    if column.numeric or column.date_order or min(column.variety, len(column.words)) < 3:
        return False
    varied = column.variety > len(column.words) / 2
    if not varied and column.variety <= FEW_ANSWERS:
        return False
    words, capitals, small = style_of(column)
    if words >= SENTENCE:
        return True
    if small >= LOWER_CASE:
        return words >= (PHRASE if varied else PHRASE + 1)
    return words >= PHRASE + 1 and capitals < LOWER_CASE


def has_phrases(column: Column) -> bool:
    """Whether its words are worth a try, in a table that has nothing else to learn from."""
    return len(column.words) > 0 and style_of(column).words > 1.2
