import os
import re
from dataclasses import replace
from html import unescape
from threading import Event
from time import sleep

import numpy as np
import psutil
import pytest
from pytest import approx
from sklearn.svm import SVC

import mlcore
from classlab import experiment
from classlab.compare import scoring, script, views
from classlab.compare.comparison import Comparison
from classlab.compare.entries import ENTRIES, IRIS_TABLE, Choice
from classlab.experiment.presets import ALL_ROWS_IRIS
from classlab.experiment.settings import Settings
from classlab.export import report
from classlab.figures import examples
from classlab.runtime import worker

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def compared(settings, workspace, choices, folds=False):
    comparison = Comparison(settings.for_data(), workspace, lambda: True)
    comparison.start(choices, folds)
    comparison.progress.job.wait()
    return comparison


def test_the_iris_lessons_table_and_what_it_hides(workspace):
    comparison = compared(ALL_ROWS_IRIS, workspace, list(IRIS_TABLE))
    for choice, published in IRIS_TABLE.items():
        leeway = (
            0.4 if ("hidden", (3,)) in choice.knobs else 0.011 if choice.entry == "mlp" else 5e-5
        )
        assert comparison.scores[choice].accuracy == approx(published, abs=leeway), choice
    assert comparison.table(list(IRIS_TABLE))[1][1][:3] == ["Decision tree", "100.00%", "100.00%"]
    assert (
        np.mean(
            scoring.cross_validate(
                comparison.call(Choice.of("sklearn-tree")), comparison.rows.train, ALL_ROWS_IRIS
            )
        )
        < 0.97
    )


@pytest.mark.parametrize("held_out", [0.2, 0])
def test_a_mistake_is_listed_under_its_row_in_the_whole_data(workspace, iris, held_out):
    rows = experiment.prepare(Settings("iris", held_out=held_out), workspace)
    cells = re.findall("<td>(.*?)</td>", examples.examples(rows, np.array([7]), {}))
    assert [float(cell) for cell in cells[2:]] == iris.X[int(cells[0]) - 1].tolist()


def test_every_model_copes_with_a_class_of_one_row_and_a_constant_column(workspace, iris):
    X = np.column_stack([iris.X[:101], np.ones(101)])
    data = replace(iris, X=X, y=iris.y[:101], feature_names=(*iris.feature_names, "<b>x</b>"))
    choices = [Choice.of(name) for name, entry in ENTRIES.items() if not entry.images_only]
    comparison = compared(Settings(workspace.add_dataset("few", data)), workspace, choices, True)
    assert not comparison.progress.failures
    assert all(record["held_out_accuracy"] > 0.9 for record in comparison.records(choices))
    assert all(record["cross_validation_mean"] > 0.9 for record in comparison.records(choices))
    assert "<b>x</b>" not in report.of_comparison("<b>x</b>", comparison, choices)


@pytest.mark.parametrize("images", [False, True])
def test_the_calls_on_show_give_the_same_figures_by_hand(
    workspace, digits, images, tmp_path, monkeypatch, capsys
):
    data = workspace.add_dataset("few", digits.take(np.arange(0, 5000, 25))) if images else "moons"
    names = (
        ["softmax", "sklearn-bayes", "linear-svm", "rbf-svm", "sklearn-tree"] if images else ENTRIES
    )
    choices = [Choice.of(name) for name in names if not ENTRIES[name].images_only]
    choices.append(Choice.of("logistic", scheme="one-vs-rest", C=0.1))
    comparison = compared(Settings(data, seed=3), workspace, choices)
    shown = [unescape(c) for c in re.findall("<code>(.*)</code>", views.table(comparison, choices))]
    assert f"GaussianNB(var_smoothing={0.05 if images else 1e-9})" in shown
    assert "WithProbabilities(SVC(kernel='linear', C=1.0, break_ties=True))" in shown

    monkeypatch.chdir(tmp_path)
    (tmp_path / script.ROWS_FILE).write_bytes(script.rows_file(comparison.rows))
    code, made = script.python(map(comparison.call, choices), comparison.rows), {}
    assert all(f"    {call},\n" in code for call in shown)
    exec(code, made)
    scores = comparison.done(choices).values()
    figures = [f"{a:.2%}" for score in scores for a in (score.accuracy, score.held_accuracy)]
    assert re.findall(r"[\d.]+%", capsys.readouterr().out) == figures
    X, y = made["rows"]["X_held"], made["rows"]["y_held"]
    losses = [mlcore.log_loss(y, model.predict_proba(X)) for model in made["models"]]
    assert losses == approx([score.log_loss for score in scores])


def test_rows_that_scikit_learn_refuses_are_no_bug_but_a_wrong_keyword_is(workspace, iris):
    huge = workspace.add_dataset("huge", replace(iris, X=iris.X * 1e60))
    tree, wrong = Choice.of("sklearn-tree"), Choice.of("sklearn-forest", trees=-1)
    comparison = compared(Settings(huge, standardize=False), workspace, [tree, wrong])
    assert comparison.progress.failures[tree].startswith("scikit-learn refuses these rows")
    assert "a bug" in comparison.progress.failures[wrong]


def test_work_goes_on_for_a_reloaded_page_and_ends_with_its_last_viewer(workspace, monkeypatch):
    gate, closed = Event(), Event()
    monkeypatch.setattr(worker, "call", lambda *_: gate.wait())
    first = Comparison(Settings("iris"), workspace, lambda: not closed.is_set())
    first.start([Choice.of("sklearn-tree")], False)
    job, reloaded = first.progress.job, Comparison(Settings("iris"), workspace, lambda: True)
    closed.set()
    reloaded.start([Choice.of("sklearn-bayes")], False)
    assert reloaded.running and reloaded.progress.job is job and not job.cancelled
    reloaded.leave()
    assert job.cancelled
    gate.set()


def test_nothing_is_computed_twice(workspace):
    tree, stump = Choice.of("sklearn-tree"), Choice.of("sklearn-tree", depth=1)
    comparison = compared(Settings("iris"), workspace, [tree])
    first = comparison.scores[tree]
    comparison.start([tree, stump], True)
    comparison.progress.job.wait()
    assert comparison.scores[tree] is first
    assert comparison.scores[stump].held_accuracy == approx(2 / 3)
    assert comparison.missing([tree, stump], folds=True) == []


def test_a_cancel_ends_the_process():
    worker.warm_up()
    process = psutil.Process(worker.call(bool, os.getpid))
    with pytest.raises(worker.Cancelled):
        worker.call(lambda: True, sleep, 600)
    assert psutil.wait_procs([process], timeout=30)[1] == []


def test_naive_bayes_is_smoothed_for_pixels_that_never_vary(digits, mnist_test):
    model = Choice.of("sklearn-bayes").fit(digits.X, digits.y, seed=0)
    assert model.score(mnist_test.X, mnist_test.y) == approx(0.816, abs=0.001)


@pytest.mark.parametrize(("entry", "kernel"), [("linear-svm", "linear"), ("rbf-svm", "rbf")])
def test_an_svm_gives_one_answer(digits, entry, kernel):
    X, y, new = digits.X[::10], digits.y[::10], digits.take(np.arange(1, 5000, 10))
    model = Choice.of(entry).fit(X, y, seed=0)
    P, expected = (
        model.predict_proba(new.X),
        SVC(kernel=kernel, break_ties=True).fit(X, y).predict(new.X),
    )
    assert P.argmax(axis=1).tolist() == model.predict(new.X).tolist() == expected.tolist()
    assert mlcore.log_loss(new.y, P) < 0.7


def test_a_slow_peer_is_foreseen(workspace):
    comparison = Comparison(Settings("mnist"), workspace, lambda: True)
    assert (
        comparison.seconds(Choice.of("rbf-svm"), False)
        > 60
        > comparison.seconds(Choice.of("softmax"), False)
    )
