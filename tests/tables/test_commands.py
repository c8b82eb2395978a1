import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import mlcore
from classlab import tables
from classlab.cli import main
from mlcore.data.datasets import mnist_images

CLASSES = np.array(["=1+1", "<b>x</b>", "'\""])


@pytest.fixture
def classlab(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def classlab(command):
        status = main(command.split())
        out, error = capsys.readouterr()
        lines = out.splitlines()
        return status, [json.loads(line) for line in lines] if "--json" in command else lines, error

    return classlab


@pytest.fixture
def frame(iris, classlab):
    frame = pd.DataFrame(iris.X, columns=list("abcd"))
    frame = frame.assign(bed=np.resize(["east", "west"], 150), label=CLASSES[iris.y])
    frame.rename_axis("id").to_csv("train.csv")
    return frame


@pytest.mark.parametrize("kind", ["one-vs-all", "softmax", "network"])
def test_train_then_predict_in_any_column_order(classlab, frame, kind):
    status, (report,), error = classlab(f"train train.csv --model {kind} --out m --json")
    assert (status, report["label"], report["rows"]) == (0, "label", 150)
    assert report["features"] == [*"abcd", "bed"]
    assert report["class_counts"] == dict.fromkeys(CLASSES, 50)
    assert min(report["train_accuracy"], report["test_accuracy"]) > 0.8
    assert "“id”" in error
    new = frame.iloc[::10, -2::-1].replace("east", "north")
    new.to_csv("new.csv", sep=";", decimal=",", index=False)
    status, answers, error = classlab("predict new.csv --model m --json")
    model = mlcore.load("m")
    assert [answer["prediction"] for answer in answers] == model.predict(new).tolist()
    assert [a["probability"] for a in answers] == pytest.approx(
        model.predict_proba(new).max(axis=1)
    )
    assert "never saw “north”" in error


def test_one_bad_file_does_not_hide_the_others(classlab, frame):
    classlab("train train.csv --out m")
    frame.drop(columns="c").to_csv("short.csv")
    frame[:1].to_csv("one.csv", index=False)
    status, lines, error = classlab("predict short.csv absent.csv one.csv --model m")
    assert (status, len(lines)) == (1, 1)
    assert lines[0].startswith("one.csv, row 2: =1+1")
    assert "short.csv: The model needs the missing column “c”." in error
    assert "absent.csv: No such file" in error


def test_files_without_names(classlab, frame):
    frame[["label", *"abcd"]].to_csv("train.csv", header=False, index=False)
    frame[list("abcd")][::50].to_csv("new.csv", header=False, index=False)
    assert classlab("train train.csv --label 0 --out m")[0] == 0
    answers = classlab("predict new.csv train.csv --model m --json")[1]
    assert [answer["prediction"] for answer in answers[:4]] == [*CLASSES, CLASSES[0]]


def test_predictions_are_safe_in_a_spreadsheet(classlab, frame):
    classlab("train train.csv --out m")
    content = tables.predict(mlcore.load("m"), "train.csv").to_csv()
    header, first, *_ = csv.reader(content.decode("utf-8-sig").splitlines())
    assert header[:10] == ["row", "id", *"abcd", "bed", "label", "prediction", "probability"]
    assert first[:2] + first[7:9] == ["2", "0", "'=1+1", "'=1+1"]
    cells = ["-1", -2.5, "-x", " @a", "+1+1", None, np.nan, "'\""]
    assert tables.to_csv(["é"], [cells]).decode() == (
        "\ufeffé\r\n-1,-2.5,'-x,' @a,'+1+1,,,\"'\"\"\"\r\n"
    )


def test_an_ambiguous_label_names_the_candidates(classlab, frame):
    frame[["bed", "a", "label"]].rename(columns={"label": "sort"}).to_csv("two.csv", index=False)
    assert classlab("train two.csv") == (
        1,
        [],
        "The label could be “sort” or “bed”: name one with --label.\n",
    )
    assert classlab("train two.csv --label Bed --json")[1][0]["label"] == "bed"


def test_a_class_with_one_row_and_a_constant_column(classlab, frame):
    frame[:101].assign(same=1).to_csv("few.csv", index=False)
    status, (report,), error = classlab("train few.csv --json")
    assert (status, report["class_counts"]["'\""], report["test_accuracy"]) == (0, 1, 1)
    assert "Only one row" in error


def test_out_exports_and_never_replaces_data(classlab, frame):
    frame.drop(columns="bed").to_csv("numbers.csv", index=False)
    for _ in range(2):
        assert classlab("train numbers.csv --model network --out m.mat")[0] == 0
    assert mlcore.load("m.mat").score(frame, frame["label"]) > 0.9
    before = Path("train.csv").read_bytes()
    assert "is not a model" in classlab("train numbers.csv --out train.csv")[2]
    assert Path("train.csv").read_bytes() == before


def test_pictures_and_rows_of_pixels(classlab):
    images, labels = mnist_images("test")
    Image.fromarray(255 - images[0]).resize((200, 200)).save("seven.PNG")
    Image.new("L", (50, 50), 255).save("blank.png")
    Path("broken.jpg").write_bytes(b"no picture")
    pixels = pd.DataFrame(images[:3].reshape(3, -1)).add_prefix("pixel")
    pixels.iloc[:, ::-1].to_csv("rows.csv", index=False)
    status, answers, error = classlab("predict seven.PNG broken.jpg blank.png rows.csv --json")
    assert [answer["prediction"] for answer in answers] == [7, None, *map(str, labels[:3])]
    assert status == 1
    assert error.startswith("broken.jpg: ")


def test_options_overrule_the_reading_and_the_model_keeps_them(classlab):
    rows = [
        f"{1 + i % 2 * 6}.{i + 100};{i % 9 + 1}/{i % 7 + 1}/2024;{'ab'[i % 2]}" for i in range(30)
    ]
    Path("t.csv").write_text("\n".join(["pay;day;label", *rows]))
    error = classlab("train t.csv --decimal comma --dates month-first --out m --json")[2]
    assert "“1.100” is read as 1100" in error
    Path("new.csv").write_text("pay;day\n7.110;2/3/2024\n900000;2/3/2024\n")
    _, answers, error = classlab("predict new.csv --model m --json")
    assert "read as 7110" in error
    assert "is 2024-02-03" in error
    assert [(a["row"], a["file_row"], "warning" in a) for a in answers] == [
        (1, 2, False),
        (2, 3, True),
    ]


def test_leaks_are_named_and_can_be_overruled(classlab, frame):
    boat = np.where(frame["label"] == CLASSES[0], "", np.resize(list("ABCDEFG"), 150))
    frame.assign(label=boat != "", alive=np.where(boat == "", "n", "y"), boat=boat).to_csv("t.csv")
    _, (report,), error = classlab("train t.csv --json")
    assert report["features"] == [*"abcd", "bed", "boat"]
    assert "Whether “boat” is empty nearly gives" in error
    _, (report,), error = classlab("train t.csv --json --leave-out Boat --keep alive")
    assert report["features"] == [*"abcd", "bed", "alive"]
    assert "nearly" not in error


def test_an_older_encoding_shows_its_words(classlab):
    Path("t.csv").write_bytes(("Größe;Art\n" + "1,5;Äpfel\n7;Nüsse\n" * 5).encode("mac-roman"))
    assert "with --encoding" in classlab("train t.csv --json")[2]
    assert (
        "“Größe”, “Äpfel” and “Nüsse”"
        in classlab("train t.csv --encoding mac-roman --out m --json")[2]
    )
    Path("new.csv").write_bytes("Größe\n1\n8\n".encode("mac-roman"))
    assert [a["prediction"] for a in classlab("predict new.csv --model m --json")[1]] == [
        "Äpfel",
        "Nüsse",
    ]


def test_a_class_that_is_never_held_out_is_named(classlab):
    rows = (f"{n},{n % 9},{'rare' if n < 2 else 'common'}" for n in range(200))
    Path("few.csv").write_text("\n".join(["size,x,label", *rows]))
    said = " ".join(classlab("train few.csv --held-out 0.1")[1])
    assert "No held-out row is labelled “rare”" in said and "only 1 of the 2 classes" in said
    assert "no better" not in said


def test_more_neighbours_than_rows_are_named_as_the_cause(classlab, frame):
    (report,) = classlab("train train.csv --model knn --held-out 0.8 --set n_neighbors=50 --json")[
        1
    ]
    assert report["warnings"][0]["kind"] == "too_many_neighbours"
