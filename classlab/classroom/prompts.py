"""What a class is asked to draw: the digits, or the teacher's own prompts.

A label is a prompt's number. Having no prompts stands for the digits.
"""

import re
import unicodedata

from mlcore.data.datasets import DIGIT_NAMES
from mlcore.refusal import Refusal

Prompts = tuple[str, ...]

MOST_PROMPTS, MOST_LETTERS = 60, 40  # Room for any alphabet, and for hiragana.
COMMAS = re.compile("[,;\n\t\u060c\u061b\u3001\uff0c\uff1b]")  # With those of Arabic and Chinese.


def parse(typed: str) -> Prompts:
    """The prompts between the commas, or else between the spaces. A repeat counts once."""
    parts = COMMAS.split(typed) if COMMAS.search(typed) else typed.split()
    distinct: dict[str, str] = {}
    for prompt in filter(None, map(str.strip, parts)):
        distinct.setdefault(unicodedata.normalize("NFC", prompt), prompt)
    if len(distinct) == 1:
        raise Refusal("Type at least two things to draw, with commas between them.")
    if len(distinct) > MOST_PROMPTS or any(len(prompt) > MOST_LETTERS for prompt in distinct):
        raise Refusal(f"A class may have {MOST_PROMPTS} prompts, of {MOST_LETTERS} letters each.")
    return tuple(distinct.values())


def names(prompts: Prompts) -> tuple[str, ...]:
    """What each label is called."""
    return prompts or DIGIT_NAMES


def named(label: int, prompts: Prompts) -> str:
    """A label as it stands in a sentence, such as an 8 or “cat”."""
    return f"“{prompts[label]}”" if prompts else f"{'an' if label == 8 else 'a'} {label}"
