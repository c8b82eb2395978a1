"""`classlab check`: check a student's exercise."""

from argparse import ArgumentParser, Namespace

from classlab.exercise import check


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="your copy of the starter file, from the Learn page")


def run(args: Namespace) -> int:
    return 0 if check(args.file).passed else 1
