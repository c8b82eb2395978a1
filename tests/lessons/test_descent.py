"""The second chapter's numbers and claims, at every position, against outside truths."""

import re

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

import mlcore
from classlab import catalog
from classlab.lessons import digits
from classlab.lessons.descent import (
    cost,
    iris,
    one_vs_all,
    paths,
    regularisation,
    surface,
    tumours,
    vectorising,
)
from classlab.lessons.descent import softmax as petals
from classlab.lessons.trained import rows_of, trained
from mlcore import iris_lesson


def said(scene):
    return f"{scene.notice} {scene.formula}"


def logistic(C, **more):
    return LogisticRegression(C=C, solver="newton-cholesky", tol=1e-10, **more)


def loss(cells, w):
    z = cells.X @ np.atleast_1d(w) + cells.bias
    return np.mean(np.logaddexp(0, z) - cells.y * z)


@pytest.mark.parametrize("columns", [(0,), (4, 5)])
def test_the_bottom_of_a_bowl_is_scikit_learns_optimum(columns):
    cells = tumours.bowl(*columns)
    peer = logistic(np.inf).fit(cells.X, cells.y)
    assert cells.best == pytest.approx(peer.coef_[0], abs=2e-3)
    assert cells.lowest == pytest.approx(log_loss(cells.y, peer.predict_proba(cells.X)), abs=1e-6)
    assert cells.lowest == pytest.approx(loss(cells, cells.best))
    assert cells.fit.rows.train.class_names[tumours.MALIGNANT] == "malignant"


def test_the_slope_is_the_numerical_one_and_points_to_the_bottom():
    cells = tumours.bowl(tumours.RADIUS)
    for w in cost.WEIGHTS:
        words, slope = said(cost.scene(w)), (loss(cells, w + 1e-5) - loss(cells, w - 1e-5)) / 2e-5
        for figure in (f"{loss(cells, w):.4f}", f"{slope:.4f}", f"{expit(w + cells.bias):.3f}"):
            assert f"**{figure}**" in words
        assert ("larger" in words) == (w < cells.best[0])
    assert cost.prediction().right == "It falls, then rises"


def test_the_loop_and_the_matrix_product_agree():
    assert vectorising.race().gap < 1e-12


@pytest.mark.parametrize("name", surface.STYLES)
def test_from_every_start_a_path_is_that_of_scikit_learns_optimiser(name):
    cells, w = paths.valley(), np.array(paths.STARTS, float)
    peer = {
        "gd": SGDOptimizer([w], paths.RATE, momentum=0, nesterov=False),
        "momentum": SGDOptimizer([w], paths.RATE, momentum=0.9, nesterov=False),
        "adam": AdamOptimizer([w], paths.RATE),
    }[name]
    ways = [paths.path(name, start) for start in paths.STARTS]
    W, J = np.array([way.W for way in ways]), np.array([way.J for way in ways])
    for step in range(paths.STEPS + 1):
        assert np.allclose(W[:, step], w, atol=1e-4)
        peer.epsilon = 1e-8 * (1 - 0.999 ** (step + 1)) ** 0.5  # Its Adam adds ε before correcting.
        peer.update_params([w], [(expit(w @ cells.X.T + cells.bias) - cells.y) @ cells.X / 455])
    assert J[7] == pytest.approx([loss(cells, point) for point in W[7]])
    for axis, values in zip((paths.ACROSS, paths.UP), W.T, strict=True):
        assert axis.low < values.min() and values.max() < axis.high
    # The prediction holds wherever the student has chosen to start.
    assert ((np.diff(J) > 0).any(axis=1) == (name != "gd")).all()
    assert name == "gd" or (J[:, paths.STEPS] < (1 + surface.NEAR) * cells.lowest).all()
    assert surface.prediction().right == "Overshoot, then return"


def test_each_steps_sums_add_up_and_its_lines_are_where_h_is_a_half():
    for step in range(paths.STEPS + 1):
        scene = surface.scene(step, paths.FIRST, True)
        for i, (name, (_, sums)) in enumerate(zip(surface.STYLES, scene.formula[1:], strict=True)):
            way, numbers = paths.path(name, paths.FIRST), sums.replace("− 0", "+ -0")
            w, *terms, after = map(float, re.findall(r"-?\d+\.\d+", numbers))
            moves = [lambda g: g, lambda b, v, g: b * v + g, lambda mean, root: mean / root]
            assert w - paths.RATE * moves[i](*terms) == pytest.approx(after, abs=0.02)
            assert f"{way.J[step]:.4f}" in scene.picture
            assert scene.plot.moves["z"][i][-1] == pytest.approx(way.J[step], abs=5e-5)
            ends = surface.boundary(way.W[step])
            assert ends @ way.W[step] + paths.valley().bias == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("lam", regularisation.LAMBDAS)
def test_each_lambda_has_scikit_learns_cost_and_only_a_free_bias_keeps_the_share(lam):
    fit, scene = regularisation.fit(lam), regularisation.scene(lam)
    X, y = fit.rows.X, fit.rows.y
    peers = [logistic(1 / lam).fit(X, y == k) for k in range(3)]
    J = sum(
        log_loss(y == k, peer.predict_proba(X)) + lam / (2 * len(y)) * np.sum(peer.coef_**2)
        for k, peer in enumerate(peers)
    )
    answers = np.argmax([peer.decision_function(fit.rows.X_held) for peer in peers], axis=0)
    assert fit.figures.cost == pytest.approx(J, abs=5e-5)
    assert scene.lab.figure == f"{np.mean(answers == fit.rows.held.y):.2%}"
    assert ("overfitting" in scene.notice, "underfitting" in scene.notice) == (lam < 0.1, lam > 100)

    ones, (free, penalised) = np.insert(X, 0, 1, axis=1), regularisation.mean_answers(lam)
    peer = logistic(1 / lam, fit_intercept=False).fit(ones, y == 1)
    assert free == pytest.approx(np.mean(y == 1), abs=3e-4)
    assert penalised == pytest.approx(peer.predict_proba(ones)[:, 1].mean(), abs=5e-4)


def test_regularisation_helps_and_its_evidence_is_not_equal_figures():
    prediction = regularisation.prediction()
    assert prediction.right == "It rises"
    for fit in map(regularisation.fit, (regularisation.LAMBDAS[0], prediction.at)):
        assert fit.training != fit.held_out
    free, penalised = regularisation.mean_answers(100.0)
    assert penalised > free + 0.1
    assert f"<b>{penalised:.1%}</b>" in regularisation.LESSON.asides[0].html()


def test_ten_classifiers_answer_as_the_courses_formula_does():
    data, model = catalog.built_in("digits"), catalog.pretrained("one-vs-all")
    for sample, row in enumerate(digits.samples()):
        h, scene = expit(model.coef_ @ data.X[row] + model.intercept_), one_vs_all.scene(sample)
        assert f"**{h.argmax()}**" in scene.notice and f"{h.sum():.0%}" in scene.notice
        assert ("is right" in scene.notice) == (h.argmax() == data.y[row])
        assert f"**{h.max():.3f}**" in said(scene) and data.y[row] == sample % 10
        assert scene.lab.figure == "96.46%"  # The course's optimum at λ = 0.1.
    assert one_vs_all.prediction().right == "More than one"


def test_softmax_on_a_petal_is_scikit_learns():
    rows = trained(petals.SETTINGS).rows
    x = (np.array(petals.LENGTHS)[:, None] - rows.train.X.mean()) / rows.train.X.std()
    P = logistic(1).fit(rows.X, rows.y).predict_proba(x)
    for length, p in zip(petals.LENGTHS, P, strict=True):
        scene = petals.scene(length)
        chance, entropy = map(float, re.findall(r"\*\*([\d.]+)\*\*", str(scene.formula)))
        assert chance == pytest.approx(p[1], abs=1e-3)
        assert entropy == pytest.approx(-np.log(p[1]), abs=0.01)
        assert f"everything to {rows.train.class_names[p.argmax()]}" in scene.notice
    assert petals.prediction().right == "About 50%"


def test_every_epoch_of_iris_is_plain_gradient_descent():
    rows, flowers, Theta = rows_of(iris.SETTINGS), mlcore.load_iris(), iris_lesson.START.copy()
    X, everyone = np.insert(rows.X, 0, 1, axis=1), np.insert(flowers.X, 0, 1, axis=1)
    for epoch in range(1, 21):
        for _ in range(100):
            Theta -= 0.01 * (softmax(X @ Theta.T, axis=1) - np.eye(3)[rows.y]).T @ X / 120
        P, scene = softmax(everyone @ Theta.T, axis=1), iris.scene(epoch)
        assert scene.lab.figure == f"{log_loss(rows.y, P[iris_lesson.TRAINING_ROWS]):.4f}"
        assert f"**{np.sum(P.argmax(axis=1) != flowers.y)}**" in scene.notice
        assert f"**{P[iris_lesson.HELD_OUT_ROWS[iris.FLOWER], 1]:.3f}**" in said(scene)
    assert "96.67%" in scene.picture and iris.prediction().right == "setosa"


def test_the_folded_table_matches_the_published_one_to_the_digit():
    rows = re.findall(r"<tr.*?</tr>", iris.LESSON.asides[0].html(), re.DOTALL)[1:]
    cells = [re.findall(r">([\d.]+)%?<", row) for row in rows]
    published = zip(iris_lesson.PUBLISHED_LOSS, iris_lesson.PUBLISHED_ACCURACY, strict=True)
    wanted = [[i, loss, loss, right, right] for i, (loss, right) in enumerate(published, 1)]
    assert np.array(cells, float).tolist() == wanted
