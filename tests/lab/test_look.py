"""Colours that stay apart, round ticks, and blurred weights."""

from itertools import combinations

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

import mlcore
from classlab.figures import charts, colours
from classlab.inside import weight_pictures

PAIRS = {
    "classes": colours.PALETTE[:2],
    "split": (colours.TRAINING, colours.HELD_OUT),
    "signs": (colours.POSITIVE, colours.NEGATIVE),
    "marks": (colours.RIGHT, colours.WRONG),
}
# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
VISION = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def lab(code, vision="usual"):
    linear = (VISION[vision] @ (np.array(colours.rgb(code)) / 255) ** 2.2).clip(0, 1)
    x, y, z = np.cbrt(TO_XYZ @ linear / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISION)
def test_each_pair_stays_apart_for_colour_blind_viewers(vision):
    for name, (one, other) in PAIRS.items():
        assert np.linalg.norm(lab(one, vision) - lab(other, vision)) > 25, name


def test_no_two_meanings_share_a_colour_and_all_show_in_both_themes():
    every = [code for pair in PAIRS.values() for code in pair]
    assert min(np.linalg.norm(lab(a) - lab(b)) for a, b in combinations(every, 2)) > 25
    assert all(45 < lab(code)[0] < 75 for code in every)


def test_a_percent_axis_has_whole_and_equal_steps_that_hold_every_value():
    rng = np.random.default_rng(0)
    spans = [(0, 0), (1, 1), (0.985, 0.999), (0.1, 0.95), *np.sort(rng.random((200, 2)) ** 0.2)]
    for low, high in spans:
        line = charts.Line("", [1, 2], [low, high], colours.GREY)
        axis = charts.lines([line], "x", "y", share=True)["yAxis"]
        assert 0 <= axis["min"] <= low <= high <= axis["max"] <= 1
        steps = np.array([axis["min"], axis["max"]]) / axis["interval"]
        assert steps == pytest.approx(steps.round())
        assert 1 <= round(steps[1] - steps[0]) <= 5


def test_blurred_weights_are_a_gaussian_blur_and_resemble_their_digits():
    digits = mlcore.load_digits().take(slice(None, None, 5))
    W = mlcore.OneVsAll().fit(digits.X, digits.y).coef_
    blurred = np.array([weight_pictures.blurred(w) for w in W])
    expected = gaussian_filter(mlcore.as_images(W[3]), weight_pictures.BLUR)
    assert mlcore.as_images(blurred[3])[4:-4, 4:-4] == pytest.approx(expected[4:-4, 4:-4], abs=1e-3)
    means = np.array([digits.X[digits.y == k].mean(axis=0) for k in range(10)])
    assert (blurred @ means.T).argmax(axis=1).tolist() == list(range(10))
    assert len(set(weight_pictures.outlines(digits, range(10)))) == 10
