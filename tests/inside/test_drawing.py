"""A model explains its answer for a drawing, which is none of its rows."""

import pytest

import mlcore
from classlab import experiment
from classlab.experiment.settings import Settings
from classlab.inside.page import for_drawing
from mlcore.handwriting import from_strokes


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (mlcore.KNeighbors(), "Class {} wins"),
        (mlcore.NaiveBayes("auto"), "Why {} rather than"),
        (mlcore.DecisionTree(), "The leaf says <b>{}</b>"),
        (mlcore.RandomForest(5), "of 5 say {}"),
        (mlcore.SVM(), "and {} wins"),
    ],
)
def test_the_reasons_are_for_the_models_own_answer(digits, model, words):
    rows = experiment.split_and_prepare(digits.take(slice(None, None, 12)), Settings())
    pipeline = rows.pipeline(model.fit(rows.X, rows.y))
    seven = from_strokes([[[20, 20], [80, 20], [45, 100]]])
    figure = for_drawing(pipeline, rows, seven)
    assert words.format(pipeline.predict(seven[None])[0]) in figure and "labelled" not in figure
