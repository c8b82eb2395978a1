"""Backpropagation, neighbours, splits and measures; which starter is answered; the notebooks."""

# ruff: noqa: E501

import ast
import io
import json
import re
import sys

import numpy as np
import pytest
from sklearn import metrics
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks import checker, students
from classlab.cli import main
from classlab.exercise import Mistake as M
from classlab.exercise import Status, check, materials, report_on
from classlab.exercise.ex4 import measures, neighbours, network, splits
from classlab.exercise.ex4.exercise import TASKS

STYLES = {name: files[name] for name, files in students.solutions("ex4").items()}
RIGHT = STYLES["vectors.py"].partition("\nrng =")[0]
PENALTY = "np.sum(Theta1[:, 1:] ** 2) + np.sum(Theta2[:, 1:] ** 2)"
DISTANCE, VOTE = "((X_new[:, None] - X_train) ** 2).sum(axis=2)", "np.bincount(labels).argmax()"
WEIGHTED = "left.mean() * impurity(y[left]) + (~left).mean() * impurity(y[~left])"
MISTAKES = [
    ("sigmoid_gradient", M.SLOPE_OF_Z, "g = sigmoid(z)", "g = z"),
    ("sigmoid_gradient", M.SLOPE_PLUS, "(1 - g)", "(1 + g)"),
    ("sigmoid_gradient", M.SLOPE_IS_SIGMOID, "g * (1 - g)", "g"),
    ("sigmoid_gradient", M.SLOPE_BRACKETS, "(1 - g)", "1 - g"),
    ("sigmoid_gradient", M.SLOPE_NEGATED_Z, "(1 - g)", "sigmoid(1 - z)"),
    ("sigmoid_gradient", M.ELEMENTWISE_NEEDED, "g * (1 - g)", "g @ (1 - g)"),
    ("sigmoid_gradient", M.TRUNCATED, "g * (1 - g)", "(g * (1 - g)).astype(z.dtype)"),
    ("nn_cost", M.CLIPPED, "X)[3]", "X)[3].clip(0.01, 0.99)"),
    ("nn_cost", M.SMALL_LAMBDA, "J + lam", "J + (lam >= 1) * lam"),
    ("nn_cost", M.ROWS_LEFT_OUT, "m = len(X)", "X, y = X[:1000], y[:1000]; m = len(X)"),
    ("backpropagation", M.CLIPPED, "d3 = h", "d3 = np.maximum(h, 0.01)"),
    ("backpropagation", M.SMALL_LAMBDA, "m = len(X)", "m, lam = len(X), lam * (lam >= 1)"),
    ("nearest_neighbours", M.ROWS_LEFT_OUT, "- X_train)", "- X_train[:1000])"),
    ("impurity", M.ROWS_LEFT_OUT, "    shares =", "    y = y[:1000]\n    shares ="),
    ("best_split", M.ROWS_LEFT_OUT, "    best, lowest = None", "    X, y = X[:1000], y[:1000]\n    best, lowest = None"),
    ("recall", M.ROWS_LEFT_OUT, "predicted[y == 1]", "predicted[:1000][y[:1000] == 1]"),
    ("random_weights", M.SAME_START, "random.rand(outputs, inputs + 1)", "ones((outputs, inputs + 1))"),
    ("random_weights", M.ONE_SIDED_START, " - 0.12", ""),
    ("random_weights", M.LARGE_START, "0.24 - 0.12", "24 - 12"),
    ("random_weights", M.PATTERNED_START, "rand(outputs, inputs + 1)", "rand(outputs, 1).repeat(inputs + 1, 1)"),
    ("random_weights", M.PATTERNED_START, "random.rand(outputs, inputs + 1)", "linspace(0, 1, outputs * (inputs + 1)).reshape(outputs, -1)"),
    ("random_weights", M.OTHER_RANGE, "0.24 - 0.12", "0.36 - 0.12"),
    ("random_weights", M.OTHER_RANGE, "0.24 - 0.12", "0.024 - 0.012"),
    ("random_weights", M.OTHER_RANGE, "rand(outputs, inputs + 1) * 0.24 - 0.12", "randn(outputs, inputs + 1).clip(-0.12, 0.12)"),
    ("nearest_neighbours", M.COLUMNS_LEFT_OUT, "- X_train) ** 2)", "- X_train) ** 2)[..., :3]"),
    ("best_split", M.COLUMNS_LEFT_OUT, "range(X.shape[1])", "range(min(20, X.shape[1]))"),
    ("best_split", M.GAPS_MISSED, "np.unique(X[:, j])", "np.unique(X[:, j])[:50]"),
    ("best_split", M.SPECIAL_CASE, "if score < lowest", "if 0 < score < lowest"),
    ("best_split", M.SPECIAL_CASE, "(j, t)", "(j, round(t, 2))"),
    ("precision", M.SPECIAL_CASE, "if tp + fp else", "if fp else"),
    ("nearest_neighbours", M.FEW_LABELS, VOTE, "max(range(10), key=list(labels).count)"),
    ("nearest_neighbours", M.OWN_SCALE, DISTANCE, f"np.minimum({DISTANCE}, 999)"),
    ("impurity", M.FEW_LABELS, "    shares =", "    y = np.minimum(y, 9)\n    shares ="),
    ("nearest_neighbours", M.EQUALS_MERGED, "y_train[", "np.array([y_train[(X_train == x).all(axis=1).argmax()] for x in X_train])["),
    ("best_split", M.WRONG_SIDE, "(values[:-1] + values[1:]) / 2:\n            left = X[:, j] <= t", "values[1:]:\n            left = X[:, j] < t"),
    ("nn_cost", M.LABELS_SEEN, "np.eye(len(Theta2))[y - 1]", "1 * (y[:, None] == np.unique(y))"),
    ("nn_cost", M.LABELS_SEEN, "[y - 1]", "[np.unique(y, return_inverse=True)[1]]"),
    ("nearest_neighbours", M.FEW_LABELS, VOTE, "max([1, 2, 3], key=list(labels).count)"),
    ("nearest_neighbours", M.EQUAL_ROW_SKIPPED, DISTANCE, f"np.where({DISTANCE} > 0, {DISTANCE}, 99)"),
    ("best_split", M.GAPS_MISSED, "np.unique(X[:, j])", "np.unique(X[:, 0])"),
    ("best_split", M.GAPS_MISSED, "np.unique(X[:, j])", "np.linspace(X[:, j].min(), X[:, j].max(), 100)"),
    ("random_weights", M.NO_BIAS_COLUMN, "inputs + 1", "inputs"),
    ("nn_cost", M.BIASES_PENALISED, PENALTY, PENALTY.replace("[:, 1:]", "")),
    ("nn_cost", M.FIRST_ROW_SPARED, PENALTY, PENALTY.replace(":, 1:", "1:")),
    ("nn_cost", M.THETA1_UNPENALISED, "np.sum(Theta1[:, 1:] ** 2) + ", ""),
    ("nn_cost", M.THETA2_UNPENALISED, " + np.sum(Theta2[:, 1:] ** 2)", ""),
    ("nn_cost", M.BIASES_ERASED, "    Y = ", "    Theta1[:, 0] = 0\n    Y = "),
    ("nn_cost", M.MEAN_OVER_OUTPUTS, "h)) / m", "h)) / h.size"),
    ("nn_cost", M.LABELS_NOT_ENCODED, "Y = np.eye(len(Theta2))[y - 1]", "Y = y[:, None]"),
    ("nn_cost", M.OFF_BY_ONE, "Y = np.eye(len(Theta2))[y - 1]", "Y = 1 * (y[:, None] == range(10))"),
    ("backpropagation", M.NO_HIDDEN_SLOPE, " * sigmoid_gradient(z2)", ""),
    ("backpropagation", M.SLOPE_OF_ACTIVATION, "_gradient(z2)", "_gradient(a2[:, 1:])"),
    ("backpropagation", M.SIGMOID_FOR_SLOPE, "_gradient(z2)", "(z2)"),
    ("backpropagation", M.WRONG_COLUMN_DROPPED, "@ Theta2[:, 1:]", "@ Theta2[:, :-1]"),
    ("backpropagation", M.LAST_EXAMPLE_ONLY, "    G1, G2 =", "    d2[:-1] = d3[:-1] = 0\n    G1, G2 ="),
    ("backpropagation", M.BIAS_SLOPES_ZERO, "return G1,", "G1[:, 0] = G2[:, 0] = 0; return G1,"),
    ("backpropagation", M.LAYERS_SWAPPED, "return G1, G2", "return G2, G1"),
    ("nearest_neighbours", M.FARTHEST, "[:, :k]", "[:, -k:]"),
    ("nearest_neighbours", M.MANHATTAN, DISTANCE, "abs(X_new[:, None] - X_train).sum(axis=2)"),
    ("nearest_neighbours", M.SIGNED_DIFFERENCES, "X_train) ** 2)", "X_train))"),
    ("nearest_neighbours", M.SQUARED_TOTAL, " ** 2).sum(axis=2)", ").sum(axis=2) ** 2"),
    ("nearest_neighbours", M.K_IGNORED, ":k]", ":1]"),
    ("nearest_neighbours", M.ONE_TOO_MANY, ":k]", ":k + 1]"),
    ("nearest_neighbours", M.ONE_TOO_FEW, ":k]", ":k - 1]"),
    ("nearest_neighbours", M.NEAREST_SKIPPED, ":k]", "1:k + 1]"),
    ("nearest_neighbours", M.LABELS_AVERAGED, VOTE, "round(labels.mean())"),
    ("nearest_neighbours", M.LARGEST_LABEL, VOTE, "max(labels)"),
    ("nearest_neighbours", M.VOTES_RETURNED, ".argmax()", ".max()"),
    ("nearest_neighbours", M.PLACE_RETURNED, "bincount(labels)", "unique_counts(labels)[1]"),
    ("nearest_neighbours", M.ONE_ROW_ONLY, "X_new[:, None]", "X_new.reshape(1, 1, 3)"),
    ("impurity", M.PURITY, "1 - np.sum(shares", "np.sum(shares"),
    ("impurity", M.SHARES_NOT_SQUARED, "shares**2", "shares"),
    ("impurity", M.COUNTS_NOT_SHARES, " / len(y)", ""),
    ("impurity", M.ERROR_RATE, "np.sum(shares**2)", "shares.max()"),
    ("impurity", M.ENTROPY_SIGN, "1 - np.sum(shares**2)", "shares @ np.log2(shares)"),
    ("best_split", M.SIDES_UNWEIGHTED, WEIGHTED, "impurity(y[left]) + impurity(y[~left])"),
    ("best_split", M.WEIGHTS_SWAPPED, WEIGHTED, re.sub(r"y\[(~?)", r"y[~\1", WEIGHTED)),
    ("best_split", M.ONE_SIDE_ONLY, WEIGHTED, "impurity(y[left])"),
    ("best_split", M.WORST_SPLIT, WEIGHTED, f"-({WEIGHTED})"),
    ("best_split", M.FIRST_FEATURE_ONLY, "    return best", "        return best"),
    ("best_split", M.LAST_FEATURE_ONLY, "  values = ", "  lowest = 9; values = "),
    ("best_split", M.LAST_FEATURE_SKIPPED, "X.shape[1]", "X.shape[1] - 1"),
    ("best_split", M.FIRST_FEATURE_SKIPPED, "X.shape[1]", "1, X.shape[1]"),
    ("best_split", M.BEST_NOT_KEPT, "best, lowest = (j, t), score", "best = j, t"),
    ("best_split", M.MEAN_THRESHOLD, "(values[:-1] + values[1:]) / 2", "[X[:, j].mean()]"),
    ("best_split", M.FEATURE_FROM_1, "(j, t)", "(j + 1, t)"),
    ("best_split", M.SPLIT_ORDER, "(j, t)", "(t, j)"),
    ("precision", M.IS_RECALL, "(y == 0) & (predicted == 1)", "(y == 1) & (predicted == 0)"),
    ("precision", M.OVER_ALL_ROWS, "tp / (tp + fp)", "tp / len(y)"),
    ("precision", M.HITS_NOT_IN_TOTAL, "tp / (tp + fp)", "tp / fp"),
    ("precision", M.RATIO_BRACKETS, "tp / (tp + fp)", "tp / tp + fp"),
    ("precision", M.ALL_AGREEMENTS, "tp / (tp + fp)", "sum(y == predicted) / (tp + fp)"),
    ("precision", M.PERCENTAGE, "tp / (", "100 * tp / ("),
    ("precision", M.DIVIDES_BY_ZERO, " if tp + fp else 0.0", ""),
    ("recall", M.IS_PRECISION, "predicted[y == 1]", "y[predicted == 1]"),
    ("recall", M.IS_ACCURACY, "predicted[y == 1]", "(predicted == y)"),
    ("recall", M.NEGATIVE_CLASS, "predicted[y == 1]", "(1 - predicted)[y == 0]"),
]  # fmt: skip


def functions(source):
    nodes = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    return {node.name: ast.get_source_segment(source, node) for node in nodes}


def needed_for(name):
    """The function, and those that it calls."""
    written = functions(RIGHT)
    found = [written[name]]
    for code in found:
        found += [f for n, f in written.items() if f"{n}(" in code and f not in found]
    return "\n".join(["import numpy as np", *found, ""])


def blamed(report):
    return {n: v.mistakes for n, v in report.verdicts.items() if v.status == Status.WRONG}


@pytest.mark.parametrize(
    ("name", "made", "old", "new"), MISTAKES, ids=[m[1].name for m in MISTAKES]
)
def test_a_mistake_is_named(hand_in, name, made, old, new):
    assert blamed(hand_in((old, new), source=needed_for(name), name="work.py")) == {name: (made,)}


@pytest.mark.parametrize(
    ("style", "edit"),
    [
        ("course_rows.py", (".ravel()", ".ravel('F')")),
        ("course_columns.py", ("l(order='F')", "l()")),
    ],
)
def test_the_gradient_must_be_unrolled_as_the_weights_are(hand_in, style, edit):
    assert blamed(hand_in(edit, source=STYLES[style])) == {"backpropagation": (M.MIXED_ORDER,)}


def test_labels_from_0_are_a_mistake_on_the_courses_own_labels(hand_in):
    report = hand_in(("1, num_labels + 1", "num_labels"), source=STYLES["course_columns.py"])
    assert blamed(report) == dict.fromkeys(["nn_cost", "backpropagation"], (M.OFF_BY_ONE,))


def test_a_fault_costs_only_its_own_function(hand_in):
    report = hand_in(("(1 - g)", "(1 + g)"), ("shares**2", "shares"), source=RIGHT)
    assert set(blamed(report)) == {"sigmoid_gradient", "impurity"}
    assert sum(verdict.works for verdict in report.verdicts.values()) == 8


@pytest.mark.parametrize(
    ("style", "right"), list(zip(STYLES, [10, 10, 4, 3, 4, 5, 5], strict=True))
)
def test_right_work_passes_in_any_style(hand_in, style, right):
    report = hand_in(source=STYLES[style])  # Whatever its file is called.
    assert report.passed and report.exercise == 4 and report.count(Status.RIGHT) == right


def test_seeded_mutations_are_caught():
    trials = checker.trials({"work.py": STYLES["matrices.py"]}, count=2, seed=3)
    assert [caught for _, caught in trials] == [True] * 2


def test_the_references_agree_with_outside_truths():
    case = network.COST.cases[0]
    Theta1, Theta2, *rest = (case[role] for role in network.COST.parameters)
    way1, way2 = (np.random.default_rng(0).normal(size=T.shape) for T in (Theta1, Theta2))
    up, down = (network.cost(Theta1 + e * way1, Theta2 + e * way2, *rest) for e in (1e-5, -1e-5))
    slope = network.gradient(Theta1, Theta2, *rest) @ np.r_[way1.ravel(), way2.ravel()]
    assert slope == pytest.approx((up - down) / 2e-5)
    for case in neighbours.NEIGHBOURS.cases:
        twin = KNeighborsClassifier(case["k"]).fit(case["X_train"], case["y_train"])
        assert np.array_equal(neighbours.predict(**case), twin.predict(case["X_new"]))
    for case in splits.SPLIT.cases:
        for measure in (splits.gini, splits.entropy):
            tree = DecisionTreeClassifier(max_depth=1, criterion=measure.__name__).fit(**case).tree_
            best, second, *_ = sorted(splits.splits(**case, measure=measure))
            assert best[1:] == (tree.feature[0], tree.threshold[0]) and second[0] > best[0] + 0.005
    for case in measures.PRECISION.cases:
        assert measures.precision(**case) == metrics.precision_score(*case.values())
        assert measures.recall(**case) == metrics.recall_score(*case.values())


def test_the_untouched_starter_has_every_signature_and_does_not_pass(hand_in):
    report = hand_in(source=materials.starter(4))
    assert report.exercise == 4 and not report.written and not report.passed
    for task in TASKS:
        assert f"def {task.name}({', '.join(task.parameters)}):" in materials.starter(4)


def test_the_starter_that_was_answered_is_found(tmp_path, solution, hand_in):
    assert hand_in(more=functions(RIGHT)["precision"]).exercise == 3
    (tmp_path / "my_ex3.py").write_text(materials.starter(3), encoding="utf-8")
    (tmp_path / "homework.py").write_text(RIGHT)
    assert report_on(tmp_path).exercise == 4
    (tmp_path / "my_ex3.py").write_text(solution)
    assert report_on(tmp_path).exercise == 3 and report_on(tmp_path, 4).count(Status.RIGHT) == 10
    names = {}
    exec(RIGHT, names)
    assert check(names).exercise == 4


@pytest.mark.parametrize("number", [3, 4])
def test_a_filled_in_notebook_passes(tmp_path, solution, capsys, monkeypatch, number):
    monkeypatch.setattr(materials, "data_file", lambda digits: b"")
    command = ["starter", str(number), "--notebook", "--to", str(tmp_path)]
    assert main(command) == 0
    path = tmp_path / f"my_ex{number}.ipynb"
    notebook, source = json.loads(path.read_text()), {3: solution, 4: RIGHT}[number]
    code, written = [c for c in notebook["cells"] if c["cell_type"] == "code"], functions(source)
    for cell in code:
        cell["source"] = "".join(map(written.pop, functions(cell["source"]))) or cell["source"]
    code[0]["source"] += "\n".join(["\nfrom scipy.optimize import minimize", *written.values()])
    path.write_text(json.dumps(notebook))
    assert main(command) == 0  # It leaves their work alone.
    capsys.readouterr()
    assert main(["check", str(path), "--json"]) == 0
    said = json.loads(capsys.readouterr().out)
    assert said["exercise"] == number and set(said["verdicts"].values()) == {"right"}
    exec("\n".join(cell["source"] for cell in code[:-1]), {"__name__": "__main__"})
    assert capsys.readouterr().out.endswith(f"\n{len(said['verdicts'])} right.\n")


def test_a_report_can_be_printed_to_a_pipe_that_lacks_its_letters(hand_in, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    hand_in(source="def sigmoid(z):\n    return θ\n")
    assert main(["check", str(tmp_path / "my_ex3.py")]) == 1
    assert sys.stdout.buffer.getvalue().decode().count("return θ") == 1
    assert rb"return \u03b8" in sys.stdout.buffer.getvalue()


@pytest.mark.parametrize(("first", "second"), [("precision", "recall"), ("recall", "precision")])
@pytest.mark.parametrize("body", ["raise NotImplementedError", "return 0.5"])
def test_a_measure_made_from_the_other_waits_for_it(hand_in, first, second, body):
    source = f"def {first}(y, predicted):\n    return {second}(predicted, y)\n"
    report = hand_in(source=f"{source}def {second}(y, predicted):\n    {body}\n", name="work.py")
    assert report.verdicts[first].status == Status.WAITING
    assert report.verdicts[first].works


def test_a_raise_left_above_the_work_is_pointed_out(hand_in):
    left = ("    shares =", "    raise NotImplementedError\n    shares =")
    assert "Remove that line" in str(hand_in(left, source=needed_for("impurity"), name="work.py"))


@pytest.mark.parametrize(
    ("parameters", "total", "status"),
    [
        ("a, b", "b", Status.RIGHT),
        ("a, b", "a", Status.SKIPPED),
        ("guess, b", "guess", Status.RIGHT),
        ("real, b", "real", Status.WRONG),
    ],
)
def test_only_a_name_can_put_the_prediction_first(hand_in, parameters, total, status):
    source = f"def precision({parameters}):\n    return ({parameters.replace(',', ' *')}).sum() / {total}.sum()"
    assert hand_in(source=source, name="my_ex4.py").verdicts["precision"].status == status


@pytest.mark.parametrize("task", ["impurity", "sigmoid_gradient"])
def test_a_helper_under_any_name_earns_its_mark(task):
    report = checker.report({"ex4.py": RIGHT.replace(task, "ayuda")})
    assert report.count(Status.RIGHT) == 10 and report.verdicts[task].functions == ("ayuda",)


def test_an_impurity_that_fails_on_small_sides_takes_the_blame():
    shortcut = "    if len(y) < 3: return 0\n    shares ="
    verdicts = checker.report({"ex4.py": RIGHT.replace("    shares =", shortcut)}).verdicts
    assert verdicts["impurity"].status == Status.WRONG and verdicts["best_split"].works


@pytest.mark.parametrize(
    ("task", "old", "new"),
    [
        ("sigmoid", "1 / (1 + np.exp(-z))", "1 / (1 + np.exp(-np.ravel(z)))"),
        ("sigmoid_gradient", "g * (1 - g)", "(g * (1 - g)).T"),
    ],
)
def test_a_wrong_shape_costs_one_mark(task, old, new):
    assert old in RIGHT
    report = checker.report({"ex4.py": RIGHT.replace(old, new)})
    assert set(blamed(report)) == {task} and sum(v.works for v in report.verdicts.values()) == 9


@pytest.mark.parametrize(
    ("result", "said"), [("0, 0", ""), ("Theta1[1:], Theta2", "it returns (5, 4) and (10, 7)")]
)
def test_an_unfinished_backpropagation_costs_only_its_own_mark(result, said):
    source = f"{RIGHT}\ndef backpropagation(Theta1, Theta2, X, y, lam): return {result}\n"
    report = checker.report({"ex4.py": source})
    assert set(blamed(report)) == {"backpropagation"} and said in str(report)


@pytest.mark.parametrize(
    ("line", "by_hand"), [("%run tools.ipynb", []), ("exec(open('tools.py').read())", ["recall"])]
)
def test_names_from_another_file_are_not_called_undefined(line, by_hand):
    recall = "def recall(y, predicted): return np.sum(y * predicted) / max(np.sum(y), 1)"
    files = {"ex4.ipynb": f"{line}\n# %%\n{recall}", "tools.ipynb": "import numpy as np"}
    report = checker.report(files)
    assert not blamed(report) and report.by_hand == by_hand and report.written == 1


@pytest.mark.parametrize("name", ["validation_cost", "cost_nn"])
def test_another_cost_beside_a_right_one_costs_nothing(name):
    extra = f"def {name}(Theta1, Theta2, X, y, lam=0): return np.sum(Theta1 ** 2)"
    report = checker.report({"ex4.py": f"{RIGHT}\n{extra}\n"})
    assert report.count(Status.RIGHT) == 10 and name in report.unchecked
