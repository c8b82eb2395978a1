import json
import zipfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from classlab.cli import main
from classlab.pictures import examples, folders, sources
from classlab.pictures.classes import classes_of
from mlcore import Refusal


def saved(image, kind, **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_a_picture_is_the_same_however_it_was_saved(photo):
    grey = Image.open(BytesIO(photo("ring"))).convert("L")
    turned, clear = Image.Exif(), Image.new("RGBA", grey.size)
    turned[0x0112] = 6
    clear.putalpha(grey.point(lambda value: 255 - value))
    files = {
        "on its side": saved(grey.rotate(90, expand=True), "jpeg", exif=turned),
        "transparent": saved(clear, "png"),
        "CMYK": saved(grey.convert("CMYK"), "jpeg"),
        "16 bits": saved(Image.fromarray(np.asarray(grey).astype(np.uint16) * 257), "png"),
        "animated": saved(grey, "gif", save_all=True, append_images=[Image.new("L", grey.size)]),
        "large": saved(grey.resize((2000, 1500)), "jpeg"),
    }
    plain = examples.square(saved(grey, "png")).astype(float)
    errors = {name: np.abs(examples.square(file) - plain).mean() for name, file in files.items()}
    assert {name for name, error in errors.items() if error > 3} == set()


def test_an_iphones_picture_is_the_same_on_its_side():
    files = (Path(__file__).parents[1] / "files").glob("*.heic")
    one, other = (examples.square(file.read_bytes()).astype(float) for file in files)
    assert one.std() > 10 and np.abs(one - other).mean() < 3


@pytest.mark.parametrize(
    ("paths", "classes"),
    [
        ("a/1 b/1", ["a", "b"]),
        ("top/all/a/1 top/all/b/1 top/cover", ["a", "b", None]),
        ("a/monday/1 a/2 b/friday/1", ["a", "a", "b"]),
        ("set/train/a/1 set/train/b/1 set/Test/a/1", ["a", "b", "a"]),
        ("train/1 test/1", ["train", "test"]),
        ("car/1 train/1", ["car", "train"]),
        ("top/a/1 top/a/2", ["a", "a"]),
        ("training_set/a/1 training_set/b/1 TestData/a/1 single/1", ["a", "b", "a", None]),
        ("x_train/x_train/a/1 x_test/x_test/b/1 x_pred/x_pred/1", ["a", "b", None]),
        ("toy_train/mon/1 steam_train/tue/1", ["toy_train", "steam_train"]),
        ("car/1 train/mon/1 train/tue/1", ["car", "train", "train"]),
        ("cats/cats/1 cats/dogs/1", ["cats", "dogs"]),
        ("train/cat/1 train/dog/1 test/Cat/1", ["cat", "dog", "cat"]),
        ("train/a/1 train/A/1 test/a/1", ["a", "A", "a"]),
        ("rock-!-0.jpg paper-!-0.jpg", ["rock", "paper"]),
    ],
)
def test_a_class_is_a_folder(paths, classes):
    assert classes_of(paths.split()) == classes


def test_a_zip_as_a_mac_makes_it(photo):
    source = sources.find(
        zipped(
            {
                "Photos/cafe\u0301/1.png": photo("ring"),
                "Photos/café/2.PNG": photo("ring", 1),
                "Photos\\tea\\no suffix": photo("square"),
                "Photos/tea/cut.jpg": photo("square", kind="jpeg")[:900],
                "Photos/tea/notes.txt": "hello",
                "Photos/loose.png": photo("square"),
                "Photos/.DS_Store": "",
                "__MACOSX/Photos/tea/._1.png": "",
            }
        )
    )
    data = source.dataset(None)
    assert (data.class_names, data.y.tolist()) == (("café", "tea"), [0, 0, 1])
    skipped = {"Photos/tea/cut.jpg", "Photos/tea/notes.txt", "Photos/loose.png"}
    assert {name for name, _ in source.skipped} == skipped
    assert all(name in " ".join(source.notes()) for name in skipped)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *[("utf-8", "кошка"), ("cp866", "собака"), ("cp850", "Vögel"), ("cp437", "Élève Un")],
        *[("cp437", "Élève"), ("cp932", "バナナ"), ("gb18030", "学生A"), ("cp949", "고양이")],
    ],
)
def test_a_zip_that_does_not_say_its_encoding(encoding, name, photo):
    stand_in = "x" * len(name.encode(encoding))
    content = zipped({f"{stand_in}/1.png": photo("ring"), "y/1.png": photo("square")})
    source = sources.find(content.replace(stand_in.encode(), name.encode(encoding)))
    assert {item.label for item in source.items} == {name, "y"}


def test_limits_are_refused_before_any_picture_is_opened(photo, monkeypatch):
    monkeypatch.setattr(examples, "from_file", None)
    with pytest.raises(Refusal, match="only “a” has any"):
        sources.find(zipped({"a/1.png": photo("ring")})).dataset(None)
    monkeypatch.setattr(sources, "MOST_EXAMPLES", 1)
    with pytest.raises(Refusal, match="limit of 1 pictures"):
        sources.find(zipped({"a/1.png": photo("ring"), "b/1.png": photo("ring")}))
    monkeypatch.setattr(folders, "HARMLESS_BYTES", 1000)
    with pytest.raises(Refusal, match="100 times its size"):
        sources.find(zipped({"a/1.png": bytes(1_000_000)}))


def test_tables_are_left_to_their_reader(photo):
    workbook = zipped({"[Content_Types].xml": "", "xl/media/logo.png": photo("ring")})
    for content in (workbook, b'{"label": "a", "strokes": 71}\n', b"BMI,label\n22,a\n"):
        assert sources.find(content) is None


def run(capsys, *words):
    status = main([*map(str, words), "--json"])
    out, err = capsys.readouterr()
    return status, [json.loads(line) for line in out.splitlines()], err


def test_the_command_on_a_folder(network, folder, tmp_path, monkeypatch, capsys):
    (folder / "ring/notes.txt").write_text("hello")
    _, (report,), _ = run(capsys, "train", folder, "--out", model := tmp_path / "model.npz")
    assert (report["class_counts"], report["test_accuracy"]) == ({"ring": 5, "square": 5}, 1)
    assert "ring/notes.txt" in report["warnings"][0]["text"]
    one = folder / "ring/0.jpg"
    status, found, _ = run(capsys, "predict", one, folder / "square", "--model", model)
    assert (status, [answer["prediction"] for answer in found]) == (0, ["ring"] + ["square"] * 5)
    assert [answer["file"] for answer in found[:2]] == [str(one), str(folder / "square/0.jpg")]
    assert "needs a picture" in run(capsys, "predict", model, "--model", model)[2]
    monkeypatch.setenv("CLASSLAB_NETWORK", str(tmp_path))
    status, _, err = run(capsys, "predict", one, one, "--model", model)
    assert (status, err.count("\n"), "classlab download" in err) == (1, 1, True)


def test_the_command_on_doodles_without_the_network(no_network, doodle, tmp_path, capsys):
    lines = [{"label": s, "strokes": doodle(s, i)} for s in ("ring", "cross") for i in range(5)]
    lines += [{"label": "ring", "strokes": []}, {"label": "ring", "strokes": [[["a", 1]]]}]
    (file := tmp_path / "d.jsonl").write_text(
        "\n".join(map(json.dumps, lines)) + "\n{", "utf-8-sig"
    )
    _, (report,), err = run(capsys, "train", file, "--out", model := tmp_path / "model.npz")
    assert (report["rows"], report["test_accuracy"], report["features"]) == (10, 1, ["pixels"])
    assert all(words in err for words in ("line 11", "line 12", "line 13", "classlab download"))
    status, found, _ = run(capsys, "predict", file, "--model", model)
    assert (status, found[5]["line"], found[5]["prediction"]) == (1, 6, "cross")
    assert run(capsys, "train", file, "--set", "learnt_features=on")[0] == 1


def test_a_folder_of_zips_has_a_class_in_each(photo, tmp_path):
    for name in ("ring-samples.zip", "ring-samples (1).zip", "Other.ZIP"):
        (tmp_path / name).write_bytes(zipped({"0.jpg": photo("ring")}))
    assert [item.label for item in sources.find(tmp_path).items] == ["Other", "ring", "ring"]


def test_a_doodle_is_the_same_in_each_layout():
    lines = b"""{"word": "tick", "drawing": [[[0, 3, 9], [6, 10, 0]]]}
    {"word": "tick", "drawing": [[[0, 3, 9], [6, 10, 0], [0, 40, 95]]]}
    {"label": "tick", "strokes": [[[0, 6, 0], [3, 10, 40], [9, 0, 95]]]}"""
    plain = examples.from_strokes([[[0, 6], [3, 10], [9, 0]]], None).picture
    found = [(item.label, example.picture) for item, example in sources.find(lines).opened(None)]
    assert found == [("tick", plain)] * 3


def test_a_refusal_says_why_nothing_could_be_used(photo):
    with pytest.raises(Refusal, match=r"1\.png and 1 more\. It is in no class's folder"):
        sources.find(zipped({"1.png": photo("ring"), "2.png": photo("ring")})).dataset(None)
    lines = b"".join(b'{"label": %d, "strokes": [[[1, 2, 3, 4]]]}\n' % k for k in (0, 1))
    with pytest.raises(Refusal, match=r"line 1 and 1 more\. Strokes must be lists of"):
        sources.find(lines).dataset(None)


@pytest.mark.parametrize(
    "written",
    [
        lambda records: json.dumps(records, indent=1),
        lambda records: "\n".join(["```json", "// Ours", *map(json.dumps, records), "```"]),
        lambda records: "\n".join(map(json.dumps, records)).replace("7", '"7"'),
    ],
)
def test_doodles_and_their_labels_as_people_write_them(written):
    labels = ["café", "café", "CAFÉ", "cafe\u0301", " café. ", "A", "a"]
    records = [{"label": label, "strokes": [[[0, 0], [7, 3]]]} for label in labels]
    source = sources.find(written(records).encode())
    data = source.dataset(None)
    assert (data.class_names, data.y.tolist()) == (("A", "a", "café"), [2, 2, 2, 2, 2, 0, 1])
    assert (examples.from_strokes(records[0]["strokes"], None).row[:400] == data.X[:, :400]).all()
    assert not source.skipped
