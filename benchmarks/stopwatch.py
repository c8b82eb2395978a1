"""Timings taken inside the browser, so that they include the paint and not the remote control."""

from playwright.sync_api import Locator, Page

from benchmarks.browser import settle

# Seconds from the next such event of the mouse to the end of the first frame in which the watched
# element has new content.
_ANSWER = """([selector, event]) => {
  const content = () => document.querySelector(selector)?.outerHTML, before = content();
  window.answer = new Promise((done) => addEventListener(event, ({ timeStamp }) => {
    const look = () => (content() && content() !== before) || performance.now() > timeStamp + 2e4
      ? setTimeout(() => done((performance.now() - timeStamp) / 1000))
      : requestAnimationFrame(look);
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""

# Over some seconds: frames in which a canvas was redrawn or an image replaced, and frames in which
# it was not there at all.
_PAINTS = """([selector, seconds]) => new Promise((done) => {
  let paints = 0, blanks = 0, drawn = false, last = document.querySelector(selector)?.src;
  const canvases = CanvasRenderingContext2D.prototype, stroke = canvases.stroke;
  canvases.stroke = function (...rest) {
    drawn ||= this.canvas.matches(selector);
    return stroke.apply(this, rest);
  };
  const end = performance.now() + 1000 * seconds, look = () => {
    const element = document.querySelector(selector);
    blanks += !element || element.complete === false;
    paints += drawn || element?.src !== last;
    [drawn, last] = [false, element?.src];
    if (performance.now() < end) return requestAnimationFrame(look);
    canvases.stroke = stroke;
    done([paints / seconds, blanks]);
  };
  requestAnimationFrame(look);
})"""


def arm(page: Page, watched: str, event: str = "pointerup") -> None:
    page.evaluate(_ANSWER, [watched, event])


def reading(page: Page) -> float:
    return page.evaluate("window.answer")


def timed_click(page: Page, target: Locator, watched: str, share: float = 0.5) -> float:
    """Click at this share of the target's width, and time the change in the `watched` selector."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    assert box
    page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
    page.wait_for_timeout(100)  # A hand arrives before it clicks.
    page.mouse.down()
    arm(page, watched)
    page.mouse.up()
    seconds = reading(page)
    settle(page)
    return seconds


def paints(page: Page, selector: str, seconds: float) -> tuple[float, int]:
    """Paints a second, and blank frames."""
    return page.evaluate(_PAINTS, [selector, seconds])
