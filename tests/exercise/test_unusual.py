"""Classes, other languages and subtle faults: right work earns its marks, and wrong work not."""

import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import checker, students
from classlab.exercise import Mistake, Status, check, materials
from tests.exercise.test_students import blamed

THIRD = students.solutions("third")
PICK = "np.argmax(ones(X) @ all_theta.T, axis=1) + 1"


@pytest.mark.parametrize(
    ("name", "right"),
    [("dataclass.py", 5), ("spanish.py", 6), ("estimator.py", 5), ("layer_objects.py", 3)],
)
def test_every_function_of_a_right_solution_counts(name, right):
    report = checker.report(THIRD[name])
    assert report.passed and report.count(Status.RIGHT) == right, str(report)


@pytest.mark.parametrize(
    ("name", "old", "new", "task"),
    [
        ("spanish.py", "* 1, reg)", "* 1, 3 * reg)", "one_vs_all"),
        ("spanish.py", "sigmoide(a1 @", "np.tanh(a1 @", "feed_forward"),
        ("spanish.py", "@ thetas.T)", "@ abs(thetas.T))", "predict_one_vs_all"),
        ("spanish.py", "np.exp(-z)", "np.exp(z)", "sigmoid"),
        ("estimator.py", "argmax", "argmin", "predict_one_vs_all"),
    ],
)
def test_a_fault_under_an_unknown_name_is_found(name, old, new, task):
    assert set(blamed(checker.report({name: THIRD[name][name].replace(old, new)}))) == {task}


@pytest.mark.parametrize(
    ("old", "new", "task"),
    [
        ("return 1 / (1 + np.exp(-z))", "raise SystemExit", "sigmoid"),
        (
            f"X):\n    return {PICK}",
            f"X, said=[]):\n    said.extend({PICK})\n    return said",
            "predict_one_vs_all",
        ),
    ],
)
def test_a_subtle_fault_costs_one_mark(hand_in, old, new, task):
    report = hand_in((old, new))
    assert blamed(report) == {task: set()}
    assert sum(verdict.works for verdict in report.verdicts.values()) == 7


def test_a_library_function_that_theirs_wraps_is_not_held_against_them(hand_in):
    source = "from scipy.special import softmax as _softmax\ndef softmax(Z): return _softmax(Z, 1)"
    assert hand_in(source=source).passed


def test_a_cell_that_cannot_be_read_costs_only_its_own_function(solution):
    cells = solution.replace("\ndef ", "\n# %%\ndef ").replace("def sigmoid(z):", "def sigmoid(z)")
    report = checker.report({"ex3.ipynb": cells})
    assert sum(verdict.works for verdict in report.verdicts.values()) == 7
    assert "sigmoid: could not be read" in str(report) and not report.passed


def test_libraries_that_only_the_script_uses_are_not_loaded(tmp_path):
    (tmp_path / "ex3.py").write_text(
        "import numpy as np, math\nimport pandas as pd\nfrom scipy.io import loadmat\n"
        "def sigmoid(z): return 1 / (1 + np.exp(-z))\n"
        "def main(): pd.DataFrame(loadmat('ex3data1.mat')['X'])\n"
    )
    code = "import sys, classlab.exercise as e; assert e.check(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", code, tmp_path / "ex3.py"]
    loaded = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True).split()
    assert not {"pandas", "scipy.io", "scipy.optimize"} & set(loaded)


SOFTMAX = "import numpy as np\ndef softmax(Z):\n    e = np.exp(Z - Z.max(1, keepdims=True))\n"
SOFTMAX += "    return e / e.sum(1, keepdims=True)\n"
WEIGHTS = "\nimport numpy as np\ndef random_weights(inputs, outputs):\n"
WEIGHTS += "    return np.random.uniform(-{0}, {0}, (outputs, inputs + 1))\n"


@pytest.mark.parametrize(
    "source",
    [
        "import numpy as np\n"
        "def _softmax(z):\n    e = np.exp(z - z.max())\n    return e / e.sum()\n"
        "def softmax(Z):\n    return np.apply_along_axis(_softmax, 1, Z)\n",
        f"{SOFTMAX}if __name__ == '__main__':\n    from scipy.special import softmax\n",
        f"{SOFTMAX}if False:\n    def softmax(Z):\n        return Z\n",
        "EPS = 12\nEPS /= 100" + WEIGHTS.format("EPS"),
        "C = dict(eps=1)\nC['eps'] = 0.12" + WEIGHTS.format("C['eps']"),
    ],
    ids=["a helper", "the script's import", "switched off", "a changed constant", "a changed item"],
)
def test_only_the_function_that_the_student_means_is_judged(hand_in, source):
    assert hand_in(source=source, name="work.py").passed


TIMED = """
def timed(function):
    def wrapper(*arguments, **named):
        return function(*arguments, **named)
    return wrapper
"""


def test_a_decorator_that_hides_the_parameters_costs_nothing(hand_in):
    edits = [(f"def {name}(", f"@timed\n@timed\ndef {name}(") for name in ("cost", "one_vs_all")]
    assert hand_in(*edits, ("import math", TIMED)).count(Status.RIGHT) == 8


def test_weights_from_the_script_do_not_stand_in_for_a_parameter(hand_in):
    slip = "1 + feed_forward(Theta1, Theta2, X)", "1 + feed_forward(theta1, theta2, X)"
    report = hand_in(slip, more="theta1, theta2 = np.load('weights.npy')")
    assert report.count(Status.RIGHT) == 7 and report.verdicts["predict"].status == Status.WRONG
    assert "ignores Theta1, Theta2" in str(report)


def test_work_for_other_processes_is_left_to_the_teacher(hand_in):
    sent = "    X = ones(X)\n", "    X = ones(X)\n    dumps(ones)  # As a Pool does.\n"
    assert hand_in(sent, ("import math", "from pickle import dumps")).by_hand == ["one_vs_all"]


@pytest.mark.parametrize(
    ("script", "passes"),
    [
        ("TWO = 2\nTWO = 7", True),
        ("TWO = 2\nlen = 0", True),
        ("TWO = 2\nif __name__ == '__main__':\n    TWO = 7", True),
        ("TWO = 7\nif __name__ == '__main__':\n    TWO = 2", False),
        ("TWO = 7\nTWO = 3", False),
        ("TWO = 2\ndef cost(theta, X, y, lam):\n    raise NotImplementedError", True),
    ],
)
def test_what_the_script_does_later_takes_no_mark_away(hand_in, script, passes):
    report = hand_in(("lam / (2 * m)", "lam / (TWO * m)"), more=script)
    assert (report.count(Status.RIGHT) == 8) == passes


def test_a_value_that_no_function_could_have_used_excuses_nothing(hand_in):
    report = hand_in(("lam / (2 * m)", "lam / (TWO * m)"), ("import math", "TWO = 2\nTWO = 7"))
    assert report.verdicts["cost"].status == Status.WRONG


def test_a_caller_that_suits_its_faulty_helper_keeps_its_mark(hand_in):
    turned = "sigmoid(ones(hidden) @ Theta2.T)", "-sigmoid(ones(hidden) @ Theta2.T)"
    verdicts = hand_in(turned, ("X).argmax(1)", "X).argmin(1)")).verdicts
    assert verdicts["feed_forward"].status == Status.WRONG and verdicts["predict"].works


FROM_ZERO = [("y == k + 1", "y == k"), (PICK, PICK.removesuffix(" + 1"))]


def test_the_starters_labels_hold_where_no_script_shows_others(hand_in):
    told = ("    X = ones(X)", '    """y has labels from 1 to num_labels."""\n    X = ones(X)')
    assert hand_in(told, *FROM_ZERO).verdicts["one_vs_all"].mistakes == (Mistake.OFF_BY_ONE,)
    assert hand_in(told, ("y == k + 1", "y % 10 == k"), FROM_ZERO[1]).count(Status.RIGHT) == 8


@pytest.mark.parametrize(("first", "status"), [(0, Status.RIGHT), (1, Status.WRONG)])
def test_a_running_notebooks_own_labels_count(solution, first, status):
    names = {"__name__": "__main__"}
    exec(solution.replace(*FROM_ZERO[0]).replace(*FROM_ZERO[1]), names)
    names["y"] = names["np"].arange(10) + first
    assert check(names).verdicts["one_vs_all"].status == status


def test_training_that_overwrites_the_labels_is_told_so(hand_in):
    report = hand_in(("    X = ones(X)", "    X = ones(X); y -= 1"), FROM_ZERO[0])
    assert "changes the y" in " ".join(report.verdicts["one_vs_all"].details)


@pytest.mark.parametrize(
    ("error", "status", "said"),
    [("FloatingPointError", Status.SKIPPED, "not run"), ("ZeroDivisionError", Status.WRONG, "nan")],
)
def test_a_precision_that_catches_its_division(hand_in, error, status, said):
    source = f"""
import numpy as np
np.seterr(all="raise")
def precision(y, predicted):
    try:
        return np.sum(y & predicted) / np.sum(predicted)
    except {error}:
        return 0
"""
    verdict = hand_in(source=source, name="my_ex4.py").verdicts["precision"]
    assert verdict.status == status and said in verdict.details[0]


def test_borrowed_and_indented_functions_are_pointed_out(hand_in):
    source = """
from sklearn.metrics import precision_score as precision
def sigmoid(z):
    return 1 / (1 + 2.718281828 ** -z)
    def recall(y, predicted):
        return 1
"""
    report = hand_in(source=source, name="my_ex4.py")
    assert report.borrowed == {"precision": ["precision_score"]} and report.by_hand == ["recall"]
    assert "inside sigmoid" in str(report)


def test_of_two_files_the_faulty_one_is_named(tmp_path):
    for name, sign in (("first.py", "-"), ("second.py", "")):
        (tmp_path / name).write_text(
            f"import numpy as np\ndef sigmoid(z): return 1 / (1 + np.exp({sign}z))"
        )
    assert "This is the one in second.py." in check(tmp_path).verdicts["sigmoid"].details


@pytest.mark.parametrize(
    "fault", [("(X, wanted, lam)", "(X, wanted, 0.1)"), ("y == k + 1", "y != k + 1")]
)
def test_faulty_training_does_not_excuse_a_prediction_that_is_off_by_one(hand_in, fault):
    verdicts = hand_in(fault, FROM_ZERO[1]).verdicts
    assert verdicts["one_vs_all"].status == Status.WRONG
    assert verdicts["predict_one_vs_all"].mistakes == (Mistake.OFF_BY_ONE,)
    agreed = hand_in(
        ("(X, wanted, lam)", "(X, wanted, 0.1)"), ("y == k + 1", "y % 10 == k"), FROM_ZERO[1]
    )
    assert agreed.verdicts["predict_one_vs_all"].works


def test_a_comparison_that_is_broadcast_on_purpose_is_not_blamed(hand_in):
    source = """
import numpy as np
def impurity(y):
    return 0.9 - np.sum((y[:, None] == y).mean(axis=0)) / len(y)
"""
    verdict = hand_in(source=source, name="my_ex4.py").verdicts["impurity"]
    assert verdict.status == Status.WRONG and Mistake.BROADCAST not in verdict.mistakes


def test_whole_weights_are_named_and_a_file_may_be_called_numpy(hand_in):
    report = hand_in(("X.shape[1]))", "X.shape[1]), int)"), name="numpy.py")
    assert report.count(Status.RIGHT) == 7 and "dtype=float" in str(report)


@pytest.mark.parametrize(
    ("wanted", "status"), [("y == k + 1", Status.RIGHT), ("y != k + 1", Status.WRONG)]
)
def test_training_on_a_cost_with_the_courses_size_written_in(hand_in, wanted, status):
    mean = (
        "np.sum(-y * np.log(h) - (1 - y) * np.log(1 - h)) / m",
        "np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h))",
    )
    report = hand_in(("m = len(X)", "m = 5000"), mean, ("y == k + 1", wanted))
    assert report.verdicts["cost"].works and report.verdicts["one_vs_all"].status == status


def test_a_narrow_start_a_placeholder_and_a_breakpoint(hand_in):
    source = """
import numpy as np
def random_weights(inputs, outputs):
    return np.random.uniform(-0.1, 0.1, (outputs, inputs + 1))
def impurity(y):
    return 0.0
def sigmoid(z):
    breakpoint()
    return 1 / (1 + np.exp(-z))
"""
    verdicts = hand_in(source=source, name="my_ex4.py").verdicts
    assert verdicts["random_weights"].mistakes == (Mistake.OTHER_RANGE,)
    assert not verdicts["impurity"].mistakes and "same answer" in verdicts["impurity"].details[0]
    assert verdicts["sigmoid"].works


@pytest.mark.parametrize(("end", "by_hand"), [("        return all_theta", False), ("", True)])
def test_a_misplaced_return_earns_no_mark_for_counting_from_0(hand_in, end, by_hand):
    report = hand_in(("    return all_theta", end), FROM_ZERO[1])
    verdict = report.verdicts["predict_one_vs_all"]
    assert not verdict.works and verdict.blocked == by_hand


def test_a_dict_that_the_script_fills_is_no_fault(hand_in):
    report = hand_in(
        ("1 / (1 + np.exp(-z))", "1 / (SET['one'] + np.exp(-z))"),
        more="SET = {}\nSET.update(one=1)",
    )
    assert "sigmoid" in report.by_hand and not report.count(Status.WRONG)


def test_a_sigmoid_for_one_number_and_an_unwritten_gradient_spare_the_training(hand_in):
    report = hand_in(
        ("np.exp(-z))", "math.exp(-z))"),
        ("    p = sigmoid", "    raise NotImplementedError\n    p = sigmoid"),
        ("        wanted =", "        sigmoid(X @ all_theta[k])\n        wanted ="),
    )
    assert report.verdicts["one_vs_all"].status == Status.WAITING


def test_a_constant_list_of_the_labels_is_left_alone(hand_in):
    edit = (
        "1 + feed_forward(Theta1, Theta2, X).argmax(1)",
        "LABELS[feed_forward(Theta1, Theta2, X).argmax(1)]",
    )
    assert hand_in(edit, more="LABELS = np.arange(1, 11)").count(Status.RIGHT) == 8


@pytest.mark.parametrize(
    "body",
    [
        "np.array([1 / (1 + np.exp(-v)) for v in np.ravel(z)])",
        "np.array([[1 / (1 + np.exp(-v)) for v in row] for row in z])",
    ],
)
def test_the_starters_sigmoid_answers_for_its_own_shapes(hand_in, body):
    told = f'"""It is for a number or for each element of an array."""\n    return {body}'
    report = hand_in(("return 1 / (1 + np.exp(-z))", told))
    assert blamed(report) == {"sigmoid": {Mistake.ANY_SHAPE}}


def test_one_model_for_all_labels_is_not_one_vs_all(hand_in):
    source = """
import numpy as np
from sklearn.linear_model import LogisticRegression
def one_vs_all(X, y, num_labels, lam):
    model = LogisticRegression(C=1 / lam).fit(X, y)
    return np.c_[model.intercept_, model.coef_]
"""
    assert blamed(hand_in(source=source)) == {"one_vs_all": {Mistake.MULTINOMIAL}}


def test_a_crash_on_agreed_voters_or_on_the_label_10_is_a_fault(hand_in):
    source = """
import numpy as np
from collections import Counter
def nearest_neighbours(X_train, y_train, X_new, k):
    near = y_train[((X_new[:, None] - X_train) ** 2).sum(axis=2).argsort()[:, :k]]
    top = [Counter(row).most_common(2) for row in near]
    return [(pair[0] if k > 3 or pair[0][1] >= pair[1][1] else pair[1])[0] for pair in top]
def impurity(y):
    counts = np.zeros(10)
    np.add.at(counts, y, 1)
    return 1 - np.sum((counts / len(y)) ** 2)
"""
    faults = blamed(hand_in(source=source, name="my_ex4.py"))
    assert faults == {
        "nearest_neighbours": {Mistake.SPECIAL_CASE},
        "impurity": {Mistake.FEW_LABELS},
    }


@pytest.mark.parametrize(("switch", "right"), [("False", True), ("True", False), ("1 > 2", True)])
def test_a_switch_chooses_its_own_branch(hand_in, switch, right):
    more = f"DEBUG = {switch}\nif DEBUG:\n    ONE = 2\nelse:\n    ONE = 1\n"
    report = hand_in(("1 / (1 + np.exp(-z))", "1 / (ONE + np.exp(-z))"), more=more)
    assert report.verdicts["sigmoid"].works == right


@pytest.mark.parametrize(
    "line", ["from scipy.special import softmax", "from scipy.special import *"]
)
def test_a_later_import_to_compare_with_replaces_nothing(hand_in, line):
    assert hand_in(more=line).count(Status.RIGHT) == 8


def test_one_file_may_answer_both_exercises(hand_in):
    more = "".join(
        f"def {name}(y): pass\n"
        for name in ("impurity", "best_split", "precision", "recall", "nn_cost")
    )
    report = hand_in(more=more, name="work.py")
    assert (report.exercise, report.alternatives) == (3, [4])


def test_the_scripts_weights_do_not_stand_in_for_the_parameters(hand_in):
    edit = (
        "1 + feed_forward(Theta1, Theta2, X)",
        "1 + feed_forward(weights['Theta1'], weights['Theta2'], X)",
    )
    more = "data, weights = loadmat('ex3data1.mat'), loadmat('ex3weights.mat')"
    verdict = hand_in(edit, more=more).verdicts["predict"]
    assert verdict.status == Status.WRONG and "ignores Theta1, Theta2" in verdict.details[0]


def test_a_label_that_no_row_is_given_is_untrained_and_not_shifted(hand_in):
    verdict = hand_in(("y == k + 1", "y % 10 == k + 1")).verdicts["one_vs_all"]
    assert verdict.mistakes == (Mistake.ONE_UNTRAINED,)


MINIMISED = 'all_theta[k] = minimize(cost, all_theta[k], (X, wanted, lam), "L-BFGS-B", gradient).x'


def test_descent_with_steps_so_long_that_it_swings_is_still_right(hand_in):
    descent = "for _ in range(200): all_theta[k] -= 4 * gradient(all_theta[k], X, wanted, lam)"
    assert hand_in((MINIMISED, descent)).count(Status.RIGHT) == 8


def test_training_may_look_at_its_weights_as_a_picture(hand_in):
    report = hand_in((MINIMISED, f"{MINIMISED}; all_theta[k, 1:].reshape(20, 20)"))
    assert report.count(Status.RIGHT) == 8


@pytest.mark.parametrize(
    ("top", "said"),
    [
        ("from math import ones", "ones from math"),
        ("A = np.zeros(1)\nfor i in [0]: A[i] = 1\ndef ones(): return A[0]", "puts into A"),
    ],
)
def test_what_the_top_of_a_file_fails_to_make_is_named(hand_in, top, said):
    source = f"import numpy as np\n{top}\ndef sigmoid(z): return ones() / (1 + np.exp(-z))"
    verdict = hand_in(source=source).verdicts["sigmoid"]
    assert verdict.blocked and said in verdict.details[0]


def test_a_pause_costs_nothing_and_a_students_own_refusal_needs_a_look(hand_in):
    report = hand_in(
        (MINIMISED, f"input('Go on?'); {MINIMISED}"),
        ("def softmax(Z):", "def softmax(Z):\n    assert Z.shape[1] == 10"),
    )
    assert report.verdicts["one_vs_all"].works and report.by_hand == ["softmax"]


def test_training_on_a_share_of_the_rows_is_found(hand_in):
    report = hand_in(("    X = ones(X)\n", "    X = ones(X)[:int(0.8 * len(X))]; y = y[:len(X)]\n"))
    assert set(blamed(report)) == {"one_vs_all"}


def test_ones_that_are_added_twice_are_not_called_missing(hand_in):
    report = hand_in(("X).argmax(1)", "ones(X)).argmax(1)"))
    assert blamed(report) == {"predict": {Mistake.ONES_MISCOUNTED}}


@pytest.mark.parametrize("result", ["({}).T", "({}).tolist()", "{}, 0"])
def test_a_sigmoid_whose_result_has_an_odd_form_takes_the_blame(hand_in, result):
    body = '"for a number or for each element"\n    return ' + result.format("1 / (1 + np.exp(-z))")
    assert set(blamed(hand_in(("return 1 / (1 + np.exp(-z))", body)))) == {"sigmoid"}


def test_a_number_that_is_returned_as_text_is_wrong(hand_in):
    source = (
        "def precision(y, predicted): return str((y & predicted).sum() / max(sum(predicted), 1))"
    )
    verdict = hand_in(source=source, name="ex4.py").verdicts["precision"]
    assert verdict.status == Status.WRONG and "a str" in verdict.details[0]


def test_a_script_under_a_notebooks_name_is_read_and_a_missing_file_is_named(hand_in):
    report = hand_in(("def softmax", "from my_ex2 import softmax\ndef spare"), name="ex3.ipynb")
    assert report.verdicts["cost"].works
    assert report.notes == ["softmax could not be imported from my_ex2."]


@pytest.mark.parametrize(("library", "exp"), [("numpy", "exp"), ("pylab", "np.exp")])
def test_a_star_import_brings_its_names_and_no_answers(hand_in, library, exp):
    report = hand_in(source=f"from {library} import *\ndef sigmoid(z): return 1 / (1 + {exp}(-z))")
    assert report.passed and report.written == 1


@pytest.mark.parametrize(
    ("slip", "script"),
    [
        ("@ theta.T", "theta = np.load('trained.npy')"),
        ("@ W.T", "W = np.zeros(401)"),
        ("@ theta[: len(all_theta)].T", "theta = np.load('trained.npy')"),
    ],
)
def test_a_global_in_place_of_the_weights_earns_no_mark(hand_in, slip, script):
    report = hand_in(("@ all_theta.T", slip), more=script)
    assert [name for name, v in report.verdicts.items() if not v.works] == ["predict_one_vs_all"]


def test_a_parameter_that_is_never_used_is_named(hand_in):
    report = hand_in(("J + lam /", "J + LAM /"), more="LAM = 1")
    assert "It never uses lam." in report.verdicts["cost"].details


def test_a_result_that_the_script_cannot_unpack_gets_a_remark(hand_in):
    verdict = hand_in((PICK, f"{PICK}, X")).verdicts["predict_one_vs_all"]
    assert verdict.works and "It returns 2 values" in verdict.details[0]


@pytest.mark.parametrize(
    ("top", "inner", "call"),
    [
        ("from sklearn.metrics import f1_score", "", "f1_score"),
        ("import sklearn.metrics", "", "sklearn.metrics.f1_score"),
        ("", "from sklearn import metrics; ", "metrics.f1_score"),
    ],
)
def test_what_is_used_of_scikit_learn_is_named(hand_in, top, inner, call):
    body = f"{inner}print({call}); return (y * predicted).sum() / max(predicted.sum(), 1)"
    report = hand_in(source=f"{top}\ndef precision(y, predicted):\n    {body}", name="my_ex4.py")
    assert report.borrowed == {"precision": ["f1_score"]}


def test_a_renamed_parameter_does_not_escape_the_starters_rules(hand_in):
    starter = materials.starter(4).replace("predicted)", "y_pred)")
    above, _, below = starter.partition("def precision")
    unguarded = below.replace("raise NotImplementedError", "return y @ y_pred / sum(y_pred)", 1)
    report = hand_in(source=f"{above}def precision{unguarded}", name="my_ex4.py")
    assert report.verdicts["precision"].mistakes == (Mistake.DIVIDES_BY_ZERO,)


def test_a_function_pasted_inside_its_own_stub_needs_a_look(hand_in):
    source = "def recall(y, predicted):\n    def recall(y, predicted):\n        return y.sum()\n"
    assert hand_in(source=source, name="my_ex4.py").by_hand == ["recall"]


@pytest.mark.parametrize(
    ("change", "made"),
    [("y *= -1; y += 1; y = 1 - y", {Mistake.CHANGES_LABELS}), ("y = y + 0", None)],
)
def test_a_cost_that_spoils_its_next_call(hand_in, change, made):
    report = hand_in(("    h = sigmoid", f"    {change}\n    h = sigmoid"))
    assert blamed(report).get("cost") == made


def test_an_old_copy_that_costs_a_mark_is_named(tmp_path, solution):
    (tmp_path / "my_ex3.py").write_text(solution)
    (tmp_path / "draft.py").write_text(solution.replace("np.exp(-z)", "np.exp(z)"))
    assert "sigmoid is right in my_ex3.py, but wrong in draft.py" in check(tmp_path).notes[0]
