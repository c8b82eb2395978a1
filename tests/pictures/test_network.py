from io import BytesIO

import huggingface_hub
import numpy as np
import onnxruntime
import pytest

import mlcore
from classlab import export, tables
from classlab.cli import main
from classlab.pictures import examples
from classlab.pictures import network as network_file
from mlcore.data.copies import group_copies
from mlcore.pictures import pooling, rows, why
from mlcore.pictures.doodles import draw
from mlcore.pictures.near_copies import near_copies

# Every 48th pooled feature of timm's mobilenetv3_small_100.lamb_in1k, for the picture below.
TIMM = [
    0.1146,
    0.0411,
    -0.0115,
    0.582,
    -0.0769,
    0.2944,
    -0.0368,
    0,
    -0.0261,
    2.546,
    -0.0048,
    3.8393,
]


def fitted(data, model=None, learnt=True):
    return mlcore.Pipeline(mlcore.Features(learnt=learnt), model or mlcore.Softmax()).fit(data)


def test_the_features_are_timms(network):
    y, x = np.mgrid[:224, :224]
    picture = np.dstack([x, x * y % 256, 255 * (np.hypot(x - 90, y - 130) < 60)]).astype(np.uint8)
    maps = network.maps(picture)
    assert maps[-1].mean(axis=(0, 1))[::48] == pytest.approx(TIMM, abs=0.001)
    assert all(maps[p.layer].shape == (p.side, p.side, p.channels) for p in pooling.POOLS)


def test_learnt_features_need_fewer_examples_than_pixels(shapes):
    few, rest = shapes.take(np.arange(30) % 10 < 3), shapes.take(np.arange(30) % 10 >= 3)
    learnt, pixels = (fitted(few, learnt=on).score(rest.X, rest.y) for on in (True, False))
    assert learnt == 1 > pixels


def test_a_model_can_learn_where_a_thing_is(network, photo):
    left_or_right = [photo("ring", i, at=(10 + 90 * (i % 2), 10 + 5 * i)) for i in range(10)]
    found = [examples.from_file(one, network) for one in left_or_right]
    data = examples.dataset(found, np.arange(10) % 2, ("left", "right"), "pictures")
    assert np.sign(data.X[:, -1]).tolist() == [-1, 1] * 5
    assert fitted(data.take(slice(4))).score(data.X[4:], data.y[4:]) == 1


def test_the_grid_follows_the_subject():
    pool = pooling.DETAILS
    maps = np.zeros((pool.side, pool.side, pool.channels))
    maps[4:8, 4:8] = np.random.default_rng(0).normal(size=(4, 4, pool.channels))
    here, there = (pool.features(A, pooling.subject_of(A)) for A in (maps, np.roll(maps, 2, 1)))
    assert here @ there / pool.length**2 > 0.99


def test_files_keep_everything_and_need_no_network(shapes, no_network):
    data = tables.unpack(tables.pack(mlcore.Dataset(**vars(shapes) | {"groups": shapes.y + 7})))
    assert list(data.pictures) == list(shapes.pictures)
    assert data.groups.tolist() == shapes.y.tolist()
    mlcore.save(model := fitted(data), file := BytesIO())
    again = mlcore.load(file.getvalue())
    assert again.holds == "pictures"
    assert np.array_equal(again.predict_proba(shapes.X), model.predict_proba(shapes.X))
    with pytest.raises(mlcore.Refusal, match="classlab download"):
        export.to_onnx(again)


def test_features_can_be_added_later(shapes, network, photo):
    without = examples.dataset([examples.from_file(photo("ring"), None)], [0], "ab", "pictures")
    with pytest.raises(mlcore.Refusal, match="no learnt features"):
        fitted(shapes).predict(without)
    later = examples.completed(without, network).X[0]
    assert np.corrcoef(later[1200:], shapes.X[0, 1200:])[0, 1] > 0.9
    assert np.array_equal(later[:1200], shapes.X[0, :1200])


@pytest.mark.parametrize(
    ("holds", "model", "learnt"),
    [
        ("pictures", mlcore.Softmax(lam=300), True),
        ("pictures", mlcore.ConvNet(hidden=(4,), channels=(2, 2), epochs=3), False),
        ("doodles", mlcore.SVM(), True),
        ("doodles", mlcore.Softmax(lam=300), False),
    ],
)
def test_onnx_goes_from_the_picture_to_the_answer(
    holds, model, learnt, shapes, network, photo, doodle
):
    data, new = shapes, [examples.square(photo(shape, 99)) for shape in shapes.class_names]
    if holds == "doodles":
        drawn = [examples.from_strokes(doodle("ring" * (i % 2), i), network) for i in range(6)]
        data = examples.dataset(drawn, np.arange(6) % 2, ("cross", "ring"), holds)
        new = [draw(doodle(shape, 99)) for shape in data.class_names]
    model, X = (
        fitted(data, model, learnt),
        np.array([rows.view(p, holds, network).row for p in new]),
    )
    session = onnxruntime.InferenceSession(export.to_onnx(model))
    labels, P = session.run(None, {"X": np.array(new, np.float32)})
    assert labels.tolist() == model.predict(X).tolist()
    assert pytest.approx(model.predict_proba(X), abs=0.001) == P


def test_the_gradient_of_a_convnet_on_three_colours():
    X, y = np.random.default_rng(0).normal(size=(4, 1200)), np.arange(4) % 2
    model = mlcore.ConvNet(hidden=(3,), channels=(2, 2), activation="tanh", lam=1)
    assert mlcore.gradient_check(model, X, y) < 1e-5


@pytest.mark.parametrize("model", [mlcore.Softmax(), mlcore.KNeighbors(9)])
def test_the_part_that_counted_is_where_the_shape_is(model, shapes, network, photo):
    model = fitted(shapes, model)
    for at, half in (((10, 35), slice(3)), ((100, 35), slice(4, None))):
        view = examples.view(photo("ring", 99, at=at), "pictures", network)
        across = why.parts_that_counted(model, view, 0).sum(axis=0)
        assert across[half].max() == across.max() > 0


def test_a_stranger_is_unlike_every_example(shapes, network, photo):
    likeness = why.Likeness.of(fitted(shapes), shapes)
    square = examples.from_file(photo("square", 99), network).row
    noise = np.random.default_rng(0).integers(256, size=(224, 224, 3))
    assert shapes.y[likeness.nearest(square, 3)].tolist() == [1, 1, 1]
    assert not likeness.is_unlike(square)
    assert likeness.is_unlike(rows.view(noise, "pictures", network).row)


def test_near_copies_stay_on_one_side(photo):
    originals = [examples.square(photo("ring", i)) for i in range(6)]
    darker, resaved = 0.8 * originals[0], examples.square(photo("ring", 1, "jpeg"))
    X = [rows.view(one, "pictures", None).row for one in (*originals, darker, resaved)]
    groups = group_copies(rows.picture_set(X, np.arange(8) % 2, "ab")).groups
    assert groups.tolist() == [0, 1, 2, 3, 4, 5, 0, 1]


def test_pictures_that_differ_a_little_are_copies_only_within_a_class():
    rng = np.random.default_rng(0)
    X = np.full((2, len(rows.names("pictures"))), np.nan)
    X[:, :1200] = rng.random(1200) + rng.normal(0, 0.018, (2, 1200))  # They correlate by 0.996.
    assert near_copies(rows.picture_set(X, [0, 0], "ab")).tolist() == [0, 0]
    assert near_copies(rows.picture_set(X, [0, 1], "ab")) is None


def test_the_network_comes_from_a_folder_and_is_checked(network, tmp_path, monkeypatch, capsys):
    folder = network_file.path().parent
    monkeypatch.setenv("CLASSLAB_NETWORK", str(tmp_path / "network"))
    (tmp_path / network_file.FILE).write_bytes(b"something else")
    assert main(["download", "--from", str(tmp_path)]) == 1
    assert "is damaged, or is not" in capsys.readouterr().err
    assert not network_file.present()
    assert main(["download", "--from", str(folder)]) == 0
    assert "Apache-2.0" in capsys.readouterr().out
    network_file.path().write_bytes(b"cut short")
    assert not network_file.present()


def test_a_failed_download_is_one_sentence(no_network, monkeypatch):
    def offline(*arguments, **keywords):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(mlcore.Refusal, match="check the connection"):
        network_file.download()
