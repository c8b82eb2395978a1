"""The built-in tables equal their sources."""

import numpy as np
import pytest
from sklearn import datasets

import mlcore
from classlab import experiment
from mlcore.data.copies import group_copies
from scripts.build_tables import published_penguins


@pytest.mark.parametrize("name", ["load_breast_cancer", "load_wine"])
def test_a_table_equals_scikit_learns(name):
    ours, theirs = getattr(mlcore, name)(), getattr(datasets, name)()
    assert np.array_equal(ours.X, theirs.data)
    assert np.array_equal(ours.y, theirs.target)
    assert len(set(ours.feature_names)) == len(theirs.feature_names)
    assert not any("_" in feature for feature in ours.feature_names)


def test_the_malignant_lumps_are_the_published_212():
    data = mlcore.load_breast_cancer()
    assert dict(zip(data.class_names, np.bincount(data.y), strict=True))["malignant"] == 212


def test_penguins_keep_their_texts_and_gaps():
    ours, theirs = mlcore.load_penguins(), published_penguins()
    assert [ours.class_names[k] for k in ours.y] == theirs.pop("species").tolist()
    for name, values, source in zip(ours.feature_names, ours.X.T, theirs, strict=True):
        assert name.replace(" (", "_").replace(" ", "_").rstrip(")") == source
        known = ~np.isnan(values)
        assert known.tolist() == theirs[source].notna().tolist()
        texts = ours.categories.get(name)
        cells = [texts[int(value)] if texts else value for value in values[known]]
        assert cells == theirs[source].dropna().tolist()
    assert np.isnan(ours.X).any(axis=1).sum() == 11


@pytest.mark.parametrize("name", ["load_breast_cancer", "load_wine", "load_penguins"])
def test_they_have_no_copies_or_wild_values_as_the_settings_presume(name):
    data = getattr(mlcore, name)()
    assert group_copies(data).groups is None
    assert not experiment.has_wild_values(data)
