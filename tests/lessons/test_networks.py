"""Hidden neurons, filters, fooling and borrowing, against SciPy, scikit-learn and nudging."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image
from scipy.signal import correlate2d
from sklearn.linear_model import LogisticRegression

import mlcore
from classlab import catalog
from classlab.figures.text import chance
from classlab.lessons import digits
from classlab.lessons.networks import borrowed, filters, fooling, neurons
from classlab.lessons.trained import Trained
from mlcore.explain import activity


def test_the_neurons_add_up_to_the_networks_answer_and_three_close_the_fence():
    for n in neurons.NEURONS:
        fit, theta = neurons.fit(n), neurons.output(n)
        first, grid = fit.model.unpack(fit.model.theta_)[0], fit.plane.grid
        z = theta[0] + np.tanh(first[:, 0] + grid @ first[:, 1:].T) @ theta[1:]
        assert 1 / (1 + np.exp(-z)) == pytest.approx(fit.pipeline.predict_proba(grid)[:, 1])
        assert chance(fit.pipeline.predict_proba([[0, 0]])[0, 1]) in neurons.scene(n).formula[2][1]
        inner = (z > 0).reshape(fit.plane.side, -1)
        assert (inner.sum() == inner[1:-1, 1:-1].sum() > 0) == (n >= 3)
    assert neurons.prediction().right == "3"


def test_the_map_is_scipys_correlation_and_the_readers_own_first_layer():
    (W, b), reader = filters.chosen(), catalog.pretrained("reader")
    truth = np.maximum(0, correlate2d(filters.seven(), W, "valid") + b)
    for stop, value in enumerate(truth.flat):
        assert filters.scene(stop).formula[2][1] == f"= **{value:.2f}**"
    pooled = truth.reshape(8, 2, 8, 2).max(axis=(1, 3))
    own = activity(reader, digits.unseen().X[0])[0]
    assert np.abs(own - pooled).max(axis=(1, 2)).min() < 1e-5
    widths = (filters.seven() > 0.3).sum(axis=1)
    assert digits.unseen().y[0] == 7 and widths[filters.BAR_ENDS :].max() <= 3 < widths.max() / 2
    assert filters.prediction().right == "The level bar"


def test_the_pixels_slopes_are_those_that_nudging_finds():
    model, digit = fooling.network(), digits.unseen().take(np.array([fooling.victim()]))
    steps, (rival, right) = 1e-2 * np.eye(400), model.class_scores(digit.X)[0].argsort()[-2:]
    change = (model.class_scores(digit.X + steps) - model.class_scores(digit.X - steps)) / 2e-2
    found = fooling.slopes(model, digit.X, digit.y)[0]
    assert right == digit.y[0]
    assert found == pytest.approx(change[:, rival] - change[:, right], abs=1e-3)


def shown(levels):
    """The digit before and after, as the screen gets them."""
    sources = re.findall(r'base64,([^"]*)', fooling.scene(levels).picture)[::2]
    return [np.array(Image.open(io.BytesIO(base64.b64decode(each))), int) for each in sources]


def test_the_network_reads_the_very_pixels_on_the_screen():
    for levels in fooling.LEVELS:
        before, after = shown(levels)
        said = fooling.network().predict(after.T.reshape(1, -1) / 255)[0]
        scene = fooling.scene(levels)
        assert np.abs(after - before).max() == levels and f"says **{said}**" in scene.notice
        assert (said == 4) == (levels < fooling.FAINT) and (said == 9) == (said != 4)
        scores = fooling.network().decision_function(after.T.reshape(1, -1) / 255)[0]
        written = re.findall(r"-?\d+\.\d+", scene.formula[-1][1])
        right, rival = scores[[4, 9]]
        assert list(map(float, written)) == pytest.approx([right, rival, right - rival], abs=0.011)
        data = scene.lab.own.data
        assert scene.lab.figure == f"{np.mean(fooling.network().predict(data.X) == data.y):.1%}"
        assert fooling.accuracy(levels, False) > fooling.accuracy(0) - 0.03


def test_the_change_that_fools_it_is_below_a_just_noticeable_difference():
    def lightness(grey):  # From sRGB to CIELAB's L*.
        light = np.where(grey <= 10, grey / 255 / 12.92, ((grey / 255 + 0.055) / 1.055) ** 2.4)
        return np.where(light > 0.008856, 116 * np.cbrt(light) - 16, 903.3 * light)

    before, after = map(lightness, shown(fooling.prediction().at))
    assert np.abs(after - before).max() < 2.1 and fooling.prediction().right == "Under 5"


def test_borrowed_features_score_as_in_scikit_learn():
    reader = catalog.pretrained("reader")
    for layers in borrowed.LAYERS:
        fit = borrowed.fit(layers)
        peer = LogisticRegression(C=1 / fit.settings.lam, tol=1e-6, max_iter=1000)
        peer.fit(fit.rows.X, fit.rows.y)
        assert fit.held_out == pytest.approx(peer.score(fit.rows.X_held, fit.rows.held.y), abs=0.02)
        assert np.array_equal(fit.rows.origins, borrowed.fit(0).rows.origins)
        assert np.bincount(fit.rows.y).tolist() == [3] * len(borrowed.LETTERS)
    last = reader.unpack(reader.theta_)[-1]
    scores = last[:, 0] + fit.own.data.X @ last[:, 1:].T
    assert scores == pytest.approx(reader.class_scores(borrowed.letters().data.X), abs=1e-3)
    assert isinstance(reader, mlcore.ConvNet) and len(reader.shapes_) == len(borrowed.LAYERS)


@pytest.mark.parametrize("seed", [0, 1])
def test_the_middle_layer_is_best_on_another_split_too(seed):
    settings = borrowed.SETTINGS.but(seed=seed)
    scores = [Trained(settings, borrowed.seen_through(n)).held_out for n in borrowed.LAYERS]
    assert np.argmax(scores) == 2 and scores[2] > scores[0] + 0.2
