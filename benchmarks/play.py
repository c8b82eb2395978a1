"""Play in Chromium: repaints under a moving hand, all models after a click, and a live network."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Page

from benchmarks import browser
from benchmarks.measure import Row, duration
from classlab.catalog import MODELS

REPAINTS = {"knn": 20, "bayes": 20, "tree": 20, "softmax": 20, "svm": 20, "forest": 5}  # A second.
SECONDS = 1.5  # Of each movement.
SOLVED = 97  # Per cent of the training points. The spirals' noise puts a few on the wrong arm.

# Makes a move at every frame of the screen, and counts the repaints and the blank frames.
WATCH = """async ([move, seconds]) => {
  const root = document.querySelector(".cl-play"), plane = root.querySelector("[data-plane]");
  const box = plane.getBoundingClientRect(), slider = root.querySelector("[type=range]:enabled");
  const first = Number(root.dataset.repaints), start = performance.now();
  let blank = 0, elapsed = 0;
  for (let frame = 0; elapsed < seconds; frame++) {
    const clientX = box.left + box.width * (0.5 + 0.3 * Math.sin(frame / 20));
    const clientY = box.top + box.height * (0.5 + 0.3 * Math.sin(frame / 13));
    const pointer = { clientX, clientY, pointerId: 1, bubbles: true };
    if (move === "point") plane.dispatchEvent(new PointerEvent("pointermove", pointer));
    if (move === "slider") {
      slider.value = Math.abs((frame % (2 * slider.max)) - slider.max);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    }
    await new Promise(requestAnimationFrame);
    blank += !plane.isConnected || plane.querySelector("canvas").width === 1;
    elapsed = (performance.now() - start) / 1000;
  }
  return [(root.dataset.repaints - first) / elapsed, blank];
}"""
# From the next press of the mouse until the picture is up to date, or until it scores enough.
STOPWATCH = """(enough) => { window.taken = new Promise((resolve) => {
  const root = document.querySelector(".cl-play");
  const score = () => parseFloat(root.querySelector(".cl-headline b")?.textContent);
  const ready = () => root.querySelector("[data-slot=epoch]") && score() >= enough;
  root.addEventListener("pointerdown", async ({ timeStamp }) => {
    const seconds = () => (performance.now() - timeStamp) / 1000;
    do await new Promise(requestAnimationFrame);
    while (seconds() < 10 && !(enough ? ready() : root.dataset.settled === "true"));
    resolve(seconds());
  }, { once: true });
}); }"""


def settle(page: Page) -> None:
    """Wait until the picture shows all that has been done."""
    page.locator('.cl-play[data-settled="true"]').wait_for()


def press(page: Page, name: str) -> None:
    page.locator(".cl-play").get_by_role("button", name=name, exact=True).click()


def spot(page: Page, across: float, up: float) -> tuple[float, float]:
    """Where these shares of the first plane are on the screen."""
    box: Any = page.locator("[data-plane]").first.bounding_box()
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def rate(page: Page, case: str, move: str, target: int) -> Row:
    repaints, blank = page.evaluate(WATCH, [move, SECONDS])
    measured = f"{repaints:.0f} repaints a second, {blank} blank frames"
    return Row(case, measured, f"{target}, and none", repaints >= target and not blank)


def dragging(page: Page) -> Iterator[Row]:
    for name, target in REPAINTS.items():
        title = MODELS[name].title
        press(page, title)
        settle(page)
        page.mouse.move(*spot(page, 0.5, 0.9))  # An empty spot, so the new point is a training one.
        page.mouse.down()
        yield rate(page, f"{title}: dragging a point", "point", target)
        page.mouse.up()
        press(page, "Undo")
        slider = page.locator(".cl-play [type=range]").first
        usual = slider.input_value()
        yield rate(page, f"{title}: dragging a slider", "slider", target)
        slider.fill(usual)


def all_models(page: Page) -> Iterator[Row]:
    press(page, "All models")
    settle(page)
    times = []
    for across in (0.1, 0.3, 0.5, 0.7, 0.9):
        page.evaluate(STOPWATCH, 0)
        page.mouse.click(*spot(page, across, 0.9))
        times.append(page.evaluate("taken"))
    taken = median(times)
    yield Row("A new point, to all models repainted", duration(taken), "400 ms", taken <= 0.4)


def network(page: Page) -> Iterator[Row]:
    page.get_by_label("Start from").select_option("spirals")
    settle(page)
    page.evaluate(STOPWATCH, SOLVED)
    press(page, MODELS["network"].title)
    taken = page.evaluate("taken")
    yield Row(
        f"Two spirals, to {SOLVED}% of the training points", duration(taken), "5 s", taken <= 5
    )
    yield rate(page, "A network with its neurons", "", 20)


GROUPS = {"dragging": dragging, "all": all_models, "network": network}


def cases(*chosen: str) -> Iterator[Row]:
    with (
        TemporaryDirectory() as home,
        browser.serve(Path(home)) as server,
        browser.chromium() as chromium,
    ):
        page = browser.open_page(chromium, f"{server.url}/play")
        settle(page)
        for name in chosen or GROUPS:
            yield from GROUPS[name](page)
