import json

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import mlcore
from benchmarks import closed_shapes, shapes
from mlcore.data.datasets import ASSETS
from mlcore.handwriting import from_strokes, read
from mlcore.handwriting.reading import SURE
from scripts.build_reader import CHANNELS, HIDDEN


def test_the_reader_is_the_scripts_small_convnet(reader):
    assert type(reader) is mlcore.ConvNet and reader.classes_.tolist() == list(range(10))
    assert (tuple(reader.channels), tuple(reader.hidden)) == (CHANNELS, HIDDEN)
    assert (ASSETS / "models/reader.npz").stat().st_size < 2_000_000


def test_mnist(reader, mnist_test):
    P = reader.predict_proba(mnist_test.X)
    assert (P.argmax(axis=1) == mnist_test.y).mean() >= 0.994
    assert (P.max(axis=1) < SURE).mean() <= 0.02


@pytest.mark.parametrize("source", ["pendigits", "hcira2"])
def test_real_strokes(reader, shared, source):
    lines = (shared / f"handwriting/strokes/{source}.jsonl").read_text().splitlines()
    drawings = [json.loads(line) for line in lines]
    P = reader.predict_proba([from_strokes(drawing["strokes"]) for drawing in drawings])
    right = P.argmax(axis=1) == [drawing["label"] for drawing in drawings]
    assert right.mean() >= (0.99 if source == "pendigits" else 0.98)
    assert (P.max(axis=1) < SURE).mean() <= 0.02


def test_made_up_doodles_are_not_sure(reader):
    rng, doubted = np.random.default_rng(0), {}
    for kind in shapes.KINDS:
        readings = [read(reader, from_strokes(shapes.drawn(kind, rng))) for _ in range(20)]
        doubted[kind.__name__] = np.mean([reading.verdict == "not sure" for reading in readings])
    assert np.mean(list(doubted.values())) >= 0.9
    assert min(doubted["house"], doubted["scribble"], doubted["shading"]) >= 0.9


def test_plain_closed_shapes_are_not_sure_but_a_loop_is_a_0(reader):
    def readings(strokes):
        return [read(reader, from_strokes(closed_shapes.drawn(strokes, rng))) for _ in range(20)]

    def doubted(*kinds):
        return np.mean([r.verdict == "not sure" for strokes in kinds for r in readings(strokes)])

    rng, taught = np.random.default_rng(0), closed_shapes.TAUGHT
    assert doubted(*taught.values()) >= 0.9 and doubted(*closed_shapes.OTHERS.values()) >= 0.9
    assert min(doubted(taught["square and roof"]), doubted(taught["five-sided house"])) >= 0.9
    for loop in closed_shapes.LOOPS.values():
        assert {(r.digit, r.verdict) for r in readings(loop)} == {(0, "digit")}


@pytest.mark.parametrize("label", [int, float, str])
def test_any_model_is_read_in_the_order_of_the_digits(digits, drawn, label):
    rows = np.isin(digits.y, [3, 7])
    model = KNeighborsClassifier().fit(digits.X[rows], [label(y) for y in digits.y[rows]])
    digit, probabilities, verdict = read(model, from_strokes(drawn[7]))
    assert (digit, verdict) == (7, "digit")
    assert np.array_equal(probabilities, np.eye(10)[7])


def test_other_models_and_other_rows_are_refused(reader, digits):
    model = KNeighborsClassifier(1).fit(digits.X[:2], ["cat", "dog"])
    with pytest.raises(ValueError, match="digits 0 to 9"):
        read(model, digits.X[0])
    with pytest.raises(ValueError, match="one row"):
        read(reader, digits.X[:2])
