"""The main journey, Play and the phones' page in Firefox and in WebKit, Safari's engine."""

import os

import pytest

from classlab.classroom.teacher import Teacher
from classlab.play.scene import from_link
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore
from tests.browser.drivers import BROWSERS

SEVEN = [(0.25, 0.2), (0.5, 0.2), (0.75, 0.2), (0.6, 0.5), (0.45, 0.85)]
REM = "getComputedStyle(document.documentElement).fontSize"
WIDTH = """((size) => Object.assign(document.createElement("canvas").getContext("2d"),
  { font: `${size} serif` }).measureText("Loss").width)"""
TILE = ".st-key-grid [data-pick]:nth-child(5)"
BUTTON = "[data-testid=stMain] button"


@pytest.fixture(params=BROWSERS)
def window(request, tmp_path):
    start, program = BROWSERS[request.param]
    if not program and not os.environ.get("CI"):
        pytest.skip("needs Debian's firefox-esr, webkit2gtk-driver, xvfb and xauth")
    with start(tmp_path) as window:
        window.resize(width=1920, height=1080)
        failures = request.session.testsfailed
        yield window
        if request.session.testsfailed > failures:
            window.photograph(tmp_path / "failure.png")


def go(window, title):
    window.settle()
    assert window.value("text('[data-testid=stException]')") is None
    window.click("[data-testid=stTopNavLink]", title)


def assert_ink(window, css):
    """The seven lies just where the pointer went."""
    inked = f"""{[*map(list, SEVEN), [0.2, 0.8]]}.map(([x, y]) => {{
      const [canvas] = all({css!r}), pen = canvas.getContext("2d");
      const [red, , , alpha] = pen.getImageData(x * canvas.width, y * canvas.height, 1, 1).data;
      return Number(Math.min(red, alpha) > 200);
    }})"""
    window.wait(f"{inked}.join('') === '111110'")


def browse_and_train(window):
    row = int(window.wait(f"all({TILE!r})[0]?.dataset.pick"))
    window.settle()
    window.click(TILE)
    window.see(f"Row {row + 1:,} is labelled {row // 500}.")
    go(window, "Train")
    window.see("Iris lesson", BUTTON)
    window.settle()
    window.click(BUTTON, "Iris lesson")
    window.wait("location.search.includes('data=iris')")
    window.see("published 96.67%, ours 96.67%")
    window.wait(f"{WIDTH}('1rem') > 0.95 * {WIDTH}({REM})")  # Or a chart's labels overlap.


def draw(window):
    go(window, "Draw")
    window.see("Nothing drawn", ".st-key-prediction")
    window.settle()
    assert window.value("innerWidth") >= 1700  # Where the page is scaled up.
    window.draw(".cl-canvas", SEVEN)
    window.wait("text('.cl-answer') === '7'")
    assert_ink(window, ".cl-canvas")


def play(window):
    go(window, "Play")
    settled = "all('.cl-play[data-settled=true]').length"
    window.wait(settled)
    window.click("[data-do=clear]")
    window.see("Add points of at least two classes")
    window.wait(settled)
    window.draw("[data-plane]", [(0.25, 0.25)])
    window.click("[data-do=brush][value='1']")
    window.wait(settled)
    window.draw("[data-plane]", [(0.6, 0.5), (0.7, 0.7), (0.75, 0.75)])
    window.see("right on 2 training points")
    window.wait(settled)
    window.click("[data-do=copy]")  # It also writes the address.
    points = from_link(window.wait("location.hash.split('points=')[1]")).points
    across, up = points.axes
    spots = [
        share
        for x, y, *_ in points.rows
        for share in (
            (x - across.low) / (across.high - across.low),
            (up.high - y) / (up.high - up.low),
        )
    ]
    assert spots == pytest.approx([0.25, 0.25, 0.75, 0.75], abs=0.01)


def send_from_a_phone(window, teacher):
    window.resize(width=500, height=900)
    window.open(teacher.server.link)
    window.see("Draw a", "#ask")
    window.draw("#pad", SEVEN)
    assert_ink(window, "#pad")
    window.click("#send")
    window.wait("/read your (7|. as a 7)/.test(text('#said'))")


def test_the_journey(window, server, home):
    window.open(f"{server.url}/data")
    browse_and_train(window)
    draw(window)
    play(window)
    go(window, "Compare")
    window.wait("all('.cl-plane').length > 1")
    teacher = Teacher(Workspace(FolderStore(home)))
    teacher.start("127.0.0.1", 0)
    try:
        send_from_a_phone(window, teacher)
    finally:
        teacher.end()
