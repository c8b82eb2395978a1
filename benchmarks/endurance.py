"""Seeded random use of the whole dashboard, in two tabs, with reloads and extreme settings.

python -m benchmarks.endurance --minutes 20
"""

import argparse
import re
from collections import deque
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import monotonic

import psutil
from playwright.sync_api import Error, Page

from benchmarks import browser

PATHS = ("", "play", *["train"] * 3, "evaluate", "draw", "compare", "learn", "classroom")
EXTREMES = ("0", "-1", "1", "3", "0.001", "1e-9", "10", "1000", "5000", "1e9", "x", "25-50-25", "")
CONTROLS = (
    ":is([data-testid=stMain], [data-testid=stPopoverBody]) "
    ":is(button:enabled, [role=tab], input:enabled:not([type=file], [type=checkbox], [type=range]),"
    " [data-testid=stCheckbox] label, [data-testid=stSlider], summary, canvas.upper-canvas):visible"
)
# Start would listen on the network, and the others open the system's own windows or only hover.
AVOID = re.compile(r"Start|Upload|Browse|Camera|Help for|Fullscreen|Copy|PNG")


def act(page: Page, url: str, random: Random) -> str:
    """Do one thing, and say what."""
    roll = random.random()
    if roll < 0.02:
        page.reload()
        return "reload"
    if roll < 0.04:
        page.goto(f"{url}/{(path := random.choice(PATHS))}")
        return f"open /{path}"
    if roll < 0.13:
        title = random.choice(PATHS).title() or "Data"
        page.get_by_test_id("stTopNavLink").filter(has_text=title).last.click()
        return f"go to {title}"
    if (
        roll < 0.25
        and (main := page.get_by_role("button", name=re.compile("^(Train|Compare)$"))).count()
    ):
        main.first.click()
        return "the main button"
    controls = page.locator(CONTROLS)
    names = controls.evaluate_all(
        "(all) => all.map((e) => 'pick' in e.dataset ? '#' : e.ariaLabel ?? e.textContent)"
    )
    weights = [0.05 if name == "#" else 0 if AVOID.search(name) else 1 for name in names]
    if not any(weights):
        return "wait"
    (at,) = random.choices(range(len(names)), weights)
    control = controls.nth(at)
    tag, role = control.evaluate("(e) => [e.tagName, e.role]")
    if tag == "CANVAS":
        points = [
            (random.uniform(0, 299), random.uniform(0, 299)) for _ in range(random.randint(1, 6))
        ]
        browser.draw(page, [points])
    elif role == "combobox":
        control.click()
        (options := page.get_by_role("option")).first.wait_for()
        options.nth(random.randrange(max(options.count(), 1))).click()
    elif tag == "INPUT":
        control.fill(random.choice(EXTREMES))
        control.press("Enter")
    elif box := control.bounding_box():
        control.click(
            position={"x": random.uniform(0.1, 0.9) * box["width"], "y": 0.6 * box["height"]}
        )
    return f"use {names[at][:40]!r}"


def roam(pages: list[Page], url: str, seed: int, seconds: float) -> int:
    """Act at random for a while, and return how often. A traceback raises, with what led to it."""
    random, end, done = Random(seed), monotonic() + seconds, 0
    trail: deque[str] = deque(maxlen=12)
    page = pages[0]
    while monotonic() < end:
        page = random.choice(pages) if random.random() < 0.1 else page
        page.set_default_timeout(1500)
        try:
            trail.append(act(page, url, random))
            done += 1
        except Error:  # The control moved or went away, as it may under a real hand.
            with suppress(Error):
                page.keyboard.press("Escape")
        page.wait_for_timeout(random.choice((0, 100, 300, 600)))
        with suppress(Error):
            if crashes := page.get_by_test_id("stException").all_inner_texts():
                raise AssertionError(f"{crashes[0]}\nat {page.url} after {list(trail)}")
    return done


def still_trains(page: Page, url: str) -> None:
    page.set_default_timeout(120_000)
    page.goto(f"{url}/train?data=iris")
    page.get_by_role("button", name="Iris lesson", exact=True).click()
    page.get_by_text("published 96.67%, ours 96.67%").wait_for()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with (
        TemporaryDirectory() as home,
        browser.serve(Path(home)) as server,
        browser.chromium() as chromium,
    ):
        pages = [browser.open_page(chromium, server.url) for _ in range(2)]
        process = psutil.Process(server.process.pid)

        def report(when: str) -> None:
            megabytes = process.memory_info().rss / 1e6
            print(f"{when}: {megabytes:.0f} MB, {process.num_threads()} threads", flush=True)

        report("At the start")
        try:
            for minute in range(1, args.minutes + 1):
                actions = roam(pages, server.url, 1000 * args.seed + minute, 60)
                report(f"Minute {minute}, {actions} actions")
            for page in pages:
                still_trains(page, server.url)
            pages[0].wait_for_timeout(30_000)
            report("At rest")
        finally:
            log = server.log.read_text(encoding="utf-8")
            print(log[log.find("Traceback") :] if "Traceback" in log else "No traceback.")


if __name__ == "__main__":
    main()
