"""Seeded damage to a file: to its bytes, its numbers, its JSON, or a member of its zip."""

import json
import re
import struct
import zipfile
from io import BytesIO

import numpy as np

PIECES = [*(bytes([byte]) for byte in b'\0\xff\n\r",;\t -.9e#'), b"NA", b"1e999", b"\xff" * 4, b""]
COUNTS = [0, 1, 2, 7, 255, 9999, 65_535, 10**6, 10**8, 2**31 - 1, 2**32 - 1]
VALUES = [None, True, -1, 0.5, 1e308, np.nan, 10**400, "", "x", "\ud800", [], {}, [[]], *COUNTS]


def damaged(content, rng):
    if content.startswith(b"PK") and rng.random() < 0.8:  # A checksum stops most other damage.
        return _in_a_member(content, rng)
    if content.startswith((b"{", b"[")) and rng.random() < 0.7:
        lines = content.splitlines()
        at = rng.randrange(len(lines))
        return b"\n".join([*lines[:at], _in_json(lines[at], rng), *lines[at + 1 :]])
    copy = bytearray(content)
    for _ in range(rng.choice([1, 1, 2, 8])):
        rng.choice([_overwrite, _overwrite, _respell_a_number, _set_a_field, _repeat])(copy, rng)
    return bytes(copy)


def _overwrite(copy, rng):
    at, piece = rng.randrange(len(copy) + 1), rng.choice([*PIECES, rng.randbytes(1)])
    copy[at : at + rng.choice([len(piece)] * 4 + [0, 9, 99])] = piece


def _respell_a_number(copy, rng):
    if spans := [match.span() for match in re.finditer(rb"\d+", copy)]:
        copy[slice(*rng.choice(spans))] = b"%d" % rng.choice([*COUNTS, -1, 10**30])


def _set_a_field(copy, rng):
    """Binary formats keep their sizes in words of four bytes, most of them small."""
    if places := [at for at in range(0, len(copy), 4) if 0 < copy[at : at + 4].count(0) < 4]:
        at = rng.choice(places)
        copy[at : at + 4] = struct.pack(rng.choice("<<>") + "I", rng.choice(COUNTS))


def _repeat(copy, rng):
    at = rng.randrange(len(copy) + 1)
    copy[at:at] = copy[at : at + rng.choice([1, 2, 8, 60])] * rng.choice([1, 3, 3000])


def _in_a_member(content, rng):
    old, file = zipfile.ZipFile(BytesIO(content)), BytesIO()
    chosen = rng.choice([n for n in old.namelist() if not re.search("theme|docProps", n)])
    with zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            member = old.read(name)
            if name == "header.npy" and rng.random() < 0.5:
                header = BytesIO()
                np.save(header, _in_json(np.load(BytesIO(member)).item(), rng))
                member, chosen = header.getvalue(), None
            new.writestr(name, damaged(member, rng) if name == chosen else member)
    return file.getvalue()


def _in_json(content, rng):
    def changed(value):
        if not value or not isinstance(value, dict | list) or rng.random() < 0.1:
            return rng.choice(VALUES)
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = changed(value[key])
        return value

    return json.dumps(changed(json.loads(content))).encode()
