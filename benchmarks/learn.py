"""The Learn page in Chromium: how soon each lesson appears, and how soon its control answers.

To time only some lessons, give their addresses: `python -m benchmarks learn:forest:7`.
"""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Locator, Page

from benchmarks import browser
from benchmarks.measure import Row, duration
from benchmarks.stopwatch import arm, reading, timed_click
from classlab.lessons.contents import LESSONS

FIRST, MOVE = 0.4, 0.1  # The targets, in seconds.
PICTURE = '[class*="st-key-picture_"] .cl-figure'
READY = 8000  # Milliseconds on the home page, in which the server gets ready.


def timed_slide(page: Page, track: Locator, share: float) -> float:
    """A slider moves at the press, so it is timed from then, with the release straight after."""
    box = track.bounding_box()
    assert box
    arm(page, PICTURE, "pointerdown")
    page.mouse.click(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
    seconds = reading(page)
    browser.settle(page)
    return seconds


def control_times(page: Page) -> list[float]:
    """Move the open lesson's control to places that it has not been."""
    if not page.get_by_test_id("stSlider").count():
        parts = page.locator('[data-pick], [class*="st-key-learn_"][class*="_0 "] button')
        order = [i % parts.count() for i in (1, 12, 5, 14)]
        return [timed_click(page, parts.nth(i), ".cl-formula") for i in order]
    track = page.get_by_test_id("stSlider").locator("[data-orientation]").last
    shares = (0.99, 0.3, 0.7, 0.01)
    return [timed_slide(page, track, share) for share in shares]


def control(page: Page, name: str) -> Row:
    times = control_times(page)
    measured = f"{duration(median(times))} (slowest {duration(max(times))})"
    return Row(f"{name}: its control", measured, duration(MOVE), max(times) <= MOVE)


def cases(*ids: str) -> Iterator[Row]:
    with (
        TemporaryDirectory() as home,
        browser.serve(Path(home)) as server,
        browser.chromium() as chromium,
    ):
        page = browser.open_page(chromium, server.url)
        page.wait_for_timeout(READY)
        link = page.get_by_test_id("stTopNavLink").filter(has_text="Learn").last
        first = timed_click(page, link, ".cl-contents")
        yield Row("The contents first appear", duration(first), duration(FIRST), first <= FIRST)
        for lesson in (LESSONS[id] for id in ids or LESSONS):
            first = timed_click(page, page.locator(f'[data-pick="{lesson.id}"]'), ".cl-formula")
            name = f"{lesson.title} first appears"
            yield Row(name, duration(first), duration(FIRST), first <= FIRST)
            yield control(page, lesson.title)
            if (solid := page.get_by_text("3-D", exact=True)).count():
                solid.click()
                page.locator(".js-plotly-plot canvas").first.wait_for()
                page.wait_for_timeout(3000)
                yield control(page, f"{lesson.title} in 3-D")
            page.get_by_role("button", name="Contents").click()
            browser.settle(page)
