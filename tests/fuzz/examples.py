"""Samples of many pictures, doodles and messages, and a file of each kind of model."""

import json
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import mlcore
from classlab import tables
from classlab.export.onnx import to_onnx
from classlab.make import text_files
from classlab.make.samples import MESSAGES
from classlab.pictures import answers, sources
from mlcore.refusal import Refusal
from tests.fuzz.samples import IRIS, answer, learn, picture
from tests.fuzz.writers import written, zipped

TEXTS = [(text, name) for name, texts in MESSAGES.items() for text in texts]
STROKES = [[[0, 0], [10, 40.5], [30, 5]], [[5, 20], [25, 20]]]


def lines(records):
    return "\n".join(map(json.dumps, records)).encode()


DOODLES = lines({"label": k, "strokes": STROKES[: 1 + k]} for k in (0, 1, 1, 0))


def teach(given):
    if not (source := sources.find(given, "given")):
        raise Refusal("It is some other kind of file.")
    data = tables.unpack(tables.pack(source.dataset(None)))
    model = mlcore.Pipeline(mlcore.Features(learnt=False), mlcore.Softmax(epochs=1)).fit(data)
    assert np.isfinite(model.predict_proba(data.X)).all()
    "".join([*source.notes(), *data.class_names]).encode()
    return model


def teach_from_a_folder(content):
    with TemporaryDirectory() as folder:
        for name, file in (("a/1.png", picture("png")), ("b/1", picture("bmp")), ("b/2", content)):
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(file)
        teach(Path(folder))


def recognise(given, content):
    model = tables.load_model(content)
    if getattr(model, "holds", "") not in answers.TAKES:
        return answer(content)
    return list(answers.answers(model, answers.source_for(model, given)))


def add_to_a_project(content):
    for label in (0, None):
        text_files.read("given", content, label).examples()


def classify(model, content):
    assert np.isfinite(tables.predict(model, content).probabilities).all()


def answer_and_export(content):
    answer(content)
    to_onnx(tables.load_model(content))


def saved(model):
    return written(lambda file: mlcore.save(model, file))


def samples():
    photos = zipped(
        {
            "é/a/1.png": picture("png"),
            "é/a/2.gif": picture("gif"),
            "é/b/1.jpg": picture("jpeg"),
            "é/b/2.bmp": picture("bmp"),
        }
    )
    drawing = [np.transpose(stroke).tolist() for stroke in STROKES]
    table = tables.to_csv(["text", "kind"], TEXTS)
    beside = tables.to_csv(["size", "text", "label"], ([len(row[0]), *row] for row in TEXTS))
    words = mlcore.text_set(*zip(*TEXTS, strict=True), list(MESSAGES))
    bayes, text_svm = (
        mlcore.Pipeline(mlcore.Features(), model).fit(words)
        for model in (mlcore.WordBayes(), mlcore.SVM())
    )
    kinds = mlcore.KNeighbors(3), mlcore.NaiveBayes(), mlcore.DecisionTree(), mlcore.SVM()
    kinds += mlcore.RandomForest(n_estimators=3), mlcore.OneVsAll()
    models = {type(m).__name__: mlcore.Pipeline(mlcore.Features(), m).fit(IRIS) for m in kinds}
    models["OneVsAll"].threshold = mlcore.Threshold(IRIS.class_names[1], 0.3)
    return {
        "picture-zip": (photos, teach),
        **{
            f"folder-{kind}": (picture(kind), teach_from_a_folder)
            for kind in ("gif", "tiff", "avif")
        },
        "doodles": (DOODLES, teach),
        "quick-draw": (
            lines({"word": w, "drawing": drawing[: len(w)]} for w in ("a", "bb") * 2),
            teach,
        ),
        "text-table": (table, learn),
        "text-and-numbers": (beside, learn),
        "text-for-make": (table, add_to_a_project),
        "messages": ("\n".join(text for text, _ in TEXTS).encode(), partial(classify, bayes)),
        "text-data-set": (tables.pack(words), learn),
        "picture-model": (saved(teach(photos)), partial(recognise, photos)),
        **{
            name: (saved(model), lambda content: classify(tables.load_model(content), table))
            for name, model in (("WordBayes", bayes), ("text-SVM", text_svm))
        },
        **{name: (saved(model), answer_and_export) for name, model in models.items()},
    }
