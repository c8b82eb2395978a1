"""Work as it is found in repositories: old, in classes, at top level, or among other exercises."""

import shutil

import numpy as np
import pytest

from classlab.exercise import Status, check
from mlcore.refusal import Refusal

START = "import numpy as np\nfrom scipy.special import expit\nfrom scipy.optimize import minimize\n"
COST = """
def costFunctionReg(theta, X, y, lam):
    h = expit(X @ theta)
    return -np.mean(np.log(np.where(y, h, 1 - h))) + lam * theta[1:] @ theta[1:] / 2 / len(y)
"""
DESCENT = """
def oneVsAll(X, y, lam):
    A, T = np.insert(X, 0, 1, axis=1), np.zeros((10, X.shape[1] + 1))
    for _ in range(100):
        step = (expit(A @ T.T) - np.eye(10)[y - 1]).T @ A / len(y)
        T[:, 1:] *= 1 - 0.1 * lam / len(y)
        T -= 0.1001 * step
    return T
"""
# Each style: right code, a task that it answers, and an edit that makes that task alone wrong.
STYLES = {
    "Python 2": ("""
def predictOneVsAll(all_theta, X):
\tif not len(X): print "nothing"
        labels = range(1, 10) + [10]
\treturn [labels[np.argmax(all_theta.dot(np.r_[1, X[i]]))] for i in xrange(len(X))]
""", "predict_one_vs_all", "argmax", "argmin"),
    "an older NumPy": ("""
from numpy import *
def gradientReg(theta, X, y, lam):
    error, grad = expit(mat(X) * mat(theta).T) - mat(y, np.float).T, zeros(len(theta))
    for j in range(len(theta)):
        grad[j] = error.T * mat(X)[:, j] + (j > 0) * lam * theta[j]
    return grad / len(y)
""", "gradient", "j > 0", "j > 1"),
    "one classifier, from a column": (COST + """
def logistic_regression(X, y, l=1):
    return minimize(costFunctionReg, np.zeros((X.shape[1], 1)), (X, y, l), "L-BFGS-B").x
""", "one_vs_all", "y, l),", "y, 1),"),
    "the template without its utils": (
        "import utils" + COST.replace("expit", "utils.sigmoid"), "cost", "X @ theta", "-X @ theta"),
    "methods": ("""
class Model:
    def __init__(self, reg_lambda=0):
        self.reg_lambda = reg_lambda
    def gradient(self, X, y):
        penalty = self.reg_lambda * np.r_[0, self.theta[1:]]
        return (X.T @ (expit(X @ self.theta) - y) + penalty) / len(y)
    def fit(self, X, y):
        self.theta = np.zeros(X.shape[1])
        for _ in range(50):
            self.theta -= 0.5 * self.gradient(X, y)
""", "gradient", "+ penalty", "- penalty"),
    "pandas": (COST.replace("X @", "X.values @"), "cost", " / 2", ""),
    "w and b": ("""
def compute_gradient(X, y, w, b, lambda_):
    error = expit(X @ w + b) - y
    return error.mean(), (error @ X + lambda_ * w) / len(y)
""", "gradient", "error.mean()", "error.sum()"),
    "a network at top level": ("""
from scipy.io import loadmat
X, weights = loadmat("ex3data1.mat")["X"], loadmat("ex3weights.mat")
hidden = np.insert(expit(np.insert(X, 0, 1, 1) @ weights["Theta1"].T), 0, 1, 1)
print(np.argmax(hidden @ weights["Theta2"].T, axis=1) + 1)
""", "predict", "expit(np", "(np"),
    "a global that holds the data file": ("""
data = loadmat("ex3data1.mat")
def predictOneVsAll(all_theta, X):
    return (np.c_[np.ones(len(data["X"])), X] @ all_theta.T).argmax(1) + 1
""", "predict_one_vs_all", "np.ones", "np.zeros"),
    "an accuracy that is returned": ("""
def predictOneVsAll(all_theta, X, y):
    return np.mean((np.insert(X, 0, 1, 1) @ all_theta.T).argmax(1) + 1 == y.ravel())
print(predictOneVsAll(all_theta, loadmat("ex3data1.mat")["X"], loadmat("ex3data1.mat")["y"]))
""", "predict_one_vs_all", ".ravel()", ""),
    "an accuracy that is printed": ("""
def evaluate(Theta1, Theta2, X, y):
    hidden = np.insert(expit(np.insert(X, 0, 1, 1) @ Theta1.T), 0, 1, 1)
    print(f"Layers: 3. Right: {np.mean((hidden @ Theta2.T).argmax(1) + 1 == y):.1%}")
""", "predict", "expit(np", "(np"),
    "training at top level": (COST + """
data = loadmat("ex3data1.mat")
X, thetas = np.insert(data["X"], 0, 1, 1), []
for k in range(1, 11):
    thetas.append(minimize(costFunctionReg, 0 * X[0], (X, data["y"].ravel() == k, 1)).x)
""", "one_vs_all", "range(1, 11)", "range(10)"),
    "a comprehension's variable, used again": ("""
fits = [minimize(f, k) for k in range(3)]
X = loadmat("ex3data1.mat")["X"]
A, B = [loadmat("ex3weights.mat")[k] for k in ("Theta1", "Theta2")]
said = np.argmax(np.insert(expit(np.insert(X, 0, 1, 1) @ A.T), 0, 1, 1) @ B.T, 1) + 1
""", "predict", "expit(np", "(np"),
    "a list of the labels": (
        DESCENT.replace("y, lam", "y, labels, lam")
        .replace("np.eye(10)[y - 1]", "(np.c_[y] == labels[:])"),
        "one_vs_all", "T -= 0.1", "T += 0.1"),
    "labels in columns": (
        DESCENT.replace("np.eye(10)[y - 1]", "Y[:, :]").replace("y, lam", "Y, lam")
        .replace("(y)", "(Y)"),
        "one_vs_all", "T -= 0.1", "T += 0.1"),
    "layers by name, or transposed": ("""
def layer(A, W):
    return expit(np.insert(A, 0, 1, 1) @ W)
def predict_nn(W1, W2, X):
    return layer(layer(X, W1), W2).argmax(1) + 1
def feedforward(weights, X):
    return layer(layer(X, weights["Theta1"].T), weights["Theta2"].T)
""", "predict", "argmax", "argmin"),
    "a descent that stops early": (DESCENT, "one_vs_all", "0.1 * lam", "0.3 * lam"),
}  # fmt: skip


@pytest.mark.parametrize("style", STYLES)
def test_a_style_is_right_until_a_mistake_is_made_in_it(hand_in, capfd, style):
    source, task, *edit = STYLES[style]
    report = hand_in(source=START + source)
    assert report.passed and report.verdicts[task].status == Status.RIGHT
    report = hand_in(edit, source=START + source)
    assert [name for name, v in report.verdicts.items() if v.status == Status.WRONG] == [task]
    assert not hasattr(np, "mat") and not capfd.readouterr().err


def test_python_2_is_known_by_its_code_and_not_by_its_prose(hand_in):
    assert "Python 2" in str(hand_in(source=START + COST + 'print "done"'))
    assert "Python 2" not in str(hand_in(source=START + COST + '"""\nprint the cost\n"""'))


def test_another_exercise_counts_only_where_it_is_imported(tmp_path):
    files = {
        "ex2/penalised.py": START + COST,
        "ex3/main.pyw": "import sys\nsys.path.append('../ex2')\nfrom penalised import *",
        "ex5/linear.py": "def cost(theta, X, y, lam):\n    return sum((X @ theta - y) ** 2)",
    }
    for name, code in files.items():
        (tmp_path / "all" / name).parent.mkdir(parents=True)
        (tmp_path / "all" / name).write_text(code)
    zipped = shutil.make_archive(tmp_path / "all", "zip", tmp_path / "all")
    for path in (tmp_path / "all/ex3/main.pyw", tmp_path / "all", zipped):
        report = check(path)
        assert report.passed and report.verdicts["cost"].status == Status.RIGHT
    assert "other exercises: linear.py" in str(report)
    (tmp_path / "all.zip").write_text("not a zip")
    with pytest.raises(Refusal, match="damaged"):
        check(zipped)
