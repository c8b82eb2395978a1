import json
import struct
import zlib
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat

import mlcore
from classlab import tables
from mlcore import ConvNet, Features, NeuralNet, OneVsAll, Pipeline, Softmax
from mlcore.io import archive, model_files

HERE = Path(__file__).parent
LABELS = [
    np.array([-1, 5, 2**40]),
    np.array([1, 2, 3], np.uint8),
    np.array([0.1, 0.5, 2], np.float32),
    np.array([True, False, True]),
    np.array(["猫", "=1+1", "'\""]),
    np.array(["a", "b", "c"], object),
    np.array([b"a", b"\xff", b"c"]),
    np.array(["2020-01-01", "2021-01-01", "2022-01-01"], "datetime64[D]"),
]


def saved(model):
    file = BytesIO()
    mlcore.save(model, file)
    return file.getvalue()


def loaded(content):
    return mlcore.load(BytesIO(content))


def mat(**variables):
    file = BytesIO()
    savemat(file, variables)
    return file.getvalue()


@pytest.fixture(scope="module")
def pipeline(mixed):
    return Pipeline(Features(degree=2), Softmax()).fit(mixed)


@pytest.mark.parametrize("labels", LABELS, ids=lambda labels: labels.dtype.name)
def test_any_labels_come_back(iris, labels):
    model = Softmax().fit(iris.X, labels[iris.y])
    again = loaded(saved(model))
    assert again.classes_.dtype == labels.dtype
    assert np.array_equal(again.predict(iris.X), model.predict(iris.X))


@given(
    st.sampled_from([OneVsAll, Softmax, NeuralNet]),
    st.builds(Features, st.booleans(), st.integers(1, 2), st.sampled_from(["mean", "zero"])),
    st.dictionaries(st.text(), st.one_of(st.none(), st.text(), st.tuples(st.integers()))),
)
def test_a_saved_pipeline_predicts_the_same(mixed, kind, features, notes):
    model = Pipeline(features, kind(epochs=3), notes=notes).fit(mixed)
    again = loaded(saved(model))
    assert np.array_equal(again.predict_proba(mixed.X), model.predict_proba(mixed.X))
    assert (again.class_names, again.notes) == (mixed.class_names, notes)
    assert repr(again.features) == repr(features)


def test_keywords_come_back(digits):
    model = ConvNet((np.int64(4),), channels=(2, 3), lam=np.float32(0.5), epochs=np.int32(1))
    model.fit(digits.X[::50], digits.y[::50])
    again = loaded(saved(model))
    assert type(again) is ConvNet
    assert again.get_params() == model.get_params()
    assert np.array_equal(again.predict_proba(digits.X[:9]), model.predict_proba(digits.X[:9]))


def test_files_of_version_1_still_open(mixed):
    model = mlcore.load(HERE / "model-v1.npz")
    assert model.notes == {"label": "species", "hidden": (5,)}
    assert model.predict(mixed.X[[1, 51, 101]]).tolist() == list(mixed.class_names)
    data = tables.unpack((HERE / "data-v1.npz").read_bytes())
    np.testing.assert_array_equal(data.X, mixed.X[::15])
    assert (data.feature_names, data.categories) == (mixed.feature_names, mixed.categories)


def test_a_failed_save_keeps_the_old_file(tmp_path, pipeline, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "model"
    path.write_bytes(b"old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        mlcore.save(pipeline, path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_the_courses_network_is_known_by_its_content(shared, digits):
    model = loaded((shared / "course/ex3weights.mat").read_bytes())
    assert model.score(digits.X, digits.y) == pytest.approx(0.9752)


def test_thetas_saved_by_octave_as_text():
    text = b"# name: all_theta\n# type: matrix\n# rows: 2\n# columns: 2\n 0 -1\n 0 1\n"
    assert loaded(text).predict([[-3], [3]]).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        ({"version": 3}, "newer"),
        ({"kind": "Dataset"}, "holds data"),
        ({"kind": "Tree"}, "holds a .Tree. model"),
        ({"inputs": 10**12}, "damaged"),
        ({"classes": [0, 1, 7]}, "damaged"),
        ({"classes": [0, 1, 1]}, "damaged"),
        ({"class_type": "U999999999"}, "damaged"),
        ({"keywords": {"lam": "much"}}, "damaged"),
        ({"class_names": ["a"]}, "damaged"),
        ({"features": {}}, "damaged"),
        ({"model.theta": np.full(57, np.nan)}, "damaged"),
        ({"features.0.2.scale": np.zeros(4)}, "damaged"),
        ({"features.0.1.values": np.array([{}] * 4)}, "pickled"),
    ],
)
def test_an_inconsistent_file_gets_one_sentence(pipeline, change, sentence):
    header, arrays = archive.unpack(saved(pipeline), 2**20, 2)
    for key, value in change.items():
        (arrays if key in arrays else header)[key] = value
    file = BytesIO()
    np.savez(file, header=json.dumps(header), **arrays)
    with pytest.raises(ValueError, match=sentence):
        loaded(file.getvalue())


def test_other_files_get_one_sentence(pipeline):
    for content, sentence in [
        (b"", "damaged"),
        (saved(pipeline)[:-40], "damaged"),
        (mat(X=np.eye(3)), "needs Theta1"),
        (mat(Theta1=np.eye(3), Theta2=np.eye(3)), "one more column"),
    ]:
        with pytest.raises(ValueError, match=sentence):
            loaded(content)


def test_bombs_are_refused(monkeypatch):
    monkeypatch.setattr(model_files, "MOST_BYTES", 2**20)
    zeros = zlib.compress(bytes(2**21))
    for content in (
        archive.pack({}, {"theta": np.zeros(2**18)}, compress=True),
        mat() + struct.pack("<II", 15, len(zeros)) + zeros,
        bytes(2**21),
    ):
        with pytest.raises(ValueError, match="limit of 1 MB"):
            loaded(content)


def test_a_version_1_model_of_text_columns_alone_gives_its_old_answers():
    model = mlcore.load(HERE / "text-model-v1.npz")
    P = model.predict_proba({"cap": ["flat", "round"], "smell": ["sweet", None]})
    assert P[:, 1] == pytest.approx([0.75124972, 0.74364432])


def test_a_forest_whose_trees_share_a_root_is_refused(iris):
    forest = mlcore.RandomForest(3).fit(iris.X, iris.y)
    forest.roots_ = np.zeros(3, int)
    with pytest.raises(ValueError, match="damaged"):
        loaded(saved(forest))
