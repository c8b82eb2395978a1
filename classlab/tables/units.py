"""The unit of a column of numbers, as its name gives it."""

import re

SIGNS = "$€£¥₹₩₽%"
SPELLINGS = {"usd": "$", "eur": "€", "gbp": "£", "pct": "%", "percent": "%", "lbs": "lb"}
COMMON = re.compile(
    rf"[kcmμn]?m[23]?|[kmμ]?g|[mcd]?l|m?s|min|h|in|ft|mi|lb|oz|mph|k?(hz|w|wh|cal|pa)|[{SIGNS}]"
    r"|°[cf]?|[a-zμ]{1,4}/[a-z]{1,3}[23]?"
)


def standard(unit: str) -> str:
    """One spelling for each unit, so that "KG" is "kg" and "EUR" is "€"."""
    return SPELLINGS.get(unit.casefold(), unit.casefold())


def is_unit(text: str) -> bool:
    return bool(COMMON.fullmatch(standard(text)))


def split_name(name: str) -> tuple[str, str]:
    """What is measured and its unit, if a name such as "Mass (kg)" or "mass_kg" gives one."""
    found = re.fullmatch(r"(.+?)[\s_(\[]+([^\s_()\[\]]+)[)\]]?", name[:200])
    return (found[1], found[2]) if found and is_unit(found[2]) else (name, "")
