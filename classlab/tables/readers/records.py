"""JSON: a list of records, one record to a line, and each layout that pandas writes."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from classlab.tables.limits import check_cells, check_filled, check_shape
from classlab.tables.readers.typed import ROW_NAMES, typed_table
from classlab.tables.table import Table
from mlcore.refusal import Refusal

Columns = dict[str, list[Any]]
INDEX = "index"
SPACE = re.compile(r"\s*")
BETWEEN = re.compile(r"\s*,?\s*")
# Within one document, a comma would stand between the two.
NEXT_DOCUMENT = re.compile(r"[}\]][ \t]*[\r\n]\s*[{\[]")
# JSON can spell half an emoji, as where a text was cut short. Whole ones and \\ are passed over.
HALF = re.compile(r"(?i)\\(?:(\\|ud[89ab]\w\w\\ud[c-f]\w\w)|ud[89a-f]\w\w)")


def read_json(content: bytes) -> Table:
    check_cells(content.count(b","))
    text = HALF.sub(lambda m: m[0] if m[1] else r"\ufffd", content.decode(errors="replace").strip())
    try:
        if NEXT_DOCUMENT.search(text):
            check_shape(len(NEXT_DOCUMENT.findall(text)) + 1, 1)
            return _table(_from_rows(_values(text, 0, "")))
        if text.startswith("["):
            return _table(_from_rows(_without_preface(_values(text, 1, "]"))))
        return _from_object(json.loads(text))
    except json.JSONDecodeError as error:
        line = error.lineno + content[: len(content) - len(content.lstrip())].count(b"\n")
        raise Refusal(
            f"The file is not valid JSON: see line {line:,}, character {error.colno:,}."
        ) from None


def _values(text: str, at: int, end: str) -> Iterator[Any]:
    """The values from `at` up to the closing `end`, one by one, so that a limit can stop them."""
    decode, gap = json.JSONDecoder().raw_decode, SPACE
    while True:
        at = gap.match(text, at).end()  # type: ignore[union-attr]
        if text[at : at + 2] == end:
            return
        value, at = decode(text, at)
        gap = BETWEEN
        yield value


def _without_preface(values: Iterator[Any]) -> Iterable[Any]:
    """Some portals, such as the World Bank's, answer with a remark and then a list of records."""
    first = list(islice(values, 3))
    match first:
        case [dict(), [dict(), *_] as records]:
            return records
    return chain(first, values)


def _from_object(document: dict[str, Any]) -> Table:
    if "nbformat" in document:
        raise Refusal("The file is a Jupyter notebook, not a table.")
    if {"columns", "data"} <= set(document) <= {"columns", "data", INDEX}:  # pandas' "split".
        columns = _transposed(document["data"])
        names = map(str, document["columns"])
        named = zip(names, columns.values(), strict=bool(columns))
        return _table(named, document.get(INDEX, ()))
    if isinstance(schema := document.get("schema"), dict) and "data" in document:  # Its "table".
        return _with_schema(_table(_from_rows(document["data"])), schema)
    lists = {name: value for name, value in document.items() if isinstance(value, list) and value}
    longest = max(lists.values(), key=len, default=[])
    if longest and isinstance(longest[0], dict):  # Records, beside remarks about them.
        return _table([*_from_rows(longest), *_unread(document, [longest])])
    if len(wrapped := list(filter(_holds_records, document.values()))) == 1:  # As portals answer.
        return _from_object(wrapped[0])
    beside = {name: values for name, values in lists.items() if len(values) == len(longest)}
    if len(beside) > 1 or len(beside) == len(document) or (longest and type(longest[0]) is list):
        return _table([*beside.items(), *_unread(document, list(beside.values()))])
    if not all(isinstance(value, dict) for value in document.values()):
        return _table(_from_rows([document]))
    inner = _transposed(document.values())
    if _keys_name_rows(document, inner):  # Its "index".
        return _table(inner.items(), document)
    rows = zip(*inner.values(), strict=True)  # Its "columns", the default.
    return _table(zip(document, map(list, rows), strict=False), inner)


def _holds_records(value: Any) -> bool:
    inside = value.values() if isinstance(value, dict) else ()
    return any(type(rows) is list and len(rows) > 1 and type(rows[0]) is dict for rows in inside)


def _unread(document: dict[str, Any], read: list[Any]) -> list[tuple[str, None]]:
    taken = set(map(id, read))
    return [(name, None) for name, value in document.items() if id(value) not in taken]


def _keys_name_rows(document: dict[str, Any], inner: Columns) -> bool:
    """Rows are numbered, or else hold values of several kinds, or else outnumber the columns."""
    if all(map(str.isdecimal, inner)) or all(map(str.isdecimal, document)):
        return not all(map(str.isdecimal, inner))
    mixed_outer = sum(_is_mixed(values.values()) for values in document.values())
    mixed_inner = sum(map(_is_mixed, inner.values()))
    return (mixed_outer, len(document)) > (mixed_inner, len(inner))


def _is_mixed(values: Iterable[Any]) -> bool:
    return len({isinstance(value, str) for value in values if value is not None}) > 1


def _with_schema(table: Table, schema: dict[str, Any]) -> Table:
    fields = schema.get("fields", ())
    nominal = {str(field["name"]) for field in fields if "enum" in field.get("constraints", ())}
    for column in table.columns:
        column.nominal |= column.name in nominal
        column.aside = ROW_NAMES if column.name in schema.get("primaryKey", ()) else ""
    return table


def _from_rows(rows: Iterable[Any]) -> list[tuple[str, list[Any]]]:
    """Records name their columns. Lists do not, unless the first is text above numbers."""
    columns = _transposed(rows)
    if not all(isinstance(key, int) for key in columns):
        return [(str(key), values) for key, values in columns.items()]
    lists = list(columns.values())
    if all(isinstance(v[0], str) for v in lists) and any(_is_mixed(v[:2]) for v in lists):
        return [(values[0], values[1:]) for values in lists]
    return [("", values) for values in lists]


def _transposed(rows: Iterable[Any]) -> dict[Any, list[Any]]:
    """The values under each key of these records, or at each place of these lists."""
    columns: dict[Any, list[Any]] = {}
    count = filled = 0
    for row in rows:
        if not isinstance(row, dict | list | None):
            raise Refusal("The JSON file must hold a record or a list for each row of the table.")
        filled += len(row or ())
        for key, value in row.items() if isinstance(row, dict) else enumerate(row or ()):
            if (values := columns.get(key)) is None or len(values) < count:
                values = columns.setdefault(key, [])
                _check(count + 1, columns, filled)
                values += [None] * (count - len(values))
            values.append(value)
        if (count := count + 1) % 1000 == 0:
            _check(count, columns, filled)
    _check(count, columns, filled)
    return {key: values + [None] * (count - len(values)) for key, values in columns.items()}


def _check(rows: int, columns: Columns, filled: int) -> None:
    """A row of a JSON table may itself be a column, so only their product is bounded here."""
    check_shape(max(rows, len(columns)), 1)
    check_cells(rows * len(columns))
    check_filled(rows * len(columns), filled)


def _table(named: Iterable[tuple[str, Any]], index: Iterable[Any] = ()) -> Table:
    """An `index` that does more than count the rows is kept, as a column that is no feature."""
    names = list(map(str, index))
    kept = [(INDEX, names)] if names != list(map(str, range(len(names)))) else []
    table = typed_table(pair for name, values in [*kept, *named] for pair in _flat(name, values))
    if kept:
        table.columns[0].aside = ROW_NAMES
    return table


def _flat(name: str, values: list[Any] | None) -> Iterator[tuple[str, Any]]:
    """Arrow arrays: one for each field of a record, and for each place in lists of one length."""
    kinds = set(map(type, values or ())) - {type(None)}
    if values is None:
        yield name, None
    elif kinds == {dict} or (kinds == {list} and len({len(v) for v in values if v}) == 1):
        for key, inner in _transposed(values).items():
            yield from _flat(f"{name}.{key}", inner)
    elif kinds & {dict, list}:
        yield name, None
    else:
        try:
            yield name, pa.array(values)
        except (pa.ArrowException, OverflowError):  # Numbers among texts.
            yield name, pa.array(["" if value is None else str(value) for value in values])
