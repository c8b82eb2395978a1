"""A kept threshold holds for every way of getting an answer."""

import json
from dataclasses import replace
from io import BytesIO

import numpy as np
import onnxruntime
import pytest

import mlcore
from classlab import cli, tables
from classlab.catalog import MODELS
from classlab.export import to_mat, to_onnx
from classlab.workspace.items import model_bytes
from mlcore import Features, Pipeline, Refusal, Threshold, handwriting
from mlcore.data.pipeline import as_pipeline

MOONS = mlcore.make_toy("moons", 200, 0.4)


def with_threshold(model, data, k, at):
    """The pipeline, and the answers that it must give, which differ from its usual ones."""
    plain = Pipeline(Features(), model).fit(data)
    P = plain.predict_proba(data.X)
    best = np.where(P[:, k].round(12) >= at, k, (P - 2 * np.eye(P.shape[1])[k]).argmax(axis=1))
    expected = np.array(data.class_names)[best].tolist()
    assert expected != plain.predict(data.X).tolist()
    return replace(plain, threshold=Threshold(data.class_names[k], at)), expected


@pytest.mark.parametrize("kind", [name for name, kind in MODELS.items() if kind.for_tables])
@pytest.mark.parametrize("three_classes", [False, True])
def test_predictions_files_and_onnx(kind, three_classes, iris):
    data, model = iris.select([0, 1]) if three_classes else MOONS, MODELS[kind].model()
    model.set_params(**{"max_depth": 2} if kind == "tree" else {})
    kept, expected = with_threshold(model, data, 1, 0.2 if kind != "tree" else 0.01)
    opened = mlcore.load(model_bytes(kept))
    assert opened.predict(data.X).tolist() == expected
    assert opened.score(data.X, expected) == 1
    table = tables.to_csv(data.feature_names, data.X.tolist())
    assert tables.predict(opened, BytesIO(table)).labels == expected
    labels, _ = onnxruntime.InferenceSession(to_onnx(kept)).run(None, {"X": np.float32(data.X)})
    assert np.mean(labels == expected) >= (0.97 if three_classes else 1)  # Iris has tied distances.


@pytest.mark.parametrize("k", [0, 1])
@pytest.mark.parametrize(
    "model", [mlcore.OneVsAll(), mlcore.Softmax(), mlcore.NeuralNet((5,), "tanh")], ids=str
)
def test_a_mat_file_holds_it_in_the_biases(model, k):
    kept, expected = with_threshold(model, MOONS, k, 0.35)
    assert mlcore.load(to_mat(kept)).predict(MOONS.X).tolist() == expected
    assert kept.predict(MOONS.X).tolist() == expected  # The model itself is as it was.


def test_what_biases_cannot_hold_is_refused(iris):
    sigmoids = mlcore.NeuralNet((5,), "tanh", "sigmoid")
    for model, data in (mlcore.Softmax(), iris), (sigmoids, MOONS):
        with pytest.raises(Refusal, match="threshold: export it to ONNX"):
            to_mat(with_threshold(model, data, 1, 0.1)[0])


def test_the_command_gives_the_answers_own_probability(tmp_path, capsys):
    kept, expected = with_threshold(mlcore.Softmax(), MOONS, 1, 0.2)
    mlcore.save(kept, tmp_path / "model.npz")
    (tmp_path / "new.csv").write_bytes(tables.to_csv(MOONS.feature_names, MOONS.X.tolist()))
    cli.main(["predict", str(tmp_path / "new.csv"), f"--model={tmp_path}/model.npz", "--json"])
    printed = capsys.readouterr()
    lines = [json.loads(line) for line in printed.out.splitlines()]
    assert [line["prediction"] for line in lines] == expected
    assert 0.2 <= min(line["probability"] for line in lines) < 0.3
    assert "20% or more" in printed.err


def test_a_drawing_is_read_by_it_too(digits):
    model = as_pipeline(mlcore.pretrained("softmax"))
    reading = handwriting.read(replace(model, threshold=Threshold("8", 1e-30)), digits.X[0])
    assert (reading.digit, reading.verdict) == (8, "not sure")


def test_a_threshold_that_makes_no_sense_is_refused(iris):
    for at in (0, 1, -0.5, np.nan, "half"):
        with pytest.raises(Refusal, match="A threshold must be"):
            Threshold("setosa", at)
    model = Pipeline(None, mlcore.Softmax(), threshold=Threshold("rose", 0.5)).fit(iris)
    for use in (lambda: model.predict(iris.X), lambda: model_bytes(model)):
        with pytest.raises(Refusal, match="must be one of setosa"):
            use()
