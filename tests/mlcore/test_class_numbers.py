"""Numbers that arrive in an unusual form give the right result, or a sentence."""

from math import copysign

import numpy as np
import pytest
from sklearn import metrics

import mlcore
from mlcore.data import toys

y, P = np.array([0, 1, 1]), np.array([[0.9, 0.1], [0.2, 0.8], [0.3, 0.7]])


def test_labels_may_be_a_column_of_floats_as_in_a_mat_file():
    column = y[:, None].astype(float)
    assert mlcore.log_loss(y[:, None], P) == pytest.approx(metrics.log_loss(y, P))
    assert mlcore.log_loss(column, P) == pytest.approx(metrics.log_loss(y, P))
    assert mlcore.confusion(column, [0, 1, 0], 2).tolist() == [[1, 0], [1, 1]]


@pytest.mark.parametrize("wrong", [[2, 1, 1], [-1, 1, 1], [0.5, 1, 1], list("aba"), [1]])
def test_labels_that_do_not_fit_are_refused(wrong):
    said = "numbers from 0 to 1|labels for"
    with pytest.raises(ValueError, match=said):
        mlcore.log_loss(wrong, P)
    for pair in [(y, wrong), (wrong, y)]:
        with pytest.raises(ValueError, match=said):
            mlcore.confusion(*pair, 2)


def test_a_perfect_log_loss_has_no_minus_sign():
    assert copysign(1, mlcore.log_loss([0, 1], np.eye(2))) == 1


def test_powers_of_whole_numbers_do_not_wrap_around():
    data = mlcore.Dataset(np.array([[1e5], [2e5]]), np.arange(2), ("a", "b"), ("income",))
    features = mlcore.Features(standardize=False, degree=4).fit(data)
    assert features.transform([[100_000]]).tolist() == [[1e5, 1e10, 1e15, 1e20]]


def test_a_new_shape_may_have_more_than_three_classes(monkeypatch):
    monkeypatch.setitem(toys.SHAPES, "corners", (4, lambda t, y: 1j**y))
    assert mlcore.make_toy("corners").class_names == ("A", "B", "C", "D")
