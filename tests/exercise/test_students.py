"""Work as students hand it in: their names, conventions, notebooks and folders."""

import json

import pytest

from benchmarks import checker, students
from classlab.cli import main
from classlab.exercise import Mistake as M
from classlab.exercise import Status, check, report_on

SOLUTIONS = {n: f for batch in ("first", "second") for n, f in students.solutions(batch).items()}
# Only the benchmark mutates these.
SLOW = ("loops.py", "other_words.py", "descent.py", "script_globals.py", "twice.ipynb")
SAMPLES = {
    "course_names": {"cost": {M.BIAS_PENALISED}},
    "labels_from_zero": {},
    "pair_blames_trainer": {"cost": {M.BIAS_PENALISED}, "one_vs_all": {M.OFF_BY_ONE}},
    "pair_gradient_bias": {"gradient": {M.BIAS_PENALISED}},
    "pair_gradient_unchecked": {"gradient": {M.ERROR_SIGN, M.NO_MEAN, M.NO_PENALTY}},
    "reordered": {},
    "returns_history": {},
    "zero_first_ten": {},
}


def blamed(report):
    return {n: set(v.mistakes) for n, v in report.verdicts.items() if v.status == Status.WRONG}


def edited(name, old, new):
    assert any(old in code for code in SOLUTIONS[name].values())
    return checker.report({path: code.replace(old, new) for path, code in SOLUTIONS[name].items()})


@pytest.mark.parametrize("name", SOLUTIONS)
def test_a_right_solution_passes(name):
    report = checker.report(SOLUTIONS[name])
    assert report.passed and report.count(Status.RIGHT) >= 2, str(report)


@pytest.mark.parametrize("name", [name for name in SOLUTIONS if name not in SLOW])
def test_a_mutation_of_a_right_solution_does_not_pass(name):
    [(change, caught)] = checker.trials(SOLUTIONS[name], 1, seed=1)
    assert caught, change


@pytest.mark.parametrize("name", SAMPLES)
def test_the_shared_samples(shared, name):
    report = report_on(shared / f"faults/checker/{name}.py")
    assert blamed(report) == SAMPLES[name] and report.passed == (not SAMPLES[name])


@pytest.mark.parametrize(
    ("name", "old", "new", "made"),
    [
        ("template", "y[y == 10] = 0", "", {"one_vs_all": {M.OFF_BY_ONE}}),
        ("template", "Theta2 = np.roll(Theta2, 1, axis=0)", "", {"predict": {M.OFF_BY_ONE}}),
        ("other_words.py", "theta[:, 0] + ", "", {"predict": {M.NO_ONES, M.NO_HIDDEN_ONES}}),
        ("starter.py", "np.hstack([np.ones((len(X), 1)), X])", "X", {"feed_forward": {M.NO_ONES}}),
    ],
)
def test_a_mistake_is_not_taken_for_a_habit(name, old, new, made):
    assert blamed(edited(name, old, new)) == made


def test_training_that_never_reads_the_labels_is_wrong():
    report = edited("row_by_row.ipynb", "for x in y]", "for x in range(len(X))]")
    assert set(blamed(report)) == {"one_vs_all"}


def test_top_level_code_does_not_run_in_a_file_or_in_its_imports(tmp_path, solution):
    writes = f"\nopen({str(tmp_path / 'ran')!r}, 'w')\nlog = open({str(tmp_path / 'ran')!r}, 'w')\n"
    (tmp_path / "helpers.py").write_text(solution + writes)
    (tmp_path / "mine.py").write_text("from helpers import cost" + writes)
    assert check(tmp_path / "mine.py").verdicts["cost"].status == Status.RIGHT
    assert not (tmp_path / "ran").exists()


OTHER_WAYS = {
    "a helper for one layer": """
def forward(X, theta):
    return sigmoid(theta[:, 0] + X @ theta[:, 1:].T)
def predict(Theta1, Theta2, X):
    return forward(forward(X, Theta1), Theta2).argmax(1) + 1
""",
    "examples in columns": """
def predict(W1, W2, X):
    hidden = sigmoid(W1[:, :1] + W1[:, 1:] @ X)
    return (W2[:, :1] + W2[:, 1:] @ hidden).argmax(0) + 1
said = predict(W1, W2, data["X"].T)
""",
    "a global n that counts the ones": """
m, n = X.shape
def gradientReg(theta, X, y, lam):
    error = sigmoid(X @ theta) - y
    return [(error @ X[:, j] + (j > 0) * lam * theta[j]) / m for j in range(n)]
""",
}


@pytest.mark.parametrize("way", OTHER_WAYS)
def test_other_right_ways(hand_in, way):
    start = "import numpy as np\nfrom scipy.special import expit as sigmoid"
    report = hand_in(source=start + OTHER_WAYS[way])
    assert report.passed and report.count(Status.RIGHT) == 2


def test_code_with_the_courses_sizes_written_in_is_tried_at_those_sizes(hand_in):
    source = """
import numpy as np
def predictOneVsAll(all_theta, X):
    return np.argmax(np.hstack([np.ones((5000, 1)), X]) @ all_theta.T, axis=1) + 1
"""
    assert hand_in(source=source).passed
    assert not hand_in(("argmax", "argmin"), source=source).passed


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import no_such_library as tf\ndef sigmoid(z): return tf.logistic(z)", "no_such_library"),
        ("one = input()\ndef sigmoid(z): return 1 / (one + 2.718282 ** -z)", "It uses one"),
        ("def sigmoid(z): return open('no_such.mat')", "It needs a file"),
    ],
)
def test_code_that_cannot_run_here_is_neither_wrong_nor_passed(hand_in, source, said):
    report = hand_in(source=source)
    assert said in str(report) and not blamed(report) and not report.passed


def test_a_stand_in_that_cannot_answer_blames_nobody(hand_in):
    source = """
import numpy as np
def sigmoid(z):
    return 1 / (1 + np.exp(np.array(z, float)))
def predict_one_vs_all(all_theta, X):
    return sigmoid((X @ all_theta[:, 1:].T + all_theta[:, 0]).astype(str)).argmax(1) + 1
"""
    report = hand_in(source=source)
    assert blamed(report) == {"sigmoid": {M.EXPONENT_SIGN}}
    assert report.verdicts["predict_one_vs_all"].status == Status.WAITING


def test_json_has_one_object_for_each_path_that_can_be_read(tmp_path, capsys, solution):
    code = solution[: solution.index("def one_vs_all")]
    folder, file = (students.save(f, tmp_path) for f in (SOLUTIONS["package"], {"a.py": code}))
    (tmp_path / "broken.ipynb").write_text("{")
    assert main(["check", str(folder), str(tmp_path / "broken.ipynb"), str(file), "--json"]) == 1
    out, err = capsys.readouterr()
    first, second = map(json.loads, out.splitlines())
    assert (first["file"], second["file"]) == (str(folder), str(file)) and "damaged" in err
    assert (second["verdicts"]["cost"], second["verdicts"]["softmax"]) == ("right", "skipped")
    assert len(first["verdicts"]) == 8 and second["unchecked"] == ["ones"]
