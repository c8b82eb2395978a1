"""Runs: stopping and continuing, replay, names, scripts, sweeps and reports."""

import csv
import re
from dataclasses import replace
from time import sleep

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression

import mlcore
from classlab import catalog, experiment, tables
from classlab.experiment.presets import PRESETS
from classlab.experiment.settings import Settings
from classlab.export import report, script
from classlab.runs import naming, record, replay, sweeps, views
from classlab.runs.live import Training
from classlab.runtime import jobs, pool

NETWORK = Settings(
    model="network", hidden=(9,), optimizer="adam", learning_rate=0.01, batch_size=50
)


def stopped(settings, workspace, after=2):
    training = Training(settings, workspace, paced=True, wanted=lambda: True)
    while len(training.run.history) < after:
        sleep(0.005)
    training.job.cancel()
    training.job.wait()
    return training


def prints_the_same(run, capsys):
    exec(script.python(run), {})
    printed, last = capsys.readouterr().out, run.history[-1]
    assert f"training accuracy: {last.accuracy:.2%}" in printed
    assert run.held_rows == 0 or f"held-out accuracy: {last.held_accuracy:.2%}" in printed
    epoch, cost = re.findall(r"epoch (\S+): cost (\S+)", printed)[-1]
    assert float(epoch) == approx(last.epoch, rel=1e-5)
    assert float(cost) == approx(last.cost, rel=1e-5, abs=1e-4)


@pytest.mark.parametrize("name", PRESETS)
def test_presets_reach_their_published_figures(trained, name):
    run = trained(PRESETS[name].settings).run
    assert round(run.history[-1].accuracy, 4) >= round(PRESETS[name].published, 4)
    assert run.settings == PRESETS[name].settings


def test_stop_and_continue_give_the_uninterrupted_run(workspace, trained):
    settings = NETWORK.but(data="iris", epochs=40)
    training = stopped(settings, workspace)
    assert training.run.outcome == "stopped"
    assert training.run.history[-1].epoch < training.run.settings.epochs == 40
    training.paced = False
    for total in (40, 55):
        training.resume(total)
        training.job.wait()
        assert [point.epoch for point in training.run.history] == list(range(total + 1))
    whole = trained(settings.but(epochs=55))
    assert np.array_equal(training.model.model.theta_, whole.model.model.theta_)
    assert [run.settings for run in record.saved(workspace)] == [whole.run.settings] * 2


def test_a_run_that_nobody_wants_ends_and_frees_its_seat(workspace):
    training = Training(NETWORK.but(epochs=5000), workspace, False, wanted=lambda: False)
    training.job.wait()
    assert not any(worker.tasks for worker in pool.shared().lanes["shared"].workers)
    assert record.saved(workspace)[0].outcome == "stopped"


def test_a_run_is_kept_when_the_server_stops(workspace):
    training = Training(NETWORK.but(epochs=5000), workspace, True, wanted=lambda: True)
    while not training.run.history:
        sleep(0.005)
    jobs.wind_up(60)
    assert [run.outcome for run in record.saved(workspace)] == ["stopped"]


def test_a_diverging_run_says_why_and_keeps_its_history(trained):
    run = trained(Settings(optimizer="gd", learning_rate=10.0, lam=1e5)).run
    assert run.outcome == "diverged"
    assert "λ = 100000" in run.message
    assert len(run.history) > 2
    assert np.isfinite(run.history).all()


def test_a_run_that_diverges_after_a_stop_still_says_so(workspace):
    training = stopped(Settings("iris", optimizer="gd", learning_rate=10.0, lam=100.0), workspace)
    training.paced = False
    training.resume(200)
    training.job.wait()
    assert training.run.outcome == "diverged"
    assert "λ = 100" in training.run.message


def test_an_image_model_keeps_the_pixel_order_of_its_file(workspace, trained, digits):
    by_rows = mlcore.as_images(digits.X[::10]).reshape(-1, 400)
    labels = (digits.y[::10] + 3) % 10  # Classes that are not the digits that they look like.

    def csv_of(names, columns):
        return tables.to_csv(names, np.column_stack(columns).round(3).tolist())

    names = [f"p{j}" for j in range(400)]
    table = tables.read(csv_of(["label", *names], [labels, by_rows]))
    decisions = tables.propose(table)
    data = workspace.add_dataset("x", tables.build(table, decisions)[0])
    model = workspace.model(trained(Settings(data, held_out=0.0)).run.id)
    said = tables.predict(model, csv_of(names, [by_rows])).labels
    assert mlcore.accuracy(labels, np.array(said, int)) > 0.95


def test_a_model_that_does_not_fit_the_data_gets_a_sentence(workspace):
    training = Training(Settings("iris", model="convnet"), workspace, False, lambda: True)
    training.job.wait()
    assert "needs 400 features" in training.job.error
    assert not record.saved(workspace)


def test_replay_gives_each_epochs_model_in_bounded_memory(workspace, trained):
    run = trained(NETWORK.but(data="iris", hidden=(300, 300), epochs=70)).run
    frames, rows = replay.of(workspace, run).frames, experiment.prepare(run.settings, workspace)
    assert sum(theta.nbytes for theta in frames.values()) <= replay.REPLAY_BYTES
    assert list(frames) == [*range(0, 70, 4)]
    for epoch in frames:
        model = replay.model_at(workspace, run, epoch)
        assert model.score(rows.held.X, rows.held.y) == run.history[epoch].held_accuracy


def test_runs_are_named_by_what_differs(trained):
    iris = Settings("iris")
    runs = [trained(s).run for s in (iris, iris.but(lam=10.0), iris.but(model="softmax"))]
    runs.append(replace(runs[0], id="other", number=4, name="Mine"))
    names = [
        "#1 Logistic regression, λ 1",
        "#2 Logistic regression, λ 10",
        "#3 Softmax regression",
        "#4 Mine",
    ]
    assert list(naming.names(runs, {}).values()) == names


@pytest.mark.parametrize(
    "settings",
    [
        Settings(seed=3, held_out=0.35),
        Settings(model="softmax", augment=True, held_out=0.9, epochs=5),
        Settings(model="convnet", optimizer="momentum", batch_size=32, held_out=0.9, epochs=1),
        Settings("mnist", model="softmax", epochs=1),
        Settings("iris", columns=(2, 3), degree=3, held_out=0.0),
        Settings("iris", optimizer="gd", learning_rate=10.0, lam=1000.0),
        NETWORK.but(data="spirals", size=120, noise=0.05, seed=7, decay=0.01, epochs=9),
        PRESETS["iris"].settings,
    ],
    ids=lambda settings: " ".join(settings.changed().values()),
)
def test_the_script_and_the_link_reproduce_the_run(trained, capsys, settings):
    run = trained(settings).run
    assert Settings.from_text(run.settings.changed()) == settings
    prints_the_same(run, capsys)


class Steeper(mlcore.Softmax):
    usual_rate = 1.0


def load_petals():
    return mlcore.load_iris().select([2, 3])


def test_a_new_model_and_data_set_need_only_their_lines_in_the_catalog(
    trained, capsys, monkeypatch
):
    monkeypatch.setitem(
        catalog.MODELS,
        "steeper",
        replace(catalog.MODELS["softmax"], title="Steeper", model=Steeper),
    )
    monkeypatch.setitem(catalog.LOADERS, "petals", ("Petals", load_petals))
    monkeypatch.setitem(catalog.DATA, "petals", "Petals")
    prints_the_same(trained(Settings("petals", model="steeper")).run, capsys)


def test_the_script_of_a_run_stopped_in_mid_epoch(workspace, capsys):
    run = stopped(NETWORK.but(hidden=(500,), batch_size=1), workspace).run
    assert 0 < run.history[-1].epoch < 1
    prints_the_same(run, capsys)


def test_users_text_stays_text(workspace, trained, iris, capsys, tmp_path, monkeypatch):
    awkward = ("<b>x</b>", "=1+1", "'\"</script>", "![](x)")
    data = replace(iris, class_names=awkward[:3], feature_names=awkward)
    run = trained(Settings(workspace.add_dataset(awkward[2], data))).run
    rows = experiment.prepare(run.settings, workspace)
    html = report.of_run(awkward[0], awkward[2], run, workspace.model(run.id), rows)
    assert "&lt;b&gt;x&lt;/b&gt;" in html
    assert not any(text in html for text in (awkward[0], awkward[2]))
    assert not re.search(r"<(script|link|img)[^<>]* (src|href)=\"http", html)
    monkeypatch.chdir(tmp_path)
    (tmp_path / script.DATA_FILE).write_bytes(tables.pack(data))
    prints_the_same(run, capsys)


def test_history_as_csv(trained):
    run = trained(Settings("iris")).run
    rows = list(csv.DictReader(views.history_csv(run).decode("utf-8-sig").splitlines()))
    assert [float(row["held_out_loss"]) for row in rows] == [p.held_loss for p in run.history]


def test_preparation_sees_only_the_training_rows(workspace, iris):
    rows = experiment.prepare(Settings("iris"), workspace)
    assert rows.features.step(mlcore.Standardizer).mean == approx(rows.train.X.mean(axis=0))
    assert rows.features.step(mlcore.Standardizer).mean != approx(iris.X.mean(axis=0))


def test_a_lambda_sweep_agrees_with_scikit_learn(digits):
    data = digits.take(np.arange(0, 5000, 4))
    trials = list(sweeps.sweep("lam", Settings(model="softmax"), data))
    inner, outer = (data.take(rows) for rows in mlcore.split(data.y, sweeps.VALIDATION))
    for trial in trials[::3]:
        peer = LogisticRegression(C=1 / trial.value, solver="newton-cg").fit(inner.X, inner.y)
        ours = trial.training["accuracy"], trial.validation["accuracy"]
        assert ours == approx([peer.score(d.X, d.y) for d in (inner, outer)], abs=0.007)
    assert 0.03 < sweeps.best(trials).value < 100


def test_the_other_sweeps(iris, digits):
    settings = Settings("iris", optimizer="gd", lam=100.0)
    rates = list(sweeps.sweep("learning_rate", settings, iris))
    assert rates[-1].diverged
    assert sweeps.best(rates).value < 2
    sizes = list(sweeps.sweep("rows", Settings(), digits))
    assert sizes[-1].value == 3750
    assert sizes[0].training["accuracy"] > 0.95 > sizes[-1].validation["accuracy"]
    assert sizes[-1].validation["accuracy"] > sizes[0].validation["accuracy"]
    assert "likely to help" in sweeps.outlook(sizes)
    plenty = mlcore.make_toy("moons", 2000)
    assert "have met" in sweeps.outlook(list(sweeps.sweep("rows", Settings("moons"), plenty)))
    with pytest.raises(ValueError, match="has no learning rate"):
        next(sweeps.sweep("learning_rate", Settings(), iris))


def test_curves_that_meet_for_want_of_examples_do_not_advise_against_more():
    settings = Settings("moons", model="knn").but(n_neighbors=75)
    *outvoted, last = sweeps.sweep("rows", settings, mlcore.make_toy("moons", 80))
    assert "cannot tell" in sweeps.outlook([*outvoted, last])
    better = dict.fromkeys(last.validation, 0.8)
    risen = last._replace(training=better, validation=better)
    assert "still rising" in sweeps.outlook([*outvoted, risen])
