import json
import re
import shutil
import subprocess
import sys
from functools import partial

import pytest
from playwright.sync_api import expect

from benchmarks import browser as driver
from benchmarks.classroom import start, stored

SEVEN = [(0.25, 0.2), (0.5, 0.2), (0.75, 0.2), (0.6, 0.5), (0.45, 0.85)]
# Fitting all of scikit-learn's models takes half a minute, so only the quickest joins the league.
# A wall that is repainted four times a second would take a whole core from the rest of the test.
LIGHTER = """
from classlab.draw import digit_models
from classlab.ui.classroom import tab

digit_models.LONGEST_FIT, tab.LIVE = 0.1, 1
"""
# A phone tries again sooner, though within its allowance of requests. Its time-out stays.
IMPATIENT = """{
  const later = setTimeout;
  window.setTimeout = (action, ms) => later(action, ms < 10000 ? Math.min(ms, 600) : ms);
}"""
END_THE_GUARD = """(button) => {
  for (const guard of button.closest("[class*=st-key-guarded_]")?.getAnimations() ?? [])
    guard.finish();
}"""
RUN_A_CLASS = """
from classlab.classroom.teacher import Teacher
from classlab.workspace.items import Workspace, home
from classlab.workspace.store import FolderStore

teacher = Teacher(Workspace(FolderStore(home())))
teacher.start("127.0.0.1", 0)
print(teacher.server.link, flush=True)
input()
"""


@pytest.fixture(scope="module", autouse=True)
def lighter_dashboard(tmp_path_factory):
    app, folder = driver.ROOT / "app.py", tmp_path_factory.mktemp("app")
    source = f"__file__ = {str(app)!r}\n{app.read_text(encoding='utf-8')}{LIGHTER}"
    (folder / "app.py").write_text(source, encoding="utf-8")
    shutil.copytree(driver.ROOT / ".streamlit", folder / ".streamlit")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(driver, "serve", partial(driver.serve, script=folder / "app.py"))
        yield


@pytest.fixture
def phone(browser):
    pages, errors = [], []

    def phone(url):
        pages.append(browser.new_context(**driver.SCREENS["phone"]).new_page())
        pages[-1].on("pageerror", lambda error: errors.append(error))
        pages[-1].add_init_script(IMPATIENT)
        pages[-1].goto(url)
        return pages[-1]

    yield phone
    for page in pages:
        page.context.close()
    assert errors == []


def press(page, name, role="button"):
    """Without waiting out the moment for which a new button ignores the pointer."""
    button = page.get_by_role(role, name=name, exact=True).first
    button.evaluate(END_THE_GUARD)
    button.click()


def select(tile):
    tile.click()
    expect(tile).to_have_attribute("aria-pressed", "true")


def double_click(page, target, gap=300):
    """Two clicks on one spot, slow enough for the page to change in between."""
    target.click(trial=True)
    box = target.bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(gap)


def send(phone, points=SEVEN, first=()):
    """Draw with a finger, tap the `first` buttons, and then Send."""
    expect(phone.locator("#ask")).to_contain_text("Draw a")
    box, screen = phone.locator("#pad").bounding_box(), phone.context.new_cdp_session(phone)
    for i, (x, y) in enumerate(points):
        touch = {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}
        kind = "touchMove" if i else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [touch]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    for button in first:
        phone.locator(button).tap()
    phone.locator("#send").tap()


def answered(phone, digit):
    said = "The model read your 7" if digit == "7" else f"It read your {digit} as a 7"
    expect(phone.locator("#said")).to_contain_text(said)


def asked(phone):
    expect(phone.locator("#ask")).to_contain_text("Draw a")
    return phone.locator("#ask").inner_text()[-1]


def test_the_whole_scene(visit, server, phone):
    projector, port, code, _ = start(visit("classroom"))
    drawn, tiles = (
        projector.locator("#drawn"),
        projector.locator(".st-key-wall .cl-wall [data-pick]"),
    )
    phones = [phone(f"http://127.0.0.1:{port}/#{code.replace(' ', '')}") for _ in range(2)]
    typist = phone(f"http://127.0.0.1:{port}")
    for typed, said in (("BBBB BBBB", "not the code"), (code.lower(), "Write it large")):
        typist.locator("#code").fill(typed)
        press(typist, "Join")
        expect(typist.locator("#said")).to_contain_text(said)
    phones.append(typist)
    expect(phones[0].get_by_text("Your drawings are shown to the class")).to_be_in_viewport()
    expect(projector.locator("#joined")).to_have_text("3")

    send(typist, [(0.5, 0.5)])
    expect(typist.locator("#said")).to_contain_text("Nothing drawn")
    digits = []
    for one in phones * 4:
        digits.append(asked(one))
        send(one)
        answered(one, digits[-1])
    expect(tiles).to_have_count(12)
    expect(projector.locator(".cl-wall .cl-marked")).to_have_count(12 - digits.count("7"))
    row = projector.get_by_role("row").filter(has_text="400-25-10 network")
    expect(row).to_contain_text(f"{digits.count('7') / 12:.1%}")

    # The answer is lost on its way back, so the phone sends the drawing again.
    typist.route("**/draw", lambda route: (route.fetch(), route.abort()), times=1)
    digit = asked(typist)
    send(typist, first=["#clear", "#undo"])
    answered(typist, digit)

    press(projector, "Pause")
    projector.get_by_role("button", name="Resume").first.wait_for()
    digit = asked(typist)
    send(typist)
    expect(typist.locator("#said")).to_contain_text("paused")
    projector.reload()
    expect(drawn).to_have_text("13")
    press(projector, "Resume")
    answered(typist, digit)
    expect(tiles).to_have_count(14)
    press(projector, "Hide wall")
    expect(tiles).to_have_count(0)
    covered = projector.locator(".cl-covered [data-pick]")
    select(covered.last)
    press(projector, "Remove drawing")
    expect(covered).to_have_count(13)
    assert projector.locator(".cl-tiles img").count() == 0
    press(projector, "Undo")
    expect(drawn).to_have_text("14")
    press(projector, "Show wall")
    expect(projector.locator(".cl-league")).to_contain_text("scikit-learn")
    for part in ("#join-code", ".cl-wall", ".cl-league"):
        expect(projector.locator(part)).to_be_in_viewport(ratio=1)

    press(projector, "Learn from this class", "tab")
    press(projector, "Learn")
    expect(projector.locator(".cl-outcome")).to_contain_text(
        re.compile("2 devices.*1 other device")
    )
    second_tab = projector.context.new_page()
    second_tab.goto(projector.url)
    expect(second_tab.get_by_role("combobox", name="Read by")).to_have_value(re.compile("400-25"))
    press(projector, "Keep this model")
    for tab in (second_tab, projector):
        expect(tab.get_by_role("combobox", name="Read by")).to_have_value(re.compile("taught by"))
    expect(second_tab.locator(".cl-league")).to_contain_text("unseen")
    second_tab.close()

    double_click(projector, tiles.nth(1))
    expect(tiles.nth(1)).to_have_attribute("aria-pressed", "true")
    expect(drawn).to_have_text("14")
    press(projector, "Remove drawing")
    expect(tiles).to_have_count(13)
    select(tiles.first)
    press(projector, "Remove device")
    expect(drawn).to_have_text("9")
    phones[0].reload()
    expect(phones[0].locator("#said")).to_contain_text("removed this device")
    expect(projector.get_by_text("The result is withdrawn")).to_be_visible()
    press(projector, "Undo")
    expect(phones[0].locator("#said")).to_contain_text("Write it large")
    expect(tiles).to_have_count(13)
    select(tiles.first)
    press(projector, "Remove device")
    expect(drawn).to_have_text("9")

    double_click(projector, projector.get_by_role("button", name="End", exact=True).first)
    expect(projector.locator("#join-code")).to_be_visible()
    projector.get_by_role("button", name="End the class").first.click()  # Its guard ends by itself.
    for one in phones[1:]:
        expect(one.locator("#said")).to_contain_text("The class has ended")
    projector.get_by_role("button", name="Start").first.wait_for()
    driver.draw(projector, [[(300 * x, 300 * y) for x, y in SEVEN]])
    press(projector, "Add to the wall")
    expect(drawn).to_have_text("10")
    press(projector, "Data", "tab")
    with projector.expect_download() as download:
        press(projector, "Strokes (.jsonl)")
    lines = [json.loads(line) for line in download.value.path().read_text().splitlines()]
    assert (len(lines), {line["writer"] for line in lines}) == (10, {1, 2, 3})
    press(projector, "Open in Data")
    expect(projector.get_by_text("10 of 10 images")).to_be_visible()


def test_a_phone_resends_after_the_dashboard_is_killed(browser, phone, home):
    command, pipe = [sys.executable, "-c", RUN_A_CLASS], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=driver.ROOT) as first:
        one = phone(link := first.stdout.readline().strip())
        digit = asked(one)
        send(one)
        answered(one, digit)
        first.kill()
    digit = asked(one)
    send(one)
    expect(one.locator("#said")).to_contain_text("No connection")
    with driver.serve(home) as server:
        projector = driver.open_page(browser, f"{server.url}/classroom")
        expect(projector.locator("#drawn")).to_have_text("1")
        _, port, code, _ = start(projector)
        assert f"http://127.0.0.1:{port}/#{code.replace(' ', '')}" == link
        answered(one, digit)
        expect(projector.locator("#drawn")).to_have_text("2")
        projector.context.close()
    assert len(stored(home)) == 2
