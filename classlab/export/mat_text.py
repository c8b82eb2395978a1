"""Names in a .mat file, written so that Octave reads them whole.

SciPy writes text as UTF-8 but gives its length in characters. Octave takes that for bytes, and cuts
"Größe" short. MATLAB and Octave themselves write UTF-16, so this does too. The layout is that of
MathWorks' "MAT-File Format", version 5, in this computer's byte order as SciPy's is.
"""

import struct
import sys
from collections.abc import Sequence

INT8, INT32, UINT32, MATRIX, UTF16, UTF32 = 1, 5, 6, 14, 17, 18  # Types of element.
CELL, CHAR = 1, 4  # Classes of matrix.
_ORDER = "le" if sys.byteorder == "little" else "be"


def cell_of_texts(variable: str, texts: Sequence[str]) -> bytes:
    """A variable that holds a row of texts, to be appended to a .mat file."""
    return _row(variable, CELL, len(texts), b"".join(map(_text, texts)))


def _text(text: str) -> bytes:
    # Readers disagree on the length of a character that takes two UTF-16 units, such as an emoji.
    kind, bits = (UTF32, 32) if max(text, default="") > "\uffff" else (UTF16, 16)
    return _row("", CHAR, len(text), _element(kind, text.encode(f"utf-{bits}-{_ORDER}", "replace")))


def _row(variable: str, matrix_class: int, length: int, content: bytes) -> bytes:
    flags = _element(UINT32, struct.pack("=II", matrix_class, 0))
    shape = _element(INT32, struct.pack("=ii", min(length, 1), length))
    return _element(MATRIX, flags + shape + _element(INT8, variable.encode()) + content)


def _element(kind: int, content: bytes) -> bytes:
    """A type, a size, and the content padded to a multiple of 8 bytes."""
    return struct.pack("=II", kind, len(content)) + content + bytes(-len(content) % 8)
