"""What `classlab train` learns from: a table, or pictures or doodles."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec import structs

from classlab import tables
from classlab.cli import table_options, train_warnings
from classlab.cli.output import progress
from classlab.cli.train_warnings import Caution
from classlab.experiment.settings import Settings
from classlab.pictures import examples, network, sources
from classlab.tables import dates, remarks
from classlab.tables.dataset_files import saved_pictures
from classlab.tables.decisions import LEAVE_OUT, TEXT, WORDS, named, use_of, why_no_label
from classlab.tables.rereading import overruled
from classlab.tables.wording import count, quoted
from mlcore import Dataset, Refusal
from mlcore.data.images import SIDE
from mlcore.pictures import rows

MARKS = {"point": ".", "comma": ","}
FIRST_ROWS = {"names": True, "data": False}  # Whether the file has a header.
CASES = {"ignore": True, "keep": False}  # Whether spellings are merged.
COLUMN_OPTIONS = {
    "--leave-out": "not to use",
    "--keep": "to use after all",
    "--words": "of free text, whose words are counted",
    "--category": "whose every value is a category",
}
TABLE_OPTIONS = (
    "--label",
    "--sheet",
    "--encoding",
    "--first-row",
    "--decimal",
    "--dates",
    "--letter-case",
    "--na-is-class",
)


class Read(NamedTuple):
    """A data set, and what there is to say of how it was read."""

    data: Dataset
    label: str  # What gives the classes.
    features: list[str]
    notes: list[str]
    cautions: Callable[[Settings], list[Caution]]
    about_features: str
    settings: dict[str, str]  # Those that follow from the data, as if they had been typed.


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--label", metavar="COLUMN", help="its name, or its number from 0")
    table_options.add_source(parser)
    parser.add_argument("--first-row", choices=FIRST_ROWS, help="what it holds, below any titles")
    parser.add_argument("--decimal", choices=MARKS, help="the decimal mark in the likes of 1.234")
    parser.add_argument("--dates", choices=dates.ORDERS, help="the order in the likes of 1/2/2024")
    parser.add_argument("--letter-case", choices=CASES, help="whether Aa differs from AA")
    for option, what in COLUMN_OPTIONS.items():
        parser.add_argument(
            option, action="append", default=[], metavar="COLUMN", help=f"a column {what}"
        )
    parser.add_argument("--na-is-class", action="store_true", help="the label NA is not missing")


def read(args: Namespace, typed: dict[str, str]) -> Read:
    if not args.file.is_fifo():  # A pipe can be read only once, and is taken for a table.
        if source := sources.find(args.file, args.file.name):
            return _pictures(source, args, typed)
        if saved := saved_pictures(args.file):
            return _pictures(saved, args, typed)
    table = tables.read(args.file, FIRST_ROWS.get(args.first_row), args.sheet, args.encoding)
    table = overruled(table, MARKS.get(args.decimal), args.dates)
    decisions = _decisions(table, args)
    data, notes = tables.build(table, decisions)
    notes += table_options.source_advice(table) + _advice(table, decisions)
    names, cautions = decisions.features, partial(train_warnings.of_table, table, decisions, data)
    about = f"{count(len(names), 'feature')}: {quoted(names, 12)}"
    return Read(data, str(decisions.label), names, notes, cautions, about, {})


def _pictures(source: sources.Source | Dataset, args: Namespace, typed: dict[str, str]) -> Read:
    for option in (*TABLE_OPTIONS, *COLUMN_OPTIONS):
        if getattr(args, option[2:].replace("-", "_")):
            raise Refusal(f"{option} is for a table, not for {source.holds}: leave it out.")
    wanted = Settings.from_text(typed).sees_learnt
    found = network.find() if wanted else None
    if isinstance(source, Dataset):
        data, skipped = examples.completed(source, found) if found else source, []
    else:
        if wanted and "learnt_features" in typed:
            network.require()
        with progress(f"Reading {len(source.items):,} {source.holds}") as show:
            data, skipped = source.dataset(found, show), source.notes()
    learnt = wanted and rows.has_learnt(data.X)
    instead = [f"The model sees only pixels. {rows.NO_NETWORK}"] * (wanted and not learnt)
    n, kind = len(rows.columns(data.holds, learnt)), "learnt features" if learnt else "pixels"
    how = "from the picture network" if learnt else f"of the pictures shrunk to {SIDE} × {SIDE}"
    return Read(
        data,
        "folder" if data.holds == "pictures" else "label",
        [kind],
        skipped + instead,
        partial(train_warnings.of_pictures, skipped, instead, data),
        f"{n:,} features: {kind} {how}",
        {"learnt_features": "off"} if instead else {},
    )


def _decisions(table: tables.Table, args: Namespace) -> tables.Decisions:
    proposed = tables.propose(table, args.label)
    if proposed.label is None:
        raise Refusal(f"{why_no_label(table, proposed)}: name one with --label.")
    changes = {(name := named(table, typed)): use_of(table[name]) for typed in args.keep}
    for use, columns in ((WORDS, args.words), (TEXT, args.category), (LEAVE_OUT, args.leave_out)):
        changes |= {named(table, typed): use for typed in columns}
    if labels := [name for name in changes if name not in proposed.uses]:
        raise Refusal(f"{quoted(labels)} is the label, so it is no feature to keep or leave out.")
    uses, merge = proposed.uses | changes, CASES.get(args.letter_case, proposed.merge)
    return structs.replace(proposed, uses=uses, merge=merge, na_is_class=args.na_is_class)


def _advice(table: tables.Table, decisions: tables.Decisions) -> list[str]:
    """The options that answer what the notes leave open."""
    advice = []
    if question := remarks.doubtful_class(decisions.label_column(table)):
        advice.append(f"{question} If so, add --na-is-class.")
    for doubt in remarks.doubtful_case(decisions.left_to_guess(table)):
        advice.append(f"Warning: {doubt} --letter-case overrules that.")
    for name in decisions.warnings:
        advice.append(f"Warning: to train without {quoted([name])}, name it with --leave-out.")
    return advice
