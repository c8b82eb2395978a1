"""The encodings in which a text file may be read, by Python's names for them."""

from codecs import BOM_UTF8, lookup
from contextlib import suppress

from classlab.tables.limits import MOST_BYTES
from mlcore.refusal import Refusal

GUESSED = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"windows-{page}" for page in range(1250, 1258)),
    *("cp866", "cp874", "cp932", "gb18030", "cp949"),
]
# A few Western accents look too much like these for a guess, so they must be chosen.
CHOSEN = [
    *("mac-roman", "mac-latin2", "mac-cyrillic", "mac-greek", "mac-turkish"),  # Excel's Macintosh
    *("cp437", "cp850", "cp852", "cp737", "cp775", "cp857"),  # and MS-DOS CSV.
    *("iso-8859-2", "iso-8859-15", "koi8-r", "euc-jp", "big5hkscs"),
]
ENCODINGS = GUESSED + CHOSEN
AS_PROSE = bytes.maketrans(b",;.\t0123456789", b" " * 14)  # chardet knows words between spaces.


def usual_name(encoding: str) -> str:
    """The name in ENCODINGS for another name of the same encoding, such as cp1252 or UTF8."""
    with suppress(LookupError, ValueError):
        codec = lookup(encoding).name
        same = "cp1252" if codec == "iso8859-1" else codec  # Windows only adds to Latin-1.
        return next((name for name in ENCODINGS if lookup(name).name == same), encoding)
    return encoding


def as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """A text file in UTF-8, and the encoding that was chosen or guessed for it."""
    import chardet  # Slow to load.

    content = content.removesuffix(b"\x1a")  # How DOS ended a file.
    enough = 20_000 if content.isascii() else MOST_BYTES  # An accent may come in the last row.
    found = chardet.detect(
        content[:enough].translate(AS_PROSE), max_bytes=enough, include_encodings=GUESSED
    )
    if not (encoding := encoding or found["encoding"]):
        raise Refusal("The file is not a table in a format that can be read: save it as CSV.")
    if encoding not in ("ascii", "utf-8"):  # Those two are UTF-8 as they are.
        # Where files were joined, each may have brought its own byte-order mark.
        content = content.decode(encoding, "replace").replace("\ufeff", "").encode()
    return content.removeprefix(BOM_UTF8), encoding
