"""Rebuild docs/tour.gif by using the real dashboard in Chromium.

python -m scripts.record_tour
"""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from benchmarks import browser

SIZE = (1024, 576)


class Film:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.milliseconds: list[int] = []

    def still(self, seconds: float) -> None:
        frame = Image.open(BytesIO(self.page.screenshot())).convert("RGB")
        self.frames.append(frame.resize(SIZE, Image.Resampling.LANCZOS))
        self.milliseconds.append(round(1000 * seconds))

    def train(self) -> None:
        self.page.get_by_role("button", name="Train", exact=True).click()
        end = monotonic() + 4
        while monotonic() < end:
            self.still(0.16)
            self.page.wait_for_timeout(120)
        self.page.get_by_text("Choose an example").wait_for()
        browser.settle(self.page)
        self.still(1.5)

    def save(self, path: Path) -> None:
        """With one palette for all frames, the file stores only what changes between them."""
        reel = Image.fromarray(np.vstack([np.asarray(frame)[::3] for frame in self.frames[::2]]))
        palette = reel.quantize(255, Image.Quantize.FASTOCTREE)
        first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.milliseconds, loop=0)


def tour(page: Page, url: str) -> Film:
    film = Film(page)
    for place in (13, 46):
        page.locator(".st-key-grid button").nth(place).click()
        browser.settle(page)
        film.still(1.1)
    browser.go(page, "Train")
    browser.choose(page, "Optimiser", "Gradient descent")
    film.train()

    browser.go(page, "Draw")
    page.wait_for_timeout(500)
    film.still(0.5)
    for stroke in (
        [(80, 70), (150, 64), (215, 60), (170, 150), (130, 250)],
        [(110, 160), (215, 152)],
    ):
        browser.draw(page, [stroke])
        page.wait_for_timeout(600)
        film.still(1.1)

    page.goto(
        f"{url}/train?data=spirals&model=network&hidden=32-32&optimizer=adam&lam=0&learning_rate=0.01&size=500&noise=0.15"
    )
    page.locator(".st-key-loss canvas").wait_for()
    film.train()
    return film


def main() -> None:
    with (
        TemporaryDirectory() as home,
        browser.serve(Path(home)) as server,
        browser.chromium() as chromium,
    ):
        tour(browser.open_page(chromium, f"{server.url}/data"), server.url).save(
            browser.ROOT / "docs/tour.gif"
        )


if __name__ == "__main__":
    main()
