"""What the notebook's figures say, for every kind of model and of data."""

import re
from dataclasses import replace
from html import unescape
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score

import mlcore
from classlab import catalog
from classlab.make.samples import MESSAGES
from classlab.notebook import draw, draw_boundary, draw_history
from classlab.pictures import examples

ODD = "<b>x</b> $a$ '\""
QUICK = {"epochs": 2, "n_estimators": 3, "hidden": (4,), "channels": (2, 2)}
IRIS = mlcore.load_iris()


def words(figure):
    body = re.sub(r"<style>.*?</style>", "", figure.html)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).split())


def photo(k, seed):
    pixels = np.random.default_rng(seed).integers(0, 100, (8, 8, 3), np.uint8) + np.uint8(150 * k)
    Image.fromarray(pixels).save(file := BytesIO(), "png")
    return examples.from_file(file.getvalue(), None)


def data_of(holds):
    y = np.arange(12) % 2
    if holds == "table":
        data = mlcore.load_penguins().take(slice(None, None, 4))
        data = replace(data, feature_names=(*data.feature_names[:1], ODD, *data.feature_names[2:]))
    elif holds == "digits":
        data = catalog.built_in("digits").take(slice(None, None, 60))
    elif holds == "text":
        pairs = [(f"{text} {ODD}", name) for name, texts in MESSAGES.items() for text in texts]
        data = mlcore.text_set(*zip(*pairs, strict=True))
    elif holds == "pictures":
        data = examples.dataset([photo(k, i) for i, k in enumerate(y)], y, "ab", holds)
    else:
        lines = [[[[0, 0], [9, i / 9][:: 1 - 2 * k]]] for i, k in enumerate(y)]
        data = examples.dataset([examples.from_strokes(s, None) for s in lines], y, "ab", holds)
    return replace(data, class_names=(ODD, *data.class_names[1:]))


@pytest.mark.parametrize("holds", ["table", "digits", "text", "pictures", "doodles"])
def test_every_model_on_every_kind_of_data(holds, tmp_path, monkeypatch):
    monkeypatch.setenv("CLASSLAB_NETWORK", str(tmp_path / "none"))
    monkeypatch.setattr("classlab.pictures.examples.counted", _too_slow)
    data = data_of(holds)
    train, held = map(data.take, mlcore.split(data.y, 0.25))
    figures = [draw(data)]
    assert f"{len(data.y)} " in words(figures[0])
    assert ODD in words(figures[0])
    for kind in catalog.MODELS.values():
        if not kind.suits(data):
            continue
        model = kind.model(**{k: v for k, v in QUICK.items() if k in kind.model().get_params()})
        pipeline = mlcore.Pipeline(None if data.images else mlcore.Features(learnt=False), model)
        assert "not trained yet" in words(draw(pipeline))
        pipeline.fit(train)
        figures += [alone := draw(pipeline), at_work := draw(pipeline, train, held)]
        assert "<section" in alone.html or kind.images_only, kind.title
        right = accuracy_score(np.array(held.class_names)[held.y], pipeline.predict(held))
        assert f"{right:.2%} on {len(held.y)} held-out rows" in words(at_work)
        assert "The example is row" in words(at_work)
        if holds == "table":
            figures.append(draw_boundary(pipeline, train, held))
        else:
            with pytest.raises(mlcore.Refusal, match="needs a table"):
                draw_boundary(pipeline, train)
        steps = mlcore.train(model, pipeline.prepare(train), train.y)
        figures.append(draw_history(steps, (pipeline.prepare(held), held.y)))
        assert f"{pipeline.score(held, held.y):.2%} on {len(held.y)} held-out" in words(figures[-1])
    for figure in figures:
        body = re.sub(r"<style>.*?</style>", "", figure.html)
        assert not re.findall(r'<b>x|<script|<button|data-pick|src="(?!data:)|href=', body)
        assert not re.findall(r"\bClick\b(?! now| this| here)|\bnan\b", words(figure))


def _too_slow(*_):
    raise mlcore.Refusal("It takes hundreds of trials.")


def test_arrays_and_data_frames_with_labels_of_any_type():
    frame = pd.DataFrame(IRIS.X, columns=list("abcd"))
    for labels in (IRIS.y, IRIS.y + 1, np.array(["z", "m", "a"])[IRIS.y]):
        model = mlcore.DecisionTree(max_depth=2).fit(frame, labels)
        held = frame[list("dcba")][100:], labels[100:]  # Other column order, and one class only.
        right = f"{model.score(*held):.2%} on 50 held-out rows"
        assert right in words(draw(model, (frame, labels), held))
        assert right in words(draw_history(mlcore.train(model, frame, labels), held))
        assert re.search(r"[cd] > [\d.]+\? 150 rows", words(draw(model)))
    assert "3 classes" in words(draw((IRIS.X, IRIS.y)))


def test_a_bare_model_takes_its_names_from_the_data():
    model = mlcore.Softmax().fit(IRIS.X[50:], IRIS.y[50:].astype(float))
    train, held = IRIS.take(slice(50, None)), (IRIS.X[140:], IRIS.y[140:])
    shown = words(draw(model, train, held))
    assert f"{model.score(*held):.2%} on 10 held-out rows" in shown
    assert "virginica" in shown
    across, up = IRIS.feature_names[:2]
    by_name, by_number = (draw_boundary(model, train, axes=a) for a in ([across, up], (0, 1)))
    assert by_name == by_number != draw_boundary(model, train)


def test_large_data_is_sampled_and_says_so():
    data = mlcore.make_toy("moons", 2000).take(np.arange(50_000) % 2000)
    model = mlcore.Softmax().fit(data.X, data.y)
    assert "a sample of 5,000 of the 50,000" in words(figure := draw(model, data))
    assert max(len(figure.html), len(draw(data).html)) < 150_000


def test_a_long_history_is_thinned_and_one_that_diverges_says_so():
    slow = mlcore.Softmax(optimizer="gd", epochs=300, learning_rate=0.01)
    figure = draw_history(mlcore.train(slow, IRIS.X, IRIS.y))
    assert f"300 epochs {slow.score(IRIS.X, IRIS.y):.2%} on 150 training rows" in words(figure)
    wild = mlcore.Softmax(optimizer="gd", lam=100, learning_rate=10)
    assert "diverged" in words(draw_history(mlcore.train(wild, IRIS.X, IRIS.y)))


def test_mistakes_are_named():
    svm = mlcore.SVM().fit(IRIS.X, IRIS.y)
    other = mlcore.Pipeline(None, LogisticRegression())
    for call, cause in [
        (lambda: draw(svm, IRIS.X, IRIS.y), r"\(X, y\)"),
        (lambda: draw(svm, IRIS.take(slice(None, None, 2))), "keeps its training rows"),
        (lambda: draw(svm, mlcore.load_wine()), "13 features"),
        (lambda: draw(svm, mlcore.load_penguins()), "need preparing"),
        (lambda: draw(svm, (csr_array(IRIS.X), IRIS.y)), "Sparse rows"),
        (lambda: draw(IRIS, svm), "model first"),
        (lambda: draw(other), "LogisticRegression"),
        (lambda: draw_boundary(mlcore.SVM(), IRIS), "not trained"),
        (lambda: draw_boundary(svm, IRIS, axes=(0, 9)), "An axis"),
        (lambda: draw_history(svm), "steps of training"),
        (lambda: draw_history(iter([])), "no steps left"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_labels_that_are_floats_name_the_classes_of_their_own_pipeline(iris):
    columns, labels = dict(zip("abcd", iris.X.T, strict=True)), iris.y * 1.0
    model = mlcore.Pipeline(mlcore.Features(), mlcore.DecisionTree())
    model.fit(mlcore.table_set(columns, labels))
    assert "100.00%" in words(draw(model, (iris.X, labels)))
