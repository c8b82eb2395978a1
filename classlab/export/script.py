"""A run as a short Python script, which splits, prepares and measures with the page's own code."""

from math import inf
from typing import Any

import mlcore
from classlab import catalog, experiment
from classlab.experiment.settings import DATA_NAMES
from classlab.runs.record import Run
from mlcore.data.toys import SHAPES

DATA_FILE = "data.npz"
SCRIPT = """\
import os

os.environ["VECLIB_MAXIMUM_THREADS"] = "1"  # A Mac heeds only this, and only before NumPy loads.

from threadpoolctl import threadpool_limits

import mlcore
from classlab.experiment import Settings, measure, split_and_prepare
{imports}
threadpool_limits(1)  # As on the page. More threads add up in another order, and so round apart.

data = {data}
settings = Settings(
{rows})
rows = split_and_prepare(data, settings)  # The preparation learns from the training rows alone.

model = {model}(
{keywords})
{training}
print(f"training accuracy: {{figures.accuracy:.2%}}")
"""
HELD_OUT = 'print(f"held-out accuracy: {figures.held_accuracy:.2%}")\n'


def python(run: Run) -> str:
    """Only numbers and our own names go into it, never a user's text."""
    settings, opening = run.settings_to_repeat, ""
    imports: list[str] = []

    def name_of(thing: Any) -> str:
        if thing.__name__ in mlcore.__all__ and thing.__module__.startswith("mlcore."):
            return f"mlcore.{thing.__name__}"
        imports.append(f"from {thing.__module__} import {thing.__name__}")
        return thing.__name__

    unused = settings.unused_on(run.holds) | {"size", "noise"}
    rows = {name: getattr(settings, name) for name in DATA_NAMES if name not in unused}
    if run.pictured:
        rows["learnt_features"] = settings.sees_learnt
    if settings.data not in catalog.DATA:
        imports += ["from classlab.tables import unpack"]
        rows["data"], data = DATA_FILE, f'unpack(Path("{DATA_FILE}").read_bytes())'
        opening = "from pathlib import Path\n\n"
    elif settings.data in SHAPES:
        shape = settings.data, settings.size, settings.noise, settings.seed
        data = f"mlcore.make_toy{shape!r}"
    else:
        data = f"{name_of(catalog.LOADERS[settings.data][1])}()"

    if experiment.start(settings) is not None:
        imports.append("from mlcore.iris_lesson import START")
    model = name_of(settings.kind.model)
    body = SCRIPT.format(
        imports="".join(f"{line}\n" for line in imports),
        data=data,
        rows=_one_a_line(rows),
        model=model,
        keywords=_one_a_line(settings.keywords()),
        training=_training(run),
    )
    return opening + body + HELD_OUT * bool(run.held_rows)


def _training(run: Run) -> str:
    """The lines that train the model as far as the run went, and measure it on the same rows."""
    settings, last = run.settings, run.history[-1]
    arguments = "rows.X, rows.y" + ", start=START" * (experiment.start(settings) is not None)
    if run.outcome in ("stopped", "diverged") or last.epoch % 1 or not settings.end:
        arguments += f", epochs={last.epoch!r}"
    scope = run.scope_of(last)._asdict().items()
    learnt = inf if run.outcome == "stopped" else 0
    sizes = {"most_training": run.rows, "most_held": run.held_rows, "learnt": learnt}
    measure = "".join(f", {name}={most:.0f}" for name, most in scope if most < sizes[name])
    measure = f"figures = measure(model, rows{measure})\n"
    loop = f"for step in mlcore.train(model, {arguments}):\n"
    if settings.kind.by_gradient:
        return (
            f'{loop}    {measure}    print(f"epoch {{step.epoch:g}}: cost {{figures.cost:.4f}}")\n'
        )
    if run.outcome == "stopped":
        return f'{loop}    print(f"{run.step_name}s: {{step.epoch:g}}")\n{measure}'
    return f"model.fit({arguments})\n{measure}"


def _one_a_line(keywords: dict[str, Any]) -> str:
    return "".join(f"    {name}={value!r},\n" for name, value in keywords.items())
