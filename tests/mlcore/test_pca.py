"""PCA against scikit-learn's."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

import mlcore


@pytest.mark.parametrize("shape", [(200, 6), (15, 80), (40, 40), (4, 3)])
def test_it_equals_scikit_learns_on_tall_and_wide_data(shape):
    rng = np.random.default_rng(shape[0])
    X = rng.normal(size=shape) @ rng.normal(size=(shape[1], shape[1])) + 1000
    ours, theirs = mlcore.PCA(2).fit(X), PCA(2, svd_solver="full").fit(X)
    assert np.allclose(ours.components_, theirs.components_)
    assert np.allclose(ours.explained_variance_ratio_, theirs.explained_variance_ratio_)
    assert np.allclose(ours.transform(X + 1), theirs.transform(X + 1))


def test_directions_without_spread_are_zero():
    line = mlcore.PCA(3).fit(np.outer(np.arange(5), [3, 4]))
    assert np.allclose(line.components_, [[0.6, 0.8], [0, 0], [0, 0]])
    assert np.allclose(line.explained_variance_ratio_, [1, 0, 0])
    assert not mlcore.PCA().fit(np.ones((4, 3))).explained_variance_ratio_.any()


def test_gaps_are_refused():
    with pytest.raises(mlcore.Refusal, match="gaps"):
        mlcore.PCA().fit(mlcore.load_penguins().X)
