"""Formats that are not read. Each is refused by name, with the way to a file that is."""

import re
from collections.abc import Iterable

from mlcore.refusal import Refusal

EXPORT = ", which cannot be read here: export its table as CSV."
COPY = ", which cannot be read here: copy its table into a spreadsheet, and save that."
UNPACK = ": unpack it, and give the table inside."
PICKLE = ", which can run code and so is never opened: save the table with to_csv instead."
NO_TABLE = ", not a table."
PASSWORD = "The workbook has a password: save a copy without one."

# How each begins. A signature that text could also begin with goes on to a byte that text lacks.
BEGINNINGS = {
    rb"\$FL[23]@\(#\)": "an SPSS data file" + EXPORT,
    rb"(?s).{40}ASCII SPSS PORT FILE": "an SPSS portable file" + EXPORT,
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\0": "a Stata data file" + EXPORT,
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": "a SAS data file" + EXPORT,
    rb"RD[XAB][23]\r?\n|[XB]\n\0\0\0[\x02\x03]|A\n[23]\n\d{6}\n": "an R data file" + EXPORT,
    rb"\x80[\x02\x03][c\](}X)]|\x80[\x04\x05]\x95|\([dl]p\d\n|c[\w.]+\n\w+\np0\n": "a pickle"
    + PICKLE,
    rb"SQLite format 3\0": "an SQLite database" + EXPORT,
    rb"(?s).{4}Standard (Jet|ACE) DB": "an Access database" + EXPORT,
    rb"(?s).{8}DUCK.\0": "a DuckDB database" + EXPORT,
    rb"ARROW1\0|FEA1\0|\xff{4}..\0\0": "an Arrow or Feather file" + EXPORT,
    rb"Obj\x01": "an Avro file" + EXPORT,
    rb"ORC[\0-\x08\x0a\x11]": "an ORC file" + EXPORT,
    rb"CDF[\x01\x02\x05]": "a NetCDF file" + EXPORT,
    rb"Octave-1-[LB]": "in Octave's binary format: save it again with save -v7.",
    rb"(?s)[\x01-\x36].{54}[\x01-\x36]\0.{108}\Z": "the lock file that Excel keeps beside an open "
    "workbook: give the one whose name does not begin with ~$.",
    rb"%PDF-\d": "a PDF document" + COPY,
    rb"\{\\rtf": "an RTF document" + COPY,
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\0|MM\0[*+]": "a picture" + NO_TABLE,
    rb"(?s)BM.{4}\0{4}|RIFF.{4}WEBP|.{4}ftyp(avi[fs]|hei[cx]|m[is]f1)": "a picture" + NO_TABLE,
    rb"(?s)RIFF.{4}(WAVE|AVI )|\0.{3}ftyp|ID3[\x02-\x04]|OggS\0|fLaC\0": "sound or video"
    + NO_TABLE,
    rb"7z\xbc\xaf": "a 7z archive" + UNPACK,
    rb"Rar!\x1a": "a RAR archive" + UNPACK,
    rb"\x28\xb5\x2f\xfd": "a Zstandard archive" + UNPACK,
    rb"(?s).{257}ustar[\0 ]": "a tar archive" + UNPACK,
    rb"\0\0\x08[\x01\x03]\0": "in MNIST's IDX format: save its images and labels in one .npz file.",
}
# A table may have a column named <b>x</b>, so only a document's own opening counts.
MARKUP = {
    rb"(?is)\s*(<[?!][^>]*>\s*)*<svg\b": "a picture" + NO_TABLE,
    rb"(?is)\s*(<[?!][^>]*>\s*)*<(!doctype html|(html|head|body|meta|table|div|style)[\s>])"
    rb"|MIME-Version:": "a web page (HTML)" + COPY,
    rb"\s*(<\?xml|<!--|<!DOCTYPE|<[\w:]+( [^>]*)?>\s*<\w)": "an XML document" + EXPORT,
}
# The members of a zip, or the streams of an old Office file.
MEMBERS = {
    r"word/document\.xml|WordDocument": "a Word document" + COPY,
    r"ppt/presentation\.xml|PowerPoint Document": "a PowerPoint presentation" + COPY,
    r"(.*/)?Index(/Document\.iwa|\.zip)": "an Apple Numbers or Pages document" + EXPORT,
    r"xl/workbook\.bin": "a binary Excel workbook (xlsb): save it as xlsx.",
    r"content\.xml": "an OpenDocument text or presentation" + COPY,
    r"(.*/)?data\.pkl": "a pickle from PyTorch" + PICKLE,
}


def refuse_by_beginning(content: bytes, beginnings: dict[bytes, str]) -> None:
    for pattern, what in beginnings.items():
        if re.match(pattern, content[:2000]):
            raise Refusal(f"The file is {what}")


def refuse_by_members(names: Iterable[str]) -> None:
    for name in names:
        for pattern, what in MEMBERS.items():
            if re.fullmatch(pattern, name):
                raise Refusal(f"The file is {what}")


def refuse_old_office(content: bytes) -> None:
    """Unless it is a workbook. Such a file lists its streams by name, in UTF-16."""
    streams = ("EncryptedPackage", "WordDocument", "PowerPoint Document", "Workbook", "Book")
    found = [name for name in streams if f"{name}\0".encode("utf-16-le") in content]
    if "EncryptedPackage" in found:
        raise Refusal(PASSWORD)
    if not {"Workbook", "Book"} & set(found):
        refuse_by_members(found)
