"""The dashboard in Chromium: launch, first visits, clicks, live training, the pen, and memory."""

from collections.abc import Callable, Iterator
from compileall import compile_dir
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread
from time import perf_counter, sleep

import psutil
from playwright.sync_api import Browser, Locator, Page

import mlcore
from benchmarks import browser, crowd, stopwatch
from benchmarks.measure import Row, best, duration
from benchmarks.stopwatch import timed_click
from classlab.experiment.settings import Settings

# What shows that a page has been painted.
LANDMARKS = {
    "Train": ".st-key-accuracy canvas",
    "Draw": "[data-testid=stMain]:has(.cl-answer):has(.st-key-seen img) .cl-answer",
    "Compare": ".cl-pairs",
    "Learn": ".cl-contents",
    "Classroom": ".cl-ask",
    "Data": ".st-key-grid img",
}

VERDICT = ".st-key-verdict [data-testid=stAlert]"


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True).first


def within(case: str, times: list[float], limit: float) -> Row:
    measured = f"{duration(median(times))} (slowest {duration(max(times))})"
    return Row(
        case, measured if times[1:] else duration(times[0]), duration(limit), median(times) <= limit
    )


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
        links = page.get_by_test_id("stTopNavLink")
        trips = [("Two", "#other"), ("One", "#count")] * 3
        times = [timed_click(page, links.filter(has_text=to).last, mark) for to, mark in trips]
        yield Row("For scale: a switch between bare pages", duration(median(times)))
        page.context.close()


def switches(page: Page) -> Iterator[Row]:
    def switch(title: str) -> float:
        link = page.get_by_test_id("stTopNavLink").filter(has_text=title).last
        seconds = timed_click(page, link, LANDMARKS[title])
        page.wait_for_timeout(1500 if title == "Compare" else 300)
        return seconds

    for title in list(LANDMARKS)[:-1]:
        yield within(f"First visit to {title}", [switch(title)], 1)
    page.get_by_text("scikit-learn's models join").wait_for(state="detached")  # Now it is idle.
    switch("Data")
    rounds = [[switch(title) for title in LANDMARKS] for _ in range(3)]
    for title, times in zip(LANDMARKS, zip(*rounds, strict=True), strict=True):
        yield within(f"Switch to {title}, warm", list(times), 0.15)


def clicks(page: Page) -> Iterator[Row]:
    def each(case: str, target: Callable[[int], Locator], watched: str, slide: bool = False) -> Row:
        times = [
            timed_click(page, target(i), watched, 0.15 * i if slide else 0.5) for i in range(1, 6)
        ]
        return within(case, times, 0.15)

    yield each(
        "Click a digit", page.locator(".st-key-grid button").nth, ".st-key-chosen .cl-figure"
    )
    yield each("Reshuffle", lambda _: button(page, "Reshuffle"), ".st-key-grid .cl-figure")
    browser.go(page, "Train")
    button(page, "Train").click()
    page.get_by_test_id("stSlider").first.wait_for()
    browser.settle(page)
    track = page.get_by_test_id("stSlider").locator("[data-orientation]").last
    yield each("Replay slider", lambda _: track, ".st-key-picture .cl-figure", slide=True)
    button(page, "Evaluate").click()
    page.get_by_role("tab", name="Confusion").click()
    browser.settle(page)
    yield each(
        "Confusion cell",
        lambda i: page.locator(f'[data-pick="{i},{i}"]'),
        ".st-key-examples .cl-figure",
    )


def live(page: Page, url: str) -> Iterator[Row]:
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
        page.goto(f"{url}/train?{query}")
        page.locator(LANDMARKS["Train"]).wait_for()
        page.wait_for_timeout(1000)
        button(page, "Train").click()
        page.wait_for_timeout(600)
        rate, blanks = stopwatch.paints(page, selector, 2)
        yield Row(
            case, f"{rate:g} paints a second, {blanks} blank", "8, none", rate >= 8 and not blanks
        )
        stops.append(timed_click(page, button(page, "Stop"), ".st-key-verdict [role=status]"))
    yield within("Stop, until the run is shown as stopped", stops, 0.2)


def pen(page: Page) -> Row:
    browser.go(page, "Draw")
    times = []
    for i in range(9):
        box = page.locator("canvas.upper-canvas").bounding_box()
        assert box
        page.mouse.move(box["x"] + 100 + 9 * i, box["y"] + 50)
        page.mouse.down()
        page.mouse.move(box["x"] + 140, box["y"] + 250, steps=8)
        stopwatch.arm(page, ".st-key-prediction .cl-answer")
        page.mouse.up()
        times.append(stopwatch.reading(page))
        page.wait_for_timeout(300)
        button(page, "Clear").click()
        page.wait_for_timeout(700)
    return within("Pen-up to prediction", times, 0.06)


def full_speed(page: Page, server: browser.Server) -> Iterator[Row]:
    """Wall time from the click until the page shows the last epoch, beside a script's `fit`."""
    mnist, process, peak = mlcore.load_mnist(), psutil.Process(server.process.pid), [0]

    def watch_memory() -> None:
        with suppress(psutil.Error):
            while process.is_running():
                peak[0] = max(peak[0], crowd.memory(process))
                sleep(0.25)

    Thread(target=watch_memory, daemon=True).start()
    for settings in (
        Settings("mnist", model="network", lam=0.0).recommended(60_000).but(epochs=30),
        Settings("mnist", model="convnet", lam=0.0).recommended(60_000),
        Settings("mnist", model="softmax", lam=0.01),
    ):
        script = best(lambda: settings.make_model().fit(mnist.X, mnist.y), repeats=1)  # noqa: B023
        page.goto(f"{server.url}/train?" + "&".join(map("=".join, settings.changed().items())))
        page.get_by_text("Full speed").click()
        page.wait_for_timeout(1500)
        began = perf_counter()
        button(page, "Train").click()
        page.wait_for_function(
            "(s) => document.querySelector(s)", arg=VERDICT, polling=50, timeout=0
        )
        share = script / (perf_counter() - began)
        measured = f"{share:.2f} of a script's speed ({duration(script)})"
        yield Row(
            f"Full speed on the page, {settings.model} on MNIST", measured, "0.67", share >= 2 / 3
        )
    yield Row(
        "Memory of all processes over those runs",
        f"{peak[0] / 1e6:.0f} MB",
        "1,000 MB",
        peak[0] < 1e9,
    )


def cases() -> Iterator[Row]:
    with TemporaryDirectory() as folder, browser.chromium() as chromium:
        yield launch(chromium, Path(folder))
        yield from floor(chromium, Path(folder))
        with browser.serve(Path(folder)) as server:
            page = browser.open_page(chromium, f"{server.url}/data")
            page.locator(LANDMARKS["Data"]).first.wait_for()
            page.wait_for_timeout(1000)
            yield from switches(page)
            yield from clicks(page)
            yield pen(page)
            yield from live(page, server.url)
        with browser.serve(Path(folder)) as server:
            yield from full_speed(page, server)
