"""`classlab train`: train a model, and say how well it does on held-out rows."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

import mlcore
from classlab import experiment, export
from classlab.cli import run_options, train_sources, train_warnings
from classlab.cli.output import say
from classlab.experiment import waiting
from classlab.experiment.imbalance import always
from classlab.experiment.measuring import Scope, examine
from classlab.export.mat import MAT_VARIABLE, check_kind
from classlab.runtime import memory
from classlab.tables.wording import count, quoted
from mlcore.io import matlab
from mlcore.io.archive import write_bytes
from mlcore.io.model_files import MOST_BYTES
from mlcore.refusal import Refusal

LARGE = 1_000_000  # Cells.
EXPORTS = {".mat": export.to_mat, ".onnx": export.to_onnx}


def add_arguments(parser: ArgumentParser) -> None:
    kinds = "a table (CSV, Excel, …), a folder or zip of pictures, or a .jsonl of doodles"
    parser.add_argument("file", type=Path, metavar="SOURCE", help=kinds)
    run_options.add_arguments(parser)
    parser.add_argument("--out", type=Path, metavar="M", help="save it; .mat and .onnx export")
    train_sources.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: Namespace) -> int:
    typed = run_options.typed(args)
    if args.out:
        _check_destination(args.out, args.file)
    read = train_sources.read(args, typed)
    data, notes, typed = read.data, read.notes, typed | read.settings
    suffix = args.out.suffix.lower() if args.out else ""
    if args.model == "network" and suffix == ".mat" and "activation" not in typed:
        typed["activation"] = "tanh"
        notes.append("The network has tanh units, since the course's Thetas cannot hold ReLU.")
    settings = run_options.settings_for(data, str(args.file.absolute()), typed)
    of_source = read.cautions(settings) if args.json else []
    label, features, about_features = read.label, read.features, read.about_features
    del read  # It holds a table's cells as text, in twice the memory that the data set takes.
    if data.X.size > LARGE:
        memory.tidy_now()
    rows = experiment.split_and_prepare(data, settings)
    training, held_out = rows.train, rows.held
    notes += filter(None, [experiment.copies_note(data, settings)])
    rows.check_room(model := settings.make_model())
    if wait := waiting.warning(waiting.seconds(settings, *rows.workload(settings.kind.defaults))):
        say(f"Training {wait}. Ctrl+C stops it.", aside=True)
    if (suffix in EXPORTS and data.messages) or (suffix == ".mat" and data.pictured):
        EXPORTS[suffix](rows.pipeline(model))  # It refuses, so do not train first.
    if suffix == ".mat":
        check_kind(model)
    pipeline = rows.pipeline(model.fit(rows.X, rows.y))
    if suffix in EXPORTS:
        write_bytes(args.out, EXPORTS[suffix](pipeline))
    elif args.out:
        mlcore.save(pipeline, args.out)

    counts = zip(data.class_names, np.bincount(data.y).tolist(), strict=False)
    classes = {name: size for name, size in counts if size}
    scored = min(len(training.y), settings.kind.most_scored)
    figures, said = examine(pipeline.model, rows, scope := Scope(scored))
    y = rows.judged[0].y[scope.judged_rows(rows)]
    balanced = mlcore.metrics.balanced_accuracy(y, said)
    cautions = train_warnings.of_model(pipeline.model, settings, rows, y, said)
    notes += [f"Warning: {caution['text']}" for caution in cautions]
    if not settings.balanced and any(caution["kind"] == "rare_class" for caution in cautions):
        notes.append("To make a rare class count as much as the others, add --balanced.")
    on_training, on_held_out = figures.accuracy, figures.held_accuracy
    if scored < len(training.y):
        notes.append(f"The training accuracy is from a sample of {scored:,} rows, to save time.")
    if args.json:
        report = {
            "label": label,
            "rows": len(data.y),
            "features": features,
            "class_counts": classes,
            "train_accuracy": on_training,
            "test_accuracy": on_held_out,
            "baseline_accuracy": rows.baseline,
            "balanced_accuracy": balanced,
            "warnings": of_source + cautions,
        }
        print(json.dumps(report))
        say(*notes, aside=True)
        return 0
    sizes = ", ".join(f"{name} ({size:,})" for name, size in classes.items())
    trained = f"{on_training:.2%} on {count(int(scored), 'training row')}"
    if on_held_out is None:
        held = "with too few to hold any out" if settings.held_out else "with none held out"
    else:
        held = f"{on_held_out:.2%} on {len(held_out.y):,} held out"
    tested = len(np.unique(y))
    over = f", over only {tested} of the {len(classes)} classes" * (tested < len(classes))
    say(
        f"{count(len(data.y), 'row')}, labelled by {quoted([label])}: {sizes}",
        about_features,
        *notes,
        f"Accuracy of {settings.model}: {trained}, {held}",
        f"On the {rows.judged_on}, {always(training)} gets {rows.baseline:.2%}, "
        f"and the model's balanced accuracy is {balanced:.2%}{over}.",
    )
    if args.out:
        say(f"Saved to {args.out}")
    return 0


def _check_destination(out: Path, source: Path) -> None:
    """Before any training: a model may replace a model, but never data."""
    if out.is_dir() or not out.parent.is_dir():
        raise Refusal(f"--out needs a file's name in a folder that exists, not {out}.")
    if not out.exists() or (out.is_file() and not out.stat().st_size):
        return
    if not out.is_file() or out.samefile(source) or not _is_model_file(out):
        raise Refusal(f"{out} exists and is not a model file, so it is kept: choose another --out.")


def _is_model_file(file: Path) -> bool:
    """Whether it holds a model and nothing else. MATLAB's `save` puts the data beside it."""
    if file.suffix.lower() == ".onnx":
        return True
    try:
        mlcore.load(file)
    except ValueError:
        return False
    content = file.read_bytes()
    names = matlab.variables(content, MOST_BYTES) if matlab.is_mat(content) else {}
    return all(map(MAT_VARIABLE.fullmatch, names))
