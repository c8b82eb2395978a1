"""The `Look` of each sheet of an xlsx file, from its XML."""

import re
from collections.abc import Iterator
from posixpath import join
from typing import Any
from xml.etree.ElementTree import fromstring

from classlab.tables.readers.extents import column_number, pieces
from classlab.tables.readers.look import PERCENT, Look

BUILT_IN = {"9": PERCENT, "10": PERCENT}  # ECMA-376's numbers for the formats 0% and 0.00%.
LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # In a format, these show a sign without scaling.
STYLES, LINKS = "xl/styles.xml", "xl/_rels/workbook.xml.rels"
PLACE = r"""[^<>]*\sr=["']([A-Z]+)(\d+)["'][^<>/]*>"""
HIDDEN = re.compile(rb"""<(row|col)\s[^<>]*hidden=["'](?:1|true)""")
# A formula whose result is "" has the type str.
UNSOLVED = re.compile(
    rf"""<c(?![^<>]*\st=["']str){PLACE}<f[^<]*</f>(?:<v ?/>|<v></v>)?</c>""".encode()
)


def looks(zipped: Any) -> dict[str, Look]:
    forms = _forms(zipped)
    return {name: _look(zipped.open(path), forms) for name, path in _sheets(zipped)}


def _look(sheet: Any, forms: dict[bytes, str]) -> Look:
    look = Look()
    styled = rb"""[<:]c(?=[^<>]*\ss=["'](%b)["'])%b""" % (b"|".join(forms), PLACE.encode())
    for _, text in pieces(sheet):
        for style, letters, number in re.findall(styled, text) if forms else ():
            look.formats[int(number) - 1][column_number(letters) - 1] = forms[style]
        if b"hidden=" in text:
            look.hides |= {"rows" if tag == b"row" else "columns" for tag in HIDDEN.findall(text)}
        if b"</f>" in text:
            look.unsolved |= {int(number) - 1 for _, number in UNSOLVED.findall(text)}
    return look


def _forms(zipped: Any) -> dict[bytes, str]:
    """The styles that show a number as a percentage or with zeros in front, by their numbers."""
    if STYLES not in zipped.namelist():
        return {}
    styles, forms = fromstring(zipped.read(STYLES)), dict(BUILT_IN)
    for own in styles.iterfind("{*}numFmts/{*}numFmt"):
        code = own.get("formatCode", "")
        if PERCENT in LITERAL.sub("", code) or re.fullmatch("0{2,30}", code):
            forms[own.get("numFmtId", "")] = PERCENT if PERCENT in code else code
    used = (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % i: forms[number] for i, number in enumerate(used) if number in forms}


def _sheets(zipped: Any) -> Iterator[tuple[str, str]]:
    """Each sheet's name, and its place in the archive."""
    targets = {link.get("Id"): link.get("Target", "") for link in fromstring(zipped.read(LINKS))}
    for sheet in fromstring(zipped.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if (path := join("xl", targets.get(link, "")).lstrip("/")) in zipped.namelist():
            yield sheet.get("name", ""), path
