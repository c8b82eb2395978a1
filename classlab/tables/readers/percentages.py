"""Which cells a workbook shows as percentages. Calamine gives 0.035 for 3.5%, and no formats."""

import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import join
from typing import Any
from xml.etree.ElementTree import fromstring

from classlab.tables.readers.extents import Marked, column_number, pieces

BUILT_IN = {"9", "10"}  # The numbers that ECMA-376 gives to the formats 0% and 0.00%.
LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # In a format, these show a sign without scaling.
STYLES, LINKS = "xl/styles.xml", "xl/_rels/workbook.xml.rels"


def in_xlsx(zipped: Any) -> dict[str, Marked]:
    """The percentages of each sheet."""
    if not (styles := "|".join(_percent_styles(zipped))):
        return {}
    styled = rf"""[<:]c(?=[^<>]*\ss=["'](?:{styles})["'])[^<>]*\sr=["']([A-Z]+)(\d+)["'][^<>/]*>"""
    found: dict[str, Marked] = {}
    for name, path in _sheets(zipped):
        marked = found[name] = defaultdict(list)
        for _, text in pieces(zipped.open(path)):
            for letters, number in re.findall(styled.encode(), text):
                marked[int(number) - 1].append(column_number(letters) - 1)
    return found


def _percent_styles(zipped: Any) -> list[str]:
    if STYLES not in zipped.namelist():
        return []
    styles = fromstring(zipped.read(STYLES))
    formats = BUILT_IN | {
        own.get("numFmtId")
        for own in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in LITERAL.sub("", own.get("formatCode", ""))
    }
    cell_styles = styles.iterfind("{*}cellXfs/{*}xf")
    return [str(i) for i, style in enumerate(cell_styles) if style.get("numFmtId") in formats]


def _sheets(zipped: Any) -> Iterator[tuple[str, str]]:
    """Each sheet's name, and its place in the archive."""
    targets = {link.get("Id"): link.get("Target", "") for link in fromstring(zipped.read(LINKS))}
    for sheet in fromstring(zipped.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if (path := join("xl", targets.get(link, "")).lstrip("/")) in zipped.namelist():
            yield sheet.get("name", ""), path
