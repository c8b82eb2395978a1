import inspect

import pytest

from classlab.lessons.contents import LESSONS
from classlab.ui.common import session


def words(page):
    return " ".join(element.proto.body for element in page.get("html"))


def labs():
    return {id: x.scene(*(c.start for c in x.controls)).lab for id, x in LESSONS.items()}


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
    [(where, settings)] = opened
    assert (where, settings.noise, settings.model) == ("train", 0.7, "tree")
    assert page.session_state.training.run.settings == settings
    page.session_state.training.job.cancel()


def test_a_lesson_that_ends_on_another_page_finds_its_figure_there(visit):
    for id, lab in labs().items():
        if lab.page != "train":
            page = visit("learn", lesson=id).button(key="learn_open").click().run()
            said = words(page) + " ".join(each.value for each in [*page.markdown, *page.caption])
            assert not page.exception and 'cl-formula"' not in said and lab.figure in said


@pytest.mark.parametrize("query", [{}, {"lesson": "42"}])
def test_without_a_known_lesson_the_contents_open(visit, query):
    assert visit("learn", **query).session_state.lesson_shown == "contents"
