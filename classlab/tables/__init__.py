"""Users' own tables: `read` one, `propose` what to do with it, `build` a data set, or `predict`.

Importing this package loads none of the readers' libraries.
"""

from classlab.tables.answers import Predictions
from classlab.tables.building import build
from classlab.tables.dataset_files import pack, unpack
from classlab.tables.decisions import Decisions, propose
from classlab.tables.predictions import load_model, predict
from classlab.tables.readers.formats import read
from classlab.tables.safe_csv import to_csv
from classlab.tables.table import Table

__all__ = [
    "Decisions",
    "Predictions",
    "Table",
    "build",
    "load_model",
    "pack",
    "predict",
    "propose",
    "read",
    "to_csv",
    "unpack",
]
