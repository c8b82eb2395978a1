"""Where Play's points come from, and where they go: shapes, tables, links and data sets."""

import zlib
from base64 import urlsafe_b64encode

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

import mlcore
from classlab.figures.boundary import Plane
from classlab.play import starts
from classlab.play.scene import MOST_POINTS, Scene, from_link, to_link
from mlcore.data.toys import SHAPES


def table(X, y, classes="pq"):
    return mlcore.Dataset(np.array(X, float), np.array(y), tuple(classes), ("a", "b"))


def packed(text):
    return urlsafe_b64encode(zlib.compress(text)).decode()


def test_xor_is_the_sign_of_the_product():
    data = mlcore.make_toy("xor", noise=0)
    assert ((data.X.prod(axis=1) < 0) == data.y).all()
    assert len(np.unique(np.sign(data.X), axis=0)) == 4


def test_a_few_outliers_lie_beyond_the_other_class():
    data = mlcore.make_toy("outliers")
    far = data.X[:, 0] < -2
    assert 5 <= far.sum() <= 25 and (data.y[far] == 1).all()


@pytest.mark.parametrize("shape", SHAPES)
def test_a_new_sample_has_other_points_on_the_same_plane(shape):
    first = starts.shape(shape)
    second, _ = starts.new_sample(first)
    assert second.axes == first.axes and len(set(first.rows) & set(second.rows)) < 3
    assert [len(side.y) for side in second.sides()] == [240, 60]


def test_a_new_sample_of_a_painting_invents_and_loses_no_point():
    first = replace(starts.shape("moons"), edited=True)
    second, _ = starts.new_sample(first)
    assert [row[:3] for row in second.rows] == [row[:3] for row in first.rows]
    assert second.rows != first.rows


def test_a_table_keeps_its_values_and_names_through_a_link():
    iris = mlcore.load_iris()
    points, note = starts.table(iris, "iris", (3, 0))
    data = from_link(to_link(Scene(points))).points.dataset()
    assert (iris.X[:, [3, 0]] == data.X).all() and (data.y == iris.y).all() and not note
    assert data.class_names == iris.class_names
    assert data.feature_names == (iris.feature_names[3], iris.feature_names[0])


def test_a_large_table_says_what_is_left_out_and_still_fits_in_a_link():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(7000, 2)) * 1e-7, np.r_[np.arange(6990) % 5 + 2, [0, 1] * 5]
    X[:3, 0] = np.nan
    points, note = starts.table(table(X, y, "pqrstuv"), "mine")
    assert (len(points.rows), points.classes) == (MOST_POINTS, tuple("rstuv"))
    assert "(3)" in note and "5 commonest" in note and "2,000 of 6,987" in note
    assert from_link(to_link(Scene(points))).points == points


def test_spare_classes_take_no_name_that_the_table_has():
    points, _ = starts.table(table([[0, 0], [1, 1]], [0, 1], "DC"), "mine")
    assert points.classes == tuple("DCEFG")


def test_a_table_without_two_columns_of_numbers_is_refused():
    with pytest.raises(mlcore.Refusal, match="two columns of numbers"):
        starts.table(mlcore.load_iris().select([0]), "iris")


def test_a_data_set_has_only_the_classes_in_use():
    points = replace(starts.blank(), rows=((0, 0, 4, False), (1, 1, 1, True)))
    assert (points.dataset().class_names, points.dataset().y.tolist()) == (("B", "E"), [1, 0])


def test_damaged_and_oversized_links_are_refused():
    scene = Scene(replace(starts.blank(), rows=((0.0, 0.0, 0, False),)))
    link, text = to_link(scene), msgspec.json.encode(scene)
    row = b"[0.0,0.0,0,false]"
    edits = [
        (row, b",".join([row] * (MOST_POINTS + 1))),
        (row, b"[9,0,0,false]"),
        (row, b"[0,0,5,false]"),
        (b'"knn"', b'"convnet"'),
        (b"[8,8]", b"[8000]"),
        (b'"low":-3', b'"low":3'),
        (b"{", b" " * 10**7 + b"{"),
    ]
    assert from_link(packed(text)) == scene
    damaged = [link[:-3], link[:40], link[::-1], "é", packed(b"[" * 10**5)]
    for bad in damaged + [packed(text.replace(old, new, 1)) for old, new in edits]:
        with pytest.raises(mlcore.Refusal, match="The link was not used"):
            from_link(bad)


def test_wild_values_stretch_no_plane():
    rng = np.random.default_rng(0)
    X = np.c_[rng.normal(50, 10, (200, 2)), np.full(200, 2024)]
    y = (X[:, 0] > X[:, 1]).astype(int)
    X[:2, 0] = 999_999
    data = mlcore.Dataset(X, y, ("no", "yes"), ("score", "age", "year"))
    points, note = starts.table(data, "typos")
    assert points.axes[0].high < 100 and "far from all the rest are left out (2)" in note
    plane = Plane(data)
    assert plane.high[0] < 120 and plane.spots(data).max() <= 1
    assert plane.share_unlike(mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)) == 0
