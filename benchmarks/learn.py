"""The Learn page in Chromium: how soon each lesson appears, and how soon its control answers."""

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from benchmarks import browser
from benchmarks.measure import Row, duration
from benchmarks.stopwatch import timed_click
from classlab.lessons.contents import LESSONS


def control_times(page: Page) -> list[float]:
    """Move the open lesson's control to places that it has not been."""
    if not page.get_by_test_id("stSlider").count():
        parts = page.locator('[data-pick], [class*="st-key-learn_"][class*="_0 "] button')
        order = [i % parts.count() for i in (1, 12, 5, 14, 7, 18, 9)]
        return [timed_click(page, parts.nth(i), ".cl-formula") for i in order]
    track = page.get_by_test_id("stSlider").locator("[data-orientation]").last
    shares = (0.99, 0.3, 0.85, 0.12, 0.7, 0.42, 0.01)
    return [timed_click(page, track, ".cl-formula", share) for share in shares]


def control(page: Page, name: str) -> Row:
    times = control_times(page)
    measured = f"{duration(median(times))} (slowest {duration(max(times))})"
    return Row(f"{name}: its control", measured, "100 ms", max(times) <= 0.1)


def cases() -> Iterator[Row]:
    with (
        TemporaryDirectory() as home,
        browser.serve(Path(home)) as server,
        browser.chromium() as chromium,
    ):
        page = browser.open_page(chromium, server.url)
        link = page.get_by_test_id("stTopNavLink").filter(has_text="Learn").last
        first = timed_click(page, link, ".cl-contents")
        yield Row("The contents first appear", duration(first), "1 s", first <= 1)
        onward = page.get_by_role("button", name=re.compile("^Pixels|^Next →"))
        for lesson in LESSONS.values():
            first = timed_click(page, onward, ".cl-formula")
            yield Row(f"{lesson.title} first appears", duration(first), "1 s", first <= 1)
            page.wait_for_timeout(1000)
            yield control(page, lesson.title)
            if (solid := page.get_by_text("3-D", exact=True)).count():
                solid.click()
                page.locator(".js-plotly-plot canvas").first.wait_for()
                page.wait_for_timeout(3000)
                yield control(page, f"{lesson.title} in 3-D")
