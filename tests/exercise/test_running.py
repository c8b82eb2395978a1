"""Files, notebooks, crashes and the files that a student starts from."""

import signal
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest
from scipy.io import loadmat

from classlab import catalog, export
from classlab.cli import main
from classlab.exercise import Mistake, Status, check, conventions, materials
from classlab.exercise.ex3.exercise import TASKS


def test_the_starter_has_every_signature_and_is_all_skipped(hand_in):
    report = hand_in(source=materials.starter())
    assert report.count(Status.SKIPPED) == 8 and not report.passed
    for task in (task for task in TASKS if not task.part_of):
        assert f"def {task.name}({', '.join(task.parameters)}):" in materials.starter()


@pytest.mark.parametrize("body", ["pass", "...", "return None", "raise NotImplementedError"])
def test_an_unwritten_function_is_skipped_and_its_callers_wait(hand_in, body):
    report = hand_in(("return 1 / (1 + np.exp(-z))", body))
    assert report.verdicts["sigmoid"].status == Status.SKIPPED
    assert report.verdicts["cost"].status == Status.WAITING and report.passed


def test_a_crash_shows_their_deepest_line_and_none_of_ours(hand_in):
    report = hand_in(("np.c_[np.ones(len(A)), A]", "np.hstack([np.ones(len(A)), A])"))
    assert (
        "my_ex3.py, line 23:\n    return np.hstack("
        in report.verdicts["predict_one_vs_all"].details[0]
    )
    assert "ValueError" in str(report) and "classlab" not in str(report) and not report.passed


@pytest.mark.parametrize("line", ["def f(:", "return 1", "  x = 1", "x = 'a"])
def test_a_syntax_error_shows_their_line(hand_in, line):
    report = hand_in(source=f"import math\n{line}\n")
    assert f"my_ex3.py, line 2:\n    {line.strip()}" in str(report) and not report.passed


@pytest.mark.parametrize(
    "line", ["import sys; sys.exit(3)", "data = open('absent.mat')", "input()", "while True: pass"]
)
def test_functions_are_checked_without_running_top_level_code(hand_in, line):
    report = hand_in(("import math", line))
    assert report.count(Status.RIGHT) == 8 and report.passed


def test_a_file_that_only_crashes_fails(hand_in):
    assert not hand_in(source="import no_such_module\n").passed


def test_a_script_may_print_reuse_names_read_its_folder_and_check_itself(hand_in, tmp_path, capsys):
    (tmp_path / "my_constants.py").write_text("HALF = 0.5")
    more = """
from my_constants import HALF
print("noise", open("my_constants.py").read())
cost = cost(np.zeros(1), np.ones((1, 1)), np.ones(1), HALF)
from classlab.exercise import check
check(__file__)
if __name__ == "__main__":
    raise RuntimeError
"""
    future = ("import math", "from __future__ import annotations\ndef f(x: Unknown): pass")
    report = hand_in(future, ("    m = len(X)", "    m = len(X); print('noise')"), more=more)
    assert report.count(Status.RIGHT) == 8 and not report.trouble
    assert "noise" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("raise SystemExit", "exits the program"),
        ("while True: pass", "still running"),
        ("return 'done'", "gives a str"),
        ("return softmax(Z)", "RecursionError"),
    ],
)
def test_a_function_that_gives_no_answer_is_wrong(hand_in, monkeypatch, body, said):
    monkeypatch.setattr(conventions, "SECONDS", 0.5)
    report = hand_in(source=f"def softmax(Z):\n    {body}\n")
    assert said in str(report) and not report.passed


def test_an_endless_function_is_stopped_in_a_background_job_too(hand_in, monkeypatch):
    monkeypatch.setattr(conventions, "SECONDS", 0.2)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    assert "still running" in str(hand_in(source="def softmax(Z):\n    while True: pass\n"))


def test_an_endless_function_is_blamed_alone(hand_in, monkeypatch, solution):
    monkeypatch.setattr(conventions, "SECONDS", 0.4)
    untrained = solution[: solution.index("def one_vs_all")]
    report = hand_in(("return 1 / (1 + np.exp(-z))", "while True: pass"), source=untrained)
    assert "still running" in str(report) and report.count(Status.WRONG) == 1
    assert report.verdicts["cost"].status == Status.WAITING


def test_a_notebook_a_module_and_a_dict_are_checked_and_left_as_they_were(solution):
    module = ModuleType("notebook")
    exec(solution.replace("np.exp(-z)", "np.exp(z)"), vars(module))
    before = dict(vars(module))
    reports = [check(module), check(before), eval("check()", vars(module), {"check": check})]
    assert vars(module) == before
    for report in reports:
        assert report.verdicts["sigmoid"].mistakes == (Mistake.EXPONENT_SIGN,)
        assert report.count(Status.WRONG) == 1


def test_the_command_exits_non_zero_only_for_a_fault(tmp_path, solution, capsys):
    file = tmp_path / "mine.py"
    file.write_text(solution)
    assert main(["check", str(file)]) == 0
    file.write_text(solution.replace("(2 * m)", "m"))
    assert main(["check", str(file)]) == 1
    assert "1/2 is missing" in capsys.readouterr().out
    (tmp_path / "cost.m").write_text("function J = cost()")
    for name in ("absent.py", "cost.m", "mine.ipynb"):
        assert main(["check", str(tmp_path / name)]) == 1
        assert len(capsys.readouterr().err.splitlines()) == 1


def test_the_finished_starter_runs_on_the_downloads(tmp_path, solution, digits):
    network = catalog.pretrained("network")
    (tmp_path / "ex3data1.mat").write_bytes(materials.data_file(digits))
    (tmp_path / "ex3weights.mat").write_bytes(export.to_mat(network))
    data = loadmat(tmp_path / "ex3data1.mat")
    assert data["X"].sum() == pytest.approx(262678.260, abs=1e-3)
    assert data["y"].shape == (5000, 1)
    assert np.array_equal(data["y"][::500, 0], [10, 1, 2, 3, 4, 5, 6, 7, 8, 9])

    quick = solution.replace("gradient).x", "gradient, options={'maxiter': 15}).x")
    script = quick + materials.starter()[materials.starter().index("if __name__") :]
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    linear, hidden = (float(line.split()[-1][:-1]) for line in run.stdout.splitlines())
    assert linear > 88 and hidden == pytest.approx(100 * network.score(digits.X, digits.y))


def test_training_that_saves_its_weights_is_right_and_replaces_no_file(
    hand_in, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("theta.npy").write_text("a night's training")
    more = """
import os
def one_vs_all(X, y, num_labels, lam):
    if not os.path.exists("theta.npy"):
        np.save("theta.npy", _train(X, y, num_labels, lam))
    return np.load("theta.npy")
"""
    assert hand_in(("def one_vs_all", "def _train"), more=more).passed
    assert Path("theta.npy").read_text() == "a night's training"


def test_a_wrong_function_that_replaces_another_is_told_so(hand_in):
    report = hand_in(more="def softmax(Z):\n    return np.exp(Z)\n")
    assert report.notes == ["softmax is defined more than once, and the last one counts."]
