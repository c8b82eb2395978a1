"""`classlab starter`: write a starter, and the data that it loads, into a folder."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classlab.cli.output import say
from classlab.exercise.starters import EXERCISES
from classlab.export import homework


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "exercise",
        type=int,
        choices=list(EXERCISES),
        help="3: one-vs-all and feed-forward. 4: backpropagation, neighbours, splits and measures",
    )
    parser.add_argument("--notebook", action="store_true", help="as a Jupyter notebook")
    parser.add_argument("--to", type=Path, default=Path(), metavar="FOLDER", help="default: here")


def run(args: Namespace) -> int:
    args.to.mkdir(parents=True, exist_ok=True)
    for file in homework.files(args.exercise):
        path = args.to / file.name
        if path.suffix == (".py" if args.notebook else ".ipynb"):
            continue
        if path.exists():
            say(f"{path} is there already, and was left as it is.")
        else:
            path.write_bytes(file.content())
            say(f"Wrote {path}.")
    return 0
