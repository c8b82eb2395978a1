import inspect
from io import BytesIO

import numpy as np
import pytest
from scipy.io import savemat
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from classlab import experiment
from classlab.lessons import backprop, digits, figures, iris, logistic, penalty
from classlab.ui.common import session
from classlab.ui.learn import LESSONS, shared
from mlcore import iris_lesson


def formula(page):
    return next(e.proto.body for e in page.get("html") if 'class="cl-formula"' in e.proto.body)


@pytest.mark.parametrize("key", LESSONS)
def test_a_lesson_has_its_question_numbers_source_and_button(visit, monkeypatch, key):
    opened = []
    monkeypatch.setattr(session, "open_page", lambda *where: opened.append(where))
    page, lesson = visit("learn", lesson=key), LESSONS[key]
    assert page.subheader[0].value == lesson.QUESTION
    for function in lesson.SOURCE:
        assert inspect.getsource(function).splitlines()[-1].strip() in page.code[0].value

    seen = {formula(page)}
    for end in (0, -1):
        if page.select_slider:
            slider = page.select_slider[0]
            values = {"3": penalty.LAMBDAS, "9": iris.SCRAMBLED}.get(key, slider.options)
            slider.set_value(type(slider.value)(values[end]) if key != "3" else values[end])
        else:
            page.session_state.learn_digit = digits.samples()[end]
        assert not page.run().exception and not page.error
        seen.add(formula(page))
    assert len(seen) >= 2 and "nan" not in "".join(seen)

    page.button(key="learn_open").click().run()
    [(_, *given)] = opened
    settings = given[0] if given else page.session_state.settings
    rows = experiment.prepare(settings, None)
    assert settings.but(epochs=2).make_model().fit(rows.X, rows.y).epochs_ == 2


def test_lessons_that_give_their_sliders_one_label_keep_their_own_values(visit, monkeypatch):
    monkeypatch.setattr(LESSONS["1"], "play", lambda _: shared.slider("Epoch", [50, 60], 50, "."))
    page = visit("learn", lesson="6")
    page.select_slider[0].set_value(7).run()
    for lesson in "16":
        page.session_state.lesson_shown = lesson
        page.run()
    assert page.select_slider[0].value == 7


def test_an_unknown_lesson_opens_the_first(visit):
    assert visit("learn", lesson="42").subheader[0].value == LESSONS["1"].QUESTION


def test_a_lessons_address_is_not_taken_for_a_setting(visit):
    assert [toast.value for toast in visit("learn", lesson="3").toast] == []


def test_the_cost_is_scikit_learns_and_its_slope_is_the_numerical_one():
    x, y = logistic.flowers()
    J, slope = logistic.cost_and_slope(3)
    assert pytest.approx(log_loss(y, 1 / (1 + np.exp(-3 * x)))) == J
    higher, lower = (logistic.cost_and_slope(3 + step)[0] for step in (1e-5, -1e-5))
    assert slope == pytest.approx((higher - lower) / 2e-5)


def test_the_loop_and_the_matrix_product_agree():
    assert logistic.race().gap < 1e-12


@pytest.mark.parametrize("lam", penalty.LAMBDAS)
def test_only_a_free_bias_keeps_the_class_share(lam):
    rows, fit = experiment.prepare(penalty.SETTINGS, None), penalty.fit(lam)
    assert np.array_equal(rows.train.X, penalty.rows()[0].X)  # The button leads to the same run.
    assert fit.mean_h == pytest.approx(1 / 3, abs=2e-4)
    ones = np.insert(rows.X, 0, 1, axis=1)
    peer = LogisticRegression(C=1 / lam, fit_intercept=False, solver="newton-cholesky", tol=1e-9)
    mean_h = peer.fit(ones, rows.y == 1).predict_proba(ones)[:, 1].mean()
    assert fit.mean_h_if_penalised == pytest.approx(mean_h, abs=5e-4)


def test_lambda_goes_from_overfitting_to_underfitting():
    small, middling, large = (penalty.fit(lam) for lam in (0.001, 1, 10_000))
    assert small.training > middling.training > large.training
    assert middling.held_out > max(small.held_out, large.held_out) + 0.05


def test_the_iris_epochs_are_the_published_ones():
    epochs = iris.epochs()
    assert tuple(round(e.printed_loss, 2) for e in epochs) == iris_lesson.PUBLISHED_LOSS
    assert (
        tuple(round(100 * e.printed_accuracy, 2) for e in epochs) == iris_lesson.PUBLISHED_ACCURACY
    )
    assert all(e.descended < e.loss_after < e.printed_loss for e in epochs)


def test_the_tree_scores_100_whatever_the_labels():
    assert all(iris.tree(share).training.all() for share in iris.SCRAMBLED)
    assert iris.tree(0).held_out.mean() > 0.9 and iris.tree(100).held_out.mean() < 0.5


@pytest.mark.parametrize("w", backprop.WEIGHTS, ids=str)
def test_each_weights_formula_gives_its_numerical_slope(w):
    trip = backprop.trip()
    by_formula = trip.deltas[w.layer][w.unit] * trip.values[w.layer][w.source]
    assert by_formula == pytest.approx(trip.slope(w)) == pytest.approx(trip.nudged(w)[2], abs=1e-8)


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


def test_a_formula_is_text_with_raised_powers_and_true_minus_signs():
    html = figures.formula(("<i>one-hot e^{-2}", "**1e-05**"))
    assert "&lt;i&gt;one-hot e<sup>−2</sup>" in html and "<b>1e−05</b>" in html
