"""The Learn page in Chromium: how soon each lesson appears, and how soon its control answers."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from benchmarks import browser
from benchmarks.measure import Row, duration
from benchmarks.stopwatch import timed_click
from classlab.ui.learn import LESSONS


def control_times(page: Page) -> list[float]:
    """Move the open lesson's control to places that it has not been."""
    if (digits := page.locator("[data-pick]")).count():
        return [timed_click(page, digits.nth(i), ".cl-formula") for i in (1, 12, 5, 14, 8, 19, 0)]
    track = page.get_by_test_id("stSlider").locator("[data-orientation]").last
    shares = (0.99, 0.3, 0.85, 0.12, 0.7, 0.42, 0.01)
    return [timed_click(page, track, ".cl-formula", share) for share in shares]


def cases() -> Iterator[Row]:
    with (
        TemporaryDirectory() as home,
        browser.serve(Path(home)) as server,
        browser.chromium() as chromium,
    ):
        page = browser.open_page(chromium, server.url)
        for key, lesson in LESSONS.items():
            link = page.get_by_test_id("stTopNavLink").filter(has_text="Learn").last
            opener = link if key == "1" else page.get_by_text(f"{key} {lesson.TITLE}", exact=True)
            first = timed_click(page, opener, ".cl-notice")
            yield Row(f"Lesson {key} first appears", duration(first), "1 s", first <= 1)
            page.wait_for_timeout(1000)
            times = control_times(page)
            measured = f"{duration(median(times))} (slowest {duration(max(times))})"
            yield Row(f"Lesson {key}'s control", measured, "150 ms", max(times) <= 0.15)
