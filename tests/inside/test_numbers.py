"""The numbers on show are the model's own, and scikit-learn's."""

import re

import numpy as np
import pytest
from scipy import signal, stats
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import SVC

import mlcore
from classlab.figures import contours
from classlab.inside import bayes, convnet, forest, neighbours, svm
from classlab.inside.subject import Focus, Subject


def test_neighbours_are_scikit_learns(subject_of, look, birds):
    subject = subject_of("knn", birds, n_neighbors=7)
    distances, rows = (
        NearestNeighbors(n_neighbors=7).fit(subject.rows.X).kneighbors(subject.rows.X_held)
    )
    for row in range(1, 30, 4):
        seen = look(subject, row)
        assert neighbours.voters(seen.focus).rows.tolist() == rows[row].tolist()
        assert all(f"|{i}|{d:.3g}|" in seen.words("vote") for i, d in enumerate(distances[row], 1))
        assert f"|{subject.rows.train.X[rows[row, 0], 3]:g}|" in seen.words("vote")
        most = np.bincount(subject.rows.y[rows[row]]).max()
        assert f"|{subject.names[seen.focus.answer]}|{most} votes|" in seen.words("vote")


def test_neighbours_of_an_earlier_step_are_among_its_own_rows(subject_of, birds):
    last = subject_of("knn", birds)
    model = last.model.rewind(np.array([12]), last.rows.X, last.rows.y)
    focus = Focus(Subject(last.rows.pipeline(model), last.rows), 2)
    nearest = model.neighbours(focus.x[None])[0][0]
    assert np.array_equal(last.rows.X[neighbours.voters(focus).rows], model.X_[nearest])


@pytest.mark.parametrize("images", [False, True])
def test_the_evidence_adds_up_to_the_answer(images, subject_of, look, birds, few_digits):
    subject = subject_of("bayes", few_digits if images else birds, degree=2, var_smoothing=0.05)
    twin = GaussianNB(var_smoothing=0.05).fit(subject.rows.X.astype(float), subject.rows.y)
    for row in range(0, 30, 7):
        seen = look(subject, row)
        joint = twin.predict_joint_log_proba(seen.focus.x[None].astype(float))[0]
        *terms, total = seen.numbers("Why")
        assert total == pytest.approx(joint.max() - joint[seen.focus.rival], abs=0.011)
        assert sum(terms) == pytest.approx(total, abs=0.06)
        prior, evidence, score = np.reshape(seen.numbers("From evidence"), (-1, 3)).T
        assert score == pytest.approx(np.sort(joint)[::-1], abs=0.011)
        assert prior + evidence == pytest.approx(score, abs=0.016)


def points(path):
    return np.array(re.findall(r"(-?[\d.]+) (-?[\d.]+)", path), float) / 360


def test_bell_curves_and_ellipses_are_in_the_datas_own_units(subject_of, iris):
    subject = subject_of("bayes", iris)
    focus, train = Focus(subject, 20, axes=(0, 3)), subject.rows.train
    html = str(bayes.bell_curves(focus, 0, [0, 1, 2]))
    (a, low), (b, high) = np.array(re.findall(r"start: ([\d.]+)%\">([\d.]+)<", html), float)[
        [0, -1]
    ]
    *curves, example = (points(path) for path in re.findall(r' d="([^"]*)"', html))
    ovals = re.findall(r' d="([^"]*)"', bayes.workings(subject.pipeline, focus.plane))

    def own(shares):
        return low + (100 * shares - a) * (high - low) / (b - a)

    assert own(example[0, 0]) == pytest.approx(focus.example.X[0, 0], abs=0.01)
    tallest = 1 / train.X[train.y == 0, 0].std() / np.sqrt(2 * np.pi)
    for k, (curve, oval) in enumerate(zip(curves, ovals, strict=True)):
        X = train.X[train.y == k]
        density = stats.norm.pdf(own(curve[:, 0]), X[:, 0].mean(), X[:, 0].std())
        assert 1 - curve[:, 1] == pytest.approx(0.95 * density / tallest, abs=0.02)
        width = focus.plane.high[0] - focus.plane.low[0]
        assert np.ptp(points(oval)[:, 0]) * width == pytest.approx(4 * X[:, 0].std(), abs=0.01)


def test_the_forests_curve_and_ballot(subject_of, look, few_digits):
    subject = subject_of("forest", few_digits, max_depth=4)
    model, X, y = subject.model, subject.rows.X_held, subject.rows.held.y
    alone, together = forest.accuracies(subject)
    assert alone.tolist() == [model.tree(i).score(X, y) for i in range(7)]
    assert together.tolist() == [model.rewind([i + 1], X, y).score(X, y) for i in range(7)]
    seen = look(subject, 9, tree=5)
    answers = [str(model.tree(i).predict(X[9])[0]) for i in range(7)]
    assert "|".join(answers) in seen.words("Every tree")
    assert f"{model.predict_proba(X[9]).max():.1%}" in seen.words("Every tree")
    assert f"Tree 6 says {answers[5]}" in seen.words("Single")
    assert f"leaf says|{answers[5]}" in seen.words("tree 6")


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_the_svms_pair_is_scikit_learns(kernel, subject_of, look, birds):
    subject = subject_of("svm", birds, kernel=kernel, gamma=0.2, tol=1e-6)
    X, y = subject.rows.X, subject.rows.y
    twin = SVC(kernel=kernel, gamma=0.2, tol=1e-6).fit(X[y != 1], y[y != 1])
    for k, (f, held) in zip((0, 2), svm.training_scores(subject, 0, 2), strict=True):
        assert f == pytest.approx(twin.decision_function(X[y == k]), abs=2e-3)
        assert (f[held] * (k - 1) < 1.002).all() and (f[~held] * (k - 1) > 0.998).all()
    seen = look(subject, 3, first=0, second=2)
    assert f"The {len(twin.support_)} support vectors" in seen.words("of this pair")
    assert f"at {twin.decision_function([seen.focus.x])[0]:+.2f}." in seen.words("by score")
    assert "slice" in seen.words("margin between")
    answer = seen.focus.answer
    duels = [subject.model.pair_score(seen.focus.x, k, answer)[0] for k in {0, 1, 2} - {answer}]
    assert seen.numbers("duels") == pytest.approx(sorted(duels), abs=0.006)


def test_the_slice_passes_through_the_example(subject_of, birds):
    subject = subject_of("tree", birds)
    for row in range(1, 30, 2):
        focus = Focus(subject, row, axes=(1, 3))
        cell = (
            np.abs(focus.own_plane.grid[:, [1, 3]] - focus.example.X[:, [1, 3]])
            .sum(axis=1)
            .argmin()
        )
        step = (focus.plane.high - focus.plane.low) / focus.plane.side
        gaps = np.nan_to_num(np.abs(focus.own_plane.grid[cell] - focus.example.X[0]))
        assert (gaps <= [0, step[0], 0, step[1]]).all()


def test_a_level_line_follows_its_circle():
    down, across = (np.mgrid[:50, :50] + 0.5) / 50
    found = points(contours.level_line(np.hypot(across - 0.4, down - 0.6), 0.3))
    assert np.hypot(*(found - [0.4, 0.6]).T) == pytest.approx(0.3, abs=0.002)
    assert contours.borders(np.array([[0, 1], [2, 2]])) == "M0.0 180.0H360.0M180.0 0.0V180.0"


@pytest.mark.parametrize("kind", ["softmax", "one-vs-all"])
def test_weights_stand_by_their_names_and_add_up(kind, subject_of, look, birds):
    subject = subject_of(kind, birds)
    seen, model = look(subject, 1), subject.model
    for name, shown in [("mass (g)", "mass (g)"), ("island = Dream", "island is Dream")]:
        weights = model.coef_[:, subject.pipeline.features.output_names.index(name)]
        assert "|".join([shown, *(f"{w:+.2f}" for w in weights)]) in seen.words("weights")
    *terms, total = seen.numbers("Why")
    Z = model.class_scores(seen.focus.x)[0]
    assert total == pytest.approx(Z.max() - Z[seen.focus.rival], abs=0.006)
    assert sum(terms) == pytest.approx(total, abs=0.06)


def test_two_classes_add_up_to_the_log_odds_of_logistic_regression(subject_of, look, iris):
    subject = subject_of("one-vs-all", iris.take(np.arange(50, 150)))
    twin = LogisticRegression(tol=1e-8).fit(subject.rows.X, subject.rows.y)
    for row in (2, 20):
        seen = look(subject, row)
        log_odds = twin.decision_function(seen.focus.x[None])[0]
        assert seen.numbers("Why")[-1] == pytest.approx(abs(log_odds), abs=0.03)
    assert "with 5 parameters" in seen.words("logistic regression")


def test_the_diagram_has_the_networks_sizes_and_answer(subject_of, look, iris):
    subject = subject_of("network", iris)
    seen = look(subject, 22)
    words, P = seen.words("layers"), subject.pipeline.predict_proba(iris.X[88])[0]
    assert f"{5 * 12 + 13 * 5 + 6 * 3} parameters" in words
    assert re.search("4 inputs.*12 neurons.*5 neurons.*3 classes", words)
    assert f"{iris.feature_names[2]}:|{iris.X[88, 2]:g}|" in words
    assert f"{iris.class_names[P.argmax()]}: {P.max():.1%}" in words


def test_a_map_is_its_filter_slid_over_the_picture(subject_of, few_digits):
    model, x = subject_of("convnet", few_digits).model, few_digits.X[77]
    biases = model.unpack(model.theta_)[0][:, 0]
    for weights, bias, found in zip(model.filters_, biases, convnet.maps(model, x)[0], strict=True):
        slid = signal.correlate2d(mlcore.as_images(x), weights, "valid")
        assert found == pytest.approx(np.maximum(slid + bias, 0), abs=1e-5)
