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
    assert lines[0].startswith("one.csv, row 1: =1+1")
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
    assert header[:5] == ["row", "id", "label", "prediction", "probability"]
    assert first[:4] == ["1", "0", "'=1+1", "'=1+1"]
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
