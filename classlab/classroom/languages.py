"""The languages that the phones are spoken to in. Each is one file in assets/languages."""

import re
from functools import cache

import msgspec

from mlcore.data.datasets import ASSETS

ENGLISH = "en"


class Language(msgspec.Struct, frozen=True):
    """Every sentence that a phone can show, by a key that is the same in all languages."""

    direction: str
    page: dict[str, str]
    refusals: dict[str, str]


@cache
def languages() -> dict[str, Language]:
    """All of them, by their two-letter code."""
    files = sorted((ASSETS / "languages").glob("*.toml"))
    return {file.stem: msgspec.toml.decode(file.read_bytes(), type=Language) for file in files}


def preferred(accepted: str) -> str:
    """The code of the first that we have in a browser's list, such as "pt-BR,pt;q=0.9,en;q=0.8"."""
    codes = re.findall(r"(?:^|,)\s*([a-z]+)", accepted.lower())
    return next((code for code in codes if code in languages()), ENGLISH)
