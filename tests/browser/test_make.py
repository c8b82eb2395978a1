import re

import pytest
from playwright.sync_api import expect

from benchmarks import browser as driver
from benchmarks.make import camera_playing, picture, press

# Counts the camera's tracks that are still running.
WATCH_CAMERA = """{
  const devices = navigator.mediaDevices, open = devices.getUserMedia.bind(devices), tracks = [];
  devices.getUserMedia = (wish) => open(wish).then((s) => (tracks.push(...s.getTracks()), s));
  window.filming = () => tracks.filter((track) => track.readyState === "live").length;
}"""


@pytest.fixture(scope="module")
def browser(browser, tmp_path_factory):
    """Its camera plays a video, which is read anew each time that the camera is turned on."""
    video = tmp_path_factory.mktemp("camera") / "video.mjpeg"
    options = camera_playing(video, [picture("star", 0)], 1)
    filming = driver.launch(browser.browser_type, *options, lean=True)
    filming.video = video
    yield filming
    filming.close()


def test_from_recording_a_video_to_the_live_answer(browser, visit):
    page = visit("make")
    page.evaluate(WATCH_CAMERA)
    cards, hold = page.locator("[data-class]"), page.get_by_role("button", name="Hold to record")

    def play(shape):
        if page.evaluate("filming()"):
            page.keyboard.press("Escape")
            expect(page.locator("video")).to_have_count(0)
        assert page.evaluate("filming()") == 0
        camera_playing(browser.video, [picture(shape, seed) for seed in range(3)], 2)

    def record(k, number, down, up):
        page.wait_for_function("document.querySelector('video')?.readyState > 2")
        down()
        title = cards.nth(k).get_by_title("Select the whole recording").first
        expect(title).to_have_text(re.compile(rf"Recording {number} · ([6-9]|\d\d+) frames"))
        up()

    def by_mouse():
        hold.hover()
        page.mouse.down()

    def by_key():
        hold.focus()
        page.keyboard.down("Space")

    for k, shape in enumerate(["circle", "star"]):
        play(shape)
        cards.nth(k).get_by_label("Class name").fill(shape)
        cards.nth(k).get_by_role("button", name="Camera", exact=True).click()
        record(k, 1, by_mouse, page.mouse.up)
        if k == 1:
            expect(page.get_by_text("Make a second recording of “star”")).to_be_visible()
        record(k, 2, by_key, lambda: page.keyboard.up("Space"))
    expect(page.locator(".cl-make-answer b")).to_have_text("star")
    expect(page.get_by_text("held-out examples")).to_be_visible()

    play("circle")
    page.reload()
    expect(page.get_by_text("held-out examples")).to_be_visible()
    page.evaluate(WATCH_CAMERA)
    press(page, "Turn the camera on")
    expect(page.locator(".cl-make-answer b")).to_have_text("circle")
    press(page, "Open in Train")
    expect(page.get_by_role("button", name="Train", exact=True)).to_be_visible()
    assert page.evaluate("filming()") == 0


def test_a_name_that_is_still_being_typed_holds_up_a_reload(visit):
    page = visit("make")
    asks = "!window.dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    box = page.locator('[data-change="renameClass"]').first
    box.fill("glad")
    assert page.evaluate(asks)
    box.press("Enter")
    page.wait_for_function(f"!({asks})")
