"""Feed-forward and backpropagation, at every position."""

from io import BytesIO

import numpy as np
import pytest
from scipy.io import savemat
from scipy.special import expit, softmax

from classlab import catalog
from classlab.lessons import digits
from classlab.lessons.networks import backprop, feed_forward


def test_each_digit_goes_forward_as_in_the_course():
    model, X = catalog.pretrained("network"), catalog.built_in("digits").X
    Theta1, Theta2 = model.unpack(model.theta_)
    for sample, row in enumerate(digits.samples()):
        a = expit(Theta1 @ np.append(1, X[row]))
        h, scene = expit(Theta2 @ np.append(1, a)), feed_forward.scene(sample)
        assert f"**{h.argmax()}**" in scene.notice
        for (_, numbers), value in zip(scene.formula, (a.max(), h.max()), strict=True):
            assert f"**{value:.3f}**" in numbers
    assert feed_forward.prediction().right == "A good many"


def test_most_hidden_units_are_on_for_several_digits():
    model, data = catalog.pretrained("network"), catalog.built_in("digits")
    Theta1 = model.unpack(model.theta_)[0]
    A = expit(data.X @ Theta1[:, 1:].T + Theta1[:, 0])
    digits_on = sum(A[data.y == k].mean(axis=0) > 0.5 for k in range(10))
    assert np.mean(digits_on >= 2) >= 0.8


def test_each_weights_formula_gives_its_numerical_slope():
    trip = backprop.trip()

    def cost(w, nudge):
        Thetas = [Theta.copy() for Theta in trip.Thetas]
        Thetas[w.layer][w.unit, 1 + w.source] += nudge
        a = expit(Thetas[0] @ np.append(1, trip.X))
        return -np.log(softmax(Thetas[1] @ np.append(1, a)) @ trip.Y[0])

    for w in backprop.WEIGHTS:
        slope, (_, by_rule, by_nudge) = (
            (cost(w, 1e-5) - cost(w, -1e-5)) / 2e-5,
            backprop.scene(w).formula,
        )
        assert trip.deltas[w.layer][w.unit] * trip.values[w.layer][w.source] == pytest.approx(slope)
        assert f"**{slope:.4f}**" in by_rule[1] and f"**{slope:.4f}**" in by_nudge[1]
    assert backprop.prediction().right == "Gentler"


def test_the_courses_weights_score_as_published(shared):
    with (shared / "course/ex3weights.mat").open("rb") as file:
        assert digits.accuracy(digits.read_network(file)) == 0.9752


@pytest.mark.parametrize(
    ("variables", "said"),
    [
        ({"all_theta": np.ones((10, 401))}, "one hidden layer"),
        ({"Theta1": np.ones((3, 5)), "Theta2": np.ones((3, 4))}, "not 4-3-3"),
        ({"Theta1": np.full((3, 401), np.nan), "Theta2": np.ones((10, 4))}, "missing|damaged"),
        ({"X": np.ones((3, 400))}, "holds no model"),
    ],
)
def test_other_weights_are_refused_in_a_sentence(variables, said):
    savemat(file := BytesIO(), variables)
    with pytest.raises(ValueError, match=said):
        digits.read_network(BytesIO(file.getvalue()))
