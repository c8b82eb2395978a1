import csv
import io
import json

import numpy as np
import pytest

import mlcore
from classlab import tables
from classlab.cli import main


def as_csv(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue().encode()


def drawn(*parts, count=60, between=" "):
    rng = np.random.default_rng(1)
    return [between.join(rng.choice(part.split()) for part in parts) for _ in range(count)]


FIRST, LAST = "Ada Bo Cy Di Ed Flo Gus Hal Ivy Jo", "Ash Birch Elm Fir Oak Pine Yew Larch Lime"
HAN, HINDI = "今天 明天 我们 免费 吃饭 中奖 回家 电话", "आज कल हम मुफ़्त खाना इनाम घर किताब"
COLUMNS = {
    "short messages": (
        drawn("Call See Meet Ask", "me him her us", "now soon later today"),
        "words",
    ),
    "shouted": (drawn(*["WIN A BIG PRIZE NOW CALL US"] * 7), "words"),
    "chinese": (drawn(*[HAN] * 5, between=""), "words"),
    "hindi": (drawn(*[HINDI] * 5), "words"),
    "names": (drawn("Mr. Mrs. Dr.", FIRST, FIRST, LAST), "leave out"),
    "hindi names": (drawn(HINDI, HINDI, HINDI), "leave out"),
    "chinese names": (drawn(HAN, HAN, between=""), "leave out"),
    "addresses": (drawn("1 22 35 47", LAST, "Street Road,", LAST), "leave out"),
    "mail": (drawn(FIRST.lower(), LAST.lower(), "a@example.org", between="."), "leave out"),
    "codes": (drawn(*["ab1 c2d ef3 g4h i5j"] * 4), "leave out"),
    "set answers": (drawn("I", "agree disagree", "with", "all some", "of", "what", "it"), "text"),
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_free_text_is_told_from_names_codes_and_categories(kind):
    cells, use = COLUMNS[kind]
    rows = [(cell, i % 7 + 0.5, "ab"[i % 2]) for i, cell in enumerate(cells)]
    decisions = tables.propose(tables.read(as_csv([("c", "size", "label"), *rows])))
    assert decisions.uses["c"] == use


def test_short_phrases_count_where_there_is_nothing_else():
    rows = zip(drawn(FIRST, LAST), "ab" * 30, strict=True)
    assert tables.propose(tables.read(as_csv([("c", "label"), *rows]))).uses == {"c": "words"}


@pytest.fixture(scope="module")
def model(messages):
    table = tables.read(as_csv(zip(*messages(90), strict=True), "\t"))
    data, _ = tables.build(table, tables.propose(table))
    assert (data.holds, data.class_names, len(data.y)) == ("text", ("ham", "spam"), 90)
    return mlcore.Pipeline(mlcore.Features(), mlcore.WordBayes()).fit(data)


NEW = ["Win a free prize, now", "Sorry, home later"]
NEW_FILES = {
    "lines": "\n".join(NEW).encode(),
    "lines as Windows saves them": "\r\n\r\n".join(NEW).encode("utf-16"),
    "lines of one length": b"win free prize\nsorry home later\n",
    "lines with a stray tab": b"win a free prize\nsorry\thome later\n",
    "one column": as_csv([["message"], *zip(NEW)]),
    "as in training": as_csv(zip(["spam", "ham"], NEW, strict=True), "\t"),
    "labelled": as_csv(zip(NEW, ["spam", "ham"], strict=True)),
    "named": as_csv([("id", "Text"), *zip(["a1", "a2"], NEW, strict=True)]),
    "records": json.dumps([{"body": text, "n": 1} for text in NEW]).encode(),
}


@pytest.mark.parametrize("kind", NEW_FILES)
def test_new_messages_are_read_however_they_are_saved(model, kind):
    assert tables.predict(model, NEW_FILES[kind]).labels == ["spam", "ham"]


def test_a_message_of_unknown_words_is_called_a_guess(model):
    assert list(tables.predict(model, b"free cash\nzebra quilt\n").warnings) == [1]


def test_two_columns_of_text_have_their_own_words(messages):
    labels, bodies = messages(60)
    content = as_csv(
        [("subject", "body", "label"), *zip(bodies[::-1], bodies, labels, strict=True)]
    )
    table = tables.read(content)
    data, _ = tables.build(table, tables.propose(table))
    model = mlcore.Pipeline(mlcore.Features(), mlcore.WordBayes()).fit(data)
    assert {("subject", "prize"), ("body", "prize")} <= set(model.features.vocabulary)
    assert tables.predict(model, content).labels == model.predict(data).tolist()


def test_text_survives_a_data_file(texts):
    table = tables.read(tables.pack(texts))
    data, _ = tables.build(table, tables.propose(table))
    assert data.messages == ("message",)
    assert data.values("message").tolist() == texts.values("message").tolist()


def run(capsys, *words):
    status = main([str(word) for word in words])
    out, err = capsys.readouterr()
    return status, out, err


def test_the_command_takes_text_beside_other_columns(messages, tmp_path, capsys):
    """The class is spam if either the words or the number of links say so."""
    labels, texts = messages(300)
    rng = np.random.default_rng(0)
    quiet = rng.random(300) < 0.5
    plain = messages(900, seed=1)[1][::3]
    rows = [
        (plain[i] if quiet[i] else text, 1000 + rng.normal(8 * (quiet[i] and y == "spam")), y)
        for i, (y, text) in enumerate(zip(labels, texts, strict=True))
    ]
    (file := tmp_path / "mail.csv").write_bytes(as_csv([("body", "links", "label"), *rows]))
    out = tmp_path / "model.npz"

    def accuracy(*more):
        return json.loads(run(capsys, "train", file, "--json", *more)[1])["test_accuracy"]

    alone = max(accuracy("--leave-out", "links"), accuracy("--leave-out", "body"))
    assert accuracy("--out", out) > alone + 0.05
    assert isinstance(mlcore.load(out).model, mlcore.WordBayes)
    (new := tmp_path / "new.csv").write_text(
        "links,body\n1008,see you at lunch\n1000,lunch at home"
    )
    lines = run(capsys, "predict", new, "--model", out, "--json")[1].splitlines()
    assert [json.loads(line)["prediction"] for line in lines] == ["spam", "ham"]
    for suffix in ("onnx", "mat"):
        status, _, err = run(
            capsys, "train", file, "--model", "softmax", "--out", f"{out}.{suffix}"
        )
        assert status and len(err.splitlines()) == 1 and "words" in err


def test_the_command_names_the_words_that_pushed(model, tmp_path, capsys):
    mlcore.save(model, file := tmp_path / "model.npz")
    _, out, _ = run(capsys, "predict", "--model", file, "--text", "free prize lunch")
    assert "spam" in out and "For ham: “lunch”" in out


def test_real_messages_reach_the_published_level(shared):
    table = tables.read(shared / "more-tables/sms.tsv")
    data = mlcore.group_copies(tables.build(table, tables.propose(table))[0])
    right = 0
    for inner, outer in mlcore.folds(data.y, 5, groups=data.groups):
        model = mlcore.Pipeline(mlcore.Features(), mlcore.WordBayes()).fit(data.take(inner))
        right += len(outer) * model.score(data.take(outer), data.y[outer])
    assert len(data.y) == 5574 and right / 5574 >= 0.985
