"""`classlab serve`: open the dashboard to a class. docs/serving.md is the guide."""

import os
from argparse import ArgumentParser, Namespace
from urllib.parse import urlsplit

from classlab.cli import open as dashboard
from classlab.hosting import lab
from classlab.hosting.roster import MOST, Limits
from classlab.hosting.site import CLASS, MODE, URL
from mlcore.refusal import Refusal

LIMITS = {
    "megabytes": ("--quota", "MB", "the size of each student's workspace"),
    "days": ("--days", "N", "how long a workspace is kept after its last use"),
    "people": ("--students", "N", "the most workspaces"),
}


def add_arguments(parser: ArgumentParser) -> None:
    dashboard.add_arguments(parser, "0.0.0.0", "which is every network that this computer is on")
    parser.add_argument("--url", help="where students find it, if a proxy stands in front")
    for name, (flag, unit, meaning) in LIMITS.items():
        help = f"{meaning}; default: as last time, or {getattr(Limits(), name)}"
        parser.add_argument(flag, dest=name, metavar=unit, type=int, help=help)


def run(args: Namespace) -> int:
    if args.url and not (urlsplit(args.url).scheme in ("http", "https") and "//" in args.url):
        raise Refusal(f"--url must begin with https:// or http://, which {args.url} does not.")
    given = {name: value for name in LIMITS if (value := getattr(args, name)) is not None}
    for name, value in given.items():
        if not 1 <= value <= MOST[name]:
            raise Refusal(f"{LIMITS[name][0]} must be from 1 to {MOST[name]:,}, not {value}.")
    lab.current().change_limits(**given)
    os.environ.update({MODE: CLASS} | ({URL: args.url} if args.url else {}))
    return dashboard.run(args)
