"""`classlab train` takes every model and its settings, and gives the Train page's figures."""

import json

import numpy as np
import pytest

import mlcore
from classlab import tables
from classlab.cli import main
from classlab.experiment import waiting
from classlab.experiment.settings import Settings


@pytest.fixture
def moons(tmp_path):
    data, file = mlcore.make_toy("moons", 400, 0.4), tmp_path / "moons.csv"
    rows = [[*x, "ab"[k]] for x, k in zip(data.X.tolist(), data.y, strict=True)]
    file.write_bytes(tables.to_csv(["u", "v", "label"], rows))
    return file


@pytest.mark.parametrize(
    "link",
    [
        {"model": "knn", "n_neighbors": "2"},
        {"model": "bayes", "var_smoothing": "3", "degree": "2"},
        {"model": "tree", "max_depth": "3"},
        {"model": "forest", "n_estimators": "7", "max_depth": "none"},
        {"model": "svm", "C": "30", "gamma": "4", "standardize": "off"},
        {"model": "softmax", "lam": "9", "optimizer": "gd", "learning_rate": "0.1", "epochs": "4"},
    ],
    ids=lambda link: link["model"],
)
def test_the_command_gives_the_pages_model(moons, workspace, trained, capsys, link):
    sets = [f"--set={name}={text}" for name, text in link.items() if name != "model"]
    out, table = moons.with_suffix(".npz"), tables.read(moons)
    options = ["--model", link["model"], "--held-out", "0.4", "--seed", "5", "--out", str(out)]
    assert main(["train", str(moons), "--json", *options, *sets]) == 0
    printed, data = (
        json.loads(capsys.readouterr().out),
        tables.build(table, tables.propose(table))[0],
    )
    link = link | {"data": workspace.add_dataset("x", data), "held_out": "0.4", "seed": "5"}
    page = trained(Settings.from_text(link))
    last = page.run.history[-1]
    assert (printed["train_accuracy"], printed["test_accuracy"]) == (
        last.accuracy,
        last.held_accuracy,
    )
    assert np.allclose(mlcore.load(out).predict_proba(data.X), page.model.predict_proba(data.X))


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ("--model tree --set n_neighbors=3", "For tree, the names are max_depth"),
        ("--model tree --set max_depth", "takes NAME=VALUE"),
        ("--model knn --set n_neighbors=0", "must be from 1 to 1,000"),
        ("--model svm --set kernel=linear --set gamma=2", "gamma has no effect"),
        ("--set augment=on", "augment has no effect"),
        ("--held-out 20", "Held-out share must be from 0 to 0.9"),
        ("--model forest --out m.mat", "export it to ONNX"),
    ],
)
def test_bad_options_get_a_sentence(moons, capsys, monkeypatch, options, sentence):
    monkeypatch.chdir(moons.parent)
    assert main(["train", str(moons), *options.split()]) not in (0, 70)
    assert sentence in capsys.readouterr().err


def test_long_training_says_so_first(moons, capsys, monkeypatch):
    monkeypatch.setattr(waiting, "LONG", 0)
    assert main(["train", str(moons), "--held-out", "0"]) == 0
    printed = capsys.readouterr()
    assert "will take roughly" in printed.err
    assert "with none held out" in printed.out
