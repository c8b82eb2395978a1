import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_moons
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from classlab import tables
from mlcore import Dataset, DecisionTree, Features, Pipeline, Softmax, split
from mlcore.data.one_hot import MOST_FLAGS


def numbers(X, y=None):
    names = tuple(f"x{j}" for j in range(X.shape[1]))
    return Dataset(X, np.arange(len(X)) % 2 if y is None else y, ("a", "b"), names)


@pytest.fixture
def pets():
    X = np.array([[1, 0], [2, 0], [np.nan, 1], [8, 1], [9, np.nan], [7, 1]])
    y = np.array([0, 0, 1, 1, 1, 1])
    return Dataset(X, y, ("cat", "dog"), ("kg", "coat"), {"coat": ("soft", "wiry", "none")})


@given(st.integers(0, 999), st.sampled_from(["median", "mean", "zero"]), st.integers(1, 3))
def test_preparation_equals_scikit_learns_on_new_rows(seed, fill, degree):
    rng = np.random.default_rng(seed)
    X = rng.normal(5, 3, (rng.integers(40, 50), 3))
    X[rng.random(X.shape) < 0.2] = np.nan
    imputer = SimpleImputer(strategy=fill.replace("zero", "constant"))
    terms = PolynomialFeatures(degree, include_bias=False)
    peer = make_pipeline(imputer, StandardScaler(), terms, StandardScaler()).fit(X[10:])
    ours = Features(True, degree, fill).fit(numbers(X[10:]))
    np.testing.assert_allclose(ours.transform(X[:10]), peer.transform(X[:10]), atol=1e-9)


def test_numbers_pass_through_unchanged(iris):
    assert np.array_equal(Features(standardize=False).fit(iris).transform(iris.X), iris.X)


def test_a_constant_column_and_an_empty_one_become_zero():
    X = np.column_stack([np.full(9999, 0.1), np.full(9999, np.nan)])
    np.testing.assert_allclose(Features().fit(numbers(X)).transform(X), 0, atol=1e-9)


def test_text_is_one_hot_and_an_unseen_category_raises_no_flag(pets):
    features = Features(standardize=False).fit(pets)
    assert features.output_names == ("kg", "coat = (missing)", "coat = soft", "coat = wiry")
    rows = features.transform([[np.nan, 1], [3, 2], [3, np.nan]])
    assert rows.tolist() == [[7, 0, 0, 1], [3, 0, 0, 0], [3, 1, 0, 0]]


def test_the_width_stays_bounded():
    X = np.arange(10_000.0)[:, None] // 2
    data = Dataset(X, X[:, 0] % 2, ("a", "b"), ("t",), {"t": tuple(map(str, range(5000)))})
    assert Features().fit(data).transform(X[:2]).shape == (2, MOST_FLAGS)
    with pytest.raises(ValueError, match="lower the degree"):
        Features(degree=8).fit(numbers(np.ones((4, 30))))


def test_degree_8_learns_the_moons():
    data = numbers(*make_moons(1000, noise=0.15, random_state=0))
    training, held_out = map(data.take, split(data.y))
    model = Pipeline(Features(degree=8), Softmax(lam=0.1)).fit(training)
    assert model.score(held_out.X, held_out.y) > 0.97


def test_labels_beside_named_columns_are_names_and_not_positions():
    X, y = np.array([[-2.0], [-1], [1], [2]]), np.array([0, 0, 1, 1])
    model = Pipeline(Features(), Softmax()).fit(Dataset(X, y, ("1", "2"), ("x",)))
    assert model.score({"x": X[:, 0]}, [1, 1, 2, 2]) == model.score(X, y) == 1
    with pytest.raises(ValueError, match="None of these labels"):
        model.score(X, ["a"] * 4)


def test_columns_by_name_in_any_order(pets):
    model = Pipeline(Features(), Softmax()).fit(pets)
    columns = {"other": [0, 0, 0], "Coat ": [" Wiry", "curly", None], "kg": [8, None, 1]}
    expected = model.predict_proba([[8, 1], [np.nan, 2], [1, np.nan]])
    for table in (columns, pd.DataFrame(columns), pd.DataFrame(columns).convert_dtypes()):
        np.testing.assert_allclose(model.predict_proba(table), expected)
    assert model.predict({"coat": "soft", "kg": 1}).tolist() == ["cat"]
    with pytest.raises(ValueError, match="missing column “coat”"):
        model.predict({"kg": [1]})
    with pytest.raises(ValueError, match="“kg” must hold numbers"):
        model.predict({"kg": ["heavy"], "coat": ["soft"]})


@given(st.integers(0, 999), st.sampled_from([999999, -9999, 1e12]), st.integers(1, 20))
def test_a_few_wild_cells_do_not_flatten_a_column(seed, wild, count):
    rng = np.random.default_rng(seed)
    X = rng.normal(50, 10, (1000, 2))
    y = (X[:, 0] + rng.normal(0, 5, 1000) > 50).astype(int)
    clean = Pipeline(Features(), Softmax()).fit(numbers(X, y))
    spoilt = X.copy()
    spoilt[:count, 0] = wild
    model = Pipeline(Features(), Softmax()).fit(numbers(spoilt, y))
    assert model.score(X, y) > clean.score(X, y) - 0.02


def test_a_rare_class_of_extreme_values_still_stands_apart():
    X = np.random.default_rng(0).uniform(1, 100, (500, 1))
    y = (np.arange(500) < 15).astype(int)
    X[y == 1] *= 1e6
    assert Pipeline(Features(), Softmax()).fit(numbers(X, y)).score(X, y) == 1


def test_a_column_that_is_mostly_zeros_is_not_wild():
    rng = np.random.default_rng(0)
    X = rng.uniform(1, 1e5, (2000, 1)) * (rng.random((2000, 1)) < 0.03)
    expected = StandardScaler().fit_transform(X)
    np.testing.assert_allclose(Features().fit(numbers(X)).transform(X), expected)


def test_wild_cells_in_a_real_table(shared):
    table = tables.read(shared / "faults/tables/sentinel.csv")
    data, _ = tables.build(table, tables.propose(table))
    training, held_out = map(data.take, split(data.y))
    assert Pipeline(Features(), Softmax()).fit(training).score(held_out.X, held_out.y) > 0.77


def test_a_prepared_value_goes_back_to_the_datas_own_units(iris):
    features = Features(degree=2).fit(iris)
    assert features.in_own_units(2, features.transform(iris.X)[9, 2]) == pytest.approx(iris.X[9, 2])


def test_wild_cells_keep_their_order_and_their_own_units():
    rng, y = np.random.default_rng(0), np.repeat([0, 1, 2], [920, 40, 40])
    X = rng.uniform(np.array([5, 2000, 20_000])[y], np.array([50, 5000, 90_000])[y])[:, None]
    data = Dataset(X, y, ("retail", "trade", "wholesale"), ("amount",))
    model = Pipeline(Features(), DecisionTree()).fit(data)
    assert model.predict([[30], [3000], [80_000]]).tolist() == list(data.class_names)
    prepared = model.prepare([[80_000]])[0, 0]
    assert prepared < 5
    assert model.features.in_own_units(0, prepared) == pytest.approx(80_000)
