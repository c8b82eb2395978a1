"""Rebuild docs/tour.gif and the manual's pictures by using the real dashboard in Chromium.

python -m scripts.record_tour
"""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from benchmarks import browser, play

DOCS = browser.ROOT / "docs"
SIZE = (1024, 576)
SEVEN = [(80, 70), (150, 64), (215, 60), (170, 150), (130, 250)], [(110, 160), (215, 152)]
SPIRALS = (
    "data=spirals&model=network&hidden=32-32&optimizer=adam&lam=0&learning_rate=0.01"
    "&size=500&noise=0.15"
)


class Film:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.milliseconds: list[int] = []

    def still(self, seconds: float, keep_as: str = "") -> None:
        frame = Image.open(BytesIO(self.page.screenshot())).convert("RGB")
        if keep_as:
            frame.save(DOCS / f"screens/{keep_as}.webp", quality=85)
        self.frames.append(frame.resize(SIZE, Image.Resampling.LANCZOS))
        self.milliseconds.append(round(1000 * seconds))

    def train(self) -> None:
        self.page.get_by_role("button", name="Train", exact=True).click()
        end = monotonic() + 4
        while monotonic() < end:
            self.still(0.16)
            self.page.wait_for_timeout(120)
        self.page.locator(".st-key-verdict [data-testid=stAlert]").first.wait_for()
        self.page.wait_for_timeout(2000)

    def save(self, path: Path) -> None:
        """With one palette for all frames, the file stores only what changes between them."""
        reel = Image.fromarray(np.vstack([np.asarray(frame)[::3] for frame in self.frames[::2]]))
        palette = reel.quantize(255, Image.Quantize.FASTOCTREE)
        first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.milliseconds, loop=0)


def paint(film: Film) -> None:
    """Spray a third class across the plane, and look at it through several models."""
    page = film.page
    play.settle(page)
    film.still(0.8)
    play.press(page, "Spray")
    page.locator("[data-plane]").focus()
    page.keyboard.press("3")
    page.mouse.move(*play.spot(page, 0.62, 0.88))
    page.mouse.down()
    for step in range(10):
        page.mouse.move(*play.spot(page, 0.62 + 0.03 * step, 0.88 - 0.02 * step), steps=3)
        film.still(0.12)
    page.mouse.up()
    for model in ("Decision tree", "Support vector machine", "All models"):
        play.press(page, model)
        play.settle(page)
        film.still(1.2)
    play.press(page, "Support vector machine")
    play.settle(page)


def tour(page: Page, url: str) -> Film:
    film = Film(page)
    page.locator(".st-key-door_learn img").wait_for()
    film.still(1.5, keep_as="home")

    browser.go(page, "Play")
    paint(film)
    film.still(0.1, keep_as="play")

    browser.go(page, "Draw")
    page.wait_for_timeout(500)
    film.still(0.5)
    for stroke in SEVEN:
        browser.draw(page, [stroke])
        page.wait_for_timeout(600)
        film.still(1.1, keep_as="draw")

    page.goto(f"{url}/make#project=text")
    page.get_by_role("button", name="Start from a sample").click()
    page.wait_for_timeout(2500)
    film.still(1.8, keep_as="make")

    page.goto(f"{url}/train?{SPIRALS}")
    page.locator(".st-key-loss canvas").wait_for()
    film.train()
    film.still(1.5, keep_as="train")

    for name, path in (("evaluate", "evaluate?data=breast-cancer"), ("learn", "learn")):
        page.goto(f"{url}/{path}")
        browser.settle(page)
        page.wait_for_timeout(2500)
        film.still(1.8, keep_as=name)
    return film


def main() -> None:
    with (
        TemporaryDirectory() as home,
        browser.serve(Path(home)) as server,
        browser.chromium() as chromium,
    ):
        tour(browser.open_page(chromium, server.url), server.url).save(DOCS / "tour.gif")


if __name__ == "__main__":
    main()
