import re
import sys
from dataclasses import replace
from html import unescape
from threading import Event

import numpy as np
import pytest
from pytest import approx
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

import mlcore
from classlab import experiment
from classlab.catalog import MODELS, Kind, Setting
from classlab.catalog.calls import Call
from classlab.catalog.measures import DEFAULT_MEASURE, MEASURES
from classlab.compare import results, scoring, script, timing, verdict, views
from classlab.compare.calibration import with_probabilities
from classlab.compare.comparison import Comparison
from classlab.compare.entries import IRIS_TABLE, Choice, entries
from classlab.experiment import waiting
from classlab.experiment.presets import ALL_ROWS_IRIS
from classlab.experiment.settings import Settings
from classlab.export import report
from classlab.figures import charts, examples
from classlab.runtime import pool

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def compared(settings, workspace, choices, folds=False):
    comparison = Comparison(settings.for_data(), workspace, lambda: True)
    comparison.start(choices, folds)
    comparison.progress.job.wait()
    return comparison


def every_choice(**knobs):
    for_tables = (entry for entry in entries().values() if entry.suits(mlcore.load_iris()))
    return [choice for entry in for_tables for choice in entry.choices(**knobs)]


def fitted(choice, X, y):
    return choice.call(X, y, seed=0).build().fit(X, y)


def test_the_iris_lessons_table_and_what_it_hides(workspace, iris):
    comparison = compared(ALL_ROWS_IRIS, workspace, list(IRIS_TABLE))
    rows, lucky = comparison.rows, Choice.of("mlp", hidden=(3,))
    for choice, published in IRIS_TABLE.items():
        leeway = 0.011 if choice.entry.id == "mlp" else 5e-5  # Its seed was not published.
        if choice != lucky:
            assert comparison.scores[choice].training_accuracy == approx(published, abs=leeway)
    by_seed = [
        MLPClassifier((3,), max_iter=1000, random_state=s).fit(rows.X, rows.y).score(rows.X, rows.y)
        for s in range(6)
    ]
    assert comparison.scores[lucky].training_accuracy == by_seed[0]
    assert min(by_seed) < IRIS_TABLE[lucky] < max(by_seed)

    tree = Choice.of("tree")
    lines = results.table(comparison, list(IRIS_TABLE), "accuracy")[1]
    assert list(lines) == list(IRIS_TABLE)
    assert lines[tree][:3] == ["Decision tree (scikit-learn)", "100.00%", "100.00%"]
    folds = scoring.cross_validate(comparison.call(tree), rows.train, ALL_ROWS_IRIS)
    assert np.mean(folds["accuracy"]) < 0.97


def test_a_twin_that_cannot_take_the_rows_leaves_the_table_whole(workspace):
    words = mlcore.text_set([f"word{i % 4} more{i % 3}" for i in range(40)], np.arange(40) % 2)
    X = np.column_stack([words.X, np.arange(40.0)])
    data = workspace.add_dataset("Notes", replace(words, X=X, feature_names=("message", "age")))
    choices = entries()["word-bayes"].choices()
    table = views.table(compared(Settings(data), workspace, choices), choices, "accuracy")
    assert "WordBayes(" in table and "takes only counts" in table


def test_a_solver_that_was_cut_short_is_named_and_a_planned_end_is_not(workspace):
    hasty, patient = Choice.of("mlp", hidden=(3,)), Choice.of("softmax")
    choices = [hasty, patient, Choice.of("network", hidden=(3,))]
    comparison = Comparison(Settings("iris"), workspace, lambda: True)
    comparison.call(hasty).keywords["max_iter"] = 3
    comparison.call(choices[2]).keywords.update(max_iter=3, n_iter_no_change=3)
    comparison.start(choices, False)
    comparison.progress.job.wait()
    done = comparison.done(choices)
    assert [score.cut_short for score in done.values()] == [True, False, False]
    assert views.table(comparison, choices, "accuracy").count("before it had converged") == 1
    assert views.pictures(comparison.rows, done, "accuracy", (0, 1)).count("had converged") == 1


@pytest.mark.parametrize("held_out", [0.2, 0])
def test_a_mistake_is_listed_under_its_row_in_the_whole_data(workspace, iris, held_out):
    rows = experiment.prepare(Settings("iris", held_out=held_out), workspace)
    cells = re.findall("<td>(.*?)</td>", examples.examples(rows, np.array([7]), {}))
    assert [float(cell) for cell in cells[2:]] == iris.X[int(cells[0]) - 1].tolist()


def test_every_model_copes_with_a_class_of_one_row_and_a_constant_column(workspace, iris):
    X = np.column_stack([iris.X[:101], np.ones(101)])
    data = replace(iris, X=X, y=iris.y[:101], feature_names=(*iris.feature_names, "<b>x</b>"))
    choices = every_choice(n_estimators=10, rounds=30, hidden=(25,))
    comparison = compared(Settings(workspace.add_dataset("few", data)), workspace, choices, True)
    assert not comparison.progress.failures
    assert all(
        record["held_out_accuracy"] > 0.9 for record in results.records(comparison, choices, "auc")
    )
    assert all(
        record["cross_validation_mean"] > 0.9
        for record in results.records(comparison, choices, "auc")
    )
    assert "<b>x</b>" not in report.of_comparison("<b>x</b>", comparison, choices, "f1")


@pytest.mark.parametrize("images", [False, True])
def test_the_calls_on_show_give_the_same_figures_by_hand(
    workspace, digits, images, tmp_path, monkeypatch, capsys
):
    data = workspace.add_dataset("few", digits.take(np.arange(0, 5000, 25))) if images else "moons"
    on_images = ("softmax", "bayes", "linear-svm", "rbf-svm", "tree")
    choices = [choice for choice in every_choice() if not images or choice.entry.id in on_images]
    choices += entries()["one-vs-all"].choices(lam=0.0)
    comparison = compared(Settings(data, seed=3), workspace, choices)
    table = views.table(comparison, choices, "f1")
    shown = [unescape(call) for call in re.findall("<code>(.*)</code>", str(table))]
    assert f"GaussianNB(var_smoothing={0.05 if images else 1e-9})" in shown
    assert "SVC(kernel='linear', C=1.0, break_ties=True)" in shown

    monkeypatch.chdir(tmp_path)
    (tmp_path / script.ROWS_FILE).write_bytes(script.rows_file(comparison.rows))
    code, made = script.python(map(comparison.call, choices), comparison.rows), {}
    assert all(f"    {call},\n" in code for call in shown)
    exec(code, made)
    scores = comparison.done(choices).values()
    figures = [f"{a:.2%}" for s in scores for a in (s.training_accuracy, s.measures["accuracy"])]
    assert re.findall(r"[\d.]+%", capsys.readouterr().out)[2:] == figures
    X, y = made["rows"]["X_held"], made["rows"]["y_held"]
    for model, score in zip(made["models"], scores, strict=True):
        if hasattr(model, "predict_proba"):
            assert mlcore.log_loss(y, model.predict_proba(X)) == approx(score.log_loss)


@pytest.mark.filterwarnings("ignore:overflow encountered")
def test_rows_that_scikit_learn_refuses_are_no_bug_but_a_wrong_keyword_is(workspace, iris):
    huge = workspace.add_dataset("huge", replace(iris, X=iris.X * 1e60))
    tree, wrong = Choice.of("tree"), Choice.of("forest", n_estimators=-1)
    comparison = compared(Settings(huge, standardize=False), workspace, [tree, wrong])
    assert comparison.progress.failures[tree].startswith("scikit-learn refuses these rows")
    assert "a bug" in comparison.progress.failures[wrong]


def test_work_goes_on_for_a_reloaded_page_and_ends_with_its_last_viewer(workspace, monkeypatch):
    gate, closed = Event(), Event()
    monkeypatch.setattr(pool.Pool, "fit", lambda *_: gate.wait())
    first = Comparison(Settings("iris"), workspace, lambda: not closed.is_set())
    first.start([Choice.of("tree")], False)
    job, reloaded = first.progress.job, Comparison(Settings("iris"), workspace, lambda: True)
    closed.set()
    reloaded.start([Choice.of("bayes")], False)
    assert reloaded.running and reloaded.progress.job is job and not job.cancelled
    reloaded.leave()
    assert job.cancelled
    gate.set()


def test_nothing_is_computed_twice(workspace):
    tree, stump = Choice.of("tree"), Choice.of("tree", max_depth=1)
    comparison = compared(Settings("iris"), workspace, [tree])
    first = comparison.scores[tree]
    comparison.start([tree, stump], True)
    comparison.progress.job.wait()
    assert comparison.scores[tree] is first
    assert comparison.scores[stump].measures["accuracy"] == approx(2 / 3)
    assert comparison.missing([tree, stump], folds=True) == []


def test_naive_bayes_is_smoothed_for_pixels_that_never_vary(digits, mnist_test):
    model = fitted(Choice.of("bayes"), digits.X, digits.y)
    assert model.score(mnist_test.X, mnist_test.y) == approx(0.816, abs=0.001)


@pytest.mark.parametrize(("entry", "kernel"), [("linear-svm", "linear"), ("rbf-svm", "rbf")])
def test_an_svm_gives_one_answer(digits, entry, kernel):
    X, y, new = digits.X[::10], digits.y[::10], digits.take(np.arange(1, 5000, 10))
    model = with_probabilities(fitted(Choice.of(entry), X, y), X, y)
    P, expected = (
        model.predict_proba(new.X),
        SVC(kernel=kernel, break_ties=True).fit(X, y).predict(new.X),
    )
    assert P.argmax(axis=1).tolist() == model.predict(new.X).tolist() == expected.tolist()
    assert mlcore.log_loss(new.y, P) < 0.7


def test_a_slow_peer_is_foreseen(workspace):
    comparison = Comparison(Settings("mnist"), workspace, lambda: True)
    assert "Kernel SVM (scikit-learn)" in comparison.warning(entries()["rbf-svm"].choices(), False)
    assert not comparison.warning([Choice.of("softmax", "ours")], False)


def test_deep_trees_on_many_categories_are_foreseen():
    X, values = np.random.default_rng(0).integers(1000, size=(50_000, 2)), range(1000)
    categories = {name: tuple(f"{name} {k}" for k in values) for name in ("city", "item")}
    data = mlcore.Dataset(
        X=X.astype(float),
        y=X.sum(axis=1) % 2,
        feature_names=tuple(categories),
        class_names=("even", "odd"),
        categories=categories,
    )
    forest = Settings(model="forest")
    size = experiment.split_and_prepare(data, forest).workload(forest.kind.defaults)
    for depth, long in ((None, True), (10, False)):
        seconds = Choice.of("forest", "ours", max_depth=depth).seconds(*size)
        assert seconds == approx(waiting.seconds(forest.but(max_depth=depth), *size))
        assert bool(waiting.warning(seconds)) == long


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("id", ["one-vs-all", "softmax", "knn", "bayes"])
def test_twins_give_the_same_probabilities(id, K):
    rng = np.random.default_rng(K)
    y = rng.integers(K, size=90)
    X = rng.normal(size=(90, 4)) + np.eye(4)[y]
    ours, twin = (fitted(choice, X, y) for choice in entries()[id].choices(lam=10.0))
    assert ours.predict_proba(X) == approx(twin.predict_proba(X), abs=2e-3)


def test_the_networks_twin_has_the_same_penalty():
    data = mlcore.make_toy("moons", 1000, 0.2, 0)
    choices = entries()["network"].choices(lam=10.0, hidden=(25,))
    ours, twin = (fitted(choice, data.X, data.y) for choice in choices)
    assert twin.n_iter_ == ours.epochs_
    # Within a factor of 2, since the twin has one output for two classes. By batch it would be 5.
    size = sum((W**2).sum() for W in twin.coefs_) / (ours.weights_only(ours.theta_) ** 2).sum()
    assert 0.5 < size < 2
    assert twin.alpha / twin.batch_size == approx(ours.lam / 1000)


@pytest.mark.parametrize("twin", [None, lambda ours, X, y: Call("sklearn.dummy.DummyClassifier")])
def test_a_new_entry_in_the_catalog_is_compared(workspace, monkeypatch, twin):
    k = Setting("n_neighbors", "Voters", "", 7, range=(1, 9), main=True)
    monkeypatch.setitem(MODELS, "new", Kind("Newcomer", "", mlcore.KNeighbors, (k,), twin=twin))
    choices = entries()["new"].choices()
    comparison = compared(Settings("moons"), workspace, choices)
    assert repr(comparison.call(choices[0])) == "KNeighbors(n_neighbors=7)"
    cards = views.pictures(comparison.rows, comparison.done(choices), "f1", (0, 1))
    assert "Newcomer" in cards
    assert ("They agree on 30 of 60 rows." in cards) == bool(twin)


def test_scikit_learns_dots_are_rings_with_or_without_a_twin(workspace):
    choices = [*entries()["bayes"].choices(), Choice.of("tree")]
    dots = views.against_time(compared(Settings("moons"), workspace, choices).scores, "accuracy")
    drawn = charts.labelled_dots(dots, "", "")["series"]
    rings = {line["name"]: [bool(dot["itemStyle"]) for dot in line["data"]] for line in drawn}
    assert rings == {"Naive Bayes": [False, True], "Decision tree (scikit-learn)": [True]}


def test_ignoring_a_rare_class_wins_only_by_accuracy(workspace, iris):
    rng = np.random.default_rng(0)
    y = (np.arange(3000) < 90).astype(int)
    X = rng.normal(size=(3000, 4)) * (1 + y[:, None])
    data = replace(iris, X=X, y=y, class_names=("well", "ill"))
    blind, bayes = Choice.of("softmax", "ours"), Choice.of("bayes", "ours")
    comparison = compared(Settings(workspace.add_dataset("x", data)), workspace, [blind, bayes])
    rows, scores = comparison.rows, comparison.scores
    assert scores[blind].measures["accuracy"] == approx(0.97)
    assert verdict.judge(rows, scores, DEFAULT_MEASURE).leader == bayes
    alone = views.winner(rows, {blind: scores[blind]}, "accuracy")
    assert "No model beats the baseline" in alone and "baseline 97.0%" in alone and "well" in alone


@pytest.mark.parametrize("measure", MEASURES)
def test_a_wide_gap_wins_and_a_narrow_one_is_too_close_to_call(workspace, measure):
    curved, straight = entries()["rbf-svm"].choices(), entries()["softmax"].choices()
    near = entries()["rbf-svm"].choices(C=1.1)
    comparison = compared(Settings("circles"), workspace, curved + straight + near)
    clear = verdict.judge(comparison.rows, comparison.done(curved + straight), measure)
    assert clear.heading == "Kernel SVM wins."  # Its own twin is no rival.
    early = comparison.rows, comparison.done(curved + straight), measure
    assert "Kernel SVM leads so far" in views.winner(*early, unfitted=2)
    assert "<mark>leads" in views.pictures(*early, (0, 1), unfitted=2)
    close = verdict.judge(comparison.rows, comparison.scores, measure)
    assert close.heading.startswith("Too close to call") and len(close.leaders) == 2
    unsplit = experiment.prepare(Settings("circles", held_out=0.0), workspace)
    assert not verdict.judge(unsplit, comparison.scores, measure).leaders


def test_an_import_is_not_timed(monkeypatch, iris):
    now, fit = [0.0], mlcore.NaiveBayes.fit

    def fit_after_an_import(model, X, y):
        now[0] += 1 if "late_import" in sys.modules else 4
        monkeypatch.setitem(sys.modules, "late_import", sys)
        return fit(model, X, y)

    monkeypatch.setattr(mlcore.NaiveBayes, "fit", fit_after_an_import)
    monkeypatch.setattr(timing, "CLOCK", lambda: now[0])
    assert (
        timing.fit_and_predict(Call("mlcore.NaiveBayes"), iris.X, iris.y, iris.X).fit_seconds == 1
    )
    assert now == [5]


def test_hard_examples_divide_the_models_and_cover_the_classes():
    y = np.repeat(np.arange(10), 4)
    said = np.array([y, y])
    said[0, 2::4] += 1
    said[:, 3::4] += 1
    assert views.dividing_rows(y, said).tolist() == list(range(2, 40, 4))


def test_calibration_is_not_fooled_by_copies_of_rows():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(60), 5)
    X, y = rng.normal(size=(60, 8))[groups], groups % 2  # There is nothing to learn.
    svc = SVC(C=100).fit(X, y)
    fooled, wary = (with_probabilities(svc, X, y, kept).sharpness for kept in (None, groups))
    assert wary < 1 < fooled


def test_copies_of_a_row_are_one_piece_of_evidence(workspace):
    from scipy.stats import binomtest

    once = mlcore.make_toy("circles", 60, 0.2, 1)
    data = workspace.add_dataset("copied", once.take(np.repeat(np.arange(60), 8)))
    curved, straight = Choice.of("rbf-svm", "ours"), Choice.of("softmax", "ours")
    comparison = compared(Settings(data), workspace, [curved, straight])
    rows, scores = comparison.rows, comparison.scores
    first = np.unique(rows.held.X, axis=0, return_index=True)[1]
    ours, theirs = ((scores[c].answers.predicted == rows.held.y)[first] for c in (curved, straight))
    assert len(rows.held.y) == 8 * len(first)

    verdict.judge(rows, scores, "accuracy")
    wins, losses = int(np.sum(ours > theirs)), int(np.sum(ours < theirs))
    assert scores[curved].p_values["accuracy", straight] == approx(
        binomtest(wins, wins + losses).pvalue
    )
    record = results.records(comparison, [curved], "accuracy")[0]
    wilson = binomtest(int(ours.sum()), len(first)).proportion_ci(method="wilson")
    assert (record["interval_low"], record["interval_high"]) == approx(tuple(wilson))
