"""A run as a short Python script. It takes the steps of `classlab.experiment`, written out."""

from typing import Any

import mlcore
from classlab import catalog, experiment
from classlab.runs.record import Run
from mlcore.data.toys import SHAPES

DATA_FILE = "data.npz"


def python(run: Run) -> str:
    """Only numbers and our own names go into it, never a user's text."""
    settings = run.settings
    rows = settings.for_data()
    imports, lines = ["import mlcore"], []

    def name_of(thing: Any) -> str:
        if thing.__name__ in mlcore.__all__ and thing.__module__.startswith("mlcore."):
            return f"mlcore.{thing.__name__}"
        imports.append(f"from {thing.__module__} import {thing.__name__}")
        return thing.__name__

    if rows.data == "mnist":
        lines.append('train, held = mlcore.load_mnist("train"), mlcore.load_mnist("test")')
    elif rows.data in SHAPES:
        lines.append(
            f'data = mlcore.make_toy("{rows.data}", {rows.size}, {rows.noise}, {rows.seed})'
        )
    elif rows.data in catalog.LOADERS:
        lines.append(f"data = {name_of(catalog.LOADERS[rows.data][1])}()")
    else:
        imports = ["from pathlib import Path", "", *imports, "from classlab.tables import unpack"]
        lines.append(f'data = unpack(Path("{DATA_FILE}").read_bytes())')
    if rows.columns and not run.images:
        lines.append(f"data = data.select({list(rows.columns)})")
    if rows.iris_lesson:
        imports.append("from mlcore.iris_lesson import HELD_OUT_ROWS, START, TRAINING_ROWS")
        lines.append("train, held = data.take(TRAINING_ROWS), data.take(HELD_OUT_ROWS)")
    elif rows.data != "mnist":
        split = f"mlcore.split(data.y, held_out={rows.held_out}, seed={rows.seed})"
        lines.append(f"train, held = map(data.take, {split})")

    X, X_held, examples = "train.X", "held.X", "train.X, train.y"
    if not run.images:
        options = f'standardize={rows.standardize}, degree={rows.degree}, fill="{rows.fill}"'
        lines += [
            f"features = mlcore.Features({options}).fit(train)",
            "X = features.transform(train.X)",
        ]
        X, X_held, examples = "X", "features.transform(held.X)", "X, train.y"
    elif rows.augment and run.digits:
        imports.append("from mlcore.handwriting import widen")
        examples = f"*widen(train.X, train.y, seed={rows.seed})"
    if experiment.start(settings) is not None:
        examples += ", start=START"
    if (end := run.history[-1].epoch) != settings.epochs and run.outcome != "optimum":
        examples += f", epochs={end!r}"

    keywords = "".join(f"    {name}={value!r},\n" for name, value in settings.keywords().items())
    lines += [
        "",
        f"model = {name_of(catalog.MODELS[settings.model].model)}(\n{keywords})",
        f"for step in mlcore.train(model, {examples}):",
        '    print(f"epoch {step.epoch:g}: cost {step.loss:.4f}")',
        "",
        f'print(f"training accuracy: {{model.score({X}, train.y):.2%}}")',
    ]
    if run.held_rows:
        lines.append(f'print(f"held-out accuracy: {{model.score({X_held}, held.y):.2%}}")')
    return "\n".join([*imports, "", *lines, ""])
