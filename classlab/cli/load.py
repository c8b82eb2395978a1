"""`classlab load`: add a downloaded workspace to this computer's, however large it is."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from classlab.cli.output import say
from classlab.workspace import moving
from classlab.workspace.items import Workspace, home
from classlab.workspace.store import FolderStore
from mlcore.io.archive import read_bytes


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the zip file from the page My work")


def run(args: Namespace) -> int:
    content = read_bytes(args.file, moving.MOST_BYTES)
    say(moving.load(Workspace(FolderStore(home())), content).sentence())
    return 0
