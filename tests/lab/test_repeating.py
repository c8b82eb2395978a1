"""A run is the same run in its link, its script and its card, and copies never inflate it."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from time import sleep

import numpy as np
import pytest

import mlcore
from classlab import experiment, tables
from classlab.catalog.calls import Call
from classlab.cli import main
from classlab.compare import scoring
from classlab.experiment.changes import climb
from classlab.experiment.presets import PRESETS
from classlab.experiment.settings import Settings
from classlab.export import report, script
from classlab.figures import charts
from classlab.runs import record, stepper, sweeps, trainer, views
from classlab.runs.live import Training
from mlcore.data.copies import group_copies

SMALL = Settings("iris", model="network", hidden=(9,), optimizer="adam", batch_size=1, epochs=900)


@pytest.fixture
def copied():
    """Random labels, and each row five times."""
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(60, 40)).round(2), rng.integers(0, 2, 60)
    names = tuple(f"x{j}" for j in range(40))
    return mlcore.Dataset(X, y, ("p", "q"), names).take(rng.permutation(300) % 60)


def shared_rows(rows):
    return set(map(bytes, rows.train.X)) & set(map(bytes, rows.held.X))


def stop_once(training, ready):
    while not ready():
        sleep(0.002)
    training.job.cancel()
    training.job.wait()
    return training.run


def script_agrees(run, folder):
    """In a fresh process, which is free to use every core."""
    free = {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}
    command = [sys.executable, "-c", script.python(run)]
    printed = subprocess.check_output(command, cwd=folder, env=free, text=True).splitlines()
    last = run.history[-1]
    expected = [f"epoch {last.epoch:g}: cost {last.cost:.4f}"]
    expected += [f"training accuracy: {last.accuracy:.2%}"]
    expected += [f"held-out accuracy: {last.held_accuracy:.2%}"] if run.held_rows else []
    return printed[-len(expected) :] == expected


@pytest.mark.parametrize(
    "settings",
    [
        PRESETS["one-vs-all"].settings,
        PRESETS["network"].settings,
        Settings(
            model="convnet", optimizer="adam", learning_rate=0.003, batch_size=64, epochs=1
        ).but(held_out=0.6),
        Settings(model="softmax", augment=True, held_out=0.8, epochs=20),
    ],
    ids=["one-vs-all", "network", "convnet", "distortions"],
)
def test_the_script_gives_the_pages_figures_in_a_fresh_process(trained, tmp_path, settings):
    assert script_agrees(trained(settings).run, tmp_path)


def test_copies_stay_together_on_the_page_and_in_its_script(workspace, trained, copied, tmp_path):
    settings = Settings(workspace.add_dataset("x", copied), lam=0.01)
    run = trained(settings).run
    assert not shared_rows(experiment.prepare(settings, workspace))
    assert run.history[-1].held_accuracy < 0.8 < run.history[-1].accuracy
    (tmp_path / script.DATA_FILE).write_bytes(tables.pack(copied))
    assert script_agrees(run, tmp_path)
    assert "240 of the 300 rows are copies" in experiment.copies_note(copied, settings)


def test_copies_stay_together_in_folds_and_sweeps(copied, monkeypatch):
    made, between = [], experiment.between
    monkeypatch.setattr(experiment, "between", lambda *a: made.append(between(*a)) or made[-1])
    train = experiment.split_and_prepare(copied, Settings("mine")).train
    scoring.cross_validate(Call("mlcore.Softmax"), train, Settings("mine"))
    for what in ("lam", "rows"):
        list(sweeps.sweep(what, Settings("mine"), train))
    assert len(made) > 7
    assert not any(map(shared_rows, made))


def test_the_command_keeps_copies_together_and_says_so(copied, tmp_path, capsys):
    rows = [[*x, "pq"[k]] for x, k in zip(copied.X.tolist(), copied.y, strict=True)]
    (tmp_path / "t.csv").write_bytes(tables.to_csv([*copied.feature_names, "label"], rows))
    assert main(["train", str(tmp_path / "t.csv"), "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["test_accuracy"] < 0.8
    assert "240 of the 300 rows are copies" in printed.err


@pytest.mark.parametrize(
    ("file", "label", "has_copies"),
    [
        ("faults/tables/duplicates.csv", "label", True),
        ("more-tables/mammography.csv", "6", False),
        ("more-tables/titanic_with_leak.csv", "survived", False),
    ],
)
def test_real_tables(shared, file, label, has_copies):
    table = tables.read(shared / file)
    data = tables.build(table, tables.propose(table, label))[0]
    assert (group_copies(data).groups is not None) == has_copies


def test_a_run_stored_before_copies_were_grouped_keeps_its_split(workspace, trained, copied):
    item = trained(Settings(workspace.add_dataset("x", copied))).run.item()
    del item.details["settings"]["group_copies"]
    workspace.put(item)
    rows = experiment.prepare(record.saved(workspace)[0].settings, workspace)
    assert np.array_equal(rows.origins, mlcore.split(copied.y)[1])


@pytest.mark.parametrize(
    "damage", [{"rows": "many"}, {"outcome": "x"}, {"history": []}, {"history": [[0, "a"]]}]
)
def test_a_card_with_wrong_details_is_left_out(workspace, trained, damage):
    item = trained(Settings("iris")).run.item()
    workspace.put(replace(item, details=item.details | damage))
    assert record.saved(workspace) == []


def test_the_link_and_report_of_a_run_stopped_in_mid_epoch(workspace, trained):
    settings = SMALL.but(data="digits", hidden=(500,), learning_rate=0.001)
    training = Training(settings, workspace, True, lambda: True)
    run = stop_once(training, lambda: len(training.run.history) > 1)
    end = run.history[-1].epoch
    assert end % 1
    again = trained(Settings.from_text(run.settings_to_repeat.changed()))
    assert again.run.history[-1].epoch == end
    assert np.array_equal(again.model.model.theta_, training.model.model.theta_)
    html = report.of_run("t", "d", run, training.model, experiment.prepare(settings, workspace))
    assert f"<td>Epochs</td><td>{end}</td>" in html


@pytest.mark.parametrize("targets", [(50,), (20.5, 23)])
def test_continue_goes_to_the_epoch_that_it_is_given(workspace, trained, monkeypatch, targets):
    monkeypatch.setattr(trainer, "PACE", 1e4)
    settings = SMALL.but(batch_size=60, learning_rate=0.01)
    training = Training(settings, workspace, True, lambda: True)
    stop_once(training, lambda: training.model and not training.busy)  # All 900 wait to be shown.
    training.paced = False
    for target in targets:
        training.resume(target)
        training.job.wait()
    (run,) = record.saved(workspace)
    assert (run.number, run.outcome, run.history[-1].epoch) == (1, "finished", targets[-1])
    assert run.history[-1].cost == trained(settings.but(epochs=targets[-1])).run.history[-1].cost


def test_a_retraced_run_replaces_the_saved_one_only_once_it_is_longer(workspace, trained):
    first = trained(SMALL.but(epochs=30, batch_size=0)).run
    longer = first.settings.but(epochs=40)
    Training(longer, workspace, True, lambda: False, first).job.wait()
    assert [run.id for run in record.saved(workspace)] == [first.id]
    Training(longer, workspace, False, lambda: True, first).job.wait()
    assert [(run.number, run.history[-1].epoch) for run in record.saved(workspace)] == [(1, 40)]


def test_stop_gives_up_a_long_step_and_continue_still_works(workspace, trained, monkeypatch):
    settings, calls = Settings(model="convnet", held_out=0.9, epochs=1), []
    gradient, pause, gave_up = mlcore.ConvNet.gradient, stepper.Stepper.pause, []

    def stuck(*arguments):
        calls.append(1)
        while not gave_up:
            sleep(0.002)
        return gradient(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(stepper, "PATIENCE", -1)
        patch.setattr(stepper.Stepper, "pause", lambda self: (pause(self), gave_up.append(self)))
        patch.setattr(mlcore.ConvNet, "gradient", stuck)
        training = Training(settings, workspace, False, lambda: True)
        assert stop_once(training, lambda: calls).outcome == "stopped"
        gave_up[0].wait()
    assert len(calls) == 1  # Of the many pieces in one gradient.
    training.resume(1)
    training.job.wait()
    assert training.run.history[-1].cost == trained(settings).run.history[-1].cost


def test_a_cancelled_sweep_says_that_it_was_cut_short(iris):
    trials = []
    with pytest.raises(mlcore.Refusal, match="cut short after 1 of 8"):
        trials.extend(sweeps.sweep("lam", Settings("iris"), iris, lambda: bool(trials)))


@pytest.mark.parametrize(
    ("name", "value", "rungs", "expected"),
    [
        ("learning_rate", 0.1, -1, 0.03),
        ("learning_rate", 0.5, 1, 1),
        ("learning_rate", 0.5, -2, 0.1),
        ("learning_rate", 1e-8, -1, 1e-8),
        ("lam", 1, -1, 0.3),
        ("lam", 1, 2, 10),
        ("lam", 1e-4, -1, 0),
    ],
)
def test_steps_of_one_three_ten(name, value, rungs, expected):
    assert climb(name, value, rungs) == expected


def test_overlaid_runs_never_look_alike(trained):
    run = trained(Settings("iris")).run
    lines = views.overlay([replace(run, number=4 + 10 * i) for i in range(8)], "loss", True)
    assert len({line.colour for line in lines}) == 8
    assert lines[0].stroke != lines[1].stroke != lines[2].stroke
    assert "&lt;b&gt;" in views.legend(lines[:1], ["<b>"])


def test_a_charts_scale_does_not_depend_on_its_words():
    soaring = [charts.Line("a", [0, 1], [1, 1e6], "red")]
    assert charts.lines(soaring, "x", "Verlust", may_soar=True)["yAxis"]["type"] == "log"
    assert charts.lines(soaring, "x", "Loss")["yAxis"]["type"] == "value"
