"""The `classlab` command. Each subcommand's module has `add_arguments(parser)` and `run(args)`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from classlab.cli.output import say
from mlcore.refusal import Refusal

COMMANDS = {
    "open": "open the dashboard (the default)",
    "predict": "read pictures of digits, or classify the rows of tables",
    "train": "train a model on a table",
    "check": "check a student's exercise",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand. A Refusal or OSError becomes one sentence on standard error."""
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "open")
    parser = argparse.ArgumentParser(prog="classlab", description="See how classifiers work.")
    commands = parser.add_subparsers(required=True, title="commands")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == words[0]:  # Import only what this command needs.
            module = import_module(f"classlab.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    try:
        return int(args.run(args))
    except (Refusal, OSError) as error:
        if isinstance(error, OSError) and error.filename:
            say(f"{error.filename}: {error.strerror}", aside=True)
        else:
            say(str(error), aside=True)
        return 1
