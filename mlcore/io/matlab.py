"""The variables in a .mat file, as MATLAB (up to -v7) and Octave save them."""

import struct
import warnings
import zlib
from io import BytesIO
from math import prod
from typing import Any

import numpy as np

from mlcore.io import octave
from mlcore.io.archive import check_size, require
from mlcore.refusal import Refusal

HEADER = 128
MATRIX, COMPRESSED = 14, 15
PLAIN = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}  # Elements of numbers or of characters.
CELL, STRUCT, OBJECT, SPARSE, FUNCTION, OPAQUE = 1, 2, 3, 5, 16, 17
# How many plain elements come before the matrices that each of these holds.
HOLDERS = {CELL: 3, STRUCT: 5, OBJECT: 6, FUNCTION: 3, OPAQUE: 4}
HARMLESS_CELLS = 100  # A matrix may claim so many without holding them.


def is_mat(content: bytes) -> bool:
    binary = content[124:HEADER] in (b"\0\1IM", b"\1\0MI")
    return binary or is_hdf5(content) or octave.is_text(content)


def is_hdf5(content: bytes) -> bool:
    return b"\x89HDF" in (content[:4], content[512:516])


def variables(content: bytes, limit: int) -> dict[str, Any]:
    """Each variable by name. Unpacked, they may take up to `limit` bytes."""
    if is_hdf5(content):
        raise Refusal("mlcore does not read MATLAB 7.3 files: save the file again with -v7.")
    if octave.is_text(content):
        return octave.variables(content)
    from scipy.io import loadmat

    with warnings.catch_warnings(action="ignore"):
        found = loadmat(BytesIO(_inflated(content, limit)))
    return {name: value for name, value in found.items() if not name.startswith("__")}


def _inflated(content: bytes, limit: int) -> bytes:
    """The same file without compression. SciPy would unpack it however large it grew."""
    order = "<" if content[126:HEADER] == b"IM" else ">"
    parts, start, total = [content[:HEADER]], HEADER, 0
    while start + 8 <= len(content):
        kind, size = struct.unpack_from(order + "II", content, start)
        part = content[start : start + 8 + size]
        if kind == COMPRESSED:
            part = zlib.decompressobj().decompress(part[8:], limit - total + 1)
        total, start = total + len(part), start + 8 + size
        check_size(total, limit, "Unpacked, the file")
        _check_matrix(memoryview(part)[8:], order)
        parts.append(part)
    return b"".join(parts)


def _check_matrix(body: memoryview, order: str) -> None:
    """SciPy trusts a matrix to hold the elements that its class calls for, and crashes if not."""
    kinds, elements = [], []
    while len(body) >= 8:
        kind, size = struct.unpack_from(order + "II", body)
        start, size = (4, kind >> 16) if kind >> 16 else (8, size)  # A small one shares its tag.
        require(start + size <= len(body) and (start == 8 or size <= 4))
        kinds.append(kind & 0xFFFF)
        elements.append(body[start : start + size])
        body = body[(start + size + 7) // 8 * 8 :]
    flags, _ = struct.unpack(order + "II", elements[0])
    form, is_complex = flags & 0xFF, flags >> 11 & 1
    plain = HOLDERS.get(form, (6 if form == SPARSE else 4) + is_complex)
    inner = elements[plain:]
    require(len(kinds) >= plain and set(kinds[:plain]) <= PLAIN and set(kinds[plain:]) <= {MATRIX})
    if form != OPAQUE:
        shape = np.frombuffer(elements[1], order + "i4").tolist()
        room = len(inner) if form in HOLDERS else len(elements[3])
        require(len(shape) >= 2 and min(shape) >= 0)
        require(form == SPARSE or prod(shape) <= max(room, HARMLESS_CELLS))
    for matrix in filter(len, inner):
        _check_matrix(matrix, order)
