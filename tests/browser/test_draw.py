"""The canvas and the pictures on Draw, in a browser."""

from io import BytesIO

from PIL import Image, ImageDraw
from playwright.sync_api import expect

from benchmarks.browser import draw, settle

ONE, SEVEN = [(70, 80), (66, 220)], [(140, 80), (240, 82), (180, 220)]
# As when the network stalls: nothing is sent until `release()`, and then all of it at once.
HOLD_MESSAGES = """() => {
  const sockets = WebSocket.prototype, send = sockets.send, held = [];
  sockets.send = function (message) { held.push(send.bind(this, message.slice())); };
  window.release = () => { sockets.send = send; held.forEach((sendNow) => sendNow()); };
}"""


def answer(page):
    return page.locator(".st-key-prediction .cl-answer")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_number_its_digits_and_undo(visit):
    page = visit("draw")
    draw(page, [SEVEN, ONE])
    expect(answer(page)).to_have_text("17")
    page.get_by_role("tab", name="For and against").click()
    expect(page.get_by_text("For 1 rather than")).to_be_visible()
    page.get_by_role("button", name="7: ").click()
    expect(page.get_by_text("For 7 rather than")).to_be_visible()
    press(page, "Clear")
    expect(answer(page)).to_contain_text("Nothing drawn")
    press(page, "Undo")
    expect(answer(page)).to_have_text("17")
    draw(page, [[(20, 280), (280, 20)]])
    press(page, "Undo")  # At once, before the stroke's answer has come.
    settle(page)
    expect(answer(page)).to_have_text("17")
    press(page, "Undo")
    expect(answer(page)).to_have_text("7")


def test_strokes_and_buttons_keep_their_order_when_they_reach_the_server_together(visit):
    page = visit("draw")
    for stroke, digit in [(SEVEN, "7"), (ONE, "1")] * 3:
        page.evaluate(HOLD_MESSAGES)
        press(page, "Clear")
        draw(page, [stroke, [(20, 280), (280, 20)]])
        press(page, "Undo")
        page.evaluate("release()")
        expect(answer(page)).to_have_text(digit)


def test_ink_outside_the_canvas_is_not_read(visit):
    page = visit("draw")
    draw(page, [[(150, 100), (150, 380), (400, 380), (400, 100)]])
    expect(answer(page)).to_have_text("1")


def test_the_canvas_is_whole_in_a_narrow_window(visit):
    page = visit("draw")
    canvas = page.locator("canvas.upper-canvas")
    for width in (1100, 1024, 800, 600, 320):
        page.set_viewport_size({"width": width, "height": 900})
        expect(canvas).to_be_in_viewport(ratio=1)
        assert canvas.evaluate("canvas => canvas.width === canvas.height")


def test_a_picture_can_be_removed_after_a_look_at_the_canvas(visit):
    picture, file = Image.new("L", (300, 300), 255), BytesIO()
    for stroke in (ONE, SEVEN):
        ImageDraw.Draw(picture).line(stroke, 0, 6)
    picture.save(file, "tiff")
    page = visit("draw")
    page.get_by_text("Picture", exact=True).click()
    upload = {"name": "scan", "mimeType": "application/octet-stream", "buffer": file.getvalue()}
    page.locator("input[type=file]").set_input_files(upload)
    expect(answer(page)).to_have_text("17")
    page.get_by_text("Canvas", exact=True).click()
    expect(answer(page)).to_contain_text("Nothing drawn")
    page.get_by_text("Picture", exact=True).click()
    expect(answer(page)).to_have_text("17")
    press(page, "Remove the picture")
    expect(answer(page)).to_contain_text("Nothing drawn")
