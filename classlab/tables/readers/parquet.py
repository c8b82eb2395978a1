"""Parquet files, as pandas, Polars, Spark and R write them."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from classlab.tables.limits import MOST_UNPACKED, check_cells, check_shape
from classlab.tables.readers.typed import ROW_NAMES, typed_table
from classlab.tables.table import Table
from mlcore.data.columns import as_text
from mlcore.io.archive import check_size


def read_parquet(content: bytes) -> Table:
    """A categorical column is nominal, and the index of pandas is no feature."""
    file = ParquetFile(pa.BufferReader(content))
    _check_limits(file.metadata)
    schema = file.schema_arrow
    # Text is read packed, for one long text in every row is small only until it is unpacked.
    texts = [leaf.path for leaf in file.schema if leaf.physical_type == "BYTE_ARRAY"]
    packed = [name for name in texts if name in schema.names]
    stored = ParquetFile(pa.BufferReader(content), read_dictionary=packed).read()
    stored.validate(full=True)
    check_size(sum(map(_unpacked_size, stored.columns)), MOST_UNPACKED, "Unpacked, the file")
    table = typed_table(
        pair
        for name, values in zip(stored.column_names, stored.columns, strict=True)
        for pair in _flattened(name, values)
    )
    pandas = schema.pandas_metadata or {}
    index = {as_text(name) for name in pandas.get("index_columns", ())}
    nominal = {as_text(field.name) for field in schema if pa.types.is_dictionary(field.type)}
    nominal |= {  # Parquet itself keeps only the categories that are text.
        as_text(column.get("field_name"))
        for column in pandas.get("columns", ())
        if column["pandas_type"] == "categorical"
    }
    for column in table.columns:
        column.nominal |= column.name in nominal
        column.aside = ROW_NAMES if column.name in index else ""
    return table


def _check_limits(metadata: Any) -> None:
    """From the file's own summary, before any row is read."""
    check_shape(metadata.num_rows, metadata.num_columns)
    groups = [metadata.row_group(i) for i in range(metadata.num_row_groups)]
    chunks = [group.column(j) for group in groups for j in range(group.num_columns)]
    check_shape(sum(group.num_rows for group in groups), metadata.num_columns)
    check_cells(sum(chunk.num_values for chunk in chunks))  # A list holds many.
    size = sum(chunk.total_uncompressed_size for chunk in chunks)
    check_size(size, MOST_UNPACKED, "Unpacked, the file")


def _unpacked_size(values: Any) -> int:
    if not pa.types.is_dictionary(values.type):
        return values.nbytes
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in values.chunks)
    return sum(pc.sum(each).as_py() or 0 for each in lengths)


def _flattened(name: str, values: Any) -> Iterator[tuple[str, Any]]:
    """Each field of a record is a column, and so is each place in lists of one length."""
    kind, types = values.type, pa.types
    if types.is_dictionary(kind):
        yield name, values.cast(kind.value_type)
    elif types.is_struct(kind):
        for field, inner in zip(kind, values.flatten(), strict=True):
            yield from _flattened(f"{name}.{field.name}", inner)
    elif types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        lengths = pc.list_value_length(values).unique().drop_null().to_pylist()
        if len(lengths) != 1:
            yield name, None
            return
        check_shape(len(values), lengths[0])
        for place in range(lengths[0]):
            yield from _flattened(f"{name}.{place}", pc.list_element(values, place))
    else:
        yield name, values
