"""The first chapter's numbers and claims, at every position, against scikit-learn and SciPy."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import binomtest
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import mlcore
from classlab.lessons.first_ideas import (
    bias_variance,
    cross_validation,
    held_out,
    neighbours,
    pixels,
    scaling,
)
from classlab.lessons.trained import rows_of


def said(scene):
    return f"{scene.notice} {scene.formula}"


def test_each_column_is_where_the_course_unrolls_it():
    x = mlcore.load_digits().X[pixels.ROW]
    for c, column in enumerate(x.reshape(20, 20, order="F").T):
        words = said(pixels.scene(c))
        assert f"x[{20 * c}] to x[{20 * c + 19}]" in words and f"**{column.max():z.2f}**" in words
    assert pixels.prediction().right == "20 places"


def test_the_tree_memorises_at_any_noise_and_only_held_out_points_show_it():
    for noise in held_out.NOISES:
        fit, words = held_out.tree(noise), said(held_out.scene(noise))
        rows = fit.rows
        peer = DecisionTreeClassifier(random_state=0).fit(rows.X, rows.y)
        right = int(np.sum(fit.model.predict(rows.X_held) == rows.held.y))
        low, high = binomtest(right, 80).proportion_ci(method="wilson")
        assert fit.training == peer.score(rows.X, rows.y) == 1
        # Trees that settle equally good splits differently part ways on a few points.
        assert fit.held_out == pytest.approx(peer.score(rows.X_held, rows.held.y), abs=0.07)
        assert f"{right} / 80" in words and f"**{80 - right}**" in words
        assert f"{low:.0%} to {high:.0%}" in words
    assert held_out.prediction().right == "100%"


@pytest.mark.parametrize("k", neighbours.KS)
def test_the_votes_the_map_and_the_scores_are_scikit_learns(k):
    fit, scene, point = neighbours.fit(k), neighbours.scene(k), neighbours.ringed()
    rows, cells = fit.rows, slice(None, None, 37)
    peer = KNeighborsClassifier(k).fit(rows.train.X, rows.y)
    here = rows.held.X[[point]]
    assert np.allclose(neighbours.shares(k)[cells], peer.predict_proba(fit.plane.grid[cells]))
    assert scene.lab.figure == f"{peer.score(rows.held.X, rows.held.y):.2%}"
    assert f"{peer.score(rows.train.X, rows.y):.2%}" in scene.picture
    assert f"**{peer.kneighbors(here)[0].max():.2f}**" in said(scene)
    assert all(f"**{p:.3f}**" in said(scene) for p in peer.predict_proba(here)[0])
    assert ("is right" in scene.notice) == (peer.predict(here)[0] == rows.held.y[point])


def test_the_largest_k_is_every_point_and_the_best_lies_between():
    scores = [neighbours.fit(k).held_out for k in neighbours.KS]
    assert neighbours.KS[-1] == len(neighbours.fit(1).rows.y)
    assert neighbours.prediction().right == "One colour"
    assert max(scores) > max(scores[0], scores[-1]) + 0.05


@pytest.mark.parametrize("standardised", [False, True])
def test_scaling_shares_out_the_distance_as_scikit_learn_does(standardised):
    rows, scene = scaling.fit(False).rows, scaling.scene(standardised)
    scaler = StandardScaler(with_mean=standardised, with_std=standardised).fit(rows.X)
    X, X_held = scaler.transform(rows.X), scaler.transform(rows.X_held)
    peer = KNeighborsClassifier().fit(X, rows.y)
    squares = [pdist(X[:, [j]], "sqeuclidean").sum() for j in (0, 1)]
    assert scaling.say(standardised) == pytest.approx(squares / np.sum(squares))
    # Masses are round numbers, so a few penguins have equally near neighbours.
    score = scaling.fit(standardised).held_out
    assert score == pytest.approx(peer.score(X_held, rows.held.y), abs=0.011)
    assert f"**{peer.kneighbors(X_held[[scaling.ringed()]])[0].min():.2f}**" in said(scene)
    assert ("is right" in scene.notice) == standardised
    assert scaling.prediction().right == "It rises"


def test_the_bill_and_not_the_mass_tells_adelie_from_chinstrap():
    rows = scaling.fit(True).rows
    bill, mass = np.abs(rows.X[rows.y == 0].mean(axis=0) - rows.X[rows.y == 1].mean(axis=0))
    assert bill > 1.5 and mass < 0.2


def test_each_round_is_scikit_learns_cross_validation():
    data = rows_of(cross_validation.SETTINGS).train
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier())
    scores = cross_val_score(
        peer, data.X, data.y, cv=mlcore.folds(data.y, seed=cross_validation.SETTINGS.seed)
    )
    for number, score in enumerate(scores, 1):
        scene = cross_validation.scene(number)
        for figure in (f"{score:.0%}", f"{scores[:number].mean():.2%}", round(20 - 20 * score)):
            assert f"**{figure}**" in said(scene)
        assert scene.lab.figure == f"{scores.mean():.2%}"
    assert np.ptp(scores) > 0.099 and cross_validation.prediction().right == "10 or more"


def test_the_truth_is_what_a_great_many_points_show():
    many = mlcore.make_toy("moons", 400_000, bias_variance.SETTINGS.noise)
    axes = bias_variance.ACROSS, bias_variance.UP
    spans, side = [(axis.low, axis.high) for axis in axes], bias_variance.CELLS
    a, b = (np.histogram2d(*many.X[many.y == k].T, side, spans)[0].T[::-1].ravel() for k in (0, 1))
    p, weights = bias_variance.truth()
    assert np.abs(weights - (a + b) / (a + b).sum()).sum() < 0.06
    assert np.abs(p - b / np.maximum(a + b, 1)) @ weights < 0.015


def test_the_error_is_bias_squared_plus_variance_at_every_degree():
    p, weights = bias_variance.truth()
    for degree in bias_variance.DEGREES:
        H, words = bias_variance.answers(degree), said(bias_variance.scene(degree))
        total = np.mean([np.average((h - p) ** 2, weights=weights) for h in H])
        variance = np.average(H.var(axis=0), weights=weights)
        assert f"{total - variance:.4f} + {variance:.4f} = **{total:.4f}**" in words
        assert ("**variance**" in words) == (variance > total / 2)
    stiff, *_, loose = bias_variance.errors()
    assert stiff.bias > 3 * loose.bias and loose.variance > 3 * stiff.variance
    assert bias_variance.prediction().right == "One in between"
