"""Every model's view holds up on awkward data, at every step, and in a report."""

import re
from dataclasses import replace

import numpy as np
import pytest

import mlcore
from classlab import catalog
from classlab.figures.axes import Axis
from classlab.inside import page
from classlab.inside.subject import Focus, Subject

TABLE_KINDS = [name for name, kind in catalog.MODELS.items() if kind.for_tables]


def blobs(m, n, K):
    rng, y = np.random.default_rng(1), np.arange(m) % K
    X = rng.normal(size=(m, n)) + 2 * rng.normal(size=(K, n))[y]
    return mlcore.Dataset(X, y, tuple(f"c{k}" for k in range(K)), tuple(f"f{j}" for j in range(n)))


def sound(html):
    text = re.sub(r'src="[^"]*"', "", html)
    assert not re.search(r"(?<![a-z])(nan|inf|None)(?![a-z])", text)
    assert not re.search(r"<b>x|<script|<u>|<i>far|&lt;(div|span|path|img|table|p&gt;)", text)
    return True


@pytest.mark.parametrize("kind", TABLE_KINDS)
def test_awkward_tables(kind, subject_of, look, birds, iris):
    constant = replace(iris, X=iris.X * [1, 0, 0, 0])
    subjects = [
        subject_of(kind, birds),
        subject_of(kind, birds, degree=2),
        subject_of(kind, birds, standardize=False, class_weight={0: 2.5, 1: 1, 2: 0.5}),
        subject_of(kind, birds.select([0])),
        subject_of(kind, iris.select([2])),
        subject_of(kind, constant),
        subject_of(kind, iris.take(np.arange(50, 150))),  # The first class has no rows at all.
        subject_of(kind, iris, held=range(60, 150, 5)),
        subject_of(kind, iris, held=range(50)),  # The example's class was never seen.
        subject_of(kind, iris, held=[]),
        subject_of(kind, blobs(60, 300, 2)),
        subject_of(kind, blobs(205, 3, 41)),
    ]
    for subject in subjects:
        seen = look(subject, subject.first_example)
        answer = subject.pipeline.predict(seen.focus.example.X)[0]
        assert subject.names[seen.focus.answer] == answer
        assert sound(seen.html + page.chooser(seen.focus))
        assert sound(page.boundary(subject.pipeline, seen.focus.plane))


@pytest.mark.parametrize("kind", [*TABLE_KINDS, "convnet"])
def test_digits_and_reports(kind, subject_of, look, few_digits):
    subject = subject_of(kind, few_digits)
    assert sound(look(subject, 3, node=10**6, tree=99, first=4, second=4).html)
    assert "<img" in page.family(subject.pipeline).glance(subject.pipeline)[1]
    report = page.for_report(subject)
    assert "<img" in report and not re.search("data-pick|<button|Click", report)


@pytest.mark.parametrize("kind", ["knn", "bayes", "tree", "forest", "svm"])
def test_every_step_of_a_replay(kind, subject_of, look, birds):
    last = subject_of(kind, birds)
    X, y = last.rows.X, last.rows.y
    for step in mlcore.train(type(last.model)(**last.model.get_params()), X, y):
        for model in step.model, last.model.rewind(step.model.frame(), X, y):
            assert sound(look(Subject(last.rows.pipeline(model), last.rows), node=9, tree=5).html)


@pytest.mark.parametrize("kind", ["softmax", "network"])
@pytest.mark.parametrize("size", [0, 1e12])
def test_weights_that_are_all_zero_or_have_blown_up(kind, size, subject_of, look, iris, few_digits):
    for data in iris, few_digits:
        usual = subject_of(kind, data, epochs=1)
        pipeline = usual.rows.pipeline(usual.model.at(usual.model.theta_ * size))
        assert sound(look(Subject(pipeline, usual.rows)).html)


def test_the_chooser_lists_the_mistakes_and_then_everything(subject_of, few_digits):
    subject = subject_of("tree", few_digits, max_depth=3)
    wrong = np.flatnonzero(subject.model.predict(subject.rows.X_held) != subject.rows.held.y)

    def listed(picks):
        html = page.chooser(Focus(subject, 0, picks))
        return [int(row) for row in re.findall(r'data-pick="example=(\d+)"', html)]

    assert subject.first_example == wrong[0]
    assert listed({}) + listed(page.after({}, "page=1")) == wrong[:24].tolist()
    assert listed(page.after({"page": 1}, "among=1")) == list(range(12))


def test_a_model_without_a_view(subject_of, iris, monkeypatch):
    subject = subject_of("tree", iris)
    monkeypatch.setitem(catalog.MODELS, "tree", replace(catalog.MODELS["tree"], inside=""))
    assert page.for_report(subject) is None


@pytest.mark.parametrize(
    ("low", "high", "texts"),
    [(-0.13, 0.71, "0 0.2 0.4 0.6"), (2650, 6400, "3,000 4,000 5,000 6,000"), (9, -1, "0 2 4 6 8")],
)
@pytest.mark.parametrize("number", [float, np.float32])
def test_ticks_are_round(low, high, texts, number):
    ticks = Axis("", number(low), number(high)).ticks
    assert [text for _, text in ticks] == texts.split()
    for share, text in ticks:
        assert low + share * (high - low) == pytest.approx(float(text.replace(",", "")), abs=1e-3)
