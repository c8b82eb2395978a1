"""Code that the checker does not understand is neither called wrong nor passed."""

import pytest

from classlab.exercise import Status

START = "import numpy as np\nfrom scipy.special import expit as sigmoid\n"
UNFORESEEN = {
    "examples in columns": ("cost", "line 4", """
def J(theta, X, y, lam):
    h = sigmoid(theta @ X)
    return -np.mean(np.log(np.where(y, h, 1 - h))) + lam * theta[1:] @ theta[1:] / 2 / len(y)
"""[1:]),
    "an object for each label": ("predict_one_vs_all", "no attribute 'x'", """
def predictOneVsAll(fits, X):
    return np.argmax([fit.x[0] + X @ fit.x[1:] for fit in fits], axis=0) + 1
"""),
    "words for an answer": ("predict_one_vs_all", "could not find the answer", """
def predictOneVsAll(all_theta, X):
    return [f"digit {k + 1}" for k in (all_theta[:, 0] + X @ all_theta[:, 1:].T).argmax(1)]
"""),
    "a parameter of unknown meaning": ("gradient", "what to pass as frozen", """
def gradientReg(theta, X, y, lam, frozen):
    return (1 - frozen) * (X.T @ (sigmoid(X @ theta) - y) + lam * np.r_[0, theta[1:]]) / len(y)
"""),
    "all in one parameter": ("cost", "what its parameters stand for", """
def cost(problem):
    return problem.loss() + problem.penalty()
"""),
}  # fmt: skip


@pytest.mark.parametrize("style", UNFORESEEN)
def test_an_unforeseen_style_is_skipped_with_the_reason(hand_in, style):
    task, said, source = UNFORESEEN[style]
    report = hand_in(source=START + source)
    assert report.verdicts[task].status == Status.SKIPPED and said in str(report)
    assert not report.count(Status.WRONG) and not report.passed


@pytest.mark.parametrize("fault", ["thetta", "-(y == 1)", "(lambda a, b: a)(theta)"])
def test_a_crash_that_no_arguments_would_avoid_is_wrong(hand_in, fault):
    report = hand_in(source=f"{START}def costReg(theta, X, y, reg):\n    return np.sum({fault})")
    assert report.verdicts["cost"].status == Status.WRONG and fault in str(report)


@pytest.mark.parametrize(
    ("task", "lines"),
    [
        ("predict_one_vs_all", "p = np.argmax(X @ all_theta.T, axis=0)"),
        ("one_vs_all", "for _ in range(99):\n    theta += 0.1 * gradient(theta, X, y, 1)"),
        ("one_vs_all", "for k in range(9):\n    w[k] = w[k] + gradient(w[k], X, y == k, 1)"),
    ],
)
def test_work_outside_any_function_is_not_passed_unchecked(hand_in, solution, task, lines):
    report = hand_in(source=solution[: solution.index("def ones")], more=lines)
    assert report.verdicts[task].blocked and not report.passed
    assert report.count(Status.RIGHT) == 3 and f"def {task}(" in str(report)


ELSEWHERE = {
    "a cost in a closure": ("cost", ["cost", "gradient"], """
def objective_for(X, y, lam):
    def objective(t):
        return np.mean(np.logaddexp(0, X @ t) - y * (X @ t)) + lam * t[1:] @ t[1:] / 2 / len(y)
    return objective
def one_vs_all(X, y, num_labels, lam):
    X, start = np.c_[np.ones(len(X)), X], np.zeros(X.shape[1] + 1)
    return [minimize(objective_for(X, y == k + 1, lam), start).x for k in range(num_labels)]
"""),
    "scores, and then an argmax": ("predict_one_vs_all", ["predict_one_vs_all"], """
def scores(all_theta, X):
    return ones(X) @ all_theta.T
def winners(table):
    return table.argmax(1)
"""),
    "outputs, and then an argmax": ("predict", ["predict"], """
def winners(outputs):
    return outputs.argmax(1)
"""),
    "a crash under an unknown name": ("gradient", ["gradient"], """
def pente(theta, X, y, lam):
    return X @ (sigmoid(X @ theta) - y)
"""),
    "a helper that answers nothing": ("predict", [], """
def share_right(labels, y):
    return np.mean(labels == y)
"""),
}  # fmt: skip


@pytest.mark.parametrize("style", ELSEWHERE)
def test_a_task_that_is_done_elsewhere_needs_a_look_by_hand(hand_in, solution, style):
    cut, tasks, more = ELSEWHERE[style]
    report = hand_in(source=solution[: solution.index(f"def {cut}(")], more=more)
    assert report.by_hand == tasks and not report.count(Status.WRONG)
    assert report.passed == (not tasks) == ("look by hand" not in repr(report))


def test_training_that_reloads_its_first_result_is_not_said_to_lack_a_penalty(hand_in, tmp_path):
    kept = str(tmp_path / "theta.npy")
    more = f"""
import os
def one_vs_all(X, y, num_labels, lam):
    if not os.path.exists({kept!r}):
        np.save({kept!r}, _train(X, y, num_labels, lam))
    return np.load({kept!r})
"""
    verdict = hand_in(("def one_vs_all", "def _train"), more=more).verdicts["one_vs_all"]
    assert verdict.blocked and not verdict.mistakes and "in a file" in verdict.details[0]
