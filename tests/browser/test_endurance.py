from random import Random

from playwright.sync_api import expect

from benchmarks.endurance import files, hands
from benchmarks.endurance.tab import Person, Tab

# Holds the page's next message to the server back, as a slow network would, until `release()`.
HOLD_NEXT = """() => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    const copy = message.slice();
    WebSocket.prototype.send = send;
    window.release = () => this.send(copy);
  };
}"""


def test_a_download_outlasts_redraws_and_random_use_meets_no_bug(visit, server, tmp_path):
    page = visit("workspace")
    person = Person("Owner", server.log.parent, files.write(tmp_path, "Owner"))
    download = page.get_by_role("button", name="Download my workspace")
    expect(page.get_by_text("A downloaded workspace")).to_be_visible()
    page.evaluate(HOLD_NEXT)
    download.click()
    expect(download).to_be_disabled()
    upload = {"name": "empty.zip", "mimeType": "application/zip", "buffer": b"PK"}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.get_by_text("is not a Classifier Lab workspace")).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    with page.expect_download(timeout=90_000) as arriving:
        page.evaluate("release()")
    assert arriving.value.path().read_bytes().startswith(b"PK")

    tab, random = Tab(page, server.url, person), Random(1)
    tab.open("train?data=iris&model=bayes")
    expect(page.get_by_role("button", name="Train", exact=True)).to_be_visible()
    for _ in range(4):
        tab.rests(seconds=90)
        hands.act(tab, random)
    tab.rests(seconds=90)
    assert tab.errors() == []
