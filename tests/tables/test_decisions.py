import json

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import mlcore
from classlab import experiment, tables

M = 60
RNG = np.random.default_rng(0)
SIZE, PRICE = RNG.normal(size=(2, M)).round(3)
TWO, THREE = np.resize(["yes", "no"], M), np.resize(["a", "b", "c"], M)


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def test_the_shared_files_read_as_expected(shared, dataset):
    for name, expected in json.loads((shared / "tables/expected.json").read_text()).items():
        data, _, decisions = dataset(shared / "tables" / name)
        label = expected["label_column"]
        assert decisions.label == (label if isinstance(label, str) else f"column {label}")
        counts = dict(zip(data.class_names, np.bincount(data.y), strict=True))
        assert counts == expected["class_counts"]
        assert len(decisions.features) == expected["n_features"]
        identifiers = [name.replace("Unnamed:", "column") for name in expected["id_columns"]]
        assert list(decisions.reasons) == identifiers


@pytest.mark.parametrize("name", ["penguins.csv", "titanic_train.csv", "winequality-red.csv"])
def test_accuracy_matches_a_scikit_learn_pipeline(shared, dataset, name):
    data, _, decisions = dataset(shared / "tables" / name)
    frame = pd.read_csv(shared / "tables" / name, sep=None, engine="python")[decisions.features]
    numbers = list(frame.select_dtypes("number"))
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
        remainder=OneHotEncoder(handle_unknown="ignore"),
    )
    peer, gaps = make_pipeline(columns, LogisticRegression(max_iter=1000)), []
    for training, held_out in mlcore.folds(data.y):
        ours = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data.take(training))
        peer.fit(frame.iloc[training], data.y[training])
        X, y = frame.iloc[held_out], data.y[held_out]
        gaps.append(ours.score(X, np.array(data.class_names)[y]) - peer.score(X, y))
    assert np.mean(gaps) > -0.01


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"a": SIZE, "Target": TWO, "b": THREE}, "Target"),
        ({"a": SIZE, "b": THREE, "c": TWO}, "c"),
        ({"a": TWO, "b": SIZE}, "a"),
        ({"x": SIZE, "y": PRICE, "c": TWO}, "c"),
        ({"a": TWO, "b": SIZE, "c": THREE}, None),
        ({"survived": TWO, "class": THREE, "b": SIZE}, None),
        ({"a": SIZE, "b": THREE, "sex": TWO}, None),
    ],
)
def test_the_label_is_proposed_only_where_it_is_clear(columns, label):
    assert tables.propose(tables.read(csv(**columns))).label == label


def test_identifiers_are_left_out_and_measurements_are_not(dataset):
    content = csv(
        No=np.arange(M) * 7 + 1000,
        customerID=RNG.permutation(M) * 13,
        email=[f"{i}@x" for i in range(M)],
        salary=RNG.permutation(M) * 997,
        width=SIZE,
        nothing=[""] * M,
        constant=[5] * M,
        label=TWO,
    )
    data, notes, _ = dataset(content)
    assert data.feature_names == ("salary", "width", "constant")
    assert all(name in notes for name in ("No", "customerID", "email", "nothing", "constant"))


def test_each_decision_can_be_changed():
    table = tables.read(
        csv(id=range(M), rooms=np.arange(M) % 3, a=SIZE, label=["x", "X", "y"] * 20)
    )
    uses = {"id": "number", "rooms": "text", "a": "leave out"}
    data, _ = tables.build(table, replace(tables.propose(table), uses=uses, merge=False))
    assert (data.feature_names, data.categories) == (("id", "rooms"), {"rooms": ("0", "1", "2")})
    assert data.class_names == ("X", "x", "y")


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (["+", "-"], ("+", "-")),
        (["None", "mild"], ("mild", "None")),
        (["10", "9.0", "9", "1.000000e+01", "9E+00"], ("9", "10")),
        (["007", "7"], ("007", "7")),
        ([">50K", ">50K", ">50K.", "<=50K"], ("<=50K", ">50K")),
        (list("abcdefABCDEF"), tuple("AaBbCcDdEeFf")),
    ],
)
def test_class_names(dataset, cells, classes):
    assert dataset(csv(a=SIZE, label=np.resize(cells, M)))[0].class_names == classes


@pytest.mark.parametrize(
    ("columns", "label", "sentence"),
    [
        ({"a": TWO, "price": PRICE}, "price", "“price” has .* a measurement"),
        ({"a": TWO, "target": PRICE}, None, "“target” has .* a measurement"),
        ({"a": SIZE, "species": ["cat"] * M}, None, "“cat” in every row"),
        ({"a": TWO, "b": SIZE, "c": THREE}, None, "could be “c” or “a”"),
        ({"a": SIZE, "b": TWO}, "colour", "no column “colour”"),
        ({"label": TWO}, None, "No column is left"),
        ({"a": SIZE * 1e200, "b": TWO}, None, "“a” holds an enormous"),
        ({"a": np.resize(SIZE, 900), "y": np.arange(900) % 300}, None, "limit of 200 classes"),
    ],
)
def test_refusals_name_the_cause(dataset, columns, label, sentence):
    with pytest.raises(ValueError, match=sentence):
        dataset(csv(**columns), label)


def test_a_row_keeps_the_number_that_a_spreadsheet_gives_it(dataset):
    """Each row's `line` is that number, and every seventh row has no label."""
    rows = (f"{n}.5,{n % 4},{'ab'[n % 2] if n % 7 else ''}" for n in range(2, 60))
    data = tables.unpack(tables.pack(dataset("\n".join(["line,x,label", *rows]))[0]))
    split = experiment.split_and_prepare(data, experiment.Settings("own"))
    assert [data.number(i) + 0.5 for i in range(len(data.y))] == data.X[:, 0].tolist()
    assert [split.number(i) + 0.5 for i in range(len(split.held.y))] == split.held.X[:, 0].tolist()
