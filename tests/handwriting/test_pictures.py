import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageDraw

from benchmarks.photos import KINDS, photo
from classlab.pictures import open_picture
from mlcore import as_images
from mlcore.data.datasets import mnist_images
from mlcore.handwriting import from_picture, from_strokes, picture_steps, read


def inked(strokes, width=10, side=300, zoom=1, offset=0):
    image = Image.new("L", (side, side))
    for stroke in strokes:
        ImageDraw.Draw(image).line((stroke * zoom + offset).ravel().tolist(), 255, width, "curve")
    return np.asarray(image)


def answer(reader, pixels):
    reading = read(reader, from_picture(pixels))
    return reading.digit if reading.verdict == "digit" else reading.verdict


FORMS = {
    "light ink": lambda ink: ink,
    "dark ink": lambda ink: 255 - ink,
    "bool": lambda ink: ink > 0,
    "16 bit": lambda ink: (255 - ink).astype(np.uint16) * 257,
    "float to 1": lambda ink: ink / 255,
    "float to 255": lambda ink: 255.0 - ink,
    "float from -1": lambda ink: ink / 127.5 - 1,
    "lists": lambda ink: ink.tolist(),
    "yellow on white": lambda ink: 255 - np.dstack([0 * ink, 0 * ink, ink]),
    "red on green": lambda ink: np.dstack([ink, 255 - ink, 0 * ink]),
    "opaque alpha": lambda ink: np.dstack([255 - ink, 0 * ink + 255]),
    "black on transparent": lambda ink: np.dstack([0 * ink] * 3 + [ink]),
    "white on transparent": lambda ink: np.dstack([0 * ink + 255] * 3 + [ink]),
    "sticker": lambda ink: np.pad(np.dstack([255 - ink, 0 * ink + 255]), [(90,), (90,), (0,)]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_picture_gives_the_row_that_its_strokes_give(drawn, form):
    row = from_picture(FORMS[form](inked(drawn[4])))
    assert np.corrcoef(row, from_strokes(drawn[4]))[0, 1] > 0.97


@pytest.mark.parametrize(
    "placing",
    [
        {"width": 1},
        {"width": 36},
        {"width": 2, "zoom": 0.15},
        {"width": 1, "side": 2400, "zoom": 8},
        {"width": 4, "side": 3500, "zoom": 0.4, "offset": 2900},
    ],
    ids=["hairline", "marker", "corner", "huge", "small in 12 megapixels"],
)
def test_size_place_and_pen_do_not_matter(reader, drawn, placing):
    assert answer(reader, 255 - inked(drawn[3], **placing)) == 3


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_photo_is_read(reader, drawn, kind):
    rng = np.random.default_rng(0)
    assert [answer(reader, photo(drawn[digit], kind, rng)) for digit in (3, 4)] == [3, 4]


@pytest.mark.parametrize("kind", ["plain", "blackboard", "shadow", "vignette", "squared", "dust"])
def test_a_photo_of_blank_paper_is_nothing_drawn(reader, kind):
    assert answer(reader, photo([], kind, np.random.default_rng(0))) == "nothing drawn"


@pytest.mark.parametrize("value", [0, 255])
@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (28, 28), (60, 80, 3), (60, 80, 4)])
def test_a_flat_picture_gives_zeros(shape, value):
    assert np.array_equal(from_picture(np.full(shape, value, np.uint8)), np.zeros(400))


def test_a_dot_is_nothing_and_a_blob_is_no_digit(reader):
    distance = np.hypot(*(np.indices((300, 300)) - 150))
    answers = [answer(reader, distance > radius) for radius in (4, 40, 130)]
    assert answers == ["nothing drawn", "not sure", "not sure"]


def test_mnist_pictures_are_read_even_when_cropped_tight(reader):
    images, y = (part[:200] for part in mnist_images("test"))
    tight = [255 - image[image.any(axis=1)][:, image.any(axis=0)] for image in images]
    assert reader.score([from_picture(image) for image in images], y) >= 0.98
    assert reader.score([from_picture(image) for image in tight], y) >= 0.97


def test_real_pictures(reader, shared):
    files = sorted(shared.glob("handwriting/pictures/*/*"))
    X = [from_picture(open_picture(file)) for file in files]
    assert reader.score(X, [int(file.name[0]) for file in files]) >= 0.97


def test_each_switch_leaves_out_its_own_step(drawn):
    pixels = inked(drawn[7], width=1, zoom=0.3)
    rows = {off: from_picture(pixels, **{off: False}) for off in ("scale", "pen", "centre")}
    assert (as_images(rows["scale"]) > 0.3).any(axis=1).sum() <= 7
    assert rows["pen"].sum() < from_picture(pixels).sum() / 2
    assert as_images(rows["centre"])[13:].max() < 0.1
    for off, row in rows.items():
        *_, last = picture_steps(pixels, **{off: False}).values()
        assert np.array_equal(last, as_images(row).clip(0, 1))


@given(arrays(np.uint8, st.tuples(st.integers(1, 70), st.integers(1, 70), st.integers(1, 4))))
def test_any_picture_gives_steps_from_0_to_1(pixels):
    for image in picture_steps(pixels).values():
        assert 0 <= image.min() <= image.max() <= 1


@pytest.mark.parametrize(
    "pixels",
    [
        *(None, "7", [], [1, 2], [[1], [1, 2]], np.zeros((9, 9, 5)), np.full((9, 9), np.nan)),
        np.broadcast_to(np.uint8(0), (8000, 8000)),
    ],
)
def test_what_is_no_picture_is_refused(pixels):
    with pytest.raises(ValueError, match="picture"):
        from_picture(pixels)
