"""DataFrames, wherever rows are taken."""

import numpy as np
import pandas as pd
import pytest

import mlcore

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
