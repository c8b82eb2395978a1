import pytest

from classlab.exercise import check

SOLUTION = """
import math
import numpy as np
from scipy.optimize import minimize

def sigmoid(z):
    return 1 / (1 + np.exp(-z))

def cost(theta, X, y, lam):
    m = len(X)
    h = sigmoid(X @ theta)
    J = np.sum(-y * np.log(h) - (1 - y) * np.log(1 - h)) / m
    return J + lam / (2 * m) * np.sum(theta[1:] ** 2)

def gradient(theta, X, y, lam):
    m = len(X)
    p = sigmoid(X @ theta)
    grad = X.T @ (p - y) / m
    grad[1:] += lam / m * theta[1:]
    return grad

def ones(A):
    return np.c_[np.ones(len(A)), A]

def one_vs_all(X, y, num_labels, lam):
    X = ones(X)
    all_theta = np.zeros((num_labels, X.shape[1]))
    for k in range(num_labels):
        wanted = (y == k + 1).astype(float)
        all_theta[k] = minimize(cost, all_theta[k], (X, wanted, lam), "L-BFGS-B", gradient).x
    return all_theta

def predict_one_vs_all(all_theta, X):
    return np.argmax(ones(X) @ all_theta.T, axis=1) + 1

def feed_forward(Theta1, Theta2, X):
    hidden = sigmoid(ones(X) @ Theta1.T)
    return sigmoid(ones(hidden) @ Theta2.T)

def predict(Theta1, Theta2, X):
    return 1 + feed_forward(Theta1, Theta2, X).argmax(1)

def softmax(Z):
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)
"""


@pytest.fixture
def solution():
    return SOLUTION


@pytest.fixture
def hand_in(tmp_path):
    """Checks a right solution after some (old, new) edits, and with more code at its end."""

    def hand_in(*edits, more="", source=SOLUTION, name="my_ex3.py"):
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        (tmp_path / name).write_text(source + more, encoding="utf-8")
        return check(tmp_path / name)

    return hand_in
