"""From the command to the painted home page, beside a page that only says hello."""

from collections.abc import Iterator
from compileall import compile_dir
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.sync_api import Browser

from benchmarks import browser
from benchmarks.measure import Row, duration


def launch(chromium: Browser, home: Path) -> Row:
    for package in ("classlab", "mlcore"):  # As installing does, and has done for Streamlit.
        compile_dir(browser.ROOT / package, quiet=1)
    hello = home / "hello.py"
    hello.write_text('import streamlit as st\nst.write("Hello")\n', encoding="utf-8")

    def until(script: Path, landmark: str) -> float:
        page, began = chromium.new_context().new_page(), perf_counter()
        with browser.serve(home, script) as server:
            page.goto(server.url, wait_until="commit")
            page.wait_for_function("(s) => document.querySelector(s)", arg=landmark)
            seconds = perf_counter() - began
        page.context.close()
        return seconds

    scripts = {
        browser.ROOT / "app.py": ".st-key-door_learn img",
        hello: "[data-testid=stMarkdown] p",
    }
    rounds = [[until(*pair) for pair in scripts.items()] for _ in range(5)]
    ours, theirs = map(median, zip(*rounds, strict=True))
    measured = f"{ours / theirs:.2f}× a hello page ({duration(ours)}; {duration(theirs)})"
    return Row("Launch to the painted home page", measured, "at most 1.5×", ours <= 1.5 * theirs)


def cases() -> Iterator[Row]:
    with TemporaryDirectory() as folder, browser.chromium() as chromium:
        yield launch(chromium, Path(folder))
