"""Whether letter case tells a column's values apart, as in AA and Aa, or not, as in Yes and yes."""

import re
from collections import defaultdict
from collections.abc import Mapping

from mlcore.data.columns import caseless, loosely

SHORT_WORDS = {"no", "ok", "ja", "si", "sí", "ne", "да", "on", "up"}
# The initials of yes and no, true and false, or the sexes, in several languages.
INITIALS = [set(pair) for pair in ("yn", "jn", "on", "sn", "tf", "mf", "mw", "hf", "hm", "mv")]
GENOTYPE = re.compile(r"(?:([a-z])[/|]?\1+[ /;]?)+", re.IGNORECASE)  # Aa, AaBb, A/a
UNIT = re.compile(r"[\d., ]*m(?:[A-KM-Z][a-z]{0,2})")  # mW and mPa, but mL is only ever ml.
WORD = re.compile(r"(?<![^\W\d_])(?![a-h]x[a-h]\d)[^\W\d_]{3}")  # bxc4 is a move in chess.
SLIPS = 0.1  # Up to this share of a code's rows may be in another case by accident.


def variants(counts: Mapping[str, int]) -> list[list[str]]:
    """Each set of texts that differ in letter case and nothing else, the commonest first."""
    groups = defaultdict(list)
    for text in sorted(counts, key=lambda text: -counts[text]):
        groups[loosely(text)].append(text)
    return [
        texts
        for texts in groups.values()
        if len(texts) > 1 and len({*map(caseless, texts)}) < len(texts)
    ]


def is_habit(counts: Mapping[str, int]) -> bool:
    """Whether texts with these counts plainly vary in case only as people's typing does."""
    groups = variants(counts)
    if any(map(_has_meaning, groups)):
        return False
    initials = {loosely(text) for text in counts if len(text) == 1} in INITIALS
    return not groups or initials or any(map(_is_word, groups))


def matters(counts: Mapping[str, int]) -> bool:
    """Whether to keep the spellings apart. In doubt we do, since merging may lose a class."""
    if is_habit(counts):
        return False
    groups = variants(counts)
    rows = sum(counts[text] for texts in groups for text in texts)
    others = rows - sum(counts[texts[0]] for texts in groups)
    if len({loosely(text) for text in counts if text}) == 1:  # Nothing else would be left.
        return True
    return others > 1 and (others > SLIPS * rows or any(map(_has_meaning, groups)))


def _has_meaning(texts: list[str]) -> bool:
    """Whether they look like genotypes, like the gametes AB, Ab, aB and ab, or like units."""
    mixed = [text for text in texts if not (text.islower() or text.isupper())]
    gametes = len(texts[0]) == len(mixed) == 2 and loosely(texts[0]) not in SHORT_WORDS
    return gametes or any(GENOTYPE.fullmatch(text) or UNIT.fullmatch(text) for text in mixed)


def _is_word(texts: list[str]) -> bool:
    """Or an abbreviation that is typed all in capitals or with none, as NY and ny are."""
    word = loosely(texts[0])
    if GENOTYPE.fullmatch(word):
        return False
    if word in SHORT_WORDS or WORD.search(word):
        return True
    return word.isalpha() and len(word) > 1 and {word, word.upper()} <= set(texts)
