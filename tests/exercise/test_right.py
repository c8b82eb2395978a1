"""Right solutions, written in many ways. Each replaces some functions of the usual one."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlcore
from classlab.exercise import Status
from classlab.exercise.ex3 import reference

WAYS = {
    "the usual way": "",
    "loops over numbers, with lists": """
def sigmoid(z):
    return 1 / (1 + math.exp(-z))
def score(theta, row):
    return sigmoid(sum(t * x for t, x in zip(theta, row)))
def cost(theta, X, y, lam):
    total = 0
    for row, label in zip(X, y):
        total -= math.log(score(theta, row) if label == 1 else 1 - score(theta, row))
    return (total + lam / 2 * sum(t * t for t in theta[1:])) / len(y)
def gradient(theta, X, y, lam):
    errors = [score(theta, row) - label for row, label in zip(X, y)]
    return [(sum(e * row[j] for e, row in zip(errors, X)) + (j > 0) * lam * theta[j]) / len(y)
            for j in range(len(theta))]
def feed_forward(Theta1, Theta2, X):
    hidden = [[score(unit, [1, *row]) for unit in Theta1] for row in X]
    return [[score(unit, [1, *row]) for unit in Theta2] for row in hidden]
def predict(Theta1, Theta2, X):
    return [row.index(max(row)) + 1 for row in feed_forward(Theta1, Theta2, X)]
def softmax(Z):
    rows = [[math.exp(z - max(row)) for z in row] for row in Z]
    return [[e / sum(row) for e in row] for row in rows]
""",
    "reshaped into columns": """
def cost(theta, X, y, lam):
    theta, y = theta.reshape(-1, 1), y.reshape(-1, 1)
    h = sigmoid(X @ theta)
    loss = -y.T @ np.log(h) - (1 - y).T @ np.log(1 - h)
    return (loss + lam / 2 * theta[1:].T @ theta[1:]) / len(y)
def gradient(theta, X, y, lam):
    theta, y = theta.reshape(-1, 1), y.reshape(-1, 1)
    return (X.T @ (sigmoid(X @ theta) - y) + lam * np.vstack([[0], theta[1:]])) / len(y)
def one_vs_all(X, y, num_labels, lam):
    rows = []
    for label in range(1, num_labels + 1):
        theta = np.zeros((X.shape[1] + 1, 1))
        for _ in range(300):
            theta -= 0.5 * gradient(theta, ones(X), (y == label) * 1, lam)
        rows.append(theta)
    return rows
def predict_one_vs_all(all_theta, X):
    return (all_theta @ ones(X).T).argmax(axis=0).reshape(-1, 1) + 1.0
""",
    "expecting columns": """
def cost(theta, X, y, lam):
    h = sigmoid(X @ theta)
    J = -y.T @ np.log(h) - (1 - y).T @ np.log(1 - h) + lam / 2 * np.sum(theta[1:, :] ** 2)
    return J[0, 0] / len(y)
def gradient(theta, X, y, lam):
    return (X.T @ (sigmoid(X @ theta) - y) + lam * np.vstack([[0], theta[1:]])) / len(y)
def one_vs_all(X, y, num_labels, lam):
    T = np.zeros((X.shape[1] + 1, num_labels))
    for k in range(num_labels):
        for _ in range(200):
            T[:, [k]] -= gradient(T[:, [k]], ones(X), y[:, :] == k + 1, lam)
    return T.T
""",
    "np.matrix, with y as a column throughout": """
def cost(theta, X, y, lam):
    theta, X, y = np.matrix(theta), np.matrix(X), np.matrix(y)
    h = sigmoid(X * theta.T)
    both = np.multiply(-y, np.log(h)) - np.multiply(1 - y, np.log(1 - h))
    return both.sum() / len(X) + lam / (2 * len(X)) * np.power(theta[:, 1:], 2).sum()
def gradient(theta, X, y, lam):
    theta, X, y = np.matrix(theta), np.matrix(X), np.matrix(y)
    grad = (X.T * (sigmoid(X * theta.T) - y)).T / len(X)
    grad[:, 1:] += lam / len(X) * theta[:, 1:]
    return np.array(grad).ravel()
def one_vs_all(X, y, num_labels, lam):
    start, y = np.zeros(X.shape[1] + 1), y.reshape(-1, 1)
    return np.matrix([minimize(cost, start, (ones(X), 1 * (y == k + 1), lam), "TNC", gradient).x
                      for k in range(num_labels)])
def predict_one_vs_all(all_theta, X):
    return np.argmax(sigmoid(np.matrix(ones(X)) * np.matrix(all_theta).T), axis=1) + 1
""",
    "changing its inputs": """
def gradient(theta, X, y, lam):
    grad = X.T @ (sigmoid(X @ theta) - y)
    theta = np.r_[0, theta[1:]]
    X[:] = 0
    return (grad + lam * theta) / len(y)
def one_vs_all(X, y, num_labels, lam):
    slope = lambda theta, X, *rest: gradient(theta, X.copy(), *rest)
    return [minimize(cost, np.zeros(X.shape[1] + 1), (ones(X), 1 * (y == k + 1), lam), "CG", slope,
                     options={"maxiter": 50, "disp": True}).x for k in range(num_labels)]
def softmax(Z):
    Z -= Z.max(axis=1)[:, None]
    np.exp(Z, out=Z)
    Z /= Z.sum(axis=1)[:, None]
    return Z
""",
    "epsilons and clipping": """
def sigmoid(z):
    return 1 / (1 + np.exp(-np.clip(z, -30, 30)))
def cost(theta, X, y, lam):
    h = sigmoid(X @ theta)
    J = -np.mean(y * np.log(h + 1e-5) + (1 - y) * np.log(1 - h + 1e-5))
    return J + lam * (theta[1:] @ theta[1:]) / 2 / len(y)
def softmax(Z):
    E = np.exp(Z - Z.max(1)[:, None]).astype("float32")
    return E / (E.sum(-1, keepdims=True) + 1e-9)
""",
    "libraries": """
from scipy.special import expit as sigmoid, softmax as theirs
softmax = lambda Z: theirs(Z, axis=1)
def gradient(theta, X, y, lam):
    steps = np.eye(len(theta)) * 1e-4
    return np.array([cost(theta + s, X, y, lam) - cost(theta - s, X, y, lam) for s in steps]) / 2e-4
def one_vs_all(X, y, num_labels, lam):
    from sklearn.linear_model import LogisticRegression
    fits = [LogisticRegression(C=1 / lam).fit(X, y == k + 1) for k in range(num_labels)]
    return np.array([np.r_[fit.intercept_, fit.coef_[0]] for fit in fits])
""",
    "cost and gradient together, with other parameters": """
plain = cost
def cost(theta, X, y, lambda_=0, verbose=False):
    return plain(theta, X, y, lambda_), gradient(X, y, theta, lambda_)
usual = gradient
def gradient(X, y, theta, lam):
    return usual(theta, X, y, lam)
def one_vs_all(X, y, K, lam):
    start = np.zeros(X.shape[1] + 1)
    return np.vstack([minimize(cost, start, (ones(X), 1 * (y == k), lam), jac=True).x
                      for k in range(1, K + 1)])
""",
    "digits rather than labels": """
by_label = one_vs_all
def one_vs_all(X, y, num_labels, lam):
    y[y == 10] = 0
    return by_label(X, y + 1, num_labels, lam)
def predict_one_vs_all(all_theta, X):
    return (ones(X) @ all_theta.T).argmax(axis=1)
def predict(Theta1, Theta2, X):
    return (feed_forward(Theta1, Theta2, X).argmax(axis=1) + 1) % 10
""",
    "a vectorised sigmoid": """
@np.vectorize
def sigmoid(z):
    return 1 / (1 + math.exp(-z)) if z > 0 else math.exp(z) / (1 + math.exp(z))
""",
}
DESCENT = """
def one_vs_all(X, y, num_labels, lam):
    rng = np.random.default_rng(0)
    T = rng.normal(0, {spread}, (num_labels, X.shape[1] + 1))
    for k in range(num_labels):
        for _ in range({steps}):
            T[k] -= {rate} * gradient(T[k], ones(X), 1 * (y == k + 1), lam)
    return T
"""
for rate, steps, spread in [
    (0.001, 100, 0),
    (0.03, 100, 0.01),
    (0.25, 200, 1),
    (1, 50, 0),
    (3, 200, 0),
]:
    WAYS[f"{steps} steps of {rate}"] = DESCENT.format(rate=rate, steps=steps, spread=spread)
BATCHES = """
def one_vs_all(X, y, num_labels, lam):
    rng, X = np.random.default_rng(0), ones(X)
    T = np.zeros((num_labels, X.shape[1]))
    for k in range(num_labels):
        for epoch in range(20):
            order = rng.permutation(len(X))
            for i in range(0, len(X), {size}):
                rows = order[i:i + {size}]
                share = lam * len(rows) / len(X)
                T[k] -= {rate} * gradient(T[k], X[rows], y[rows] == k + 1, share)
    return T
"""
WAYS["mini-batches"] = BATCHES.format(size=32, rate=0.3)
for limit in (1e-7, 1e-4):
    WAYS[f"h clipped at {limit}"] = f"""
def cost(theta, X, y, lam):
    h = np.clip(sigmoid(X @ theta), {limit}, 1 - {limit})
    return (lam / 2 * theta[1:] @ theta[1:] - y @ np.log(h) - (1 - y) @ np.log(1 - h)) / len(y)
"""


@pytest.mark.parametrize("way", WAYS)
def test_a_right_solution_passes(hand_in, way):
    report = hand_in(more=WAYS[way])
    assert report.count(Status.RIGHT) == 8 and report.passed and not report.trouble


def test_the_right_answers_are_the_published_ones():
    X = np.column_stack([np.ones(5), np.arange(1, 16).reshape(3, 5).T / 10])
    case = np.array([-2, -1, 1, 2]), X, np.array([1, 0, 1, 0, 1]), 3
    assert reference.cost(*case) == pytest.approx(2.534819, abs=1e-6)
    published = [0.146561, -0.548558, 0.724722, 1.398003]
    assert reference.gradient(*case) == pytest.approx(published, abs=1e-6)


def test_the_right_predictions_score_as_the_courses_network_does(shared, digits):
    Thetas = mlcore.io.course.to_thetas(mlcore.load(shared / "course/ex3weights.mat"))
    assert np.mean(reference.predict(*Thetas, digits.X) % 10 == digits.y) == 0.9752


@given(st.integers(0, 1000), st.floats(0, 10))
def test_the_right_gradient_is_the_slope_of_the_right_cost(seed, lam):
    rng = np.random.default_rng(seed)
    theta, direction = rng.normal(size=(2, 4))
    rest = rng.normal(size=(9, 4)), rng.integers(0, 2, 9), lam
    slope = mlcore.gradcheck.numerical_slope(lambda t: reference.cost(t, *rest), theta, direction)
    assert reference.gradient(theta, *rest) @ direction == pytest.approx(slope, abs=1e-5)
