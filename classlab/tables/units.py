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
TIME_WORDS = {"second": "s", "min": "min", "minute": "min", "hour": "h"}
TIME_WORDS |= {word: word for word in ("day", "week", "month", "year")}
WORDS = TIME_WORDS | {"gram": "g", "kilogram": "kg", "metre": "m", "meter": "m", "inch": "in"}
WORDS |= {"inche": "in", "centimetre": "cm", "centimeter": "cm"}  # Each has lost its plural's s.
MULTIPLES = ("k", "K", "M", "bn", "Mio")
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


def spelt_out(unit: str) -> str:
    """As `standard`, but also for words such as "hours", which are too often names to be units."""
    return WORDS.get(standard(unit).removesuffix("s"), standard(unit))


def _implied(name: str, units: tuple[str, ...]) -> str:
    """What a name such as "Minutes of homework" or "Quiz (out of 20)" says about these units."""
    if any(unit.startswith("/") for unit in units):
        total = re.search(r"(?i)(?:/|out of) ?(\d+)", name)
        return f"/{total[1]}" if total else ""
    spans = {*TIME_WORDS.values()}
    named = (
        word
        for word in re.findall(r"[^\W\d_]{2,}s\b", name.replace("_", " "))
        if spelt_out(word) in spans
    )
    return next(named, "") if spans & set(map(spelt_out, units)) else ""


def check_units(name: str, units: tuple[str, ...], trained: str) -> None:
    trained = trained or _implied(name, units)
    if not trained and len(units) == 1 and units[0] in MULTIPLES:
        raise Refusal(
            f"{quoted([name])} has numbers that end in {quoted(units)}, unlike in training: "
            "write them out in full."
        )
    if trained and (others := [u for u in units if spelt_out(u) != spelt_out(trained)]):
        raise Refusal(
            f"{quoted([name])} is given in {quoted(others)}, but the model was trained on "
            f"{quoted([trained])}: convert the values first."
        )
