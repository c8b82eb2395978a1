"""The options that say how a table is read, and the advice that points to them."""

from argparse import ArgumentParser

from classlab.tables import Table, remarks
from classlab.tables.readers.encodings import ENCODINGS, usual_name


def add_source(parser: ArgumentParser) -> None:
    parser.add_argument("--sheet", metavar="NAME", help="a sheet or matrix; default: the largest")
    parser.add_argument(
        "--encoding", type=usual_name, choices=ENCODINGS, metavar="E", help="if the guess is wrong"
    )


def source_advice(table: Table) -> list[str]:
    advice = ["To read another sheet or matrix, name it with --sheet."] * (len(table.parts) > 1)
    if words := remarks.foreign_words(table):
        advice.append(f"{words} If that looks wrong, name another encoding with --encoding.")
    return advice
