"""Text, and categories so many that they are sparse, through runs, reports and comparisons."""

import re
from dataclasses import replace

import numpy as np
import pytest

import mlcore
from classlab import catalog, experiment, tables
from classlab.compare import scoring
from classlab.compare import script as comparison_script
from classlab.compare.entries import Choice
from classlab.evaluate import groups, importance, judged, matching, rewording
from classlab.experiment import Settings
from classlab.explore import messages as explore
from classlab.explore.survey import Survey
from classlab.export import report, script
from classlab.figures import words
from classlab.inside import page
from classlab.inside.subject import Focus, Subject
from classlab.runs.live import Training
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore

MARKUP = "<script>alert(1)</script>"
QUICK = {"forest": {"n_estimators": 5}, "network": {"hidden": (4,), "epochs": 10.0}}


@pytest.fixture(scope="module")
def mixed(messages):
    """A category, a message with markup in it, and a number that means nothing."""
    labels, texts = messages(90)
    data = mlcore.text_set([f"{text} {MARKUP}" for text in texts], [MARKUP + k for k in labels])
    X = np.column_stack([np.arange(90) % 2, data.X, np.random.default_rng(0).normal(size=90)])
    categories = {"from": ("phone", "web"), MARKUP: data.categories["message"]}
    return replace(data, X=X, feature_names=("from", MARKUP, "hour"), categories=categories)


@pytest.fixture(scope="module")
def wide():
    """Two columns of 130 categories each. The first tells the class."""
    X = np.column_stack([np.arange(780) % 130, np.random.default_rng(0).integers(130, size=780)])
    known = tuple(f"c{i}" for i in range(130))
    return mlcore.Dataset(1.0 * X, X[:, 0] % 2, ("a", "b"), ("p", "q"), dict.fromkeys("pq", known))


def fitted(data, model):
    settings = Settings("data.npz").but(model=model, **QUICK.get(model, {}))
    rows = experiment.split_and_prepare(data, settings)
    return rows.pipeline(settings.make_model().fit(rows.X, rows.y)), settings, rows


@pytest.mark.parametrize("model", [name for name in catalog.MODELS if name != "convnet"])
def test_inside_every_model(mixed, wide, model):
    for data in filter(catalog.MODELS[model].suits, (mixed, wide)):
        pipeline, _, rows = fitted(data, model)
        focus = Focus(Subject(pipeline, rows), 0)
        html = page.figure(focus, page.panels_of(page.family(pipeline), focus))
        assert "<script" not in html and (
            "<mark" in html or not data.messages or model != "softmax"
        )


def test_a_run_on_text_has_a_report_and_a_script(mixed, home, capsys, monkeypatch):
    workspace = Workspace(FolderStore(home))
    settings = Settings(workspace.add_dataset("mail", mixed), model="word-bayes")
    training = Training(settings, workspace, paced=False, wanted=lambda: True)
    training.job.wait()
    run, rows = training.run, experiment.prepare(settings, workspace)
    html = report.of_run("t", "d", run, workspace.model(run.id), rows)
    assert "Where the pushes come from" in html and MARKUP not in html
    monkeypatch.chdir(home)
    (home / script.DATA_FILE).write_bytes(tables.pack(mixed))
    exec(script.python(run), {})
    assert f"held-out accuracy: {run.history[-1].held_accuracy:.2%}" in capsys.readouterr().out


def test_evaluate_weighs_source_columns_and_takes_a_new_wording(mixed):
    found = judged.of_run(*fitted(mixed, "word-bayes"))
    assert importance.importance(found).falls.mean(axis=1).argmax() == 1
    assert "spam”, with" in rewording.figure(found, 0, {1: "free cash prize"})
    assert "ham”, with" in rewording.figure(found, 0, {1: "lunch at home"})
    assert sum(group.accuracy.rows for group in groups.split_by(found, 1, 0)) == len(found.y)


def test_a_saved_model_is_judged_on_other_messages(texts, messages):
    model, (labels, others) = fitted(texts, "word-bayes")[0], messages(30, seed=5)
    inputs = matching.as_inputs(mlcore.text_set(others, labels), model)
    said = judged.ask(model, inputs, 2).predicted
    assert [model.class_names[k] for k in said] == model.predict(others).tolist()


def test_the_listed_words_are_those_of_each_class(texts):
    model, _, rows = fitted(texts, "softmax")
    survey = Survey(texts, np.arange(len(texts.y)))
    for html in (
        words.telling(model, rows.X, 10),
        explore.word_lists(survey, (0, 1), "message", True),
    ):
        _, ham, spam = html.split("<h4")
        assert ">lunch<" in ham and ">prize<" in spam and ">prize<" not in ham


def test_many_categories_are_sparse_and_flag_the_same_cells(wide):
    features = mlcore.Features().fit(wide)
    X = np.vstack([wide.X[:50], [[130, np.nan]]])
    flags = features.step(mlcore.data.one_hot.OneHot).flags
    assert features.transform(X).toarray().tolist() == [[x[j] == c for j, c in flags] for x in X]


def test_a_comparison_on_sparse_rows_agrees_with_its_script(wide, tmp_path, capsys, monkeypatch):
    rows = experiment.split_and_prepare(wide, Settings("data.npz"))
    calls = [Choice.of("bayes", side).call(rows.X, rows.y, 0) for side in ("ours", "scikit-learn")]
    ours, theirs = (scoring.score(call, rows) for call in calls)
    assert (ours.answers.predicted == theirs.answers.predicted).all()
    monkeypatch.chdir(tmp_path)
    (tmp_path / comparison_script.ROWS_FILE).write_bytes(comparison_script.rows_file(rows))
    exec(comparison_script.python(calls, rows), {})
    printed = re.findall(r"[\d.]+%", capsys.readouterr().out)
    assert printed[3] == printed[5] == f"{ours.measures['accuracy']:.2%}"
