import inspect

import pytest

from classlab.cli.open import APP
from classlab.lessons.contents import LESSONS
from classlab.ui.common import session


def words(page):
    return " ".join(element.proto.body for element in page.get("html"))


def test_each_lesson_follows_the_last_with_its_question_and_code(visit):
    page = visit("learn", lesson="1")
    for lesson in LESSONS.values():
        assert not page.exception and not page.error and not page.toast
        assert page.subheader[0].value == lesson.question
        for function in lesson.source:
            assert inspect.getsource(function).splitlines()[-1].strip() in page.code[0].value
        page.button(key="learn_next").click().run()
    assert page.query_params["lesson"] in ("exercise", ["exercise"])


@pytest.mark.parametrize(("guess", "said"), [("100%", "You were right"), ("About 60%", "“100%”")])
def test_the_reason_comes_after_a_prediction_and_a_move(visit, guess, said):
    page, why = visit("learn", lesson="9"), "has memorised"
    page.button_group(key="learn_9_guess").set_value(guess).run()
    page.select_slider[0].set_value(0.5).run()
    assert why not in words(page)
    page.button(key="learn_show").click().run()
    assert page.select_slider[0].value == 1.0 and why in words(page) and said in words(page)

    page.select_slider[0].set_value(0.3).run()
    page.button(key="learn_next").click().run()
    page.button(key="learn_back").click().run()
    assert page.select_slider[0].value == 0.3 and said in words(page)


def test_a_move_without_a_prediction_gives_no_reason(visit):
    page = visit("learn", lesson="9")
    page.select_slider[0].set_value(1.0).run()
    assert 'class="cl-reason' not in words(page)


def test_the_button_takes_the_present_settings_to_the_lab(visit, monkeypatch):
    opened = []
    monkeypatch.setattr(session, "open_page", lambda *where: opened.append(where))
    page = visit("learn", lesson="9")
    page.select_slider[0].set_value(0.7).run()
    page.button(key="learn_open").click().run()
    [(where,)], settings = opened, page.session_state.settings
    assert (where, settings.noise, settings.model) == ("train", 0.7, "tree")
    assert page.session_state.training.run.settings == settings
    page.session_state.training.job.cancel()


@pytest.mark.parametrize("id", LESSONS)
def test_a_lesson_that_ends_on_another_page_finds_its_figure_there(visit, id):
    lab = LESSONS[id].scene(*(control.start for control in LESSONS[id].controls)).lab
    if lab.page == "train":
        return  # tests/lessons/test_every_lesson.py makes those runs.
    page = visit("learn", lesson=id).button(key="learn_open").click().run()
    state = page.session_state
    page.switch_page(str(APP.parent / "pages" / f"{lab.page}.py"))
    for _ in range(4):  # Each of the page's jobs may start the next.
        said = words(page) + " ".join(each.value for each in [*page.markdown, *page.caption])
        said += " ".join(str(figure.proto) for figure in page.get("bidi_component"))
        if lab.figure in said:
            break
        shelves = state.evaluate_tasks.values() if "evaluate_tasks" in state else []
        jobs = [task.job for shelf in shelves for task in shelf.values()]
        for job in jobs + ([state.comparison.progress.job] if "comparison" in state else []):
            job.wait(60)
        page.run()
    assert not page.exception and "cl-formula" not in said and lab.figure in said


@pytest.mark.parametrize("query", [{}, {"lesson": "42"}])
def test_without_a_known_lesson_the_contents_open(visit, query):
    assert visit("learn", **query).session_state.lesson_shown == "contents"
