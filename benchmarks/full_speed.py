"""Training on the page at full speed, beside a script, and the memory that it takes."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from time import perf_counter, sleep

import psutil
from playwright.sync_api import Page

import mlcore
from benchmarks import browser, crowd
from benchmarks.measure import Row, best, duration
from benchmarks.pages import button
from classlab.experiment.settings import Settings

VERDICT = ".st-key-verdict [data-testid=stAlert]"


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
    with (
        TemporaryDirectory() as home,
        browser.serve(Path(home)) as server,
        browser.chromium() as chromium,
    ):
        yield from full_speed(browser.open_page(chromium, server.url), server)
