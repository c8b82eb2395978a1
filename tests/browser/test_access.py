"""The pages for someone with a keyboard, a screen reader or a seat in the back row."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.browser import go

OUR_MARKUP = '[class^="cl-"], .st-key-doors'


def serious_faults(page):
    found = Axe().run(page, OUR_MARKUP, {"resultTypes": ["violations"]}).response["violations"]
    return [
        (fault["id"], fault["nodes"][0]["html"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


def test_from_the_home_page_by_keyboard_with_no_serious_fault(visit):
    page = visit("?data=iris")
    page.set_viewport_size({"width": 1280, "height": 720})
    expect(page.get_by_text("Logistic regression on Iris")).to_be_visible()
    assert serious_faults(page) == []

    page.get_by_role("link", name="Train a model").press("Enter")
    lam = page.get_by_role("spinbutton", name="Regularisation (λ)").first
    lam.press("ArrowUp")  # The next value is no plain step away, so a new box takes its place.
    expect(lam).to_have_value("3")
    expect(lam).to_be_focused()

    train = page.get_by_role("button", name="Train", exact=True)
    train.press("Enter")
    verdict = page.locator(".st-key-verdict").get_by_test_id("stAlert")
    for part in (verdict, page.locator(".st-key-picture .cl-area"), train):
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_text("Choose an example")).to_be_attached()
    assert serious_faults(page) == []

    for title, mark in {"Data": ".cl-values", "Draw": ".cl-answer", "Play": ".cl-boundary"}.items():
        go(page, title)
        expect(page.locator(mark).first).to_be_visible()
        assert serious_faults(page) == []
