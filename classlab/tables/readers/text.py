"""CSV, TSV and tables set out with spaces."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import BytesIO, TextIOWrapper
from itertools import islice
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.csv

from classlab.tables.limits import MOST_CELLS, check_cells, check_shape
from classlab.tables.numerals import is_word
from classlab.tables.readers import orange
from classlab.tables.readers.data_rows import assemble, columns_of, has_text
from classlab.tables.readers.first_rows import Row, too_few_names
from classlab.tables.readers.header import HEAD, Layout, find_layout
from classlab.tables.table import Table
from classlab.tables.units import is_unit
from mlcore.refusal import Refusal

SEPARATORS = "\t;|, "
HEAD_BYTES = 500_000  # The names, which may be quoted, end before this.
EMPTY = SEPARATORS.encode() + b"\r\n"  # All that an empty row holds.
# A cell between tabs that begins with a quote, but is not one quoted text.
STRAY_QUOTE = re.compile(rb'(?<![^\t\r\n]) *+"(?!(?:[^"\t\r\n]|"")*+" *(?![^\t\r\n]))[^\t\r\n]*')
csv.field_size_limit(2**24)


class Fit(NamedTuple):
    """How well a separator splits the first rows."""

    width: int
    regular: float  # The share of rows that have that width.
    numeric: float  # The share of digits that end up in numbers.


def read_text(content: bytes, header: bool | None) -> Table:
    """The table in this UTF-8 text."""
    if not (content := _without_empty_end(content)):
        raise Refusal("The file is empty.")
    if told := re.match(rb'"?sep=([\t;|, :])"?[\t;,]*(\r\n?|\n)', content):
        content, separator = content[told.end() :], told[1].decode()
    else:
        separator = _separator(content)
    if separator != " " and len(content) > MOST_CELLS and content.find(b'"', HEAD_BYTES) < 0:
        check_cells(content.count(separator.encode(), HEAD_BYTES))  # Long before it is all read.
    if separator == "\t":
        content = _with_literal_quotes(content)
    rows = _rows(content, separator)
    head, declared = orange.without_declarations(list(islice(rows, HEAD)), header)
    layout = find_layout(head, bool(declared) or header, "." if separator == "," else ",")
    if separator == " " and layout.width > max(map(len, head[layout.start :])):
        raise Refusal("The header has more names than the rows have values: quote any with spaces.")
    if layout.row_names and separator in ",;" and not _is_by_r(content, head, layout):
        raise too_few_names(layout.width - 1, layout.width)
    cells = _regular(content, separator, layout)
    cells = cells or columns_of(islice(_rows(content, separator), layout.start, None), layout)
    if b'"' in content:
        _check_quotes(content, separator, layout, len(cells[0]))
    table = assemble(cells, layout)
    table.separator = separator
    orange.declare(table, declared)
    return table


def _is_by_r(content: bytes, head: list[Row], layout: Layout) -> bool:
    """R quotes its names or counts its rows. Otherwise it may be the last name that is missing."""
    firsts = [row[0] for row in head[layout.start :] if row]
    counted = len(firsts) > 2 and firsts == [str(i + 1) for i in range(len(firsts))]
    return counted or content.lstrip().startswith(b'"')


def _without_empty_end(content: bytes) -> bytes:
    """Excel may write a million empty rows below the data."""
    if content[-1000:].strip(EMPTY):
        return content
    data = content.rstrip(EMPTY)
    return data and data + re.split(rb"[\r\n]", content[len(data) :], maxsplit=1)[0]


def _with_literal_quotes(content: bytes) -> bytes:
    """Many programs never quote between tabs, so there a cell may simply begin with a quote.

    Such cells are quoted properly, unless a quote is seen to hold a tab or a line break.
    """
    if b'"' not in content or not STRAY_QUOTE.search(content):
        return content
    tabs = Counter((line.count(b"\t"), b'"' in line) for line in content.splitlines() if line)
    (usual, _), _ = tabs.most_common(1)[0]
    if not usual or any(count != usual for count, has_quote in tabs if has_quote):
        return content
    return STRAY_QUOTE.sub(lambda cell: b'"%b"' % cell[0].replace(b'"', b'""'), content)


def _rows(content: bytes, separator: str, strict: bool = False) -> Any:
    lines: Iterator[str] = TextIOWrapper(BytesIO(content), "utf-8", "replace", newline="")
    if separator == " ":
        lines = (line.replace("\t", " ").strip().removeprefix("# ") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(content: bytes) -> str:
    """What gives rows of one length and unbroken numbers. Spaces must do clearly better."""
    start = content[: max(content.find(b"\n", 500_000, 600_000), 500_000)]  # In whole lines.
    fits = {separator: _fit(start, separator) for separator in SEPARATORS}
    spaces = fits.pop(" ")
    # Commas turn up inside cells more often than the others do, so they lose a close contest.
    best = max(fits, key=lambda s: fits[s].regular + fits[s].numeric / 2 - (s == ",") / 20)
    width, regular, numeric = fits[best]
    if best == "," and regular == 1 and re.search(rb"\D,|,\D", start.lstrip().splitlines()[0]):
        return best  # Even the names are split by commas, so the spaces are those of "5 min".
    if best == "," or not numeric:  # They may be decimal commas, or part of a text.
        better = spaces.numeric > 0.95 > numeric and spaces.regular >= regular - (best == ",") / 10
    else:  # Tabs may be doubled, to line columns up.
        better = best == "\t" and spaces.width == width and spaces.regular > regular
    return " " if better or spaces.regular > 2 * regular else best


def _fit(content: bytes, separator: str) -> Fit:
    if separator == "\t":
        content = _with_literal_quotes(content)
    rows: list[Row] = [row for row in islice(_rows(content, separator), HEAD) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    only_first = widths.total() == 1 < len(rows) and len(rows[0]) > 1  # A name may have spaces.
    is_one_column = separator == " " and (only_first or _are_measures(rows[1:]))
    if widths.total() <= len(rows) / 4 or is_one_column:
        return Fit(1, 0, 0)
    width, count = widths.most_common(1)[0]
    cells = [cell[:50] for row in rows[-10:] for cell in row[:10]]
    digits = [(sum(map(str.isdigit, cell)), not is_word(cell)) for cell in cells]
    numeric = sum(n for n, number in digits if number) / max(sum(n for n, _ in digits), 1)
    return Fit(width, count / len(rows), numeric)


def _are_measures(rows: list[Row]) -> bool:
    """Whether spaces only part numbers from one and the same unit, as in "42 kg"."""
    units = {" ".join(row[1:]) for row in rows} - {""}
    return len(units) == 1 and is_unit(units.pop())


def _regular(content: bytes, separator: str, layout: Layout) -> list[Any] | None:
    """The columns, where every row has the same length and strict quotes, as Arrow needs."""
    quotes = b'"' in content
    if separator == " " or (quotes and f'{separator} "'.encode() in content):
        return None
    above = _rows(content, separator)
    list(islice(above, layout.start))
    names, batches, count = [str(j) for j in range(layout.width)], [], 0
    # Parsing all at once uses every core. Only a larger file could be far over the limit on cells,
    # so that is streamed, to be refused early.
    parse = pyarrow.csv.read_csv if len(content) < MOST_CELLS else pyarrow.csv.open_csv
    try:
        parsed = parse(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(
                column_names=names,
                skip_rows=above.line_num,
                block_size=max(2**21, 4000 * layout.width),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=quotes, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=not content.isascii()
            ),
        )
        for batch in parsed.to_batches() if isinstance(parsed, pa.Table) else parsed:
            batches.append(batch)
            check_shape(count := count + len(batch), layout.width)
    except pa.ArrowInvalid:
        return None
    return pa.Table.from_batches(batches).columns if batches else None


def _check_quotes(content: bytes, separator: str, layout: Layout, found: int) -> None:
    """A quote that is never closed swallows the rows below it, up to the next quote."""
    if max(map(content.count, b"\r\n")) + (content[-1] not in b"\r\n") <= layout.start + found:
        return  # Each line is a row.
    rows, strict = _rows(content, separator), _rows(content, separator, strict=True)
    number = 0
    for i, row in enumerate(rows):
        number += i >= layout.start and has_text(row)
        above = strict.line_num
        try:
            next(strict)
        except csv.Error:
            if rows.line_num > above + 1:
                where = f"Row {number:,} of the data" if number else "A row above the data"
                raise Refusal(f"{where} opens a quote that is never closed.") from None
