"""Each mistake is made in a student's code, and is named against the function that holds it."""

import re
from pathlib import Path

import pytest

from classlab.exercise import Mistake as M
from classlab.exercise import Status

LOSSES = "-y * np.log(h) - (1 - y) * np.log(1 - h)"
SHRINK = "grad[1:] += lam / m * theta[1:]"
OWN_DESCENT = """
        for _ in range(400):
            slope = X.T @ (sigmoid(X @ all_theta[k]) - wanted) + lam * all_theta[k]
            all_theta[k] -= slope / len(X)
        # minimize"""
BATCHES = """
        for _ in range(80):
            for i in range(0, len(X), {size}):
                rows = X[i:i + {size}], wanted[i:i + {size}]
                all_theta[k] -= 0.3 * gradient(all_theta[k], *rows, lam)
        # minimize"""
NAIVE = ("Z - Z.max(axis=1, keepdims=True)", "Z")
EDITS = {
    "sigmoid": [
        (M.EXPONENT_SIGN, "np.exp(-z)", "np.exp(z)"),
        (M.DENOMINATOR_SIGN, "1 + np.exp(-z)", "1 - np.exp(-z)"),
        (M.NO_BRACKETS, "(1 + np.exp(-z))", "1 + np.exp(-z)"),
        (M.OVERFLOW, "1 / (1 + np.exp(-z))", "np.exp(z) / (1 + np.exp(z))"),
        (M.ONE_NUMBER, "np.exp(-z)", "math.exp(-z)"),
        (M.TRUNCATED, "return 1 / (1 + np.exp(-z))",
         "g = np.zeros_like(z); g[...] = 1 / (1 + np.exp(-z)); return g"),
        (M.NO_RETURN, "return 1 / (1 +", "g = 1 / (1 +"),
    ],
    "cost": [
        (M.BIAS_PENALISED, "theta[1:] ** 2", "theta ** 2"),
        (M.NO_MEAN, "(1 - h)) / m", "(1 - h))"),
        (M.CLIPPED, "h = sigmoid(X @ theta)", "h = sigmoid(X @ theta).clip(0.01, 0.99)"),
        (M.CLIPPED, "np.log(h)", "np.log(np.maximum(h, 0.001))"),
        (M.SMALL_LAMBDA, "J + lam", "J + (lam >= 1) * lam"),
        (M.ROWS_LEFT_OUT, "m = len(X)\n    h", "X, y = X[:1000], y[:1000]; m = len(X)\n    h"),
        (M.NO_HALF, "lam / (2 * m)", "lam / m"),
        (M.COST_SIGN, "J = np.sum", "J = -np.sum"),
        (M.WEIGHT_SKIPPED, "theta[1:] ** 2", "theta[2:] ** 2"),
        (M.WRONG_COUNT, "len(X)\n    h", "len(theta)\n    h"),
        (M.HALVED_MEAN, "(1 - h)) / m", "(1 - h)) / (2 * m)"),
        (M.NO_PENALTY, "return J +", "return J  #"),
        (M.PENALTY_NO_MEAN, "lam / (2 * m)", "lam / 2"),
        (M.PENALTY_TWO_MEANS, "theta[1:] ** 2)", "theta[1:] ** 2) / m"),
        (M.PENALTY_TIMES_M, "lam / (2 * m)", "lam / 2 * m"),
        (M.PENALTY_SIGN, "J + lam", "J - lam"),
        (M.NOT_SQUARED, "theta[1:] ** 2", "theta[1:]"),
        (M.SQUARED_SUM, "theta[1:] ** 2)", "theta[1:]) ** 2"),
        (M.TERM_SIGN, "- (1 - y)", "+ (1 - y)"),
        (M.FIRST_TERM_SIGN, "-y * np", "y * np"),
        (M.ONE_TERM, LOSSES, "-y * np.log(h)"),
        (M.TERMS_SWAPPED, LOSSES, "-y * np.log(1 - h) - (1 - y) * np.log(h)"),
        (M.LOG_10, "np.log(", "np.log10("),
        (M.LOG_2, "np.log(", "np.log2("),
        (M.SQUARED_ERROR, LOSSES, "(h - y) ** 2"),
        (M.NOT_SUMMED, "J = np.sum", "J = "),
        (M.NO_SIGMOID, "h = sigmoid(X @ theta)", "h = X @ theta"),
        (M.EXTRA_ONES, "h = sigmoid(X @", "h = sigmoid(ones(X) @"),
        (M.BROADCAST, "h = sigmoid(X @ theta)", "h = sigmoid(X @ theta.reshape(-1, 1))"),
        (M.BROADCAST, "    J =", "    y = y.reshape(-1, 1)\n    J ="),
        (M.BROADCAST, "    J =", "    y = np.array(y)[:, None]; h = np.array(h)\n    J ="),
        (M.BROADCAST, "J = np.sum", "y, h = np.array(y).ravel(), np.c_[h]; J = m * np.mean"),
        (M.SIGNATURE, "def cost(theta, X, y, lam)", "def cost(theta, X, y)"),
    ],
    "gradient": [
        (M.BIAS_PENALISED, SHRINK, "grad += lam / m * theta"),
        (M.NO_MEAN, "(p - y) / m", "(p - y)"),
        (M.CLIPPED, "p = sigmoid(X @ theta)", "p = sigmoid(X @ theta).clip(0.01, 0.99)"),
        (M.SMALL_LAMBDA, "+= lam", "+= (lam > 0.5) * lam"),
        (M.ERROR_SIGN, "p - y", "y - p"),
        (M.EXTRA_HALF, "+= lam / m", "+= lam / (2 * m)"),
        (M.EXTRA_TWO, "+= lam / m", "+= 2 * lam / m"),
        (M.PENALTY_SUMMED, SHRINK, SHRINK + ".sum()"),
        (M.BIAS_FROZEN, "return grad", "grad[0] = 0\n    return grad"),
        (M.BIAS_DROPPED, "return grad", "return grad[1:]"),
        (M.BIAS_ERASED, "    p = sig", "    w = theta\n    w[0] = 0\n    p = sig"),
        (M.CHANGES_THETA, SHRINK, "temp = theta; temp[0] = 0; grad += lam / m * temp"),
        (M.PENALTY_MISALIGNED, SHRINK, "grad = grad + lam / m * theta[1:]"),
        (M.ELEMENTWISE, "sigmoid(X @ theta)\n    grad = X.T @ (p - y) / m",
         "sigmoid(X * np.c_[theta])\n    grad = np.ravel(X.T * (p - np.c_[y])) / m"),
        (M.EXTRA_SLOPE, "(p - y)", "((p - y) * p * (1 - p))"),
        (M.NO_SIGMOID, "p = sigmoid(X @ theta)", "p = X @ theta"),
        (M.BROADCAST, "p = sigmoid(X @ theta)", "p = sigmoid(X @ theta)[:, None]"),
        (M.BROADCAST, "(p - y)", "(p - y[:, None])"),
        (M.BROADCAST, "    p = sig", "    theta, y = np.c_[theta], np.array(y)\n    p = sig"),
    ],
    "one_vs_all": [
        (M.OFF_BY_ONE, "y == k + 1", "y == k"),
        (M.ONE_UNTRAINED, "in range(num_labels)", "in range(1, num_labels)", "k + 1", "k"),
        (M.NO_ONES, "    X = ones(X)\n", ""),
        (M.ONES_MISCOUNTED, "    X = ones(X)\n", "", "X.shape[1]", "X.shape[1] + 1"),
        (M.ONES_LAST, "X = ones(X)", "X = np.c_[X, np.ones(len(X))]"),
        (M.BACKWARDS, "y == k + 1", "y != k + 1"),
        (M.BIAS_PENALISED, "\n        all_theta[k] = minimize",
         OWN_DESCENT.replace("-=", "-= 0.02 *")),
        (M.ASCENT, "\n        all_theta[k] = minimize", OWN_DESCENT.replace("-=", "+=")),
        (M.SAME_ROWS, "y == k + 1", "y == 1"),
        (M.UNTRAINED, "\n    return all_theta", "\n        return all_theta"),
        (M.UNTRAINED, "all_theta[k] = minimize", "theta = minimize"),
        (M.TRANSPOSED, "return all_theta", "return all_theta.T"),
        (M.NO_PENALTY, "wanted, lam)", "wanted, 0)"),
        (M.NO_PENALTY, "wanted, lam)", "wanted, 0.1)"),
        (M.WEAK_PENALTY, "wanted, lam)", "wanted, lam / len(y))"),
        (M.SMALL_LAMBDA, "wanted, lam)", "wanted, int(lam))"),
        (M.SMALL_LAMBDA, "wanted, lam)", "wanted, max(lam, 1))"),
        (M.SMALL_LAMBDA, "\n        all_theta[k] = minimize",
         OWN_DESCENT.replace("lam * all_theta[k]", "round(lam) * np.r_[0, all_theta[k, 1:]]")),
        (M.ROWS_LEFT_OUT, "(X, wanted, lam)", "(X[:1000], wanted[:1000], lam)"),
        (M.ROWS_LEFT_OUT, "X = ones(X)", "n = min(len(X), 500); X, y = ones(X[:n]), y[:n]"),
        (M.BATCH_PENALTY, "\n        all_theta[k] = minimize", BATCHES.format(size=16)),
        (M.BATCH_PENALTY, "\n        all_theta[k] = minimize", BATCHES.format(size=100)),
        (M.ONE_STEP, "gradient).x", "gradient, options={'maxiter': 1}).x"),
        (M.BIAS_PENALISED, "\n        all_theta[k] = minimize", OWN_DESCENT),
        (M.BROADCAST, ".astype(float)", ".astype(float)[:, None]"),
    ],
    "predict_one_vs_all": [
        (M.OFF_BY_ONE, "axis=1) + 1", "axis=1)"),
        (M.NO_ONES, "ones(X) @ all_theta.T", "X @ all_theta.T"),
        (M.NO_ONES, "ones(X) @ all_theta.T", "X @ all_theta[:, 1:].T"),
        (M.ONES_LAST, "ones(X) @ all_theta.T", "np.c_[X, np.ones(len(X))] @ all_theta.T"),
        (M.ARGMAX_FLAT, ", axis=1) + 1", ") + 1"),
        (M.ROWS_LEFT_OUT, "ones(X) @ all_theta.T", "ones(X[:1000]) @ all_theta.T"),
        (M.ARGMIN, "np.argmax", "np.argmin"),
        (M.ARGMAX_AXIS, "axis=1) + 1", "axis=0) + 1"),
    ],
    "feed_forward": [
        (M.NO_ONES, "ones(X) @ Theta1.T", "np.dot(X, Theta1.T)"),
        (M.ONES_MISCOUNTED, "ones(hidden) @", "hidden @"),
        (M.NO_HIDDEN_ONES, "ones(hidden) @ Theta2.T", "hidden @ Theta2[:, 1:].T"),
        (M.HIDDEN_ONES_LAST, "ones(hidden) @", "np.c_[hidden, np.ones(len(X))] @"),
        (M.ONES_SQUASHED, "sigmoid(ones(X) @ Theta1.T)", "sigmoid(ones(ones(X) @ Theta1.T))",
         "ones(hidden)", "hidden"),
        (M.NO_HIDDEN_SIGMOID, "hidden = sigmoid", "hidden = "),
        (M.NO_OUTPUT_SIGMOID, "return sigmoid(ones", "return (ones"),
        (M.EXPONENT_SIGN, "sigmoid(ones(", "(lambda z: 1 / (1 + np.exp(z)))(ones("),
        (M.SOFTMAX_OUTPUT, "return sigmoid(ones", "return softmax(ones"),
        (M.TRANSPOSED, "Theta2.T)", "Theta2.T).T"),
    ],
    "predict": [
        (M.OFF_BY_ONE, "return 1 + feed", "return feed"),
        (M.MAX_NOT_ARGMAX, "1 + feed", "feed", ".argmax(1)", ".max(1)"),
    ],
    "softmax": [
        (M.OVERFLOW, *NAIVE),
        (M.OVERFLOW, "Z.max(", "Z.mean("),
        (M.OVERFLOW, "Z.max(axis=1, keepdims=True)", "Z[:, :1]"),
        (M.CUT_OFF, NAIVE[0], "np.clip(Z, -500, 500)"),
        (M.SOFTMAX_AXIS, "E.sum(axis=1", "E.sum(axis=0"),
        (M.SOFTMAX_AXIS, "axis=1, keepdims", "axis=0, keepdims"),
        (M.SOFTMAX_WHOLE, "E.sum(axis=1, keepdims=True)", "E.sum()"),
        (M.SOFTMAX_WHOLE, "axis=1, keepdims=True", ""),
        (M.SHIFT_WHOLE, "Z.max(axis=1, keepdims=True)", "np.max(Z)"),
        (M.SHIFT_AXIS, "Z.max(axis=1", "Z.max(axis=0"),
        (M.NO_KEEPDIMS, "E.sum(axis=1, keepdims=True)", "E.sum(axis=1)"),
        (M.SHIFT_NO_KEEPDIMS, "Z.max(axis=1, keepdims=True)", "Z.max(axis=1)"),
        (M.NO_EXP, "np.exp(Z - Z.max(axis=1, keepdims=True))", "Z"),
        (M.NOT_NORMALISED, "return E /", "return E  #"),
    ],
}  # fmt: skip
SINGLE = [(name, made, edits) for name in EDITS for made, *edits in EDITS[name]]


def edit(name, mistake):
    return next(tuple(edits) for made, *edits in EDITS[name] if made == mistake)


def part(solution, name):
    """The solution without the half that has nothing to do with this function."""
    training, network = solution.index("def one_vs_all"), solution.index("def feed_forward")
    if name in ("feed_forward", "predict", "softmax"):
        return solution[:training] + solution[network:]
    return solution if name == "sigmoid" else solution[:network]


def blamed(report):
    return {
        name: set(v.mistakes) for name, v in report.verdicts.items() if v.status == Status.WRONG
    }


@pytest.mark.parametrize(
    ("name", "made", "edits"), SINGLE, ids=[f"{n}-{m.name}" for n, m, _ in SINGLE]
)
def test_a_mistake_is_named_and_only_its_own_function_is_blamed(
    hand_in, solution, name, made, edits
):
    # Only the rest of the work shows that X is not meant to arrive with its ones.
    source = solution if made in (M.NO_ONES, M.ONES_MISCOUNTED) else part(solution, name)
    report = hand_in(*zip(edits[::2], edits[1::2], strict=True), source=source)
    assert blamed(report) == {name: {made}}
    assert not report.passed and made.value[:40] in str(report)


def test_every_mistake_has_a_test():
    others = (Path(__file__).with_name(f"test_{name}.py") for name in ("second_starter", "unusual"))
    text = "".join(path.read_text(encoding="utf-8") for path in others)
    named = {M[name] for name in re.findall(r"\bM(?:istake)?\.(\w+)", text)}
    assert {made for _, made, _ in SINGLE} | named == set(M)


@pytest.mark.parametrize(
    ("name", "made"),
    [
        ("cost", {M.BIAS_PENALISED, M.NO_HALF}),
        ("cost", {M.NO_MEAN, M.PENALTY_NO_MEAN}),
        ("cost", {M.COST_SIGN, M.BIAS_PENALISED, M.PENALTY_TIMES_M}),
        ("cost", {M.BROADCAST, M.NO_HALF}),
        ("gradient", {M.ERROR_SIGN, M.BIAS_PENALISED}),
        ("gradient", {M.NO_MEAN, M.EXTRA_HALF}),
        ("one_vs_all", {M.OFF_BY_ONE, M.ONES_LAST}),
        ("predict_one_vs_all", {M.OFF_BY_ONE, M.ARGMIN}),
        ("feed_forward", {M.NO_HIDDEN_SIGMOID, M.NO_HIDDEN_ONES}),
        ("softmax", {M.SOFTMAX_AXIS, M.OVERFLOW}),
        ("softmax", {M.NO_KEEPDIMS, M.SHIFT_NO_KEEPDIMS}),
    ],
)
def test_mistakes_made_together_are_all_named(hand_in, solution, name, made):
    report = hand_in(*(edit(name, mistake) for mistake in made), source=part(solution, name))
    assert blamed(report) == {name: made}


def test_a_mistake_is_named_through_another_functions_mistake(hand_in):
    report = hand_in(edit("sigmoid", M.EXPONENT_SIGN), edit("cost", M.NO_HALF))
    assert blamed(report) == {"sigmoid": {M.EXPONENT_SIGN}, "cost": {M.NO_HALF}}
    assert report.verdicts["gradient"].status == Status.WAITING
    assert "needs only a right sigmoid" in str(report)


def test_labels_from_0_throughout_are_right(hand_in):
    names = ["one_vs_all", "predict_one_vs_all", "predict"]
    report = hand_in(*(edit(name, M.OFF_BY_ONE) for name in names))
    assert report.count(Status.RIGHT) == 8 and "from 0 to 9" in str(report)


def test_rows_in_digit_order_are_off_by_one_if_they_are_read_in_label_order(hand_in):
    assert blamed(hand_in(("y == k + 1", "y % 10 == k"))) == {"one_vs_all": {M.OFF_BY_ONE}}


def test_an_unknown_mistake_is_wrong_without_a_made_up_name(hand_in):
    report = hand_in(("theta[1:] ** 2", "theta[1:] ** 4"))
    assert blamed(report) == {"cost": set()}
    assert "right when lam is 0" in str(report) and "it should be" in str(report)


@pytest.mark.parametrize(
    ("parameters", "call"),
    [
        ("theta, X, y, lam", "t, X, lam=lam, y=wanted"),
        ("X, y, theta, lam", "X, wanted, t, lam"),
        ("X, y, theta, alpha", "X, wanted, alpha=lam, theta=t"),
        ("theta, X, y, lam, verbose=False", "t, X, wanted, lam, False"),
    ],
)
def test_a_caller_is_not_blamed_for_how_it_calls_a_wrong_function(hand_in, parameters, call):
    report = hand_in(
        ("def gradient(theta, X, y, lam):", f"def gradient({parameters}):"),
        ("grad[1:] += lam /", f"grad[1:] += {'alpha' if 'alpha' in call else 'lam'} /"),
        ("(p - y)", "(y - p)"),
        ('"L-BFGS-B", gradient)', f'"L-BFGS-B", lambda t, *_: gradient({call}))'),
    )
    assert blamed(report) == {"gradient": {M.ERROR_SIGN}}
    assert report.verdicts["one_vs_all"].status == Status.WAITING
