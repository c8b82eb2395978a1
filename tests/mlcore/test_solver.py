"""The linear models' solver, against scikit-learn's and against Newton's method by QR."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import sparse
from sklearn.linear_model import LogisticRegression

import mlcore
from benchmarks.optimum import FAMILIES, LAMS, SHAPES, excess, hard_table
from mlcore.optim import lbfgs
from mlcore.optim.linear_solver import hessian, newton, products
from mlcore.optim.linear_solver.problem import LinearProblem

KINDS = [mlcore.OneVsAll, mlcore.Softmax]


def cost(model, X, y, theta=None):
    return model.cost(model.theta_ if theta is None else theta, X, mlcore.one_hot(y))


def optimum(model, X, y, solver="newton-cholesky"):
    centred, K = X - X.mean(axis=0), y.max() + 1

    def fit(labels, C):
        peer = LogisticRegression(C=C, solver=solver, tol=1e-9, max_iter=500).fit(centred, labels)
        return np.column_stack([peer.intercept_ - peer.coef_ @ X.mean(axis=0), peer.coef_])

    if isinstance(model, mlcore.OneVsAll):
        Theta = np.vstack([fit(y == k, 1 / model.lam) for k in range(K)])
    else:  # With two classes, scikit-learn keeps only the difference of the two rows.
        Theta = fit(y, 1 / model.lam) if K > 2 else fit(y, 2 / model.lam) * [[-0.5], [0.5]]
    return cost(model, X, y, Theta.ravel())


def table(seed, m, n, K, unscaled):
    rng = np.random.default_rng(seed)
    y = np.arange(m) % K
    X = rng.normal(size=(m, n)) + rng.normal(size=(K, n))[y] * rng.uniform(0, 3) / n**0.5
    X += rng.normal(size=(m, 1))
    return (X + rng.normal(0, 30, n)) * 10 ** rng.uniform(-3, 4, n) if unscaled else X, y


@pytest.mark.filterwarnings("ignore")
@given(
    kind=st.sampled_from(KINDS),
    lam=st.sampled_from([0.01, 1, 100]),
    seed=st.integers(0, 1000),
    shape=st.sampled_from([(12, 1), (40, 3), (20, 60), (300, 8), (4000, 20)]),
    K=st.integers(2, 5),
    unscaled=st.booleans(),
)
def test_it_reaches_the_optimum_of_any_table(kind, lam, seed, shape, K, unscaled):
    X, y = table(seed, *shape, K, unscaled)
    model = kind(lam).fit(X, y)
    assert cost(model, X, y) <= optimum(model, X, y) * 1.001 + 1e-7


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", [(300, 8), (900, 80), (4000, 20)])
def test_heavy_tailed_features(kind, shape):
    X, y = table(2, *shape, 3, unscaled=False)
    X = np.exp(2 * X)
    model = kind().fit(X, y)
    assert cost(model, X, y) <= optimum(model, X, y) * 1.001


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", [(60, 3000), (1700, 1600)])
def test_wide_tables(kind, shape):
    X, y = table(1, *shape, 3, unscaled=False)
    model = kind().fit(X, y)
    assert cost(model, X, y) == approx(optimum(model, X, y, "newton-cg"), rel=1e-3)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(6))
def test_wide_unscaled_tables_whose_optimal_cost_is_tiny(kind, seed):
    X, y = table(seed, 20, 60, 3, unscaled=True)
    model = kind().fit(X, y)
    assert cost(model, X, y) <= optimum(model, X, y) * 1.001


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", [(30_000, 2), (4000, 300), (200, 1200)])
def test_many_multiples_of_one_yes_or_no_column(kind, shape):
    rng = np.random.default_rng(0)
    yes = rng.random(shape[0]) < 0.3
    y = yes ^ (rng.random(shape[0]) < 0.2)
    X = np.outer(yes, rng.uniform(0.1, 10, shape[1]))
    assert kind(lam=0).fit(X, y).predict_proba(X[yes])[0, 1] == approx(y[yes].mean(), abs=1e-3)


@given(
    kind=st.sampled_from(KINDS),
    lam=st.sampled_from([0, 1e-8, 1e6]),
    shape=st.tuples(st.sampled_from([3, 30, 700]), st.sampled_from([1, 64, 65, 130])),
    scale=st.sampled_from([1e-12, 1, 1e10]),
    seed=st.integers(0, 99),
)
def test_tables_of_rank_one_at_any_scale_get_a_lower_cost(kind, lam, shape, scale, seed):
    rng, y = np.random.default_rng(seed), np.arange(shape[0]) % 3
    X = np.outer(rng.normal(y), rng.normal(size=shape[1])) * scale
    model = kind(lam).fit(X, y)
    assert cost(model, X, y) <= cost(model, X, y, 0 * model.theta_) * 1.0001


def test_coefficients_and_probabilities_are_scikit_learns(iris):
    ours = mlcore.Softmax(lam=2, tol=1e-12).fit(iris.X, iris.y)
    theirs = LogisticRegression(C=0.5, solver="newton-cg", tol=1e-10).fit(iris.X, iris.y)
    assert ours.coef_ == approx(theirs.coef_, abs=1e-4)
    assert ours.intercept_ == approx(theirs.intercept_, abs=1e-3)
    assert ours.predict_proba(iris.X) == approx(theirs.predict_proba(iris.X), abs=1e-5)


@pytest.mark.parametrize("kind", KINDS)
def test_separable_classes_without_a_penalty_stop_by_themselves(iris, kind):
    model = kind(lam=0, epochs=100_000).fit(iris.X, iris.y == 0)
    assert model.epochs_ < 100
    assert not model.converged_
    assert model.score(iris.X, iris.y == 0) == 1


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("tol", [1e-5, 0])
def test_ten_thousand_epochs_give_the_same_optimum(digits, kind, tol):
    X, y = digits.X[::10], digits.y[::10]
    long = kind(epochs=10_000, tol=tol).fit(X, y)
    assert cost(long, X, y) == approx(cost(kind().fit(X, y), X, y), rel=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_the_cost_never_rises_even_from_a_terrible_start(digits, kind):
    X, y = digits.X[::10] * 255, digits.y[::10]
    start = np.random.default_rng(0).normal(size=4010)
    costs = np.array([step.loss for step in mlcore.train(kind(1000), X, y, start=start)])
    assert (np.diff(costs) <= 1e-4 * costs[:-1]).all()
    assert costs[-1] == approx(cost(kind(1000).fit(X, y), X, y), rel=2e-3)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("lam", [0, 1])
def test_constant_repeated_and_offset_columns_change_nothing(iris, kind, lam):
    X = np.column_stack([iris.X[:, :3], iris.X[:, 3] + 1e9, np.full(150, 0.1), iris.X[:, 0] * 1e-9])
    plain = kind(lam).fit(iris.X, iris.y)
    assert (kind(lam).fit(X, iris.y).predict(X) == plain.predict(iris.X)).mean() > 0.99


def test_features_that_say_nothing_give_the_class_shares():
    model = mlcore.Softmax().fit(np.ones((10, 2)), [0] * 7 + [1] * 3)
    assert model.predict_proba([[1, 1]])[0] == approx([0.7, 0.3], abs=1e-3)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("number", "family"), list(enumerate(FAMILIES)))
def test_it_proves_the_optimum_of_hard_tables(kind, number, family):
    for turn in (number, number + 3):
        X, y = hard_table(family, 7, *SHAPES[turn % len(SHAPES)])
        model = kind(LAMS[turn % len(LAMS)]).fit(X, y)
        assert model.converged_
        assert excess(model, X, y) < 1e-3


@pytest.mark.parametrize("kind", KINDS)
def test_the_judge_of_hard_tables_agrees_with_scikit_learn(kind):
    X, y = table(0, 200, 5, 3, unscaled=True)
    model = kind(epochs=1).fit(X, y)
    assert not model.converged_
    assert 1 + excess(model, X, y) == approx(cost(model, X, y) / optimum(model, X, y), rel=1e-6)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("lam", "wild"), [(0, 1e9), (1, 1e9), (1, 1e30)])
@pytest.mark.parametrize("m", [200, 9000])
def test_a_wild_cell_on_the_right_side_changes_nothing(kind, lam, wild, m):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, 6))
    y = 1 * (X[:, 0] + rng.logistic(size=m) > 0)
    model = kind(lam).fit(np.vstack([X, [wild, 0, 0, 0, 0, 0]]), [*y, 1])
    assert model.converged_
    assert cost(model, X, y) == approx(cost(kind(lam).fit(X, y), X, y), rel=1e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_the_shared_table_with_three_wild_cells(shared, kind):
    cells = np.loadtxt(shared / "faults/tables/sentinel.csv", str, delimiter=",", skiprows=1)
    X, y = cells[:, :-1].astype(float), np.unique(cells[:, -1], return_inverse=True)[1]
    model = kind().fit(X, y)
    assert model.converged_
    assert excess(model, X, y) < 1e-3
    assert model.score(X, y) > 0.78


@pytest.mark.parametrize("kind", KINDS)
def test_without_a_penalty_one_separable_class_leaves_no_optimum(iris, kind):
    assert not kind(lam=0).fit(iris.X, iris.y).converged_
    assert kind(lam=0).fit(iris.X, iris.y == 2).converged_


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", [(40, 6), (30, 200)])
def test_without_a_penalty_rounding_errors_are_not_fitted(kind, shape):
    x, y = table(0, shape[0], 1, 2, unscaled=False)
    X = (x + 273.15) * np.linspace(0.3, 7, shape[1])
    assert kind(0).fit(X, y).predict_proba(X) == approx(
        kind(0).fit(x, y).predict_proba(x), abs=1e-3
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("shape", "rel"), [((15, 30, 3), 1e-9), ((15, 30, 2), 1e-9), ((3000, 20, 3), 0.03)]
)
def test_a_whole_weight_is_a_repeated_row(kind, shape, rel):
    X, y = table(3, *shape, unscaled=False)
    times = np.random.default_rng(0).integers(5, size=len(X))
    weighted = kind().fit(X, y, sample_weight=times)
    repeated = kind().fit(X.repeat(times, axis=0), y.repeat(times))
    assert weighted.converged_
    assert weighted.predict_proba(X) == approx(repeated.predict_proba(X), rel=rel)


@pytest.mark.parametrize("kind", KINDS)
def test_a_sparse_table_has_the_optimum_of_its_dense_form(kind):
    rng, y = np.random.default_rng(0), np.arange(300) % 3
    X = rng.poisson(rng.gamma(0.3, 0.1, (3, 700))[y]).astype(float)
    model = kind().fit(X, y)
    problem = LinearProblem(model.loss, 1, np.zeros((3, 701)), sparse.csr_array(X), np.eye(3)[y])
    *_, theta = problem.descend(1e-5)
    assert cost(model, X, y, theta) == approx(cost(model, X, y), rel=1e-3)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("entries", [0, 3 * 6 * 6])
def test_part_of_the_second_derivatives_will_do_where_all_are_too_many(monkeypatch, kind, entries):
    monkeypatch.setattr(newton, "QUICK_ENTRIES", entries)
    monkeypatch.setattr(hessian, "MOST_ENTRIES", entries)
    X, y = hard_table("log-normal", 0, 120, 5, 3)
    model = kind().fit(X, y)
    assert model.converged_
    assert excess(model, X, y) < 1e-3


@pytest.mark.parametrize(
    ("cost", "gradient", "converged"),
    [
        (lambda x: 1 + x @ x, lambda x: 2 * x, True),
        (lambda x: np.exp(-x).sum(), lambda x: -np.exp(-x), False),  # It falls for ever.
        (lambda x: 1 + (x @ x) // 100, lambda x: 2 * x, False),  # Rounding hides the way down.
    ],
)
def test_any_problem_says_whether_it_found_a_minimum(cost, gradient, converged):
    steps = lbfgs.AnyProblem(cost, gradient, np.array([1.0, 2.0])).descend(1e-5)
    with pytest.raises(StopIteration) as end:
        while True:
            next(steps)
    assert end.value.value is converged


@pytest.mark.parametrize("small_products", [True, False])
@pytest.mark.parametrize(("m", "n", "K"), [(200, 50, 3), (96, 70, 10), (30, 40, 2), (99, 9000, 4)])
def test_products_in_blocks_are_the_plain_products(monkeypatch, small_products, m, n, K):
    monkeypatch.setattr(products, "HAS_SMALL_PRODUCTS", small_products)
    rng = np.random.default_rng(m)
    X, W, delta = rng.normal(size=(m, n)), rng.normal(size=(K, n)), rng.normal(size=(m, K))
    blocked = products.Products(X, K)
    assert bool(blocked.stacked) == (small_products and m > 30)
    np.testing.assert_allclose(blocked.scores(W), X @ W.T, atol=1e-10)
    for order in "CF":
        np.testing.assert_allclose(blocked.sums(delta.copy(order)), delta.T @ X, atol=1e-10)
