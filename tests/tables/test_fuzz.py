"""A damaged file is read, or gets one sentence. FUZZ_ROUNDS makes the run longer."""

import os
import random
from contextlib import suppress
from io import BytesIO

import numpy as np
from scipy.io import savemat
from scipy.sparse import csc_array

import mlcore
from classlab import export, tables

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "60"))
PIECES = [*(bytes([byte]) for byte in b'\0\xff\n\r",;\t -.9e#'), b"NA", b"1e999", b"\xff" * 4, b""]


def damaged(content):
    rng = random.Random(len(content))
    for _ in range(ROUNDS):
        copy = bytearray(content)
        for _ in range(rng.choice([1, 1, 2, 8])):
            at, piece = rng.randrange(len(copy) + 1), rng.choice([*PIECES, rng.randbytes(1)])
            copy[at : at + rng.choice([len(piece)] * 4 + [0, 9, 99])] = piece
        yield bytes(copy)


def check(content, use):
    use(content)
    for copy in damaged(content):
        try:
            use(copy)
        except ValueError as error:
            assert type(error) in (ValueError, mlcore.archive.Refusal)
            assert str(error).endswith(".")
            assert "\n" not in str(error)


def learn(content):
    table = tables.read(content)
    data, _ = tables.build(table, tables.propose(table))
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax(epochs=1)).fit(data)
    found = tables.predict(model, content)
    assert len(found.labels) == table.rows
    assert np.isfinite(found.probabilities).all()
    assert found.to_csv()


def test_text_and_sheets(flowers, xlsx):
    for separator in ",; ":
        check("\n".join(map(separator.join, flowers[::15])).replace("l ", "l_").encode(), learn)
    check(xlsx(data=flowers[::15]), learn)


def test_matrices(matrices, iris):
    check(matrices(X=iris.X[::15], y=iris.y[::15, None]), learn)


def test_our_own_files(iris):
    model, file = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(iris), BytesIO()
    mlcore.save(model, file)
    for content in (file.getvalue(), export.to_mat(model)):
        check(content, lambda copy: tables.load_model(copy).predict(iris.X))
    check(tables.pack(iris.take(np.arange(0, 150, 15))), learn)


def test_matlab_cells_structs_and_sparse_matrices(iris):
    X, y, file = iris.X[::25], np.array(iris.class_names, object)[iris.y[::25]], BytesIO()
    savemat(file, {"set": {"X": csc_array(X), "y": y, "note": "six flowers"}})
    check(file.getvalue(), learn)
    for place in range(128, len(file.getvalue()), 8):  # Tags of no known kind crash SciPy.
        with suppress(ValueError):
            tables.read(file.getvalue()[:place] + b"\x63" + file.getvalue()[place + 1 :])
