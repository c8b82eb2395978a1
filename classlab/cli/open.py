"""`classlab`: open the dashboard."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mlcore.refusal import Refusal

_PACKAGE = Path(__file__).parents[1]
# An installed copy carries the dashboard inside the package; a checkout has it beside it.
APP = (_PACKAGE / "dashboard" if (_PACKAGE / "dashboard").is_dir() else _PACKAGE.parent) / "app.py"


def add_arguments(
    parser: ArgumentParser,
    address: str | None = None,
    reach: str = "which only this computer reaches",
) -> None:
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    parser.add_argument(
        "--address", default=address, help=f"default: {address or '127.0.0.1'}, {reach}"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(args: Namespace) -> int:
    from streamlit.web import cli

    if args.port and not 0 < args.port < 2**16:
        raise Refusal(f"--port must be from 1 to 65535, not {args.port}.")
    options = {"port": args.port, "address": args.address}
    flags = [f"--server.{name}={value}" for name, value in options.items() if value]
    # Left to itself, Streamlit is headless only where there is no screen to show a browser on.
    if args.no_browser or os.environ.get("BROWSER"):
        flags.append(f"--server.headless={args.no_browser}")
    cli.main(["run", str(APP), *flags])
    return 0
