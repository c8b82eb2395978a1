"""What holds for any lesson. Each chapter's own tests check its numbers against outside truths."""

import json
import re
from itertools import product
from pathlib import Path

import pytest

from classlab.lessons import ahead, contents, figures
from classlab.lessons.contents import LESSONS
from classlab.lessons.handover import settings_in
from classlab.lessons.lesson import Control, closest, trend
from classlab.runs import views
from classlab.runs.live import Training
from classlab.workspace.items import Workspace
from classlab.workspace.store import MemoryStore

# Teachers have handed out links to these. Add to the list, but never change an entry.
ADDRESSES = {
    "1": "Pixels",
    "2": "Cost",
    "3": "Regularisation",
    "4": "One-vs-all",
    "5": "Softmax",
    "6": "Iris",
    "7": "Feed-forward",
    "8": "Backpropagation",
    "9": "Held-out data",
    "neighbours": "Nearest neighbours",
    "scaling": "Scaling",
    "cross-validation": "Cross-validation",
    "bias-and-variance": "Bias and variance",
    "descent": "The cost surface",
    "thresholds": "Thresholds and ROC",
    "leak": "A leak",
    "groups": "Unequal errors",
    "naive-bayes": "Naive Bayes",
    "split": "A tree's split",
    "forest": "Random forests",
    "kernels": "Margins and kernels",
    "neurons": "Hidden neurons",
    "filters": "A sliding filter",
    "fooling": "Fooling a network",
    "borrowed-features": "Borrowed features",
}
each_lesson = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)


def test_an_address_always_opens_the_same_lesson():
    assert {id: lesson.title for id, lesson in LESSONS.items()} == ADDRESSES
    assert len(LESSONS) == sum(len(chapter.lessons) for chapter in contents.CHAPTERS)


def test_the_manual_lists_every_lesson_in_order():
    manual = (Path(__file__).parents[2] / "docs/learn.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| (.+?) \| `(.+?)` \|", manual, re.MULTILINE)
    assert listed == [(lesson.title, id) for id, lesson in LESSONS.items()]


def settings_of(lesson):
    """Every position of each control, with the others at their start."""
    starts = [[control.start] for control in lesson.controls]
    for i, control in enumerate(lesson.controls):
        yield from product(*starts[:i], control.positions, *starts[i + 1 :])


@each_lesson
def test_every_position_has_a_whole_scene(lesson):
    formulas = set()
    for positions in settings_of(lesson):
        scene = lesson.scene(*positions)
        words = figures.notice(scene.notice) + figures.formula(*scene.formula)
        assert scene.picture and scene.notice and scene.lab.figure
        picture = re.sub(r"base64,[^\"]*", "", str(scene.picture))
        assert not re.search(r"\b(nan|inf|None)\b|\*\*|&lt;(div|svg|path|g)\b", f"{words}{picture}")
        assert not re.search(r' d="[^Mm"]', picture)
        formulas.add(str(scene.formula))
    assert len(formulas) >= len(lesson.controls[0].positions) / 2
    for control in lesson.controls:
        assert len(set(map(control.write, control.positions))) == len(control.positions)


@each_lesson
def test_a_prediction_has_one_right_answer_which_takes_a_move_to_see(lesson):
    prediction, control = lesson.prediction(), lesson.controls[0]
    assert sum(map(bool, prediction.answers.values())) == 1 < len(prediction.answers)
    assert prediction.at in control.positions
    assert not control.has_reached(control.start, prediction.at)


@each_lesson
def test_train_shows_the_figure_that_the_lesson_promises(lesson):
    lab = lesson.scene(lesson.prediction().at, *(c.start for c in lesson.controls[1:])).lab
    if lab.page != "train":
        return  # tests/pages/test_learn.py follows the button to any other page.
    workspace = Workspace(MemoryStore())
    training = Training(settings_in(workspace, lab), workspace, False, lambda: True)
    training.job.wait(120)
    assert not training.job.error
    assert lab.figure in views.headline(training.run, training.run.history[-1])


def test_the_scenes_that_are_sent_ahead_unpack_to_the_same_html():
    lesson = LESSONS["8"]
    sent = json.loads(ahead.packed(lesson))
    for position, scene in zip(lesson.controls[0].positions, sent["scenes"], strict=True):
        whole = {name: "<".join(sent["pieces"][i] for i in part) for name, part in scene.items()}
        assert whole == ahead.parts(lesson.scene(position))


def test_held_out_data_comes_before_any_lesson_that_speaks_of_it():
    for lesson in list(LESSONS.values())[: list(LESSONS).index("9")]:
        scene = lesson.scene(*(control.start for control in lesson.controls))
        assert "held" not in f"{lesson.setting} {scene.picture} {scene.notice} {scene.lab.meaning}"


def test_next_visits_everything_once_and_back_undoes_it():
    visited = ["contents"]
    while (after := contents.neighbours(visited[-1])[1]) != "contents":
        assert contents.neighbours(after)[0] == visited[-1]
        visited.append(after)
    assert visited[1:] == [*LESSONS, "exercise"] == re.findall(r'pick="(.*?)"', contents.page())


def test_a_slider_reaches_its_goal_from_either_side_but_a_click_must_hit_it():
    slider = Control("x", range(9), 4, "")
    assert [x for x in range(9) if slider.has_reached(x, 6)] == [6, 7, 8]
    assert [x for x in range(9) if slider.has_reached(x, 1)] == [0, 1]
    assert [x for x in range(9) if slider._replace(kind="clicks").has_reached(x, 6)] == [6]


def test_answers_follow_the_numbers():
    assert [list(trend(1, x, 0.5).values()).index(True) for x in (2, 1.5, 0.5, 0)] == [0, 1, 1, 2]
    assert closest(7, {"few": 1, "some": 10}) == {"few": False, "some": True}


def test_a_formula_is_text_with_raised_powers_and_true_minus_signs():
    html = figures.formula(("<i>one-hot e^{-2}", "**1e-05**"))
    assert "&lt;i&gt;one-hot e<sup>−2</sup>" in html and "<b>1e−05</b>" in html
