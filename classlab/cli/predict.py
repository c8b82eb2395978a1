"""`classlab predict`: one line for each picture, or for each row of a table."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from classlab import catalog, pictures, tables
from classlab.cli import table_options
from classlab.cli.output import say
from classlab.cli.patterns import expanded
from classlab.pictures.answers import answers as picture_answers
from classlab.pictures.answers import source_for
from classlab.pictures.network import network_for
from classlab.tables.wording import quoted
from mlcore import handwriting, word_pushes
from mlcore.data.datasets import PICTURED
from mlcore.data.images import PIXELS
from mlcore.data.pipeline import as_pipeline, core_of, features_of, holds_of
from mlcore.io.model_files import PRETRAINED
from mlcore.refusal import Refusal

Answer = dict[str, Any]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="pictures, doodles or tables")
    parser.add_argument(
        "--model",
        default="reader",
        metavar="M",
        help=f"a model's file, or one of {', '.join(PRETRAINED)} (default: reader)",
    )
    parser.add_argument(
        "--text", action="append", default=[], metavar="MESSAGE", help="for a model of text"
    )
    table_options.add_source(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def run(args: Namespace) -> int:
    if not (args.files or args.text):
        raise Refusal("Name a file to predict for, or give a message with --text.")
    if args.model == "reader" and args.files[1:] and _is_model(args.files[0]):
        raise Refusal(f"{args.files[0]} is a model, so put --model before it.")
    model, status = _model(args.model), 0
    if holds_of(model) in PICTURED:
        network_for(model)  # If it is missing, say so once.
    for message in args.text:
        answer = _message(model, message)
        say(json.dumps(answer) if args.json else _message_line(answer))
    for file in expanded(args.files):
        try:
            if holds_of(model) in PICTURED:
                status |= _pictured(model, file, args.json)
                continue
            with Path(file).open("rb") as opened:
                start = opened.read(pictures.SIGNATURE)
            if pictures.is_picture(start):
                answers = [_picture(model, file)]
            else:
                answers = list(_rows(model, file, args))
        except (Refusal, OSError) as error:
            say(f"{file}: {getattr(error, 'strerror', None) or error}", aside=True)
            status = 1
        else:
            say(*map(json.dumps if args.json else _line, answers))
    return status


def _model(name: str) -> Any:
    if Path(name).is_file():
        return tables.load_model(name)
    if name not in PRETRAINED:
        raise Refusal(f"The model {name} is no file, and none of {', '.join(PRETRAINED)}.")
    return catalog.pretrained(name)


def _is_model(name: str) -> bool:
    try:
        return Path(name).is_file() and bool(tables.load_model(name))
    except (Refusal, OSError):
        return False


def _pictured(model: Any, file: str, as_json: bool) -> int:
    """Print each answer as it comes. The status is 1 if a picture or a doodle was damaged."""
    source = source_for(model, Path(file), file)
    strays = len(source.skipped) if model.holds == "pictures" else 0
    for found in picture_answers(model, source):
        name = found.item.name
        answer: Answer = {"file": file}
        if model.holds == "doodles":
            answer["line"] = found.item.line
        elif name != file:
            answer["file"] = str(Path(file, name))
        answer |= {"prediction": found.prediction, "probability": found.probability}
        say(json.dumps(answer) if as_json else _line(answer))
    say(*(f"{file}: {note}" for note in source.notes()), aside=True)
    return int(len(source.skipped) > strays)


def _picture(model: Any, file: str) -> Answer:
    if features_of(model) or core_of(model).n_features_in_ != PIXELS:
        raise Refusal("This model was trained on a table, so it cannot read a picture.")
    pixels = pictures.open_picture(Path(file))
    written = handwriting.digits_in_picture(pixels, catalog.pretrained("reader"))
    text, probability, verdict, _ = handwriting.read_number(model, written)
    answer: Answer = {"file": file, "prediction": None, "probability": None}
    if text:  # JSON's numbers cannot begin with 0, so 007 stays text.
        prediction = int(text) if str(int(text)) == text else text
        answer |= {"prediction": prediction, "probability": probability}
    return answer | {"verdict": verdict, "digits": [int(digit) for digit in text]}


def _message(model: Any, message: str) -> Answer:
    found = word_pushes(as_pipeline(model), message)
    answer = {"text": message, "prediction": found.answer, "probability": found.probability}
    return answer | {"rival": found.rival, "words": {p.word: p.push for p in found.words}}


def _message_line(answer: Answer) -> str:
    line = f"{quoted([answer['text']])}: {answer['prediction']} ({answer['probability']:.1%})."
    for side, sign in (("prediction", 1), ("rival", -1)):
        if words := [word for word, push in answer["words"].items() if sign * push > 0]:
            line += f" For {answer[side]}: {quoted(words)}."
    return line if answer["words"] else f"{line} The model knows none of these words."


def _rows(model: Any, file: str, args: Namespace) -> Iterator[Answer]:
    found = tables.predict(model, file, args.encoding, args.sheet)
    notes = found.notes + table_options.source_advice(found.table)
    say(*(f"{file}: {note}" for note in notes), aside=True)
    best, numbers = found.confidence, found.table.row_numbers.tolist()
    for i, label in enumerate(found.labels):
        answer = {"file": file, "row": i + 1, "file_row": numbers[i], "prediction": label}
        answer["probability"] = best[i]
        yield answer | ({"warning": found.warnings[i]} if i in found.warnings else {})


def _line(answer: Answer) -> str:
    place = f"{answer['file']}, row {answer['file_row']}" if "row" in answer else answer["file"]
    place += f", line {answer['line']}" if "line" in answer else ""
    if answer["prediction"] is None:
        return f"{place}: nothing drawn"
    doubt = "not sure, perhaps " if answer.get("verdict") == "not sure" else ""
    warning = f". Warning: {answer['warning']}" if "warning" in answer else ""
    return f"{place}: {doubt}{answer['prediction']} ({answer['probability']:.1%}){warning}"
