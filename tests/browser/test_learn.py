import pytest
from playwright.sync_api import expect
from scipy.io import loadmat

from benchmarks import browser as driver
from classlab.ui.learn import LESSONS


def open_lesson(page, key):
    page.get_by_text(f"{key} {LESSONS[key].TITLE}", exact=True).click()
    expect(page.get_by_role("heading", name=LESSONS[key].QUESTION)).to_be_visible()
    driver.settle(page)


@pytest.mark.parametrize("screen", ["laptop", "phone"])
def test_every_lesson_fits_the_screen_and_answers_its_control(visit, screen):
    page = visit("learn", screen)
    for key in LESSONS:
        open_lesson(page, key)
        assert f"lesson={key}" in page.url
        formula = page.locator(".cl-formula")
        if screen == "laptop":
            expect(formula).to_be_in_viewport(ratio=1)
            expect(page.locator(".st-key-learn_open")).to_be_in_viewport(ratio=1)
        assert page.get_by_test_id("stMain").evaluate("e => e.scrollWidth <= e.clientWidth")
        before = formula.text_content()
        if page.locator("[data-pick]").count():
            page.locator("[data-pick]").nth(10 + int(key)).click()
        else:
            page.get_by_role("slider").press("End")
        expect(formula).not_to_have_text(before)


def test_a_lesson_keeps_its_place_and_opens_train_with_its_settings(visit):
    page = visit("learn?lesson=3")
    page.get_by_role("slider").press("End")
    page.get_by_role("button", name="Train with λ = 10,000").click()
    page.wait_for_url("**/train?*lam=10000*")
    assert "data=blobs" in page.url and "degree=8" in page.url
    driver.go(page, "Learn")
    expect(page.get_by_role("button", name="Train with λ = 10,000")).to_be_visible()


def test_the_downloads_are_the_courses_files_and_the_weights_go_back_in(visit, tmp_path):
    page = visit("learn?lesson=exercise")
    for name in ("my_ex3.py", "ex3data1.mat", "ex3weights.mat"):
        with page.expect_download() as download:
            page.get_by_role("button", name=name).first.click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
    assert "def sigmoid(z):" in (tmp_path / "my_ex3.py").read_text()
    assert loadmat(tmp_path / "ex3data1.mat")["X"].shape == (5000, 400)

    open_lesson(page, "7")
    ours = page.get_by_text("Our weights get").text_content()
    (tmp_path / "broken.mat").write_text("not weights")
    page.locator("input[type=file]").set_input_files(tmp_path / "broken.mat")
    expect(page.get_by_test_id("stAlert")).to_contain_text("damaged")
    page.locator("input[type=file]").set_input_files(tmp_path / "ex3weights.mat")
    expect(page.get_by_text(ours.replace("Our", "Your"))).to_be_visible()
    page.get_by_role("button", name="Use our weights again").click()
    expect(page.get_by_text(ours, exact=True)).to_be_visible()
