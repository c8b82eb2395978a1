"""Train, with the clicks and reloads that leave stale state behind if anything can."""

from playwright.sync_api import expect

from benchmarks.browser import choose, settle


def button(page, name):
    """While a script is slow, Streamlit's header has a Stop button too."""
    return page.get_by_test_id("stMain").get_by_role("button", name=name, exact=True)


def press(page, name):
    button(page, name).click()
    settle(page)


def finish(page, name="Train"):
    press(page, name)
    expect(button(page, "Stop")).to_be_disabled()
    settle(page)


def box(page, label):
    """A box that is being replaced stays for a moment, after the new one."""
    return page.get_by_role("spinbutton", name=label, exact=True).first


def type_in(page, label, text):
    box(page, label).fill("")
    box(page, label).fill(text)
    box(page, label).press("Enter")
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def epoch(page):
    return page.locator(".cl-headline b").first


def test_the_rate_and_lambda_step_by_one_three_ten(visit):
    page = visit("train?data=iris&optimizer=gd&learning_rate=0.1")
    for label, steps in {
        "Learning rate": [("Down", "0.03"), ("Down", "0.01"), ("Up", "0.03")],
        "Regularisation (λ)": [("Down", "0.3"), ("Up", "1"), ("Up", "3"), ("Up", "10")],
    }.items():
        widget = page.get_by_test_id("stNumberInput").filter(has_text=label).first
        for way, value in steps:
            widget.get_by_test_id(f"stNumberInputStep{way}").click()
            expect(box(page, label)).to_have_value(value)
            settle(page)
    type_in(page, "Regularisation (λ)", "0")
    widget.get_by_test_id("stNumberInputStepUp").click()
    expect(box(page, "Regularisation (λ)")).to_have_value("0.0001")


def test_a_typed_lambda_stays_and_a_classics_split_does_not(visit):
    page = visit("train?data=iris")
    expect(box(page, "Learning rate")).to_have_value("0.5")
    type_in(page, "Regularisation (λ)", "1")
    choose(page, "Model", "Neural network")
    expect(box(page, "Regularisation (λ)")).to_have_value("1")
    finish(page, "Course regression")
    expect(page.get_by_text("The held-out share is 0")).to_be_visible()
    choose(page, "Model", "Softmax regression")
    expect(page.get_by_text("The held-out share is 0")).to_have_count(0)
    assert "held_out" not in page.url


def test_continue_follows_epochs_and_outlasts_a_reload(visit):
    page = visit("train?data=moons&optimizer=gd&epochs=5000&passes=1000")
    press(page, "Train")
    finish(page, "Stop")
    end = int(float(epoch(page).inner_text())) + 3
    type_in(page, "Epochs", str(end))
    press(page, "Continue")
    expect(epoch(page)).to_have_text(str(end))
    expect(button(page, "Continue")).to_be_enabled()
    type_in(page, "Epochs", "2")
    press(page, "Continue")
    expect(epoch(page)).to_have_text(str(end + 2))
    expect(button(page, "Continue")).to_be_enabled()
    page.reload()
    expect(epoch(page)).to_have_text(str(end + 2))


def test_apply_goes_once_the_settings_have_changed(visit):
    page = visit("train?data=iris")
    open_tab(page, "Sweep")
    press(page, "Sweep λ")
    expect(page.get_by_role("button", name="Apply λ")).to_be_visible()
    choose(page, "Data", "Moons")
    expect(page.get_by_text("Sweep again")).to_be_visible()
    expect(page.get_by_role("button", name="Apply λ")).to_have_count(0)


def test_the_overlay_outlasts_a_new_name(visit):
    page = visit("train?data=blobs")
    page.get_by_text("Full speed").click()
    for lam in ("2", "20", "200"):
        type_in(page, "Regularisation (λ)", lam)
        finish(page)
    open_tab(page, "Runs")
    keys = page.locator(".st-key-details .cl-legend > span")
    expect(keys).to_have_count(3)
    page.get_by_role("combobox", name="Overlay").press("Backspace")
    expect(keys).to_have_count(2)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Rename or delete").click()
    page.get_by_role("textbox", name="Name").fill("Mine")
    page.keyboard.press("Enter")
    expect(keys.first).to_contain_text("Mine")
    expect(keys).to_have_count(2)
