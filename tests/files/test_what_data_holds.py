"""Data says whether it is a table, images or digits, and so does a model that learnt from it."""

from dataclasses import replace

import pytest

import mlcore
from classlab import tables
from classlab.workspace.items import Workspace, model_bytes
from classlab.workspace.store import MemoryStore
from mlcore.io import archive


def without_holds(content, **changes):
    header, arrays = archive.unpack(content, 10**8, 2)
    del header["holds"]
    return archive.pack(header | changes, arrays, compress=False)


@pytest.mark.parametrize("holds", ["table", "images", "digits"])
def test_it_is_kept_whatever_the_classes_are_called(digits, holds):
    data = tables.unpack(tables.pack(replace(digits.take(slice(0, None, 50)), holds=holds)))
    model = mlcore.load(model_bytes(mlcore.Pipeline(None, mlcore.NaiveBayes()).fit(data)))
    assert data.holds == model.holds == holds
    workspace = Workspace(MemoryStore())
    assert workspace.card(workspace.add_model("m", model)).details["digits"] == (holds == "digits")


def test_files_that_do_not_say(digits, iris):
    few = digits.take(slice(0, None, 50))
    for data in (iris, few, replace(few, class_names=tuple("abcdefghij"), holds="images")):
        old = without_holds(tables.pack(data), version=1, images=data.images)
        assert tables.unpack(old).holds == data.holds
        model = mlcore.Pipeline(None, mlcore.NaiveBayes()).fit(data)
        assert mlcore.load(without_holds(model_bytes(model))).holds == data.holds
