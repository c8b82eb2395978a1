"""Users' own tables. Importing this package loads none of the heavy readers."""

from classlab.tables.spreadsheet import to_csv
from classlab.tables.storage import pack, unpack

__all__ = ["pack", "to_csv", "unpack"]
