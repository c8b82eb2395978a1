from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw

from classlab.pictures import FORMATS, is_picture, open_picture
from mlcore.handwriting import from_picture, from_strokes

FILES = Path(__file__).parents[1] / "files"


@pytest.fixture
def seven(drawn):
    image = Image.new("RGB", (280, 300), "white")
    ImageDraw.Draw(image).line(drawn[7][0].ravel().tolist(), "navy", 10, "curve")
    return image


@pytest.fixture
def is_seven(drawn):
    expected = from_strokes(drawn[7])
    return lambda source: np.corrcoef(from_picture(open_picture(source)), expected)[0, 1] > 0.95


def saved(image, kind, **options):
    if kind == "HEIF":  # We have no encoder. These hold the same seven, written by pillow-heif.
        return (FILES / ("seven-turned.heic" if "exif" in options else "seven.heic")).read_bytes()
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "form",
    [
        *("PNG RGB", "PNG P", "PNG 1", "PNG LA", "JPEG L", "JPEG CMYK"),
        *("WEBP RGBA", "BMP RGB", "HEIF RGB", "AVIF RGB", "GIF P"),
        *("TIFF RGB", "TIFF 1", "TIFF CMYK", "TIFF I", "TIFF F"),
    ],
)
def test_every_format_and_mode_opens(seven, is_seven, form):
    kind, mode = form.split()
    assert is_seven(saved(seven.convert(mode), kind))


def test_16_bits_keep_their_range(seven, tmp_path):
    deep = np.asarray(seven.convert("L")).astype(np.uint16) * 200 + 3000
    Image.fromarray(deep).save(tmp_path / "deep.png")
    assert np.array_equal(open_picture(tmp_path / "deep.png"), deep)


def test_a_palette_keeps_its_transparency(seven, is_seven):
    image = Image.fromarray((np.asarray(seven)[..., 0] < 128).astype(np.uint8))
    image.putpalette([0, 0, 0, 0, 0, 0])
    assert is_seven(saved(image, "PNG", transparency=0, bits=8))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF"])
def test_an_exif_rotation_is_undone(seven, is_seven, kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert is_seven(saved(seven.rotate(90, expand=True), kind, exif=exif.tobytes()))


def test_a_phones_50_megapixels_are_allowed_and_decoded_small(seven):
    file = saved(seven.convert("L").resize((8160, 6144), Image.Resampling.NEAREST), "JPEG")
    assert open_picture(file).shape == (1536, 2040)


@pytest.mark.parametrize("side", [7300, 10_000, 14_000])
def test_more_is_refused_from_the_header_alone(side, recwarn):
    with pytest.raises(ValueError, match="50 megapixels"):
        open_picture(saved(Image.new("1", (side, side)), "PNG")[:100])
    assert not recwarn


@pytest.mark.parametrize("kind", FORMATS)
def test_a_damaged_file_gets_one_sentence(seven, kind):
    file = saved(seven, kind)
    for damaged in (b"", file[:20], file[: len(file) * 2 // 3]):
        with pytest.raises(ValueError, match=r"^This file is damaged[^.]*\.$"):
            open_picture(damaged)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_picture_is_known_by_its_first_bytes(seven, kind):
    assert is_picture(saved(seven, kind)[:20])


@pytest.mark.parametrize("start", ["", "BMI,age\n22,31\n", "GIF,PNG\n", "II,MM\n", "PK\3\4"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
def test_a_table_is_no_picture(start, encoding):
    assert not is_picture(start.encode(encoding))


def test_other_formats_and_missing_files_are_refused(seven, tmp_path):
    with pytest.raises(ValueError, match="not a PNG"):
        open_picture(saved(seven, "PCX"))
    with pytest.raises(ValueError, match="No such file"):
        open_picture(tmp_path / "missing.png")
