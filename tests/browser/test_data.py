"""The Data page's points and rows open by mouse, keyboard and touch."""

from playwright.sync_api import expect

POINTS = ".st-key-map [data-pick]"


def expect_open(page, name):
    expect(page.locator(".st-key-chosen")).to_contain_text(f"{name} is labelled")


def test_points_and_rows_open_by_mouse_and_keyboard(visit):
    page = visit("data?data=penguins")
    points = page.locator(POINTS)
    points.last.click()
    expect_open(page, points.last.get_attribute("aria-label"))
    points.first.focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect_open(page, points.nth(1).get_attribute("aria-label"))
    expect(points.nth(1)).to_be_focused()

    page.get_by_role("tab", name="Rows").click()
    page.get_by_role("button", name="Last rows").click()
    page.get_by_role("cell", name="344", exact=True).click()
    expect_open(page, "Row 344")


def test_a_tap_beside_a_point_opens_it(visit):
    page = visit("data?data=penguins", "phone")
    point = page.locator(POINTS).last
    point.scroll_into_view_if_needed()
    box = point.bounding_box()
    page.touchscreen.tap(box["x"] - 8, box["y"] - 4)
    expect_open(page, point.get_attribute("aria-label"))
