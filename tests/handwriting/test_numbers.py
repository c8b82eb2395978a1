import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier

from benchmarks import photos, shapes
from benchmarks.composed_numbers import composed, scanned
from classlab.cli import main
from mlcore import explain
from mlcore.handwriting import (
    digits_in_picture,
    digits_in_strokes,
    from_picture,
    from_strokes,
    read,
    read_number,
)

TURN = np.linspace(0, 2 * np.pi, 40)
OVAL = np.c_[30 * np.sin(TURN), 50 - 50 * np.cos(TURN)]
IN_PIECES = {
    "4": [[[10, 0], [0, 55], [42, 55]], [[52, 20], [48, 100]]],
    "5": [[[5, 8], [2, 42], [35, 42], [50, 70], [35, 97], [0, 95]], [[18, 2], [75, 0]]],
    "7": [[[0, 0], [60, 0], [25, 100]], [[15, 52], [72, 50]]],
    "1": [[[8, 22], [30, 0], [30, 92]], [[5, 100], [55, 100]]],
    "9": [OVAL * [0.75, 0.45], [[28, 15], [24, 100]]],
}


@pytest.fixture
def write(drawn):
    ours = {str(digit): strokes for digit, strokes in drawn.items()} | {"0": [OVAL]}
    ours = IN_PIECES | ours | {"1": [[[2, 0], [0, 100]]]}

    def write(text, seed=0):
        digits = [[np.array(stroke, float) for stroke in ours[digit]] for digit in text]
        return composed(digits, np.random.default_rng(seed))

    return write


def picture(strokes, margin=40):
    return scanned(strokes, margin, line=4)


def answer(model, written):
    number = read_number(model, written)
    return number.text if number.verdict == "digit" else number.verdict


@pytest.mark.parametrize("text", ["17", "11", "10", "007", "451", "1111", "5941", "3070"])
def test_separate_digits_are_read_one_by_one(reader, write, text):
    for seed in range(5):
        assert answer(reader, digits_in_strokes(write(text, seed), reader)) == text
    for margin in (6, 60):
        assert answer(reader, digits_in_picture(picture(write(text), margin), reader)) == text


@pytest.mark.parametrize("kind", ["blackboard", "squared", "sheet on table", "dust", "boxed"])
def test_a_number_in_a_photo(reader, write, kind):
    pixels = photos.photo(write("370"), kind, np.random.default_rng(0))
    assert answer(reader, digits_in_picture(pixels, reader)) == "370"


def test_the_room_behind_a_sheet_adds_no_digits(reader, drawn):
    rng = np.random.default_rng(0)
    for _ in range(8):
        assert len(digits_in_picture(photos.photo(drawn[3], "sheet held up", rng), reader)) == 1


@pytest.mark.parametrize("digit", IN_PIECES)
def test_a_digit_of_several_strokes_stays_whole(reader, digit):
    strokes = [np.array(stroke, float) for stroke in IN_PIECES[digit]]
    (written,) = digits_in_strokes(strokes, reader)
    assert written.row == pytest.approx(from_strokes(strokes), abs=1e-6)
    assert answer(reader, [written]) == digit
    assert answer(reader, digits_in_picture(picture(strokes), reader)) == digit


def test_from_picture_still_reads_the_middle_digit(reader, drawn):
    strokes = [s + np.array([250 * i, 0]) for i, d in enumerate([7, 3, 7]) for s in drawn[d]]
    assert read(reader, from_picture(picture(strokes))).digit == 3


def test_a_blank_is_nothing_drawn(reader):
    assert answer(reader, digits_in_strokes([[[5, 5]]], reader, frame=300)) == "nothing drawn"
    assert answer(reader, digits_in_picture(np.zeros((50, 50)), reader)) == "nothing drawn"


def test_a_doodle_beside_a_digit_makes_no_number(reader, drawn):
    star = [
        stroke + np.array([360, 150])
        for stroke in shapes.drawn(shapes.star, np.random.default_rng(0))
    ]
    assert answer(reader, digits_in_strokes(drawn[7] + star, reader)) == "not sure"


def test_a_thin_thing_of_many_strokes_is_no_1(reader):
    hatched = [[[x, 0], [x, 200]] for x in range(0, 12, 2)]
    assert read(reader, from_strokes(hatched)).digit == 1
    assert answer(reader, digits_in_strokes(hatched, reader)) == "not sure"


def test_a_model_without_a_gradient_reads_and_is_explained(reader, digits, write):
    model = KNeighborsClassifier().fit(digits.X[::5], digits.y[::5])
    written = digits_in_strokes(write("10"), reader)
    assert answer(model, written) == "10"
    zero = written[1].row
    maps = explain.evidence(model, zero)
    assert maps.sum(axis=1).argmax() == 0 and not maps[:, zero == 0].any()
    assert explain.activity(model, zero) == []


@settings(max_examples=40)
@given(st.lists(st.lists(st.tuples(*[st.integers(0, 300)] * 2), max_size=4), max_size=8))
def test_any_drawing_gives_a_digit_for_each_place(reader, strokes):
    written = digits_in_strokes(strokes, reader, frame=300)
    assert len(read_number(reader, written).text) == sum(digit.row.any() for digit in written)


@pytest.mark.parametrize(("text", "prediction"), [("0", 0), ("170", 170), ("007", "007")])
def test_predict_gives_the_whole_number(write, tmp_path, capsys, text, prediction):
    picture(write(text)).save(tmp_path / "number.jfif", "JPEG")
    assert main(["predict", str(tmp_path / "number.jfif"), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["prediction"], found["digits"]) == (prediction, [int(digit) for digit in text])


def test_real_numbers_and_real_doodles(reader, shared):
    def some(name, step):
        return [json.loads(line) for line in (shared / name).read_text().splitlines()[::step]]

    rng, right = np.random.default_rng(0), []
    real = some("handwriting/strokes/pendigits.jsonl", 7)
    for _ in range(300):
        picks = rng.choice(real, rng.integers(2, 5))
        strokes = composed([[np.array(s, float) for s in d["strokes"]] for d in picks], rng)
        text = "".join(str(digit["label"]) for digit in picks)
        right.append(answer(reader, digits_in_strokes(strokes, reader)) == text)
    assert np.mean(right) >= 0.97
    doodles = [digits_in_strokes(d["strokes"], reader) for d in some("doodles.jsonl", 5)]
    assert np.mean([answer(reader, written) == "not sure" for written in doodles]) >= 0.9


@pytest.mark.parametrize(
    ("mark", "read_as"),
    [
        ([[85, 97]], "not sure"),
        ([[86, 92], [82, 108]], "not sure"),
        ([[-70, 50], [-30, 52]], "not sure"),
        ([[85, -40]], "10"),
    ],
    ids=["point", "comma", "minus", "a stray tap"],
)
def test_a_decimal_point_or_a_minus_sign_is_not_passed_over(reader, mark, read_as):
    strokes = [[[42, 0], [40, 100]], mark, OVAL + np.array([150, 0])]
    assert answer(reader, digits_in_strokes(strokes, reader)) == read_as
