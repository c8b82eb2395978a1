"""No stale result: a figure belongs to the settings in the controls, or the page says otherwise."""

import re
from math import isclose
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from benchmarks.endurance.tab import Tab
from classlab.catalog import DATA
from classlab.experiment.settings import Settings
from classlab.figures.text import percent
from classlab.runs.record import Run
from classlab.workspace import cards

# Each page's results. Draw and Learn are left out, since a reload starts them afresh.
RESULTS = {
    "data": ".st-key-classes",
    "train": ".st-key-numbers",
    "evaluate": ".cl-judge .cl-headline",
    "compare": ".st-key-summary",
    "play": "[data-slot^=score]",
    "make": "[data-slot=model] .cl-headline, .cl-make-head .cl-make-note",
    "classroom": "#drawn",
}
# What a result depends on, besides the address.
UNSAVED = {
    "train": ".st-key-replay [data-testid=stSlider]",
    "compare": ".st-key-summary [data-testid=stMarkdown]",  # Which models are still to be fitted.
    "play": "[data-slot=epoch]",
}
CONTROLS = """() => Object.fromEntries([...document.querySelectorAll('[data-testid=stMain] input')]
  .filter((e) => e.checkVisibility() && e.ariaLabel && e.type !== 'range')
  .filter((e) => e !== document.activeElement)
  .map((e) => [e.ariaLabel, e.value]))"""
HAS_INK = """() => { const canvas = document.querySelector('canvas.cl-canvas');
  return canvas && new Set(new Uint32Array(canvas.getContext('2d')
    .getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size > 1 }"""


class Sight(NamedTuple):
    """What a page shows."""

    address: str
    unsaved: list[str]
    results: list[str]


def sight(tab: Tab) -> Sight:
    def texts(selectors: dict[str, str]) -> list[str]:
        found = tab.page.locator(selectors.get(tab.path, "none")).all_inner_texts()
        return [" ".join(text.split()) for text in found]

    link = urlsplit(tab.page.url)
    address = f"{link.path} {sorted(parse_qsl(link.query))} {link.fragment}"
    return Sight(address, texts(UNSAVED), texts(RESULTS))


def changed_since(before: Sight, tab: Tab) -> str:
    """A tab that has been loaded again works everything out again, and must get the same."""
    now = sight(tab)
    if (now.address, now.unsaved) == (before.address, before.unsaved) and now != before:
        return f"A result was {before.results}, but after a reload it is {now.results}."
    return ""


def mismatch(tab: Tab) -> str:
    """What the page at rest shows that does not go with the rest of it, if anything."""
    check = {"train": _train, "draw": _draw, "make": _make}.get(tab.path)
    return _controls(tab) or (check(tab) if check else "")


def _query(tab: Tab) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(tab.page.url).query, keep_blank_values=True))


def _controls(tab: Tab) -> str:
    """The address holds the settings that the server is using."""
    if tab.path not in ("data", "train", "compare"):
        return ""
    settings, shown = Settings.from_text(_query(tab)), tab.page.evaluate(CONTROLS)
    titles = {"data": DATA.get(settings.data), "model": settings.kind.title}
    for name, setting in settings.offered.items():
        value, text = titles.get(name, settings.value(name)), shown.get(setting.title, "")
        if text and value is not None and _differ(text, value, is_title=name in titles):
            return f"The control {setting.title} shows {text}, but the setting is {value}."
    return ""


def _differ(text: str, value: Any, is_title: bool) -> bool:
    if type(value) in (int, float) and re.fullmatch(r"[\d.]+(e-?\d+)?", text):
        return not isclose(float(text), value, rel_tol=1e-5)
    return is_title and text != value


def _train(tab: Tab) -> str:
    """The run's own file says what it was trained with, and what it scored."""
    id = _query(tab).get("run")
    if not (id and (card := tab.person.home / f"{id}.json").exists()):
        return ""
    run, shown = Run.from_item(cards.decode(id, card.read_bytes())), " ".join(sight(tab).results)
    if not any(percent(point.accuracy) in shown for point in run.history):
        return f"Train shows {shown}, but run #{run.number} never had that accuracy."
    is_current = run.settings.same_apart_from(
        Settings.from_text(_query(tab)), "epochs", "last_step"
    )
    if not is_current and f"This is run #{run.number}," not in tab.text():
        return f"Train shows run #{run.number} under other settings, and does not say so."
    return ""


def _draw(tab: Tab) -> str:
    has_ink = tab.page.evaluate(HAS_INK)
    is_blank = "Nothing drawn" in " ".join(tab.page.locator(".st-key-prediction").all_inner_texts())
    return "Draw has an answer for an empty canvas." * (has_ink is False and not is_blank)


def _make(tab: Tab) -> str:
    learnt = tab.page.evaluate("document.querySelector('[data-trained]')?.dataset.trained")
    sizes = tab.page.locator(".cl-make-head .cl-make-note").all_inner_texts()
    examples = sum(int(re.sub(r"\D", "", size) or 0) for size in sizes)
    if learnt and int(learnt) != examples:
        return f"Make shows {examples} examples, but a model of {learnt}."
    return ""
