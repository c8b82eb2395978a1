"""A run's record, and how it is kept in the workspace."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

import msgspec
import numpy as np

import mlcore
from classlab.catalog import DATA, MODELS, OPTIMIZERS
from classlab.experiment.settings import TITLES, Settings, write
from classlab.workspace.cards import VERSION, Item
from classlab.workspace.items import Workspace, model_bytes
from mlcore.arrays import Array
from mlcore.io import archive

REPLAY_BYTES, REPLAY_FRAMES = 12_000_000, 256


class Point(NamedTuple):
    """One step's figures. The cost J is the training loss plus the penalty."""

    epoch: float
    seconds: float
    cost: float
    loss: float
    accuracy: float
    held_loss: float | None
    held_accuracy: float | None


Outcome = Literal["running", "finished", "optimum", "stopped", "diverged"]


class Details(msgspec.Struct):
    """What a run's card holds, besides its name and date."""

    number: Annotated[int, msgspec.Meta(ge=1)]
    settings: dict[str, str]
    history: Annotated[tuple[Point, ...], msgspec.Meta(min_length=1)]
    outcome: Outcome
    message: str = ""
    rows: int = 0
    held_rows: int = 0
    features: int = 0
    images: bool = False
    digits: bool = False


@dataclass(frozen=True, eq=False)
class Run:
    """One training: its settings, its figures at each step, and how it ended."""

    id: str
    number: int
    created: float
    settings: Settings
    name: str = ""  # The user's own, if any.
    history: tuple[Point, ...] = ()
    outcome: Outcome = "running"
    message: str = ""
    rows: int = 0
    held_rows: int = 0
    features: int = 0
    images: bool = False
    digits: bool = False

    @property
    def curve_rows(self) -> int:
        """The most rows a side that an epoch is scored on. Filters make scoring slow."""
        return 1000 if MODELS[self.settings.model].images_only else 5000

    @property
    def settings_to_repeat(self) -> Settings:
        """The settings with which Train gives this very run. A stopped one ends where it did."""
        stopped = self.outcome == "stopped"
        return self.settings.but(epochs=self.history[-1].epoch) if stopped else self.settings

    @classmethod
    def from_item(cls, item: Item) -> "Run":
        details = msgspec.structs.asdict(msgspec.convert(item.details, Details))
        texts = details.pop("settings")
        if texts.get("data") not in DATA:  # A card that is silent on copies did not group them.
            texts = {"group_copies": "off"} | texts
        settings = Settings.from_text(texts)
        return cls(id=item.id, created=item.created, name=item.name, settings=settings, **details)

    def item(self) -> Item:
        values = {name: getattr(self, name) for name in Details.__struct_fields__}
        values["settings"] = self.settings.as_text()
        return Item(self.id, self.name, self.created, values)


class Replay:
    """Parameters from evenly spaced epochs, thinned out whenever they outgrow their budget."""

    def __init__(self) -> None:
        self.frames: dict[int, Array] = {}
        self.stride = 1

    def add(self, step: mlcore.Step) -> None:
        if step.epoch % self.stride == 0:
            theta = self.frames[int(step.epoch)] = step.theta.astype(np.float32)
            if len(self.frames) > max(1, min(REPLAY_FRAMES, REPLAY_BYTES // theta.nbytes)):
                self.stride *= 2
                self.frames = {e: t for e, t in self.frames.items() if e % self.stride == 0}


def saved(workspace: Workspace) -> list[Run]:
    """Every run in the workspace, newest first."""
    return workspace.items("runs", Run.from_item)


def reserve_data(workspace: Workspace, data: str) -> None:
    """Leave a mark beside a workspace's data set, because a run is saved only when it ends."""
    if data in workspace.titles("data"):
        with suppress(OSError):  # Where nothing can be written, nothing can be replaced.
            workspace.store.write(f"{data}.trained", b"")


def data_in_use(workspace: Workspace) -> set[str]:
    """The ids of the data sets on which any dashboard has begun a run."""
    marked = {name.removesuffix(".trained") for name in workspace.store.names("data", ".trained")}
    return marked | {run.settings.data for run in saved(workspace)}


def next_number(workspace: Workspace) -> int:
    """A number that no saved run has, and none that is still training in any dashboard."""
    return workspace.claim_run_number(max((run.number for run in saved(workspace)), default=0))


def save(workspace: Workspace, run: Run, model: mlcore.Pipeline, replay: Replay) -> None:
    data = {item.id: item.details for item in workspace.items("data")}.get(run.settings.data, {})
    model.notes = data.get("notes", {}) | model.notes | {"settings": run.settings.as_text()}
    header = {"version": VERSION, "epochs": list(replay.frames)}
    thetas = archive.pack(header, {"thetas": np.array([*replay.frames.values()])}, compress=False)
    workspace.put(run.item(), model=model_bytes(model), replay=thetas)


@lru_cache(2)
def frames(workspace: Workspace, run: Run) -> dict[float, Array]:
    """A saved run's parameters by epoch, ending with its last."""
    content = workspace.part(run.id, "replay")
    with archive.or_else("This run's replay is damaged."):
        header, arrays = archive.unpack(content, 20 * REPLAY_BYTES, VERSION)
        earlier = dict(zip(header["epochs"], arrays["thetas"], strict=True))
    return earlier | {run.history[-1].epoch: workspace.model(run.id).model.theta_}


def describe(name: str, settings: Settings, data_titles: dict[str, str]) -> str:
    """One setting in a few words."""
    value = getattr(settings, name)
    if name == "data":
        return data_titles.get(value, "deleted data")
    if name in ("model", "optimizer"):
        return MODELS[value].title if name == "model" else OPTIMIZERS[value]
    if name == "epochs":
        return f"{round(value, 2):g} epoch{'s' * (value != 1)}"
    if name == "columns":
        return f"features {write(value)}" if value else "all features"
    title = TITLES[name][0].lower() + TITLES[name][1:]
    if isinstance(value, bool):
        return title if value else f"{title}: off"
    return f"{title} {value:g}" if isinstance(value, float) else f"{title} {write(value)}"


def names(runs: Sequence[Run], data_titles: dict[str, str]) -> dict[str, str]:
    """Each run's number and name: its user's, or else what sets it apart from the others.

    A new data set, model or optimiser brings its own settings, so only runs that share those are
    told apart by the rest.
    """
    main = ("data", "model", "optimizer")
    shown = [n for n in main if n == "model" or len({getattr(r.settings, n) for r in runs}) > 1]
    families: dict[tuple[str, ...], list[Run]] = {}
    for run in runs:
        families.setdefault(tuple(getattr(run.settings, n) for n in main), []).append(run)
    result = {}
    for family in families.values():
        others = [n for n in TITLES if n not in family[0].settings.ignored()]
        varied = [n for n in others if len({getattr(run.settings, n) for run in family}) > 1]
        for run in family:
            # Of many differences, only the unusual values are worth their room.
            told = [n for n in varied if len(varied) < 3 or n in run.settings.changed()]
            words = (describe(n, run.settings, data_titles) for n in shown + told)
            result[run.id] = f"#{run.number} {run.name or ', '.join(words)}"
    return {run.id: result[run.id] for run in runs}
