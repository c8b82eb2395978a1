"""`classlab download`: fetch the picture network, once."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classlab.cli.output import say
from classlab.pictures import network


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="source",
        type=Path,
        metavar="FOLDER",
        help=f"copy {network.FILE} from this folder, without the internet",
    )


def run(args: Namespace) -> int:
    was_there = network.present()
    network.download(args.source)
    say(f"The picture network is {'already' if was_there else 'now'} in {network.path()}.")
    say(f"It is {network.CREDIT}")
    return 0
