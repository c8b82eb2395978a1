"""The unit of a column of numbers, as its name gives it."""

import re

from classlab.tables.wording import quoted
from mlcore.refusal import Refusal

SIGNS = "$€£¥₹₩₽₺₪฿₫₴₱%"
# What may stand before or after an amount. Other letters in front make a code, such as B12.
CURRENCY = (
    rf"(?:\b(?:US|AU?|CA?|NZ|HK|NT|MX|R|S))?\$|[{SIGNS}]|zł|Kč|円|元|руб\.?"
    r"|\b(?:S?Fr|Rs|Rp|RM|[Kk]r|Ft|lei)\b\.?"
    r"|\b(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|AED)\b"
)
SPELLINGS = {
    **{"usd": "$", "us$": "$", "eur": "€", "gbp": "£", "inr": "₹", "rs": "₹", "円": "¥"},
    **{"fr": "chf", "sfr": "chf", "pln": "zł", "czk": "kč", "brl": "r$"},
    **{"pct": "%", "percent": "%", "lbs": "lb", "kgs": "kg", "sec": "s", "hr": "h", "hrs": "h"},
    **{f"{unit}s": unit for unit in ("year", "yr", "month", "week", "day", "point", "pt", "mark")},
}
MILLI = ("mW", "mWh", "mHz", "mPa", "mJ")  # With a capital M, each is a billion times as much.
COMMON = re.compile(
    rf"[kcmμn]?m[23]?|[kmμ]?g|[mcd]?l|m?s|min|h|in|ft|mi|lb|oz|mph|[kmg]?(hz|w|wh|pa)|k?cal"
    rf"|[{SIGNS}]|{'|'.join(MILLI)}"
    r"|chf|zł|kč|°[cf]?|[a-zμ]{1,4}/[a-z]{1,3}[23]?"
)


def standard(unit: str) -> str:
    """One spelling for each unit, so that "KG" is "kg" and "EUR" is "€"."""
    if unit in MILLI:
        return unit
    unit = unit.casefold().removesuffix(".").replace(" ", "")
    return SPELLINGS.get(unit, unit)


def is_unit(text: str) -> bool:
    return bool(COMMON.fullmatch(standard(text)))


def split_name(name: str) -> tuple[str, str]:
    """What is measured and its unit, if a name such as "Mass (kg)" or "mass_kg" gives one."""
    found = re.fullmatch(r"(.+?)(?:\s+/)?[\s_(\[]+([^\s_()\[\]]+)[)\]]?", name[:200])
    return (found[1], found[2]) if found and is_unit(found[2]) else (name, "")


def check_units(name: str, units: tuple[str, ...], trained: str) -> None:
    if trained and (others := [unit for unit in units if standard(unit) != standard(trained)]):
        raise Refusal(
            f"{quoted([name])} is given in {quoted(others)}, but the model was trained on "
            f"{quoted([trained])}: convert the values first."
        )
