import re

from playwright.sync_api import expect
from scipy.io import loadmat

from benchmarks import browser as driver
from classlab.lessons.contents import LESSONS


def test_from_the_contents_through_a_prediction_to_the_same_figure_in_the_lab(visit):
    page, lesson = visit("learn"), LESSONS["3"]
    card = page.get_by_role("button", name=lesson.question)
    card.evaluate("e => e.scrollIntoView()")  # The lesson must still open at its top.
    card.click()
    expect(page).to_have_url(re.compile("lesson=3"))
    question = page.get_by_role("heading", name=lesson.question)
    for part in (question, page.locator(".cl-twin"), page.get_by_test_id("stSlider")):
        expect(part).to_be_in_viewport(ratio=0.99)
    page.get_by_text("It rises", exact=True).click()
    page.get_by_role("button", name="Show me").click()
    expect(page.locator(".cl-reason")).to_contain_text("You were right")

    lab = lesson.scene(lesson.prediction().at).lab
    page.get_by_role("button", name=lab.button, exact=True).click()
    expect(page).to_have_url(re.compile(r"/train\?.*data=blobs.*degree=8"))
    expect(page.locator(".st-key-stage .cl-headline")).to_contain_text("at the optimum")
    expect(page.locator(".st-key-stage .cl-headline")).to_contain_text(lab.figure)
    driver.go(page, "Learn")
    expect(page.get_by_role("button", name=lab.button, exact=True)).to_be_visible()


def test_the_downloads_are_the_courses_files_and_the_weights_go_back_in(visit, tmp_path):
    page = visit("learn?lesson=exercise")
    for name in ("my_ex3.py", "ex3data1.mat", "ex3weights.mat"):
        with page.expect_download() as download:
            page.get_by_role("button", name=name).first.click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
    assert "def sigmoid(z):" in (tmp_path / "my_ex3.py").read_text()
    assert loadmat(tmp_path / "ex3data1.mat")["X"].shape == (5000, 400)

    page.get_by_role("button", name="Contents").click()
    page.get_by_role("button", name=LESSONS["7"].question).click()
    ours = page.get_by_text("Our weights get").text_content()
    (tmp_path / "broken.mat").write_text("not weights")
    page.locator("input[type=file]").set_input_files(tmp_path / "broken.mat")
    expect(page.get_by_test_id("stAlert")).to_contain_text("damaged")
    page.locator("input[type=file]").set_input_files(tmp_path / "ex3weights.mat")
    expect(page.get_by_text(ours.replace("Our", "Your"))).to_be_visible()
    page.get_by_role("button", name="Use our weights again").click()
    expect(page.get_by_text(ours, exact=True)).to_be_visible()


def test_a_dragged_slider_carries_the_words_and_the_paths_in_three_dimensions(visit):
    page, lesson = visit("learn?lesson=descent"), LESSONS["descent"]
    page.get_by_text("3-D", exact=True).click()
    page.locator(".js-plotly-plot canvas").first.wait_for()
    box = page.get_by_test_id("stSlider").locator("[data-orientation]").last.bounding_box()
    page.mouse.move(box["x"] + 1, box["y"] + box["height"] / 2)
    page.mouse.down()
    for share, finish in ((0.8, None), (0.3, page.mouse.up)):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=3)
        if finish:
            finish()
            driver.settle(page)
        step = int(page.get_by_role("slider").input_value())
        scene = lesson.scene(step, lesson.controls[1].start, True)
        assert step > 0
        expect(page.locator(".cl-formula")).to_contain_text(scene.formula[1][1].replace("*", ""))
        page.wait_for_function(
            "z => `${document.querySelector('.js-plotly-plot').data.at(-1).z}` === `${z}`",
            arg=scene.plot.moves["z"][-1],
            timeout=90_000,
        )
