"""Runs and their settings in a few words, for lists, legends and sentences."""

from collections.abc import Sequence

from classlab.catalog import MODELS, OPTIMIZERS
from classlab.experiment.settings import Settings
from classlab.figures.text import count
from classlab.runs.record import Run


def steps(number: float, step_name: str) -> str:
    """Such as "1 epoch" or "1,200 examples"."""
    return count(round(number, 2), step_name)


def describe(name: str, settings: Settings, data_titles: dict[str, str]) -> str:
    """One setting in a few words."""
    value, setting = settings.value(name), settings.offered[name]
    if name == "data":
        return data_titles.get(value, "deleted data")
    if name == "model":
        return MODELS[value].title
    if name == "optimizer":
        return "the automatic optimiser" if value == "lbfgs" else OPTIMIZERS.get(value, value)
    if name in ("epochs", "last_step"):
        return steps(value, settings.kind.model.step_name)
    if name == "rare_class":
        return f"{'no' if name in settings.ignored() else _ordinal(value + 1)} class made rare"
    if name == "rare_percent":
        return f"rare share {value:g}%"
    if name == "columns":
        return f"features {setting.spell(value)}" if value else "all features"
    if name == "balanced":
        return "equal class weights" if value else "no class weights"
    if name == "kernel":
        return f"the {setting.spell(value)} kernel"
    title = setting.brief
    if isinstance(value, bool):
        return title if value else f"{title}: off"
    return f"{title} {value:g}" if isinstance(value, float) else f"{title} {setting.spell(value)}"


def _ordinal(n: int) -> str:
    ending = "th" if n % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(n % 10, "th")
    return f"{n}{ending}"


def names(runs: Sequence[Run], data_titles: dict[str, str]) -> dict[str, str]:
    """Each run's number and name: its user's, or else what sets it apart from the others.

    A new data set, model or optimiser brings its own settings, so only runs that share those are
    told apart by the rest.
    """
    main = ("data", "model", "optimizer")
    families: dict[tuple[str | None, ...], list[Run]] = {}
    for run in runs:
        families.setdefault(tuple(map(run.settings.as_text().get, main)), []).append(run)
    sorts = {name: {key[at] for key in families} - {None} for at, name in enumerate(main)}
    result = {}
    for family in families.values():
        offered = family[0].settings.offered
        shown = [n for n in main if n == "model" or (n in offered and len(sorts[n]) > 1)]
        varied = [n for n in offered if len({run.settings.value(n) for run in family}) > 1]
        for run in family:
            # Of many differences, only the unusual values are worth their room.
            told = [n for n in varied if len(varied) < 3 or n in run.settings.changed()]
            told = [n for n in told if n not in run.settings.ignored()]
            words = (describe(n, run.settings, data_titles) for n in shown + told)
            result[run.id] = f"#{run.number} {run.name or ', '.join(words)}"
    return {run.id: result[run.id] for run in runs}
