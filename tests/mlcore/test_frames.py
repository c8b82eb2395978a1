"""DataFrames, wherever rows are taken."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import mlcore
from mlcore.evaluation import calibration, thresholds

PENGUINS = mlcore.load_penguins()
FRAME = pd.DataFrame({name: PENGUINS.values(name) for name in PENGUINS.feature_names})


def test_a_frame_becomes_the_data_set_that_it_came_from():
    made = mlcore.table_set(FRAME, np.array(PENGUINS.class_names)[PENGUINS.y])
    np.testing.assert_array_equal(made.X, PENGUINS.X)
    np.testing.assert_array_equal(made.y, PENGUINS.y)
    assert (made.categories, made.class_names) == (PENGUINS.categories, PENGUINS.class_names)


def test_codes_in_place_of_a_columns_text_are_refused():
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(PENGUINS)
    with pytest.raises(mlcore.Refusal, match="“island” must hold text such as “Biscoe”"):
        model.predict(pd.DataFrame(PENGUINS.X, columns=PENGUINS.feature_names))


def test_principal_components_match_columns_by_name():
    numbers = FRAME.select_dtypes("number").dropna()
    pca = mlcore.PCA().fit(numbers)
    np.testing.assert_allclose(pca.transform(numbers.iloc[:, ::-1]), pca.transform(numbers))


def test_features_are_selected_by_name():
    assert PENGUINS.select(["sex"]).categories == {"sex": ("female", "male")}


def test_thresholds_and_calibration_take_0_and_1_in_any_order_of_index():
    rng = np.random.default_rng(0)
    p, y = pd.Series(rng.random(50)), pd.Series(rng.integers(2, size=50), rng.permutation(50))
    ours = thresholds.average_precision(thresholds.curve(y, p)[1])
    assert ours == pytest.approx(metrics.average_precision_score(y, p))
    assert calibration.brier(y, p) == pytest.approx(metrics.brier_score_loss(y, p))
    assert sum(band.came_true.hits for band in calibration.reliability(y, p)) == y.sum()
    with pytest.raises(mlcore.Refusal, match="True or False"):
        thresholds.counts_at(y + 1, p, 0.5)


@pytest.mark.parametrize("key", [1, "1"])
def test_a_pipelines_class_weights_go_by_name(key):
    data = mlcore.table_set({"x": [0] * 6}, [1, 2, 3] * 2)
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax(class_weight={key: 50})).fit(data)
    assert model.predict({"x": 0}).tolist() == ["1"]
    assert model.model.class_weight == {key: 50}


def test_a_data_set_that_lacks_a_class_is_scored_by_its_own_names():
    pets = mlcore.table_set({"kg": [1, 4, 30]}, ["bird", "cat", "dog"])
    model = mlcore.Pipeline(mlcore.Features(), mlcore.DecisionTree()).fit(pets)
    held = mlcore.table_set({"kg": [4.5, 28]}, ["cat", "dog"])
    assert model.score(held, held.y) == model.score(held) == 1


def test_a_series_of_messages_is_a_list_of_them():
    messages = pd.Series(["win cash", "see you"])
    model = mlcore.Pipeline(mlcore.Features(), mlcore.WordBayes())
    assert model.fit(mlcore.text_set(messages, "ab")).predict(messages).tolist() == ["a", "b"]


def test_a_second_table_can_number_its_classes_as_the_first_does():
    assert mlcore.table_set({"kg": [28]}, ["dog"], ("cat", "dog")).y.tolist() == [1]
