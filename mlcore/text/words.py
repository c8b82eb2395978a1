"""What counts as a word, in any script.

    "WIN £900 now!"   →   win, £, 900, now, !
    "免费领取"          →   免, 费, 领, 取, 免费, 费领, 领取

Chinese, Japanese and Thai put no spaces between words, and Korean joins endings on to them. Without
a dictionary, the best stand-ins for their words are each character and each pair of neighbours.

A stored model knows its words by these rules, so a change to them needs a migration.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, chain, groupby
from unicodedata import category, normalize

import numpy as np

UNSPACED = (
    "\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"  # Thai, Lao, Burmese and Khmer
    "\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"  # Japanese, Chinese and Korean
)
RARE_CHINESE = "\U00020000-\U000323af"
# Writing these or not leaves a word the same word.
OPTIONAL = re.compile(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7"  # Hebrew's vowel points
    "\u0640\u064b-\u0652\u0670"  # Arabic's vowel marks, and its stretching line
    "\u0307"  # The dot that Turkish İ leaves behind in lower case
    "\xad\u200c-\u200f\u2060\ufe00-\ufe0f]"  # Invisible hints on how to draw the text
)
LONG_NUMBER = 5  # Digits. A telephone number never comes again, so only its length is kept.
SIGNS = "!?%@$"  # These count as words, as do emoji and currency signs. Other punctuation does not.
FLAG = "[\U0001f1e6-\U0001f1ff]{2}"
LAST_SYMBOL = 0x1FFFF  # Unicode has no symbol or mark of a word beyond this.


def plain(text: str) -> str:
    """The text in lower case, with one spelling for each letter: Ｓtraße and STRASSE are alike."""
    if text.isascii():
        return text.lower()
    return OPTIONAL.sub("", normalize("NFKC", text).casefold()).replace("’", "'")


def words_of(text: str) -> list[str]:
    """Every word of a text, as often as it occurs."""
    text = plain(text)
    if text.isascii() and text.isalpha():  # By far the commonest case.
        return [text]
    word, pair = _patterns()
    return [*map(_as_word, word.findall(text)), *(() if text.isascii() else pair.findall(text))]


def _as_word(found: str) -> str:
    """A long number becomes a # for each of its digits. Anything else is a word as it stands."""
    return "#" * len(found) if found.isdecimal() and len(found) >= LONG_NUMBER else found


def places_of_words(text: str) -> Iterator[tuple[str, int, int]]:
    """Each word, with where it starts and ends in the text as it was typed."""
    # A character may become several, as ß does, or melt into the two before it.
    befores = (text[max(0, i - 2) : i] for i in range(len(text)))
    growth = (len(plain(b + c)) - len(plain(b)) for b, c in zip(befores, text, strict=True))
    lengths = np.array(list(accumulate(growth, initial=0)))
    for found in chain(*(pattern.finditer(plain(text)) for pattern in _patterns())):
        start, end = found.span(1)
        first = int(lengths.searchsorted(start, "right")) - 1
        last = int(lengths.searchsorted(end, "right")) - 1
        yield _as_word(found[1]), first, max(last, first + 1)


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """One for words, and one for overlapping pairs. Python's \\w leaves out marks such as ि."""
    marks, symbols = _ranges(("Mn", "Mc"), ("So", "Sc"))
    foreign = "(?=[^\\0-\\x7f])"  # Such guards spare most characters a search through long lists.
    mark, letter = f"(?=[^\\w\\0-\\x7f])[{marks}]", f"[^\\W_{UNSPACED}{RARE_CHINESE}]"
    ending = f"'{letter}{{1,2}}(?!{letter})"  # As in don't and we'll, but not l'hôtel.
    spaced = f"{letter}++(?:{mark}{letter}*+)*+(?:{ending})?"
    character = f"(?=\\w)[{UNSPACED}{RARE_CHINESE}](?:{mark})*+"
    word = f"({spaced}|[{SIGNS}]|{foreign}(?:{character}|{FLAG}|[{symbols}]))"
    return re.compile(word), re.compile(f"(?=({character}{character}))")


def _ranges(*wanted: tuple[str, ...]) -> list[str]:
    """For each set of Unicode's categories, its characters as they go between [ and ]."""
    found, start = [""] * len(wanted), 0x80
    for kind, run in groupby(map(category, map(chr, range(start, LAST_SYMBOL)))):
        end = start + len(list(run))
        for i, kinds in enumerate(wanted):
            found[i] += f"{chr(start)}-{chr(end - 1)}" if kind in kinds else ""
        start = end
    return found
