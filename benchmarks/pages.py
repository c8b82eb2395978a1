"""The dashboard in Chromium: visits to every page, clicks, the pen and live training."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

from playwright.sync_api import Browser, Locator, Page

from benchmarks import browser, stopwatch
from benchmarks.measure import Row, duration
from benchmarks.stopwatch import timed_click

CLICK, FIRST_VISIT, PEN, STOP = 0.1, 0.4, 0.06, 0.2  # The targets, in seconds.
READING = 5000  # Milliseconds that a newcomer spends on the home page.
# What shows that a page has been painted.
LANDMARKS = {
    "Draw": "[data-testid=stMain]:has(.cl-answer):has(.st-key-seen img) .cl-answer",
    "Play": ".cl-play[data-repaints]",
    "Make": ".cl-make[data-kind]",
    "Data": ".st-key-grid img",
    "Train": ".st-key-accuracy canvas",
    "Evaluate": ".st-key-examples img",
    "Compare": ".cl-pairs",
    "Learn": ".cl-contents",
    "Classroom": ".cl-ask",
    "My work": "[data-testid=stFileUploader]",
    "Home": ".st-key-door_learn img",
}


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True).first


def link(page: Page, title: str) -> Locator:
    return page.get_by_test_id("stTopNavLink").filter(has_text=title).last


def within(case: str, times: list[float], limit: float) -> Row:
    measured = f"{duration(median(times))} (slowest {duration(max(times))})"
    return Row(
        case, measured if times[1:] else duration(times[0]), duration(limit), median(times) <= limit
    )


BARE = """import streamlit as st
def one():
    st.html(f"<p id=count>{st.session_state.setdefault('n', [0])}</p>")
    st.button("Add", on_click=st.session_state.n.append, args=(0,))
def two():
    st.html("<p id=other>Two</p>")
st.navigation([st.Page(one, title="One"), st.Page(two, title="Two")], position="top").run()
"""


def floor(chromium: Browser, home: Path) -> Iterator[Row]:
    """What Streamlit and this browser take for pages with next to nothing on them."""
    (script := home / "bare.py").write_text(BARE, encoding="utf-8")
    with browser.serve(home, script, "--runner.postScriptGC=false") as server:
        page = browser.open_page(chromium, server.url)
        times = [timed_click(page, button(page, "Add"), "#count") for _ in range(5)]
        yield Row("For scale: a click on a bare page", duration(median(times)))
        trips = [("Two", "#other"), ("One", "#count")] * 3
        times = [timed_click(page, link(page, to), mark) for to, mark in trips]
        yield Row("For scale: a switch between bare pages", duration(median(times)))
        page.context.close()


def visits(page: Page) -> Iterator[Row]:
    def switch(title: str) -> float:
        seconds = timed_click(page, link(page, title), LANDMARKS[title])
        page.get_by_text("scikit-learn's models join").wait_for(state="detached")
        return seconds

    for title in list(LANDMARKS)[:-1]:
        yield within(f"First visit to {title}", [switch(title)], FIRST_VISIT)
        page.wait_for_timeout(3000 if title == "Compare" else 300)  # It loads scikit-learn.
    switch("Home")
    rounds = [[switch(title) for title in LANDMARKS] for _ in range(3)]
    for title, times in zip(LANDMARKS, zip(*rounds, strict=True), strict=True):
        yield within(f"Switch to {title}, warm", list(times), CLICK)


def clicks(page: Page) -> Iterator[Row]:
    def each(case: str, target: Callable[[int], Locator], watched: str, slide: bool = False) -> Row:
        times = [
            timed_click(page, target(i), watched, 0.15 * i if slide else 0.5) for i in range(1, 6)
        ]
        return within(case, times, CLICK)

    browser.go(page, "Data")
    digits = page.locator(".st-key-grid button")
    yield each("Data: a digit", digits.nth, ".st-key-chosen .cl-figure")
    yield each("Data: Reshuffle", lambda _: button(page, "Reshuffle"), ".st-key-grid .cl-figure")
    browser.go(page, "Draw")
    yield each("Draw: Example", lambda _: button(page, "Example"), ".st-key-seen .cl-figure")
    browser.go(page, "Train")
    button(page, "Train").click()
    page.get_by_test_id("stSlider").first.wait_for()
    page.get_by_text("Trying other settings").wait_for(state="detached")
    browser.settle(page)
    track = page.get_by_test_id("stSlider").locator("[data-orientation]").last
    yield each("Train: the replay", lambda _: track, ".st-key-picture .cl-figure", slide=True)
    mistakes = page.locator('[data-pick^="example="]')
    yield each("Train: an example", mistakes.nth, ".st-key-inside_view .cl-figure")
    tabs = [page.get_by_role("tab", name=name) for name in ("Inside", "Steps")]
    yield each("Train: a tab", lambda i: tabs[i % 2], ".st-key-details :is(.cl-table, .cl-cards)")
    button(page, "Evaluate").click()
    page.locator(LANDMARKS["Evaluate"]).first.wait_for()
    browser.settle(page)
    yield each(
        "Evaluate: a confusion cell",
        lambda i: page.locator(f'[data-pick="{i},{i}"]'),
        ".st-key-examples .cl-figure",
    )
    browser.go(page, "Compare")
    page.get_by_test_id("stProgress").wait_for(state="detached", timeout=120_000)
    menu, times = page.get_by_role("button", name="Models and their settings"), []
    for _ in range(5):
        times.append(timed_click(page, menu, ".st-key-with_forest"))
        menu.click()
        browser.settle(page)
    yield within("Compare: the menu of models", times, CLICK)


def pen(page: Page) -> Iterator[Row]:
    browser.go(page, "Draw")
    times = []
    for i in range(9):
        button(page, "Clear").click()  # One more stroke on a drawing may leave its answer as it is.
        page.wait_for_timeout(700)
        box = page.locator("canvas.upper-canvas").bounding_box()
        assert box
        page.mouse.move(box["x"] + 100 + 9 * i, box["y"] + 50)
        page.mouse.down()
        page.mouse.move(box["x"] + 140, box["y"] + 250, steps=8)
        stopwatch.arm(page, ".st-key-prediction .cl-answer")
        page.mouse.up()
        times.append(stopwatch.reading(page))
        page.wait_for_timeout(300)
    yield within("Pen-up to prediction", times, PEN)


def live(page: Page) -> Iterator[Row]:
    stops = []
    for case, query, selector in (
        ("Live chart", "optimizer=gd&epochs=300", ".st-key-loss canvas"),
        (
            "Live chart, ConvNet",
            "model=convnet&optimizer=adam&learning_rate=0.005&batch_size=64",
            ".st-key-loss canvas",
        ),
        (
            "Moving boundary",
            "data=spirals&model=network&optimizer=adam&learning_rate=0.02&epochs=500",
            ".cl-area img",
        ),
    ):
        page.goto(urljoin(page.url, f"/train?{query}"))
        page.locator(LANDMARKS["Train"]).wait_for()
        page.wait_for_timeout(1000)
        button(page, "Train").click()
        page.wait_for_timeout(600)
        rate, blanks = stopwatch.paints(page, selector, 2)
        yield Row(
            case, f"{rate:g} paints a second, {blanks} blank", "8, none", rate >= 8 and not blanks
        )
        stops.append(timed_click(page, button(page, "Stop"), ".st-key-verdict [role=status]"))
    yield within("Stop, until the run is shown as stopped", stops, STOP)


GROUPS = {"visits": visits, "clicks": clicks, "pen": pen, "live": live}


def cases(*chosen: str) -> Iterator[Row]:
    """Every group of cases, or those chosen among `GROUPS` and "floor"."""
    with TemporaryDirectory() as folder, browser.chromium() as chromium:
        if not chosen or "floor" in chosen:
            yield from floor(chromium, Path(folder))
        with browser.serve(Path(folder)) as server:
            page = browser.open_page(chromium, server.url)
            page.wait_for_timeout(READING)
            for name in chosen or GROUPS:
                yield from GROUPS[name](page) if name != "floor" else ()
