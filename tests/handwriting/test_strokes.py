import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore import as_images
from mlcore.handwriting import from_strokes, read, stroke_steps
from mlcore.handwriting.pen import paint

TAP = [[20, 280], [20.02, 280], [20.04, 280]]


def centre_of_mass(rows):
    image = as_images(np.atleast_2d(rows)).sum(axis=0)
    return np.array([image.sum(axis=0), image.sum(axis=1)]) @ np.arange(20) / image.sum()


def test_the_pen_inks_by_distance_to_the_nearest_point():
    points, widths = np.random.default_rng(0).uniform(-6, 34, (3, 40, 2)), np.array([1, 2.4, 7])
    grid = np.indices((28, 28))[::-1].transpose(1, 2, 0)
    distance = np.linalg.norm(grid[None, :, :, None] - points[:, None, None], axis=-1).min(axis=-1)
    expected = (widths[:, None, None] / 2 + 0.5 - distance).clip(0, 1)
    np.testing.assert_allclose(paint(points, widths), expected, atol=1e-4)


def test_a_drawing_has_the_place_size_and_ink_of_the_course_digits(drawn, digits):
    for digit, strokes in drawn.items():
        row, real = from_strokes(strokes), digits.X[digits.y == digit]
        np.testing.assert_allclose(centre_of_mass(row), centre_of_mass(real), atol=0.05)
        assert (as_images(row) > 0.3).any(axis=1).sum() in (14, 15)
        assert row.sum() == pytest.approx(real.sum(axis=1).mean(), rel=0.25)


@given(power=st.floats(-4, 6), x=st.floats(-500, 500), y=st.floats(-500, 500))
def test_moving_and_scaling_change_nothing(drawn, power, x, y):
    for strokes in drawn.values():
        moved = [(stroke + np.array([x, y])) * 10**power for stroke in strokes]
        np.testing.assert_allclose(from_strokes(moved), from_strokes(strokes), atol=1e-4)


def test_point_density_changes_nothing(drawn):
    corners = drawn[7][0]
    dense = np.vstack([np.linspace(*corners[:2], 900), np.linspace(*corners[1:], 7)]).repeat(2, 0)
    np.testing.assert_allclose(from_strokes([dense]), from_strokes([corners]), atol=1e-4)


@pytest.mark.parametrize("frame", [None, 300])
@pytest.mark.parametrize("strokes", [[], [[]], [[[5, 5]]], [TAP], [TAP, [[200, 9], [200, 9]]]])
def test_blanks_and_taps_are_nothing_drawn(reader, strokes, frame):
    reading = read(reader, from_strokes(strokes, frame=frame))
    assert (reading.digit, reading.verdict) == (None, "nothing drawn")
    assert not any(image.any() for image in stroke_steps(strokes, frame=frame).values())


def test_a_wobbly_tap_is_a_tap_but_a_short_line_in_unit_coordinates_is_not(reader):
    assert not from_strokes([[[50, 50], [52, 51], [51, 53]]], frame=300).any()
    assert read(reader, from_strokes([[[0.5, 0.5], [0.5, 0.54]]])).digit == 1


@pytest.mark.parametrize("stray", [TAP, [[290, 5], [295, 12]]])
def test_a_stray_mark_is_left_out(drawn, stray):
    assert np.array_equal(from_strokes([*drawn[4], stray]), from_strokes(drawn[4]))


def test_each_switch_leaves_out_its_own_step(drawn):
    small = [stroke / 4 + 10 for stroke in drawn[7]]
    usual = from_strokes(small, frame=300)
    assert (as_images(from_strokes(small, scale=False, frame=300)) > 0.3).any(axis=1).sum() <= 6
    assert (centre_of_mass(from_strokes(small, centre=False, frame=300)) < 7).all()
    assert from_strokes(small, pen=False, frame=300, line=12).sum() > 1.5 * usual.sum()
    assert from_strokes(drawn[7], pen=False, frame=300, line=4).sum() < 0.5 * usual.sum()
    with pytest.raises(ValueError, match="frame"):
        from_strokes(small, scale=False)


@given(st.fixed_dictionaries(dict.fromkeys(["scale", "pen", "centre"], st.booleans())))
def test_the_steps_end_in_what_the_model_sees(drawn, switches):
    steps = list(stroke_steps(drawn[3], frame=300, **switches).values())
    row = from_strokes(drawn[3], frame=300, **switches)
    assert np.array_equal(steps[-1], as_images(row).clip(0, 1))
    assert all(image.ndim == 2 and 0 <= image.min() < image.max() <= 1 for image in steps)


def test_an_endless_scribble_is_not_a_digit(reader):
    scribble = np.random.default_rng(0).random((1, 200_000, 2))
    assert read(reader, from_strokes(scribble)).verdict == "not sure"


@pytest.mark.parametrize(
    "strokes",
    [
        *(None, 3, "12", {}, [[1, 2]], [[[1, 2, 3]]], [[[1, 2], [3]]], [[["a", "b"]]]),
        *([[[np.nan, 0]]], [[[1e308, 0], [-1e308, 0]]], [[[10**400, 0]]], [[[0, 0]]] * 5001),
    ],
)
def test_malformed_strokes_are_refused(strokes):
    with pytest.raises(ValueError, match=r"[Ss]trokes"):
        from_strokes(strokes)
