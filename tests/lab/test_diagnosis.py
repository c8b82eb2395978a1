"""Verdicts on real runs whose truth is known, and that their remedies help."""

from dataclasses import dataclass, replace
from pathlib import Path
from shutil import copytree

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, recall_score

import mlcore
from benchmarks import diagnosis as grid
from classlab import catalog, experiment
from classlab.diagnosis import causes, trials, verdicts
from classlab.experiment.presets import PRESETS
from classlab.experiment.settings import Settings
from classlab.runs import record, replay, sweeps, views
from classlab.workspace.items import Workspace
from classlab.workspace.store import FolderStore
from mlcore.pictures import rows as picture_rows
from mlcore.training import Stopped

NETWORK = Settings(model="network", lam=0.0)


@pytest.fixture
def judge(trained, workspace):
    """Trains, and gives the run with its verdict."""

    def judge(settings):
        training = trained(settings)
        run, rows = training.run, experiment.prepare(settings, workspace)
        said = replay.answers(run, run.history[-1], training.model, rows, None)
        return run, verdicts.verdict(run, causes.find(run, rows.train), rows, said)

    return judge


@pytest.fixture
def patients(workspace):
    """Adds a table of 2,500 rows with 4% positives, who lie so far from the rest."""

    def patients(distance):
        y = (np.arange(2500) % 25 == 0).astype(int)
        X = np.random.default_rng(1).normal(size=(2500, 3))
        X[:, 0] += distance * y
        return workspace.add_dataset("ill", mlcore.Dataset(X, y, ("no", "yes"), tuple("abc")))

    return patients


@pytest.fixture
def some_digits(workspace, digits):
    return workspace.add_dataset("digits", digits.take(np.arange(0, 5000, 5)))


def held_out(run):
    return run.history[-1].held_accuracy


def test_a_missed_rare_class_is_counted_and_cured(judge, patients, workspace):
    settings = Settings(patients(1.2))
    run, found = judge(settings)
    rows = experiment.prepare(settings, workspace)
    recall = recall_score(rows.held.y, workspace.model(run.id).predict(rows.held.X) == "yes")
    assert found.id == "rare_class"
    assert f"misses {round(20 * (1 - recall))} of the 20 held-out rows" in found.sentence
    assert "better than 96.0% for always answering “no”" in found.sentence
    assert found.remedy == settings.but(balanced=True)
    _, after = judge(found.remedy)
    assert after.id == "noise"
    assert "against 50.0%" in after.sentence


def test_a_sweep_recommends_nothing_that_ignores_the_rare_class(patients, workspace):
    settings = Settings(patients(1.0))
    train = experiment.prepare(settings, workspace).train
    plain = list(sweeps.sweep("lam", settings, train))
    for measure in "balanced_accuracy", "accuracy", "f1", "auc":
        assert not sweeps.beats_guessing(sweeps.best(plain, measure), measure)
    assert "20 of the 20 validation rows" in sweeps.best(plain).misses
    weighted = list(sweeps.sweep("lam", settings.but(balanced=True), train))
    assert sweeps.beats_guessing(sweeps.best(weighted))


def test_the_cost_on_show_is_the_weighted_one_that_is_lowered(trained, patients, workspace):
    settings = Settings(patients(1.2), model="softmax", balanced=True)
    rows = experiment.prepare(settings, workspace)
    *_, last = mlcore.train(mlcore.Softmax(class_weight="balanced"), rows.X, rows.y)
    assert trained(settings).run.history[-1].cost == pytest.approx(last.loss, rel=1e-4)


@pytest.mark.parametrize("rate", [3.0, 10.0])
def test_a_network_killed_by_its_rate(judge, some_digits, rate):
    settings = NETWORK.but(data=some_digits).recommended(800).but(learning_rate=rate, epochs=15.0)
    run, found = judge(settings)
    assert found.id == "rate_too_high"
    assert held_out(judge(found.remedy)[0]) > held_out(run) + 0.2


def test_a_rate_that_only_makes_the_cost_bounce(judge, some_digits):
    run, found = judge(Settings(some_digits, optimizer="gd", learning_rate=10.0, epochs=40.0))
    assert found.id == "rate_too_high"
    assert "jumped up and down" in found.sentence and "still falling" not in found.sentence
    assert judge(found.remedy)[0].history[-1].cost < 0.7 * run.history[-1].cost


def test_too_much_penalty_is_not_overfitting(judge):
    run, found = judge(NETWORK.but(data="spirals", lam=10.0).recommended(240))
    assert found.id == "too_much_penalty"
    assert held_out(judge(found.remedy)[0]) > held_out(run) + 0.2


def test_noise_is_not_blamed_on_the_model(judge):
    _, found = judge(NETWORK.but(data="moons", noise=0.5, size=1000).recommended(800))
    assert (found.id, found.remedy, found.trouble) == ("noise", None, False)


def test_a_run_that_learnt_its_noise_is_not_said_to_be_at_the_limit(judge):
    run, found = judge(Settings("moons", noise=0.6, size=200, model="forest"))
    assert run.history[-1].accuracy > held_out(run) + 0.1
    assert (found.id, found.title) == ("noise", "No change clearly helps")
    assert f"{run.history[-1].accuracy:.1%} on its own training rows" in found.sentence


def test_twelve_held_out_rows_tell_nothing(judge):
    _, found = judge(NETWORK.but(data="moons", size=60).recommended(48).but(epochs=2000.0))
    assert (found.id, found.remedy) == ("too_few_rows", None)


def test_the_usual_digit_network_is_sound_and_a_stopped_one_has_not_settled(judge):
    run, found = judge(NETWORK.recommended(4000))
    assert (found.id, found.remedy) == ("sound", None)
    stopped = replace(run, outcome="stopped", history=run.history[:29])
    found = verdicts.verdict(stopped, causes.at_once(stopped), None, None)
    assert found.id == "stopped"
    assert "28 epochs: press Continue" in found.sentence


def test_how_lbfgs_ended_is_told(judge):
    network = NETWORK.but(data="blobs", hidden=(3,), activation="tanh", lam=1.0, epochs=2000.0)
    sentence = judge(network)[1].sentence
    assert "a local minimum at best" in sentence
    assert "optimum" not in sentence
    assert "had not converged" in judge(network.but(epochs=3.0))[1].sentence
    assert "reached the optimum" in judge(Settings("blobs"))[1].sentence


def test_an_svm_that_did_not_converge_says_so(judge, monkeypatch):
    learn = mlcore.SVM.learn

    def gives_up(self, examples, schedule):
        yield from learn(self, examples, schedule)
        self.converged_ = False

    monkeypatch.setattr(mlcore.SVM, "learn", gives_up)
    _, found = judge(Settings("blobs", model="svm"))
    assert found.id == "not_converged"
    assert "did not converge" in found.sentence


def test_two_classes_start_where_logistic_regression_does(trained, workspace):
    run, rows = trained(Settings("moons")).run, experiment.prepare(Settings("moons"), workspace)
    peer = LogisticRegression().fit(rows.X, rows.y)
    assert run.history[0].loss == pytest.approx(np.log(2))
    assert run.history[-1].loss == pytest.approx(log_loss(rows.y, peer.predict_proba(rows.X)), 1e-3)
    assert views.charted(run)["loss"] == "Loss"
    doubled = [
        point._replace(cost=2 * point.cost, loss=2 * point.loss, held_loss=2 * point.held_loss)
        for point in run.history
    ]
    older = replace(run, history=tuple(doubled), classes=0).item()
    assert record.Run.from_item(older).history == run.history


def test_the_iris_lesson_is_sound(judge):
    assert judge(PRESETS["iris"].settings)[1].id == "sound"


@pytest.mark.parametrize(
    ("cause", "settings"),
    [
        ("rate_too_high", Settings("iris", optimizer="gd", learning_rate=10.0, lam=30.0)),
        ("rate_too_low", NETWORK.but(data="moons", optimizer="adam", learning_rate=1e-5)),
        ("too_simple", Settings("circles")),
        ("too_simple", Settings("spirals", model="bayes")),
        ("overfitting", Settings("moons", size=1000, noise=0.6, model="tree")),
        ("unscaled", Settings("wine", model="knn", standardize=False)),
    ],
)
def test_a_cause_and_its_cure(judge, cause, settings):
    run, found = judge(settings)
    assert found.id == cause
    assert held_out(judge(found.remedy)[0]) > held_out(run)


def test_random_labels_teach_nothing(judge, workspace):
    rng = np.random.default_rng(0)
    data = mlcore.Dataset(rng.normal(size=(400, 2)), np.arange(400) % 2, ("a", "b"), ("x", "y"))
    assert judge(Settings(workspace.add_dataset("noise", data)))[1].id == "nothing_learnt"


def test_a_class_of_one_row_breaks_no_trial(judge, workspace, iris):
    id = workspace.add_dataset("iris", iris.take(np.arange(101)))
    _, found = judge(Settings(id, model="knn"))
    assert (found.id, found.remedy) == ("scarce_class", None)
    assert "“virginica” has 1 training row," in found.sentence


def test_the_held_out_rows_have_no_say_in_a_remedy(trained, workspace):
    run = trained(Settings("circles")).run
    train = experiment.prepare(run.settings, workspace).train
    perfect = tuple(point._replace(held_accuracy=1.0, held_loss=0.0) for point in run.history)
    remedy = causes.find(run, train).remedy
    assert remedy
    assert causes.find(replace(run, history=perfect), train).remedy == remedy


def test_trials_are_shared_and_can_be_stopped(trained, workspace):
    first, second = (trained(Settings("wine", seed=77, model=m)).run for m in ("svm", "softmax"))
    train = experiment.prepare(first.settings, workspace).train
    with pytest.raises(Stopped):
        causes.find(first, train, lambda: True)
    assert causes.find(first, train).ceiling is causes.find(second, train).ceiling


def test_trials_are_bounded(digits):
    assert trials.affordable_rows(Settings(), digits) == 1500
    assert not trials.affordable_rows(NETWORK.but(hidden=(1024,) * 6, epochs=5000.0), digits)


@dataclass(eq=False)
class Centres(mlcore.Model):
    """The class whose mean is nearest, by the first few features."""

    features: int = 1

    def learn(self, examples, schedule):
        X, y, _ = examples
        self.means_ = np.array([X[y == k, : self.features].mean(0) for k in np.unique(y)])
        yield 1

    def scores(self, X):
        return -((X[:, None, : self.features] - self.means_) ** 2).sum(axis=2)


def test_a_new_model_needs_only_its_catalog_entry(judge, monkeypatch):
    setting = catalog.Setting("features", "Features used", "", 1, range=(1, 13), sweep=(1, 4, 13))
    monkeypatch.setitem(catalog.MODELS, "centres", catalog.Kind("Centres", "", Centres, (setting,)))
    _, found = judge(Settings("wine", model="centres"))
    assert (found.id, found.remedy_label) == ("too_simple", "features used 13")
    assert judge(found.remedy)[1].id == "sound"


def test_a_card_without_a_baseline_gets_one(trained, patients, workspace):
    run = trained(Settings(patients(1.2))).run
    item = run.item()
    del item.details["baseline"]
    older = record.with_baseline(record.Run.from_item(item), workspace)
    assert older.baseline == run.baseline == 0.96
    assert "96.00%</b>baseline" in views.headline(older, older.history[-1])
    assert list(views.curves(older, "accuracy")[-1].y) == [0.96, 0.96]


def test_a_version_1_run_gets_a_verdict(tmp_path):
    folder = copytree(Path(__file__).with_name("workspace-1"), tmp_path / "old")
    (run,) = record.saved(workspace := Workspace(FolderStore(folder)))
    finding = causes.find(run, experiment.prepare(run.settings, workspace).train)
    assert finding.own.score > 0.8
    assert record.with_baseline(run, workspace).baseline == pytest.approx(1 / 3)


def test_a_slice_of_the_grid():
    cases = [case for case in grid.grid(("blobs",), (7,)) if case.settings.model != "network"]
    outcomes = [grid.judge(case) for case in cases if grid.planted(case)]
    gains = [outcome.gain for outcome in outcomes if outcome.gain is not None]
    assert len(outcomes) >= 15
    assert np.mean([outcome.named for outcome in outcomes]) >= 0.95
    assert np.mean(np.array(gains) > 0) >= 0.9
    assert not any(outcome.circle for outcome in outcomes)


def test_weights_get_no_credit_for_what_longer_training_does(judge, workspace):
    X = np.random.default_rng(4).normal(size=(400, 8))
    y = np.digitize(X[:, 0] + X[:, 1], [0, 1.6])
    data = mlcore.Dataset(X, y, ("low", "mid", "high"), tuple("abcdefgh"))
    brief = Settings(workspace.add_dataset("d", data), optimizer="adam", learning_rate=1e-3)
    _, found = judge(brief.but(epochs=3))
    assert (found.id, found.remedy.model) == ("too_few_epochs", brief.model)
    assert not found.remedy.balanced


def test_copies_on_both_sides_are_named_and_not_praised(judge, workspace):
    rng = np.random.default_rng(6)
    tosses = mlcore.Dataset(
        rng.normal(size=(70, 3)), rng.integers(2, size=70), ("h", "t"), tuple("abc")
    )
    data = workspace.add_dataset("tosses", tosses.take(np.arange(70).repeat(4)))
    settings = Settings(data, model="tree", group_copies=False)
    run, found = judge(settings)
    rows = experiment.prepare(settings, workspace)
    copied = sum(row.tolist() in rows.train.X.tolist() for row in rows.held.X)
    assert held_out(run) > 0.9 and (found.id, found.trouble) == ("leak", True)
    assert f"{copied} of those {len(rows.held.y)} have a copy" in found.sentence
    run, found = judge(found.remedy)
    assert held_out(run) < 0.8 and found.id != "leak"
    assert judge(Settings("iris", group_copies=False))[1].id != "leak"


def test_a_missed_class_among_few_rows_is_put_down_to_the_rows(judge, workspace):
    y = np.repeat([0, 1, 2], [20, 16, 5])
    X = np.random.default_rng(3).normal(size=(len(y), 2)) + 8 * (y == 1)[:, None]
    few = workspace.add_dataset("few", mlcore.Dataset(X, y, tuple("ABC"), ("a", "b")))
    _, found = judge(Settings(few, model="knn"))
    assert found.id == "too_few_rows"


@pytest.mark.parametrize("holds", ["pictures", "doodles"])
def test_a_convnet_on_pictures_with_learnt_features_gets_a_verdict(judge, workspace, holds):
    names, y = picture_rows.names(holds), np.arange(30) % 2
    X = np.random.default_rng(0).random((len(y), len(names)), np.float32) * (0.5 + y[:, None] / 2)
    data = workspace.add_dataset(holds, mlcore.Dataset(X, y, ("dark", "light"), names, holds=holds))
    _, found = judge(Settings(data, model="convnet").but(epochs=2.0))
    assert found.evidence


def test_a_stray_class_does_not_hide_that_noise_was_learnt(judge, workspace):
    rng = np.random.default_rng(3)
    y = np.r_[2, 2, 2, rng.integers(0, 2, 200)]
    data = mlcore.Dataset(rng.normal(size=(len(y), 3)), y, tuple("abc"), tuple("xyz"))
    _, verdict = judge(Settings(workspace.add_dataset("noise", data)).but(model="tree"))
    assert verdict.id == "rare_class" and "learnt some of their noise" in verdict.sentence
