import re

import pytest
from playwright.sync_api import expect

from benchmarks.play import press, settle, spot
from classlab.play.scene import from_link


def test_painted_points_survive_a_reload_and_become_a_data_set(visit):
    page = visit("play")
    settle(page)
    assert page.locator("[data-plane]").bounding_box()["width"] >= 560
    page.get_by_label("Start from").select_option("")
    expect(page.get_by_text("Add points of at least two classes")).to_be_visible()
    for across in (0.1, 0.2, 0.3):  # With no wait for the server in between.
        page.mouse.click(*spot(page, across, 0.5))
    page.keyboard.press("2")
    page.mouse.click(*spot(page, 0.6, 0.5))
    page.mouse.down()
    page.mouse.move(*spot(page, 0.75, 0.75), steps=5)
    page.mouse.up()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.keyboard.press("Control+z")
    press(page, "Support vector machine")
    settle(page)
    press(page, "Copy link")
    scene = from_link(page.url.partition("#points=")[2])
    rows = [(round(x, 1), round(y, 1), k) for x, y, k, _ in scene.points.rows]
    assert rows == [(-2.4, 0, 0), (-1.8, 0, 0), (-1.2, 0, 0), (1.5, 1.5, 1)]

    page.reload()
    expect(page.get_by_text("right on 4 training points")).to_be_visible()
    page.get_by_text("Use as a data set").dblclick()
    page.wait_for_url("**/train?*model=svm*")
    expect(page.get_by_role("button", name="Train", exact=True)).to_be_visible()
    assert "data=data" in page.url


@pytest.mark.parametrize("link", ["start=circles&show=knn", "data=iris&show=knn"])
def test_the_points_of_a_short_link_become_a_data_set(visit, link):
    page = visit(f"play?{link}")
    settle(page)
    page.get_by_text("Use as a data set").click()
    page.wait_for_url("**/train?data=data*model=knn*")
    expect(page.get_by_role("combobox", name="Data", exact=True)).to_have_value(re.compile("Play"))


def test_a_painting_survives_a_reload_on_another_page(visit):
    page = visit("play?start=blank")
    settle(page)
    for key, across in zip("112", (0.1, 0.2, 0.8), strict=True):
        page.keyboard.press(key)
        page.mouse.click(*spot(page, across, 0.5))
    settle(page)
    press(page, "Copy link")
    painted = from_link(page.url.partition("#points=")[2]).points
    page.get_by_role("link", name="My work").click()
    page.wait_for_url("**/workspace*")
    page.reload()
    page.get_by_role("link", name="Play").click()
    page.wait_for_url("**#points=*")
    assert from_link(page.url.partition("#points=")[2]).points == painted
    assert len(painted.rows) == 3
