"""Parquet and JSON."""

import json
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow.parquet import write_table

from classlab import tables
from classlab.tables import limits
from mlcore import Refusal
from tests.fuzz.writers import written

FRAME = pd.DataFrame(
    {"kg": [2.952, 454, None, 7, 8], "tame": [True, False] * 2 + [True], "kind": [*"äbäbä"]}
)
WRITERS = {
    "parquet": pd.DataFrame.to_parquet,
    "lines": lambda frame: frame.to_json(orient="records", lines=True).encode(),
    "NaN": lambda frame: json.dumps(frame.to_dict("records"), indent=2).encode("utf-8-sig"),
    "lists": lambda frame: json.dumps(frame.to_dict("list")).encode(),
    "wrapped": lambda frame: json.dumps({"n": 5, "rows": frame.to_dict("records")}).encode(),
    "rows": lambda frame: json.dumps([list(frame), *frame.to_numpy().tolist()]).encode(),
} | {
    orient: lambda frame, orient=orient: frame.to_json(orient=orient).encode()
    for orient in ("records", "columns", "index", "split", "table")
}


def parquet(**columns):
    return written(lambda file: write_table(pa.table(columns), file))


@pytest.mark.parametrize("index", [range(5), [9, 3, 4, 1, 7], [*"vwxyz"]])
@pytest.mark.parametrize("form", WRITERS)
def test_every_layout_gives_the_same_data(dataset, form, index):
    data, _, _ = dataset(WRITERS[form](FRAME.set_axis(index)), "kind")
    assert data.feature_names == ("kg", "tame")
    np.testing.assert_array_equal(data.X, FRAME[["kg", "tame"]].to_numpy(float))
    assert (data.class_names, data.y.tolist()) == (("b", "ä"), [1, 0, 1, 0, 1])


@pytest.mark.parametrize("form", ["parquet", "table"])
def test_categories_with_numeric_codes_stay_categories(form):
    frame = FRAME.assign(ward=pd.Categorical([1, 2, 3, 1, 2]), bed=pd.Categorical([*"12121"]))
    uses = tables.propose(tables.read(WRITERS[form](frame)), "kind").uses
    assert (uses["ward"], uses["bed"]) == ("text", "text")


def test_parquets_types():
    table = tables.read(
        parquet(
            day=[date(2024, 2, 29), None],
            at=pd.to_datetime(["2024-01-01T10:30:00.5+01:00", "2024-01-02T01:00:00.0+01:00"]),
            took=pd.to_timedelta(["90s", "1h"]),
            price=[Decimal("1.250"), None],
            id=[2**60 + 1, 5],
            point=[{"x": 1, "v": [2, 3]}, None],
            tags=[["a"], ["a", "b"]],
            photo=[b"\xff\xd8", b""],
        )
    )
    assert {column.name: column.texts() for column in table.columns} == {
        "day": ["2024-02-29", ""],
        "at": ["2024-01-01 09:30:00", "2024-01-02"],
        "took": ["90", "3600"],
        "price": ["1.25", ""],
        "id": [str(2**60 + 1), "5"],
        "point.x": ["1", ""],
        "point.v.0": ["2", ""],
        "point.v.1": ["3", ""],
    }
    assert "“tags” and “photo”" in table.notes[0]


def test_half_an_emoji():
    table = tables.read(json.dumps([{"a\ud83d": "😀\ud83d", "b": "\\ud83d"}]).encode())
    assert {c.name: c.texts() for c in table.columns} == {"a�": ["😀�"], "b": ["\\ud83d"]}


def test_records_that_differ():
    table = tables.read(b'{"a": 1, "p": {"v": [1, 2]}}\n\n{"b": "x", "a": "n/a"}\n{"a": 2.5}\n')
    assert table.names == ["a", "p.v.0", "p.v.1", "b"]
    np.testing.assert_array_equal(table["a"].numbers, [1, np.nan, 2.5])
    assert table["b"].texts() == ["", "x", ""]
    assert tables.read(b'{"a": 1, "b": "x"}').rows == 1
    assert tables.read(b'```json\n// pets\n{"a": 1}\n{"a": 2}\n```\n').names == ["a"]
    fenced = tables.read(b"```csv\nsize,kind\n1,cat\n2,dog\n```\n")
    assert (fenced.row_numbers.tolist(), fenced.footer) == ([3, 4], {})
    assert tables.read(b"[1, 2]\n[3, 4]\n[5, 6]").rows == 3
    assert tables.read(b"[a],[b]\n1,2\n3,4\n").names == ["[a]", "[b]"]


@pytest.mark.parametrize(
    ("content", "sentence"),
    [
        (b'\n[{"a": 1},\n{"a": }]', "line 3, character 7"),
        (b'[{"a": 1}', "not valid JSON"),
        (b'{"columns": ["a"], "index": [7], "data": [[1], [2]]}', "damaged"),
        (b"[]", "no rows"),
        (b"[1, 2, 3]", "a record or a list"),
        (b'{"cells": [], "nbformat": 4}', "notebook"),
        (json.dumps([{f"k{i}": 1} for i in range(3000)]).encode(), "cells are filled"),
        (parquet(a=[1, 2])[:-20], "damaged"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_refusals_name_the_cause(content, sentence):
    with pytest.raises(Refusal, match=sentence):
        tables.read(content)


@pytest.mark.parametrize("form", WRITERS)
@pytest.mark.parametrize(("limit", "most"), [("ROWS", 4), ("COLUMNS", 2), ("CELLS", 14)])
def test_the_limits_hold(monkeypatch, form, limit, most):
    monkeypatch.setattr(limits, f"MOST_{limit}", most)
    with pytest.raises(Refusal, match=f"limit of {most} {limit.lower()}"):
        tables.read(WRITERS[form](FRAME))


def test_a_long_text_in_every_row_is_refused_while_it_is_packed():
    texts = pa.DictionaryArray.from_arrays(np.zeros(20_000, "i4"), ["x" * 100_000])
    with pytest.raises(Refusal, match="Unpacked"):
        tables.read(written(lambda f: write_table(pa.table({"a": texts}), f, store_schema=False)))


def test_records_behind_a_remark_as_the_world_bank_sends_them():
    table = tables.read(b'[{"page": 1}, [{"year": 2020, "value": 3}, {"year": 2021, "value": 5}]]')
    assert table.names == ["year", "value"] and table["value"].numbers.tolist() == [3, 5]
