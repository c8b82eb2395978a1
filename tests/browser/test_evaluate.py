"""Evaluate: the line moves by mouse, finger and keyboard, and a threshold can be kept."""

import re

from playwright.sync_api import expect

from benchmarks.browser import settle


def shown(page, name):
    return page.locator(f'[data-text="{name}"]').first


def across(page, share):
    line = page.get_by_role("slider", name="Threshold")
    line.scroll_into_view_if_needed()
    box = line.bounding_box()
    return {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}


def test_from_a_run_to_a_kept_threshold(visit):
    page = visit("train?data=moons&noise=0.4&epochs=5")
    page.get_by_role("button", name="Train", exact=True).click()
    page.get_by_role("button", name="Evaluate", exact=True).click()
    expect(shown(page, "at")).to_have_text("50%")
    settle(page)
    missed = shown(page, "missed0").inner_text()
    expect(page.locator(".cl-headline b").first).to_have_text(f"{missed} of 30")

    dot = page.locator('[data-point="roc0"]')
    page.mouse.move(**across(page, 0.5))
    page.mouse.down()
    page.mouse.move(**across(page, -0.02), steps=5)
    expect(shown(page, "recall")).to_have_text("100.0%")  # Before the button is let go.
    expect(dot).to_have_attribute("style", re.compile("left: 100%; bottom: 100%"))
    page.mouse.up()
    page.keyboard.press("End")
    expect(shown(page, "missed0")).to_have_text("30")
    page.get_by_role("button", name="Put it back").click()
    page.keyboard.press("Shift+ArrowLeft")
    expect(shown(page, "at")).to_have_text(re.compile(r"^49"))

    page.get_by_role("tab", name="Confusion").click()
    page.locator('.st-key-confusion [data-pick="1,0"]').click()
    expect(page.get_by_text(re.compile(f"^Labelled .*: {missed}"))).to_be_visible()
    page.locator(".st-key-examples [data-pick]").first.click()
    expect(page.get_by_text("An average row")).to_be_visible()

    page.get_by_role("tab", name="Report").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    report = page.context.new_page()
    report.set_content(download.value.path().read_text("utf-8"))
    report.get_by_role("slider", name="Threshold").press("Home")
    expect(shown(report, "false_alarms0")).to_have_text("30")
    report.close()

    page.get_by_role("tab", name="Costs").click()
    best = re.search(r"[\d.]+%", page.get_by_text("The best threshold is").inner_text())[0]
    page.get_by_role("button", name="Keep this threshold").dblclick()
    expect(page).to_have_url(re.compile("judge=models"))
    page.reload()
    expect(page.get_by_text(f"from a probability of {best}")).to_be_visible()

    phone = visit(page.url.split("/", 3)[3].replace("view=costs", "view=threshold"), "phone")
    expect(shown(phone, "at")).to_have_text(best)
    finger = phone.context.new_cdp_session(phone)
    for kind, share in (("touchStart", 0.4), ("touchMove", 0.6), ("touchMove", 1.02)):
        points = [across(phone, share)]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(shown(phone, "at")).to_have_text("never")
