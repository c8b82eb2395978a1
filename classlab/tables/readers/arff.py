"""Weka's ARFF files, dense or sparse, and KEEL's dialect of them.

SciPy's reader takes no strings and no sparse rows, and liac-arff no dates.
"""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from classlab.tables.labels import CERTAIN, LIKELY, words
from classlab.tables.limits import check_shape
from classlab.tables.readers.header import NO_ROWS
from classlab.tables.readers.lines import Line, written_lines
from classlab.tables.readers.typed import declared_numbers, typed_table
from classlab.tables.table import Table
from classlab.tables.wording import count, quoted
from mlcore.refusal import Refusal

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({QUOTED}|[^\s{{]+)\s*(\{{|[a-z]+)\s*(.*)")
# Commas and spaces both part values. A quote that is never closed is a token by itself.
TOKEN = re.compile(rf"""{QUOTED}|%.*|[{{}}]|[^\s,{{}}%'"][^\s,{{}}%]*|['"]""")
NOT_PLAIN = re.compile(r"""[\s{}%'"]""")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
MISSING = ("?", "<null>", "")
NUMERIC, NOMINAL, STRING, DATE = "numeric", "{", "string", "date"
KINDS = {"real": NUMERIC, "integer": NUMERIC} | {k: k for k in (NUMERIC, NOMINAL, STRING, DATE)}
BATCH = 2_000_000  # Cells that are held as Python's strings at one time.
# The letters of Java's date patterns, as strptime has them.
DATE_FIELDS = {
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "EEEE": "%A", "y": "%Y", "M": "%m"},
    **{"d": "%d", "D": "%j", "E": "%a", "H": "%H", "h": "%I", "a": "%p", "m": "%M", "s": "%S"},
    **{"S": "%f", "Z": "%z", "X": "%z", "z": "%z"},
}
ZONES = {  # Hours ahead of UTC, by the names that Java writes. IST and the like are ambiguous.
    **{"UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2},
    **{"EET": 2, "EEST": 3, "MSK": 3, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9, "AEST": 10},
    **{"AEDT": 11, "NZST": 12, "NZDT": 13, "BRT": -3, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6},
    **{"MDT": -6, "MST": -7, "PDT": -7, "PST": -8, "AKDT": -8, "AKST": -9, "HST": -10},
}
ZONE = re.compile(rf"(?<![A-Za-z])(?:GMT(?=[+-])|({'|'.join(ZONES)})(?![A-Za-z]))")


class Attribute(NamedTuple):
    """A column, as the header declares it."""

    name: str
    kind: str
    detail: str  # The first nominal value, or the pattern of a date.

    @property
    def absent(self) -> str:
        """What a sparse row means by leaving it out."""
        return {NUMERIC: "0", NOMINAL: self.detail}.get(self.kind, "")


def read_arff(content: bytes) -> Table:
    lines = written_lines(content, "%")
    attributes, output = _header(lines)
    rows: list[Line] = []
    for line in lines:
        rows.append(line)
        check_shape(len(rows), len(attributes))
    if not rows:
        raise Refusal(NO_ROWS)
    weighted: list[int] = []
    step = BATCH // len(attributes)
    batches = [_cells(rows[i : i + step], attributes, weighted) for i in range(0, len(rows), step)]
    table = typed_table(
        (attribute.name, _typed(attribute, pa.chunked_array(chunks)))
        for attribute, *chunks in zip(attributes, *batches, strict=True)
    )
    for column, attribute in zip(table.columns, attributes, strict=True):
        column.nominal |= attribute.kind in (NOMINAL, STRING)
        column.literal = attribute.kind == NOMINAL  # Only ? is missing, and NA is a value.
    if output in table.names:
        table.label = output
    elif attributes[-1].kind == NOMINAL and not any(map(_is_named_label, attributes)):
        table.label = table.names[-1]  # As Weka takes it.
    if weighted:
        table.notes.append("The file gives its rows weights, which are not used.")
    return table


def _is_named_label(attribute: Attribute) -> bool:
    name = words(attribute.name)
    return attribute.kind == NOMINAL and bool(CERTAIN.fullmatch(name) or LIKELY.fullmatch(name))


def _header(lines: Iterator[Line]) -> tuple[list[Attribute], str | None]:
    """The attributes, and the one that KEEL names as its output. It reads up to @data."""
    attributes: list[Attribute] = []
    output = None
    for number, line in lines:
        keyword, *rest = line.split(maxsplit=1)
        if (keyword := keyword.lower().rstrip(",;")) == "@data" and attributes:
            return attributes, output
        if keyword in ("@output", "@outputs"):
            output = "".join(rest)
        elif keyword not in ("@relation", "@input", "@inputs"):
            attributes.append(_attribute(number, line))
            check_shape(0, len(attributes))
    raise Refusal("The ARFF file has no @data line, and so no rows.")


def _attribute(number: int, line: str) -> Attribute:
    found = ATTRIBUTE.match(line)
    if found and found[2].lower() == "relational":
        raise Refusal("The ARFF file has a relational attribute: flatten it in Weka first.")
    if not found or found[2].lower() not in KINDS:
        raise Refusal(
            f"Line {number:,} of the ARFF file should give an attribute's name and type, "
            f"but is {quoted([line])}."
        )
    detail = "".join(map(_unquoted, _tokens(found[3])[:1]))
    return Attribute(_unquoted(found[1]), KINDS[found[2].lower()], detail)


def _tokens(text: str) -> list[str]:
    if not NOT_PLAIN.search(text):
        return text.split(",")
    return [token for token in TOKEN.findall(text) if token[0] != "%"]


def _unquoted(token: str) -> str:
    if not token.startswith(("'", '"')):
        return "" if token in MISSING else token
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _cells(rows: list[Line], attributes: list[Attribute], weighted: list[int]) -> list[Any]:
    """An Arrow array of tokens for each attribute. `weighted` gains the lines with a weight."""
    width = len(attributes)
    tokens = [""] * width  # One for each attribute, where a sparse row leaves it out.
    places = np.tile(np.arange(width), (len(rows), 1))  # Of each cell's token.
    for row, (number, line) in zip(places, rows, strict=True):
        values = _tokens(line)
        if values[-3::2] == ["{", "}"] and len(values) > 3:
            values = values[:-3]
            weighted.append(number)
        where: Any = slice(None)
        if "'" in values or '"' in values:
            raise Refusal(f"Line {number:,} of the ARFF file opens a quote that is never closed.")
        if values[:1] == ["{"]:
            where, values = _sparse(number, values, width)
        elif len(values) != width:
            raise Refusal(
                f"Line {number:,} of the ARFF file has {count(len(values), 'value')} for "
                f"{width:,} attributes: each needs one, in quotes if it holds a space or a comma."
            )
        row[where] = np.arange(len(tokens), len(tokens) + len(values))
        tokens += values
    encoded = pa.array(tokens, pa.string()).dictionary_encode()
    texts = [a.absent for a in attributes] + list(map(_unquoted, encoded.dictionary.to_pylist()))
    codes = np.concatenate([np.arange(width), encoded.indices.to_numpy()[width:] + width])
    cells = pa.array(texts, pa.string()).take(codes[places.T.ravel()])
    return [cells.slice(j * len(rows), len(rows)) for j in range(width)]


def _sparse(number: int, tokens: list[str], width: int) -> tuple[list[int], list[str]]:
    """The places and the values in a row such as {1 X, 3 Y}."""
    places, values = tokens[1:-1:2], tokens[2:-1:2]
    valid = all(place.isdecimal() and int(place) < width for place in places)
    if not valid or tokens[-1] != "}" or len(places) != len(values):
        raise Refusal(
            f"Line {number:,} of the ARFF file should hold pairs of an attribute's number, "
            f"from 0 to {width - 1:,}, and its value."
        )
    return list(map(int, places)), values


def _typed(attribute: Attribute, cells: Any) -> Any:
    if attribute.kind == NUMERIC:
        return declared_numbers(cells, ("",))
    if attribute.kind != DATE:
        return cells
    encoded = cells.combine_chunks().dictionary_encode()
    pattern = re.sub(r"'([^']*)'|([A-Za-z])\2*", _date_field, attribute.detail.replace("%", "%%"))
    dates = [_date(text, pattern, attribute.name) for text in encoded.dictionary.to_pylist()]
    return pa.array(dates, pa.timestamp("us")).take(encoded.indices)


def _date_field(found: re.Match[str]) -> str:
    return found[1] or DATE_FIELDS.get(found[0]) or DATE_FIELDS.get(found[0][0], found[0])


def _date(text: str, pattern: str, name: str) -> datetime | None:
    if not text:
        return None
    exact = text
    if "%z" in pattern or not pattern:
        exact = ZONE.sub(lambda zone: f"{ZONES[zone[1]]:+03}:00" if zone[1] else "", text)
    try:
        date = datetime.strptime(exact, pattern) if pattern else datetime.fromisoformat(exact)
    except ValueError:
        raise Refusal(
            f"{quoted([text])} does not fit the date format that {quoted([name])} declares."
        ) from None
    return date.astimezone(UTC) if date.tzinfo else date
