"""The Inside tab follows clicks and the replay slider."""

from playwright.sync_api import expect


def test_a_tree_opens_up_and_follows_the_replay(visit):
    page = visit("train?data=iris&model=tree")
    page.get_by_text("Full speed").click()
    page.get_by_role("button", name="Train", exact=True).click()
    page.get_by_role("button", name="All (30)").click()
    expect(page.locator(".cl-cards button")).to_have_count(12)
    card = page.locator(".cl-cards button").nth(5)
    number = card.locator("small").inner_text().split()[-1]
    card.click()
    expect(page.locator(".cl-example")).to_contain_text(f"row {number},")

    page.locator(".cl-node", has_text="setosa").click()
    expect(page.get_by_text("The 40 training rows in the chosen node")).to_be_visible()
    page.get_by_role("slider").focus()
    page.keyboard.press("Home")
    expect(page.locator(".cl-node")).to_have_count(1)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".cl-node")).to_have_count(3)
    expect(page.locator(".cl-example")).to_contain_text(f"row {number},")
    page.locator(".cl-cards button").first.click()
    expect(page.locator(".cl-example")).not_to_contain_text(f"row {number},")
