"""`classlab`: open the dashboard."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# An installed copy carries the dashboard inside the package; a checkout has it beside it.
APP = (_PACKAGE / "dashboard" if (_PACKAGE / "dashboard").is_dir() else _PACKAGE.parent) / "app.py"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    parser.add_argument("--address", help="default: 127.0.0.1, which only this computer reaches")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(args: Namespace) -> int:
    from streamlit.web import cli

    options = {"port": args.port, "address": args.address, "headless": args.no_browser}
    cli.main(["run", str(APP), *(f"--server.{k}={v}" for k, v in options.items() if v)])
    return 0
