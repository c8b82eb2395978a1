import numpy as np
import pytest
from scipy.ndimage import map_coordinates

import mlcore
from mlcore.handwriting import augment, distort, generate, widen
from mlcore.handwriting.styles import skeleton
from scripts.non_digits import non_digits
from scripts.plain_shapes import plain_shapes


def test_sampling_agrees_with_scipy(digits):
    places = np.random.default_rng(0).uniform(-3, 23, (2, 4, 400))
    X = digits.X[::1250]
    sharp = augment._SHARPEN @ X.reshape(4, 20, 20) @ augment._SHARPEN.T
    expected = [map_coordinates(sharp[i], places[:, i] + 1, order=1) for i in range(4)]
    np.testing.assert_allclose(augment._sample(X, places), expected, atol=1e-9)


def test_distortion_changes_the_pixels_and_keeps_the_digit(reader, digits):
    X, y = digits.X[::5], digits.y[::5]
    change = [np.abs(distort(X, np.random.default_rng(0), s) - X).mean() for s in (0, 0.5, 1)]
    assert change[0] < 0.02 < change[1] < change[2]
    assert reader.score(distort(X, np.random.default_rng(0)), y) > 0.97


def test_a_skeleton_passes_through_its_knots_and_keeps_its_corners():
    knots, curve, _ = skeleton("0,0 6,0! 6,8 | 0,4 2,4")
    path = curve @ knots
    assert all(np.isclose(path, knot).all(axis=1).any() for knot in knots)
    x, y = path.T
    assert (np.isclose(y, 0) | np.isclose(x, 6) | (np.isclose(y, 4) & (x <= 2))).all()


def test_generated_digits_are_balanced_and_legible_to_a_model_of_mnist_alone(digits):
    X, y = generate(3000, np.random.default_rng(0))
    assert np.bincount(y).min() > 240
    assert X.sum(axis=1).mean() == pytest.approx(digits.X.sum(axis=1).mean(), rel=0.15)
    table = mlcore.confusion(y, mlcore.pretrained("network").predict(X), 10)
    assert np.array_equal(np.argmax(table, axis=1), np.arange(10))
    assert generate(0, np.random.default_rng(0))[0].shape == (0, 400)


def test_widen_keeps_the_rows_adds_no_class_and_follows_its_seed(digits):
    X, y = digits.X[:1000:5], digits.y[:1000:5]
    wide, labels = widen(X, y, seed=1)
    assert np.array_equal(wide[:200], X) and np.array_equal(labels[:400], np.tile(y, 2))
    assert len(wide) == len(labels) > 400 and set(labels) == {0, 1}
    assert np.array_equal(wide, widen(X, y, seed=1)[0])
    assert not np.array_equal(wide[200:400], widen(X, y, seed=2)[0][200:400])


def test_widen_refuses_what_is_not_digits(iris, digits):
    with pytest.raises(ValueError, match="400 pixels"):
        widen(iris.X, iris.y)
    with pytest.raises(ValueError, match="0 to 9"):
        widen(digits.X[:2], [1, 10])


def test_non_digits_are_seeded_rows_with_ink(digits):
    first, second = (
        np.vstack([non_digits(300, digits.X, rng), plain_shapes(900, rng)])
        for rng in map(np.random.default_rng, [0, 0])
    )
    assert first.shape == (1200, 400) and first.sum(axis=1).min() > 5
    assert np.array_equal(first, second)
