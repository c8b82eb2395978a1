import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.signal import correlate

import mlcore
from mlcore import explain
from mlcore.optim.optimizers import Adam, GradientDescent, Momentum


@given(
    hidden=st.lists(st.integers(1, 6), max_size=4),
    activation=st.sampled_from(["sigmoid", "tanh", "relu"]),
    outputs=st.sampled_from(["sigmoid", "softmax"]),
    lam=st.floats(0.1, 10),
    K=st.integers(2, 5),
)
def test_backpropagation_matches_numerical_slopes(hidden, activation, outputs, lam, K):
    X = np.random.default_rng(K).normal(size=(12, 3))
    model = mlcore.NeuralNet(hidden, activation, outputs, lam=lam)
    assert mlcore.gradient_check(model, X, np.arange(12) % K) < 1e-6


@pytest.mark.parametrize(
    "model",
    [
        mlcore.OneVsAll(3),
        mlcore.Softmax(3),
        mlcore.ConvNet((7,), channels=(3, 4), lam=3),
        mlcore.ConvNet((), "tanh", "sigmoid", channels=(2, 2), lam=3),
    ],
    ids=repr,
)
def test_gradients_on_digits_whose_blank_margins_tie_in_pooling(digits, model):
    assert mlcore.gradient_check(model, digits.X[::63], digits.y[::63]) < 1e-6


def test_the_check_catches_a_penalised_bias(iris):
    class Wrong(mlcore.Softmax):
        def gradient(self, theta, X, Y, *more):
            return super().gradient(theta, X, Y) + (theta - self.weights_only(theta)) / 10

    assert mlcore.gradient_check(Wrong(), iris.X, iris.y) > 1e-4


def test_the_first_maps_are_pooled_correlations(digits):
    model = mlcore.ConvNet(epochs=1).fit(digits.X[::50], digits.y[::50])
    bias, image = model.unpack(model.theta_)[0][3, 0], mlcore.as_images(digits.X[7])
    response = correlate(image, model.filters_[3], mode="valid") + bias
    expected = np.maximum(response.reshape(8, 2, 8, 2).max(axis=(1, 3)), 0)
    assert explain.activity(model, digits.X[7])[0][3] == approx(expected, abs=1e-5)


def test_mini_batch_gradients_average_to_the_full_one(iris):
    model = mlcore.Softmax(lam=5).build(4, np.arange(3))
    theta, Y = np.linspace(-1, 1, 15), mlcore.one_hot(iris.y)
    parts = [model.gradient(theta, iris.X[i::3], Y[i::3], m=150) for i in range(3)]
    assert np.mean(parts, axis=0) == approx(model.gradient(theta, iris.X, Y))


def steps(kind, gradients, rate=0.1):
    optimizer = kind(np.zeros(gradients.shape[1]))
    for g in gradients:
        optimizer.step(g.copy(), rate)
    return optimizer.theta


def test_known_steps():
    gradients = np.array([[1.0, -2], [3, 4]])
    assert steps(GradientDescent, gradients) == approx([-0.4, -0.2])
    assert steps(Momentum, gradients) == approx([-0.49, -0.02])
    assert steps(Adam, gradients[:1]) == approx([-0.1, 0.1])


def test_adam_is_algorithm_1_of_the_paper():
    gradients = np.random.default_rng(0).normal(size=(30, 4)) * [1, 1e3, 1e-8, 0]
    theta = m = v = np.zeros(4)
    for t, g in enumerate(gradients, 1):
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        theta = theta - 0.1 * (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
    assert steps(Adam, gradients) == approx(theta, rel=1e-9)


def test_a_linear_models_evidence_is_weight_times_pixel(digits):
    model = mlcore.pretrained("softmax")
    expected = (model.coef_ - model.coef_.mean(axis=0)) * digits.X[9]
    assert explain.evidence(model, digits.X[9]) == approx(expected, abs=1e-6)


def test_nearest_digits(digits):
    distances = np.linalg.norm(digits.X - digits.X[2500], axis=1)
    assert explain.nearest(digits.X, digits.X[2500], 5).tolist() == distances.argsort()[:5].tolist()
