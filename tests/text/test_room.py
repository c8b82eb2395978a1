"""What cannot fit in memory is refused before it starts. The limits are lowered to show it."""

import numpy as np
import pytest

import mlcore
from classlab import experiment, tables
from classlab.experiment import room
from classlab.tables import limits
from classlab.tables.readers import text
from mlcore.models import forest

TABLE = b"x,label\n" + b"".join(b"%d.5,%c\n" % (i, b"abcd"[i % 4]) for i in range(40))


def test_too_many_rows_for_their_classes(monkeypatch):
    table = tables.read(TABLE)
    data, _ = tables.build(table, tables.propose(table))
    model = mlcore.Pipeline(mlcore.Features(), mlcore.NaiveBayes()).fit(data)
    monkeypatch.setattr(limits, "MOST_SCORES", 100)
    with pytest.raises(mlcore.Refusal, match="the limit is 25 rows"):
        tables.build(table, tables.propose(table))
    with pytest.raises(mlcore.Refusal, match="the limit is 25 rows"):
        tables.predict(model, TABLE)


def test_too_many_cells_are_counted_without_being_read(monkeypatch):
    for module in (limits, text):
        monkeypatch.setattr(module, "MOST_CELLS", 20)
    monkeypatch.setattr(text, "HEAD_BYTES", 10)
    monkeypatch.delattr(text, "_regular")
    with pytest.raises(mlcore.Refusal, match="limit of 20 cells"):
        tables.read(TABLE)


def test_preparation_that_makes_too_many_features(iris, monkeypatch):
    monkeypatch.setattr(room, "MOST_BYTES", 50_000)
    experiment.split_and_prepare(iris, experiment.Settings("iris"))
    with pytest.raises(mlcore.Refusal, match="34 prepared features"):
        experiment.split_and_prepare(iris, experiment.Settings("iris", degree=3))


def test_a_forest_that_would_grow_too_large(monkeypatch):
    monkeypatch.setattr(forest, "MOST_BYTES", 45_000)
    X, y = np.arange(200.0)[:, None], np.arange(200) % 2
    mlcore.RandomForest(20, max_depth=3).fit(X, y)
    with pytest.raises(mlcore.Refusal, match="fewer trees"):
        mlcore.RandomForest(20).fit(X, y)
