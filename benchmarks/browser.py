"""Start the dashboard and drive it in Chromium: for benchmarks, screenshots and browser tests."""

import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import sleep
from typing import Any, NamedTuple

from playwright.sync_api import Browser, BrowserType, Page, TimeoutError, sync_playwright

from classlab.draw.sketch import SIDE

ROOT = Path(__file__).parents[1]
CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
# For tests, which open many tabs and time nothing: the build with no windows or toolbars, and no
# optimising compiler for JavaScript. A tab then costs about three fifths of the processor time.
LEAN_CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell") or CHROMIUM
LEAN_OPTIONS = ("--js-flags=--max-opt=1",)
SCREENS: dict[str, dict[str, Any]] = {
    "laptop": {"viewport": {"width": 1366, "height": 768}},
    "projector": {"viewport": {"width": 1920, "height": 1080}},
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
}
OPENINGS = 6


class Server(NamedTuple):
    url: str
    process: subprocess.Popen[bytes]
    log: Path


@contextmanager
def serve(
    home: Path, script: Path = ROOT / "app.py", *more: str, port: int = 0
) -> Iterator[Server]:
    """A Streamlit script on this or any free loopback port, with its work and log in `home`."""
    with socket.create_server(("127.0.0.1", port)) as free:
        port = free.getsockname()[1]
    options = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    options.append("--browser.gatherUsageStats=false")
    home.mkdir(parents=True, exist_ok=True)
    with (home / "server.log").open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "streamlit", "run", str(script), *options, *more],
            env=os.environ | {"CLASSLAB_HOME": str(home)},
            stdout=log,
            stderr=log,
        )
    try:
        while process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            sleep(0.01)
        yield Server(f"http://127.0.0.1:{port}", process, home / "server.log")
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium(*options: str, lean: bool = False) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield launch(playwright.chromium, *options, lean=lean)


def launch(kind: BrowserType, *options: str, lean: bool) -> Browser:
    program, more = (LEAN_CHROMIUM, LEAN_OPTIONS) if lean else (CHROMIUM, ())
    return kind.launch(executable_path=program, args=["--disable-gpu", *more, *options])


def open_page(browser: Browser, url: str, screen: str = "laptop", theme: Any = "light") -> Page:
    page = browser.new_context(**SCREENS[screen], color_scheme=theme).new_page()
    page.goto(url)
    settle(page)
    return page


def settle(page: Page) -> None:
    """Wait until the page's script has run to its end."""
    page.wait_for_timeout(150)
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()
    page.get_by_test_id("stElementContainer").first.wait_for()
    page.wait_for_timeout(150)


def go(page: Page, title: str) -> None:
    """Switch page without a reload."""
    page.get_by_test_id("stTopNavLink").filter(has_text=title).last.click()
    settle(page)


def choose(page: Page, label: str, option: str) -> None:
    """Pick an option. Any scroll closes the list, even the late news of one, so it is reopened."""
    box = page.get_by_role("combobox", name=label).first
    box.scroll_into_view_if_needed()
    for tries_left in reversed(range(OPENINGS)):
        if not page.get_by_role("listbox").is_visible():
            box.click()
        try:
            page.get_by_role("option", name=option, exact=True).click(timeout=5000)
            break
        except TimeoutError:
            if not tries_left:
                raise
    settle(page)


def draw(page: Page, strokes: Sequence[Sequence[Sequence[float]]]) -> None:
    """Draw on the canvas with the mouse. Points are in the canvas's pixels."""
    canvas = page.locator("canvas.upper-canvas")
    canvas.scroll_into_view_if_needed()
    box = canvas.bounding_box()
    assert box
    zoom = box["width"] / SIDE
    for stroke in strokes:
        for i, (x, y) in enumerate(stroke):
            page.mouse.move(box["x"] + zoom * x, box["y"] + zoom * y)
            if i == 0:
                page.mouse.down()
        page.mouse.up()
