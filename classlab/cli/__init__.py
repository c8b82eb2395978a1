"""The `classlab` command. Each subcommand's module has `add_arguments(parser)` and `run(args)`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from classlab.cli.output import allow_any_letter, say
from classlab.runtime import failures

COMMANDS = {
    "open": "open the dashboard (the default)",
    "serve": "open the whole lab to a class, and print the link to join",
    "predict": "read pictures of digits, or classify new examples with your own model",
    "train": "train a model on a table, pictures or doodles",
    "starter": "write an exercise's starter file and data into a folder",
    "check": "check a student's exercise",
    "mark": "mark a class's homework, by running each student's code",
    "load": "add a downloaded workspace to this computer's",
    "download": "fetch the picture network, once",
}
INTERRUPTED_STATUS = 130  # What a shell gives for Ctrl+C.
BUG_STATUS = 70  # EX_SOFTWARE in sysexits.h, so that a script can tell a bug from a refusal.


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand. Whatever goes wrong ends in one sentence on standard error."""
    allow_any_letter()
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
    except KeyboardInterrupt:
        say("Stopped.", aside=True)
        return INTERRUPTED_STATUS
    except BrokenPipeError:  # Whatever read the output, such as `head`, has seen enough.
        return 1
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else str(error), aside=True)
        return 1
    except Exception as error:
        say(failures.report(error), aside=True)
        return BUG_STATUS if failures.is_bug(error) else 1
