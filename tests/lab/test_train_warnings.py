"""`classlab train` puts its accuracy beside the baseline, and warns of what the accuracy hides."""

import json

import numpy as np
import pytest

from classlab.cli import main
from mlcore.data.datasets import ASSETS


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main(["train", *map(str, arguments)]) == 0
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return run


def write(file, header, rows):
    file.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return file


def kinds(report):
    return {warning["kind"] for warning in report["warnings"]}


def test_a_rare_class(run, tmp_path):
    ill = np.arange(1000) % 20 == 0
    X = np.random.default_rng(0).normal(size=(1000, 2)).round(4) + 0.9 * ill[:, None]
    file = write(
        tmp_path / "ill.csv", "a,b,label", zip(*X.T, np.where(ill, "yes", "no"), strict=True)
    )
    report = run(file, "--json")
    assert (report["baseline_accuracy"], report["balanced_accuracy"]) == (0.95, 0.5)
    assert kinds(report) == {"rare_class", "baseline"}
    assert "misses 10 of the 10 held-out rows of the rare class “yes”" in run(file)
    assert "always answering “no” gets 95.00%" in run(file)
    weighted = run(file, "--json", "--balanced")
    assert weighted["balanced_accuracy"] > report["balanced_accuracy"] + 0.05
    assert "baseline" not in kinds(weighted)


def test_a_network_whose_cost_has_stopped_falling_is_not_warned_of(run):
    network = ASSETS / "data/wine.csv", "--json", "--model", "network", "--set", "optimizer=lbfgs"
    assert "not_converged" not in kinds(run(*network))
    assert "not_converged" in kinds(run(*network, "--set", "epochs=2"))


def test_faults_of_the_table_and_of_the_solver(run, tmp_path):
    X = np.random.default_rng(0).normal(size=(200, 2)).round(4)
    rows = [[a, b, *(("up", "yes") if a + b > 0 else ("down", "no"))] for a, b in X]
    clean = write(tmp_path / "clean.csv", "a,b,label", [[a, b, y] for a, b, _, y in rows])
    assert run(clean, "--json")["warnings"] == []
    assert kinds(run(clean, "--json", "--set", "epochs=1")) == {"not_converged"}
    rows[3][0] = 54321
    faulty = write(tmp_path / "faulty.csv", "a,b,way,label", rows * 2)
    assert kinds(run(faulty, "--json")) >= {"leak_left_out", "copies", "wild_cells"}


def test_mammography(run, shared):
    assert "of the 52 held-out rows of the rare class" in run(
        shared / "more-tables/mammography.csv"
    )
