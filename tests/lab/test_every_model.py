"""Runs of the models that have no gradient, and what is true of any run's ending."""

from dataclasses import replace
from time import sleep

import numpy as np
import pytest
from sklearn.metrics import get_scorer
from sklearn.neighbors import KNeighborsClassifier

import mlcore
from classlab import catalog, experiment
from classlab.diagnosis.causes import at_once
from classlab.experiment import measuring, waiting
from classlab.experiment.changes import changed
from classlab.experiment.settings import COMMON, Settings
from classlab.export import report, script
from classlab.runs import naming, record, replay, sweeps, trainer, views
from classlab.runs.live import Training
from classlab.workspace import open_models
from classlab.workspace.items import Workspace

MOONS = Settings("moons", noise=0.3, seed=4)
RUNS = [
    MOONS.but(model="knn", n_neighbors=4),
    MOONS.but(model="bayes", var_smoothing=0.5),
    MOONS.but(model="tree", max_depth=7),
    MOONS.but(model="forest", n_estimators=60, max_depth=None),
    MOONS.but(model="svm", C=2.5, gamma=3.0),
    Settings("iris", held_out=0.0).but(model="svm", kernel="linear"),
    Settings(held_out=0.9, augment=True).but(model="bayes"),
]
every_run = pytest.mark.parametrize("settings", RUNS, ids=lambda s: f"{s.model} {s.data}")


def script_agrees(run, capsys):
    exec(script.python(run), {})
    printed, last = capsys.readouterr().out, run.history[-1]
    held = f"held-out accuracy: {last.held_accuracy:.2%}\n" if run.held_rows else ""
    return printed.endswith(f"training accuracy: {last.accuracy:.2%}\n{held}")


def stopped_at(step, settings, workspace, monkeypatch):
    """A training that is stopped once it shows this many steps."""
    score = trainer.Trainer._score

    def score_and_stop(self, *arguments):
        score(self, *arguments)
        self._turn.cancelled |= len(self.run.history) == step

    with monkeypatch.context() as patch:
        patch.setattr(trainer.Trainer, "_score", score_and_stop)
        training = Training(settings, workspace, False, lambda: True)
        training.job.wait()
    return training


def test_no_model_takes_a_name_that_the_rows_use():
    assert not COMMON.keys() & {name for kind in catalog.MODELS.values() for name in kind.defaults}


@every_run
def test_a_run_is_the_same_in_its_link_its_card_its_script_and_plain_mlcore(
    trained, workspace, capsys, settings
):
    run, rows = trained(settings).run, experiment.prepare(settings, workspace)
    assert run.outcome == ("optimum" if settings.model == "svm" else "finished")
    assert Settings.from_text(settings.changed()) == settings
    reopened = Workspace(workspace.store)
    (saved,) = record.saved(reopened)
    assert (saved.settings, saved.history) == (settings, run.history)
    plain = settings.make_model().fit(rows.X, rows.y)
    data, X = rows.judged
    assert np.array_equal(reopened.model(run.id).predict_proba(data.X), plain.predict_proba(X))
    assert script_agrees(run, capsys)
    html = report.of_run("t", "d", run, workspace.model(run.id), rows)
    assert "ost J" not in html
    assert b"loss" not in views.history_csv(run)


@every_run
def test_replay_gives_the_model_behind_each_steps_figures(trained, workspace, settings):
    run, rows = trained(settings).run, experiment.prepare(settings, workspace)
    assert list(replay.of(workspace, run).frames) == [point.epoch for point in run.history[:-1]]
    for point in run.history[:-1]:
        model = replay.model_at(workspace, run, point.epoch)
        answers = replay.answers(run, point, model, rows, None)
        right = mlcore.accuracy(rows.judged[0].y[answers.places], answers.said)
        assert right == (point.held_accuracy if run.held_rows else point.accuracy)


@pytest.mark.parametrize("settings", RUNS[:5], ids=lambda settings: settings.model)
def test_stop_gives_a_run_that_can_be_repeated_or_continued(
    trained, workspace, capsys, monkeypatch, settings
):
    monkeypatch.setattr(trainer, "LAST_LOOK", 1e6)
    training = stopped_at(3, settings, workspace, monkeypatch)
    run = training.run
    assert (run.outcome, at_once(run).cause) == ("stopped", "stopped")
    assert script_agrees(run, capsys)
    again = trained(Settings.from_text(run.settings_to_repeat.changed())).run
    assert again.history[-1]._replace(seconds=0) == run.history[-1]._replace(seconds=0)
    training.resume(np.inf)
    training.job.wait()
    whole = trained(settings).run
    assert training.run.outcome == whole.outcome
    assert training.run.history[-1][2:] == whole.history[-1][2:]


def test_a_learning_curve_is_measured_on_the_examples_given_so_far(trained):
    run = trained(MOONS.but(model="knn", n_neighbors=1)).run
    assert [point.accuracy for point in run.history] == [1] * len(run.history)
    assert run.history[0].held_accuracy < run.history[-1].held_accuracy
    assert "on 2 training rows" in views.headline(run, run.history[0])
    assert "on 240 training rows" in views.headline(run, run.history[-1])


def test_stop_leaves_the_last_figures_on_a_sample_and_says_so(workspace, capsys, monkeypatch):
    monkeypatch.setattr(trainer, "LAST_LOOK", -1)
    stopped_at(9, Settings(model="bayes", held_out=0.5), workspace, monkeypatch)
    (run,) = record.saved(workspace)
    assert "on a sample of 1,000 held-out rows" in views.headline(run, run.history[-1])
    assert len(replay.of(workspace, run).answers) == 1000
    assert script_agrees(run, capsys)


def test_scoring_looks_at_stop_between_pieces(workspace):
    rows, asked = experiment.prepare(Settings(), workspace), []
    model = mlcore.NaiveBayes().fit(rows.X, rows.y)
    model.scores = lambda X: asked.append(len(X)) or np.zeros((len(X), 10))
    with pytest.raises(mlcore.training.Stopped):
        measuring.examine(model, rows, measuring.Scope(), lambda: bool(asked))
    assert asked == [measuring.PIECE]


def test_a_forests_steps_are_not_all_scored(workspace, monkeypatch):
    monkeypatch.setattr(trainer, "PACE", 1e6)
    training = Training(MOONS.but(model="forest", n_estimators=300), workspace, True, lambda: True)
    while not training.model or training.busy:
        sleep(0.002)
    training.paced = False
    training.job.wait()
    steps = [point.epoch for point in training.run.history]
    assert (steps[:25], steps[-1]) == ([*range(1, 26)], 300)
    assert sum(steps) < 12 * 300


def test_only_a_convex_model_that_has_converged_is_at_the_optimum(trained, monkeypatch):
    iris = Settings("iris", epochs=5000)
    run = trained(iris).run
    assert "at the optimum" in views.headline(run, run.history[-1])
    network = trained(Settings("moons", model="network", hidden=(8,), epochs=5000)).run
    assert (network.outcome, at_once(network).cause) == ("settled", "untried")
    assert "optimum" not in views.headline(network, network.history[-1])

    def gives_up(problem, tol):
        return False
        yield

    monkeypatch.setattr("mlcore.optim.linear_solver.problem.LinearProblem.descend", gives_up)
    stuck = trained(iris).run
    assert (stuck.outcome, at_once(stuck).cause) == ("stalled", "not_converged")


def test_a_sweep_of_k_agrees_with_scikit_learn():
    data, settings = (
        mlcore.make_toy("moons", 400),
        Settings("moons", standardize=False, model="knn"),
    )
    inner, outer = (data.take(rows) for rows in mlcore.split(data.y, sweeps.VALIDATION))
    trials = list(sweeps.sweep("n_neighbors", settings, data))
    assert len(trials) == 7
    scorers = {"accuracy": "accuracy", "balanced_accuracy": "balanced_accuracy", "f1": "f1_macro"}
    for trial in trials:
        peer = KNeighborsClassifier(trial.value).fit(inner.X, inner.y)
        for ours, theirs in (scorers | {"auc": "roc_auc"}).items():
            expected = [get_scorer(theirs)(peer, d.X, d.y) for d in (inner, outer)]
            assert [trial.training[ours], trial.validation[ours]] == pytest.approx(expected)


@pytest.mark.parametrize("model", ["knn", "bayes", "tree", "forest", "svm"])
def test_every_sweep_of_every_model(iris, model):
    """Of these 38 validation rows, scikit-learn's forest gets 34 or 35, as its seed falls."""
    settings = Settings("iris", model=model)
    assert len(sweeps.titles(settings)) > 1
    for what in sweeps.titles(settings):
        best = sweeps.best(list(sweeps.sweep(what, settings, iris)))
        assert round(38 * best.validation["accuracy"]) >= (34 if model == "forest" else 35)


def test_runs_of_different_kinds_are_named_and_overlaid(trained):
    tree = MOONS.but(model="tree")
    runs = [trained(s).run for s in (MOONS, tree, tree.but(max_depth=2), RUNS[0])]
    assert list(naming.names(runs, {}).values()) == [
        "#1 Logistic regression",
        "#2 Decision tree, greatest depth no limit",
        "#3 Decision tree, greatest depth 2",
        "#4 Nearest neighbours",
    ]
    assert [line.x[-1] for line in views.overlay(runs, "accuracy", True)] == pytest.approx(
        [100] * 4
    )
    assert views.overlay(runs[1:3], "accuracy", True)[1].x[-1] == 2


def test_another_model_drops_what_was_said_of_the_last(workspace):
    network = Settings("iris", model="network", lam=5.0, optimizer="adam")
    tree, by_hand = changed(network, {"lam"}, "model", "tree", workspace)
    assert tree.changed() == {"data": "iris", "model": "tree"}
    stump, by_hand = changed(tree.until(3), by_hand, "max_depth", 1, workspace)
    assert stump.changed() == tree.changed() | {"max_depth": "1"}
    assert changed(stump, by_hand, "model", "forest", workspace)[0].value("max_depth") is None


@pytest.mark.parametrize(
    ("link", "sentence"),
    [
        ({"model": "knn", "n_neighbors": "2.5"}, "must be a whole number"),
        ({"model": "tree", "max_depth": "0"}, 'must be from 1 to 100, or "no limit"'),
        ({"model": "svm", "gamma": "nan"}, 'or "scale", or "auto"'),
        ({"model": "svm", "kernel": "cubic"}, "Kernel"),
    ],
)
def test_a_bad_value_gets_a_sentence(link, sentence):
    with pytest.raises(mlcore.Refusal, match=sentence):
        Settings.from_text(link)


def test_a_run_stored_before_wild_values_were_pulled_in_keeps_its_rows(workspace, trained, iris):
    X = iris.X.copy()
    X[::30, 2] = 999_999
    settings = Settings(workspace.add_dataset("x", replace(iris, X=X)))
    assert experiment.has_wild_values(workspace.dataset(settings.data))
    assert not experiment.has_wild_values(iris)
    item = trained(settings).run.item()
    del item.details["settings"]["tame"]
    workspace.put(item)
    (old,) = record.saved(workspace)
    rows = experiment.prepare(old.settings, workspace)
    assert pytest.approx((rows.train.X - rows.train.X.mean(0)) / rows.train.X.std(0)) == rows.X
    assert pytest.approx(rows.X) != experiment.prepare(settings, workspace).X
    assert old.outcome == "settled"


def test_long_work_is_foreseen():
    def foreseen(settings, m):
        return waiting.warning(waiting.seconds(settings, m, 400, 10))

    assert not any(
        foreseen(Settings(model=model).recommended(4000), 4000) for model in catalog.MODELS
    )
    assert "roughly" in foreseen(Settings(model="convnet", optimizer="lbfgs"), 60_000)
    assert "minutes" in foreseen(Settings().but(model="forest", n_estimators=500), 60_000)


def test_open_models_stay_within_their_budget(workspace, iris, monkeypatch):
    model = mlcore.KNeighbors().fit(iris.X, iris.y)
    monkeypatch.setattr(
        open_models, "MOST_BYTES", 2.5 * sum(a.nbytes for a in model.state().values())
    )
    ids = [workspace.add_model("m", model) for _ in range(3)]
    opened = [workspace.model(id) for id in ids]
    assert [workspace.model(ids[at]) is opened[at] for at in (2, 1, 0)] == [True, True, False]


def sparse_rows(holds):
    """Messages, or a column of so many categories that its flags are sparse."""
    rng, y = np.random.default_rng(0), np.arange(900) % 2
    codes = 2 * rng.integers(125, size=len(y)) + y
    if holds == "text":
        return mlcore.text_set([f"w{code} and w{rng.integers(300, 400)}" for code in codes], y)
    return mlcore.table_set({"town": [f"town {code}" for code in codes]}, y)


SPARSE = {holds: sparse_rows(holds) for holds in ("text", "table")}


@pytest.mark.parametrize(
    ("model", "holds"),
    [(name, h) for name, kind in catalog.MODELS.items() for h in SPARSE if kind.suits(SPARSE[h])],
)
def test_every_model_trains_replays_and_reopens_on_sparse_rows(model, holds, workspace, trained):
    settings = Settings(workspace.add_dataset("sparse", SPARSE[holds]), model=model)
    training, rows = trained(settings), experiment.prepare(settings, workspace)
    assert not training.job.error
    run, reopened = training.run, Workspace(workspace.store).model(training.run.id)
    assert reopened.score(rows.held) == pytest.approx(run.history[-1].held_accuracy)
    assert len(replay.answers(run, run.history[0], reopened, rows, None).said) == len(rows.held.y)
