"""The main journey in Chromium: browse, train, stop, draw, compare."""

import json
import re
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

import mlcore
from benchmarks.browser import choose, draw, go, settle

SEVEN = [[(70, 60), (140, 62), (210, 60), (175, 140), (135, 250)]]
BAR = [[(120, 160), (170, 160), (220, 160)]]


def button(page, name):
    """While a script is slow, Streamlit's header has a Stop button too."""
    return page.get_by_role("button", name=name, exact=True).and_(page.locator(":not(header *)"))


def answer(page):
    return page.locator(".cl-answer")


def epoch(page):
    return float(page.locator(".cl-headline b").first.inner_text().replace(",", ""))


def set_epochs(page, epochs):
    box = page.get_by_role("spinbutton", name="Epochs").first
    box.fill(str(epochs))
    box.press("Enter")
    expect(page).to_have_url(re.compile(rf"epochs={epochs}\b"))


def test_browse_train_stop_draw_compare(visit):
    page = visit("data")
    tile = page.locator(".st-key-grid [data-pick]").nth(42)
    row = int(tile.get_attribute("data-pick"))
    tile.click()
    expect(page.get_by_text(f"Row {row + 1:,} is labelled {row // 500}.")).to_be_visible()

    go(page, "Train")
    choose(page, "Optimiser", "Gradient descent")
    set_epochs(page, 5000)  # So that it cannot end before Stop is pressed.
    button(page, "Train").click()
    expect(page.locator(".cl-headline b").first).to_have_text(re.compile(r"\d\d"))
    expect(page.locator(".st-key-picture img")).to_have_count(10)
    button(page, "Stop").click()
    expect(button(page, "Continue")).to_be_enabled()
    expect(page.get_by_text("Stopped.")).to_be_visible()
    set_epochs(page, end := int(epoch(page)) + 3)
    button(page, "Continue").click()
    expect(page.locator(".cl-headline b").first).to_have_text(f"{end:,}")
    button(page, "Evaluate").click()
    page.get_by_role("tab", name="Confusion").click()
    page.locator('.st-key-confusion [data-pick="7,7"]').click()
    expect(page.get_by_text("Labelled 7 and called 7")).to_be_visible()

    go(page, "Draw")
    expect(answer(page)).to_contain_text("Nothing drawn")
    draw(page, SEVEN)
    expect(answer(page)).to_have_text("7")
    choose(page, "Model", "#1 Logistic regression")
    expect(answer(page)).to_contain_text("7")

    go(page, "Train")
    expect(page.get_by_role("combobox", name="Optimiser")).to_have_value("Gradient descent")
    choose(page, "Data", "Iris")
    go(page, "Compare")
    button(page, "Compare").click()
    expect(page.locator(".cl-plane")).to_have_count(20)
    page.get_by_role("tab", name="Table").click()
    expect(page.get_by_role("row", name="Decision tree (ours)")).to_contain_text("100.00%")


def test_undo_clear_and_every_explanation(visit):
    page = visit("draw")
    draw(page, [[(150, 150)]])
    draw(page, SEVEN)
    expect(answer(page)).to_have_text("7")
    settle(page)
    seen = page.locator(".st-key-seen img")
    plain = seen.get_attribute("src")
    draw(page, BAR)
    expect(seen).not_to_have_attribute("src", plain)
    button(page, "Undo").click()
    expect(seen).to_have_attribute("src", plain)
    for tab, words in {
        "For and against": "For 7 rather than",
        "Nearest digits": "The closest of 60,000",
        "Inside": "Layer 3:",
        "Every model": "Naive Bayes (scikit-learn)",
    }.items():
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_text(words)).to_be_visible()
    button(page, "Clear").click()
    expect(answer(page)).to_contain_text("Nothing drawn")


def test_switching_scaling_off_breaks_a_small_digit(visit):
    page = visit("draw")
    draw(page, [[(20 + x / 6, 20 + y / 6) for x, y in SEVEN[0]]])
    expect(answer(page)).to_have_text("7")
    page.get_by_text("Scale to MNIST's size").click()
    expect(answer(page)).not_to_have_text("7")


def test_a_finger_taps_the_grid_and_draws(visit):
    page = visit("data", "phone")
    for place in (11, 57):
        tile = page.locator(".st-key-grid [data-pick]").nth(place)
        tile.tap()
        expect(
            page.get_by_text(f"Row {int(tile.get_attribute('data-pick')) + 1:,} is")
        ).to_be_visible()
        expect(tile).to_contain_class("cl-marked")  # The grid is replaced later than the words.
        settle(page)
    page = visit("draw", "phone", "dark")
    box, touch = (
        page.locator("canvas.upper-canvas").bounding_box(),
        page.context.new_cdp_session(page),
    )
    for i, (x, y) in enumerate(SEVEN[0]):
        points = [{"x": box["x"] + x, "y": box["y"] + y}]
        touch.send(
            "Input.dispatchTouchEvent",
            {"type": "touchMove" if i else "touchStart", "touchPoints": points},
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(answer(page)).to_have_text("7")
    expect(answer(page)).to_be_in_viewport()


@pytest.mark.parametrize("source", ["hcira2", "pendigits"])
def test_real_strokes_get_the_librarys_answers(shared, visit, source):
    lines = (shared / f"handwriting/strokes/{source}.jsonl").read_text().splitlines()
    page, reader = visit("draw"), mlcore.pretrained("reader")
    for line in lines[:: len(lines) // 5][:5]:
        strokes = [np.array(stroke, float) for stroke in json.loads(line)["strokes"]]
        every = np.concatenate(strokes)
        draw(
            page,
            [
                (40 + 200 * (s - every.min(0)) / np.ptp(every, axis=0).max()).tolist()
                for s in strokes
            ],
        )
        expect(answer(page)).to_have_text(str(reader.predict(mlcore.from_strokes(strokes))[0]))
        button(page, "Clear").click()
        expect(answer(page)).to_contain_text("Nothing drawn")
        settle(page)


def test_a_picture_and_a_damaged_one(visit):
    picture, file = Image.new("RGBA", (300, 300)), BytesIO()
    ImageDraw.Draw(picture).line(SEVEN[0], "navy", 9)
    picture.save(file, "png")
    page = visit("draw")
    page.get_by_text("Picture", exact=True).click()
    for content, words in ((file.getvalue(), "7"), (file.getvalue()[:200], "Nothing drawn")):
        upload = {"name": "seven.png", "mimeType": "image/png", "buffer": content}
        page.locator("input[type=file]").set_input_files(upload)
        expect(answer(page)).to_contain_text(words)
        go(page, "Data")
        go(page, "Draw")
        expect(answer(page)).to_contain_text(words)
    expect(page.get_by_text("This file is damaged")).to_be_visible()


def test_training_outlasts_a_page_switch_a_reload_and_another_tab(visit):
    page = visit("train?data=moons&model=network&optimizer=gd&epochs=5000&passes=1000")
    button(page, "Train").click()
    expect(button(page, "Stop")).to_be_enabled()
    other = visit("train?data=iris")
    expect(button(other, "Stop")).to_be_disabled()
    button(other, "Iris lesson").click()
    expect(other.get_by_text("published 96.67%, ours 96.67%")).to_be_visible()
    page.get_by_test_id("stTopNavLink").filter(has_text="Data").last.click()
    expect(page.get_by_text("300 rows, 2 features")).to_be_visible()
    page.go_back()
    expect(button(page, "Stop")).to_be_enabled()
    page.reload()
    expect(page.get_by_role("combobox", name="Data")).to_have_value("Moons")
    button(page, "Stop").click()
    expect(page.get_by_text("example from 60 held-out rows")).to_be_visible()
    expect(other.get_by_text("example from 30 held-out rows")).to_be_visible()


def test_the_address_follows_the_settings_and_back_leaves_the_page(visit):
    page = visit("learn?lesson=2")
    go(page, "Train")
    choose(page, "Data", "Iris")
    choose(page, "Model", "Softmax regression")
    expect(page).to_have_url(re.compile(r"/train\?.*data=iris&model=softmax"))
    page.go_back()
    expect(page).to_have_url(re.compile(r"/learn\?.*lesson=2.*model=softmax"))
    page.reload()
    settle(page)
    go(page, "Train")
    expect(page.get_by_role("combobox", name="Model")).to_have_value("Softmax regression")


def test_own_data_with_awkward_names_from_upload_to_predictions(visit, iris):
    names = ['<b>x</b> \'"y"', "![](x) :smile: $a$", "=1+1"]
    rows = (f"{a},{b},{names[k]}" for (a, b), k in zip(iris.X[:, 2:], iris.y, strict=True))
    table = {"name": "*mine*.csv", "mimeType": "text/csv"}
    table["buffer"] = "\n".join(["<i>length</i>,$w$,label", *rows]).encode()
    page = visit("data")
    page.get_by_text("Add your own").click()
    page.locator("input[type=file]").set_input_files(table)
    button(page, "Use this data").click()
    expect(page.get_by_role("combobox", name="Data")).to_have_value("*mine*")
    expect(page.locator(".cl-plane").first).to_contain_text("<i>length</i>")

    go(page, "Train")
    page.get_by_text("Full speed").click()
    button(page, "Train").click()
    button(page, "Evaluate").click()
    page.get_by_role("tab", name="Confusion").click()
    for k, name in enumerate(sorted(names)):
        page.locator(f'.st-key-confusion [data-pick="{k},{k}"]').click()
        title = page.get_by_text(re.compile("^Labelled .* and called"))
        expect(title).to_contain_text(name[:3])
        assert name in title.inner_text().replace("\u2060", "")
    go(page, "Train")
    page.get_by_role("tab", name="Models and new files").click()
    expect(page.locator("input[type=file]")).to_have_count(2)
    page.locator("input[type=file]").last.set_input_files(table)
    with page.expect_download() as download:
        button(page, "Download 150 predictions as CSV").click()
    assert download.value.path().read_text("utf-8-sig").count(",'=1+1,'=1+1,") > 40


def test_the_grid_works_by_keyboard(visit):
    page = visit("data")
    tiles = page.locator(".st-key-grid [data-pick]")
    tiles.first.focus()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(
        page.get_by_text(f"Row {int(tiles.nth(11).get_attribute('data-pick')) + 1:,} is")
    ).to_be_visible()
    expect(tiles.nth(11)).to_be_focused()


def test_draw_works_by_keyboard(visit):
    page = visit("draw")
    page.locator("canvas.upper-canvas").wait_for()
    page.get_by_role("combobox", name="Model").press("Tab")
    expect(button(page, "Clear")).to_be_focused()
    button(page, "Example").press("Enter")
    expect(answer(page)).to_have_text(re.compile(r"^\d$"))


def test_folded_settings_show_their_values_and_never_change_by_themselves(visit):
    page = visit("train")
    for preset, passes in (("Iris lesson", "100"), ("Course network", "1"), ("Iris lesson", "100")):
        button(page, preset).click()
        expect(page.get_by_text(f"{preset}: published")).to_be_visible()
        button(page, "More settings").click()
        expect(page.get_by_role("spinbutton", name="Passes per epoch")).to_have_value(passes)
        page.keyboard.press("Escape")
    go(page, "Compare")
    for first in (True, False):
        button(page, "Models and their settings").click()
        if first:
            page.get_by_role("combobox", name="Trees").scroll_into_view_if_needed()
            settle(page)
            choose(page, "Trees", "10")
        expect(page.get_by_role("combobox", name="Trees")).to_have_value("10")
        page.mouse.click(5, 700)
        go(page, "Data")
        go(page, "Compare")
    page.get_by_role("tab", name="Table").click()
    expect(page.get_by_text(re.compile(r"^Random forest, trees 10\b")).first).to_be_visible()
